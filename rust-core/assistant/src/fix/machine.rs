//! The stages of a fix, and what follows each.
//!
//! ```text
//! Estimate -> Copy -> CompileOriginal -> TestOriginal
//!                                             |
//!    +--> Propose <---------------------------+
//!    |       +-> Check -> Approve -> Compile -> Test -> fixed
//!    +-------------+---------+----------+--------+      (a failure, within the limits)
//! ```

use std::collections::BTreeMap;
use std::time::Instant;

use linesman_explain::ProjectIndex;
use linesman_llm::{Budget, Client, Fault};
use linesman_review::{count, edits, on_workers};
use linesman_schema::protocol::Progress;
use linesman_schema::{
    AttemptFailureKind, ErrorCode, FixQuestion, FixRun, FixState, FixStepStatus, ModelStatus,
    Result, RunOutcome,
};

use super::clue::{Clue, MAX_LISTED};
use super::goal::Aim;
use super::patch::{self, Reply};
use super::proof::{self, Selection};
use super::record::{Record, Stage};
use super::setback::Setback;
use super::store::Store;
use super::wording::{self};
use super::{Judged, Next, Setting, check, prompt, risk};
use crate::code::cut_short;

const IMPORT_SECONDS: u32 = 4 * 60 * 60;
const LONGEST_THOUGHT: usize = 2_000;

pub(super) struct Machine<'a> {
    pub record: Record,
    pub setting: &'a Setting<'a>,
    pub store: &'a Store,
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

