//! The gate for a result that no single review has seen whole.

use linesman_schema::{Gate, JudgeRequest, Judgement, Result, Severity};
use linesman_workspace::{WorkingTree, paths};

use super::limits::broken_by;
use super::verdict;
use super::warnings::{NOT_REVIEWED, NOTHING_REVIEWED, skipped};

pub fn judge_merged(request: JudgeRequest) -> Result<Judgement> {
    let JudgeRequest { root, findings, not_reviewed, earlier } = request;
    let settings = linesman_settings::load(&WorkingTree::new(&paths::absolute(&root)?))?;
    let mut failures = broken_by(&findings, &settings);
    failures.extend(earlier.failures.into_iter().filter(|note| note.findings.is_empty()));
    let mut warnings = earlier.warnings;
    warnings.retain(|note| note.rule != NOT_REVIEWED && note.rule != NOTHING_REVIEWED);
    warnings.extend(skipped(&not_reviewed));

    let gate = Gate { passed: failures.is_empty(), failures, warnings };
    let has_problem = findings.iter().any(|it| it.severity != Severity::Praise && !it.accepted);
    Ok(Judgement { verdict: verdict(&gate, has_problem), gate })
}
