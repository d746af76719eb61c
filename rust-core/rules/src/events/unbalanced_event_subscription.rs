use linesman_analysis::{Operation, OriginKind};
use linesman_unity::Traits;

use super::subscriber::Subscriber;
use super::wiring::{self, Change, Wiring, uses_outer_locals};
use crate::prelude::*;
use crate::teardown::is_declared_below;

pub(super) static RULE: Rule = Rule {
    id: "unbalanced-event-subscription",
    title: "Subscription and removal are in unpaired messages",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        `OnEnable` and `OnDisable` run each time a component is switched on and off. `Awake`,
        `Start` and `OnDestroy` run once. A handler that `OnEnable` adds and `OnDisable` leaves is
        added again each time, and then runs several times for one event. A handler that `Start`
        adds and `OnDisable` removes is gone for good once the component has been off.

        Scope: It is reported when code switches the component, its GameObject or a parent off and on
        again. If the game is not at hand, it is minor without that.",
    flagged_example: "
        void OnEnable() { Application.lowMemory += Trim; }
        void OnDestroy() { Application.lowMemory -= Trim; }
        void Trim() { gameObject.SetActive(false); }",
    clean_example: "
        void OnEnable() { Application.lowMemory += Trim; }
        void OnDisable() { Application.lowMemory -= Trim; }
        void Trim() { gameObject.SetActive(false); }",
    check: Check::Nodes(wiring::KINDS, check),
};

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    let subscription = Wiring::of(cx, node).filter(|it| it.change == Change::Add)?;
    let subscriber = Subscriber::around(cx, node).filter(|it| it.is_component())?;
    let triggers = subscriber.cx.triggers(node);
    let fault = if triggers.are_among(&["OnEnable"]) && !triggers.is_conditional {
        added_again(subscriber, subscription)?
    } else if triggers.are_among(&["Awake", "Start"]) {
        lost(subscriber, subscription, triggers.names().next()?)?
    } else {
        return None;
    };
    if subscriber.may_be_removed_elsewhere(subscription) {
        return None;
    }
    let switch = |operation| cx.cause_of(operation, subscriber.class);
    match switch(Operation::Disable).and_then(|off| Some((off, switch(Operation::Enable)?))) {
        Some((off, on)) => {
            Some(fault.with_cause(off, "switches it off").with_cause(on, "switches it on"))
        }
        None => (!cx.is_game_known(subscriber.class)).then(|| fault.lowered_to(Severity::Minor)),
    }
}

fn added_again<'a>(subscriber: Subscriber<'_, 'a>, subscription: Wiring<'a>) -> Option<Fault<'a>> {
    let removals = subscriber.removals_of(subscription);
    let is_late = |&it: &Node<'a>| subscriber.cx.triggers(it).are_among(&["OnDestroy"]);
    if !removals.iter().all(is_late) || makes_publisher(subscriber, subscription.event) {
        return None;
    }
    let (handler, event) = (subscription.handler_phrase(), subscription.event_name());
    let message = format!(
        "`OnEnable` adds {handler} to `{event}` each time the component is enabled, and \
         `OnDisable` does not remove it, so it comes to run several times for one event."
    );
    let fault = Fault::new(subscription.whole(), message, "Unsubscribe in `OnDisable`.");
    let Some(&removal) = removals.first() else {
        // With a lasting publisher, the greater harm is that it is never unsubscribed.
        let is_reported = subscriber.publisher(subscription.event).is_some()
            || subscriber.has_part_in_mistake(subscription);
        return (!is_reported).then_some(fault);
    };
    let fix = move_removal(subscriber, subscription, removal, "OnDisable");
    Some(fault.with_evidence(removal, "It is removed only on destruction.").with_fix(fix))
}

fn lost<'a>(
    subscriber: Subscriber<'_, 'a>,
    subscription: Wiring<'a>,
    setup: &str,
) -> Option<Fault<'a>> {
    let mut removals = subscriber.twins(subscription, Change::Remove).into_iter().map(|it| it.node);
    let removal = removals.find(|&removal| {
        let triggers = subscriber.cx.triggers(removal);
        triggers.include("OnDisable") && !triggers.is_conditional
    })?;
    let is_renewal = |it: Wiring<'a>| {
        it.change == Change::Add
            && it.event.name() == subscription.event.name()
            && it.handler.name() == subscription.handler.name()
            && !subscriber.cx.triggers(it.node).are_among(&["Awake", "Start"])
    };
    if subscriber.wirings_beside(subscription).into_iter().any(is_renewal) {
        return None;
    }
    let (handler, event) = (subscription.handler_phrase(), subscription.event_name());
    let message = format!(
        "`{setup}` adds {handler} to `{event}` only once, but `OnDisable` removes it: after the \
         component is disabled and enabled again, it no longer hears the event."
    );
    let suggestion = "Unsubscribe in `OnDestroy`, or subscribe in `OnEnable`.";
    let fault = Fault::new(subscription.whole(), message, suggestion);
    let fix = move_removal(subscriber, subscription, removal, "OnDestroy");
    Some(fault.with_evidence(removal, "It is removed here on each disabling.").with_fix(fix))
}

