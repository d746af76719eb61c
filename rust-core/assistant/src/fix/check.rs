//! What can be told of a patch without Unity.

use linesman_csharp::Builds;
use linesman_explain::ProjectIndex;
use linesman_review::edits::Patched;
use linesman_review::{count, on_workers, parses_as_well};
use linesman_schema::AttemptFailureKind::{EditsTests, NewFindings, NotFixed, Syntax};
use linesman_schema::protocol::{ReviewRequest, UnsavedFile};
use linesman_schema::{Change, Edit, LineIndex, Position, Report, Result, Severity};
use linesman_unity::builds;
use linesman_workspace::parse_script;

use super::clue::Clue;
use super::goal::Aim;
use super::patch::Patch;
use super::recheck::{findings_like, review};
use super::record::Record;
use super::risk::first_match;
use super::setback::Setback;
use super::{Judged, Setting, tokens};

/// With these, a product's script can detect a test, or take away what makes it fail.
const TEST_MARKS: &str = "NUnit, TestTools, LogAssert, TestContext, UNITY_INCLUDE_TESTS, \
    ignoreFailingMessages, logEnabled, filterLogType, logHandler, raiseExceptions, class Assert, \
    class CollectionAssert, class StringAssert, class TestAttribute";
const SILENCERS: [&str; 3] = ["linesman-ignore", "warningdisable", "SuppressMessage"];

pub(super) fn statically(
    patch: &Patch,
    record: &Record,
    index: &ProjectIndex,
    setting: &Setting<'_>,
) -> Result<Judged<()>> {
    let files = || patch.files.iter();
    let tampering = files().filter(|_| !record.request.allow_test_edits).flat_map(tampering);
    let broken =
        on_workers(|| Ok(files().flat_map(|it| syntax_errors(it, index, setting)).collect()))?;
    for (kind, message, clues) in [
        (EditsTests, "It tampers with how tests run.", tampering.collect::<Vec<_>>()),
        (Syntax, "It leaves a syntax error.", broken),
        (NewFindings, "It silences findings.", files().filter_map(silencing).collect()),
    ] {
        if !clues.is_empty() {
            return Ok(Err(Setback::with_clues(kind, message, clues)));
        }
    }

    let unsaved = |it: &Patched| UnsavedFile { path: it.file.path().into(), text: it.text.clone() };
    let unsaved: Vec<_> = files().map(unsaved).collect();
    let change = Some(Change::Unsaved);
    let request = ReviewRequest { unsaved: unsaved.clone(), change, ..Default::default() };
    let Report { mut findings, not_reviewed, .. } = review(request, setting)?;
    let is_patched = |path: &str| files().any(|it| it.file.path() == path);
    if let Some(skipped) = not_reviewed.iter().find(|it| is_patched(&it.path)) {
        let message = format!("{} cannot be checked: {}.", skipped.path, skipped.reason);
        return Ok(Err(Setback::new(Syntax, message)));
    }
    findings.retain(|finding| finding.severity <= Severity::Major);
    if !findings.is_empty() {
        let message = format!("It adds {}.", count(findings.len(), "serious finding"));
        let clues = findings.iter().map(|it| Clue::of_finding(it, &setting.privacy));
        return Ok(Err(Setback::with_clues(NewFindings, message, clues)));
    }

    if let Aim::Finding { finding, can_recheck: true } = &record.goal.aim {
        let before = findings_like(finding, Vec::new(), setting)?;
        let after = findings_like(finding, unsaved, setting)?;
        // Of two identical faults, the second takes over the fingerprint of the first.
        let is_rewritten = patch.edits.iter().any(|edit| {
            edit.path == finding.path
                && edit.line <= finding.end_line
                && finding.line <= edit.end_line
        });
        let is_there = after.iter().any(|it| it.fingerprint == finding.fingerprint);
        if after.len() >= before.len().max(1) || is_there && !is_rewritten {
            let near = after.iter().filter(|it| it.symbol == finding.symbol);
            let clues = near.map(|it| Clue::of_finding(it, &setting.privacy));
            return Ok(Err(Setback::with_clues(NotFixed, "The finding is still there.", clues)));
        }
    }
    Ok(Ok(()))
}

/// For each edit, the Editor's builds that compile the place where it starts.
pub(super) fn editor_builds<'a>(
    edits: &'a [Edit],
    index: &ProjectIndex,
) -> Vec<(&'a Edit, Builds)> {
    let builds_of = |edit: &Edit| {
        let script = index.open().project.program().script(index.file(&edit.path)?)?;
        let start = Position { line: edit.line, column: edit.column };
        Some(script.builds_at(LineIndex::new(script.text()).offset(start)?) & builds::EDITOR)
    };
    edits.iter().filter_map(|edit| Some((edit, builds_of(edit)?))).collect()
}

fn tampering(patched: &Patched) -> Vec<Clue> {
    let added = tokens::added(patched.file.text(), &patched.text);
    let marks = added.iter().filter_map(|statement| first_match(statement, TEST_MARKS));
    marks.map(|(line, text)| clue(patched, line, &format!("uses {text}"))).collect()
}

fn silencing(patched: &Patched) -> Option<Clue> {
    let silencers = |text: &str| -> Vec<(String, u32)> {
        let lines = text.lines().map(|line| line.split_whitespace().collect::<String>()).zip(1..);
        lines.filter(|(line, _)| SILENCERS.iter().any(|it| line.contains(it))).collect()
    };
    let (old, new) = (silencers(patched.file.text()), silencers(&patched.text));
    let copies = |all: &[(String, u32)], line: &str| all.iter().filter(|it| it.0 == line).count();
    let (_, line) = new.iter().find(|(line, _)| copies(&new, line) > copies(&old, line))?;
    Some(clue(patched, *line, "mend the code instead"))
}

fn syntax_errors(patched: &Patched, index: &ProjectIndex, setting: &Setting<'_>) -> Vec<Clue> {
    let (Patched { file, text }, layout) = (patched, index.open().project.layout());
    let defines = &layout.assembly(layout.assembly_of(file.path())).defines;
    if parses_as_well(text, file.text(), defines, setting.cancel) {
        return Vec::new();
    }
    let (script, lines) =
        (parse_script(text.clone(), defines, setting.cancel), LineIndex::new(text));
    let Ok(script) = script else { return vec![clue(patched, 1, "it cannot be parsed")] };
    let errors = script.syntax_errors().iter().map(|error| lines.line_of(error.start));
    errors.map(|line| clue(patched, line, "the patched script does not parse here")).collect()
}

fn clue(patched: &Patched, line: u32, problem: &str) -> Clue {
    let path = patched.file.path();
    Clue::new(&format!("{path}:{line}: {problem}"), [(path.to_owned(), line)])
}
