//! The ways in which async code notices that its component is gone.

use linesman_analysis::EdgeKind;
use linesman_csharp::{Modifiers, TypeDef};
use linesman_unity::UnityVersion;

use crate::prelude::*;

const TOKENS: [&str; 2] =
    ["System.Threading.CancellationToken", "System.Threading.CancellationTokenSource"];
const DESTROY_TOKEN: UnityVersion = UnityVersion::new(2022, 2);

/// The component that an async function of the game belongs to.
pub(super) fn owner_of<'a>(cx: &Context<'a>, function: Node<'a>) -> Option<TypeDef<'a>> {
    let is_own = function.modifiers().contains(Modifiers::ASYNC)
        && !function.member_declaration()?.modifiers().contains(Modifiers::STATIC)
        && cx.is_game_code(function);
    is_own.then(|| cx.component_around(function))?
}

/// Whether this node may be what ends the work: a token, a test of an object, or a flag.
pub(super) fn may_notice_end<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let is_tested = || node.self_and_ancestors().any(|it| it.role() == Role::Condition);
    let is_flag = || {
        cx.refers_to(node, "UnityEngine.Application.isPlaying")
            || cx
                .used_member(node)
                .is_some_and(|it| it.declaration().is_some() && it.ty().is("bool"))
    };
    cx.null_test(node).is_some_and(|test| cx.is_unity_object(test.subject))
        || may_be_cancelled(cx, node)
        || is_tested() && is_flag()
}

/// Whether a token may cancel the code, there or in a method that it runs.
pub(super) fn has_token<'a>(cx: &Context<'a>, code: Node<'a>) -> bool {
    // A method that is called has no better token than the one that it is given.
    let is_given = |it: Node<'a>| {
        !code.contains(it)
            && matches!(cx.symbol(it), Symbol::Local(local) if local.is(Kind::Parameter))
    };
    let is_goal = |it: Node<'a>| may_be_cancelled(cx, it) && !is_given(it);
    let may_be_token =
        |it: Argument<'a>| it.value.is(Kind::Invocation) && !cx.type_of(it.value).is_known();
    code.views().any(may_be_token)
        || cx.search_callees(code.descendants(), EdgeKind::PLAIN, |_| true, is_goal).is_some()
}

fn is_token<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    matches!(node.kind(), Kind::Name | Kind::MemberAccess | Kind::Invocation)
        && !matches!(node.role(), Role::Name | Role::Type)
        && !matches!(cx.symbol(node), Symbol::Type(_))
        && TOKENS.iter().any(|it| cx.type_of(node).is(it))
}

/// Whether this is a token, and never an empty one, as that of an argument that is left out is.
fn may_be_cancelled<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let is_empty = |it: Node<'a>| {
        it.is(Kind::Default) || cx.refers_to(it, "System.Threading.CancellationToken.None")
    };
    is_token(cx, node) && !cx.origins(node).into_iter().any(|it| is_empty(it.node))
}

/// A `while (true)` or `for (;;)` that nothing leaves.
pub(super) fn is_endless(repeat: Node<'_>) -> bool {
    let leaves =
        |it: Node<'_>| matches!(it.kind(), Kind::Break | Kind::Return | Kind::Goto | Kind::Throw);
    !repeat.is(Kind::Foreach)
        && repeat.condition().is_none_or(|it| it.text() == "true")
        && !repeat.own_descendants().any(leaves)
}

pub(super) fn advice(cx: &Context<'_>) -> &'static str {
    if cx.project.version() >= DESTROY_TOKEN {
        "Pass `destroyCancellationToken` to what is awaited, or return if `this == null` after it."
    } else {
        "Return if `this == null` after the `await`, or cancel it with a token in `OnDestroy`."
    }
}
