//! One run: up to three launches of Unity, then its explanation and its place in the archive.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant, SystemTime};

use linesman_schema::protocol::Progress;
use linesman_schema::{
    ExplainRequest, Explanation, Result, RunDetails, RunOutcome, TestAction, UnityAction,
    UnityRequest, UnityRun,
};

use crate::archive::{Archive, CLEAN_LOG, LOG, RECEIPT, RESULTS};
use crate::artefacts::Watch;
use crate::code::Code;
use crate::freshness::Freshness;
use crate::helper::{Helper, OUTPUT_VARIABLE, RECEIPT_VARIABLE};
use crate::launch::{Ending, launch};
use crate::plan::Plan;
use crate::verdict::{Facts, judge};
use crate::{Runner, lock, project_root, unwritable};

const TIMEOUT_SECONDS: u32 = 30 * 60;
const BUILD_TIMEOUT_SECONDS: u32 = 2 * 60 * 60;
const KEY_OWNERS: [&str; 4] = ["LINESMAN", "DEEPSEEK", "OPENAI", "ANTHROPIC"];
const KEY_VARIABLES: [&str; 3] = ["API_KEY", "AUTH_TOKEN", "CUSTOM_HEADERS"];

struct Run<'a> {
    runner: &'a Runner<'a>,
    request: &'a UnityRequest,
    root: &'a Path,
    program: &'a Path,
    folder: &'a Path,
    code: &'a Code,
    archive: &'a Archive,
    started: Instant,
    limit: Duration,
}

impl Runner<'_> {
    /// A failure of the compile, tests or build is an outcome. The error is for a run that could
    /// not be made, or was cancelled.
    pub fn run(&self, request: &UnityRequest) -> Result<UnityRun> {
        let (root, started) = (&project_root(&request.directory)?, Instant::now());
        let plan = Plan::new(request, root)?;
        let program = &self.editors.find(root, request.any_version)?.program;
        let details = RunDetails {
            action: request.action.clone(),
            archive: None,
            editor: program.display().to_string(),
            started: SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs()),
            ms: 0,
            exit_code: None,
            cleaned: false,
            stale_assemblies: Vec::new(),
            artefacts: Vec::new(),
            flaky: Vec::new(),
            changed_since_green: None,
        };
        let claim = match plan.refusal(root) {
            Some(refusal) => Err(refusal.into()),
            None => lock::claim(root)?,
        };
        let _claim = match claim {
            Ok(claim) => claim,
            Err(refusal) => {
                let root = Some(root.display().to_string());
                return Ok(UnityRun {
                    explanation: Explanation { root, ..*refusal },
                    run: details,
                });
            }
        };
        // A run that was killed may have left it.
        Helper::remove(root);

        (self.progress)(Progress::new("Reading scripts", 0, 0));
        let (code, archive) = (&Code::read(root, self.cancel)?, &Archive::of(root));
        let seconds = request.timeout_seconds.unwrap_or(match request.action {
            UnityAction::Build(_) => BUILD_TIMEOUT_SECONDS,
            UnityAction::Compile(_) | UnityAction::Test(_) => TIMEOUT_SECONDS,
        });
        let (folder, limit) = (&archive.begin()?, Duration::from_secs(seconds.into()));
        let run =
            Run { runner: self, request, root, program, folder, code, archive, started, limit };
        run.make(&plan, details)
    }
}

