use linesman_unity::Traits;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "random-range-misses-last-value",
    title: "Random.Range never returns its upper bound",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        With integers, `Random.Range` leaves out its upper bound. So `Range(0, 1)` is always 0,
        `Range(0, items.Length - 1)` never picks the last item, and a `switch` on `Range(0, 3)` never
        reaches `case 3`. With floats, the upper bound is included. `System.Random.Next` leaves it out too.

        Scope: An index is not reported when the method handles the last item in another way.",
    flagged_example: "AudioClip Pick(AudioClip[] clips) => clips[Random.Range(0, clips.Length - 1)];",
    clean_example: "AudioClip Pick(AudioClip[] clips) => clips[Random.Range(0, clips.Length)];",
    check: on!(check),
};

fn check<'a>(
    cx: &Context<'a>,
    Invocation { node: range, .. }: Invocation<'a>,
) -> Option<Fault<'a>> {
    if cx.refers_to(range, "System.Random.Next") {
        let (high, uses) = (range.arguments().last()?.value()?, uses_of(cx, range));
        return unreachable_case(cx, range, high, &uses)
            .or_else(|| last_item_missed(cx, range, high, &uses));
    }
    if !cx.refers_to(range, "UnityEngine.Random.Range") || !cx.type_of(range).is("int") {
        return None;
    }
    let call = cx.call(range)?;
    let low = call.argument("minInclusive").or_else(|| range.argument(0))?;
    let high = call.argument("maxExclusive").or_else(|| range.argument(1))?;
    let uses = uses_of(cx, range);
    always_the_same(cx, range, low, high, &uses)
        .or_else(|| unreachable_case(cx, range, high, &uses))
        .or_else(|| last_item_missed(cx, range, high, &uses))
        .or_else(|| one_sided(cx, range, low, high))
}

/// `Range(-1, 1)` as a direction or a factor.
fn one_sided<'a>(
    cx: &Context<'a>,
    range: Node<'a>,
    low: Node<'a>,
    high: Node<'a>,
) -> Option<Fault<'a>> {
    let is_factor =
        range.parent().is_some_and(|it| it.is(Kind::Binary) && cx.type_of(it).is_floating_point());
    let is_float = is_factor || cx.expected_type(range).is_floating_point();
    (low.text() == "-1" && high.text() == "1" && is_float).then(|| {
        let message = format!(
            "`{}` is -1 or 0, and never positive: its bounds are integers.",
            excerpt(range)
        );
        let patch = Patch::new(Safety::Review, "Use the float form");
        let patch = patch.insert(low.span().end, "f").insert(high.span().end, "f");
        Fault::new(range, message, "Use `Range(-1f, 1f)`.").with_fix(patch)
    })
}

/// The call, and the reads in its function of the variable that takes it.
fn uses_of<'a>(cx: &Context<'a>, range: Node<'a>) -> Vec<Node<'a>> {
    let mut uses = range.assigned_to().map(|it| cx.reads_of(it)).unwrap_or_default();
    uses.retain(|it| it.function() == range.function() && it.span().start > range.span().start);
    // A changed number may step over an earlier pick, and so reach the last value.
    let is_final = !uses.iter().any(|it| it.is_written());
    uses.into_iter().filter(|_| is_final).chain([range]).collect()
}

/// Named bounds may be settings that just happen to be neighbours.
fn always_the_same<'a>(
    cx: &Context<'a>,
    range: Node<'a>,
    low: Node<'a>,
    high: Node<'a>,
    uses: &[Node<'a>],
) -> Option<Fault<'a>> {
    let literal = |bound: Node<'a>| {
        let is_named = bound.descendants().any(|it| it.is(Kind::Name));
        cx.constant(bound).filter(|_| !is_named)?.as_int()
    };
    let (first, end) = (literal(low)?, literal(high)?);
    if end.checked_sub(first) != Some(1) {
        return None;
    }
    let meets_a_float = |&used: &Node<'a>| {
        let around =
            used.parent().into_iter().flat_map(|it| it.children().chain(it.written_type()));
        around.into_iter().any(|it| cx.type_of(it).is_floating_point())
    };
    let patch = if uses.iter().any(meets_a_float) {
        Patch::new(Safety::Review, "Use the float form")
            .replace(low.span(), format!("{first}f"))
            .replace(high.span(), format!("{end}f"))
    } else {
        including(high, end)
    };
    let message = format!(
        "`{}` is always {first}: with integers, the upper bound is left out.",
        excerpt(range)
    );
    let suggestion = format!(
        "Use `Range({first}, {})` for {first} or {end}, or `Range({first}f, {end}f)` for a fraction.",
        end.saturating_add(1)
    );
    Some(Fault::new(range, message, suggestion).with_fix(patch))
}

fn including(high: Node<'_>, value: i64) -> Patch {
    Patch::new(Safety::Review, format!("Include {value}"))
        .replace(high.span(), value.saturating_add(1).to_string())
}

fn unreachable_case<'a>(
    cx: &Context<'a>,
    range: Node<'a>,
    high: Node<'a>,
    uses: &[Node<'a>],
) -> Option<Fault<'a>> {
    let end = cx.constant(high)?;
    let switches = uses.iter().filter_map(|it| it.parent());
    let switches = switches.filter(|it| matches!(it.kind(), Kind::Switch | Kind::SwitchExpression));
    let labels = switches.flat_map(Node::children).filter_map(|it| it.child(Role::Pattern));
    let mut values = labels.filter(|it| it.is(Kind::ConstantPattern)).filter_map(Node::value);
    let label = values.find(|&it| cx.constant(it).as_ref() == Some(&end))?;
    let end = end.as_int()?;
    let message = format!("`{}` never gives {end}, so that case never runs.", excerpt(range));
    let fault = Fault::new(range, message, "Raise the upper bound by one.");
    let fault = fault.with_evidence(label, "This case is never chosen.");
    Some(fault.with_fix(high.is(Kind::Integer).then(|| including(high, end))))
}

