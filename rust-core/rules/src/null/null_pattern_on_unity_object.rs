use linesman_analysis::FakeNull;

use super::bypass::{Bypass, Rewrite, is_engine_object, severity_of, token_between};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "null-pattern-on-unity-object",
    title: "is null misses a destroyed object",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &["UNT0029"],
    fix: Some(Safety::Review),
    explanation: "
        `is null`, `is not null` and `is { }` ask only whether the reference is really null. A
        destroyed Unity object is not, and in the Editor neither is an empty serialized field or a
        failed `GetComponent` of one of the engine's types. `== null` covers all of them.
        A type pattern such as `x is GameObject go` matches a destroyed object too.

        Scope: Where the reference itself is meant, `ReferenceEquals(x, null)` says so and is not reported.",
    flagged_example: "
        Transform target;
        void Update() { if (target is not null) transform.LookAt(target); }",
    clean_example: "
        Transform target;
        void Update() { if (target != null) transform.LookAt(target); }",
    check: Check::Nodes(&[Kind::Is], |cx, test| BYPASS.check(cx, test)),
};

const BYPASS: Bypass = Bypass {
    subject,
    harm,
    rewrite,
    consequence: "this pattern then takes it for a live one",
    advice: "Compare `{}` with `== null` or `!= null` instead.",
};

fn harm<'a>(cx: &Context<'a>, test: Node<'a>, cause: FakeNull<'a>) -> Option<Severity> {
    let (subject, wanted) = (test.value()?, test.child(Role::Pattern)?.written_type());
    let is_downcast = wanted.is_some_and(|it| cx.type_of(it) != cx.type_of(subject));
    match cause {
        // A placeholder is of the declared type, so a test for a subclass rejects it.
        FakeNull::Missing(..) | FakeNull::Unassigned(..) if is_downcast => None,
        FakeNull::Kept(_) if !is_engine_object(cx, subject) => None,
        _ => Some(severity_of(cause)),
    }
}

fn subject<'a>(cx: &Context<'a>, test: Node<'a>) -> Option<Node<'a>> {
    let subject = test.is(Kind::Is).then(|| test.value())??;
    let mut pattern = test.child(Role::Pattern)?;
    while pattern.is(Kind::NotPattern) {
        pattern = pattern.value()?;
    }
    let tests_null = match (pattern.kind(), pattern.written_type()) {
        (Kind::RecursivePattern, None) => true,
        // `x is Light light` says nothing else of a `Light`.
        (_, Some(ty)) if !ty.is(Kind::Var) => {
            cx.type_of(ty) == cx.type_of(subject) || is_used_untested(cx, pattern)
        }
        _ => test.null_test().is_some(),
    };
    (tests_null && !is_paired_with_unitys_test(cx, test, subject)).then_some(subject)
}

/// Whether the pattern's variable goes on to a member that throws for a destroyed object.
fn is_used_untested<'a>(cx: &Context<'a>, pattern: Node<'a>) -> bool {
    if pattern.name().is_empty() {
        return false;
    }
    let uses = cx.local_uses(pattern);
    let users = || uses.iter().filter_map(|it| it.parent());
    let throws = |it: Node<'a>| {
        cx.used_member(it.invocation().unwrap_or(it)).is_some_and(|it| cx.needs_live_object(it))
    };
    !uses.iter().any(|&it| cx.is_null_tested(it))
        && users().filter(|it| it.is(Kind::MemberAccess)).any(throws)
}

/// `x is not null && x == null` is how code asks whether an object was destroyed.
fn is_paired_with_unitys_test<'a>(cx: &Context<'a>, test: Node<'a>, subject: Node<'a>) -> bool {
    let is_logic =
        |it: &Node<'a>| matches!(it.operator(), Operator::And | Operator::Or | Operator::Not);
    let condition = test.ancestors().take_while(is_logic).last();
    let operands = condition.into_iter().flat_map(Node::descendants);
    operands.filter(|it| !it.is(Kind::Is) && it.parent().is_some_and(|it| is_logic(&it))).any(
        |operand| {
            cx.is_same_variable(operand.null_test().map_or(operand, |it| it.subject), subject)
        },
    )
}

fn rewrite<'a>(_: &Context<'a>, test: Node<'a>, subject: Node<'a>) -> Option<Rewrite> {
    let pattern = test.child(Role::Pattern)?;
    // `==` binds less tightly than `is`, which matters only beside another comparison.
    if pattern.descendants().any(|it| it.role() == Role::Name)
        || test.parent()?.operator().is_comparison()
    {
        return None;
    }
    let comparison = if test.null_test()?.is_null { "== null" } else { "!= null" };
    let tail = Span::new(token_between(subject, "is", pattern)?.start, test.span().end);
    Some(Rewrite::new(test, ("", ""), (tail, comparison.to_owned())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn each_spelling_is_fixed() {
        for (before, after) in [
            ("[|a is null|]", "a == null"),
            ("[|a is not null|] && enabled", "a != null && enabled"),
            ("!([|a is { }|])", "!(a != null)"),
            ("[|(a) is not { }|]", "(a) == null"),
            ("[|GetComponent<Light>() is null|]", "GetComponent<Light>() == null"),
        ] {
            let case = |test| format!("Light a; bool M() => {test};");
            fixed(&RULE, Safety::Review, &case(before), &case(after));
        }
    }

    #[test]
    fn a_pattern_that_does_more_has_no_fix() {
        for test in ["a is { } b", "a is { enabled: true }", "a is Light b"] {
            let found = flagged(&RULE, &format!("Light a; bool M() => [|{test}|];"));
            assert!(found[0].fix.is_none(), "{test}");
        }
    }

    #[test]
    fn a_downcast_is_minor_and_only_if_the_result_is_used_untested() {
        let case = |test| format!("public Component a; bool M() => {test};");
        let found = flagged(&RULE, &case("[|a is Light go|] && go.enabled"));
        assert_eq!(found[0].severity, Severity::Minor);
        clean(&RULE, &case("a is Light go && go != null && go.enabled"));
        clean(&RULE, &case("a != null && a is Light go && go.enabled"));
    }

    #[test]
    fn a_test_may_check_for_a_real_null() {
        let assembly = r#"{ "name": "T", "defineConstraints": ["UNITY_INCLUDE_TESTS"] }"#;
        let script = "static Subject one; bool M() => one is null;";
        clean(&RULE, &format!("//- Assets/T.asmdef\n{assembly}\n//- Assets/A.cs\n{script}"));
    }

    #[test]
    fn deliberate_tests_and_other_patterns_are_left_alone() {
        for test in [
            "ReferenceEquals(a, null)",
            "(object)a is null",
            "a is not null && a == null",
            "a is null || !a",
            "a is Light b",
            "a is var b",
            "a.name is null",
            "transform.parent is null",
        ] {
            clean(&RULE, &format!("Component a; bool M() => {test};"));
        }
    }

    #[test]
    fn an_inspectors_target_may_be_gone() {
        flagged(
            &RULE,
            "class View : UnityEditor.Editor { bool IsOn() => [|target is GameObject go|] && go.activeSelf; }",
        );
    }
}
