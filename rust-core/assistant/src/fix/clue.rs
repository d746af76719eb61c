//! One error, finding or failure, in words for the user and the model.

use linesman_reports::anonymise;
use linesman_schema::{Cause, CompileError, Finding};
use serde::{Deserialize, Serialize};

use crate::privacy::Privacy;
use crate::review::ground::sentence;

/// A path and a line.
pub(super) type Spot = (String, u32);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Clue {
    /// One masked line.
    pub text: String,
    /// In every file that the text may quote, the most telling first.
    pub spots: Vec<Spot>,
}

impl Clue {
    pub(super) fn new(text: &str, spots: impl IntoIterator<Item = Spot>) -> Self {
        let mut spots = Vec::from_iter(spots);
        spots.retain(|(path, _)| !path.is_empty());
        Self { text: sentence(&anonymise(text)), spots }
    }

    pub(super) fn of_compile_error(error: &CompileError) -> Self {
        let CompileError { path, line, code, message, snippet, .. } = error;
        let quoted = snippet.as_ref().and_then(|it| {
            let text = it.lines.get(line.checked_sub(it.first_line)? as usize)?;
            Some(format!(", in `{}`", text.trim()))
        });
        let text = format!("{path}:{line}: {code}: {message}{}", quoted.unwrap_or_default());
        Self::new(&text, [(path.clone(), *line)])
    }

    /// A finding's message may quote any file, so only its title is safe where some are withheld.
    pub(super) fn of_finding(finding: &Finding, privacy: &Privacy) -> Self {
        let Finding { path, line, rule, title, message, suggestion, .. } = finding;
        let said = match privacy.withholds_files() {
            true => title.clone(),
            false => format!("{message} {suggestion}"),
        };
        let evidence = finding.evidence.iter().map(|it| (it.path.clone(), it.line));
        let evidence = evidence.filter(|(path, _)| privacy.may_send(path));
        let spots = [(path.clone(), *line)].into_iter().chain(evidence);
        Self::new(&format!("{path}:{line}: {rule}: {said}"), spots)
    }

    pub(super) fn of_failure(test: &str, message: &str, cause: &Cause) -> Self {
        let suspects = cause.suspects.iter().map(|suspect| &suspect.place);
        let places = cause.place.iter().chain(&cause.test_frame).chain(suspects);
        let frames = cause.frames.iter().filter_map(|it| Some((it.path.clone()?, it.line?)));
        let frame = cause.product_frame.as_ref().or(cause.test_frame.as_ref());
        let at = frame.map(|it| format!(" at {}:{}", it.path, it.line)).unwrap_or_default();
        let spots = places.map(|place| (place.path.clone(), place.line)).chain(frames);
        Self::new(&format!("{test} fails{at}: {message}"), spots)
    }

    /// One that names no file may quote any.
    pub(super) fn may_send(&self, privacy: &Privacy) -> bool {
        !privacy.withholds_files()
            || !self.spots.is_empty() && self.spots.iter().all(|(path, _)| privacy.may_send(path))
    }
}

/// Of errors, findings or tests.
pub(super) const MAX_LISTED: usize = 12;
