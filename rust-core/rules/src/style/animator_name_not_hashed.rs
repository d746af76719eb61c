use heck::ToUpperCamelCase;

use super::static_field::kept_in_static_field;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "animator-name-not-hashed",
    title: "Animator parameter or state named by a string",
    category: Category::Performance,
    severity: Severity::Minor,
    default: false,
    aliases: &["UNT0041"],
    fix: Some(Safety::Review),
    explanation: "
        An `Animator` turns each name that it is given into a hash. `Animator.StringToHash` does
        that once, and the methods take the result in place of the name. The gain is small, and
        shows only in calls made on every frame by many objects.",
    flagged_example: r#"
        Animator animator;
        void Update() { animator.SetFloat("Speed", 1); }"#,
    clean_example: r#"
        static readonly int SpeedHash = Animator.StringToHash("Speed");
        Animator animator;
        void Update() { animator.SetFloat(SpeedHash, 1); }"#,
    check: on!(check),
};

const ANIMATOR: &str = "UnityEngine.Animator";

fn check<'a>(cx: &Context<'a>, call: Invocation<'a>) -> Option<Fault<'a>> {
    let argument = call.child_views::<Argument>().next().filter(|it| it.name().is_empty())?;
    let literal = argument.value.view::<StringLiteral>()?.node;
    let animator = cx.call(call.node)?.owner().filter(|it| it.is(ANIMATOR))?;
    let mut overloads = animator.members_named(call.name());
    if !overloads.any(|it| it.parameters().next().is_some_and(|first| first.ty.is("int"))) {
        return None;
    }
    let field = format!("{}Hash", cx.constant(literal)?.as_str()?.to_upper_camel_case());
    let hash = format!("{}.StringToHash({})", cx.type_name(ANIMATOR, call.node), literal.text());
    let message = format!("`{}` hashes `{}` on each call.", call.name(), excerpt(literal));
    let fault = Fault::new(
        literal,
        message,
        "Keep the result of `Animator.StringToHash` in a static field.",
    );
    Some(fault.with_fix(kept_in_static_field(cx, literal, &field, "int", &hash)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_hash_is_kept_in_a_field() {
        let code = |state| {
            format!("void M(Animator it) {{ it.Play({state}); it.CrossFade({state}, 1); }}")
        };
        let field = r#"private static readonly int BaseHitLeftHash = Animator.StringToHash("Base.hit-left");"#;
        fixed(
            &RULE,
            Safety::Review,
            &code(r#"[|"Base.hit-left"|]"#),
            &format!("{field}\n{}", code("BaseHitLeftHash")),
        );
    }

    #[test]
    fn a_field_of_that_name_with_another_value_prevents_the_fix() {
        let found =
            flagged(&RULE, r#"int RunHash = 3; void M(Animator it) => it.Play([|"Run"|]);"#);
        assert_eq!(found[0].fix, None);
    }

    #[test]
    fn methods_that_take_no_hash_and_names_that_vary_are_left_alone() {
        clean(
            &RULE,
            r#"void M(Animator it, string state) { it.Play(state); it.GetLayerIndex("Arms"); }"#,
        );
    }
}
