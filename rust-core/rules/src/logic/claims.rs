//! What one test says about a value, and whether that settles another test.

use linesman_csharp::{Constant, Guard, GuardKind};

use super::conditions::{is_steady, measured, mirrored, negated, readings};
use crate::prelude::*;

/// `subject operator bound`. A bare `bool` is compared with `true`.
#[derive(Clone)]
struct Claim<'a> {
    subject: Node<'a>,
    operator: Operator,
    bound: Bound<'a>,
}

#[derive(Clone)]
enum Bound<'a> {
    Number(f64),
    /// A string or null, which is only ever equal or not.
    Token(Constant),
    Variable(Node<'a>),
}

/// The outcome that `test` must have where the guard holds, if nothing has changed since.
pub(super) fn outcome_under<'a>(
    cx: &Context<'a>,
    guard: Guard<'a>,
    test: Node<'a>,
) -> Option<bool> {
    if !matches!(guard.kind, GuardKind::Branch | GuardKind::EarlyExit)
        || !share_a_side(guard.condition, test)
        || !is_steady(guard.condition)
        || !is_steady(test)
        || cx.constant(test).is_some()
    {
        return None;
    }
    if guard.condition.is_same_code(test) {
        return Some(guard.holds);
    }
    let known = claims(cx, guard.condition, guard.holds);
    [false, true].into_iter().find(|&outcome| {
        let opposite = claims(cx, test, !outcome);
        known.iter().any(|fact| opposite.iter().any(|it| exclude(cx, fact, it)))
    })
}

fn share_a_side<'a>(first: Node<'a>, second: Node<'a>) -> bool {
    let sides = |test: Node<'a>| readings(test).map_or([test; 2], |it| it.map(|(side, ..)| side));
    let mut own = sides(first).into_iter().filter(|it| !it.kind().is_literal());
    own.any(|own| sides(second).iter().any(|it| it.is_same_code(own)))
}

/// The test with this outcome, about each side that is not a constant.
fn claims<'a>(cx: &Context<'a>, test: Node<'a>, holds: bool) -> Vec<Claim<'a>> {
    let truth = |subject, holds: bool| Claim {
        subject,
        operator: Operator::Equal,
        bound: Bound::Number(holds.into()),
    };
    let Some(readings) = readings(test) else {
        return Vec::from_iter(cx.type_of(test).is("bool").then(|| truth(test, holds)));
    };
    let about_variables = readings.into_iter().filter(|it| cx.constant(it.0).is_none());
    let each = about_variables.map(|(subject, operator, other)| {
        let operator = if holds { operator } else { negated(operator) };
        let bound = match cx.constant(other) {
            Some(Constant::Bool(value)) if cx.type_of(subject).is("bool") => {
                return truth(subject, value == (operator == Operator::Equal));
            }
            Some(Constant::Char(character)) => Bound::Number(u32::from(character).into()),
            Some(constant) => constant.as_number().map_or(Bound::Token(constant), Bound::Number),
            None => Bound::Variable(other),
        };
        Claim { subject, operator, bound }
    });
    each.collect()
}

/// Whether the two cannot both hold.
fn exclude<'a>(cx: &Context<'a>, first: &Claim<'a>, second: &Claim<'a>) -> bool {
    // With a null operand, `<` and `>=` are both false.
    if !first.subject.is_same_code(second.subject)
        || cx.type_of(first.subject).is("System.Nullable")
    {
        return false;
    }
    let is_whole = cx.type_of(first.subject).is_integer();
    let disjoint = |own: f64, other: f64| {
        let step = if is_whole { 1.0 } else { ((own - other).abs() / 2.0).max(f64::EPSILON) };
        let samples = [own - step, own, own + step, other - step, other, other + step];
        own.abs().max(other.abs()) < f64::from(u32::MAX)
            && !samples
                .into_iter()
                .any(|it| compares(it, first.operator, own) && compares(it, second.operator, other))
    };
    let is_above =
        |it: &Claim<'a>| matches!(it.operator, Operator::Greater | Operator::GreaterOrEqual);
    match (&first.bound, &second.bound) {
        (&Bound::Number(own), &Bound::Number(other)) => disjoint(own, other),
        (Bound::Token(own), Bound::Token(other)) => disjoint(0.0, (own != other).into()),
        (&Bound::Variable(own), &Bound::Variable(other)) if own.is_same_code(other) => {
            disjoint(0.0, 0.0)
        }
        (&Bound::Variable(own), &Bound::Variable(other)) => {
            let both_equal = [first, second].iter().all(|it| it.operator == Operator::Equal);
            both_equal && are_distinct_names(cx, own, other)
                || first.operator == Operator::Less && is_above(second) && is_below(own, other)
                || second.operator == Operator::Less && is_above(first) && is_below(other, own)
        }
        // What is above a size is above zero.
        (&Bound::Number(own), &Bound::Variable(size)) => {
            measured(size).is_some() && is_above(second) && disjoint(own, 0.0)
        }
        (&Bound::Variable(size), &Bound::Number(other)) => {
            measured(size).is_some() && is_above(first) && disjoint(0.0, other)
        }
        _ => false,
    }
}

pub(super) fn compares(value: f64, operator: Operator, bound: f64) -> bool {
    match operator {
        Operator::Equal => value == bound,
        Operator::NotEqual => value != bound,
        Operator::Less => value < bound,
        Operator::LessOrEqual => value <= bound,
        Operator::Greater | Operator::GreaterOrEqual => compares(bound, mirrored(operator), value),
        _ => true,
    }
}

/// `-limit` and `limit`, or `minSpeed` and `maxSpeed`.
fn is_below(low: Node<'_>, high: Node<'_>) -> bool {
    let is_negation = low.is(Kind::Prefix) && low.operator() == Operator::Subtract;
    is_negation && low.value().is_some_and(|it| it.is_same_code(high))
        || low.text().replace("min", "max").replace("Min", "Max") == high.text()
}

/// Two members of a library's enum, whose numbers the API table may not give.
fn are_distinct_names<'a>(cx: &Context<'a>, first: Node<'a>, second: Node<'a>) -> bool {
    let owner = |it| cx.member(it).map(|member| member.owner());
    owner(first).is_some_and(|it| it.kind() == linesman_csharp::TypeKind::Enum)
        && owner(first) == owner(second)
}