impl Machine<'_> {
    /// Until the fix ends or has a question. An error leaves it at the start of the stage that failed.
    pub(super) fn run(mut self) -> Result<FixRun> {
        while self.record.run.state == FixState::Running {
            self.record.begin();
            self.store.save(&self.record)?;
            self.setting.cancel.check()?;
            let fix = Some(Box::new(self.record.run.clone()));
            (self.progress)(Progress { fix, ..Progress::new(&self.record.run.summary, 0, 0) });

            let started = Instant::now();
            let next = match self.work() {
                Err(error) if error.code == ErrorCode::FileChanged => {
                    self.record.give_up("a script was edited after its patch was made")
                }
                next => next?,
            };
            self.record.time(started.elapsed());
            self.record.advance(next);
        }
        self.store.save(&self.record)?;
        Ok(self.record.run)
    }

    fn work(&mut self) -> Result<Next> {
        match self.record.stage {
            Stage::Estimate => self.estimate(),
            Stage::Copy => self.copy(),
            Stage::CompileOriginal => self.compile_original(),
            Stage::TestOriginal => self.test_original(),
            Stage::Propose => self.propose(),
            Stage::Check => {
                Ok(self.check()?.map_or_else(Next::Fail, |()| Next::To(Stage::Approve)))
            }
            Stage::Approve => Ok(self.approve()),
            Stage::Compile => self.compile(),
            Stage::Test => self.test(),
        }
    }

    fn estimate(&mut self) -> Result<Next> {
        if self.setting.scratch.project().exists() {
            return Ok(Next::To(Stage::Copy));
        }
        let cost = self.setting.scratch.cost(self.setting.cancel)?;
        let text = self.record.cost.insert(wording::cost(&cost)).clone();
        Ok(match self.record.request.yes {
            true => Next::To(Stage::Copy),
            false => Next::Ask(FixQuestion { copy: Some(cost), ..self.record.question(text) }),
        })
    }

    fn copy(&mut self) -> Result<Next> {
        self.sync()?;
        self.record.describe(if self.record.cost.is_some() {
            "made"
        } else {
            "brought up to date"
        });
        Ok(Next::To(Stage::CompileOriginal))
    }

    fn compile_original(&mut self) -> Result<Next> {
        // A resumed fix may find the copy changed or gone.
        self.sync()?;
        let run = proof::compile(self.setting, &self.record.request, Some(IMPORT_SECONDS))?;
        let errors = &run.explanation.compile_errors;
        Ok(match (run.explanation.outcome, &self.record.goal.aim) {
            (RunOutcome::Ok, Aim::Compile) => {
                Next::End(FixState::NothingToFix, "The project compiles for the Editor.".into())
            }
            (RunOutcome::Ok, _) => Next::To(Stage::TestOriginal),
            (RunOutcome::CompileErrors, aim) => {
                let is_the_aim = matches!(aim, Aim::Compile);
                self.record.describe(count(errors.len(), "error"));
                self.record.close(FixStepStatus::Failed);
                let clues = errors.iter().take(MAX_LISTED).map(Clue::of_compile_error);
                if is_the_aim {
                    self.record.goal.clues = clues.collect();
                    Next::To(Stage::Propose)
                } else {
                    clues.for_each(|clue| self.record.note(clue.text));
                    Next::End(FixState::GaveUp, wording::DOES_NOT_COMPILE.into())
                }
            }
            _ => return Err(proof::not_done(&run)),
        })
    }

    fn test_original(&mut self) -> Result<Next> {
        let selection = self.selection(&self.record.goal.scripts)?;
        if selection.is_empty() {
            self.record.skip(wording::NO_RELATED_TEST);
            return Ok(Next::To(Stage::Propose));
        }
        self.sync()?;
        let tested = proof::test(self.setting, &self.record.request, &selection)?;
        let tested = tested.map_err(|run| proof::not_done(&run))?;
        self.record.run.test_runs += 1;
        self.record.describe(wording::tally(tested.counts));
        if let Aim::Test(target) = &self.record.goal.aim {
            if !tested.fails(target)? {
                let summary = format!("{} passes without a patch.", target.name);
                return Ok(Next::End(FixState::NothingToFix, summary));
            }
            self.record.goal.clues = tested.clues(|name| target.includes(name));
        }
        if tested.counts.failed > 0 {
            self.record.close(FixStepStatus::Failed);
        }
        self.record.original_results = tested.results;
        Ok(Next::To(Stage::Propose))
    }

    fn propose(&mut self) -> Result<Next> {
        let (setting, record) = (self.setting, &self.record);
        let index = &self.index()?;
        let conversation = &mut on_workers(|| prompt::conversation(record, index, setting))?;
        let (config, token_budget) = (&setting.choice.config, setting.choice.token_budget);
        let model = &mut self.record.run.model;
        let budget =
            Budget::new(token_budget.saturating_sub(model.input_tokens + model.output_tokens));
        let client = Client::new(config.clone())?;
        let reply = client.exact(conversation, &Reply::format(), &budget, setting.cancel);

        let usage = budget.usage();
        (model.name, model.token_budget) = (Some(config.model.clone()), token_budget);
        model.status = ModelStatus::Reviewed;
        model.requests += usage.requests;
        model.input_tokens += usage.input_tokens;
        model.output_tokens += usage.output_tokens;
        let invalid = |why| Next::Fail(Setback::new(AttemptFailureKind::InvalidReply, why));
        Ok(match reply.map(serde_json::from_value) {
            Ok(Ok(Reply { reasoning, suggested_edits })) => {
                self.record.attempt().thought = cut_short(reasoning.trim(), LONGEST_THOUGHT);
                self.record.describe(count(suggested_edits.len(), "edit"));
                self.record.proposal().suggestions = suggested_edits;
                Next::To(Stage::Check)
            }
            Ok(Err(error)) => invalid(format!("The model's reply cannot be used: {error}.")),
            Err(error) => match error.fault {
                Fault::Unusable | Fault::Refused => invalid(error.message),
                Fault::OutOfTokens => {
                    self.record.interrupt();
                    self.record.give_up(&format!("the budget of {token_budget} tokens is spent"))
                }
                _ => return Err(error.into()),
            },
        })
    }

    fn check(&mut self) -> Result<Judged<()>> {
        let (setting, index) = (self.setting, &self.index()?);
        let allows_tests = self.record.request.allow_test_edits;
        let suggestions = &self.record.proposal().suggestions;
        let patch = patch::locate(suggestions, allows_tests, index, setting);
        if let Ok(patch) = &patch {
            self.record.attempt().files = patch.files.iter().map(|it| it.file_diff()).collect();
            self.record.attempt().risks = patch.files.iter().flat_map(risk::risks).collect();
            self.record.proposal().edits.clone_from(&patch.edits);
            self.record.proposal().effect = Some(patch.effect());
        }
        if let Some(twin) = self.record.twin() {
            let message = format!("The patch is the same as that of attempt {twin}.");
            return Ok(Err(Setback::new(AttemptFailureKind::Repeated, message)));
        }
        match patch {
            Ok(patch) => check::statically(&patch, &self.record, index, setting),
            Err(setback) => Ok(Err(setback)),
        }
    }

    /// Without Unity nothing runs here, but a risky patch would once it is applied.
    fn approve(&mut self) -> Next {
        let is_risky = !self.record.attempt().risks.is_empty();
        if !is_risky && (self.record.request.yes || !self.record.uses_unity) {
            self.record.skip("");
            return Next::To(Stage::Compile);
        }
        let has_sandbox = !self.setting.sandbox.is_empty();
        let text = wording::approval(is_risky, self.record.uses_unity, has_sandbox);
        let patch = Some(self.record.attempt().number);
        Next::Ask(FixQuestion { patch, ..self.record.question(text) })
    }

    fn compile(&mut self) -> Result<Next> {
        if !self.record.uses_unity {
            self.record.skip("Unity is not run");
            return self.succeed(FixState::Unverified, wording::UNVERIFIED.into());
        }
        self.sync()?;
        let run = proof::compile(self.setting, &self.record.request, None)?;
        Ok(match run.explanation.outcome {
            RunOutcome::Ok => Next::To(Stage::Test),
            _ => Next::Fail(proof::setback(&run)?),
        })
    }

    fn test(&mut self) -> Result<Next> {
        let patched: Vec<_> =
            self.record.attempt().files.iter().map(|it| it.path.clone()).collect();
        let selection = self.selection(&patched)?.and(&self.record.original_results);
        if selection.is_empty() {
            self.record.skip(wording::NO_RELATED_TEST);
            return self.succeed(FixState::Fixed, wording::fixed(&self.record.goal, 0));
        }
        self.sync()?;
        let tested = proof::test(self.setting, &self.record.request, &selection)?;
        let tested = match tested {
            Ok(tested) => tested,
            Err(run) => {
                let setback = proof::setback(&run)?;
                self.record.run.test_runs += 1;
                return Ok(Next::Fail(setback));
            }
        };
        self.record.run.test_runs += 1;
        self.record.describe(wording::tally(tested.counts));
        match tested.judge(&self.record.original_results, &self.record.goal.aim) {
            Err(setback) => Ok(Next::Fail(setback)),
            Ok(note) => {
                self.record.run.notes.extend(note);
                let summary = wording::fixed(&self.record.goal, tested.counts.passed);
                self.succeed(FixState::Fixed, summary)
            }
        }
    }

    fn succeed(&mut self, mut state: FixState, mut summary: String) -> Result<Next> {
        let (edits, index) = (self.record.proposal().edits.clone(), &self.index()?);
        for (edit, builds) in on_workers(|| Ok(check::editor_builds(&edits, index)))? {
            if builds != linesman_unity::builds::EDITOR && self.record.uses_unity {
                self.record.note(wording::conditional(edit));
            }
            if builds.is_empty() && state == FixState::Fixed {
                (state, summary) = (FixState::Unverified, wording::NOT_FOR_THE_EDITOR.into());
            }
        }
        let files = edits::patched(self.setting.root, &edits)?;
        self.record.run.diff = files.iter().map(|it| it.unified_diff()).collect();
        self.record.run.edits = edits;
        self.record.run.notes.extend(wording::caveat(&self.record.goal.aim));
        Ok(Next::End(state, summary))
    }

    /// Gives the copy the current attempt's patch, and no other change.
    fn sync(&mut self) -> Result<()> {
        let edits = self.record.proposals.last().map_or(&[][..], |it| &it.edits);
        let mut patched = BTreeMap::new();
        for edits::Patched { file, text } in edits::patched(self.setting.root, edits)? {
            patched.insert(file.path().to_owned(), file.encode(&text)?);
        }
        let hash = self.setting.scratch.sync(&patched, self.setting.cancel)?;
        if *self.record.scripts_hash.get_or_insert(hash) != hash {
            self.record.note(wording::SCRIPTS_CHANGED);
        }
        Ok(())
    }

    fn selection(&self, scripts: &[String]) -> Result<Selection> {
        Selection::of(scripts, &self.record.goal.aim, &self.index()?, self.setting.cancel)
    }

    /// Taken afresh, since the user may be working on the project.
    fn index(&self) -> Result<ProjectIndex> {
        ProjectIndex::of(self.setting.root, self.setting.cancel)
    }
}
