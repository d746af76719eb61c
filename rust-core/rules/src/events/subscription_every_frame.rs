use super::subscriber::{Subscriber, TEARDOWN};
use super::wiring::{Change, Wiring};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "subscription-every-frame",
    title: "Handler is added on every frame",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        An event keeps every handler that it is given, also the same one twice. A subscription that runs
        on every frame makes the list grow without end, and one event then calls the handler thousands
        of times.",
    flagged_example: "
        public UnityEngine.UI.Button play;
        void Update() { play.onClick.AddListener(Play); }
        void Play() { }",
    clean_example: "
        public UnityEngine.UI.Button play;
        void Start() { play.onClick.AddListener(Play); }
        void Play() { }",
    check: Check::Nodes(&[Kind::Assignment, Kind::Invocation], check),
};

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    let subscription = Wiring::of(cx, node).filter(|it| it.change == Change::Add)?;
    let chain = cx.every_frame(node)?;
    let (subscriber, function) = (Subscriber::around(cx, node)?, node.function()?);
    let may_be_new = |link: Node<'a>| {
        matches!(link.kind(), Kind::New | Kind::ElementAccess)
            || link.is(Kind::Invocation) && !link.name().starts_with("GetComponent")
            || matches!(cx.symbol(link), Symbol::Local(_))
            || link != subscription.event
                && function.descendants().any(|it| it.is_written() && it.is_same_code(link))
    };
    let is_late = |it: Node<'a>| subscriber.cx.triggers(it).are_among(TEARDOWN);
    if std::iter::successors(Some(subscription.event), |it| it.receiver()).any(may_be_new)
        || subscription.event.name() == "delayCall"
        || !subscriber.removals_of(subscription).into_iter().all(is_late)
    {
        return None;
    }
    let (handler, event) = (subscription.handler_phrase(), subscription.event_name());
    let message = format!(
        "This adds {handler} to `{event}` again {}.",
        crate::call_evidence::how_often(&chain)
    );
    Some(
        Fault::new(subscription.whole(), message, "Subscribe once, in `OnEnable` or `Start`.")
            .with_chain(&chain),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn case(code: &str) -> String {
        format!("class Subject : MonoBehaviour {{ Action done; void Go() {{ }} {code} }}")
    }

    #[test]
    fn calls_are_followed() {
        let code = "void Update() { Link(); } void Link() { [|done += Go|]; } void OnDestroy() { done -= Go; }";
        flagged(&RULE, &case(code));
    }

    #[test]
    fn what_does_not_pile_up_is_clean() {
        for code in [
            "float sum, step; void Update() { sum += step; }",
            "bool linked; void Update() { if (!linked) { done += Go; linked = true; } }",
            "void Update() { done -= Go; done += Go; }",
            "void Update() { done += Go; } void LateUpdate() { done(); done = null; }",
            "void Update() { var other = gameObject.AddComponent<Subject>(); other.done += Go; }",
        ] {
            clean(&RULE, &case(code));
        }
    }
}
