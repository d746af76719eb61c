//! How the two rules about secrets word what they find.

use linesman_secrets::{Clue, names_a_public_key};

use crate::prelude::*;

/// `subject` is where the secret is, such as "This string".
pub(super) fn message(subject: &str, clue: Clue<'_>, is_shipped: bool) -> String {
    let what = match clue {
        Clue::Form(kind) | Clue::Place(kind) => format!("{subject} holds {kind}"),
        Clue::Name(name) | Clue::Sentence(name) => format!("`{name}` seems to hold a secret"),
        Clue::Doubtful => format!("{subject} seems to hold a secret"),
    };
    let readers = if is_shipped { "a build of the game" } else { "the repository" };
    format!("{what}, which anyone with {readers} can read.")
}

pub(super) fn suggestion(is_shipped: bool) -> &'static str {
    if is_shipped {
        "Revoke it, and keep the new one on a server that the game calls."
    } else {
        "Revoke it, and read the new one from an environment variable."
    }
}

/// `place` is the path and line of the secret.
pub(super) fn graded<'a, Place>(
    fault: Fault<'a, Place>,
    (path, line): (&str, u32),
    clue: Clue<'_>,
    is_shipped: bool,
) -> Fault<'a, Place> {
    match clue {
        Clue::Form(_) if is_shipped => fault,
        Clue::Name(name) if names_a_public_key(name) => {
            let note = format!("Minor, since the name `{name}` suggests that it is meant to ship.");
            fault.lowered_to(Severity::Minor).with_file_evidence(path, line, note)
        }
        _ => fault.lowered_to(Severity::Major),
    }
}
