//! What a condition says about how often the code behind it runs.

use linesman_csharp::{Constant, Guard, GuardKind, Kind, Member, Node, Operator, Role, Symbol};
use linesman_unity::{Timing, Traits};
use rustc_hash::FxHashSet;

use super::pace::Pace;
use crate::{Analyzer, EdgeKind, code_of, sole_result};

/// Reads the conditions between a function or loop and a node inside it.
pub(super) struct Reading<'s, 'a> {
    pub(super) cx: &'s Analyzer<'a>,
    pub(super) node: Node<'a>,
    pub(super) scope: Node<'a>,
    /// Spares the work of telling rare from conditional, by taking both for rare.
    pub(super) only_steady: bool,
}

impl<'a> Reading<'_, 'a> {
    pub(super) fn guard(&self, guard: Guard<'a>) -> Pace {
        match guard.kind {
            GuardKind::NotNull if guard.holds => Pace::Steady,
            GuardKind::NotNull => Pace::Rare,
            GuardKind::Case => self.unless_rare(guard, false),
            // Its counter changes, but starts afresh each time.
            GuardKind::Branch if guard.owner.is(Kind::For) => self.source(guard.condition),
            GuardKind::Branch | GuardKind::EarlyExit => self.test(guard, &mut Vec::new()),
        }
    }

    /// A loop over a collection is steady, unless that is a queue which is then emptied.
    pub(super) fn source(&self, source: Node<'a>) -> Pace {
        let is_emptied = |later| self.mutated_by(later).is_some_and(|it| reads(source, it));
        if self.runs_after(source, source, is_emptied) { Pace::Rare } else { Pace::Steady }
    }

    /// `opened` are the variables whose values are being read in their place.
    fn test(&self, guard: Guard<'a>, opened: &mut Vec<Node<'a>>) -> Pace {
        let (cx, Guard { condition, holds, .. }) = (self.cx, guard);
        let parts = |part, holds, opened: &mut Vec<Node<'a>>| {
            let implied = Guard::implied_by(part, holds, guard.kind, guard.owner).into_iter();
            implied.map(|it| self.test(it, opened)).min().unwrap_or(Pace::Steady)
        };
        let usually = |outcome| if holds == outcome { Pace::Steady } else { Pace::Rare };
        if matches!(condition.operator(), Operator::And | Operator::Or) {
            // Guards that need both sides are already apart, so either side is enough here.
            let sides = condition.children().map(|it| parts(it, holds, opened));
            return sides.max().unwrap_or(Pace::Steady);
        }
        if let Some(test) = guard.null_test() {
            return if test.is_null { Pace::Rare } else { self.presence(test.subject, guard) };
        }
        if let Some((operand, outcome)) = compared_with_bool(condition) {
            return parts(operand, holds == outcome, opened);
        }
        if let Some(Constant::Bool(value)) = cx.constant(condition) {
            return usually(value);
        }
        if cx.has_trait(condition, Traits::INPUT_EDGE | Traits::DEVELOPMENT) {
            return usually(false);
        }
        if cx.has_trait(condition, Traits::USUALLY_TRUE) {
            return usually(true);
        }
        if cx.type_of(condition).derives_from("UnityEngine.Object") {
            return if holds { self.presence(condition, guard) } else { Pace::Rare };
        }
        if let Some(value) = self.local_value(condition).filter(|it| !opened.contains(it)) {
            opened.push(value);
            return parts(value, holds, opened);
        }
        self.unless_rare(guard, self.is_usual_state(guard))
    }

    /// A reference that is set is the usual case, unless code clears it again, or it is the result
    /// of a query that may find nothing.
    fn presence(&self, subject: Node<'a>, guard: Guard<'a>) -> Pace {
        let is_cleared = |it: Node<'a>| assigned_to(it).is_some_and(|value| value.is(Kind::Null));
        let is_taken = |later: Node<'a>| is_cleared(later) && reads(subject, later);
        if self.runs_after(guard.condition, guard.owner, is_taken) {
            return Pace::Rare;
        }
        let origin = self.local_value(subject).unwrap_or(subject);
        let comes_and_goes = match self.cx.symbol(origin) {
            _ if matches!(origin.kind(), Kind::As | Kind::Invocation) => true,
            Symbol::Member(member) if member.declaration().is_none() => {
                member.owner().as_type().is_value_type()
            }
            Symbol::Member(member) => self.writes_in_play(member).into_iter().any(is_cleared),
            _ => false,
        };
        if comes_and_goes { Pace::Conditional(guard.condition.id()) } else { Pace::Steady }
    }

    /// Timers, one-shot flags and change tests all change what they have just tested.
    fn unless_rare(&self, guard: Guard<'a>, is_usual: bool) -> Pace {
        if self.only_steady && !is_usual {
            return Pace::Rare;
        }
        let inputs = self.inputs(guard.condition);
        let is_input = |variable| inputs.iter().any(|&input| reads(input, variable));
        let is_occasional = inputs.iter().flat_map(|it| it.descendants()).any(|part| {
            part.operator() == Operator::Remainder
                || self.cx.has_trait(part, Traits::CLOCK)
                || guard.holds && self.cx.has_trait(part, Traits::INPUT_EDGE)
        });
        let counts = |it: Node<'a>| is_stepped(it) && is_input(it);
        let changes = |it: Node<'a>| {
            if it.is_written() { is_input(it) } else { self.mutated_by(it).is_some_and(is_input) }
        };
        let is_rare = is_occasional
            || self.scope.own_descendants().any(counts)
            || self.runs_after(guard.condition, guard.owner, changes);
        match is_usual {
            _ if is_rare => Pace::Rare,
            true => Pace::Steady,
            false => Pace::Conditional(guard.condition.id()),
        }
    }

    /// A condition, and the values of the locals, getters and one-line methods that it reads.
    fn inputs(&self, condition: Node<'a>) -> Vec<Node<'a>> {
        let (mut pending, mut inputs) = (vec![condition], FxHashSet::default());
        while let Some(input) = pending.pop() {
            let value = |it| self.local_value(it).or_else(|| sole_result(self.cx.callee(it)?));
            if inputs.insert(input) {
                pending.extend(input.descendants().filter_map(value));
            }
        }
        Vec::from_iter(inputs)
    }

    /// Whether `if (flag) return;` is passed in the usual course of a game: while the flag is as it
    /// starts, or once it has been switched for good.
    fn is_usual_state(&self, guard: Guard<'a>) -> bool {
        let is_flag = guard.kind == GuardKind::EarlyExit
            && matches!(guard.condition.kind(), Kind::Name | Kind::MemberAccess);
        let Some(flag) = is_flag.then(|| self.cx.member(guard.condition)).flatten() else {
            return false;
        };
        let passes = |value: Option<Node<'a>>| {
            value.and_then(|it| self.cx.constant(it)) == Some(Constant::Bool(guard.holds))
        };
        let initial = flag.declaration().and_then(Node::value);
        if passes(initial) || initial.is_none() && !guard.holds {
            return true;
        }
        let writes = self.writes_in_play(flag);
        !writes.is_empty() && writes.into_iter().all(|it| passes(assigned_to(it)))
    }

    /// The writes of a field or property, but for those as its object ends.
    fn writes_in_play(&self, member: Member<'a>) -> Vec<Node<'a>> {
        let is_in_play = |write: &Node<'a>| {
            let message = write.function().and_then(|it| self.cx.message_of(it));
            write.is_written() && message.is_none_or(|it| it.timing != Timing::Teardown)
        };
        let uses = member.declaration().into_iter().flat_map(|_| self.cx.references(member));
        uses.filter(is_in_play).collect()
    }

    fn local_value(&self, name: Node<'a>) -> Option<Node<'a>> {
        let is_local = name.is(Kind::Name)
            && name.role() != Role::Name
            && matches!(self.cx.symbol(name), Symbol::Local(_));
        is_local.then(|| self.cx.local_origin(name)).filter(|&origin| origin != name)
    }

    /// The collection or clock that a call changes.
    fn mutated_by(&self, call: Node<'a>) -> Option<Node<'a>> {
        let receiver = call.receiver().filter(|_| call.is(Kind::Invocation))?;
        self.cx.has_trait(call, Traits::MUTATES).then_some(receiver)
    }

    /// Whether a goal may run after a test on the way through our node, here or in the object's own
    /// methods.
    fn runs_after(
        &self,
        test: Node<'a>,
        owner: Node<'a>,
        is_goal: impl Fn(Node<'a>) -> bool,
    ) -> bool {
        let is_other_branch =
            |it: &Node<'a>| matches!(it.role(), Role::Then | Role::Else) && !it.contains(self.node);
        let skipped: Vec<_> = owner.children().filter(is_other_branch).collect();
        let start = if self.scope.contains(test) { test } else { owner }.span().start;
        let later = || {
            self.scope.own_descendants().filter(|&it| {
                it.span().start >= start && !skipped.iter().any(|branch| branch.contains(it))
            })
        };
        let is_own = |site: Node<'a>| {
            site.is(Kind::Invocation) && site.receiver().is_none_or(|it| it.is(Kind::This))
        };
        let callees = || {
            let calls = later().filter(|&it| is_own(it));
            self.cx.functions_run_by(calls, EdgeKind::PLAIN, is_own)
        };
        later().any(&is_goal) || callees().into_iter().flat_map(code_of).any(&is_goal)
    }
}

/// The `a` of `a == false`, with the value that it has when the comparison holds.
fn compared_with_bool(condition: Node<'_>) -> Option<(Node<'_>, bool)> {
    let is_equal = match condition.operator() {
        Operator::Equal => true,
        Operator::NotEqual => false,
        _ => return None,
    };
    let literal = condition.right().filter(|it| it.is(Kind::Bool))?;
    Some((condition.left()?, (literal.text() == "true") == is_equal))
}

/// Whether an expression names a variable, or the collection that it is an item of.
fn reads(expression: Node<'_>, variable: Node<'_>) -> bool {
    let indexed = variable.target().filter(|_| variable.is(Kind::ElementAccess));
    let wanted = indexed.unwrap_or(variable).name();
    expression.descendants().any(|it| it.is(Kind::Name) && it.name() == wanted)
}

/// The value that `=` gives this variable.
fn assigned_to(variable: Node<'_>) -> Option<Node<'_>> {
    let is_target = variable.role() == Role::Left;
    variable.parent().filter(|it| is_target && it.operator() == Operator::Assign)?.right()
}

/// For the `timer` of `timer -= Time.deltaTime`, and the `count` of `count++`.
fn is_stepped(variable: Node<'_>) -> bool {
    use Operator::{Add, Decrement, Increment, Subtract};
    let steps = |it: Node<'_>| {
        matches!(it.operator(), Add | Subtract | Increment | Decrement) && it.role() != Role::Update
    };
    variable.is_written() && variable.parent().is_some_and(steps)
}
