//! Finds other people's libraries among a project's scripts.
//!
//! Some signs are certain: a known library, a folder that says what it is, an import from the Asset
//! Store. A licence, a manual, package data or a copyright line shows only that someone published the
//! code, so it counts unless something suggests that the team did.

use std::collections::{BTreeMap, BTreeSet};

use linesman_csharp::view::Identifier;
use linesman_csharp::{AssemblyId, FileId, Semantics, Symbol, TypeDef};
use rustc_hash::{FxHashMap, FxHashSet};

use super::documents::{StoreMark, publisher_names};
use super::team::keys;
use super::{Team, known};
use crate::Project;
use crate::assets::AssetFiles;
use crate::layout::{folders_above, split_path};

/// A publisher's mark on this many of a namespace's scripts, and on one in eight, holds for all of them.
const MARKS_FOR_NAMESPACE: usize = 3;
const SCRIPTS_PER_MARK: usize = 8;
/// Everyone adds to these.
const SHARED_NAMESPACES: [&str; 5] = ["", "System", "Unity", "UnityEditor", "UnityEngine"];

pub(crate) struct Libraries {
    team: Team,
    /// Folders that are third-party with all their assets.
    folders: FxHashSet<String>,
    /// Each script, with its library unless it is the team's.
    scripts: FxHashMap<String, Option<String>>,
}

#[derive(Clone, Copy)]
struct Script<'a> {
    file: FileId,
    path: &'a str,
    /// Of its first type.
    namespace: &'a str,
    copyright_holder: Option<&'a str>,
}

/// Scripts that someone published.
struct Candidate<'a> {
    scripts: Vec<Script<'a>>,
    /// The folder that they fill, if the sign is the folder's.
    folder: Option<&'a str>,
    /// What the sign calls the library and its makers. None if it names nobody.
    names: Option<Vec<String>>,
}

impl Libraries {
    pub(crate) fn of(project: &Project) -> Self {
        let files = project.assets().files();
        let (team, scripts) = (Team::of(files), scripts_of(project));
        let homes = scripts.iter().filter_map(|script| known::home_of(script.path, &team));
        let folders = homes.map(String::from).collect();
        let mut found = Self { team, folders, scripts: FxHashMap::default() };

        let (known, open): (Vec<_>, Vec<_>) =
            scripts.iter().copied().partition(|script| found.folder_around(script.path).is_some());
        let marks = store_marks(files, &open);
        let marked =
            |mark| open.iter().copied().filter(|it| marks.get(&it.file) == Some(&mark)).collect();
        let mut foreign = ids(&known);
        foreign.extend(ids(&marked(StoreMark::Imported) as &Vec<_>));

        let mut namespaces = by_namespace(marked(StoreMark::ByPublisher), &open, |_| None);
        let with_notice = open.iter().copied().filter(|it| it.has_publishers_notice(&found.team));
        let holder = |script: Script<'_>| script.copyright_holder.map(|it| vec![it.to_owned()]);
        namespaces.extend(by_namespace(with_notice.collect(), &open, holder));
        // A folder that turns out to be the team's may still hold a library's namespace.
        for mut candidates in [published_folders(files, &open), namespaces] {
            candidates.retain(|candidate| !candidate.names_team(&found.team));
            let suspected: FxHashSet<_> =
                candidates.iter().flat_map(|it| ids(&it.scripts)).collect();
            let is_left =
                |it: &Script<'_>| !foreign.contains(&it.file) && !suspected.contains(&it.file);
            let rest: Vec<_> = open.iter().copied().filter(is_left).collect();
            for candidate in candidates.iter().filter(|candidate| !candidate.belongs_with(&rest)) {
                foreign.extend(ids(&candidate.scripts));
                found.folders.extend(candidate.folder.map(String::from));
            }
        }

        let own: Vec<_> =
            scripts.iter().copied().filter(|it| !foreign.contains(&it.file)).collect();
        let own_types = OwnTypes::new(project, &own);
        let own_folders: FxHashSet<_> = own.iter().flat_map(|it| folders_above(it.path)).collect();
        for script in scripts {
            let is_foreign = foreign.contains(&script.file)
                && !script.copyright_holder.is_some_and(|holder| found.team.is_named_in(holder))
                && !own_types.are_used_by(script.file);
            let library = is_foreign.then(|| {
                let filled = folders_above(script.path)
                    .take_while(|it| it.contains('/') && !own_folders.contains(it));
                found.folder_around(script.path).or(filled.last()).unwrap_or(script.path).to_owned()
            });
            found.scripts.insert(script.path.to_owned(), library);
        }
        found
    }

