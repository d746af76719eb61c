//! The review of one project: its settings, its files, and the rules run on them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use linesman_analysis::Analysis;
use linesman_rules::Before;
use linesman_schema::{Change, Error, Result, Settings, Source};
use linesman_workspace::{
    Comparer, Comparison, EditorConfigs, Scope, WithUnsaved, WorkingTree, baseline, listed_path,
    paths, settings,
};

use crate::allowance::{Allowance, CHECK_TIME};
use crate::assets::AssetReview;
use crate::change;
use crate::coverage::{Coverage, Role};
use crate::job::Job;
use crate::loaded::{Loaded, Reading};
use crate::outcome::{Outcome, ScriptOutcome};
use crate::rule_sets::RuleSets;
use crate::wording::count;
use crate::workers::isolated;

/// By path, each file's outcome or why it has none.
pub(crate) type Checks = BTreeMap<String, std::result::Result<ScriptOutcome, String>>;

pub(crate) struct ProjectReview<'a> {
    pub job: &'a Job<'a>,
    pub scope: &'a Scope,
    /// The files under review: in a change, those of its new side.
    pub source: Arc<dyn Source>,
    /// Where the settings, the baseline and the conventions are read: `source`, or a pull request's
    /// base branch, so that it cannot loosen its own gate.
    pub policy: Arc<dyn Source>,
    pub settings: Settings,
    pub coverage: Coverage<'a>,
    pub comparison: Option<Comparison>,
}

impl<'a> ProjectReview<'a> {
    /// There is a `comparer` if a change is reviewed.
    pub(crate) fn new(
        job: &'a Job<'a>,
        scope: &'a Scope,
        base: &Path,
        comparer: Option<&mut Comparer<'_>>,
    ) -> Result<Self> {
        let root = &scope.root.path;
        let comparison = comparer.map(|comparer| compare(job, scope, comparer)).transpose()?;
        let source: Arc<dyn Source> = match &comparison {
            Some(comparison) => Arc::clone(&comparison.new),
            None => Arc::new(WithUnsaved::new(WorkingTree::new(root), unsaved(job, root)?)),
        };
        let base_branch = comparison.as_ref().and_then(|it| it.base_branch.as_ref());
        let policy = Arc::clone(base_branch.unwrap_or(&source));
        let load = |source: &dyn Source, side: &str| {
            settings::load(source).map_err(|error| {
                let file =
                    side.to_owned() + &paths::relative(base, &root.join(Settings::FILE_NAME));
                Error { message: error.message.replacen(Settings::FILE_NAME, &file, 1), ..error }
            })
        };
        let settings = load(policy.as_ref(), base_branch.map_or("", |_| "The base branch's "))?;
        if base_branch.is_some() {
            // Once merged, a mistake in these would stop the review of every later pull request.
            load(source.as_ref(), "")?;
            baseline::load(source.as_ref(), root)?;
        }
        let directory = paths::absolute(&job.request.directory)?;
        let as_folder = job.request.as_folder.then(|| listed_path(root, &directory));
        let coverage = Coverage::new(scope, &settings, as_folder)?;
        Ok(Self { job, scope, source, policy, settings, coverage, comparison })
    }

    /// The outcome's paths are relative to this project's root.
    pub(crate) fn run(&self) -> Result<(Outcome, Analysis)> {
        match &self.comparison {
            Some(comparison) => change::review(self, comparison),
            None => self.run_on(&self.source),
        }
    }

    /// Reviews all that is in scope, reading it through `source`.
    pub(crate) fn run_on(&self, source: &Arc<dyn Source>) -> Result<(Outcome, Analysis)> {
        let mut outcome = Outcome::default();
        let loaded = Loaded::new(self, source, &Reading::Whole, &mut outcome)?;
        let subjects: Vec<_> = loaded.subjects().collect();
        let checks = self.check(&loaded, None, &subjects, &mut outcome)?;
        outcome.add_checks(checks);
        if let Some(assets) = AssetReview::new(self, &loaded) {
            assets.check_all(&mut outcome)?;
        }
        outcome.name_objects(&loaded.project);
        outcome.notes.extend(loaded.project.assets().note());
        Ok((outcome, loaded.project))
    }

    pub(crate) fn is_staged(&self) -> bool {
        self.job.request.change == Some(Change::Staged)
    }

    pub(crate) fn is_proposed(&self) -> bool {
        matches!(self.job.request.change, Some(Change::Proposed(_)))
    }

    /// Like `run`, after files were written: a fix may have added one to the change.
    pub(crate) fn run_again(&self) -> Result<(Outcome, Analysis)> {
        match &self.job.request.change {
            Some(kind) => {
                change::review(self, &compare(self.job, self.scope, &mut Comparer::new(kind))?)
            }
            None => self.run(),
        }
    }

    pub(crate) fn check(
        &self,
        loaded: &Loaded,
        before: Option<Before<'_>>,
        files: &[&str],
        outcome: &mut Outcome,
    ) -> Result<Checks> {
        let (started, project) = (Instant::now(), &loaded.project);
        // Naming a script narrows a change, and asks for no advice.
        let is_named = |path| self.comparison.is_none() && loaded.role(path) == Some(&Role::Named);
        let paths = || files.iter().copied();
        let conventions = if self.is_proposed() { &self.policy } else { &loaded.source };
        let configs = EditorConfigs::read(&self.scope.root.path, conventions.as_ref(), paths());
        let rule_sets = RuleSets::new(self, &configs, paths().map(|path| (path, is_named(path))));

        let too_slow = format!("checking it took more than {} s", CHECK_TIME.as_secs());
        let checked = self.job.each("Checking rules", files, |&path| {
            let (checker, options) = rule_sets.of(path);
            isolated(path, || {
                let found =
                    loaded.script_at(path).and_then(|it| Some((it, project.program().script(it)?)));
                let (file, script) = found.ok_or("it changed while it was being read")?;
                let allowance = Allowance::starting(Instant::now());
                let keep_going =
                    || !self.job.cancel.is_cancelled() && allowance.lasts_until(Instant::now());
                let checked = checker.check_while(project, before, file, options, &keep_going);
                Ok(ScriptOutcome::new(script, checked.ok_or_else(|| too_slow.clone())?))
            })?
        })?;
        outcome.ran_out_of_time |= checked.iter().any(|it| it.as_ref().err() == Some(&too_slow));
        outcome.notes.extend(configs.notes);
        outcome.lacks_rules = rule_sets.sizes().any(|size| size == 0);
        let rules = count(rule_sets.sizes().max().unwrap_or_default(), "rule");
        outcome.record("check", format!("{rules} on {}", count(files.len(), "script")), started);
        Ok(files.iter().map(|&path| path.to_owned()).zip(checked).collect())
    }
}

fn compare(job: &Job<'_>, scope: &Scope, comparer: &mut Comparer<'_>) -> Result<Comparison> {
    job.start("Finding what changed", 0);
    comparer.compare(&scope.root, unsaved(job, &scope.root.path)?, job.cancel)
}

/// The request's unsaved texts, by their paths in the project at `root`.
fn unsaved(job: &Job<'_>, root: &Path) -> Result<BTreeMap<String, String>> {
    let mut texts = BTreeMap::new();
    for file in &job.request.unsaved {
        let path = paths::absolute(&job.request.directory.join(&file.path))?;
        texts.insert(listed_path(root, &path), file.text.clone());
    }
    Ok(texts)
}
