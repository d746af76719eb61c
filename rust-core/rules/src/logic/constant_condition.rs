use linesman_csharp::Guard;

use super::claims::outcome_under;
use super::conditions::{CONDITIONS, is_asserted, is_logical, tests_of, whole_condition};
use super::ranges::settled;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "constant-condition",
    title: "A condition is always true or always false",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        `state != A || state != B` holds for every state, `i < 0 && i >= count` for no index, and
        `list.Count >= 0` for every list. So the test decides nothing: a branch never runs, or a
        check lets everything through. `if (done = true)` assigns, and is always true too.

        A comparison that is only needless caution, such as a struct with `null` or an unsigned
        number with zero, is minor.",
    flagged_example: "bool IsAwake(int state) => state != 1 || state != 2;",
    clean_example: "bool IsAwake(int state) => state != 1 && state != 2;",
    check: Check::Nodes(CONDITIONS, check),
};

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    let tests = tests_of(node);
    let found = |&test: &Node<'a>| {
        let beside = || (tests.len() > 1).then(|| contradiction(cx, test))?;
        assignment(test).or_else(beside).or_else(|| by_range(cx, test))
    };
    tests.iter().find_map(found).filter(|_| !is_asserted(node))
}

fn assignment(test: Node<'_>) -> Option<Fault<'_>> {
    let value =
        test.right().filter(|it| test.operator() == Operator::Assign && it.is(Kind::Bool))?;
    let message = format!("`{}` assigns, so it is always {}.", excerpt(test), value.text());
    let patch = Patch::new(Safety::Review, "Compare instead");
    let patch = patch.replace(test.span(), format!("{} == {}", test.left()?.text(), value.text()));
    Some(Fault::new(test, message, "Compare with `==`.").with_fix(patch))
}

/// A test that earlier ones beside it settle in the way that settles their whole chain.
fn contradiction<'a>(cx: &Context<'a>, test: Node<'a>) -> Option<Fault<'a>> {
    let nots = test.ancestors().take_while(|&it| is_logical(it) && it.is(Kind::Prefix)).count();
    let around = test.ancestors().nth(nots).filter(|&it| is_logical(it))?;
    let operator = around.operator();
    let links = around
        .self_and_ancestors()
        .take_while(|it| it.is(Kind::Binary) && it.operator() == operator);
    let (chain, decisive) = (links.last()?, operator == Operator::Or);
    let earlier = Guard::implied_by(chain, !decisive, linesman_csharp::GuardKind::Branch, chain);
    let mut earlier = earlier.into_iter().filter(|it| it.condition.span().end <= test.span().start);
    let other = earlier.find(|&guard| {
        outcome_under(cx, guard, test) == Some(decisive == nots.is_multiple_of(2))
            && !linesman_csharp::Semantics::may_change(cx, test, guard.condition, test)
    })?;
    let [first, second] = [other.condition, test]
        .map(|it| excerpt(it.parent().filter(|not| not.is(Kind::Prefix)).unwrap_or(it)));
    let (verdict, meant) = match decisive {
        true => ("is always true: one of the two holds for every value", "&&"),
        false => ("is always false: no value passes both tests", "||"),
    };
    let message = format!("`{first} {} {second}` {verdict}.", operator.token());
    let suggestion = format!("Use `{meant}` if that was meant, or correct one of the tests.");
    let patch = (chain == around
        && chain.children().all(|it| !it.is(Kind::Binary) || !is_logical(it)))
    .then(|| swap_operator(chain, meant));
    Some(Fault::new(chain, message, suggestion).with_fix(patch.flatten()))
}

/// Withheld inside a larger condition, whose grouping it could change, and for a range, where a
/// comparison is as likely to be the slip.
fn swap_operator(pair: Node<'_>, meant: &str) -> Option<Patch> {
    let gap = Span::new(pair.left()?.span().end, pair.right()?.span().start);
    let text = pair.script().text()[gap.range()].replacen(pair.operator().token(), meant, 1);
    let is_mixed = pair.left()?.operator() != pair.right()?.operator();
    (whole_condition(pair) == pair && !is_mixed)
        .then(|| Patch::new(Safety::Review, format!("Use `{meant}`")).replace(gap, text))
}

fn by_range<'a>(cx: &Context<'a>, test: Node<'a>) -> Option<Fault<'a>> {
    let found = settled(cx, test)?;
    let message = format!("`{}` is always {}: {}.", excerpt(test), found.outcome, found.reason);
    let fault = Fault::new(test, message, "Test for what was meant, or remove the test.");
    let ends_a_loop = test.role() == Role::Condition && test.parent()?.kind().is_loop();
    // One end of a range whose other end does the work.
    let is_spare = test.parent().filter(|&it| is_logical(it)).is_some_and(|pair| {
        let side = test.children().find(|it| !it.kind().is_literal());
        let mut others = pair.children().filter(|&it| it != test).flat_map(Node::children);
        others.any(|it| side.is_some_and(|side| side.is_same_code(it)))
    });
    let is_harmless = (found.is_caution || is_spare) && !ends_a_loop;
    Some(if is_harmless { fault.lowered_to(Severity::Minor) } else { fault })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;
    use crate::testing::*;

    #[test]
    fn tests_that_settle_each_other() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                "if ([|state != State.Idle || a || state != State.Run|]) Act();",
                "if (a && ([|s != \"x\" || s != \"y\"|])) Act();",
                "a = [|state == State.Idle && state == State.Run|];",
                "if ([|f < 0 && f > 1|]) Act();",
                "if ([|1 <= i || i <= 5|]) Act();",
                "if ([|i > 3 && i < 4|]) Act();",
                "if ([|i < 0 && i >= all.Count|]) Act();",
                "if ([|i >= 0 || i < row.Length|]) Act();",
                "if ([|i < -n && i > n|]) Act();",
                "if ([|i < n && n < i|]) Act();",
                "if ([|a && !a|]) Act();",
                "if ([|s == null && s == \"\"|]) Act();",
                "if ([|!(i == 1) || !(i == 2)|]) Act();",
                "if ([|Application.platform != RuntimePlatform.Android || Application.platform != RuntimePlatform.IPhonePlayer|]) Act();",
            ],
        );
        let [before, after] =
            ["[|i != 1 || i != 2|]", "i != 1 && i != 2"].map(|it| in_method(&format!("a = {it};")));
        fixed(&RULE, Safety::Review, &before, &after);
    }

    #[test]
    fn tests_that_the_type_or_the_form_settles() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                "if ([|all.Count >= 0|]) Act();",
                "if ([|a = true|]) Act();",
                "a = [|f == float.NaN|];",
                "if ([|(i & 4) == 1|]) Act();",
                "if ([|(i | 4) != 0|]) Act();",
                "if ([|i % 2 == 2|]) Act();",
                "if ([|Random.value > 50|]) Act();",
                "for (uint u = 9; [|u >= 0|]; u--) Act();",
            ],
        );
        each_flagged(
            &RULE,
            Severity::Minor,
            &[
                "if ([|target.position != null|]) Act();",
                "uint u = 1; if ([|u < 0|] || u > 9) Act();",
            ],
        );
    }

    #[test]
    fn tests_that_can_go_either_way() {
        each_clean(
            &RULE,
            &[
                "if (f > 3 && f < 4 || i != 1 && i != 2 || i < 0 || i >= all.Count) Act();",
                "if (s == null || s != null && a) Act();",
                "if (i == 1 && ++i == 2 || Random.value < 0.1f && Random.value > 0.5f) Act();",
                "if (health == 0 && TryGetComponent(out target) && health == 1) Act();",
                "if (this == null || all.Count <= 0 || all.Count - 1 >= 0 || (i & 6) == 2) Act();",
                "int? m = i; if (m == null || m < 0 || m >= 0 || all?.Count >= 0) Act();",
                "const bool Verbose = false; if (Verbose && a) Act();",
                "if (i == n && i == health) Act();",
                "if (f > 100 && f != 100.5f || f >= 5 && f <= 5) Act();",
                "Debug.Assert(all.Count >= 0);",
            ],
        );
        clean(
            &RULE,
            "struct Id { public static implicit operator Id(string s) => default; }
        class A { bool M(Id id) => id == null; }",
        );
    }

    #[test]
    fn an_empty_result_is_not_null_and_a_roll_stops_short_of_its_bound() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                "if ([|PlayerPrefs.GetString(s) != null|]) Act();",
                "if ([|UnityEngine.Random.Range(1, 6) == 6|]) Act();",
            ],
        );
        each_flagged(
            &RULE,
            Severity::Minor,
            &["var lamps = GetComponents<Light>(); if ([|lamps == null|]) Act();"],
        );
        each_clean(
            &RULE,
            &[
                "if (PlayerPrefs.GetString(s, null) != null) Act();",
                "var key = PlayerPrefs.GetString(s); if (key != null && key != \"\") Act();",
                "var lamps = GetComponents<Light>(); if (lamps == null || lamps.Length == 0) Act();",
                "if (UnityEngine.Random.Range(1, 6) == 5) Act();",
            ],
        );
    }
}
