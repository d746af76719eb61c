use std::iter::successors;

use linesman_analysis::{EdgeKind, is_on_self};

use super::subscriber::{Subscriber, TEARDOWN};
use super::wiring::{self, Change, Wiring};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "subscription-piles-up",
    title: "Handler is added again each time",
    category: Category::Correctness,
    severity: Severity::Minor,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        An event keeps every handler that it is given. A method that subscribes each time a menu opens
        or a key is pressed, and never unsubscribes, leaves one more behind on each run. The third
        click then buys three swords, two of them with the values of earlier runs.

        Scope: It is reported when the publisher is the same on each run, and the method is run by an event
        or by a message that recurs.",
    flagged_example: "
        public UnityEngine.UI.Button buy;
        void OnTriggerEnter(Collider shop) { buy.onClick.AddListener(() => print(shop)); }",
    clean_example: "
        public UnityEngine.UI.Button buy;
        void OnTriggerEnter(Collider shop)
        {
            buy.onClick.RemoveAllListeners();
            buy.onClick.AddListener(() => print(shop));
        }",
    check: Check::Nodes(wiring::KINDS, check),
};

const SETUP: &[&str] = &["Awake", "OnEnable", "Start", "Reset", "OnValidate"];

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    let subscription = Wiring::of(cx, node).filter(|it| it.change == Change::Add)?;
    let subscriber = Subscriber::around(cx, node).filter(|it| it.is_component())?;
    let is_late = |it: Node<'a>| subscriber.cx.triggers(it).are_among(TEARDOWN);
    if !has_fixed_publisher(subscriber, subscription)
        || !subscriber.removals_of(subscription).into_iter().all(is_late)
        || subscriber.may_be_removed_elsewhere(subscription)
        || subscriber.has_part_in_mistake(subscription)
    {
        return None;
    }
    // A flag or a null test is how code runs once.
    let may_recur = |site: Node<'a>| {
        let is_latch =
            |it: Node<'a>| it.is(Kind::Name) || it.null_test().is_some_and(|it| it.is_null);
        (site == node || is_on_self(site))
            && !cx.guards(site).iter().any(|it| is_latch(it.condition))
    };
    let origin =
        cx.search_callers(node, EdgeKind::PLAIN, may_recur, |it| recurs(subscriber, it))?.origin();
    // These two have rules of their own.
    if cx.every_frame(node).is_some() || subscriber.publisher(subscription.event).is_some() {
        return None;
    }
    let (handler, event) = (subscription.handler_phrase(), subscription.event_name());
    let message = format!(
        "Each run of `{}` adds {handler} to `{event}` again, and the earlier ones stay.",
        origin.name()
    );
    let suggestion = "Subscribe once, or remove the earlier handler first.";
    Some(
        Fault::new(subscription.whole(), message, suggestion).with_evidence(origin, "This recurs."),
    )
}

/// Whether the event is reached through a field that is set only as the component starts.
fn has_fixed_publisher<'a>(subscriber: Subscriber<'_, 'a>, subscription: Wiring<'a>) -> bool {
    let links = || successors(subscription.event.receiver(), |it| it.receiver());
    let field = links().last().and_then(|it| subscriber.cx.member(it));
    let is_set_later =
        |it: Node<'a>| it.is_written() && !subscriber.cx.triggers(it).are_among(SETUP);
    links().count() == 1
        && field.is_some_and(|field| {
            field.declaration().is_some_and(|it| it.is(Kind::Declarator))
                && !subscriber.cx.references(field).into_iter().any(is_set_later)
        })
}

/// For a recurring message, and for a handler that the class adds and never removes on its own.
fn recurs<'a>(subscriber: Subscriber<'_, 'a>, function: Node<'a>) -> bool {
    if let Some(message) = subscriber.cx.message_of(function) {
        return !SETUP.iter().chain(TEARDOWN).any(|it| *it == message.name);
    }
    let uses = subscriber.mentions(function.name()).into_iter();
    let wirings = Vec::from_iter(uses.filter_map(|it| Wiring::with_handler(subscriber.cx, it)));
    let is_one_shot =
        |it: &Wiring<'a>| it.change == Change::Remove && it.node.function() == Some(function);
    function.is(Kind::Method) && !wirings.is_empty() && !wirings.iter().any(is_one_shot)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn with_buttons(code: &str) -> String {
        format!("public UnityEngine.UI.Button open, buy; bool isWired; void Buy() {{}}\n{code}")
    }

    #[test]
    fn an_event_or_a_key_press_repeats_the_subscription() {
        for code in [
            "void Start() { open.onClick.AddListener(Open); } void Open() { [|buy.onClick.AddListener(Buy)|]; }",
            "void Update() { if (Input.GetKeyDown(KeyCode.E)) Open(); }
            void Open() { void Sell() {} [|buy.onClick.AddListener(Sell)|]; }",
        ] {
            flagged(&RULE, &with_buttons(code));
        }
    }

    #[test]
    fn code_that_runs_once_or_has_a_new_publisher_is_clean() {
        for code in [
            "void Start() { Wire(); } void Wire() { buy.onClick.AddListener(Buy); }",
            "public void Wire() { buy.onClick.AddListener(Buy); }",
            "void OnMouseDown() { if (!isWired) buy.onClick.AddListener(Buy); isWired = true; }",
            "void OnMouseDown() { buy = Instantiate(open); buy.onClick.AddListener(Buy); }",
            "void OnMouseDown() { buy.onClick.AddListener(Sell); } void Sell() { buy.onClick.RemoveListener(Sell); }",
            "void Update() { buy.onClick.AddListener(Buy); }",
        ] {
            clean(&RULE, &with_buttons(code));
        }
    }
}
