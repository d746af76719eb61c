use linesman_analysis::FakeNull;

use super::bypass::{
    Bypass, Rewrite, braces_for_if, is_engine_object, is_repeatable, parentheses_for_conditional,
    severity_of, token_between,
};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "null-coalescing-on-unity-object",
    title: "?? keeps a destroyed object",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &["UNT0007", "UNT0023"],
    fix: Some(Safety::Review),
    explanation: "
        `??` and `??=` take their right side only for a real null. A destroyed Unity object is not
        one, and in the Editor neither is an empty serialized field or a failed `GetComponent` of
        one of the engine's types. So the fallback is skipped just when it is needed:
        `GetComponent<Rigidbody>() ?? gameObject.AddComponent<Rigidbody>()` never adds the component
        there, and a static cache keeps an object from a scene that is gone.",
    flagged_example: "
        [SerializeField] Transform pivot;
        Transform Pivot => pivot ?? transform;",
    clean_example: "
        [SerializeField] Transform pivot;
        Transform Pivot => pivot != null ? pivot : transform;",
    check: Check::Nodes(&[Kind::Binary, Kind::Assignment], check),
};

const BYPASS: Bypass = Bypass {
    subject,
    harm,
    rewrite,
    consequence: "the fallback is then skipped",
    advice: "Test `{} != null` to choose between the two.",
};

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    let alias = if node.is(Kind::Assignment) { "UNT0023" } else { "UNT0007" };
    Some(BYPASS.check(cx, node)?.known_as(alias))
}

fn subject<'a>(_: &Context<'a>, node: Node<'a>) -> Option<Node<'a>> {
    // `x ?? null` changes nothing either way.
    (node.operator() == Operator::Coalesce && !node.right()?.is(Kind::Null)).then(|| node.left())?
}

fn harm<'a>(cx: &Context<'a>, node: Node<'a>, cause: FakeNull<'a>) -> Option<Severity> {
    let adds_it =
        || node.right().is_some_and(|it| cx.refers_to(it, "UnityEngine.GameObject.AddComponent"));
    match cause {
        // The fallback shows that the component can be missing.
        FakeNull::Missing(..) if adds_it() => Some(Severity::Major),
        // What a cache's own lookup leaves in it would be missing the next time too.
        FakeNull::Missing(..) if fills_cache(node) => None,
        FakeNull::Static(..) => fills_cache(node).then_some(Severity::Major),
        FakeNull::Kept(_) if !is_engine_object(cx, node.left()?) => None,
        _ => Some(severity_of(cause)),
    }
}

/// For `x ??= y`, `x ?? (x = y)` and `x = x ?? y`.
fn fills_cache(node: Node<'_>) -> bool {
    let mut nearby = [Some(node), node.right(), node.parent()].into_iter().flatten();
    nearby.any(|it| {
        it.is(Kind::Assignment)
            && it.left().zip(node.left()).is_some_and(|(a, b)| a.is_same_code(b))
    })
}

fn rewrite<'a>(cx: &Context<'a>, node: Node<'a>, left: Node<'a>) -> Option<Rewrite> {
    if !is_repeatable(left) {
        return None;
    }
    let (name, right, parent) = (left.text(), node.right()?, node.parent()?);
    let is_assignment = node.is(Kind::Assignment);
    let operator = token_between(left, if is_assignment { "??=" } else { "??" }, right)?;
    let head = Span::new(node.span().start, operator.end);
    if parent.is(Kind::ExpressionStatement) {
        let test = (head, format!("if ({name} == null) {name} ="));
        return Some(Rewrite::new(parent, braces_for_if(parent), test));
    }
    let mut choice = format!("{name} != null ? {name} :");
    if is_assignment {
        let is_value = match node.role() {
            Role::Body => parent.name() == "get" || cx.is_unity_object(parent.written_type()?),
            role => !matches!(role, Role::Initializer | Role::Update),
        };
        choice = is_value.then(|| format!("{choice} {name} ="))?;
    }
    Some(Rewrite::new(node, parentheses_for_conditional(node), (head, choice)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn each_spelling_is_fixed() {
        for (before, after) in [
            ("Light M() => [|a ?? b|];", "Light M() => a != null ? a : b;"),
            ("void M() { [|a ??= b|]; }", "void M() { if (a == null) a = b; }"),
            ("Light A => [|a ??= b|];", "Light A => a != null ? a : a = b;"),
            ("Light A => [|a ?? (a = b)|];", "Light A => a != null ? a : (a = b);"),
            ("float M() => ([|a ?? b|]).range;", "float M() => (a != null ? a : b).range;"),
            ("string M() => $\"{[|a ?? b|]}\";", "string M() => $\"{(a != null ? a : b)}\";"),
            (
                "Light M() => FindObjectOfType<Light>() ?? [|a ?? b|];",
                "Light M() => FindObjectOfType<Light>() ?? (a != null ? a : b);",
            ),
        ] {
            fixed(
                &RULE,
                Safety::Review,
                &format!("Light a, b; {before}"),
                &format!("Light a, b; {after}"),
            );
        }
    }

    #[test]
    fn a_call_is_not_repeated_and_a_statement_stays_one() {
        for case in [
            "Light M() => [|GetComponent<Light>() ?? gameObject.AddComponent<Light>()|];",
            "Light a, b; void M() => [|a ??= b|];",
        ] {
            assert!(flagged(&RULE, case)[0].fix.is_none(), "{case}");
        }
    }

    #[test]
    fn a_fallback_that_is_shown_to_be_skipped_is_major() {
        for case in [
            "T M<T>() where T : Component => [|GetComponent<T>() ?? gameObject.AddComponent<T>()|];",
            "Light a; void OnMouseUp() { Destroy(a); } void Update() { [|a ??= gameObject.AddComponent<Light>()|]; }",
            "static Subject one; static Subject One => [|one ??= FindObjectOfType<Subject>()|];
            void OnMouseUp() { print(One); UnityEngine.SceneManagement.SceneManager.LoadScene(0); }",
        ] {
            assert_eq!(flagged(&RULE, case)[0].severity, Severity::Major, "{case}");
        }
    }

    #[test]
    fn a_cache_of_what_nothing_destroys_is_clean() {
        clean(&RULE, "Light a; Light A => a ??= GetComponent<Light>();");
        clean(
            &RULE,
            "static Material m; static Material M => m ??= Resources.Load<Material>(\"m\");",
        );
    }

    #[test]
    fn other_left_sides_are_left_alone() {
        clean(&RULE, "Light a; string M() => a.name ?? \"\"; string N() => a?.name ?? \"\";");
        clean(&RULE, "List<Light> all; UnknownThing a; void M() { all ??= new(); a ??= a; }");
        clean(
            &RULE,
            "Subject M() => GetComponent<Subject>() ?? gameObject.AddComponent<Subject>();",
        );
        clean(&RULE, "Camera M(Camera other) => Camera.main ?? other;");
        clean(&RULE, "Light a; object M() => (object)a ?? this;");
    }
}
