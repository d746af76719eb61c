#[cfg(test)]
mod tests;

use std::iter::successors;

use linesman_analysis::Holder;
use linesman_csharp::Modifiers;

use super::outliving::Outliving;
use super::registration;
use super::subscriber::Subscriber;
use super::wiring::{self, Change, Wiring, clearing_of, uses_outer_locals};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "event-never-unsubscribed",
    title: "Event is never unsubscribed",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        Unity does not take a destroyed object off the events that it listens to. A static event,
        an asset or a persistent manager keeps the object in memory and goes on calling its
        handler, which throws a `MissingReferenceException` as soon as it touches the object. Each
        scene load adds another such listener. Remove the handler in `OnDisable` or `OnDestroy`.

        Scope: The finding is major when code destroys the listener or unloads its scene, the event
        outlives that, and the handler then throws. It is minor when the handler only repeats its
        work, when the game is not at hand, or when the class removes its other handlers from the
        same publisher. A listener that nothing ends is not reported. A plain class is checked if it
        has a `Dispose`, or removes its other handlers. A project's own `Subscribe` or `Register`
        method counts too, if it has an opposite.",
    flagged_example: "
        void OnEnable() { Application.focusChanged += OnFocus; }
        void OnFocus(bool hasFocus) { gameObject.SetActive(hasFocus); }",
    clean_example: "
        void OnEnable() { Application.focusChanged += OnFocus; }
        void OnDisable() { Application.focusChanged -= OnFocus; }
        void OnFocus(bool hasFocus) { gameObject.SetActive(hasFocus); }",
    check: Check::Nodes(wiring::KINDS, check),
};

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    match Wiring::of(cx, node) {
        Some(wiring) => never_removed(cx, wiring),
        None => registration::never_undone(cx, node),
    }
}

fn never_removed<'a>(cx: &Context<'a>, subscription: Wiring<'a>) -> Option<Fault<'a>> {
    let node = Some(subscription.node).filter(|_| subscription.change == Change::Add)?;
    let subscriber = Subscriber::around(cx, node).filter(|it| it.may_have_end())?;
    if is_ended(subscriber, subscription) {
        return None;
    }
    let precedent = subscriber.precedent(subscription);
    let is_held = holds_subscriber(cx, subscription.handler);
    if !is_held && precedent.is_none() && !is_added_by_each_object(subscriber, subscription) {
        return None;
    }
    let teardown = subscriber.teardown_for(subscription, precedent)?;
    let publisher = subscriber.publisher(subscription.event).or_else(|| {
        precedent.filter(|_| !subscriber.owns_publisher(subscription.event)).map(|_| Holder::Shared)
    })?;
    if cx.refers_to(subscription.event, "UnityEditor.EditorApplication.delayCall")
        || subscriber.may_be_removed_elsewhere(subscription)
        || subscriber.has_part_in_mistake(subscription)
        || is_cleared_by_publisher(cx, subscription.event)
        || is_never_raised(cx, subscription.event)
    {
        return None;
    }
    let outliving = subscriber.outliving(publisher, subscription.handler, precedent.is_some())?;
    let mut fault = outliving.show(describe(subscriber, subscription, &outliving, teardown));
    if subscriber.class.derives_from("UnityEngine.Object")
        || subscriber.class.members_named(teardown).next().is_some()
    {
        fault = fault.with_fix(remove_in(cx, subscription, teardown));
    }
    if let Some(removal) = precedent {
        fault = fault.with_evidence(removal, "Another handler is removed here.");
    }
    Some(fault)
}

fn is_never_raised<'a>(cx: &Context<'a>, event: Node<'a>) -> bool {
    cx.storage(event).is_some_and(|it| cx.references(it).into_iter().all(Node::is_written))
}

/// A handler that holds no object does no harm once, but each new component adds it again.
fn is_added_by_each_object<'a>(subscriber: Subscriber<'_, 'a>, subscription: Wiring<'a>) -> bool {
    let is_own_code =
        subscription.handler.is(Kind::Lambda) || subscription.has_method_handler(subscriber.cx);
    is_own_code && subscriber.is_component() && subscriber.removals_of(subscription).is_empty() && {
        let triggers = subscriber.cx.triggers(subscription.node);
        triggers.are_among(&["Awake", "OnEnable", "Start"]) && !triggers.is_conditional
    }
}

