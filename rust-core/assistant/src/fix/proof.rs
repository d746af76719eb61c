//! Compiling and testing in the scratch copy, and what the results prove.

use std::collections::{BTreeMap, BTreeSet};

use linesman_explain::ProjectIndex;
use linesman_review::count;
use linesman_runner::Runner;
use linesman_schema::{
    AttemptFailureKind, Cancel, CompileAction, Error, ErrorCode, Explanation, FixRequest, Result,
    RunOutcome, TestAction, TestCounts, TestPlatform, TestStatus, UnityAction, UnityRequest,
    UnityRun,
};
use serde::{Deserialize, Serialize};

use super::clue::{Clue, MAX_LISTED};
use super::goal::{Aim, TargetTest};
use super::setback::Setback;
use super::{Judged, Setting};

/// The assemblies that hold a related test, by whether they run in EditMode. They are run whole,
/// since a test may also reach a script through a scene or by reflection.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Selection(BTreeSet<(bool, String)>);

impl Selection {
    pub(super) fn of(
        scripts: &[String],
        aim: &Aim,
        index: &ProjectIndex,
        cancel: &Cancel,
    ) -> Result<Self> {
        let mut tests = index.related_tests(scripts, cancel)?.tests;
        if let Aim::Test(target) = aim {
            tests.push(target.method.clone());
        }
        Ok(Self(tests.into_iter().map(|test| (test.edit_mode, test.assembly)).collect()))
    }