impl Run<'_> {
    fn make(&self, plan: &Plan, mut details: RunDetails) -> Result<UnityRun> {
        let freshness = Freshness::new(self.root, self.code);
        let mut facts = self.attempt(plan, self.request.clean, &mut details)?;
        let is_doubtful = !freshness.stale().is_empty() || freshness.is_uncompiled();
        let mut is_current = details.cleaned || !is_doubtful;
        if !self.request.clean && is_doubtful && self.has_used_assemblies(&facts)? {
            details.stale_assemblies = freshness.stale();
            facts = self.attempt(plan, true, &mut details)?;
            is_current = details.cleaned;
        }
        facts.is_uncompiled = freshness.is_uncompiled();

        let test = match &self.request.action {
            UnityAction::Test(test) => Some(test),
            UnityAction::Compile(_) | UnityAction::Build(_) => None,
        };
        let green = test.and_then(|test| self.archive.green(test.platform));
        details.changed_since_green = green.map(|green| self.code.changed_since(&green));
        (self.runner.progress)(Progress::new("Reading results", 0, 0));
        let mut explanation = self.explain(self.request.no_model, &details.changed_since_green)?;
        judge(&mut explanation, &facts, &self.request.action, self.limit);
        if !details.stale_assemblies.is_empty() {
            explanation.notes.push(format!(
                "Scripts had changed and Unity had not rebuilt {}, so a clean compile was forced.",
                details.stale_assemblies.join(", ")
            ));
        }

        details.exit_code = if let Ending::Exited(code) = facts.ending { Some(code) } else { None };
        details.archive = Some(self.folder.display().to_string());
        details.artefacts = facts.artefacts;
        details.ms = self.started.elapsed().as_millis() as u64;
        let mut result = UnityRun { explanation, run: details };

        // Nothing can be learnt from a run whose scripts may have been compiled before or after an edit.
        let is_unchanged = Code::read(self.root, self.runner.cancel)?.files == self.code.files;
        if !is_unchanged {
            let note = "Scripts changed during the run, so its result may be of the older code.";
            result.explanation.notes.push(note.to_owned());
        } else if is_current && has_compiled(result.explanation.outcome) {
            freshness.record()?;
            test.map(|test| self.learn(test, &mut result)).transpose()?;
        }
        Archive::finish(self.folder, if is_unchanged { &self.code.hash } else { "" }, result)
    }

    /// Its log and results replace those of an earlier attempt.
    fn attempt(&self, plan: &Plan, is_clean: bool, details: &mut RunDetails) -> Result<Facts> {
        if is_clean {
            let facts = self.launch(&Plan::clean(&self.request.action))?;
            if !facts.is_success() {
                return Ok(facts);
            }
            let kept = self.folder.join(CLEAN_LOG);
            fs::rename(self.folder.join(LOG), &kept).map_err(unwritable(&kept))?;
            details.cleaned = true;
        }
        self.launch(plan)
    }

    fn launch(&self, plan: &Plan) -> Result<Facts> {
        (self.runner.progress)(Progress::new(&plan.step, 0, 0));
        let [log, results, receipt] = [LOG, RESULTS, RECEIPT].map(|name| self.folder.join(name));
        for earlier in [&log, &results].into_iter().filter(|it| it.exists()) {
            fs::remove_file(earlier).map_err(unwritable(earlier))?;
        }

        let mut command = match self.runner.wrapper {
            [wrapper, arguments @ ..] => {
                let mut command = Command::new(wrapper);
                command.args(arguments).arg(self.program);
                command
            }
            [] => Command::new(self.program),
        };
        command.current_dir(self.root).args(["-batchmode", "-projectPath"]).arg(self.root);
        command.arg("-logFile").arg(&log).args(&plan.arguments);
        if plan.runs_tests {
            command.arg("-testResults").arg(&results);
        }
        // Unity runs the project's code, which has no business with the model's key.
        for variable in
            KEY_OWNERS.iter().flat_map(|it| KEY_VARIABLES.map(|end| format!("{it}_{end}")))
        {
            command.env_remove(variable);
        }
        command.env(RECEIPT_VARIABLE, &receipt);
        command.envs(plan.output.iter().map(|output| (OUTPUT_VARIABLE, output)));

        let watch = Watch::new(&plan.products);
        let _helper = plan.uses_helper.then(|| Helper::install(self.root)).transpose()?;
        let ending = launch(command, &log, self.started + self.limit, self.runner.cancel)?;
        let has_receipt = fs::remove_file(&receipt).is_ok();
        let has_proof = has_content(&log)
            && (has_receipt || !plan.uses_helper)
            && (results.exists() || !plan.runs_tests);
        Ok(Facts { ending, has_proof, artefacts: watch.check(self.root), is_uncompiled: false })
    }

    /// False if Unity never got so far, or there is no time for another attempt.
    fn has_used_assemblies(&self, facts: &Facts) -> Result<bool> {
        Ok(match facts.ending {
            Ending::TimedOut => false,
            Ending::Exited(0) => true,
            _ if self.folder.join(RESULTS).exists() => true,
            Ending::Killed => false,
            Ending::Exited(_) => {
                let outcome = self.explain(true, &Some(Vec::new()))?.outcome;
                has_compiled(outcome) || outcome == RunOutcome::Other
            }
        })
    }

    fn explain(&self, no_model: bool, changed: &Option<Vec<String>>) -> Result<Explanation> {
        let files = [RESULTS, LOG].map(|name| self.folder.join(name));
        let files: Vec<_> = files.into_iter().filter(|it| has_content(it)).collect();
        if files.is_empty() {
            let silence = Explanation::new(RunOutcome::Other, "It wrote no log.");
            return Ok(Explanation { root: Some(self.root.display().to_string()), ..silence });
        }
        (self.runner.explain)(&ExplainRequest {
            directory: self.root.to_owned(),
            files,
            project: Some(self.root.to_owned()),
            no_model,
            changed: changed.clone(),
            list_tests: true,
            ..ExplainRequest::default()
        })
    }

    /// Marks flaky tests, and remembers green code.
    fn learn(&self, test: &TestAction, result: &mut UnityRun) -> Result<()> {
        let flaky = self.archive.flaky(&self.code.hash, result);
        let Explanation { tests, failures, outcome, .. } = &mut result.explanation;
        tests.iter_mut().for_each(|it| it.flaky = flaky.contains(&it.name));
        failures.iter_mut().for_each(|it| it.flaky = flaky.contains(&it.name));
        result.run.flaky = flaky.into_iter().collect();
        let is_whole = *test == TestAction { platform: test.platform, ..TestAction::default() };
        if *outcome == RunOutcome::Ok && is_whole {
            self.archive.set_green(test.platform, &self.code.files)?;
        }
        Ok(())
    }
}

