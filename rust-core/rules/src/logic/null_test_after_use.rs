use linesman_csharp::{Member, Modifiers};

use super::conditions::{CONDITIONS, is_asserted, tests_of, whole_condition};
use super::nulls::{NEARBY, dereference, is_tested, null_test};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "null-test-after-use",
    title: "A reference is used before it is tested for null",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        The test says that the reference can be null, but a line before it has already used the
        reference, and throws first. Either the test comes too late or it is not needed.

        It is major when the test is in the same condition, or exists to leave the method, and minor
        otherwise.",
    flagged_example: "
        void Follow(Transform goal)
        {
            Vector3 place = goal.position;
            if (goal == null) return;
            transform.position = place;
        }",
    clean_example: "
        void Follow(Transform goal)
        {
            if (goal == null) return;
            transform.position = goal.position;
        }",
    check: Check::Nodes(CONDITIONS, check),
};

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    tests_of(node).into_iter().find_map(|test| late_test(cx, test))
}

fn late_test<'a>(cx: &Context<'a>, test: Node<'a>) -> Option<Fault<'a>> {
    let found = null_test(cx, test)?;
    let (subject, function) = (found.subject, test.function()?);
    let earlier = cx.names_before(test, function, subject.name()).take(NEARBY + 1);
    let earlier: Vec<_> = earlier.filter(|&it| cx.is_same_variable(it, subject)).collect();
    let since_written = earlier.iter().copied().take_while(|it| !it.is_written());
    let uses = since_written.filter(|it| it.always_runs_before(test));
    let (mention, used) = uses.filter_map(|it| Some((it, dereference(cx, it)?))).last()?;
    // After another test, or a `new`, this one is needless and no more.
    let is_vouched_for = |it: &Node<'a>| {
        let is_created =
            it.is_written() && it.parent().and_then(Node::right).is_some_and(is_creation);
        is_tested(*it)
            || is_created
            || is_asserted(*it)
            || it.parent().is_some_and(|it| it.is(Kind::Is))
    };
    let could_clear = |effect: Node<'a>| {
        !effect.is_written()
            && effect.receiver().is_none_or(|it| it.is(Kind::This) || it.is(Kind::Base))
    };
    let start = mention.statement().filter(|it| !it.contains(test)).unwrap_or(mention);
    if earlier.len() > NEARBY
        || earlier.iter().any(is_vouched_for)
        || is_asserted(test)
        || matches!(cx.symbol(subject), Symbol::Local(it) if starts_filled(it))
        || cx.member(subject).is_some_and(is_always_filled)
        || cx.may_change_by(subject, start, test, could_clear)
        || start.effects_until(test)?.iter().any(|it| it.name().starts_with("Destroy"))
    {
        return None;
    }
    let message = format!(
        "`{}` throws if `{}` is null, before the test for that is reached.",
        excerpt(used),
        excerpt(subject)
    );
    let fault = Fault::new(used, message, "Move the null test before this use.");
    let fault = fault.with_evidence(test, "The test that comes too late.");
    let condition = whole_condition(test);
    let exit = condition.parent().filter(|it| it.is(Kind::If) && start.next_sibling() == Some(*it));
    let leaves = exit.and_then(|it| it.child(Role::Then)).is_some_and(Node::always_exits);
    let is_serious =
        condition.contains(mention) || leaves && matches!(cx.symbol(subject), Symbol::Local(_));
    Some(if is_serious { fault } else { fault.lowered_to(Severity::Minor) })
}

fn is_always_filled(field: Member<'_>) -> bool {
    field.modifiers().contains(Modifiers::READONLY)
        && field.declaration().is_some_and(starts_filled)
}

fn starts_filled(local: Node<'_>) -> bool {
    local.kind().is_pattern() || local.value().is_some_and(is_creation)
}

fn is_creation(value: Node<'_>) -> bool {
    matches!(value.kind(), Kind::New | Kind::NewArray)
        || matches!(
            value.name(),
            "AddComponent" | "Instantiate" | "CreateInstance" | "ToList" | "ToArray"
        )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;

    #[test]
    fn a_test_that_comes_too_late() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                "if ([|all.Count|] > 0 && all != null) Act();",
                "i = [|s.Length|]; if (s == null) return;",
            ],
        );
        each_flagged(
            &RULE,
            Severity::Minor,
            &[
                "[|target.name|] = s; target.Rotate(0, 1, 0); if (target) Act();",
                "foreach (int item in [|row|]) Act(); if (row != null) Act();",
            ],
        );
    }

    #[test]
    fn a_test_of_another_value_or_on_another_path() {
        each_clean(
            &RULE,
            &[
                "target = target.parent; if (target == null) return;",
                "i = s.Length; s = name; if (s == null) return;",
                "if (a) i = s.Length; if (s == null) return;",
                "a = b && s.Length > 0; if (s == null) return;",
                "target.name = s; Act(); if (target == null) return;",
                "var t = target; DestroyImmediate(t.gameObject); if (t == null) return;",
                "if (s == null) return; i = s.Length; if (s != null) Act();",
                "i = s.Length; while (s != null) s = name;",
                "i = s?.Length ?? 0; if (s == null) return;",
            ],
        );
    }

    #[test]
    fn a_readonly_field_that_starts_filled_is_never_null() {
        crate::testing::clean(
            &RULE,
            "readonly List<int> all = new(); bool IsEmpty() => all.Count == 0 || all == null;",
        );
    }
}