    /// So that every test that ran before the patch also runs after it.
    pub(super) fn and(mut self, earlier: &Results) -> Self {
        self.0.extend(earlier.selection.0.iter().cloned());
        self
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Results {
    selection: Selection,
    /// By full name. Cases that share one have the worst of their results, and a suite whose
    /// tear-down fails counts as a test.
    statuses: BTreeMap<String, TestStatus>,
}

/// One test run, on one platform or both.
#[derive(Default)]
pub(super) struct Tested {
    pub results: Results,
    pub counts: TestCounts,
    failures: Vec<(String, Clue)>,
}

/// `seconds` holds unless the request has a timeout.
pub(super) fn compile(
    setting: &Setting<'_>,
    request: &FixRequest,
    seconds: Option<u32>,
) -> Result<UnityRun> {
    run(setting, request, UnityAction::Compile(CompileAction::default()), seconds)
}

/// The inner error is a run that gave no sound results.
pub(super) fn test(
    setting: &Setting<'_>,
    request: &FixRequest,
    selection: &Selection,
) -> Result<std::result::Result<Tested, Box<UnityRun>>> {
    let mut tested = Tested::default();
    tested.results.selection = selection.clone();
    for platform in TestPlatform::ALL {
        let chosen = selection.0.iter().filter(|it| it.0 == (platform == TestPlatform::EditMode));
        let assemblies: Vec<_> = chosen.map(|(_, assembly)| assembly.clone()).collect();
        if assemblies.is_empty() {
            continue;
        }
        let action = UnityAction::Test(TestAction { platform, assemblies, ..Default::default() });
        let run = run(setting, request, action, None)?;
        let Explanation { outcome, damage, .. } = &run.explanation;
        let has_ended =
            matches!(outcome, RunOutcome::Ok | RunOutcome::TestsFailed | RunOutcome::NoTests);
        if !has_ended || !damage.is_empty() {
            return Ok(Err(Box::new(run)));
        }
        tested.add(&run.explanation);
    }
    Ok(Ok(tested))
}

fn run(
    setting: &Setting<'_>,
    request: &FixRequest,
    action: UnityAction,
    seconds: Option<u32>,
) -> Result<UnityRun> {
    let (cancel, progress) = (setting.cancel, &|_| ());
    let explain =
        &|request: &_| Ok(linesman_explain::explain(request, cancel, progress)?.explanation);
    let runner =
        Runner { editors: &setting.editors, wrapper: &setting.sandbox, explain, cancel, progress };
    runner.run(&UnityRequest {
        timeout_seconds: request.timeout_seconds.or(seconds),
        no_graphics: request.no_graphics,
        ..UnityRequest::new(setting.scratch.project(), action)
    })
}

/// For a run that failed with a patch. The error is for what cannot be the patch's fault.
pub(super) fn setback(run: &UnityRun) -> Result<Box<Setback>> {
    let Explanation { outcome, summary, compile_errors, .. } = &run.explanation;
    let message = match outcome {
        RunOutcome::License | RunOutcome::ProjectLocked | RunOutcome::PackageResolution => {
            return Err(not_done(run));
        }
        RunOutcome::CompileErrors => {
            let message = format!("It leaves {}.", count(compile_errors.len(), "compile error"));
            let clues = compile_errors.iter().map(Clue::of_compile_error);
            let mut setback =
                Setback::with_clues(AttemptFailureKind::CompileErrors, message, clues);
            setback.failure.compile_errors =
                compile_errors.iter().take(MAX_LISTED).cloned().collect();
            return Ok(setback);
        }
        RunOutcome::Timeout => "Unity hung with it.",
        RunOutcome::Crash => "Unity crashed with it.",
        _ => "Unity gave no sound results with it.",
    };
    Ok(Setback::with_clues(AttemptFailureKind::RunFailed, message, [Clue::new(summary, [])]))
}

pub(super) fn not_done(UnityRun { explanation, run }: &UnityRun) -> Error {
    let message = format!("Unity could not be run on the scratch copy. {}", explanation.summary);
    let log = run.archive.as_ref().map(|folder| format!("Its log is in {folder}."));
    let hint: Vec<_> = explanation.remedy.iter().cloned().chain(log).collect();
    Error::new(ErrorCode::BadSettings, message).with_hint(hint.join(" "))
}

impl Tested {
    fn add(&mut self, Explanation { counts, tests, failures, causes, .. }: &Explanation) {
        let TestCounts { total, passed, failed, skipped, inconclusive } = &mut self.counts;
        *total += counts.total;
        *passed += counts.passed;
        *failed += counts.failed;
        *skipped += counts.skipped;
        *inconclusive += counts.inconclusive;

        let of_suites = causes.iter().filter(|cause| cause.test_count == 0);
        let suites = || {
            of_suites
                .clone()
                .flat_map(|it| it.tests.iter().map(move |name| (name, &it.message, it)))
        };
        let cases = tests.iter().map(|test| (&test.name, test.status));
        for (name, status) in cases.chain(suites().map(|(name, ..)| (name, TestStatus::Failed))) {
            let known = self.results.statuses.entry(name.clone()).or_insert(status);
            if *known == TestStatus::Passed || status == TestStatus::Failed {
                *known = status;
            }
        }
        let cases = failures.iter().map(|it| (&it.name, &it.message, &causes[it.cause as usize]));
        let clues = cases
            .chain(suites())
            .map(|(name, message, cause)| (name.clone(), Clue::of_failure(name, message, cause)));
        self.failures.extend(clues);
    }

    /// For the run before the first patch.
    pub(super) fn fails(&self, target: &TargetTest) -> Result<bool> {
        let has = |wanted: &[TestStatus]| {
            self.results
                .statuses
                .iter()
                .any(|(name, it)| target.includes(name) && wanted.contains(it))
        };
        let fails = has(&[TestStatus::Failed, TestStatus::Inconclusive]);
        if fails || has(&[TestStatus::Passed]) {
            return Ok(fails);
        }
        Err(Error::new(ErrorCode::NotFound, format!("Unity did not run {}.", target.name))
            .with_hint("Check its name, and that it is not ignored or explicit."))
    }

    pub(super) fn clues(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Clue> {
        let wanted = self.failures.iter().filter(|(name, _)| is_wanted(name));
        wanted.map(|(_, clue)| clue.clone()).take(MAX_LISTED).collect()
    }

    /// A test that is skipped or gone has not passed. One that fails and was not run `before` is held
    /// against the patch, unless no test could run then. Success may come with a note.
    pub(super) fn judge(&self, before: &Results, aim: &Aim) -> Judged<Option<String>> {
        let now = &self.results.statuses;
        let passes = |name: &str| now.get(name) == Some(&TestStatus::Passed);
        let failing = || now.iter().filter(|(_, it)| **it == TestStatus::Failed).map(|it| it.0);
        let were = |wanted: &'static [TestStatus]| {
            before.statuses.iter().filter(move |(_, it)| wanted.contains(it)).map(|it| it.0)
        };
        let is_new = |name: &&String| {
            !matches!(aim, Aim::Compile)
                && before.statuses.get(*name).is_none_or(|it| *it == TestStatus::Skipped)
        };
        let broken: Vec<_> = were(&[TestStatus::Passed])
            .filter(|it| !passes(it))
            .chain(failing().filter(is_new))
            .collect();
        let is_target = |name: &&String| matches!(aim, Aim::Test(target) if target.includes(name));
        let unfixed = were(&[TestStatus::Failed, TestStatus::Inconclusive]).filter(is_target);
        let unfixed: Vec<_> = unfixed.filter(|name| !passes(name)).collect();

        let (kind, message) = match (&unfixed[..], broken.len()) {
            ([], 0) => return Ok(still_failing(failing().collect(), aim)),
            ([], broken) => {
                (AttemptFailureKind::Regression, format!("It breaks {}.", count(broken, "test")))
            }
            (_, 0) => (AttemptFailureKind::NotFixed, "The test still does not pass.".to_owned()),
            (_, broken) => (
                AttemptFailureKind::NotFixed,
                format!("The test still does not pass, and it breaks {}.", count(broken, "other")),
            ),
        };
        let clues = unfixed.iter().chain(&broken).map(|name| {
            let failure = self.clues(|it| it == *name).into_iter().next();
            failure.unwrap_or_else(|| Clue::new(&format!("{name} did not run to its end."), []))
        });
        let mut setback = Setback::with_clues(kind, message, clues);
        setback.failure.counts = Some(self.counts);
        Err(setback)
    }
}

fn still_failing(names: Vec<&String>, aim: &Aim) -> Option<String> {
    let before = match aim {
        Aim::Compile => "which could not run without it",
        _ => "which did not pass without it either",
    };
    let (first, tests) = (names.first()?, count(names.len(), "test"));
    let which = if names.len() == 1 { ":" } else { ", such as" };
    Some(format!("The patch leaves {tests} failing, {before}{which} {first}."))
}

#[cfg(test)]
mod tests {
    use TestStatus::{Failed, Inconclusive, Passed, Skipped};

    use super::*;

    fn results(status: Option<TestStatus>) -> Results {
        let statuses = status.map(|it| ("Door.Opens".to_owned(), it)).into_iter().collect();
        Results { statuses, ..Results::default() }
    }

    #[test]
    fn a_test_counts_against_a_patch_unless_it_passes_or_did_not_before() {
        let change = Aim::Change { path: String::new(), description: String::new() };
        for (before, after, aim, is_regression) in [
            (Some(Passed), Some(Passed), &change, false),
            (Some(Passed), Some(Failed), &change, true),
            (Some(Passed), Some(Skipped), &change, true),
            (Some(Passed), Some(Inconclusive), &change, true),
            (Some(Passed), None, &change, true),
            (Some(Failed), Some(Failed), &change, false),
            (Some(Skipped), Some(Skipped), &change, false),
            (None, Some(Failed), &change, true),
            (None, Some(Failed), &Aim::Compile, false),
        ] {
            let tested = Tested { results: results(after), ..Tested::default() };
            let kind = tested.judge(&results(before), aim).err().map(|it| it.failure.kind);
            assert_eq!(
                kind,
                is_regression.then_some(AttemptFailureKind::Regression),
                "{before:?} {after:?}"
            );
        }
    }
}
