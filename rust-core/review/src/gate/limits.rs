//! The limits that a team sets for one project in `[gate]`.

use std::collections::BTreeMap;
use std::path::Path;

use linesman_schema::{
    Category, ChangeSummary, ChangedFile, FileStatus, GateNote, JudgedFinding, ModelKind, Result,
    Settings, Severity,
};
use linesman_settings::Patterns;

use super::line_coverage::LineCoverage;
use super::note;
use crate::outcome::Outcome;
use crate::project::ProjectReview;
use crate::wording::{count, first_few};

pub(super) const LARGE_CHANGE: &str = "large-change";

/// Adds the limits that a project breaks to its outcome.
pub(crate) fn check_limits(review: &ProjectReview<'_>, outcome: &mut Outcome) -> Result<()> {
    let (gate, root) = (&review.settings.gate, &review.scope.root.path);
    let findings: Vec<_> = outcome.findings.iter().map(JudgedFinding::from).collect();
    outcome.gate_failures.extend(broken_by(&findings, &review.settings));
    let (change, protected) = (outcome.change.as_ref(), Patterns::new(&gate.protected)?);
    let min_coverage = gate.min_coverage.filter(|_| gate.coverage_on_commit || !review.is_staged());
    let failures = [
        change.and_then(|change| touched(change, &protected)),
        min_coverage.and_then(|minimum| untested(root, &gate.coverage_report, minimum)),
    ];
    outcome.gate_warnings.extend(change.and_then(|it| too_large(it, gate.warn_changed_lines?)));
    outcome.gate_failures.extend(failures.into_iter().flatten());
    Ok(())
}

/// The limits on findings that are broken.
pub(super) fn broken_by(findings: &[JudgedFinding], settings: &Settings) -> Vec<GateNote> {
    let gate = &settings.gate;
    let counts = |finding: &&JudgedFinding| {
        !finding.accepted && (settings.model.gate || ModelKind::find(&finding.rule).is_none())
    };
    let of = |severity| findings.iter().filter(counts).filter(move |it| it.severity == severity);
    let majors = of(Severity::Major)
        .filter(|major| gate.count_performance || major.category != Category::Performance);
    let failures = [
        too_many("no-blockers", of(Severity::Blocker).collect(), gate.max_blockers, "blocker"),
        too_many("max-majors", majors.collect(), gate.max_majors, "major finding"),
    ];
    failures.into_iter().flatten().collect()
}

fn too_many(
    rule: &str,
    found: Vec<&JudgedFinding>,
    limit: Option<u32>,
    noun: &str,
) -> Option<GateNote> {
    let allowed = match limit.filter(|&limit| found.len() > limit as usize)? {
        0 => String::new(),
        limit => format!(", over the limit of {limit}"),
    };
    let mut by_rule = BTreeMap::<&str, usize>::new();
    for finding in &found {
        *by_rule.entry(&finding.rule).or_default() += 1;
    }
    let rules: Vec<_> = by_rule.iter().map(|(rule, found)| format!("{rule} ({found})")).collect();
    let message = format!("{}{allowed}: {}.", count(found.len(), noun), rules.join(", "));
    let findings = found.iter().map(|finding| finding.fingerprint.clone()).collect();
    Some(GateNote { findings, ..note(rule, message) })
}

fn touched(change: &ChangeSummary, protected: &Patterns) -> Option<GateNote> {
    let is_protected = |file: &&ChangedFile| {
        file.old_path.iter().chain([&file.path]).any(|path| protected.match_file(path))
    };
    let describe = |file: &ChangedFile| match (&file.old_path, file.status) {
        (Some(old), _) => format!("{old} (renamed to {})", file.path),
        (None, FileStatus::Added) => format!("{} (added)", file.path),
        (None, FileStatus::Deleted) => format!("{} (deleted)", file.path),
        (None, _) => file.path.clone(),
    };
    let files: Vec<_> = change.files.iter().filter(is_protected).map(describe).collect();
    let how_many = count(files.len(), "protected file");
    let message = format!("The change touches {how_many}: {}.", first_few(&files));
    (!files.is_empty()).then(|| note("protected-files", message))
}

fn untested(root: &Path, report: &str, minimum: f64) -> Option<GateNote> {
    let message = match LineCoverage::read(root, report) {
        Ok(LineCoverage { covered, coverable }) => {
            if covered as f64 * 100.0 / coverable as f64 >= minimum {
                return None;
            }
            // Rounded down, so that it never shows as the minimum that it misses.
            let percent = (covered as f64 * 1000.0 / coverable as f64).floor() / 10.0;
            format!(
                "Line coverage is {percent}% ({covered} of {coverable} lines in {report}), \
                 below the minimum of {minimum}%."
            )
        }
        Err(reason) => format!(
            "Line coverage must be {minimum}% or more, but {report} cannot be read: {reason}. \
             Run the tests with Unity's Code Coverage package."
        ),
    };
    Some(note("min-coverage", message))
}

fn too_large(change: &ChangeSummary, limit: u32) -> Option<GateNote> {
    let lines = count(change.changed_code_lines as usize, "changed line");
    let message = format!("{lines} of code, over the {limit} that one review can do justice to.");
    (change.changed_code_lines > limit).then(|| note(LARGE_CHANGE, message))
}
