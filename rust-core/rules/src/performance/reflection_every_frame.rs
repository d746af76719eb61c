use linesman_unity::Traits;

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
        than a direct call and boxes values. A delegate made once avoids that.

        Scope: Using a member that was found earlier is minor.",
    flagged_example: r#"
        void Update() { GetType().GetMethod("Tick").Invoke(this, null); }"#,
    clean_example: r#"
        Action tick;
        void Awake() { tick = (Action)Delegate.CreateDelegate(typeof(Action), this, "Tick"); }
        void Update() { tick(); }"#,
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, Invocation { node: call, .. }: Invocation<'a>) -> Option<Fault<'a>> {
    let reflects = |node| cx.has_trait(node, Traits::FINDS_MEMBER | Traits::USES_MEMBER);
    let chain = reflects(call).then(|| cx.every_frame(call))??;
    // A chain of such calls is reported at its first.
    if call.descendants().skip(1).any(reflects) {
        return None;
    }
    let message = format!("`{}` uses reflection {}.", excerpt(call), how_often(&chain));
    let fault = if cx.has_trait(call, Traits::USES_MEMBER) {
        Fault::new(call, message, "Make a delegate once, and call that.")
            .lowered_to(Severity::Minor)
    } else {
        Fault::new(call, message, "Look it up once and keep the result in a field.")
    };
    Some(fault.with_chain(&chain))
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
