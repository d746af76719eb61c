//! One version of a project, listed, read and indexed.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Instant;

use linesman_analysis::Analysis;
use linesman_csharp::{AssemblyId, FileId, SourceFile};
use linesman_schema::{Result, Source};
use linesman_unity::{Layout, Project};
use linesman_workspace::{
    AssetReader, FactReader, Facts, Inventory, ListedScript, Origin, cache_folder, paths,
};

use crate::coverage::{Exclusion, Role};
use crate::outcome::Outcome;
use crate::project::ProjectReview;
use crate::wording::count;
use crate::workers::isolated;

pub(crate) struct Loaded {
    pub project: Analysis,
    pub source: Arc<dyn Source>,
    /// The folders and scripts that are someone else's.
    pub libraries: Vec<String>,
    scripts: HashMap<String, (FileId, Role)>,
    /// The scripts that could not be read, and why.
    pub skipped: BTreeMap<String, String>,
}

/// What a version is loaded for.
pub(crate) enum Reading<'a> {
    Whole,
    /// Only what happens to the `changed` files is worth a word.
    NewSide {
        changed: &'a BTreeSet<String>,
    },
    /// All but the `differing` scripts are taken over from the new side.
    OldSide {
        new: &'a Loaded,
        differing: BTreeSet<&'a str>,
    },
}

impl Loaded {
    pub(crate) fn new(
        review: &ProjectReview<'_>,
        source: &Arc<dyn Source>,
        reading: &Reading<'_>,
        outcome: &mut Outcome,
    ) -> Result<Self> {
        let started = Instant::now();
        let Inventory { scripts, libraries, layout, unreadable, notes } =
            Inventory::take(review.scope, source.as_ref(), review.job.cancel)?;
        outcome.notes.extend(notes);
        for entry in unreadable {
            let role = review.coverage.role(&entry.path, &Origin::by_place(&entry.path));
            let role = reading.told(&entry.path, &role);
            outcome.skip(entry.path, entry.reason, role);
        }
        outcome.record("list", count(scripts.len(), "script"), started);

        let mut wanted = Vec::with_capacity(scripts.len());
        for ListedScript { path, origin } in scripts {
            let role = review.coverage.role(&path, &origin);
            if origin == Origin::Streamed && !role.is_reviewed() {
                outcome.count_if_excluded(reading.told(&path, &role));
            } else {
                wanted.push((layout.assembly_of(&path), path, role));
            }
        }
        let facts = read(review, source, reading, &layout, &wanted, outcome)?;

        let started = Instant::now();
        review.job.start("Indexing", 0);
        let (mut files, mut scripts, mut skipped) = (Vec::new(), HashMap::new(), BTreeMap::new());
        for ((assembly, path, mut role), facts) in wanted.into_iter().zip(facts) {
            if role == Role::Found && facts.has_generated_header {
                role = Role::Excluded(Exclusion::Generated);
            }
            let told = reading.told(&path, &role);
            outcome.count_if_excluded(told);
            match facts.parsed {
                Ok((outline, script)) => {
                    scripts.insert(path.clone(), (FileId(files.len() as u32), role));
                    files.push(SourceFile { path, assembly, outline, script });
                }
                Err(reason) => {
                    skipped.insert(path.clone(), reason.clone());
                    outcome.skip(path, reason, told);
                }
            }
        }
        let cache = cache_folder(&review.scope.root).filter(|_| !review.job.request.no_cache);
        let assets = AssetReader::new(review.scope, source, cache.as_deref(), review.job.cancel);
        let project = Analysis::new(Project::new(layout, files).with_assets(Arc::new(assets)));
        outcome.record("index", count(scripts.len(), "script"), started);
        Ok(Self { project, source: Arc::clone(source), libraries, scripts, skipped })
    }

    /// Every file that rules can run on.
    pub(crate) fn files(&self) -> impl Iterator<Item = &str> {
        let program = self.project.program();
        program.files().map(|file| program.file(file).path.as_str())
    }

    pub(crate) fn role(&self, path: &str) -> Option<&Role> {
        self.scripts.get(path).map(|(_, role)| role)
    }

    /// The files that are reviewed.
    pub(crate) fn subjects(&self) -> impl Iterator<Item = &str> {
        self.files().filter(|path| self.is_subject(path))
    }

    pub(crate) fn is_subject(&self, path: &str) -> bool {
        self.role(path).is_some_and(Role::is_reviewed)
    }

    pub(crate) fn script_at(&self, path: &str) -> Option<FileId> {
        self.scripts.get(path).map(|&(file, _)| file)
    }

    /// Empty for no script.
    pub(crate) fn text_of(&self, file: Option<FileId>) -> &str {
        file.and_then(|file| self.project.program().script(file)).map_or("", |it| it.text())
    }
}

impl Reading<'_> {
    /// The role under which the report speaks of a file or folder.
    fn told<'r>(&self, path: &str, role: &'r Role) -> &'r Role {
        let Self::NewSide { changed } = self else { return role };
        let from_here = changed.range(path.to_owned()..);
        let mut namesakes = from_here.take_while(|file| file.starts_with(path));
        if namesakes.any(|file| paths::is_within(file, path)) { role } else { &Role::Context }
    }

    fn taken_over(&self, path: &str, layout: &Layout, assembly: AssemblyId) -> Option<Facts> {
        let Self::OldSide { new, differing } = self else { return None };
        let (file, role) = new.scripts.get(path).filter(|_| !differing.contains(path))?;
        let SourceFile { outline, script, .. } = new.project.program().file(*file);
        let is_parsed_alike =
            new.project.assembly_of(*file).defines == layout.assembly(assembly).defines;
        is_parsed_alike.then(|| Facts {
            has_generated_header: *role == Role::Excluded(Exclusion::Generated),
            was_cached: true,
            ran_out_of_time: false,
            parsed: Ok((Arc::clone(outline), Arc::clone(script))),
        })
    }
}

fn read(
    review: &ProjectReview<'_>,
    source: &Arc<dyn Source>,
    reading: &Reading<'_>,
    layout: &Layout,
    wanted: &[(AssemblyId, String, Role)],
    outcome: &mut Outcome,
) -> Result<Vec<Facts>> {
    let (started, job) = (Instant::now(), review.job);
    let cache = cache_folder(&review.scope.root).filter(|_| !job.request.no_cache);
    let reader = FactReader::new(source, layout, &review.settings, cache.as_deref(), job.cancel);
    let facts = job.each("Reading scripts", wanted, |(assembly, path, role)| {
        reading.taken_over(path, layout, *assembly).unwrap_or_else(|| {
            isolated(path, || reader.read(path, *assembly, role.is_reviewed()))
                .unwrap_or_else(Facts::refused)
        })
    });
    // What a change leaves unused may be in use on disk, and is dropped only to bound the cache.
    let drops_unused = match reading {
        Reading::Whole => true,
        Reading::NewSide { .. } => reader.is_cache_bloated(),
        Reading::OldSide { .. } => false,
    };
    reader.finish(drops_unused && facts.is_ok());
    let facts = facts?;
    outcome.ran_out_of_time |= facts.iter().any(|facts| facts.ran_out_of_time);
    let cached = facts.iter().filter(|facts| facts.was_cached).count();
    outcome.record(
        "read",
        format!("{} read, {cached} from the cache", facts.len() - cached),
        started,
    );
    Ok(facts)
}
