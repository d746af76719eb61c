//! All that is known of a fix between two stages, and the changes to it that need no work.

use std::path::Path;
use std::time::{Duration, SystemTime};

use linesman_schema::{
    AttemptFailureKind, ContentHash, Edit, Error, ErrorCode, FixAttempt, FixDecision, FixQuestion,
    FixRequest, FixRun, FixState, FixStep, FixStepKind, FixStepStatus, ModelReport, Result,
    SCHEMA_VERSION,
};
use serde::{Deserialize, Serialize};

use super::Next;
use super::clue::Clue;
use super::goal::Goal;
use super::patch::Suggestion;
use super::proof::Results;
use super::setback::Setback;
use super::wording::{self};

const MAX_ATTEMPTS: u32 = 5;
const MAX_TEST_RUNS: u32 = 3;

/// What is to be done next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Stage {
    /// Working out the cost of a first copy.
    Estimate,
    Copy,
    CompileOriginal,
    TestOriginal,
    Propose,
    Check,
    Approve,
    Compile,
    Test,
}

impl Stage {
    /// None for a stage that the timeline does not show.
    fn step(self) -> Option<FixStepKind> {
        Some(match self {
            Self::Estimate => return None,
            Self::Copy => FixStepKind::Copy,
            Self::Propose => FixStepKind::Propose,
            Self::Check => FixStepKind::Check,
            Self::Approve => FixStepKind::Approve,
            Self::CompileOriginal | Self::Compile => FixStepKind::Compile,
            Self::TestOriginal | Self::Test => FixStepKind::Test,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub run: FixRun,
    pub stage: Stage,
    pub request: FixRequest,
    pub goal: Goal,
    pub uses_unity: bool,
    /// What a first copy costs, in words.
    pub cost: Option<String>,
    /// Of the project's scripts, when they were first copied.
    pub scripts_hash: Option<u64>,
    /// The tests without a patch.
    pub original_results: Results,
    /// One for each of the run's attempts.
    pub proposals: Vec<Proposal>,
}

/// The part of an attempt that front ends do not see.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Proposal {
    /// As the model wrote them.
    pub suggestions: Vec<Suggestion>,
    /// Empty until they are found to fit the scripts.
    pub edits: Vec<Edit>,
    /// The same for two patches that leave the same code.
    pub effect: Option<ContentHash>,
    /// Why it failed.
    pub clues: Vec<Clue>,
}

impl Record {
    /// `without_unity` says why Unity is not run.
    pub(super) fn new(
        root: &Path,
        request: FixRequest,
        goal: Goal,
        without_unity: Option<String>,
    ) -> Self {
        let uses_unity = without_unity.is_none();
        let id = ContentHash::of(&format!("{:?} {}", SystemTime::now(), std::process::id()));
        let run = FixRun {
            schema: SCHEMA_VERSION,
            id: id.as_str().to_owned(),
            root: root.display().to_string(),
            title: goal.title(),
            state: FixState::Running,
            summary: String::new(),
            question: None,
            preparation: Vec::new(),
            attempts: Vec::new(),
            max_attempts: MAX_ATTEMPTS,
            test_runs: 0,
            max_test_runs: MAX_TEST_RUNS,
            edits: Vec::new(),
            diff: String::new(),
            notes: Vec::from_iter(without_unity),
            model: ModelReport::default(),
        };
        Self {
            run,
            stage: if uses_unity { Stage::Estimate } else { Stage::Propose },
            request,
            goal,
            uses_unity,
            cost: None,
            scripts_hash: None,
            original_results: Results::default(),
            proposals: Vec::new(),
        }
    }

    /// Opens the stage's step, and for a proposal its attempt.
    pub(super) fn begin(&mut self) {
        if self.stage == Stage::Propose {
            self.proposals.push(Proposal::default());
            self.run.attempts.push(FixAttempt {
                number: self.proposals.len() as u32,
                thought: String::new(),
                files: Vec::new(),
                risks: Vec::new(),
                steps: Vec::new(),
                failure: None,
            });
        }
        let (status, detail) = (FixStepStatus::Running, String::new());
        let step = self.stage.step().map(|kind| FixStep { kind, status, detail, ms: 0 });
        self.steps().extend(step);
        self.run.summary = doing(self);
    }

    /// Takes back what `begin` did, for a stage that never ended.
    pub(super) fn interrupt(&mut self) {
        if self.steps().pop_if(|it| it.status == FixStepStatus::Running).is_some()
            && self.stage == Stage::Propose
        {
            self.run.attempts.pop();
            self.proposals.pop();
        }
        self.run.state = FixState::Interrupted;
        self.run.summary = "The fix was interrupted. It can go on from its last step.".into();
    }

    /// Closes the stage's step, and goes on.
    pub(super) fn advance(&mut self, next: Next) {
        match next {
            Next::To(stage) => {
                self.close(FixStepStatus::Passed);
                self.stage = stage;
            }
            Next::Ask(question) => {
                (self.run.state, self.run.summary) = (FixState::Waiting, question.text.clone());
                self.run.question = Some(question);
            }
            Next::Fail(setback) => self.fail(*setback),
            Next::End(state, summary) => {
                let has_failed = matches!(state, FixState::GaveUp | FixState::Stopped);
                self.close(if has_failed { FixStepStatus::Failed } else { FixStepStatus::Passed });
                (self.run.state, self.run.summary) = (state, summary);
            }
        }
    }

    fn fail(&mut self, Setback { failure, clues }: Setback) {
        self.close(FixStepStatus::Failed);
        let FixRun { attempts, max_attempts, test_runs, max_test_runs, .. } = &self.run;
        let limit = if failure.kind == AttemptFailureKind::Repeated {
            Some("the model repeated an earlier patch".to_owned())
        } else if attempts.len() as u32 >= *max_attempts {
            Some("no more are allowed".to_owned())
        } else {
            (test_runs >= max_test_runs).then(|| format!("its {max_test_runs} test runs are used"))
        };
        self.attempt().failure = Some(failure);
        self.proposal().clues = clues;
        let next = limit.map_or(Next::To(Stage::Propose), |reason| self.give_up(&reason));
        self.advance(next);
    }

    /// The number of an earlier attempt with the same patch as the current one.
    pub(super) fn twin(&self) -> Option<u32> {
        use AttemptFailureKind::{NewFindings, Rejected};
        let (new, earlier) = self.proposals.split_last()?;
        let is_twin = |(old, attempt): &(&Proposal, &FixAttempt)| {
            // These two may be about nothing but a comment or the layout.
            let minds_text = attempt
                .failure
                .as_ref()
                .is_some_and(|it| matches!(it.kind, Rejected | NewFindings));
            let has_same_effect = new.effect.is_some() && old.effect == new.effect;
            has_same_effect && !minds_text
                || !new.suggestions.is_empty() && old.suggestions == new.suggestions
        };
        earlier.iter().zip(&self.run.attempts).find(is_twin).map(|(_, attempt)| attempt.number)
    }

    pub(super) fn give_up(&self, reason: &str) -> Next {
        Next::End(FixState::GaveUp, wording::gave_up(self.run.attempts.len(), reason))
    }

    /// For a record that no job is working on.
    pub(super) fn decide(&mut self, decision: &FixDecision) -> Result<()> {
        if self.run.state == FixState::Running {
            self.interrupt();
        }
        let stop = Next::End(FixState::Stopped, "The fix was stopped. No file was changed.".into());
        let is_about_copy = self.stage == Stage::Estimate;
        let next = match (decision, self.run.state) {
            (FixDecision::Approve { question } | FixDecision::Reject { question, .. }, _)
                if self.run.question.as_ref().is_none_or(|open| open.id != *question) =>
            {
                return Err(Error::new(ErrorCode::BadRequest, "That question is not open.")
                    .with_hint("`linesman fix --resume` shows where the fix is."));
            }
            (FixDecision::Approve { .. }, _) if is_about_copy => Next::To(Stage::Copy),
            (FixDecision::Approve { .. }, _) => Next::To(Stage::Compile),
            (FixDecision::Reject { .. }, _) if is_about_copy => stop,
            (FixDecision::Reject { reason, .. }, _) => Next::Fail(Setback::new(
                AttemptFailureKind::Rejected,
                wording::rejected(reason.as_deref()),
            )),
            (FixDecision::Stop, FixState::Waiting | FixState::Interrupted) => stop,
            (FixDecision::Resume, FixState::Interrupted) => Next::To(self.stage),
            (FixDecision::Stop | FixDecision::Resume, _) => return Ok(()),
        };
        (self.run.state, self.run.question) = (FixState::Running, None);
        self.advance(next);
        Ok(())
    }

    /// Its id fits no other question of any fix.
    pub(super) fn question(&self, text: String) -> FixQuestion {
        let id = format!("{}-{}", &self.run.id[..6], self.proposals.len());
        FixQuestion { id, text, copy: None, patch: None }
    }

    pub(super) fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.run.notes.contains(&note) {
            self.run.notes.push(note);
        }
    }

    pub(super) fn attempt(&mut self) -> &mut FixAttempt {
        self.run.attempts.last_mut().expect("an attempt has begun")
    }

    pub(super) fn proposal(&mut self) -> &mut Proposal {
        self.proposals.last_mut().expect("an attempt has begun")
    }

    /// Gives the stage's step its duration.
    pub(super) fn time(&mut self, spent: Duration) {
        let kind = self.stage.step();
        if let Some(step) = self.steps().last_mut().filter(|step| Some(step.kind) == kind) {
            step.ms = spent.as_millis() as u64;
        }
    }

    /// None between stages.
    fn step(&mut self) -> Option<&mut FixStep> {
        self.steps().last_mut().filter(|step| step.status == FixStepStatus::Running)
    }

    pub(super) fn describe(&mut self, detail: impl Into<String>) {
        if let Some(step) = self.step() {
            step.detail = detail.into();
        }
    }

    pub(super) fn skip(&mut self, why: &str) {
        self.describe(why);
        self.close(FixStepStatus::Skipped);
    }

    pub(super) fn close(&mut self, status: FixStepStatus) {
        if let Some(step) = self.step() {
            step.status = status;
        }
    }

    fn steps(&mut self) -> &mut Vec<FixStep> {
        self.run.attempts.last_mut().map_or(&mut self.run.preparation, |it| &mut it.steps)
    }
}

fn doing(record: &Record) -> String {
    let doing = match (record.stage, &record.cost) {
        (Stage::Estimate, _) => "Looking for the scratch copy",
        // Nobody has been asked, so this is where the cost is told.
        (Stage::Copy, Some(cost)) if record.request.yes => cost,
        (Stage::Copy, _) => "Copying the project",
        (Stage::CompileOriginal, _) => "Importing and compiling the copy",
        (Stage::TestOriginal, _) => "Running the related tests without a patch",
        (Stage::Propose, _) => "asking the model",
        (Stage::Check, _) => "checking the patch",
        (Stage::Approve, _) => "weighing its risks",
        (Stage::Compile, _) if record.uses_unity => "compiling",
        (Stage::Compile, _) => "finishing without Unity",
        (Stage::Test, _) => "running the related tests",
    };
    match record.run.attempts.len() {
        0 => doing.to_owned(),
        number => format!("Attempt {number}: {doing}"),
    }
}
