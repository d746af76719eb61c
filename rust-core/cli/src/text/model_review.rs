//! A model's part in a review.

use linesman_schema::{Estimate, ImprovedScript, Memory, ModelReport, ModelStatus};

use super::{BOLD, DIM, GREEN, RED};
use crate::output::plain;

/// Empty if no model was asked.
pub(super) fn cost(model: &ModelReport) -> String {
    let status = match model.status {
        ModelStatus::Off => return String::new(),
        ModelStatus::Reviewed => "reviewed the code",
        ModelStatus::Partial => "reviewed only part of the code",
        ModelStatus::Failed => "failed",
    };
    let ModelReport { requests, cached_replies, input_tokens, output_tokens, token_budget, .. } =
        model;
    format!(
        "{DIM}{} {status}. Requests: {requests}. From the cache: {cached_replies}. \
         Tokens: {input_tokens} in, {output_tokens} out, of {token_budget}.{DIM:#}\n",
        plain(model.name.as_deref().unwrap_or_default())
    )
}

pub(super) fn diff(script: &ImprovedScript) -> String {
    let lines = script.diff.lines().map(|line| match (line.chars().next(), plain(line)) {
        (Some('+'), line) => format!("{GREEN}{line}{GREEN:#}\n"),
        (Some('-'), line) => format!("{RED}{line}{RED:#}\n"),
        (_, line) => line + "\n",
    });
    lines.collect::<String>() + "\n"
}

pub(crate) fn estimate(estimate: &Estimate) -> String {
    let Estimate { model, chunks, requests, input_tokens, token_budget, notes, .. } = estimate;
    let Some(model) = model else {
        return "No model is chosen, so nothing would be sent.\n".into();
    };
    let notes: String =
        notes.iter().map(|it| format!("{DIM}note: {}{DIM:#}\n", plain(it))).collect();
    format!(
        "{notes}About {BOLD}{input_tokens} tokens{BOLD:#} would go to {}. Chunks: {chunks}. \
         Requests: {requests}.\nReplies and the check of each finding come on top. \
         The review stops at {token_budget} tokens.\n",
        plain(model)
    )
}

pub(crate) fn memory(memory: &Memory) -> String {
    if memory.kinds.is_empty() {
        return "No feedback is recorded for this project.\n".into();
    }
    let rows = memory
        .kinds
        .iter()
        .map(|kind| format!("{:>8} {:>9}  {}\n", kind.accepted, kind.dismissed, plain(&kind.rule)));
    format!("{BOLD}Accepted Dismissed  Kind{BOLD:#}\n") + &rows.collect::<String>()
}
