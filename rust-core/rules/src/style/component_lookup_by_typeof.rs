use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "component-lookup-by-typeof",
    title: "Component looked up with `typeof`",
    category: Category::Style,
    severity: Severity::Minor,
    default: false,
    aliases: &["UNT0003"],
    fix: Some(Safety::Safe),
    explanation: "
        `GetComponent(typeof(T))` returns a plain `Component` that must be cast, and nothing checks
        that the two types agree. `GetComponent<T>()` names the type once.",
    flagged_example: "
        Light Lamp => (Light)GetComponent(typeof(Light));",
    clean_example: "
        Light Lamp => GetComponent<Light>();",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, lookup: Invocation<'a>) -> Option<Fault<'a>> {
    let name = lookup.name();
    if !name.trim_start_matches("Try").starts_with("GetComponent") {
        return None;
    }
    let sought = lookup.argument(0)?.view::<TypeOf>()?.operand_type;
    let owner = cx.call(lookup.node)?.owner()?;
    // `typeof(Pool<>)` cannot be a type argument.
    if !(owner.is("UnityEngine.Component") || owner.is("UnityEngine.GameObject"))
        || sought.text().ends_with("<>")
    {
        return None;
    }
    let message = format!("`{name}` is given a `typeof`, so its result is not typed.");
    let suggestion = format!("Use `{name}<{}>`.", excerpt(sought));
    Some(Fault::new(lookup, message, suggestion).with_fix(generic_call(cx, lookup, sought)))
}

/// Only where the result is cast to the same type, so that the expression keeps its type. A cast
/// of the array forms fails, and would begin to work.
fn generic_call<'a>(cx: &Context<'a>, lookup: Invocation<'a>, sought: Node<'a>) -> Option<Patch> {
    let cast = lookup.parent_view::<Cast>()?;
    if !cast.target_type.is_same_code(sought) || lookup.name().contains("Components") {
        return None;
    }
    let rest: Vec<_> = lookup.arguments().skip(1).map(Node::text).collect();
    let call = format!("{}<{}>({})", lookup.callee.text(), sought.text(), rest.join(", "));
    // Older versions lack some generic overloads that take more arguments.
    let safety = if rest.is_empty() { Safety::Safe } else { Safety::Review };
    Some(Patch::new(safety, "Use the generic form").replace(cast.span(), call).naming(
        cx,
        lookup.node,
        lookup.name(),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_cast_to_the_same_type_is_fixed() {
        fixed(
            &RULE,
            Safety::Safe,
            "float M(GameObject it) => ([|it.GetComponentInParent(typeof(Light))|] as Light).range;",
            "float M(GameObject it) => (it.GetComponentInParent<Light>()).range;",
        );
    }

    #[test]
    fn other_uses_have_no_fix_since_their_type_would_change() {
        let found = flagged(
            &RULE,
            "void M() { var all = [|GetComponents(typeof(Light))|]; [|TryGetComponent(typeof(Light), out var one)|]; }",
        );
        assert!(found.iter().all(|it| it.fix.is_none()));
    }

    #[test]
    fn a_type_that_is_known_only_at_run_time_is_left_alone() {
        clean(&RULE, "Component M(Type kind) => GetComponent(kind);");
    }
}
