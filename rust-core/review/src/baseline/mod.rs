//! Accepted findings: telling them from new ones, and changing which they are.

mod matching;
mod record;
mod update;

use std::collections::HashSet;
use std::path::Path;

use linesman_schema::{BaselineEntry, Finding, Result, Source};
use linesman_workspace::WorkingTree;
use linesman_workspace::baseline::{self, Baseline, FILE_NAME};

pub use self::update::update_baseline;
use crate::outcome::Outcome;
use crate::project::ProjectReview;

/// Marks and counts the findings that a project's baseline holds, and leaves them out unless the
/// request includes them.
pub(crate) fn apply(review: &ProjectReview<'_>, outcome: &mut Outcome) -> Result<()> {
    let (request, source) = (review.job.request, review.source.as_ref());
    let root = &review.scope.root.path;
    let accepted = baseline::load(review.policy.as_ref(), root)?;
    if !accepted.entries.is_empty() {
        mark_accepted(&accepted, source, outcome);
    }
    outcome.findings.retain(|finding| request.include_accepted || !finding.accepted);
    if review.is_staged() {
        outcome.notes.extend(unstaged_note(&accepted, root));
    }
    Ok(())
}

fn mark_accepted(accepted: &Baseline, source: &dyn Source, outcome: &mut Outcome) {
    let Outcome { findings, change, shared_causes, account, .. } = outcome;
    let checked: HashSet<_> = account.fully_checked().collect();
    let may_have_moved = |entry: &BaselineEntry, finding: &Finding| match &change {
        _ if shared_causes.contains(&entry.fingerprint) => true,
        // What merely moved is not in a change's findings, so one in another file is a copy.
        Some(change) => change
            .files
            .iter()
            .any(|file| file.path == finding.path && file.old_path.as_ref() == Some(&entry.path)),
        None => checked.contains(&*entry.path) || matching::is_gone(source, &entry.path),
    };
    let unused = matching::mark(findings, &accepted.entries, may_have_moved);
    // What a change only renames is not among its findings.
    if change.is_none() && !unused.is_empty() {
        matching::mark_renamed(findings, unused, accepted, source);
    }
    outcome.accepted = outcome.findings.iter().filter(|finding| finding.accepted).count();
}

/// A note, if the project's baseline on disk is not the `staged` one.
fn unstaged_note(staged: &Baseline, root: &Path) -> Option<String> {
    let is_same =
        baseline::load(&WorkingTree::new(root), root).is_ok_and(|on_disk| on_disk == *staged);
    (!is_same).then(|| {
        format!("{FILE_NAME} has changes that are not staged. Stage it, or they do not count here.")
    })
}
