//! A model's reply, and the patch that it stands for. Nothing outside the project's own scripts is
//! ever opened for it.

use std::collections::BTreeMap;

use linesman_explain::ProjectIndex;
use linesman_llm::Format;
use linesman_review::edits::{self, Patched};
use linesman_schema::AttemptFailureKind::{EditsTests, ForbiddenPath, InvalidReply};
use linesman_schema::{ContentHash, Edit};
use serde::{Deserialize, Serialize};

use super::clue::Clue;
use super::editable::{Bar, bar, normal};
use super::setback::Setback;
use super::{Judged, Setting, tokens};
use crate::code::{Shown, shortened};
use crate::review::ground::edit_at;
use crate::review::quote;
use crate::review::reply::{list, object, of};

const MAX_EDITS: usize = 100;

#[derive(Deserialize)]
pub(super) struct Reply {
    pub reasoning: String,
    pub suggested_edits: Vec<Suggestion>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Suggestion {
    path: String,
    line: i64,
    old: String,
    new: String,
}

impl Reply {
    pub(super) fn format() -> Format {
        let text = || of("string");
        let edit =
            object([("path", text()), ("line", of("integer")), ("old", text()), ("new", text())]);
        let schema = object([("reasoning", text()), ("suggested_edits", list(edit))]);
        Format { name: "patch".into(), schema }
    }
}

pub(super) struct Patch {
    pub edits: Vec<Edit>,
    pub files: Vec<Patched>,
}

impl Patch {
    /// Layout and comments make no difference to it.
    pub(super) fn effect(&self) -> ContentHash {
        let code =
            |text| tokens::statements(text).into_iter().map(|it| it.code).collect::<Vec<_>>();
        let files =
            self.files.iter().map(|it| (it.file.path(), code(it.file.text()), code(&it.text)));
        let changed = files.filter(|(_, old, new)| old != new).map(|(path, _, new)| (path, new));
        ContentHash::of(&format!("{:?}", changed.collect::<Vec<_>>()))
    }
}

/// One edit that is refused, or does not fit, refuses them all.
pub(super) fn locate(
    suggestions: &[Suggestion],
    allows_tests: bool,
    index: &ProjectIndex,
    setting: &Setting<'_>,
) -> Judged<Patch> {
    if !(1..=MAX_EDITS).contains(&suggestions.len()) {
        return Err(Setback::new(InvalidReply, format!("A patch needs 1 to {MAX_EDITS} edits.")));
    }
    let mut by_script = BTreeMap::<_, Vec<_>>::new();
    for suggestion in suggestions {
        let (path, named) = (normal(&suggestion.path, setting), shortened(&suggestion.path));
        match bar(&path, allows_tests, index, setting) {
            None => by_script.entry(path).or_default().push(suggestion),
            Some(Bar::Test) => {
                let message = format!("It edits {named}, and tests may not be changed.");
                return Err(Setback::new(EditsTests, message));
            }
            Some(Bar::Foreign) => {
                let message = format!("{named} is not one of the project's own scripts.");
                return Err(Setback::new(ForbiddenPath, message));
            }
        }
    }

    let (mut edits, mut misfits) = (Vec::new(), Vec::new());
    for (path, suggestions) in by_script {
        let text = index.text(&path).unwrap_or_default();
        let shown = Shown::new(&path, text);
        for Suggestion { line, old, new, .. } in suggestions {
            let problem = match quote::locate(&shown, *line, old)
                .map(|it| edit_at(it, new, text, &shown))
            {
                Some(Some(edit)) => {
                    edits.push(edit);
                    continue;
                }
                Some(None) => "it touches a masked secret, or has control characters".to_owned(),
                None => format!("`{old}` is not there, or is too short to find"),
            };
            let spot = (path.clone(), (*line).clamp(1, shown.line_count().max(1).into()) as u32);
            misfits.push(Clue::new(&format!("{path}:{line}: {problem}"), [spot]));
        }
    }
    if !misfits.is_empty() {
        return Err(Setback::with_clues(
            InvalidReply,
            "Its edits do not fit the scripts.",
            misfits,
        ));
    }
    let invalid = |error: linesman_schema::Error| Setback::new(InvalidReply, error.message);
    let mut files = edits::patched(setting.root, &edits).map_err(invalid)?;
    files.retain(|it| it.text != it.file.text());
    edits.retain(|edit| files.iter().any(|it| it.file.path() == edit.path));
    for Patched { file, text } in &files {
        file.encode(text).map_err(invalid)?;
    }
    if files.is_empty() {
        return Err(Setback::new(InvalidReply, "Its edits change nothing."));
    }
    Ok(Patch { edits, files })
}
