//! A change to the files that it is itself judged by.

use linesman_schema::{ErrorCode, Result};

use super::{check_limits, note, policy_files};
use crate::baseline;
use crate::outcome::Outcome;
use crate::project::ProjectReview;
use crate::wording::first_few;

pub(super) const LOOSENED: &str = "gate-loosened";

/// Says which version of those files applied, and warns if a staged change passes only by its own.
pub(crate) fn check_loosening(review: &ProjectReview<'_>, outcome: &mut Outcome) -> Result<()> {
    let files = first_few(policy_files(outcome));
    if files.is_empty() {
        return Ok(());
    }
    if review.has_base_branch() {
        let note = |file| format!("The change to {file} takes effect once it is merged.");
        let notes = Vec::from_iter(policy_files(outcome).map(note));
        outcome.notes.extend(notes);
    } else if review.is_staged() {
        match failures_before(review) {
            Err(error) if error.code == ErrorCode::Cancelled => return Err(error),
            Ok(failures) if !failures.is_empty() && passes(review, outcome.clone())? => {
                let message = format!(
                    "This change passes only because it changes {files}. Without that: {failures}"
                );
                outcome.gate_warnings.push(note(LOOSENED, message));
            }
            // A change may well mend settings that could not be read.
            _ => outcome.notes.push(format!("This change is judged by its own {files}.")),
        }
    }
    Ok(())
}

fn passes(review: &ProjectReview<'_>, mut outcome: Outcome) -> Result<bool> {
    check_limits(review, &mut outcome)?;
    Ok(outcome.gate_failures.is_empty())
}

/// Why the change fails the gate of the last commit, in sentences. Empty if it passes.
fn failures_before(review: &ProjectReview<'_>) -> Result<String> {
    let review = review.under_old_policy()?;
    let (mut outcome, _) = review.run()?;
    baseline::apply(&review, &mut outcome)?;
    check_limits(&review, &mut outcome)?;
    Ok(Vec::from_iter(outcome.gate_failures.into_iter().map(|it| it.message)).join(" "))
}