fn last_item_missed<'a>(
    cx: &Context<'a>,
    range: Node<'a>,
    high: Node<'a>,
    uses: &[Node<'a>],
) -> Option<Fault<'a>> {
    let (written, sum) = (high, cx.sum(cx.local_origin(high)));
    let size = sum.base.filter(|_| sum.offset == -1)?;
    let items = cx.measured(size)?;
    let indexes = |used: &Node<'a>| {
        let access = used.parent().filter(|it| it.is(Kind::Argument)).and_then(Node::parent);
        let access =
            access.filter(|it| it.is(Kind::ElementAccess) || cx.has_trait(*it, Traits::INDEXES));
        access.and_then(Node::receiver).is_some_and(|it| cx.is_same_variable(it, items))
    };
    let code = range.function().unwrap_or(range).descendants();
    let is_in_a_range =
        |it: Node<'a>| it.ancestors().nth(1).is_some_and(|call| call.name() == range.name());
    let names_the_last = |it: Node<'a>| {
        it.is_same_code(written) && it.role() != Role::Name && !is_in_a_range(it)
            || it.text() == "^1"
    };
    let picks_member = matches!(items.name(), "GetValues" | "GetNames")
        && range.parent().is_some_and(|it| it.is(Kind::Cast));
    if !picks_member && !uses.iter().any(indexes) || code.into_iter().any(names_the_last) {
        return None;
    }
    let message = format!(
        "The last item of `{}` is never picked: `Random.{}` already leaves out its upper bound.",
        excerpt(items),
        range.name()
    );
    let patch =
        Patch::new(Safety::Review, "Include the last item").replace(written.span(), size.text());
    let suggestion = format!("Use `{}` as the upper bound.", excerpt(size));
    Some(Fault::new(range, message, suggestion).with_fix(patch))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn in_method(body: &str) -> String {
        format!("const int One = 1;\nvoid M(List<int> all, int last)\n{{\n{body}\n}}")
    }

    #[test]
    fn the_missing_value_is_included() {
        for (before, after) in [
            ("if ([|Random.Range(0, 1)|] == 0) { }", "if (Random.Range(0, 2) == 0) { }"),
            ("if ([|Random.Range(0, 1)|] < 0.5f) { }", "if (Random.Range(0f, 1f) < 0.5f) { }"),
            ("float t = [|Random.Range(-1, 0)|];", "float t = Random.Range(-1f, 0f);"),
            (
                "int i = [|Random.Range(0, all.Count - 1)|]; print(all[i]);",
                "int i = Random.Range(0, all.Count); print(all[i]);",
            ),
            (
                "transform.GetChild([|Random.Range(0, transform.childCount - 1)|]);",
                "transform.GetChild(Random.Range(0, transform.childCount));",
            ),
            (
                "switch ([|Random.Range(1, 3)|]) { case 1: case 2: break; case 3: break; }",
                "switch (Random.Range(1, 4)) { case 1: case 2: break; case 3: break; }",
            ),
        ] {
            fixed(&RULE, Safety::Review, &in_method(before), &in_method(after));
        }
    }

    #[test]
    fn floats_and_deliberate_bounds_are_left_alone() {
        for body in [
            "print(Random.Range(0f, 1) + Random.Range(0, 2) + Random.Range(0, One));",
            "int i = Random.Range(0, all.Count - 1); if (i >= last) i++; print(all[i]);",
            "print(all[Random.Range(0, all.Count - 1) + 1]);",
            "print(last > 0 ? all[Random.Range(0, all.Count - 1)] : all[all.Count - 1]);",
            "all.Insert(Random.Range(0, all.Count - 1), 0);",
            "switch (Random.Range(0, 2)) { case 0: break; case 1: break; }",
        ] {
            clean(&RULE, &in_method(body));
        }
        clean(
            &RULE,
            "using UnityEngine;
            class Random { static int Range(int a, int b) => b; int M() => Random.Range(0, 1); }",
        );
    }

    #[test]
    fn the_other_generator_and_a_one_sided_direction_count() {
        flagged(
            &RULE,
            "int Pick(int[] all, System.Random dice) => all[[|dice.Next(all.Length - 1)|]];",
        );
        flagged(&RULE, "Vector2 Drift() => new Vector2([|UnityEngine.Random.Range(-1, 1)|], 0);");
        clean(&RULE, "int Step() => UnityEngine.Random.Range(-1, 1);");
    }

    #[test]
    fn the_bound_and_the_pick_may_go_through_variables() {
        for body in [
            "int top = all.Length - 1; return all[[|UnityEngine.Random.Range(0, top)|]];",
            "last = [|UnityEngine.Random.Range(0, all.Length - 1)|]; return all[last];",
            "return (int)(KeyCode)[|UnityEngine.Random.Range(0, Enum.GetValues(typeof(KeyCode)).Length - 1)|];",
        ] {
            flagged(&RULE, &format!("int last; int Pick(int[] all) {{ {body} }}"));
        }
        clean(
            &RULE,
            "void Mix(int[] all) { int top = all.Length - 1; all[top] = all[UnityEngine.Random.Range(0, top)]; }",
        );
    }
}
