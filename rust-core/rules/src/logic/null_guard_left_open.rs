use super::conditions::{CONDITIONS, is_logical, tests_of, whole_condition};
use super::nulls::{NEARBY, dereference, is_tested, null_test, outcome_if_null};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "null-guard-left-open",
    title: "A null test does not protect the use after it",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        In `a != null && a.x || a.y`, the test covers only `a.x`, because `&&` binds tighter than
        `||`. In `a == null && a.x`, the use runs exactly when `a` is null. And `\"name: \" + a ==
        null` tests the joined string. Each throws a `NullReferenceException` in the case that the
        test was written for.

        A test that only logs, or that covers one statement but not the next, is minor.",
    flagged_example: "bool IsEmpty(List<int> items) => items == null && items.Count == 0;",
    clean_example: "bool IsEmpty(List<int> items) => items == null || items.Count == 0;",
    check: Check::Nodes(CONDITIONS, check),
};

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    if node.operator() == Operator::Coalesce {
        return tests_a_sum(cx, node, node.left()?);
    }
    if matches!(node.operator(), Operator::BitAnd | Operator::BitOr) {
        return runs_both_sides(cx, node);
    }
    tests_of(node).into_iter().find_map(|test| {
        let of_sum = test.null_test().and_then(|it| tests_a_sum(cx, test, it.subject));
        of_sum.or_else(|| tests_before_cast(cx, test)).or_else(|| open_use(cx, test))
    })
}

fn tests_a_sum<'a>(cx: &Context<'a>, test: Node<'a>, sum: Node<'a>) -> Option<Fault<'a>> {
    if !sum.is(Kind::Binary) || sum.operator() != Operator::Add || !cx.type_of(sum).is("string") {
        return None;
    }
    let message = format!(
        "`+` binds tighter than `{}`, so this tests the joined string, which is never null.",
        test.operator().token()
    );
    let suggestion = format!("Put parentheses around the part about `{}`.", excerpt(sum.right()?));
    Some(Fault::new(test, message, suggestion))
}

/// `a != null & a.x`, whose operator does not stop at a false left side.
fn runs_both_sides<'a>(cx: &Context<'a>, pair: Node<'a>) -> Option<Fault<'a>> {
    let test = pair.left().filter(|it| it.is(Kind::Binary))?;
    let subject = null_test(cx, test)?.subject;
    let mention =
        cx.names_in(pair.right()?, subject.name()).find(|&it| cx.is_same_variable(it, subject))?;
    let used = dereference(cx, mention)?;
    let token = pair.operator().token();
    let message = format!(
        "`{token}` runs both of its sides, so `{}` still runs when `{}` is null.",
        excerpt(used),
        excerpt(subject)
    );
    Some(Fault::new(used, message, format!("Use `{token}{token}`.")))
}

/// `var b = a as B; if (a != null) b.Go();`
fn tests_before_cast<'a>(cx: &Context<'a>, test: Node<'a>) -> Option<Fault<'a>> {
    let subject = test.null_test()?.subject;
    let statement = test.parent().filter(|it| it.is(Kind::If))?;
    let previous = statement.parent()?.statements().take_while(|&it| it != statement).last()?;
    let local = previous.children_of(Kind::Declarator).next()?;
    local
        .value()
        .filter(|it| it.is(Kind::As))?
        .value()
        .filter(|&it| cx.is_same_variable(it, subject))?;
    let uses = cx.local_uses(local);
    let first = *uses.first().filter(|_| !uses.iter().any(|&it| is_tested(it)))?;
    let used =
        dereference(cx, first).filter(|it| it.guards().iter().any(|it| it.condition == test))?;
    let name = local.name();
    let message = format!(
        "This tests `{}`, but it is `{name}` that is null when the `as` fails.",
        excerpt(subject)
    );
    Some(
        Fault::new(test, message, format!("Test `{name}` instead."))
            .with_evidence(used, "This then throws."),
    )
}

fn open_use<'a>(cx: &Context<'a>, test: Node<'a>) -> Option<Fault<'a>> {
    let subject = null_test(cx, test)?.subject;
    let statement = test.statement();
    let scope = statement
        .and_then(Node::parent)
        .filter(|it| it.is(Kind::Block))
        .or(statement)
        .or(test.function())?;
    let later = cx.names_after(test, scope, subject.name()).take(NEARBY);
    for mention in later.filter(|&it| cx.is_same_variable(it, subject)) {
        let Some(used) = dereference(cx, mention) else {
            // Another test, or code that is given the variable, may be what protects it.
            let is_aside = mention
                .guards()
                .iter()
                .any(|it| outcome_if_null(cx, it.condition, subject) == Some(!it.holds));
            if is_aside || is_tested(mention) && whole_condition(test).contains(mention) {
                continue;
            }
            return None;
        };
        if let Some(exposure) = exposure(cx, test, subject, mention) {
            return Some(fault(test, subject, used, exposure));
        }
    }
    None
}

#[derive(Clone, Copy, PartialEq)]
enum Exposure {
    /// It runs only when the variable is null.
    OnlyWhenNull,
    /// It is in the test's own condition, or under it.
    Beside,
    /// It comes after the `if`, which lets null go on.
    After,
}

