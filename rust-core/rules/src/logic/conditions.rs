//! Takes conditions apart into their tests.

use linesman_csharp::view::View;
use linesman_unity::Traits;

use crate::prelude::*;

/// The condition of a statement, or a comparison or an expression of `&&` and `||` that is not one.
/// So each test of a script is in one condition.
#[derive(Clone, Copy)]
pub(super) struct Condition<'a>(pub(super) Node<'a>);

impl<'a> View<'a> for Condition<'a> {
    const KINDS: &'static [Kind] =
        &[Kind::If, Kind::While, Kind::Do, Kind::For, Kind::Conditional, Kind::Binary];

    fn of(node: Node<'a>) -> Option<Self> {
        if !node.is(Kind::Binary) {
            return node.condition().map(Self);
        }
        let whole =
            (node.is_logical() || node.operator().is_comparison()).then(|| Self::around(node))?;
        let first = whole.0.descendants().find(|it| it.is(Kind::Binary));
        (whole.0.role() != Role::Condition && first == Some(node)).then_some(whole)
    }
}

impl<'a> From<Condition<'a>> for Node<'a> {
    fn from(condition: Condition<'a>) -> Self {
        condition.0
    }
}

impl<'a> Condition<'a> {
    pub(super) fn around(test: Node<'a>) -> Self {
        Self(test.ancestors().take_while(|it| it.is_logical()).last().unwrap_or(test))
    }

    pub(super) fn tests(self) -> Vec<Node<'a>> {
        leaves(self.0, Node::is_logical)
    }

    /// The code that runs only when it has this outcome, if it is that of an `if` or a `?:`.
    pub(super) fn branch(self, holds: bool) -> Option<Node<'a>> {
        let owner = self.0.parent().filter(|_| self.0.role() == Role::Condition)?;
        owner.child(if holds { Role::Then } else { Role::Else })
    }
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

/// Whether a test is part of an assertion or a unit test, where the obvious is stated on purpose.
pub(super) fn is_asserted<'a>(cx: &Context<'a>, test: Node<'a>) -> bool {
    let mut around = test.self_and_ancestors().take_while(|it| !it.kind().is_statement());
    around.any(|it| {
        cx.has_trait(it, Traits::STRIPPED)
            || it.is(Kind::Invocation) && cx.project.is_test(it.file())
    })
}

/// Whether the code does more than report a problem and give up, as a needless precaution does.
pub(super) fn does_work<'a>(cx: &Context<'a>, code: Node<'a>) -> bool {
    code.own_views::<ExpressionStatement>().any(|it| !cx.has_trait(it.expression, Traits::LOGS))
}

/// The declarators in the head of a `for`.
pub(super) fn counters(repeat: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    repeat
        .view::<For>()
        .into_iter()
        .flat_map(For::initializers)
        .flat_map(|it| it.children_of(Kind::Declarator))
}