/// Whether the delegate refers to this object, or to one of the scene's that a local holds.
fn holds_subscriber<'a>(cx: &Context<'a>, handler: Node<'a>) -> bool {
    let is_own_member = |it: Node<'a>| {
        it.receiver().is_none_or(|receiver| receiver.is(Kind::This))
            && cx.symbol(it).members().first().is_some_and(|member| !member.is_static())
    };
    let handler = match cx.symbol(handler) {
        Symbol::Local(function) if function.is(Kind::LocalFunction) => function,
        _ if handler.is(Kind::Lambda) => handler,
        _ => return is_own_member(handler),
    };
    handler.descendants().any(|node| match node.kind() {
        Kind::This | Kind::Base => true,
        Kind::Name if node.role() != Role::Name => match cx.symbol(node) {
            Symbol::Local(local) => !handler.contains(local) && cx.is_unity_object(node),
            _ => is_own_member(node),
        },
        _ => false,
    })
}

/// A removal just before the subscription only keeps this object from being added twice.
fn is_ended<'a>(subscriber: Subscriber<'_, 'a>, subscription: Wiring<'a>) -> bool {
    let block = |node: Node<'a>| node.statement()?.parent().map(|it| (it.file(), it.span()));
    subscriber.removals_of(subscription).into_iter().any(|removal| {
        let is_just_before = block(removal) == block(subscription.node)
            && removal.span().end <= subscription.node.span().start
            && removal.operator() != Operator::Assign;
        !is_just_before
    })
}

/// A reset as the game starts does nothing for the scenes that come and go after it.
fn is_cleared_by_publisher<'a>(cx: &Context<'a>, event: Node<'a>) -> bool {
    let Some(member) = cx.member(event).filter(|it| it.declaration().is_some()) else {
        return false;
    };
    let mut clearings = cx.references(member).into_iter().filter_map(clearing_of);
    clearings.any(|clearing| {
        clearing.function().is_some_and(|function| {
            let at_start = "UnityEngine.RuntimeInitializeOnLoadMethodAttribute";
            !function.is(Kind::Constructor) && cx.attribute(function, at_start).is_none()
        })
    })
}

fn describe<'a>(
    subscriber: Subscriber<'_, 'a>,
    subscription: Wiring<'a>,
    outliving: &Outliving<'a>,
    teardown: &str,
) -> Fault<'a> {
    let (event, handler) = (subscription.event_name(), subscription.handler_phrase());
    let message =
        format!("Nothing removes {handler} from `{event}`. {}", outliving.describe(subscriber));
    let suggestion = match subscription.handler.kind() {
        Kind::Lambda => format!("Make the lambda a method, and unsubscribe it in `{teardown}`."),
        _ => format!("Unsubscribe in `{teardown}`."),
    };
    let mut fault = Fault::new(subscription.whole(), message, suggestion);
    if let Some(declaration) =
        subscriber.cx.member(subscription.event).and_then(|it| it.declaration())
    {
        fault = fault.with_evidence(declaration, "The event is declared here.");
    }
    if let Some(method) = subscriber.class.members_named(teardown).find_map(|it| it.declaration()) {
        fault = fault.with_evidence(method, format!("`{teardown}` does not remove the handler."));
    }
    fault
}

fn remove_in<'a>(cx: &Context<'a>, subscription: Wiring<'a>, teardown: &str) -> Option<Patch> {
    let whole = subscription.whole();
    let is_static = whole.member_declaration()?.modifiers().contains(Modifiers::STATIC);
    if subscription.handler.is(Kind::Lambda) || is_static || uses_outer_locals(cx, whole) {
        return None;
    }
    let (span, opposite) = subscription.reversal()?;
    let start = whole.span().start;
    let mut removal = whole.text().to_owned();
    removal.replace_range(Span::new(span.start - start, span.end - start).range(), opposite);
    // Objects are destroyed in no set order, so the publisher may be gone first.
    let owners = successors(subscription.event.receiver(), |it| it.receiver());
    let may_be_gone = |&it: &Node<'a>| cx.member(it).is_some() && cx.is_unity_object(it);
    let owners = owners.filter(|_| whole == subscription.node).filter(may_be_gone);
    let mut tests: Vec<_> = owners.map(|it| format!("{} != null", it.text())).collect();
    tests.reverse();
    let statement = match tests[..] {
        [] => format!("{removal};"),
        _ => format!("if ({}) {removal};", tests.join(" && ")),
    };
    Patch::new(Safety::Review, format!("Unsubscribe in {teardown}"))
        .add_to_message(cx, whole, teardown, &statement)
}
