//! A fix: its timeline, its question and its final diff.

use linesman_schema::protocol::{Applied, DiffLine, FileDiff, LineChange};
use linesman_schema::{
    FixAttempt, FixQuestion, FixRun, FixState, FixStep, FixStepKind, FixStepStatus,
};

use super::{BLUE, BOLD, DIM, GREEN, RED, YELLOW, labelled};
use crate::output::plain;

pub(crate) fn progress(step: &str) -> String {
    format!("{DIM}{}{DIM:#}\n", plain(step))
}

pub(crate) fn fix(fix: &FixRun) -> String {
    let mut text = format!("\n{BOLD}{}{BOLD:#}\n", plain(&fix.title));
    if !fix.preparation.is_empty() {
        text += &format!("\n{BOLD}Without a patch{BOLD:#}\n{}", steps(&fix.preparation));
    }
    for attempt in fix.attempts.iter().filter(|it| it.failure.is_some() || fix.question.is_none()) {
        text += &heading(attempt);
        // What was tried in vain is part of the report, unless there is a better patch to read.
        if fix.state == FixState::GaveUp {
            text.extend(attempt.files.iter().map(diff));
        }
        text += &steps(&attempt.steps);
        if let Some(failure) = &attempt.failure {
            text += &format!("  {RED}{}{RED:#}\n", plain(&failure.message));
            text.extend(failure.details.iter().map(|it| format!("    {}\n", plain(it))));
        }
    }
    if let Some(open) = &fix.question {
        return text + &question(fix, open);
    }
    text += "\n";
    if let Some(attempt) = fix.attempts.last().filter(|_| !fix.edits.is_empty()) {
        text += &(patch(attempt) + "\n");
    }
    text += &match fix.state {
        FixState::Fixed => labelled(GREEN, "fixed", &fix.summary),
        FixState::Unverified => labelled(YELLOW, "not verified", &fix.summary),
        FixState::NothingToFix => labelled(GREEN, "nothing to fix", &fix.summary),
        _ => labelled(RED, "not fixed", &fix.summary),
    };
    text.extend(fix.notes.iter().map(|note| labelled(BLUE, "note", note)));
    if fix.model.requests > 0 {
        let (input, output) = (fix.model.input_tokens, fix.model.output_tokens);
        text += &format!("{DIM}{input} tokens in, {output} out{DIM:#}\n");
    }
    text
}

pub(crate) fn question(fix: &FixRun, question: &FixQuestion) -> String {
    let attempt = fix.attempts.iter().find(|it| Some(it.number) == question.patch);
    let shown = attempt.map(|it| heading(it) + &patch(it)).unwrap_or_default();
    format!("{shown}\n{}\n", plain(&question.text))
}

pub(crate) fn next_step(fix: &FixRun, applied: Option<&Applied>) -> String {
    match (applied, &fix.question) {
        (Some(applied), _) => labelled(GREEN, "applied", &applied.paths.join(", ")),
        (_, Some(FixQuestion { id, .. })) => {
            let commands = format!("Answer with `linesman fix --approve {id}` or `--reject {id}`.");
            labelled(YELLOW, "waiting", &commands)
        }
        _ if fix.edits.is_empty() => String::new(),
        _ => {
            "Your files are unchanged. `linesman fix --resume --apply` applies the patch.\n".into()
        }
    }
}

fn heading(attempt: &FixAttempt) -> String {
    let thought = attempt.thought.lines().map(|line| format!("  {DIM}{}{DIM:#}\n", plain(line)));
    format!("\n{BOLD}Attempt {}{BOLD:#}\n{}", attempt.number, thought.collect::<String>())
}

fn patch(attempt: &FixAttempt) -> String {
    let risks = attempt.risks.iter();
    let risks = risks
        .map(|it| labelled(YELLOW, "risk", &format!("{}:{} {}", it.path, it.line, it.message)));
    attempt.files.iter().map(diff).chain(risks).collect()
}

fn diff(file: &FileDiff) -> String {
    let (mut text, mut last) = (format!("  {BOLD}{}{BOLD:#}\n", plain(&file.path)), None);
    for DiffLine { change, line, text: code } in &file.lines {
        if *change != LineChange::Added && last.replace(*line).is_some_and(|last| last + 1 < *line)
        {
            text += &format!("{DIM}    ...{DIM:#}\n");
        }
        let (style, sign) = match change {
            LineChange::Added => (GREEN, '+'),
            LineChange::Removed => (RED, '-'),
            LineChange::Kept => (DIM, ' '),
        };
        text += &format!(
            "{style}{}{style:#}\n",
            format!("  {line:>5} {sign} {}", plain(code)).trim_end()
        );
    }
    text
}

fn steps(steps: &[FixStep]) -> String {
    let told =
        steps.iter().filter(|it| it.status != FixStepStatus::Skipped || !it.detail.is_empty());
    let rows = told.map(|FixStep { kind, status, detail, .. }| {
        let kind = match kind {
            FixStepKind::Copy => "copy",
            FixStepKind::Propose => "propose",
            FixStepKind::Check => "check",
            FixStepKind::Approve => "approve",
            FixStepKind::Compile => "compile",
            FixStepKind::Test => "test",
        };
        let (style, status) = match status {
            FixStepStatus::Passed => (GREEN, "ok"),
            FixStepStatus::Failed => (RED, "failed"),
            FixStepStatus::Skipped => (DIM, "skipped"),
            FixStepStatus::Running => (YELLOW, "waiting"),
        };
        let detail =
            if detail.is_empty() { String::new() } else { format!(" ({})", plain(detail)) };
        format!("  {kind:<8} {style}{status}{style:#}{detail}\n")
    });
    rows.collect()
}
