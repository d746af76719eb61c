//! Loops over the children of a transform.

use linesman_analysis::Destruction;

use crate::prelude::*;

/// The `parent.childCount` in a loop's condition.
pub(super) fn counted<'a>(cx: &Context<'a>, operand: Option<Node<'a>>) -> Option<Node<'a>> {
    operand.filter(|&it| cx.refers_to(it, "UnityEngine.Transform.childCount"))
}

/// The index that an expression gives to `parent.GetChild`, directly or through a local.
pub(super) fn child_index<'a>(
    cx: &Context<'a>,
    child: Node<'a>,
    parent: Node<'a>,
) -> Option<Node<'a>> {
    let call = origin(cx, child);
    let is_child = cx.refers_to(call, "UnityEngine.Transform.GetChild")
        && cx.is_same_variable(call.receiver()?, parent);
    call.argument(0).filter(|_| is_child)
}

/// An object without its `.gameObject` and `.transform`, and without the locals in between.
pub(super) fn origin<'a>(cx: &Context<'a>, object: Node<'a>) -> Node<'a> {
    let bare = |it: Node<'a>| {
        let is_view = |it: &Node<'a>| matches!(it.name(), "gameObject" | "transform");
        std::iter::successors(Some(it), |it| it.receiver().filter(|_| is_view(it)))
            .last()
            .unwrap_or(it)
    };
    bare(cx.local_origin(bare(object)))
}

/// The object that this code takes from its parent at once.
pub(super) fn detached_by<'a>(cx: &Context<'a>, code: Node<'a>) -> Option<Node<'a>> {
    match code.kind() {
        Kind::Invocation if cx.refers_to(code, "UnityEngine.Transform.SetParent") => {
            code.receiver()
        }
        Kind::Invocation => {
            engine_destruction(cx, code).filter(|it| it.is_immediate).map(|it| it.object)
        }
        Kind::Assignment => {
            code.left().filter(|&it| cx.refers_to(it, "UnityEngine.Transform.parent"))?.receiver()
        }
        _ => None,
    }
}

/// A call of `Destroy` or `DestroyImmediate` itself.
pub(super) fn engine_destruction<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Destruction<'a>> {
    call.name()
        .starts_with("Destroy")
        .then(|| cx.destruction(call))?
        .filter(|it| it.engine_call == call)
}