fn exposure<'a>(
    cx: &Context<'a>,
    test: Node<'a>,
    subject: Node<'a>,
    mention: Node<'a>,
) -> Option<Exposure> {
    let (condition, guards) = (whole_condition(test), mention.guards());
    let if_null = |part| outcome_if_null(cx, part, subject);
    if mention.function() != test.function()
        || guards.iter().any(|it| if_null(it.condition) == Some(!it.holds))
    {
        return None;
    }
    let is_unchanged = |from| !linesman_csharp::Semantics::may_change(cx, subject, from, mention);
    if guards.iter().any(|it| it.condition == test) {
        // A destroyed object equals null, and still knows its id.
        let is_harmless = mention.parent().is_some_and(|it| it.name() == "GetInstanceID");
        return (!is_harmless && is_unchanged(test)).then_some(Exposure::OnlyWhenNull);
    }
    // Any other condition on the way may be tied to the variable.
    let mut on_the_way =
        guards.iter().filter(|it| it.condition.span().start >= condition.span().start);
    if !on_the_way.all(|it| condition.contains(it.condition)) {
        return None;
    }
    if condition.contains(mention) {
        let mut nulls = tests_in(condition).filter(|&it| null_test(cx, it).is_some());
        return (nulls.all(|it| if_null(it).is_some()) && is_unchanged(test))
            .then_some(Exposure::Beside);
    }
    let statement = condition.parent().filter(|it| it.is(Kind::If))?;
    let then = statement.child(Role::Then)?;
    let skips = if_null(condition) == Some(false);
    if then.contains(mention) {
        let is_open = if_null(condition) == Some(true) && is_unchanged(test);
        return is_open.then_some(Exposure::Beside);
    }
    let next = statement.next_sibling().filter(|_| statement.child(Role::Else).is_none())?;
    let goes_on = skips || if_null(condition).is_some() && only_logs(then);
    (goes_on && next.contains(mention) && mention.loops().eq(test.loops()) && is_unchanged(next))
        .then_some(Exposure::After)
}

fn tests_in(condition: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    condition.descendants().filter(|&it| !is_logical(it) && it.parent().is_some_and(is_logical))
}

fn only_logs(branch: Node<'_>) -> bool {
    let mut statements =
        branch.descendants().filter(|it| it.kind().is_statement() && !it.is(Kind::Block));
    statements.all(|it| {
        it.is(Kind::ExpressionStatement)
            && it
                .value()
                .is_some_and(|call| call.name().starts_with("Log") || call.name() == "print")
    })
}

fn fault<'a>(test: Node<'a>, subject: Node<'a>, used: Node<'a>, exposure: Exposure) -> Fault<'a> {
    let (name, code) = (excerpt(subject), excerpt(used));
    let (message, suggestion) = match exposure {
        Exposure::OnlyWhenNull => (
            format!("`{code}` runs only when `{name}` is null, and then throws."),
            "Turn the test around, or use something else here.",
        ),
        Exposure::Beside => (
            format!("`{code}` still runs when `{name}` is null: the test does not cover it."),
            "Check the `&&`, `||` and parentheses of the condition.",
        ),
        Exposure::After => (
            format!("`{name}` has just been tested for null, but `{code}` runs either way."),
            "Return when it is null, or move this under the test.",
        ),
    };
    let fault = Fault::new(used, message, suggestion).with_evidence(test, "The null test.");
    if exposure == Exposure::After { fault.lowered_to(Severity::Minor) } else { fault }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;

    #[test]
    fn uses_that_null_reaches() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                "if (s != null && s.Length > 1 || [|s.Length|] == 0) Act();",
                "if (s != null || [|s.Length|] > 0) Act();",
                "if (!target && [|target.childCount|] > 0) Act();",
                "if (target == null) Debug.Log([|target.name|]);",
                "if (all != null) return; [|all.Add|](1);",
                "if (row == null || a) i = [|row[0]|];",
                "i = s == null ? [|s.Length|] : 0;",
                "print([|\"at \" + target != null|] ? target.name : s);",
                "print([|\"at \" + s ?? \"home\"|]);",
            ],
        );
        each_flagged(
            &RULE,
            Severity::Minor,
            &[
                "if (target == null) Debug.LogError(\"none\"); [|target.Rotate|](0, 1, 0);",
                "if (target != null) target.Rotate(0, 1, 0); [|target.name|] = s;",
            ],
        );
    }

    #[test]
    fn guards_that_hold() {
        each_clean(
            &RULE,
            &[
                "if (s != null && (s.Length > 1 || s.Length == 0)) Act();",
                "if (s == null || s.Length == 0) return; i = s.Length;",
                "if (s != null && a || s != null && s.Length > 0) Act();",
                "if (all == null) all = new List<int>(); all.Add(1);",
                "if (target == null) Act(); target.name = s;",
                "if (target == null) { Act(); target.name = s; }",
                "if (s == null) Debug.Log(nameof(s.Length));",
                "int? m = null; if (m == null) a = m.HasValue;",
                "if (s == null && row == null || row == null || s != null && s.Length > 0) Act();",
                "if (s != null) a = true; if (a) i = s.Length;",
                "if (all == null) a = all.UnknownIsEmpty();",
            ],
        );
    }

    #[test]
    fn a_single_ampersand_guards_nothing() {
        each_flagged(&RULE, Severity::Major, &["if (s != null & [|s.Length|] > 0) Act();"]);
        each_clean(&RULE, &["if (s != null & a) Act();"]);
    }

    #[test]
    fn the_result_of_as_is_what_needs_the_test() {
        let cast = "var area = target as RectTransform;";
        each_flagged(
            &RULE,
            Severity::Major,
            &[&format!("{cast} if ([|target != null|]) print(area.rect);")],
        );
        each_clean(&RULE, &[&format!("{cast} if (target != null) a = area != null;")]);
    }
}
