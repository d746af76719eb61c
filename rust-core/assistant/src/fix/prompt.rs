//! What the model is told for an attempt. It is built afresh from the record each time, so that a
//! fix can go on in another process.

use linesman_explain::ProjectIndex;
use linesman_llm::Conversation;
use linesman_schema::{Error, ErrorCode, Result};
use serde_json::json;

use super::clue::Clue;
use super::goal::Aim;
use super::record::Record;
use super::{Setting, sources};
use crate::code::cut_short;
use crate::privacy::{Privacy, mask};
use crate::prompt::{DATA_RULES, data, prompt_file};

/// Models miss more in a longer prompt, whatever their window.
const LARGEST_PROMPT_TOKENS: u32 = 18_000;
const BYTES_A_TOKEN: usize = 3;
/// The reply's schema, and the tags around each script.
const OVERHEAD_BYTES: usize = 1_500;

pub(super) fn conversation(
    record: &Record,
    index: &ProjectIndex,
    setting: &Setting<'_>,
) -> Result<Conversation> {
    let (config, privacy) = (&setting.choice.config, &setting.privacy);
    let tokens = config.context_tokens.saturating_sub(config.max_output_tokens);
    let room = tokens.min(LARGEST_PROMPT_TOKENS) as usize * BYTES_A_TOKEN;

    let tests = match record.request.allow_test_edits {
        true => "You may edit a test, but only if the test itself is what is wrong.",
        false => "Tests state what the code must do. A patch that edits one is refused.",
    };
    let language = setting.choice.language.as_deref().unwrap_or("English");
    let system =
        format!("{}\n{tests}\n\n{DATA_RULES}\nWrite in {language}.", prompt_file!("fix.v1"));
    let version = index.open().project.layout().stated_version();
    let version = version.map(|it| format!("Unity version: {it}\n")).unwrap_or_default();
    let (task, history) = (task(record, privacy), history(record, privacy, room / 3));

    let later = record.proposals.iter().rev().flat_map(|proposal| &proposal.clues);
    let spots = |clue: &Clue| clue.spots.clone();
    let mut spots: Vec<_> = (record.goal.clues.iter().flat_map(spots))
        .chain(record.goal.spots.iter().cloned())
        .chain(later.flat_map(spots))
        .collect();
    let mut seen = std::collections::HashSet::new();
    spots.retain(|spot| seen.insert(spot.clone()));
    let room = room.saturating_sub(system.len() + task.len() + history.len() + OVERHEAD_BYTES);
    let source = sources::excerpts(&spots, index, privacy, room);
    if source.is_empty() {
        let message = "None of the code at fault can be shown to the model.";
        return Err(Error::new(ErrorCode::BadRequest, message).with_hint(
            "It must be in the project's own scripts, outside never_send, and fit in context_tokens.",
        ));
    }
    Ok(Conversation::new(system, format!("{version}{source}\n{task}{history}")))
}

fn task(record: &Record, privacy: &Privacy) -> String {
    let clues = lines(&record.goal.clues, privacy);
    let (order, title, text) = match &record.goal.aim {
        Aim::Finding { .. } => ("Fix this finding.".to_owned(), "Finding", clues),
        Aim::Compile => ("Make the project compile.".to_owned(), "Compile errors", clues),
        Aim::Test(test) => {
            let name = Some(&*test.name).filter(|_| privacy.may_send(&test.method.path));
            let text = format!("{}\n{clues}", name.unwrap_or_default());
            ("Make this test pass.".to_owned(), "Failing test", text)
        }
        Aim::Change { path, description } => {
            let order = format!("Make this change to the script named below: {description}");
            (order, "Script", path.clone())
        }
    };
    format!("Task: {order}\n{}", data(title, &text))
}

/// The attempts before the one that is under way, which share `room` bytes.
fn history(record: &Record, privacy: &Privacy, room: usize) -> String {
    let attempts = record.run.attempts.iter().zip(&record.proposals);
    let failed: Vec<_> =
        attempts.filter_map(|(it, own)| Some((it, it.failure.as_ref()?, own))).collect();
    let share = room / failed.len().max(1) / 2;
    let told = failed.iter().map(|(attempt, failure, proposal)| {
        let mut text = format!("\nAttempt {} failed. {}\n", attempt.number, failure.message);
        let reply = json!({"reasoning": cut_short(&attempt.thought, share / 4), "suggested_edits": proposal.suggestions});
        if !proposal.suggestions.is_empty() {
            text += &data("Your reply", &cut_short(&mask(&reply.to_string()), share));
        }
        let clues = lines(&proposal.clues, privacy);
        if !clues.is_empty() {
            text += &data("Why, with lines counted in the patched scripts", &cut_short(&clues, share));
        }
        text
    });
    told.collect()
}

fn lines(clues: &[Clue], privacy: &Privacy) -> String {
    clues.iter().filter(|it| it.may_send(privacy)).map(|it| format!("{}\n", it.text)).collect()
}
