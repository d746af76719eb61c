//! Accepting all of today's findings.

use std::collections::HashSet;

use linesman_schema::{BaselineEntry, BaselineFile, Result, Source};
use linesman_workspace::baseline::Draft;
use linesman_workspace::paths;

use super::matching::{is_gone, shapes};
use crate::account::Status;
use crate::project::ProjectReview;
use crate::rule_sets::Rules;

/// An old entry goes only if its rule has looked for the finding again.
pub(super) fn record(review: &ProjectReview<'_>) -> Result<BaselineFile> {
    let root = &review.scope.root.path;
    let (mut draft, source) = (Draft::open(root)?, review.source.as_ref());
    let (outcome, _) = review.run()?;
    let checked: HashSet<_> = outcome.account.fully_checked().collect();
    let rules = review.job.selection.rules(&review.settings, false);
    draft.entries.retain(|entry| {
        let has_run = rules.iter().any(|(rule, _)| rule.id == entry.rule && !rule.needs_change());
        let record = outcome.account.files.get(&entry.path);
        let is_guarded = Rules::Guards.has(&entry.rule)
            && record.is_some_and(|it| matches!(it.status, Status::LeftOut(_)) && it.is_listed);
        !(has_run
            && (checked.contains(&*entry.path) || is_guarded || is_deleted(source, &entry.path)))
    });
    let found: Vec<_> = outcome.findings.iter().map(BaselineEntry::from).collect();
    let unchecked = draft.entries.iter().filter(|entry| !found.contains(entry)).count() as u32;
    draft.entries.extend(found);
    draft.shapes.extend(shapes(&outcome.findings, source));
    Ok(BaselineFile { unchecked, ..draft.save()? })
}

/// A package beside the project may be absent from this machine alone. So may a submodule, which
/// is then an empty folder.
fn is_deleted(source: &dyn Source, path: &str) -> bool {
    let nearest_folder = paths::folders_of(path).rev().find_map(|folder| source.list(folder).ok());
    let is_absent_here =
        paths::is_outside_root(path) || nearest_folder.is_some_and(|entries| entries.is_empty());
    !is_absent_here && is_gone(source, path)
}
