use super::bypass::{
    Bypass, Rewrite, braces_for_if, is_engine_object, parentheses_for_conditional, repeatability,
    token_between,
};
use super::hazard::{Cause, Hazard};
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
    is_harmful,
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

/// What an instance caches for itself mostly lives as long as it does.
fn is_harmful<'a>(cx: &Context<'a>, node: Node<'a>, hazard: Hazard<'a>) -> bool {
    if fills_cache(node) {
        return hazard.cause == Cause::Static;
    }
    node.left().is_some_and(|left| is_engine_object(cx, left))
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
    let safety = repeatability(cx, left)?;
    let (name, right, parent) = (left.text(), node.right()?, node.parent()?);
    let is_assignment = node.is(Kind::Assignment);
    let operator = token_between(left, if is_assignment { "??=" } else { "??" }, right)?;
    let head = Span::new(node.span().start, operator.end);
    if parent.is(Kind::ExpressionStatement) {
        let test = (head, format!("if ({name} == null) {name} ="));
        return Some(Rewrite::new(safety, parent, braces_for_if(parent), test));
    }
    let mut choice = format!("{name} != null ? {name} :");
    if is_assignment {
        let is_value = match node.role() {
            Role::Body => parent.name() == "get" || cx.is_unity_object(parent.written_type()?),
            role => !matches!(role, Role::Initializer | Role::Update),
        };
        choice = is_value.then(|| format!("{choice} {name} ="))?;
    }
    Some(Rewrite::new(safety, node, parentheses_for_conditional(node), (head, choice)))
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
            "Light a; void M(Light b) => [|a ??= b|];",
        ] {
            assert!(flagged(&RULE, case)[0].fix.is_none(), "{case}");
        }
    }

    #[test]
    fn severity_follows_how_likely_the_fallback_is_needed() {
        for (severity, case) in [
            (
                Severity::Major,
                "T M<T>() where T : Component => [|GetComponent<T>() ?? gameObject.AddComponent<T>()|];",
            ),
            (Severity::Major, "public Light a; void Awake() { [|a ??= GetComponent<Light>()|]; }"),
            (
                Severity::Major,
                "static Subject one; static Subject One => [|one ??= FindObjectOfType<Subject>()|];",
            ),
            (Severity::Minor, "Light a; Light A => [|a ??= GetComponent<Light>()|];"),
            (
                Severity::Minor,
                "static Material m; static Material M => [|m ??= Resources.Load<Material>(\"m\")|];",
            ),
            (Severity::Minor, "Transform M(Transform parent) => [|parent ?? transform|];"),
        ] {
            assert_eq!(flagged(&RULE, case)[0].severity, severity, "{case}");
        }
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
