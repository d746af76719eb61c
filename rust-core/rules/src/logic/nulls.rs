//! Null tests in any spelling, and the uses that they should protect.

use linesman_csharp::NullTest;

use super::conditions::is_logical;
use crate::prelude::*;

/// How many mentions of a variable are read on either side of its test.
pub(super) const NEARBY: usize = 12;

/// A test of a variable. A Unity object used as a `bool` is one too.
pub(super) fn null_test<'a>(cx: &Context<'a>, test: Node<'a>) -> Option<NullTest<'a>> {
    let is_variable = |it: Node<'a>| {
        matches!(it.kind(), Kind::Name | Kind::MemberAccess)
            && it
                .descendants()
                .all(|it| matches!(it.kind(), Kind::Name | Kind::MemberAccess | Kind::This))
    };
    match test.null_test() {
        Some(found) => Some(found).filter(|it| is_variable(it.subject)),
        None => (is_variable(test) && cx.is_unity_object(test))
            .then_some(NullTest { subject: test, is_null: false }),
    }
}

/// Whether this mention of a variable is being tested for null.
pub(super) fn is_tested(mention: Node<'_>) -> bool {
    mention.role() == Role::Condition
        || mention.parent().is_some_and(|it| it.null_test().is_some() || is_logical(it))
}

/// The expression that throws if this one is null.
pub(super) fn dereference<'a>(cx: &Context<'a>, value: Node<'a>) -> Option<Node<'a>> {
    let parent = value.parent()?;
    let throws = match (parent.kind(), value.role()) {
        (Kind::ElementAccess | Kind::Invocation, Role::Target) => true,
        (Kind::Foreach, Role::Value) => return Some(value),
        // An unknown method may be an extension, which takes null.
        (Kind::MemberAccess, Role::Target) => match cx.symbol(parent).members() {
            [] => parent.invocation().is_none() && parent.name() != "HasValue",
            members => members.iter().all(|it| !it.is_static()),
        },
        _ => false,
    };
    (throws && !cx.type_of(value).is_value_type() && !cx.is_in_nameof(value)).then_some(parent)
}

/// A condition's outcome when `subject` is null, if that alone decides it.
pub(super) fn outcome_if_null<'a>(
    cx: &Context<'a>,
    condition: Node<'a>,
    subject: Node<'a>,
) -> Option<bool> {
    if !is_logical(condition) {
        let test = null_test(cx, condition)?;
        return cx.is_same_variable(test.subject, subject).then_some(test.is_null);
    }
    let mut parts = condition.children().map(|it| outcome_if_null(cx, it, subject));
    let first = parts.next()?;
    let Some(second) = parts.next() else { return first.map(|it| !it) };
    let decisive = Some(condition.operator() == Operator::Or);
    if first == decisive || second == decisive { decisive } else { first.and(second) }
}
