//! Coroutine methods, and the calls that make their enumerators.

use linesman_analysis::{EdgeKind, sole_result};

use crate::prelude::*;

/// Whether the function is an iterator that returns the plain `IEnumerator`.
pub(super) fn is_coroutine<'a>(cx: &Context<'a>, function: Node<'a>) -> bool {
    function.written_type().is_some_and(|ty| {
        ty.name() == "IEnumerator" && cx.type_of(ty).is("System.Collections.IEnumerator")
    }) && function.is_iterator()
}

/// Whether the expression is a call that makes a new enumerator, and runs none of its code.
pub(super) fn makes_enumerator<'a>(cx: &Context<'a>, call: Node<'a>) -> bool {
    if !call.is(Kind::Invocation) || !cx.program().may_return_enumerator(call.name()) {
        return false;
    }
    // A method that only passes on another's enumerator runs none of its code either.
    let is_passed_on =
        |site: Node<'a>| site == call || site.function().and_then(sole_result) == Some(site);
    let functions = cx.functions_run_by([call], EdgeKind::PLAIN, is_passed_on);
    let passes_on = |function| {
        sole_result(function).is_some_and(|it| {
            it.is(Kind::Invocation) && !cx.calls_at(it, EdgeKind::PLAIN).is_empty()
        })
    };
    functions.iter().any(|it| it.is_iterator())
        && functions.iter().all(|&it| it.is_iterator() || passes_on(it))
}

/// C# allows no `yield return` in a `catch`, a `finally`, or a `try` that has a `catch`.
pub(super) fn may_yield_at(node: Node<'_>) -> bool {
    !node.ancestors().take_while(|it| !it.is_function()).any(|it| {
        it.is(Kind::Finally) || it.is(Kind::Try) && it.children_of(Kind::Catch).next().is_some()
    })
}

/// Whether Unity runs this coroutine, as a message or by a `StartCoroutine` that `fits`.
pub(super) fn is_started<'a>(
    cx: &Context<'a>,
    coroutine: Node<'a>,
    fits: impl Fn(Node<'a>) -> bool,
) -> bool {
    cx.message_of(coroutine).is_some() || cx.coroutine_starts(coroutine).into_iter().any(fits)
}
