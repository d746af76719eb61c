//! What the rules about loops share.

use linesman_csharp::{FlowGraph, Step};

use crate::prelude::*;

/// The declarators in the head of a `for`.
pub(super) fn counters(repeat: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let heads = repeat.children_in(Role::Initializer).filter(move |_| repeat.is(Kind::For));
    heads.flat_map(|it| it.children_of(Kind::Declarator))
}

/// Whether the loop can start another pass after `node` has run.
pub(super) fn goes_on_after<'a>(repeat: Node<'a>, node: Node<'a>) -> bool {
    let is_outside = |code: Node<'a>| {
        !repeat.contains(code) || code.role() == Role::Initializer || Some(code) == repeat.value()
    };
    let has_left = |step| matches!(step, Step::Code(code) if is_outside(code));
    let graph = repeat.function().and_then(FlowGraph::of);
    graph.is_some_and(|it| {
        it.path_after(node, |step| step == Step::Loop(repeat), has_left).is_some()
    })
}
