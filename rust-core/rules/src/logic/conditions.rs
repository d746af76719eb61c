//! Takes conditions apart into their tests.

use crate::prelude::*;

/// The nodes that `tests_of` reads.
pub(super) const CONDITIONS: &[Kind] =
    &[Kind::If, Kind::While, Kind::Do, Kind::For, Kind::Conditional, Kind::Binary];

/// Members that give another value each time.
const RESTLESS: [&str; 9] = [
    "Random",
    "Now",
    "UtcNow",
    "realtimeSinceStartup",
    "Elapsed",
    "ElapsedMilliseconds",
    "ElapsedTicks",
    "TickCount",
    "IsCancellationRequested",
];

pub(super) fn is_logical(node: Node<'_>) -> bool {
    match node.kind() {
        Kind::Binary => matches!(node.operator(), Operator::And | Operator::Or),
        kind => kind == Kind::Prefix && node.operator() == Operator::Not,
    }
}

/// The largest expression of `&&`, `||` and `!` that a test is part of.
pub(super) fn whole_condition(test: Node<'_>) -> Node<'_> {
    test.ancestors().take_while(|&it| is_logical(it)).last().unwrap_or(test)
}

/// The tests in a statement's condition, or in an expression of `&&` and `||` that is not one.
/// So each test of a script is given once.
pub(super) fn tests_of(node: Node<'_>) -> Vec<Node<'_>> {
    let is_first = |whole: Node<'_>| {
        whole.role() != Role::Condition
            && whole.descendants().find(|it| it.is(Kind::Binary)).map(Node::id) == Some(node.id())
    };
    let condition = match node.kind() {
        Kind::Binary if is_logical(node) || node.operator().is_comparison() => {
            Some(node).filter(|&it| is_first(whole_condition(it)))
        }
        Kind::Binary => None,
        _ => node.condition(),
    };
    condition.map(|it| leaves(it, is_logical)).unwrap_or_default()
}

/// The operands of `a || b || c`, for that operator. Any other expression is its own operand.
pub(super) fn operands(chain: Node<'_>, operator: Operator) -> Vec<Node<'_>> {
    leaves(chain, |it| it.is(Kind::Binary) && it.operator() == operator)
}

fn leaves<'a>(root: Node<'a>, is_inner: impl Fn(Node<'a>) -> bool) -> Vec<Node<'a>> {
    let (mut found, mut pending) = (Vec::new(), vec![root]);
    while let Some(node) = pending.pop() {
        if is_inner(node) { pending.extend(node.children()) } else { found.push(node) }
    }
    found.reverse();
    found
}

/// Whether evaluating it twice gives the same value, with nothing run in between.
pub(super) fn is_steady(value: Node<'_>) -> bool {
    value.descendants().all(|it| match it.kind() {
        Kind::Invocation => is_question(it),
        Kind::New | Kind::NewArray | Kind::Await | Kind::Lambda => false,
        Kind::Name if RESTLESS.contains(&it.name()) => false,
        _ => !it.is_written(),
    })
}

/// By its name, a call that changes nothing.
fn is_question(call: Node<'_>) -> bool {
    let starts = ["Is", "Has", "Contains", "Equals", "Compare", "GetKey", "GetButton", "GetMouse"];
    starts.iter().any(|start| call.name().starts_with(start))
        || matches!(call.name(), "StartsWith" | "EndsWith" | "Exists" | "ToLower" | "ToUpper")
        || matches!(call.name(), "GetType" | "GetLength" | "GetComponent" | "nameof")
        || call.receiver().is_some_and(|it| matches!(it.name(), "Mathf" | "Math"))
}

/// The comparison that holds when this one does not.
pub(super) fn negated(operator: Operator) -> Operator {
    match operator {
        Operator::Equal => Operator::NotEqual,
        Operator::NotEqual => Operator::Equal,
        Operator::Less => Operator::GreaterOrEqual,
        Operator::GreaterOrEqual => Operator::Less,
        Operator::Greater => Operator::LessOrEqual,
        Operator::LessOrEqual => Operator::Greater,
        other => other,
    }
}

/// The same comparison with its sides swapped.
pub(super) fn mirrored(operator: Operator) -> Operator {
    match operator {
        Operator::Less => Operator::Greater,
        Operator::Greater => Operator::Less,
        Operator::LessOrEqual => Operator::GreaterOrEqual,
        Operator::GreaterOrEqual => Operator::LessOrEqual,
        other => other,
    }
}

/// A comparison read from each of its sides: `a < b`, then `b > a`.
pub(super) fn readings(test: Node<'_>) -> Option<[(Node<'_>, Operator, Node<'_>); 2]> {
    let operator =
        Some(test.operator()).filter(|it| it.is_comparison() && test.is(Kind::Binary))?;
    let (left, right) = (test.left()?, test.right()?);
    Some([(left, operator, right), (right, mirrored(operator), left)])
}

/// The collection whose size this is: the `a` of `a.Length`.
pub(super) fn measured(size: Node<'_>) -> Option<Node<'_>> {
    let names = ["Length", "Count", "childCount", "arraySize", "GetLength"];
    let is_filtered = size.name() == "Count" && size.argument(0).is_some();
    size.receiver().filter(|_| names.contains(&size.name()) && !is_filtered)
}

/// Whether a test is part of an assertion, where the obvious is stated on purpose.
pub(super) fn is_asserted(test: Node<'_>) -> bool {
    let asserts = |it: Node<'_>| it.name().starts_with("Assert");
    let around = test.self_and_ancestors().take_while(|it| !it.kind().is_statement());
    let mut calls = around.filter(|it| it.is(Kind::Invocation));
    calls.any(|call| asserts(call) || call.receiver().is_some_and(asserts))
}