    pub(crate) fn around<'a>(&'a self, path: &'a str) -> Option<&'a str> {
        match self.scripts.get(path.strip_suffix(".meta").unwrap_or(path)) {
            Some(library) => library.as_deref(),
            None => self.folder_around(path),
        }
    }

    /// The outermost.
    fn folder_around<'a>(&self, path: &'a str) -> Option<&'a str> {
        let is_library =
            |it: &&str| self.folders.contains(*it) || known::is_library(it, &self.team);
        [path].into_iter().chain(folders_above(path)).filter(is_library).last()
    }
}

impl<'a> Script<'a> {
    fn root_namespace(&self) -> Option<&'a str> {
        self.namespace.split('.').next().filter(|root| !SHARED_NAMESPACES.contains(root))
    }

    /// A team's members sign their scripts too, so the script must also lie where dependencies do,
    /// or in a folder that is named after the holder.
    fn has_publishers_notice(&self, team: &Team) -> bool {
        self.copyright_holder.filter(|holder| !team.is_named_in(holder)).is_some_and(|holder| {
            let (folder, holder) = (super::team::plain(split_path(self.path).0), keys(holder));
            known::is_among_dependencies(self.path)
                || self.root_namespace().is_some() && holder.iter().any(|key| folder.contains(key))
        })
    }
}

impl Candidate<'_> {
    fn names_team(&self, team: &Team) -> bool {
        let given = self.names.iter().flatten().map(String::as_str);
        let folder = self.folder.map(|folder| split_path(folder).1);
        given.chain(folder).any(|name| team.is_named_in(name))
            || self.mostly(|script| script.root_namespace().is_some_and(|it| team.is_named_in(it)))
    }

    /// Whether it looks like the main part of the project, or like a piece of the scripts that are
    /// certainly the team's. Code from the Asset Store is often moved into the team's namespace.
    fn belongs_with(&self, rest: &[Script<'_>]) -> bool {
        let namespaces: FxHashSet<_> = rest.iter().filter_map(Script::root_namespace).collect();
        let is_shared =
            |it: &Script<'_>| it.root_namespace().is_some_and(|it| namespaces.contains(it));
        rest.is_empty()
            || self.scripts.len() > rest.len()
                && !self.mostly(|it| known::is_among_dependencies(it.path))
            || self.names.is_some() && self.mostly(is_shared)
    }

    fn mostly(&self, holds: impl Fn(&Script<'_>) -> bool) -> bool {
        self.scripts.iter().filter(|script| holds(script)).count() * 2 > self.scripts.len()
    }
}

/// A library knows nothing of the game, so a script that uses these was written or adapted by the team.
struct OwnTypes<'a> {
    project: &'a Project,
    files: FxHashSet<FileId>,
    names: BTreeMap<AssemblyId, Vec<&'a str>>,
}

impl<'a> OwnTypes<'a> {
    fn new(project: &'a Project, own: &[Script<'_>]) -> Self {
        let mut found = Self { project, files: ids(own), names: BTreeMap::new() };
        for ty in project.program().source_types().filter(|ty| ty.outer().is_none()) {
            if let Some(assembly) = ty.assembly().filter(|_| found.holds(ty)) {
                found.names.entry(assembly).or_default().push(ty.name());
            }
        }
        found
    }

    fn holds(&self, ty: TypeDef<'_>) -> bool {
        ty.in_library().is_none() && ty.files().all(|file| self.files.contains(&file))
    }

    fn are_used_by(&self, file: FileId) -> bool {
        let program = self.project.program();
        let source = program.file(file);
        let visible = self.project.assembly_of(file).references.iter().chain([&source.assembly]);
        let names = visible.filter_map(|assembly| self.names.get(assembly)).flatten();
        let mentioned: Vec<_> = names.filter(|name| source.outline.may_mention(name)).collect();
        if mentioned.is_empty() {
            return false;
        }
        let semantics = Semantics::new(program);
        let names = program.roots(file).flat_map(|root| root.views::<Identifier<'_>>());
        names.filter(|name| mentioned.contains(&&name.name())).any(|name| {
            matches!(semantics.symbol(name.node), Symbol::Type(ty) if ty.definition().is_some_and(|it| self.holds(it)))
        })
    }
}

