//! Which players run a piece of code.

use linesman_analysis::{Follow, Reach};
use linesman_csharp::Builds;
use linesman_unity::builds::{ANDROID, IOS, RELEASE_PLAYERS, WEB};
use linesman_unity::{Timing, Traits};

use crate::prelude::*;

/// Whether a release player compiles the code, and it is neither a test nor an Editor's tool.
pub(crate) fn is_shipped<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let is_tool = |method: Node<'a>| {
        let message = || cx.project.message(cx.member(method)?);
        method.attributes().any(|it| it.name() == "ContextMenu")
            || message().is_some_and(|it| it.timing == Timing::Editor)
    };
    node.builds().intersects(RELEASE_PLAYERS)
        && !cx.project.is_test(node.file())
        && !node.member_declaration().is_some_and(is_tool)
}

/// Whether an `#if` or its assembly keeps the code to mobile and Web players.
pub(super) fn is_for_devices_only(node: Node<'_>) -> bool {
    (ANDROID | IOS | WEB).contains(node.builds() & RELEASE_PLAYERS)
}

/// The mobile and Web players that compile the code and that the team evidently builds.
pub(super) fn targeted_devices(cx: &Context<'_>, node: Node<'_>) -> Builds {
    let players = node.builds() & RELEASE_PLAYERS;
    if is_for_devices_only(node) { players } else { players & cx.assets().targeted_players() }
}

/// Whether any release player may run the code: it is shipped, no test of the platform guards it,
/// and it does not serve Editor tools alone.
pub(super) fn runs_in_any_player<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    is_shipped(cx, node)
        && !cx.guards(node).iter().any(|guard| tells_platforms_apart(cx, guard.condition))
        && !matches!(cx.reach(node), Reach::EditorOnly)
}

/// By asking Unity, or by looking for the marks of a URL in a path.
fn tells_platforms_apart<'a>(cx: &Context<'a>, condition: Node<'a>) -> bool {
    let follow = |it: Node<'a>| match it.kind() {
        Kind::Binary | Kind::Prefix => Follow::Into(it.children().collect()),
        _ => Follow::On,
    };
    let is_sign = |it: Node<'a>| {
        cx.has_trait(it, Traits::PLATFORM)
            || it.is(Kind::String) && (it.text().contains("://") || it.text().contains("jar:"))
    };
    cx.trace(condition, follow).into_iter().any(|origin| {
        // A flag that an `#if` sets is a constant in each build.
        origin.node.descendants().any(is_sign) || !origin.node.builds().contains(condition.builds())
    })
}

/// Player settings that show a release for each of the three platforms.
#[cfg(test)]
pub(super) fn on_devices(script: &str) -> String {
    format!(
        "//- ProjectSettings/ProjectSettings.asset\nPlayerSettings:\n  applicationIdentifier:\n    \
         Android: games.otter.dive\n    iPhone: games.otter.dive\n  webGLTemplate: PROJECT:Dive\n\
         //- Assets/Subject.cs\n{script}"
    )
}
