//! Why an attempt failed, with what the model is told of it.

use linesman_schema::{AttemptFailure, AttemptFailureKind};

use super::clue::{Clue, MAX_LISTED};

/// A failed attempt. Its message goes to the model as it is, so only its clues may quote the project.
pub(super) struct Setback {
    pub failure: AttemptFailure,
    pub clues: Vec<Clue>,
}

impl Setback {
    pub(super) fn new(kind: AttemptFailureKind, message: impl Into<String>) -> Box<Self> {
        Self::with_clues(kind, message, [])
    }

    pub(super) fn with_clues(
        kind: AttemptFailureKind,
        message: impl Into<String>,
        clues: impl IntoIterator<Item = Clue>,
    ) -> Box<Self> {
        let clues: Vec<_> = clues.into_iter().take(MAX_LISTED).collect();
        let failure = AttemptFailure {
            kind,
            message: message.into(),
            details: clues.iter().map(|clue| clue.text.clone()).collect(),
            compile_errors: Vec::new(),
            counts: None,
        };
        Box::new(Self { failure, clues })
    }
}
