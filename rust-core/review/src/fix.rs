//! `--fix`: applies the safe fixes, reviews again, and repeats until none is left.

use std::collections::{BTreeMap, BTreeSet};

use linesman_analysis::Analysis;
use linesman_csharp::Defines;
use linesman_rules::apply_fixes;
use linesman_schema::{Cancel, Error, ErrorCode, Finding, Fix, Result, Safety};
use linesman_workspace::{TextFile, WorkingTree, has_git, is_same_file, parse_script};

use crate::baseline;
use crate::edits::check_unchanged;
use crate::outcome::Outcome;
use crate::project::ProjectReview;

/// Overlapping fixes take a round each. More rounds than this mean two rules undoing each other.
const MAX_ROUNDS: usize = 10;

pub(crate) fn review_and_fix(review: &ProjectReview<'_>) -> Result<(Outcome, Analysis)> {
    let mut refused = BTreeMap::new();
    let (mut fixed, mut trace) = (0, Vec::new());
    let mut rounds_left = MAX_ROUNDS;
    let mut written = BTreeSet::new();
    loop {
        let (mut outcome, project) =
            if written.is_empty() { review.run() } else { review.run_again() }?;
        baseline::apply(review, &mut outcome)?;
        trace.append(&mut outcome.trace);
        let mut files = safe_fixes(&outcome.findings);
        files.retain(|(path, _)| !refused.contains_key(*path));
        // The index is never written, so it keeps the faults that were fixed on disk.
        files.retain(|(path, _)| !(review.is_staged() && written.contains(*path)));
        let results = review.job.each("Applying fixes", &files, |(path, fixes)| {
            if rounds_left == 0 {
                return Err(unwritable(path, "still has fixes after the last round"));
            }
            fix_file(review, &project, path, fixes)
        })?;
        let fixed_before = fixed;
        for ((path, _), result) in files.iter().zip(results) {
            match result {
                Ok(applied) => {
                    fixed += applied;
                    written.insert((*path).to_owned());
                }
                Err(error) => _ = refused.insert((*path).to_owned(), sentence(error)),
            }
        }
        if fixed == fixed_before {
            outcome.notes.extend(reminder_to_stage(review, written));
            let not_fixed = refused.into_values().collect();
            return Ok((Outcome { fixed, trace, not_fixed, ..outcome }, project));
        }
        rounds_left -= 1;
    }
}

fn reminder_to_stage(review: &ProjectReview<'_>, written: BTreeSet<String>) -> Option<String> {
    let is_for_git = review.job.request.change.is_some() && has_git(&review.scope.root.path);
    let files = Vec::from_iter(written).join(", ");
    (is_for_git && !files.is_empty()).then(|| {
        format!("The fixes are on disk only. Stage these files again with `git add`: {files}.")
    })
}

/// By the file that they change. A fix that spans files is left for a person to apply.
fn safe_fixes(findings: &[Finding]) -> Vec<(&str, Vec<&Fix>)> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    for finding in findings {
        if let Some(fix) = &finding.fix
            && fix.safety == Safety::Safe
            && fix.edits.iter().all(|edit| edit.path == finding.path)
        {
            files.entry(finding.path.as_str()).or_default().push(fix);
        }
    }
    files.into_iter().collect()
}

fn fix_file(
    review: &ProjectReview<'_>,
    project: &Analysis,
    path: &str,
    fixes: &[&Fix],
) -> Result<usize> {
    let root = &review.scope.root.path;
    if review.is_staged() && !is_same_file(review.source.as_ref(), &WorkingTree::new(root), path) {
        return Err(unwritable(path, "was not changed: it has edits that are not staged")
            .with_hint("Stage them, or use `--changed --fix`."));
    }
    let file = TextFile::open(root, path)?;
    check_unchanged(&file, fixes.iter().flat_map(|fix| &fix.edits).map(|it| &it.content_hash))?;
    let (text, applied) = apply_fixes(file.text(), fixes.iter().copied())?;

    let layout = project.layout();
    let defines = &layout.assembly(layout.assembly_of(path)).defines;
    if !parses_as_well(&text, file.text(), defines, review.job.cancel) {
        return Err(unwritable(path, "was not changed: its fixes would leave a syntax error"));
    }
    TextFile::replace_all(&[(&file, &text)]).map(|()| applied)
}

pub fn parses_as_well(fixed: &str, original: &str, defines: &Defines, cancel: &Cancel) -> bool {
    let errors = |text: &str| {
        let script = parse_script(text.to_owned(), defines, cancel);
        script.ok().map(|script| script.syntax_errors().len())
    };
    errors(fixed).is_some_and(|after| after == 0 || Some(after) <= errors(original))
}

fn unwritable(path: &str, predicate: &str) -> Error {
    Error::new(ErrorCode::Unwritable, format!("{path} {predicate}."))
}

fn sentence(error: Error) -> String {
    [error.message].into_iter().chain(error.hint).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use linesman_csharp::Builds;

    use super::*;

    #[test]
    fn a_fix_may_keep_a_syntax_error_but_not_add_one() {
        let (whole, broken) = ("class A { int x = 1; }", "class A { int x = ; }");
        let defines = Defines::new(Builds(1));
        let is_accepted =
            |fixed, original| parses_as_well(fixed, original, &defines, &Cancel::default());
        assert!(is_accepted(whole, broken) && is_accepted(broken, broken));
        assert!(!is_accepted(broken, whole));
    }
}
