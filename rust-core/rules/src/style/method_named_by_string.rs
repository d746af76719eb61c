use linesman_csharp::MemberKind;
use linesman_unity::UnityVersion;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "method-named-by-string",
    title: "Method named by a string literal",
    category: Category::Style,
    severity: Severity::Minor,
    default: false,
    aliases: &["UNT0016"],
    fix: Some(Safety::Safe),
    explanation: "
        `Invoke`, `StartCoroutine` and their kin can take a method's name as a string. Renaming the
        method leaves the string behind, and the call then fails at run time. With `nameof` the
        compiler checks the name, and the IDE renames it.

        Scope: The fix does not turn `StartCoroutine` into a direct call, since `StopCoroutine` with
        a name stops only what was started by name.",
    flagged_example: r#"
        void Start() { Invoke("Explode", 2); }
        void Explode() { Destroy(gameObject); }"#,
    clean_example: "
        void Start() { Invoke(nameof(Explode), 2); }
        void Explode() { Destroy(gameObject); }",
    check: on!(check),
};

const METHODS: [&str; 6] =
    ["Invoke", "InvokeRepeating", "CancelInvoke", "IsInvoking", "StartCoroutine", "StopCoroutine"];
/// Earlier versions may compile C# 4, which has no `nameof`.
const NAMEOF_SINCE: UnityVersion = UnityVersion::new(2019, 2);

fn check<'a>(cx: &Context<'a>, call: Invocation<'a>) -> Option<Fault<'a>> {
    let literal =
        call.argument(0).filter(|it| it.is(Kind::String) && METHODS.contains(&call.name()))?;
    if !cx.call(call.node)?.owner()?.is("UnityEngine.MonoBehaviour")
        || cx.project.version() < NAMEOF_SINCE
    {
        return None;
    }
    let (constant, own) = (cx.constant(literal)?, cx.program().enclosing_type(call.node)?);
    let name = constant.as_str()?;
    let target = call.receiver().map_or(Some(own), |it| cx.type_of(it).definition())?;
    let method = target.all_members_named(name).find(|it| it.kind() == MemberKind::Method)?;
    let is_in_scope = target == own && (method.owner() == own || !method.is_private());
    let patch = (is_in_scope
        && method.builds().contains(call.builds())
        && method.declaration()?.name_node()?.text() == name)
        .then(|| {
            Patch::new(Safety::Safe, "Use nameof")
                .replace(literal.span(), format!("nameof({name})"))
                .beside_locals(call.node, name)
        });
    let message =
        format!("The string `{}` will not follow a rename of the method.", excerpt(literal));
    Some(Fault::new(literal, message, "Write the name with `nameof`.").with_fix(patch))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_method_in_scope_is_named_with_nameof() {
        let code = |name| {
            format!(
                "void OnDisable() {{ this.StopCoroutine({name}); }} IEnumerator Blink() {{ yield break; }}"
            )
        };
        fixed(&RULE, Safety::Safe, &code(r#"[|"Blink"|]"#), &code("nameof(Blink)"));
    }

    #[test]
    fn a_method_that_nameof_cannot_see_has_no_fix() {
        let found = flagged(
            &RULE,
            r#"class Bomb : MonoBehaviour { void Explode() {} }
            class Mine : Bomb { void M(Bomb other) { Invoke([|"Explode"|], 1); other.Invoke([|"Explode"|], 1); } }"#,
        );
        assert!(found.iter().all(|it| it.fix.is_none()));
    }

    #[test]
    fn other_strings_are_left_alone() {
        clean(
            &RULE,
            r#"void M(Action<string> say) { say.Invoke("M"); Invoke("Missing", 1); CancelInvoke(); }"#,
        );
    }
}
