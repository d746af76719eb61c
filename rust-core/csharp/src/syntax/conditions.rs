//! What the outcome of a test says, from its syntax alone.

use crate::{Kind, Node, Operator, Role};

/// A condition with the outcome that leads to the guarded node. `!` is folded into `holds`, and
/// `a && b` that holds (or `a || b` that does not) is two guards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guard<'a> {
    pub condition: Node<'a>,
    pub holds: bool,
    pub kind: GuardKind,
    /// The `if`, loop, operator or `case` that tests it.
    pub owner: Node<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuardKind {
    /// The node is inside a branch, a loop's body, or the right side of `&&` or `||`.
    Branch,
    /// An earlier `if` left the block otherwise.
    EarlyExit,
    /// The node is in a `case` or an arm. `condition` is the value that is switched on.
    Case,
    /// The node is after `?.` (`holds`), or after `??` or `??=` (not `holds`). `condition` is the
    /// value before the operator.
    NotNull,
}

/// `subject == null`, in any spelling.
#[derive(Clone, Copy, Debug)]
pub struct NullTest<'a> {
    pub subject: Node<'a>,
    /// Whether the subject is null when the test holds.
    pub is_null: bool,
}

impl<'a> Guard<'a> {
    /// What a test with this outcome says of its parts.
    pub fn implied_by(
        condition: Node<'a>,
        holds: bool,
        kind: GuardKind,
        owner: Node<'a>,
    ) -> Vec<Self> {
        let (mut guards, mut pending) = (Vec::new(), vec![(condition, holds)]);
        while let Some((condition, holds)) = pending.pop() {
            match (condition.kind(), condition.operator(), holds) {
                (Kind::Prefix, Operator::Not, _) => {
                    pending.extend(condition.value().map(|it| (it, !holds)))
                }
                (Kind::Binary, Operator::And, true) | (Kind::Binary, Operator::Or, false) => {
                    pending.extend(condition.children().map(|operand| (operand, holds)));
                }
                _ => guards.push(Self { condition, holds, kind, owner }),
            }
        }
        guards
    }

    /// What the guard says about null, for the guarded node.
    pub fn null_test(self) -> Option<NullTest<'a>> {
        match self.kind {
            GuardKind::Case => None,
            GuardKind::NotNull => Some(NullTest { subject: self.condition, is_null: !self.holds }),
            GuardKind::Branch | GuardKind::EarlyExit => {
                let test = self.condition.null_test()?;
                Some(NullTest { is_null: test.is_null == self.holds, ..test })
            }
        }
    }
}

impl<'a> Node<'a> {
    /// For `x == null`, `null != x`, `x is null`, `x is not null` and `x is { }`.
    pub fn null_test(self) -> Option<NullTest<'a>> {
        if self.is(Kind::Is) {
            let (mut pattern, mut negated) = (self.child(Role::Pattern)?, false);
            while pattern.is(Kind::NotPattern) {
                (pattern, negated) = (pattern.value()?, !negated);
            }
            let matches_null = match pattern.kind() {
                Kind::ConstantPattern if pattern.value()?.is(Kind::Null) => true,
                Kind::RecursivePattern if pattern.children().all(|it| it.role() == Role::Name) => {
                    false
                }
                _ => return None,
            };
            return Some(NullTest { subject: self.value()?, is_null: matches_null != negated });
        }
        if !self.is(Kind::Binary)
            || !matches!(self.operator(), Operator::Equal | Operator::NotEqual)
        {
            return None;
        }
        let (left, right) = (self.left()?, self.right()?);
        let subject =
            if right.is(Kind::Null) { left } else { left.is(Kind::Null).then_some(right)? };
        Some(NullTest { subject, is_null: self.operator() == Operator::Equal })
    }

    /// Whether this statement certainly ends in a jump, and so never reaches the one after it.
    pub fn always_exits(self) -> bool {
        let exits = |role| self.child(role).is_some_and(Self::always_exits);
        match self.kind() {
            Kind::Return | Kind::Throw | Kind::Break | Kind::Continue | Kind::Goto => true,
            Kind::Yield => self.value().is_none(),
            Kind::Block => self.statements().any(Self::always_exits),
            Kind::If => exits(Role::Else) && exits(Role::Then),
            Kind::Using | Kind::Lock | Kind::Scoped | Kind::Catch => exits(Role::Body),
            Kind::Try => exits(Role::Body) && self.children_of(Kind::Catch).all(Self::always_exits),
            _ => false,
        }
    }
}
