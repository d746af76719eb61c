use linesman_csharp::{Guard, GuardKind};

use super::conditions::{Condition, does_work};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "repeated-condition",
    title: "An earlier test has already settled this one",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        An `else if` that repeats an earlier condition, or a test inside one that rules it out,
        guards code that can never run. Usually a line was copied and one name or number was not
        changed.

        Scope: A second check that only logs or leaves is not reported, nor is the repeat of an early
        exit's test, or a test whose value may have changed in between. One repeated case among
        several is minor.",
    flagged_example: "
        void Turn(int side)
        {
            if (side == 1) print(\"left\");
            else if (side == 1) print(\"right\");
        }",
    clean_example: "
        void Turn(int side)
        {
            if (side == 1) print(\"left\");
            else if (side == 2) print(\"right\");
        }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, condition: Condition<'a>) -> Option<Fault<'a>> {
    condition.branch(true)?;
    let guards = cx.guards(condition.0);
    let whole = Some(condition.0).filter(|it| it.is(Kind::Binary) && it.is_logical());
    let mut tests = whole.into_iter().chain(condition.tests());
    tests.find_map(|test| {
        let nearest = guards.iter().find_map(|&it| Some((it, cx.outcome_under(it, test)?)))?;
        settled_by(cx, condition, nearest, test)
    })
}

fn settled_by<'a>(
    cx: &Context<'a>,
    condition: Condition<'a>,
    (guard, outcome): (Guard<'a>, bool),
    test: Node<'a>,
) -> Option<Fault<'a>> {
    let implies = |holds| {
        let parts = Guard::implied_by(condition.0, holds, GuardKind::Branch, condition.0);
        let part = parts.into_iter().find(|it| it.condition == test).map(|it| it.holds);
        part.or((condition.0 == test).then_some(holds))
    };
    let is_in_chain = guard.owner.child(Role::Else).is_some_and(|it| it.contains(test));
    let is_dead = implies(true) == Some(!outcome);
    // `else if (x >= 5 && x < 9)` spells out what is known, for the reader.
    let is_spare_case = is_in_chain
        && !outcome
        && guard.condition.is_same_code(test)
        && implies(false) == Some(false);
    // A pattern declares a variable, which is a reason to test again.
    let declares =
        || test.descendants().any(|it| it.kind().is_pattern() && it.name_node().is_some());
    let branch = condition.branch(true).filter(|_| (is_dead || is_spare_case) && !declares())?;
    // Code that an early exit has made needless is more often left over than lost.
    let is_left_over = guard.kind == GuardKind::EarlyExit && guard.condition.is_same_code(test);
    let is_precaution =
        !is_in_chain && (is_left_over || cx.null_test(test).is_some() || !does_work(cx, branch));
    let between = Span::new(guard.condition.span().start.min(test.span().start), test.span().end);
    if is_precaution || test.script().has_conditions_in(between) || !cx.still_holds(guard, test) {
        return None;
    }
    let consequence = if is_dead { ", so the code under it never runs" } else { "" };
    let message = format!(
        "`{}` is always {outcome} here, after the test of `{}`{consequence}.",
        excerpt(test),
        excerpt(guard.condition)
    );
    let fault = Fault::new(test, message, "Test the value that was meant, or remove the test.")
        .with_evidence(guard.condition, format!("This is {} on the way there.", guard.holds));
    Some(if is_dead { fault } else { fault.lowered_to(Severity::Minor) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;

    #[test]
    fn code_that_an_earlier_test_rules_out() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                "if (state == State.Run) Act(); else if (a) Act(); else if ([|state == State.Run|]) Act();",
                "if (a && b) Act(); else if ([|a && b|]) Act();",
                "if (f > 5) Act(); else if ([|f > 10|]) Act();",
                "if (a) Act(); else if ([|a|] && b) Act();",
                "if (i == 1) { Act(); if ([|i == 2|]) Act(); }",
                "if (health > 0) { all.Add(1); if ([|health == 0|]) Act(); }",
                "if (health <= 0) return; if ([|health == 0|]) Act();",
                "if (Input.GetKey(KeyCode.A)) Act(); else if ([|Input.GetKey(KeyCode.A)|]) Act();",
            ],
        );
        each_flagged(
            &RULE,
            Severity::Minor,
            &["if (i == 1) Act(); else if (i == 2 || [|i == 1|]) Act();"],
        );
    }

    #[test]
    fn values_that_may_have_changed_and_spelt_out_cases() {
        each_clean(
            &RULE,
            &[
                "if (a) Act(); else if (!a) Act();",
                "if (a) return; if (a) Act();",
                "unsafe { int* p = null; if (p[0] != 0) { Act(); if (p[0] == 0) Act(); } }",
                "if (a) { if (a) Act(); } if (s == null) return; if (s == null) return;",
                "if (f > 180f) Act(); else if (f < 180f) Act();",
                "if ((int)state > 3 || state > State.Run) Act(); else if (state < State.Run) Act();",
                "int? m = i; if (m > 0) Act(); else if (m <= 0) Act(); else if (m == null) Act();",
                "if (i < 5) Act(); else if (i >= 5 && i < 9) Act();",
                "if (health > 0) { Act(); if (health <= 0) Act(); }",
                "if (f > 0) { f -= 1; if (f <= 0) Act(); }",
                "if (a) while (b) { if (!a) Act(); a = false; }",
                "if (target == null) lock (all) { if (target == null) Act(); }",
                "Action set = () => a = true; if (!a) { set(); if (a) Act(); }",
                "if (enabled) { gameObject.active = false; if (!enabled) Act(); }",
                "if (a) {\n#if UNITY_EDITOR\na = b;\n#endif\nif (!a) Act(); }",
                "if (Random.value < 0.5f) Act(); else if (Random.value < 0.5f) Act();",
            ],
        );
    }
}
