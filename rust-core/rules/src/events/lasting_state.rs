//! Which static variables a play session changes and nothing puts back.

use linesman_analysis::EdgeKind;
use linesman_csharp::{Member, MemberKind, Modifiers, TypeKind};
use linesman_unity::Timing;

use super::wiring::{Change, Wiring};
use crate::prelude::*;

const ON_ENTERING_PLAY_MODE: [&str; 5] = [
    "InitializeOnEnterPlayMode",
    "InitializeOnLoadMethod",
    "OnEnteringPlayMode",
    "OnExitingPlayMode",
    "RuntimeInitializeOnLoadMethod",
];
const GROWS: [&str; 6] = ["Add", "AddRange", "AddLast", "Enqueue", "Insert", "Push"];
/// How the methods begin that empty a collection, or show it to be a cache.
const TENDS: [&str; 7] = ["Clear", "Remove", "Dequeue", "Pop", "Try", "Contains", "Except"];

pub(super) struct Lasting<'a> {
    pub variable: Member<'a>,
    /// Code that changes it.
    pub change: Node<'a>,
    /// Whether it only ever moves away from its first value, so that the next session must differ.
    pub is_one_way: bool,
}

/// Of a field's or an event's declarator, or of a property.
pub(super) fn is_static_variable(declaration: Node<'_>) -> bool {
    let is_automatic = || {
        declaration.body().is_none()
            && declaration.children_of(Kind::Accessor).all(|it| it.body().is_none())
    };
    declaration.whole_declaration().modifiers().contains(Modifiers::STATIC)
        && (declaration.is(Kind::Declarator) || declaration.is(Kind::Property) && is_automatic())
}

pub(super) fn lasting<'a>(cx: &Context<'a>, variable: Member<'a>) -> Option<Lasting<'a>> {
    let mut uses = cx.references(variable);
    uses.retain(|it| !it.function().is_some_and(is_static_constructor));
    let ty = variable.ty();
    let (change, is_one_way) =
        if variable.kind() == MemberKind::Event || ty.is_kind(TypeKind::Delegate) {
            (kept_subscription(cx, &uses)?, true)
        } else if ty.is_value_type() || ty.is("string") {
            changed_value(cx, variable, &uses)?
        } else if ty.derives_from("System.Collections.IEnumerable") {
            (growth(&uses)?, true)
        } else {
            // A destroyed object equals null, and a plain one is mostly a cache or a service.
            return None;
        };
    Some(Lasting { variable, change, is_one_way })
}

fn is_static_constructor(function: Node<'_>) -> bool {
    function.is(Kind::Constructor) && function.modifiers().contains(Modifiers::STATIC)
}

/// A component's own subscriptions are `event-never-unsubscribed`'s concern.
fn kept_subscription<'a>(cx: &Context<'a>, uses: &[Node<'a>]) -> Option<Node<'a>> {
    let writes = uses.iter().filter(|it| it.is_written());
    let added = writes.map(|it| Wiring::of(cx, it.parent()?).filter(|it| it.change == Change::Add));
    let is_in_component = |node| {
        let class = cx.program().enclosing_type(node);
        class.is_some_and(|it| it.derives_from("UnityEngine.MonoBehaviour"))
    };
    let added: Vec<_> = added.collect::<Option<_>>()?;
    added.into_iter().map(|it| it.node).find(|&it| !is_in_component(it))
}

fn growth<'a>(uses: &[Node<'a>]) -> Option<Node<'a>> {
    let calls = || uses.iter().filter_map(|it| it.parent()?.invocation());
    let is_tended = calls().any(|call| TENDS.iter().any(|it| call.name().starts_with(it)));
    let is_handed_on = |it: &Node<'_>| it.parent().is_some_and(|it| it.is(Kind::Argument));
    if is_tended || uses.iter().any(|it| it.is_written() || is_handed_on(it)) {
        return None;
    }
    calls().find(|call| GROWS.contains(&call.name()))
}

fn changed_value<'a>(
    cx: &Context<'a>,
    variable: Member<'a>,
    uses: &[Node<'a>],
) -> Option<(Node<'a>, bool)> {
    let writes =
        Vec::from_iter(uses.iter().filter(|it| it.is_written()).filter_map(|it| it.parent()));
    let is_plain = |it: &Node<'_>| it.operator() == Operator::Assign;
    let value = |write: &Node<'a>| cx.constant(write.right()?);
    let first = *writes.first()?;
    let first_value = variable.declaration()?.value();
    let is_latch = variable.ty().is("bool")
        && first_value.is_none_or(|it| it.text() == "false")
        && writes.iter().all(|it| is_plain(it) && it.right().is_some_and(|it| it.text() == "true"));
    if is_latch {
        // One that guards the setting up of other statics, or a warning, is as lasting as they are.
        let guards_itself = |write: &Node<'a>| {
            cx.guards(*write).iter().any(|it| it.condition.name() == variable.name())
        };
        return (!writes.iter().all(guards_itself)).then_some((first, true));
    }
    let is_reset = |it: &Node<'a>| is_plain(it) && runs_between_sessions(cx, *it);
    // `id = next++` only needs numbers that differ.
    let is_statement = |it: &Node<'_>| {
        it.parent().is_some_and(|it| it.is(Kind::ExpressionStatement) || it.is_function())
    };
    let is_scratch = writes.iter().all(|it| is_plain(it) && value(it).is_none());
    if is_scratch || writes.iter().any(is_reset) || !writes.iter().all(is_statement) {
        return None;
    }
    let is_one_way = !is_plain(&first) && writes.iter().all(|it| it.operator() == first.operator());
    let is_balanced = !is_one_way && !writes.iter().any(is_plain);
    (!is_balanced).then_some((first, is_one_way))
}

/// Whether the code runs as a session or one of its objects starts or ends.
fn runs_between_sessions<'a>(cx: &Context<'a>, code: Node<'a>) -> bool {
    let is_origin = |function: Node<'a>| {
        let message = cx.message_of(function);
        message.is_some_and(|it| matches!(it.timing, Timing::Setup | Timing::Teardown))
            || function
                .attributes()
                .any(|it| ON_ENTERING_PLAY_MODE.contains(&it.name().trim_end_matches("Attribute")))
            || function.parameters().any(|it| cx.type_of(it).is("UnityEditor.PlayModeStateChange"))
    };
    cx.search_callers(code, EdgeKind::IMMEDIATE | EdgeKind::COROUTINE, |_| true, is_origin)
        .is_some()
}
