//! The one place where findings and the account become a verdict, and whether the code may pass.

mod limits;
mod line_coverage;
mod loosened;
mod merged;
mod warnings;

use linesman_schema::{Gate, GateNote, Severity, Verdict};

pub(crate) use self::limits::check_limits;
pub(crate) use self::loosened::check_loosening;
pub use self::merged::judge_merged;
use crate::account::Status;
use crate::outcome::Outcome;
use crate::wording;

/// Code that can run in the game or in CI, and that no rule reads.
const OTHER_CODE: &str = "a aar bundle c cginc compute cpp dll dylib hlsl jar java js jslib kt m mm \
                          ps1 py sh shader so swift yaml yml";

pub(crate) struct Conclusion {
    pub gate: Gate,
    pub verdict: Verdict,
    pub has_problem: bool,
    pub summary: String,
    /// Whether a forge may be told to approve.
    pub approvable: bool,
}

impl Conclusion {
    pub(crate) fn of(outcome: &Outcome) -> Self {
        let (warnings, causes): (Vec<_>, Vec<_>) = warnings::all(outcome).into_iter().unzip();
        let failures = outcome.gate_failures.clone();
        let gate = Gate { passed: failures.is_empty(), failures, warnings: warnings.concat() };
        let has_problem =
            outcome.findings.iter().any(|it| it.severity != Severity::Praise && !it.accepted);
        let verdict = verdict(&gate, has_problem);
        let approvable = verdict == Verdict::Approve && !needs_a_person(outcome);
        let summary = wording::summary(outcome, &gate, &causes);
        Self { gate, verdict, has_problem, summary, approvable }
    }
}

/// Every warning is a reason to doubt the review, so any of them rules out an approval.
pub fn verdict(gate: &Gate, has_problem: bool) -> Verdict {
    if !gate.passed {
        Verdict::RequestChanges
    } else if has_problem || !gate.warnings.is_empty() {
        Verdict::Comment
    } else {
        Verdict::Approve
    }
}

/// Whether a change holds code that the rules passed over, or changes what they report.
fn needs_a_person(outcome: &Outcome) -> bool {
    let is_code = |path: &str| {
        let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
        OTHER_CODE.split_whitespace().any(|it| it.eq_ignore_ascii_case(extension))
    };
    let account = &outcome.account;
    account.exclusions().next().is_some()
        || account.with_status(&Status::Unchecked).any(is_code)
        || account.files.values().any(|file| file.suppressed > 0)
        || policy_files(outcome).next().is_some()
}

/// Those that the change touches.
fn policy_files(outcome: &Outcome) -> impl Iterator<Item = &String> {
    let files = outcome.change.iter().flat_map(|change| &change.files);
    let paths = files.flat_map(|file| file.old_path.iter().chain([&file.path]));
    paths.filter(|path| linesman_workspace::is_policy(path))
}

fn note(rule: &str, message: String) -> GateNote {
    GateNote { rule: rule.to_owned(), message, findings: Vec::new() }
}
