use linesman_unity::Traits;

use super::conditions::{is_asserted, operands};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "identical-operands",
    title: "Both operands are the same",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        `a.x == a.x`, `left && left` and `Distance(a, a)` compare a value with itself. One side was
        copied and was meant to name something else.

        Scope: `x != x` on a float is a test for NaN, and is not reported. A repeat in a long list of
        alternatives is minor.",
    flagged_example: "bool SameCell(Vector2Int a, Vector2Int b) => a.x == b.x && a.y == a.y;",
    clean_example: "bool SameCell(Vector2Int a, Vector2Int b) => a.x == b.x && a.y == b.y;",
    check: on!(check_operator, check_call),
};

fn check_operator<'a>(cx: &Context<'a>, pair: Binary<'a>) -> Option<Fault<'a>> {
    use Operator as O;
    match pair.operator {
        O::And | O::Or | O::BitAnd | O::BitOr => repeat_in_chain(cx, pair),
        O::Subtract | O::Divide | O::Remainder | O::BitXor | O::Coalesce => {
            twice(cx, pair.node, pair.left, pair.right)
        }
        O::Equal | O::NotEqual if pair.left.is_same_code(pair.right) && is_nan_test(cx, pair) => {
            None
        }
        operator => {
            operator.is_comparison().then(|| twice(cx, pair.node, pair.left, pair.right))?
        }
    }
}

fn check_call<'a>(cx: &Context<'a>, call: Invocation<'a>) -> Option<Fault<'a>> {
    match (call.argument(0)?, call.argument(1)) {
        (other, None) if matches!(call.name(), "Equals" | "CompareTo") => {
            twice(cx, call.node, call.receiver()?, other)
        }
        (first, second) => twice(cx, call.node, first, second?)
            .filter(|_| cx.has_trait(call.node, Traits::PAIRWISE)),
    }
}

fn twice<'a>(
    cx: &Context<'a>,
    whole: Node<'a>,
    first: Node<'a>,
    second: Node<'a>,
) -> Option<Fault<'a>> {
    (first.is_same_code(second)
        && cx.constant(first).is_none()
        && cx.is_steady(first)
        && !is_asserted(cx, whole))
    .then(|| {
        let message = format!("`{}` has `{}` on both sides.", excerpt(whole), excerpt(first));
        Fault::new(whole, message, "Change one side to the value that was meant.")
    })
}

fn is_nan_test<'a>(cx: &Context<'a>, test: Binary<'a>) -> bool {
    let ty = cx.type_of(test.left).without_nullable();
    let is_own_number = ty.is_value_type()
        && ty
            .definition()
            .is_some_and(|it| it.in_library().is_none() && it.members_named("==").next().is_some());
    // `a.x == b.x && …` compares two things, so its other tests are not about NaN.
    let mut beside = test.parent().into_iter().flat_map(Node::child_views::<Binary>);
    (ty.is_floating_point() || is_own_number || !ty.is_known() || ty.is_type_parameter())
        && !beside.any(|it| {
            !it.left.name().is_empty()
                && it.left.name() == it.right.name()
                && !it.left.is_same_code(it.right)
        })
}

fn repeat_in_chain<'a>(cx: &Context<'a>, chain: Binary<'a>) -> Option<Fault<'a>> {
    if chain.parent_view::<Binary>().is_some_and(|it| it.operator == chain.operator) {
        return None;
    }
    let all = operands(chain.node, chain.operator);
    let (first, repeat) = all.iter().enumerate().find_map(|(index, &operand)| {
        Some((*all[..index].iter().find(|it| it.is_same_code(operand))?, operand))
    })?;
    if repeat.kind().is_literal() || !cx.is_steady(repeat) || !cx.stays_same(repeat, first, repeat)
    {
        return None;
    }
    let message = format!("`{}` is there twice, so the second adds nothing.", excerpt(repeat));
    let fault = Fault::new(repeat, message, "Change it to what was meant, or remove it.");
    let is_list = all.len() > 3 || matches!(chain.operator, Operator::BitAnd | Operator::BitOr);
    Some(if is_list { fault.lowered_to(Severity::Minor) } else { fault })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;

    #[test]
    fn a_value_against_itself() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                "a = [|i == i|];",
                "f = [|target.position.x - target.position.x|];",
                "a = i > 0 && b && [|i > 0|];",
                "a = [|s.Equals(s)|];",
                "f = [|Vector3.Distance(target.position, target.position)|];",
                "Vector2 p = default, q = p; a = p.x == q.x && [|p.y == p.y|];",
            ],
        );
        each_clean(
            &RULE,
            &[
                "a = f != f; i = n * n + n + n + 1 / 1;",
                "f = Random.value - Random.value; i = row[n++] - row[n++];",
                "var e = all.GetEnumerator(); a = e.MoveNext() && e.MoveNext();",
                "a = health > 0 && int.TryParse(s, out health) && health > 0;",
                "Debug.Assert(s.Equals(s));",
            ],
        );
    }
}
