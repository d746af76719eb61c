use linesman_csharp::{Guard, GuardKind};

use super::claims::outcome_under;
use super::conditions::{is_steady, tests_of, whole_condition};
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

        A test that merely repeats what is known, and so hides no code, is minor. Nothing is
        reported if the value may have changed in between.",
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
    check: Check::Nodes(&[Kind::If, Kind::Conditional], check),
};

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    let (condition, guards) = (node.condition()?, node.guards());
    if guards.is_empty() {
        return None;
    }
    let mut tests = tests_of(node);
    if !tests.contains(&condition) {
        tests.insert(0, condition);
    }
    tests
        .into_iter()
        .find_map(|test| guards.iter().find_map(|&guard| settled_by(cx, node, guard, test)))
}

fn settled_by<'a>(
    cx: &Context<'a>,
    node: Node<'a>,
    guard: Guard<'a>,
    test: Node<'a>,
) -> Option<Fault<'a>> {
    let outcome = outcome_under(cx, guard, test)?;
    let condition = whole_condition(test);
    let is_dead = implies(condition, true, test) == Some(!outcome);
    let is_copy = guard.condition.is_same_code(test);
    let is_in_else = guard.owner.child(Role::Else).is_some_and(|it| it.contains(test));
    // `else if (!a)` and `else if (x >= 5 && x < 9)` spell out what is known, for the reader.
    let is_restated = guard.kind == GuardKind::Branch && !is_in_else && is_copy;
    let is_spare_case =
        is_copy && is_in_else && !outcome && implies(condition, false, test) == Some(false);
    if !(is_dead || is_restated || is_spare_case)
        || !is_steady(condition)
        || !names_the_same(cx, guard.condition, test)
        || linesman_csharp::Semantics::may_change(cx, test, guard.condition, test)
    {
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
    let is_second_check = node.child(Role::Then).is_some_and(Node::always_exits) && !is_in_else
        || is_copy && guard.kind == GuardKind::EarlyExit
        || test.null_test().is_some() && !is_in_else
        || node.is(Kind::Conditional) && !is_in_else;
    Some(if is_dead && !is_second_check { fault } else { fault.lowered_to(Severity::Minor) })
}

/// What the condition's outcome says of one of its tests.
fn implies<'a>(condition: Node<'a>, holds: bool, test: Node<'a>) -> Option<bool> {
    if condition == test {
        return Some(holds);
    }
    let parts = Guard::implied_by(condition, holds, GuardKind::Branch, condition);
    parts.into_iter().find(|it| it.condition == test).map(|it| it.holds)
}

/// A pattern declares a variable, which is a reason to test again.
fn names_the_same<'a>(cx: &Context<'a>, earlier: Node<'a>, test: Node<'a>) -> bool {
    let declares = |it: Node<'a>| it.kind().is_pattern() && it.name_node().is_some();
    let mut names = test.descendants().filter(|it| it.is(Kind::Name));
    !test.descendants().any(declares)
        && names.all(|name| match cx.symbol(name) {
            Symbol::Local(local) => local.span().start < earlier.span().end,
            _ => true,
        })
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
                "if (health <= 0) return; if ([|health == 0|]) Act();",
                "if (Input.GetKey(KeyCode.A)) Act(); else if ([|Input.GetKey(KeyCode.A)|]) Act();",
            ],
        );
        each_flagged(
            &RULE,
            Severity::Minor,
            &[
                "if (a) { if ([|a|]) Act(); }",
                "if (s == null) return; if ([|s == null|]) return;",
                "if (i == 1) Act(); else if (i == 2 || [|i == 1|]) Act();",
            ],
        );
    }

    #[test]
    fn values_that_may_have_changed_and_spelt_out_cases() {
        each_clean(
            &RULE,
            &[
                "if (a) Act(); else if (!a) Act();",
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
