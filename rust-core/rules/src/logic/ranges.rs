//! The values that an expression can have, by its type and its form alone.

use linesman_csharp::{MemberKind, Type, TypeKind};

use super::claims::compares;
use super::conditions::{measured, readings};
use crate::prelude::*;

const SMALL_TYPES: [(&str, f64, f64); 6] = [
    ("byte", 0.0, 255.0),
    ("sbyte", -128.0, 127.0),
    ("short", -32_768.0, 32_767.0),
    ("ushort", 0.0, 65_535.0),
    ("uint", 0.0, f64::INFINITY),
    ("ulong", 0.0, f64::INFINITY),
];

/// How the library's methods begin that return a list of what they find.
const LISTERS: [&str; 8] = [
    "GetComponents",
    "FindObjects",
    "FindGameObjectsWithTag",
    "RaycastAll",
    "LoadAll",
    "GetFiles",
    "FindAll",
    "Where",
];

/// A comparison's only possible outcome, and the reason as a clause.
pub(super) struct Settled {
    pub(super) outcome: bool,
    pub(super) reason: String,
    /// Whether such a test is often just caution, and harmless.
    pub(super) is_caution: bool,
}

pub(super) fn settled<'a>(cx: &Context<'a>, test: Node<'a>) -> Option<Settled> {
    readings(test)?.into_iter().find_map(|(value, operator, bound)| {
        let differs = operator == Operator::NotEqual;
        let is_equality = differs || operator == Operator::Equal;
        let (outcome, reason, is_caution) = if bound.is(Kind::Null) && gives_empty(cx, value) {
            let call = cx.sole_value(value).unwrap_or(value);
            let reason = format!("`{}` gives an empty result, and never null", call.name());
            (differs, reason, !cx.type_of(value).is("string"))
        } else if bound.is(Kind::Null) {
            let ty = Some(cx.type_of(value)).filter(is_never_null)?;
            (differs, format!("`{ty}` is a value type, and never null"), true)
        } else if bound.name() == "NaN" && cx.type_of(bound).is_floating_point() {
            (differs, "NaN is not equal to anything, itself included".into(), false)
        } else if is_equality && matches!(value.operator(), Operator::BitAnd | Operator::BitOr) {
            let mask = value.children().find_map(|it| cx.constant(it)?.as_int())?;
            let wanted = cx.constant(bound)?.as_int()?;
            let is_and = value.operator() == Operator::BitAnd;
            let stray = if is_and { wanted & !mask } else { mask & !wanted };
            (stray != 0 && cx.constant(value).is_none()).then_some(())?;
            (differs, format!("`{}` cannot be {wanted}", excerpt(value)), false)
        } else {
            let is_written_out = bound.value().unwrap_or(bound).kind().is_literal();
            let limit = is_written_out.then(|| cx.constant(bound)?.as_number())??;
            let (low, high, is_caution) = range_of(cx, value)?;
            let outcome = compares(low, operator, limit);
            let agree = |it: f64| compares(it, operator, limit) == outcome;
            (agree(high) && agree(limit.clamp(low, high))).then_some(())?;
            let range = if high.is_finite() {
                format!("from {low} to {high}")
            } else {
                "never negative".into()
            };
            (outcome, format!("`{}` is {range}", excerpt(value)), is_caution)
        };
        Some(Settled { outcome, reason, is_caution })
    })
}

/// Whether the value comes from a method that says "none" with an empty result, and nothing asks
/// whether it is empty.
fn gives_empty<'a>(cx: &Context<'a>, value: Node<'a>) -> bool {
    let is_never_null = |call: Node<'a>| {
        call.is(Kind::Invocation)
            && (cx.refers_to(call, "UnityEngine.PlayerPrefs.GetString")
                && call.argument(1).is_none()
                || LISTERS.iter().any(|it| call.name().starts_with(it))
                    && cx
                        .call(call)
                        .and_then(|it| it.owner())
                        .is_some_and(|it| it.in_library().is_some()))
    };
    let Symbol::Local(local) = cx.symbol(value) else { return is_never_null(value) };
    // A loop over nothing is as good as a test.
    let minds_emptiness = |used: Node<'a>| {
        used.parent().is_some_and(|it| {
            it.is(Kind::Foreach)
                || matches!(it.name(), "Length" | "Count" | "Any")
                || matches!(it.kind(), Kind::Binary | Kind::Argument)
                    && it.null_test().is_none()
                    && it
                        .parent()
                        .is_some_and(|it| it.is(Kind::Binary) || it.name().starts_with("IsNull"))
        })
    };
    local.value().is_some_and(is_never_null)
        && cx.sole_value(value).is_some()
        && !cx.local_uses(local).into_iter().any(minds_emptiness)
}

/// The ends of the range, and whether it comes from a declared type, which may change one day.
fn range_of<'a>(cx: &Context<'a>, value: Node<'a>) -> Option<(f64, f64, bool)> {
    if value.is(Kind::Binary) && value.operator() == Operator::Remainder {
        let divisor = value.right().filter(|it| it.is(Kind::Integer))?;
        let most = cx.constant(divisor)?.as_number()? - 1.0;
        return (most >= 0.0 && cx.type_of(value).is_integer()).then_some((-most, most, false));
    }
    let is_unsigned = measured(value).is_some()
        || matches!(value.name(), "Abs" | "Distance" | "magnitude" | "sqrMagnitude");
    if is_unsigned && cx.member(value).is_some_and(|it| it.owner().in_library().is_some()) {
        return Some((0.0, f64::INFINITY, false));
    }
    if cx.refers_to(value, "UnityEngine.Random.Range") && cx.type_of(value).is("int") {
        let bound = |position| value.argument(position).filter(|it| it.is(Kind::Integer));
        let bound = |position| cx.constant(bound(position)?)?.as_number();
        // One that gives a single value has a rule of its own.
        return Some((bound(0)?, bound(1)? - 1.0, false)).filter(|(low, high, _)| low < high);
    }
    if cx.refers_to(value, "UnityEngine.Random.value")
        || cx.refers_to(value, "UnityEngine.Mathf.Clamp01")
    {
        return Some((0.0, 1.0, false));
    }
    let ty = cx.type_of(value);
    let &(_, low, high) = SMALL_TYPES.iter().find(|(name, ..)| ty.is(name))?;
    cx.constant(value).is_none().then_some((low, high, true))
}

/// A struct can give `== null` a meaning through an operator or a conversion of its own.
fn is_never_null(ty: &Type<'_>) -> bool {
    let Some(definition) = ty.definition() else { return false };
    let is_listed_whole = definition.in_library().is_none()
        || matches!(definition.namespace(), "System" | "UnityEngine");
    let operators = definition.members().filter(|it| {
        it.kind() == MemberKind::Conversion
            || it.kind() == MemberKind::Operator && it.name() == "=="
    });
    let mut types = operators.flat_map(|it| it.parameters().map(|it| it.ty).chain([it.ty()]));
    ty.is_kind(TypeKind::Enum)
        || ty.is_kind(TypeKind::Struct)
            && !ty.is("System.Nullable")
            && is_listed_whole
            && types.all(|it| {
                it.is_value_type() && !it.is("System.Nullable") && it.as_array().is_none()
            })
            && !definition.name().contains("Span")
}