/// Whether Unity certainly got past compiling for the Editor.
fn has_compiled(outcome: RunOutcome) -> bool {
    use RunOutcome::{BuildFailed, NoTests, Ok, TestsFailed};
    matches!(outcome, Ok | TestsFailed | NoTests | BuildFailed)
}

fn has_content(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| it.len() > 0)
}

#[cfg(all(test, unix))]
mod tests {
    use linesman_schema::{Cancel, CompileAction};
    use linesman_workspace::testing::Tree;

    use super::*;
    use crate::EditorSearch;

    /// Compiles a project that has no scripts, with a shell script in front of the Editor.
    fn behind(wrapper: &str) -> (Tree, UnityRun) {
        let (tree, run) = try_behind(wrapper);
        (tree, run.unwrap())
    }

    fn try_behind(wrapper: &str) -> (Tree, Result<UnityRun>) {
        let version = ("ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 6000.3.19f1");
        let tree = Tree::new(&[version, ("Assets/readme.txt", ""), ("Unity", "")]);
        let runner = Runner {
            editors: &EditorSearch::new(Some(tree.at("Unity"))),
            wrapper: &["sh", "-c", wrapper].map(Into::into),
            explain: &|_| Ok(Explanation::new(RunOutcome::Ok, "")),
            cancel: &Cancel::default(),
            progress: &|_| {},
        };
        let action = UnityAction::Compile(CompileAction::default());
        let run = runner.run(&UnityRequest::new(tree.at(""), action));
        (tree, run)
    }

    #[test]
    fn a_wrapper_is_given_unitys_command_line_and_what_it_prints_is_kept() {
        let (tree, _) = behind(r#"echo "$0 $1" >&2"#);
        let log = tree.read("Library/Linesman/runs/run-000001/Editor.log");
        assert_eq!(log, format!("{} -batchmode\n", tree.at("Unity").display()));
    }

    #[test]
    fn a_log_that_was_swapped_for_a_link_is_not_written_through() {
        let swap = r#"ln -s "$PWD/Assets/readme.txt" "$5"; echo text"#;
        let (tree, run) = try_behind(swap);
        assert!(run.unwrap_err().message.contains("link"));
        assert_eq!(tree.read("Assets/readme.txt"), "");
    }

    #[test]
    fn a_program_that_only_exits_has_compiled_nothing() {
        assert_eq!(behind("true").1.explanation.outcome, RunOutcome::Other);
    }
}
