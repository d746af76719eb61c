//! Tasks, and what catches their exceptions.

use linesman_csharp::Type;

use crate::prelude::*;

pub(super) fn is_task(ty: &Type<'_>) -> bool {
    ty.is("System.Threading.Tasks.Task")
}

/// Whether a `try` with a `catch` is around this node.
pub(super) fn is_caught(node: Node<'_>) -> bool {
    let around = node.ancestors().take_while(|it| !it.is_function());
    around.filter(|it| it.is(Kind::Try)).any(|it| it.children_of(Kind::Catch).next().is_some())
}

/// Whether a function has a `catch` among its outermost statements.
pub(super) fn handles_errors(function: Node<'_>) -> bool {
    let mut statements = function.body().into_iter().flat_map(Node::statements);
    statements.any(|it| it.children_of(Kind::Catch).next().is_some())
}