/// Outside the package cache, sorted by path.
fn scripts_of(project: &Project) -> Vec<Script<'_>> {
    let program = project.program();
    let mut namespaces = FxHashMap::default();
    for ty in program.source_types() {
        for file in ty.files() {
            namespaces.entry(file).or_insert(ty.namespace());
        }
    }
    let script = |file| Script {
        file,
        path: &program.file(file).path,
        namespace: namespaces.get(&file).copied().unwrap_or_default(),
        copyright_holder: program.file(file).outline.header().copyright_holder.as_deref(),
    };
    let mut scripts: Vec<_> = program.files().map(script).collect();
    scripts.retain(|script| !folders_above(script.path).any(known::is_installed));
    scripts.sort_by_key(|script| script.path);
    scripts
}

fn ids(scripts: &[Script<'_>]) -> FxHashSet<FileId> {
    scripts.iter().map(|script| script.file).collect()
}

fn grouped<'a>(
    scripts: &[Script<'a>],
    key: impl Fn(&Script<'a>) -> &'a str,
) -> BTreeMap<&'a str, Vec<Script<'a>>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for script in scripts {
        groups.entry(key(script)).or_default().push(*script);
    }
    groups
}

/// Most projects have none, so two `.meta` files of each folder are read first, and the others only
/// in the folders and namespaces where those have one.
fn store_marks(files: &dyn AssetFiles, scripts: &[Script<'_>]) -> FxHashMap<FileId, StoreMark> {
    let by_folder = grouped(scripts, |script| split_path(script.path).0);
    let probes = by_folder.values().flat_map(|all| all.iter().step_by((all.len() - 1).max(1)));
    let hits: Vec<_> =
        probes.filter(|script| StoreMark::of(files, script.path).is_some()).collect();
    let folders: FxHashSet<_> = hits.iter().map(|hit| split_path(hit.path).0).collect();
    let namespaces: FxHashSet<_> = hits.iter().map(|hit| hit.namespace).collect();
    let near_hits = scripts.iter().filter(|script| {
        folders.contains(split_path(script.path).0)
            || !script.namespace.is_empty() && namespaces.contains(script.namespace)
    });
    near_hits.filter_map(|it| Some((it.file, StoreMark::of(files, it.path)?))).collect()
}

fn published_folders<'a>(files: &dyn AssetFiles, scripts: &[Script<'a>]) -> Vec<Candidate<'a>> {
    let folders: BTreeSet<_> = scripts.iter().flat_map(|it| folders_above(it.path)).collect();
    let candidate = |folder: &'a str| {
        let names = Some(publisher_names(files, folder)?);
        let inside =
            scripts.iter().filter(|script| folders_above(script.path).any(|it| it == folder));
        Some(Candidate { scripts: inside.copied().collect(), folder: Some(folder), names })
    };
    folders
        .into_iter()
        .filter(|folder| known::may_be_library(folder))
        .filter_map(candidate)
        .collect()
}

/// One for each namespace of the `marked` scripts.
fn by_namespace<'a>(
    marked: Vec<Script<'a>>,
    all: &[Script<'a>],
    names: impl Fn(Script<'a>) -> Option<Vec<String>>,
) -> Vec<Candidate<'a>> {
    let candidate = |(namespace, marked): (&str, Vec<Script<'a>>)| {
        let whole: Vec<_> = all.iter().copied().filter(|it| it.namespace == namespace).collect();
        let spreads = marked[0].root_namespace().is_some()
            && marked.len() >= MARKS_FOR_NAMESPACE.max(whole.len().div_ceil(SCRIPTS_PER_MARK));
        Candidate {
            names: names(marked[0]),
            folder: None,
            scripts: if spreads { whole } else { marked },
        }
    };
    grouped(&marked, |script| script.namespace).into_iter().map(candidate).collect()
}