/// Whether each `OnEnable` replaces the publisher with a new one, listeners and all.
fn makes_publisher<'a>(subscriber: Subscriber<'_, 'a>, event: Node<'a>) -> bool {
    let cx = subscriber.cx;
    let links = std::iter::successors(Some(event), |it| it.receiver())
        .take_while(|&it| !matches!(cx.symbol(it), Symbol::Type(_)));
    links.flat_map(|link| cx.origins(link)).any(|origin| {
        let is_new = origin.node.is(Kind::New) || cx.has_trait(origin.node, Traits::CREATES_OBJECT);
        let mut way = origin.via.iter().copied().chain([origin.node]).skip(1);
        is_new && way.any(|it| cx.triggers(it).include("OnEnable"))
            || origin.kind == OriginKind::Unknown && origin.node.is(Kind::Invocation)
    })
}

/// Moves a removal, with any null test around it, out of the message that it is in.
fn move_removal<'a>(
    subscriber: Subscriber<'_, 'a>,
    subscription: Wiring<'a>,
    removal: Node<'a>,
    message: &str,
) -> Option<Patch> {
    let (cx, class) = (subscriber.cx, subscriber.class);
    let function = removal.function()?;
    let body = function.body().filter(|it| it.is(Kind::Block))?;
    let statement = body.statements().find(|it| it.contains(removal))?;
    let actions = statement.descendants().filter(|it| it.is(Kind::ExpressionStatement));
    if function.type_declaration() != subscription.node.type_declaration()
        || cx.project.message(cx.member(function)?).is_none()
        || actions.count() > 1
        || uses_outer_locals(cx, statement)
    {
        return None;
    }
    let patch = Patch::new(Safety::Review, format!("Unsubscribe in {message}"));
    let is_free = class.all_members_named(message).next().is_none()
        && !is_declared_below(class, message)
        && cx.member(function)?.is_private();
    if is_free && body.statements().count() == 1 {
        return Some(patch.replace(function.name_node()?.span(), message));
    }
    let moved = statement.text().lines().map(str::trim).collect::<Vec<_>>().join(" ");
    let has_trivia = moved.contains("//") || moved.contains('#');
    patch.delete(statement).add_to_message(cx, statement, message, &moved).filter(|_| !has_trivia)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn component(messages: &str) -> String {
        format!("public UnityEngine.UI.Button ok; static Action done; void Go() {{}}\n{messages}")
    }

    #[test]
    fn a_message_that_only_removes_is_renamed() {
        for (setup, wrong, right) in
            [("OnEnable", "OnDestroy", "OnDisable"), ("Start", "OnDisable", "OnDestroy")]
        {
            let before =
                format!("void {setup}() {{ [|done += Go|]; }} void {wrong}() {{ done -= Go; }}");
            let after =
                format!("void {setup}() {{ done += Go; }} void {right}() {{ done -= Go; }}");
            fixed(&RULE, Safety::Review, &component(&before), &component(&after));
        }
    }

    #[test]
    fn a_removal_moves_with_its_null_test() {
        let before =
            "void OnEnable() { [|ok.onClick.AddListener(Go)|]; } void OnDisable() { Go(); }
            void OnDestroy() { if (ok) ok.onClick.RemoveListener(Go); Go(); }";
        let after = "void OnEnable() { ok.onClick.AddListener(Go); } void OnDisable() { if (ok) ok.onClick.RemoveListener(Go); Go(); }
            void OnDestroy() { Go(); }";
        fixed(&RULE, Safety::Review, &component(before), &component(after));
    }

    #[test]
    fn calls_are_followed_through_base_classes() {
        flagged(
            &RULE,
            "abstract class A : MonoBehaviour { void Awake() { Link(); } protected abstract void Link(); }
            class B : A {
                static Action done;
                protected override void Link() { [|done += Go|]; }
                void OnDisable() { Leave(); } void Leave() { done -= Go; } void Go() {}
            }",
        );
    }

    #[test]
    fn it_is_major_when_the_component_is_switched_off_and_on() {
        let code = component("void OnEnable() { [|ok.onClick.AddListener(() => Go())|]; }");
        assert_eq!(flagged(&RULE, &code)[0].severity, Severity::Minor);
        for switch in ["enabled = isOn", "gameObject.SetActive(isOn)"] {
            let code = format!("{code} void OnApplicationFocus(bool isOn) {{ {switch}; }}");
            assert_eq!(flagged(&RULE, &code)[0].severity, Severity::Major);
        }
    }

    #[test]
    fn a_setter_does_not_renew_the_publisher() {
        let messages = "public UnityEngine.UI.Button Ok { set => ok = value; }
            void OnEnable() { if (ok != null) [|ok.onClick.AddListener(Go)|]; }";
        flagged(&RULE, &component(messages));
    }

    #[test]
    fn pairs_that_balance_are_clean() {
        for messages in [
            "void Awake() { done += Go; } void OnDestroy() { done -= Go; }",
            "void OnEnable() { done -= Go; done += Go; } void OnDestroy() { done -= Go; }",
            "bool linked; void OnEnable() { if (linked) return; linked = true; done += Go; }
            void OnDestroy() { done -= Go; }",
            "void OnEnable() { ok.onClick.AddListener(Go); } void OnDisable() { ok.onClick.RemoveAllListeners(); }",
            "void OnEnable() { ok = Instantiate(ok); ok.onClick.AddListener(Go); }",
            "void Start() { done += Go; } void OnEnable() { if (didStart) done += Go; }
            void OnDisable() { done -= Go; }",
            "void Start() { Link(); } void Link() { done += Go; } void OnMouseUp() { Link(); } void OnDisable() { done -= Go; }",
            "bool quitting; void Start() { done += Go; } void OnDisable() { if (quitting) done -= Go; }",
            "void OnEnable() { done += Go; }",
        ] {
            clean(&RULE, &component(messages));
        }
    }
}
