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
    match statement.kind() {
        Kind::ExpressionStatement => {
            let assignment = statement.value().filter(|it| it.operator() == Operator::Assign)?;
            assignment.left().zip(assignment.right())
        }
        Kind::LocalDeclaration => {
            let mut declarators = statement.children_of(Kind::Declarator);
            let only = declarators.next().filter(|_| declarators.next().is_none())?;
            Some((only, only.value()?))
        }
        _ => None,
    }
}
