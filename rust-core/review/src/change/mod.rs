//! The review of a change: the findings of its new side that its old side does not have.

mod affected;
mod asset_reach;
mod declarations;
mod lines;
mod matching;
mod pass;
mod reach;
mod staged;
mod versions;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use linesman_analysis::Analysis;
use linesman_rules::Before;
use linesman_schema::{Change, ChangeSummary, ChangedFile, Result};
use linesman_workspace::{Comparison, Difference, OldSide};

use self::affected::Affected;
pub use self::staged::staged_text;
use self::versions::Versions;
use crate::assets::{self, AssetReview};
use crate::loaded::{Loaded, Reading};
use crate::outcome::Outcome;
use crate::project::{Checks, ProjectReview};
use crate::wording::count;

pub(crate) const OLD_VERSION_UNREAD: &str =
    "what is new in it is unknown, as its old version was not read";

/// Each changed file by its path, with its changed lines of code.
type Sizes = BTreeMap<String, (ChangedFile, usize)>;

/// In a merge, a finding or a file counts only if it is new to every parent. So neither branch's
/// own work is reported again, and what their meeting breaks is.
pub(crate) fn review(
    review: &ProjectReview<'_>,
    comparison: &Comparison,
) -> Result<(Outcome, Analysis)> {
    let mut outcome = Outcome { notes: comparison.notes.clone(), ..Outcome::default() };
    let paths = |old: &'_ OldSide| {
        old.differences.iter().map(|it| it.path.clone()).collect::<BTreeSet<_>>()
    };
    let changed = comparison.olds.iter().map(paths).reduce(|a, b| &a & &b).unwrap_or_default();
    let new = Loaded::new(
        review,
        &comparison.new,
        &Reading::NewSide { changed: &changed },
        &mut outcome,
    )?;

    let (asset_review, mut in_assets) = (AssetReview::new(review, &new), None);
    let mut result: Option<(Checks, Sizes)> = None;
    for OldSide { source, differences } in &comparison.olds {
        let mut aside = Outcome::default();
        let differing = differences.iter().flat_map(Difference::after).collect();
        let old =
            Loaded::new(review, source, &Reading::OldSide { new: &new, differing }, &mut aside)?;
        outcome.trace_old_side(aside);
        let versions = Versions::new(&old, &new, differences);
        let before = Before { project: &old.project, renames: &versions.renames() };
        let started = Instant::now();
        let affected = if review.job.request.exhaustive {
            Affected::default()
        } else {
            Affected::by(&versions)
        };
        outcome.record("reach", count(differences.len(), "changed file"), started);
        let checks =
            pass::introduced(review, &versions, before, affected.scripts.as_ref(), &mut outcome)?;
        if let Some(asset_review) = &asset_review {
            let started = Instant::now();
            let found =
                asset_review.introduced(&old, before, &changed, affected.assets.as_ref())?;
            let also_new = assets::fingerprints(&found);
            assets::retain(in_assets.get_or_insert(found), |it| also_new.contains(&it.fingerprint));
            outcome.record(
                "check assets",
                affected.assets.map_or("all".into(), |it| count(it.len(), "file")),
                started,
            );
        }
        let sizes = sizes(review, &versions);
        result = Some(match result {
            None => (checks, sizes),
            Some(so_far) => (common_findings(so_far.0, &checks), smaller_changes(so_far.1, sizes)),
        });
        // Freeing an index takes as long as building it.
        rayon::spawn(move || drop(old));
    }

    let (mut checks, sizes) = result.unwrap_or_default();
    checks.retain(|path, it| {
        changed.contains(path) || !it.as_ref().is_ok_and(|it| it.findings.is_empty())
    });
    outcome.add_checks(checks);
    if let Some((asset_review, found)) = asset_review.zip(in_assets) {
        asset_review.report_change(&changed, found, &mut outcome);
    }
    outcome.notes.extend(new.project.assets().note());
    outcome.change = Some(ChangeSummary {
        against: comparison.against.clone(),
        changed_code_lines: sizes.values().map(|(_, lines)| *lines as u32).sum(),
        files: sizes.into_values().map(|(file, _)| file).collect(),
    });
    if review.job.request.change == Some(Change::Staged) {
        staged::relate_to_disk(&review.scope.root.path, comparison.new.as_ref(), &mut outcome);
    }
    outcome.name_objects(&new.project);
    Ok((outcome, new.project))
}

fn sizes(review: &ProjectReview<'_>, versions: &Versions<'_>) -> Sizes {
    let is_reviewed =
        |side: &Loaded, path: Option<&str>| path.is_some_and(|it| side.is_subject(it));
    let files = versions.files.values().filter_map(|file| {
        let Difference { path, old_path, status } = file.difference.clone();
        let is_code = is_reviewed(versions.new, file.difference.after())
            || file.difference.after().is_none() && is_reviewed(versions.old, Some(&path));
        let is_in_scope = old_path.iter().chain([&path]).any(|it| review.scope.holds(it));
        let diff = file.lines.as_ref();
        let lines = diff.map(|diff| diff.new_lines()).unwrap_or_default();
        let size = diff.filter(|_| is_code).map_or(0, |diff| diff.size());
        let file =
            ChangedFile { path: path.clone(), old_path, status, lines, differs_on_disk: false };
        is_in_scope.then_some((path, (file, size)))
    });
    files.collect()
}

fn common_findings(mut checks: Checks, other: &Checks) -> Checks {
    for (path, file) in checks.iter_mut().filter_map(|(path, it)| Some((path, it.as_mut().ok()?))) {
        let others =
            other.get(path).and_then(|it| it.as_ref().ok()).map_or(&[][..], |it| &it.findings);
        file.findings
            .retain(|finding| others.iter().any(|it| it.fingerprint == finding.fingerprint));
    }
    checks
}

fn smaller_changes(sizes: Sizes, mut other: Sizes) -> Sizes {
    let smaller = |(path, own): (String, (ChangedFile, usize))| {
        let other = other.remove(&path)?;
        Some((path, std::cmp::min_by_key(own, other, |(_, lines)| *lines)))
    };
    sizes.into_iter().filter_map(smaller).collect()
}
