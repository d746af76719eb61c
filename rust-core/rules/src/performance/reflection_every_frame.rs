use crate::call_evidence::how_often;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "reflection-every-frame",
    title: "Reflection on every frame",
    category: Category::Performance,
    severity: Severity::Major,
    default: true,
    aliases: &["UNT0018"],
    fix: None,
    explanation: "
        Finding a type, a member or an attribute by reflection searches metadata and allocates, for
        an answer that does not change. Look it up once and keep it.

        Using a member that was found earlier, with `Invoke`, `GetValue` or `SetValue`, is slower
        than a direct call and boxes values. That is a minor finding: a delegate made once avoids
        it.",
    flagged_example: r#"
        void Update() { GetType().GetMethod("Tick").Invoke(this, null); }"#,
    clean_example: r#"
        Action tick;
        void Awake() { tick = (Action)Delegate.CreateDelegate(typeof(Action), this, "Tick"); }
        void Update() { tick(); }"#,
    check: Check::Nodes(&[Kind::Invocation], check),
};

/// How the names start.
const LOOKUPS: [&str; 11] = [
    "GetMethod",
    "GetField",
    "GetPropert",
    "GetMember",
    "GetEvent",
    "GetConstructor",
    "GetInterface",
    "GetCustomAttribute",
    "GetType",
    "InvokeMember",
    "MakeGeneric",
];
const USES: [&str; 4] = ["Invoke", "GetValue", "SetValue", "CreateInstance"];

fn check<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Fault<'a>> {
    if !is_reflection(cx, call) {
        return None;
    }
    let chain = cx.every_frame(call)?;
    // A chain of such calls is reported at its first.
    if call.descendants().skip(1).any(|it| it.is(Kind::Invocation) && is_reflection(cx, it)) {
        return None;
    }
    let message = format!("`{}` uses reflection {}.", excerpt(call), how_often(&chain));
    let fault = if USES.contains(&call.name()) {
        Fault::new(call, message, "Make a delegate once, and call that.")
            .lowered_to(Severity::Minor)
    } else {
        Fault::new(call, message, "Look it up once and keep the result in a field.")
    };
    Some(fault.with_chain(&chain))
}

fn is_reflection<'a>(cx: &Context<'a>, call: Node<'a>) -> bool {
    let name = call.name();
    let is_named = match name {
        // Without arguments, these are an object's own type and an event being raised.
        "GetType" | "Invoke" => call.argument(0).is_some(),
        _ => USES.contains(&name) || LOOKUPS.iter().any(|it| name.starts_with(it)),
    };
    is_named
        && cx.call(call).and_then(|it| it.owner()).is_some_and(|owner| {
            owner.namespace() == "System.Reflection"
                || ["System.Type", "System.Attribute", "System.Activator"]
                    .iter()
                    .any(|it| owner.is(it))
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_lookup_is_major_and_the_use_of_a_kept_member_minor() {
        let found = flagged(
            &RULE,
            r#"System.Reflection.FieldInfo kept;
            void LateUpdate()
            {
                [|Type.GetType("Door")|].GetField("open").SetValue(this, true);
                print([|kept.GetValue(this)|]);
            }"#,
        );
        assert_eq!([found[0].severity, found[1].severity], [Severity::Major, Severity::Minor]);
    }

    #[test]
    fn lookups_made_once_and_lookalikes_are_left_alone() {
        clean(&RULE, r#"object kept; void Update() { kept ??= GetType().GetField("open"); }"#);
        clean(&RULE, r#"void Awake() { GetType().GetMethod("Tick"); }"#);
        clean(
            &RULE,
            "Action<int> done; int[] all; void Update() { done.Invoke(1); all.GetValue(0); GetType(); }",
        );
    }
}
