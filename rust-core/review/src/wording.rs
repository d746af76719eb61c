//! The report's sentences.

use std::collections::BTreeSet;
use std::fmt::Display;

pub use linesman_schema::count;
use linesman_schema::{Finding, Gate, Settings, Severity};

use crate::account::Status;
use crate::coverage::Exclusion;
use crate::outcome::Outcome;

/// "a, b, c and 4 more".
pub(crate) fn first_few(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items = items.into_iter();
    let first: Vec<_> = items.by_ref().take(3).map(|item| item.to_string()).collect();
    match items.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// "1 blocker, 2 minor". Empty if there is no open problem.
pub fn tally(findings: &[Finding]) -> String {
    let open = || findings.iter().filter(|finding| !finding.accepted);
    let found = [Severity::Blocker, Severity::Major, Severity::Minor].map(|severity| {
        match open().filter(|finding| finding.severity == severity).count() {
            0 => None,
            found if severity == Severity::Blocker => Some(count(found, "blocker")),
            found => Some(format!("{found} {}", severity.as_str())),
        }
    });
    found.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// `causes` are those of the gate's warnings. Where they alone decide the verdict, they come first.
pub(crate) fn summary(outcome: &Outcome, gate: &Gate, causes: &[String]) -> String {
    let (found, account) = (tally(&outcome.findings), &outcome.account);
    let files = match [true, false].map(|scripts| account.listed(scripts).count()) {
        [scripts, 0] => count(scripts, "script"),
        [0, assets] => count(assets, "asset"),
        [scripts, assets] => format!("{} and {}", count(scripts, "script"), count(assets, "asset")),
    };
    let causes = causes.join(", ");
    let new = if outcome.change.is_some() || outcome.accepted > 0 { "new " } else { "" };
    let unchecked = account.with_status(&Status::Unchecked).count();
    let changed = outcome.change.as_ref().map(|change| change.files.len().max(unchecked));
    let failed = BTreeSet::from_iter(gate.failures.iter().map(|failure| &failure.rule));
    let mut sentences = vec![match changed {
        _ if !found.is_empty() => format!("{found} in {files}."),
        _ if !gate.passed => format!("The gate failed: {}.", first_few(failed)),
        _ if !causes.is_empty() => format!("Not approved: {causes}."),
        Some(_) if outcome.is_merge => "No new problems in the merge.".to_owned(),
        Some(0) if account.files.is_empty() => "Nothing has changed.".to_owned(),
        Some(0) => "Nothing in the project has changed.".to_owned(),
        Some(all) if all == unchecked => "Nothing to check.".to_owned(),
        Some(all) => format!("No new problems in {}.", count(all, "changed file")),
        None if outcome.accepted > 0 => format!("No new problems in {files}."),
        None => format!("No problems found in {files}."),
    }];
    if !causes.is_empty() && (!found.is_empty() || !gate.passed) {
        sentences.push(format!("{}{}.", causes[..1].to_uppercase(), &causes[1..]));
    } else if !causes.is_empty() && account.reviewed().next().is_some() {
        sentences.push(format!("The rules found no {new}problem in what they could check."));
    }
    for (number, noun, what) in [
        (unchecked, "changed file", "of a kind that no rule reads"),
        (outcome.fixed, "fix", "applied"),
        (outcome.not_fixed.len(), "file", "could not be fixed"),
    ] {
        sentences.extend((number > 0).then(|| format!("{} {what}.", count(number, noun))));
    }
    sentences.join(" ")
}

pub(crate) fn notes(outcome: &Outcome, stray_scripts: usize) -> Vec<String> {
    let mut notes = outcome.not_fixed.clone();
    let mut excluded: Vec<_> = outcome.account.exclusions().collect();
    excluded.sort();
    notes.extend(excluded.chunk_by(|a, b| a == b).map(|alike| left_out(alike[0], alike.len())));
    if stray_scripts > 0 {
        let scripts = count(stray_scripts, "script");
        notes.push(format!("Left out {scripts} in no Unity project or package."));
    }
    let uncompiled = outcome.account.files.iter().filter_map(|(path, script)| {
        script.first_uncompiled_line.map(|line| format!("{path}:{line}"))
    });
    let uncompiled = first_few(uncompiled);
    if !uncompiled.is_empty() {
        notes.push(format!("Skipped `#if` branches that no known build compiles: {uncompiled}."));
    }
    notes.extend_from_slice(&outcome.notes);
    notes
}

fn left_out(exclusion: &Exclusion, scripts: usize) -> String {
    let what = match exclusion {
        Exclusion::Generated => count(scripts, "generated script"),
        Exclusion::Vendored(library) => {
            format!("{} in {library}", count(scripts, "third-party script"))
        }
        Exclusion::Team => {
            format!("{} that {} excludes", count(scripts, "script"), Settings::FILE_NAME)
        }
        Exclusion::Streamed => {
            format!("{} in StreamingAssets, which Unity does not compile", count(scripts, "script"))
        }
        Exclusion::NotCompiled => {
            format!("{} that Unity does not compile", count(scripts, "script"))
        }
        Exclusion::OutsideRoot => {
            format!("{} in local packages outside the project", count(scripts, "script"))
        }
    };
    format!("Left out {what}.")
}
