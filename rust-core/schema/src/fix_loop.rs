//! A fix that proves itself: a model's patches, checked, compiled and tested in a scratch copy.
//!
//! # The exchange
//!
//! No job waits for a person. A job that needs an answer ends, and another goes on from there.
//!
//! 1. `start_fix` begins a fix, in place of the project's last one. It fails at once if there is no
//!    model or no such target, or if a job is working on a fix of this project.
//! 2. While the job runs, each of its progress events has the whole [`FixRun`] so far in `fix`, so
//!    a poll that skips events loses nothing.
//! 3. The job ends with `fix_run`. If its state is `waiting`, show its `question`, and send the
//!    answer in `continue_fix`. That job behaves like the first.
//! 4. In the states `fixed` and `unverified`, `edits` holds the final patch. Send it in
//!    `preview_edits` and `apply_edits`, whose `undo` takes it back. No request here changes the
//!    project's files.
//!
//! The engine saves the fix after each step, beside the scratch copy in the user's cache folder. A
//! front end that has lost its job, to a domain reload or a restart, asks for `latest_fix`. A job
//! that is cancelled, killed or fails leaves the fix `interrupted`: `resume` goes on from the last
//! finished step, and `stop` ends it.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::code_view::FileDiff;
use crate::{CompileError, Edit, Finding, ModelReport, TestCounts};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FixRequest {
    /// The Unity project, or any folder in it. Paths in `target` are relative to the project.
    pub root: PathBuf,
    pub target: FixTarget,
    /// Ask only about patches that have risks.
    #[serde(default)]
    pub yes: bool,
    /// Let a patch change or skip tests.
    #[serde(default)]
    pub allow_test_edits: bool,
    /// Make no copy and start no Unity, as when none is installed.
    #[serde(default)]
    pub static_only: bool,
    /// For each run of Unity. Null is 30 minutes, and 4 hours for the first, which imports the copy.
    #[serde(default)]
    pub timeout_seconds: Option<u32>,
    #[serde(default)]
    pub no_graphics: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FixTarget {
    /// As a review gave it.
    Finding { finding: Box<Finding> },
    /// The most serious finding of the rules that covers this line.
    FindingAt { path: String, line: u32 },
    /// A finding of the rules, or of the model's latest review.
    Fingerprint { fingerprint: String },
    /// A failing test.
    Test {
        /// Its full name, as in `TestFailure`. Without arguments it stands for all of its cases.
        name: String,
        /// Its message and stack trace, if they are at hand. Used only if Unity is not run.
        #[serde(default)]
        failure: Option<String>,
    },
    /// All that keep the project from compiling.
    CompileErrors {
        /// The compiler's lines, if they are at hand. Used only if Unity is not run.
        #[serde(default)]
        log: Option<String>,
    },
    /// Such as "add a read-only IsGrounded property".
    Change { path: String, description: String },
}

/// How `continue_fix` goes on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FixDecision {
    /// Make the copy, or run the patch. Refused unless `question` is the id of the open question.
    Approve { question: String },
    /// For the copy this ends the fix. For a patch the model tries again, and is told the reason.
    Reject {
        question: String,
        #[serde(default)]
        reason: Option<String>,
    },
    /// Goes on with an interrupted fix. Any other is given back as it is.
    Resume,
    /// Ends a fix that is waiting or interrupted. A running one has to be cancelled first.
    Stop,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LatestFix {
    pub schema: u32,
    /// Null if the project has had none.
    pub fix: Option<FixRun>,
}

/// A fix, so far.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FixRun {
    pub schema: u32,
    /// The same through all the jobs of one fix.
    pub id: String,
    /// The folder that paths are relative to.
    pub root: String,
    /// The target in a line, such as "Make DoorTests.Opens pass".
    pub title: String,
    pub state: FixState,
    /// One or two sentences: what was shown, why it gave up, or what it waits for.
    pub summary: String,
    /// Null unless the state is `waiting`.
    pub question: Option<FixQuestion>,
    /// What was done before the first attempt: the copy, its compile and its tests.
    pub preparation: Vec<FixStep>,
    /// The oldest first.
    pub attempts: Vec<FixAttempt>,
    pub max_attempts: u32,
    /// The run before the first patch is one of them.
    pub test_runs: u32,
    pub max_test_runs: u32,
    /// The final patch. Empty unless the state is `fixed` or `unverified`.
    pub edits: Vec<Edit>,
    /// The same in the unified format.
    pub diff: String,
    /// What was not checked, and what else the user should know before applying it.
    pub notes: Vec<String>,
    pub model: ModelReport,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FixState {
    /// A job is working on it. Only progress events and `latest_fix` show this.
    Running,
    Waiting,
    /// Its job was cancelled, killed or failed. Only `latest_fix` shows this.
    Interrupted,
    /// The patch compiles, the target is fixed, and no related test that passed now fails.
    Fixed,
    /// The patch passed the static checks. Unity was not run, or does not compile all of it.
    Unverified,
    GaveUp,
    /// By the user.
    Stopped,
    /// The test passes, or the project compiles, without a patch.
    NothingToFix,
}

/// Has either `copy` or `patch`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FixQuestion {
    /// For the decision, so that an answer cannot approve anything but what was shown.
    pub id: String,
    /// All of it in a few sentences, but for a patch's diff and risks.
    pub text: String,
    /// Asked before a project's first scratch copy is made.
    pub copy: Option<CopyCost>,
    /// The number of the attempt whose patch would run. Show its `files` and its `risks`.
    pub patch: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CopyCost {
    pub folder: String,
    pub files: u64,
    pub bytes: u64,
    /// Of the project's own `Library`, which the copy's will grow to be like. 0 if it has none.
    pub library_bytes: u64,
    /// A rough guess at Unity's first import of the copy.
    pub import_minutes: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FixAttempt {
    /// From 1.
    pub number: u32,
    /// The model's own reasoning, as plain text.
    pub thought: String,
    /// The patch, against the user's files and not against the attempt before. Empty if the reply
    /// held none that could be applied.
    pub files: Vec<FileDiff>,
    /// With any, the patch needs approval in spite of `yes`.
    pub risks: Vec<PatchRisk>,
    /// Those begun, in order.
    pub steps: Vec<FixStep>,
    /// Null while it is under way, and if it succeeded.
    pub failure: Option<AttemptFailure>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FixStep {
    pub kind: FixStepKind,
    pub status: FixStepStatus,
    /// A few words on how it went, such as "12 passed". May be empty.
    pub detail: String,
    pub ms: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FixStepKind {
    Copy,
    Propose,
    /// That the patch is allowed, parses, and adds no blocker or major.
    Check,
    Approve,
    Compile,
    Test,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FixStepStatus {
    /// For `approve`, waiting.
    Running,
    Passed,
    Failed,
    Skipped,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct AttemptFailure {
    pub kind: AttemptFailureKind,
    /// One sentence.
    pub message: String,
    /// A line for each error, finding or test. The model is told these too.
    pub details: Vec<String>,
    /// Their lines are those of the patched scripts.
    pub compile_errors: Vec<CompileError>,
    /// Null unless its tests ran.
    pub counts: Option<TestCounts>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AttemptFailureKind {
    /// Not the JSON that was asked for, or edits that do not fit the scripts.
    InvalidReply,
    /// It would change something other than the project's own scripts.
    ForbiddenPath,
    EditsTests,
    /// The same as an earlier patch. This ends the fix.
    Repeated,
    Syntax,
    NewFindings,
    /// By the user.
    Rejected,
    CompileErrors,
    NotFixed,
    /// A test that passed no longer does.
    Regression,
    /// Unity crashed, hung or gave no results.
    RunFailed,
}

/// Code in a patch that could reach beyond the game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PatchRisk {
    pub kind: RiskKind,
    pub path: String,
    /// In the patched script.
    pub line: u32,
    /// Such as "uses System.Diagnostics.Process".
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RiskKind {
    Process,
    Network,
    /// Deletes, moves or writes files.
    Files,
    Native,
    /// Runs when the Editor or the game loads.
    LoadTime,
    Reflection,
    ConditionalCompilation,
    /// Code that could not be judged.
    Unknown,
}
