//! What the user is told of a fix.

use linesman_review::count;
use linesman_schema::{CopyCost, Edit, TestCounts};

use super::goal::{Aim, Goal};
use crate::review::ground::sentence;

pub(super) const NO_RELATED_TEST: &str = "no test reaches these scripts";
pub(super) const UNVERIFIED: &str = "The patch was only checked statically: it parses and adds no \
    blocker or major. It has not been compiled or tested.";
pub(super) const NOT_FOR_THE_EDITOR: &str = "The patch changes code that the Editor does not \
    compile, so that part was only checked statically. The rest held in Unity.";
pub(super) const DOES_NOT_COMPILE: &str = "The project does not compile as it is, so no patch can \
    be tested. Fix its compile errors first.";
pub(super) const SCRIPTS_CHANGED: &str = "Scripts were edited while the fix ran, so a difference in \
    the tests may not be the patch's doing.";

pub(super) fn cost(
    CopyCost { folder, files, bytes, library_bytes, import_minutes }: &CopyCost,
) -> String {
    let library = match library_bytes {
        0 => "a Library of its own, often larger than that".to_owned(),
        &bytes => format!("a Library of its own, about {} like the project's", size(bytes)),
    };
    format!(
        "Patches are tried in a copy of the project: {} ({}) in {folder}. Unity then imports it \
         and adds {library}. That may take {import_minutes} minutes, as a rough guess. Later fixes \
         reuse the copy.",
        count(*files as usize, "file"),
        size(*bytes),
    )
}

fn size(bytes: u64) -> String {
    match bytes {
        ..1_000_000 => format!("{} kB", bytes.div_ceil(1_000)),
        1_000_000..1_000_000_000 => format!("{} MB", bytes / 1_000_000),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}

pub(super) fn approval(is_risky: bool, uses_unity: bool, has_sandbox: bool) -> String {
    let risk = if is_risky { "This patch has code that can reach beyond the game. " } else { "" };
    let effect = match (uses_unity, has_sandbox) {
        (false, _) => "Nothing runs it now, but Unity will once it is applied.",
        (true, true) => "Unity will compile and run it in the copy, inside your sandbox.",
        (true, false) => {
            "Unity will compile and run it in the copy, with all your rights: a copy is no sandbox."
        }
    };
    format!("{risk}{effect}")
}

pub(super) fn rejected(reason: Option<&str>) -> String {
    match reason.map(sentence).filter(|it| !it.is_empty()) {
        Some(reason) => format!("The user rejected it: {reason}"),
        None => "The user rejected it.".to_owned(),
    }
}

pub(super) fn gave_up(attempts: usize, reason: &str) -> String {
    format!("Gave up after {}: {reason}. No file was changed.", count(attempts, "attempt"))
}

pub(super) fn tally(
    TestCounts { passed, failed, skipped, inconclusive, .. }: TestCounts,
) -> String {
    let others = [(failed, "failed"), (skipped, "skipped"), (inconclusive, "inconclusive")];
    let others = others.into_iter().filter(|(number, _)| *number > 0);
    others.fold(format!("{passed} passed"), |text, (number, how)| format!("{text}, {number} {how}"))
}

pub(super) fn fixed(goal: &Goal, passed: u32) -> String {
    let shown = match &goal.aim {
        Aim::Test(test) => format!("{} passes", test.name),
        Aim::Compile => "The project compiles".to_owned(),
        Aim::Finding { can_recheck: true, .. } => "The finding is gone, the patch compiles".into(),
        Aim::Finding { .. } | Aim::Change { .. } => "The patch compiles".to_owned(),
    };
    let passed = count(passed as usize, "passing test");
    match &goal.aim {
        _ if passed.starts_with('0') => format!("{shown}, but no passing test covers the patch."),
        Aim::Compile => format!("{shown}, with {passed}."),
        _ => format!("{shown}, and no test that passed now fails ({passed})."),
    }
}

pub(super) fn conditional(Edit { path, line, .. }: &Edit) -> String {
    format!(
        "{path}:{line} is compiled only for some platforms, so Unity may not have seen its edit."
    )
}

/// What no check can show of a patch that succeeded.
pub(super) fn caveat(aim: &Aim) -> Option<String> {
    let unknown = match aim {
        Aim::Finding { can_recheck: false, .. } => "the finding is gone",
        Aim::Change { .. } => "the patch does what you described",
        _ => return None,
    };
    Some(format!("No check can tell whether {unknown}: read the diff."))
}
