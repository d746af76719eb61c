//! Reading statements in pairs.

use crate::prelude::*;

/// The statement that follows in the same block and the same builds.
pub(super) fn next_statement(statement: Node<'_>) -> Option<Node<'_>> {
    let next = statement
        .next_sibling()
        .filter(|it| it.role() == Role::Item && statement.role() == Role::Item)?;
    (next.builds() == statement.builds()).then_some(next)
}

/// The variable, and the value, of `x = value;` or `var x = value;`.
pub(super) fn assignment_in(statement: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    if let Some(statement) = statement.view::<ExpressionStatement>() {
        let assignment = statement.expression.view::<Assignment>().filter(|it| it.is_plain())?;
        return Some((assignment.left, assignment.right));
    }
    let mut declarators = statement.child_views::<Declarator>();
    let only = declarators.next().filter(|it| it.is_local() && declarators.next().is_none())?;
    Some((only.node, only.initializer?))
}
