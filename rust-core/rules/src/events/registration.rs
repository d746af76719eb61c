//! Handlers that are given to an event bus of the project's own, as in `Events.Subscribe(OnHit)`.

use linesman_analysis::{UseKind, is_on_self};
use linesman_csharp::{Member, MemberKind, TypeKind};

use super::subscriber::Subscriber;
use super::wiring::Change;
use crate::prelude::*;

pub(super) fn never_undone<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Fault<'a>> {
    let bus = call.receiver().filter(|_| call.is(Kind::Invocation) && !is_on_self(call))?;
    let values = || call.arguments().filter_map(Node::value);
    let (handler, method) = values().find_map(|it| Some((it, own_method(cx, it)?)))?;
    // A result may be the handle that ends it, and an owner may be watched for its end.
    let adder = *cx.symbol(call).members().first()?;
    if !adder.ty().is("void")
        || values().any(|it| cx.is_own_object(it))
        || !makes(cx, adder, Change::Add)
    {
        return None;
    }
    let name = adder.name();
    let opposite =
        adder.owner().members().find(|&it| it.name() != name && makes(cx, it, Change::Remove))?;
    let subscriber = Subscriber::around(cx, call).filter(|it| it.is_component())?;
    let publisher = subscriber.publisher(call.target()?)?;
    let is_added = |it: Node<'a>| it.ancestors().nth(1).is_some_and(|it| it.name() == name);
    let goes_elsewhere = |it: Node<'a>| it.invocation().is_none() && !is_added(it);
    let mut removals =
        subscriber.mentions(opposite.name()).into_iter().filter_map(Node::invocation);
    let names_handler = |it: Node<'a>| it.value().and_then(|it| own_method(cx, it)).is_some();
    if subscriber.mentions(method.name()).into_iter().any(goes_elsewhere)
        || removals.any(|it| !it.arguments().any(names_handler))
    {
        return None;
    }
    // The bus may drop its listeners by itself, unless this class takes others off it.
    let is_expected = !subscriber.mentions(opposite.name()).is_empty();
    let outliving = subscriber.outliving(publisher, handler, is_expected)?;
    let (handler, bus) = (excerpt(handler), excerpt(bus));
    let message =
        format!("Nothing takes `{handler}` off `{bus}`. {}", outliving.describe(subscriber));
    let fault = Fault::new(call, message, format!("Call `{}` in `OnDestroy`.", opposite.name()));
    Some(outliving.show(if is_expected { fault } else { fault.lowered_to(Severity::Minor) }))
}

/// Whether a method adds the delegate that it is given to an event or a list, or removes it.
fn makes<'a>(cx: &Context<'a>, method: Member<'a>, change: Change) -> bool {
    let (operator, calls) = match change {
        Change::Add => (Operator::Add, ["Add", "AddListener", "Combine"]),
        Change::Remove => (Operator::Subtract, ["Remove", "RemoveListener", "RemoveAll"]),
    };
    let parameters = method.function().into_iter().flat_map(Node::parameters);
    let mut delegates = parameters.filter(|&it| cx.type_of(it).is_kind(TypeKind::Delegate));
    delegates.any(|parameter| {
        cx.uses_of_value(parameter).iter().any(|used| match used.kind {
            UseKind::Argument(call) => calls.contains(&call.name()),
            _ => used.node.parent().is_some_and(|it| it.operator() == operator),
        })
    })
}

/// The instance method that an argument names without calling it.
fn own_method<'a>(cx: &Context<'a>, value: Node<'a>) -> Option<Member<'a>> {
    let is_name = matches!(value.kind(), Kind::Name | Kind::MemberAccess) && is_on_self(value);
    let class = is_name.then(|| cx.program().enclosing_type(value))??;
    class.members_named(value.name()).find(|it| it.kind() == MemberKind::Method && !it.is_static())
}

#[cfg(test)]
mod tests {
    use super::super::event_never_unsubscribed::RULE;
    use super::*;
    use crate::testing::*;

    fn with_bus(code: &str) -> String {
        format!(
            "{code} void Go() {{ enabled = false; }} void Stop() {{ Destroy(this); }} void OnMouseDown() {{ Stop(); }}
//- Assets/Bus.cs
static class Bus {{
    static Dictionary<string, Action> topics; static List<Action> jobs;
    public static void Subscribe(string topic, Action handler) {{ topics[topic] += handler; }}
    public static void Unsubscribe(string topic, Action handler) {{ topics[topic] -= handler; }}
    public static void Unsubscribe(string topic) {{ topics.Remove(topic); }}
    public static void Run(Action job) {{ job(); }}
    public static IDisposable Register(Action handler) {{ jobs.Add(handler); return null; }}
}}"
        )
    }

    #[test]
    fn a_handler_that_stays_on_the_bus_is_major_if_others_are_taken_off() {
        let severity = |code| flagged(&RULE, &with_bus(code))[0].severity;
        assert_eq!(severity(r#"void Start() { [|Bus.Subscribe("a", Go)|]; }"#), Severity::Minor);
        let partly = r#"void Start() { [|Bus.Subscribe("a", Go)|]; Bus.Subscribe("b", Stop); }
            void OnDestroy() { Bus.Unsubscribe("b", Stop); }"#;
        assert_eq!(severity(partly), Severity::Major);
    }

    #[test]
    fn what_is_undone_or_cannot_be_is_clean() {
        for code in [
            r#"void Start() { Bus.Subscribe("a", Go); } void OnDestroy() { Bus.Unsubscribe("a"); }"#,
            "void Start() { Bus.Run(Go); }",
            "IDisposable kept; void Start() { kept = Bus.Register(Go); }",
        ] {
            clean(&RULE, &with_bus(code));
        }
    }
}
