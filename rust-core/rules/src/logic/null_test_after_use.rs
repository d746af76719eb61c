use linesman_analysis::OriginKind;
use linesman_csharp::{Guard, GuardKind};
use linesman_unity::Traits;

use super::conditions::{Condition, is_asserted};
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

        Scope: It is reported when the test is in the same condition as the use, or exists to leave.
        It is major when null can be traced to a `null` or to a lookup that may fail, and minor otherwise.",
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
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, condition: Condition<'a>) -> Option<Fault<'a>> {
    condition.tests().into_iter().find_map(|test| late_test(cx, condition, test))
}

fn late_test<'a>(cx: &Context<'a>, condition: Condition<'a>, test: Node<'a>) -> Option<Fault<'a>> {
    let found = cx.null_test(test)?;
    let function = test.function()?;
    let namesakes = || cx.names_before(test, function, found.subject.name());
    let place = namesakes().next().and_then(|_| cx.place(found.subject))?;
    let earlier = || namesakes().filter(|&it| cx.is_at(it, &place));
    // After another test, this one is needless and no more.
    if earlier().any(|it| cx.is_null_tested(it) || it.role() == Role::Value && is_asserted(cx, it))
    {
        return None;
    }
    let uses = earlier()
        .take_while(|it| !it.is_written())
        .filter_map(|it| Some((it, cx.dereference(it)?)));
    let (mention, used) = uses.filter(|&(it, _)| cx.always_before(it, test)).last()?;
    let rules_out_null = |holds| {
        let parts = Guard::implied_by(condition.0, holds, GuardKind::Branch, condition.0);
        parts.iter().any(|it| it.condition == test && it.holds != found.is_null)
    };
    let if_null = [true, false]
        .into_iter()
        .find(|&it| rules_out_null(it))
        .and_then(|it| condition.branch(!it));
    // Code that goes on to use it is asking whether the object is destroyed.
    let gives_up = if_null.is_some_and(|it| {
        let is_for_script = cx.is_unity_object(mention)
            && !cx.used_member(used).is_some_and(|it| cx.needs_live_object(it));
        it.always_exits()
            && !(is_for_script
                && cx.names_in(it, place.name()).any(|it| cx.dereference(it).is_some()))
    });
    let destroys = || {
        cx.steps_between(mention, test).is_none_or(|steps| {
            steps
                .into_iter()
                .any(|it| it.is_pause() || it.node().is_some_and(|it| cx.destruction(it).is_some()))
        })
    };
    if !condition.0.contains(mention) && !gives_up
        || is_asserted(cx, test)
        || !cx.stays_same(mention, mention, test)
        || destroys()
        || cx.is_never_null(mention)
    {
        return None;
    }
    let message = format!(
        "`{}` throws if `{}` is null, before the test for that is reached.",
        excerpt(used),
        excerpt(mention)
    );
    let fault = Fault::new(used, message, "Move the null test before this use.")
        .with_evidence(test, "The test that comes too late.");
    let mut origins = cx.origins(mention).into_iter().filter(|it| it.kind == OriginKind::Made);
    Some(
        match origins
            .find(|it| it.node.is(Kind::Null) || cx.has_trait(it.node, Traits::MAY_BE_NULL))
        {
            Some(null) => fault.with_evidence(null.node, "Null can come from here."),
            None => fault.lowered_to(Severity::Minor),
        },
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
                "var lamp = GetComponent<Light>(); [|lamp.range|] = f; if (!lamp) return;",
                "if (a) all = null; if ([|all.Count|] > 0 && all != null) Act();",
            ],
        );
        each_flagged(&RULE, Severity::Minor, &["i = [|s.Length|]; Act(); if (s == null) return;"]);
        each_clean(&RULE, &["target.name = s; if (target) Act();"]);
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
                "target.name = s; Drop(); if (target == null) return; void Drop() => target = null;",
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
