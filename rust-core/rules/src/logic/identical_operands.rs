use super::conditions::{is_asserted, is_steady, operands};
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

        `x != x` on a float is a test for NaN, and is not reported. A repeat in a long list of
        alternatives is minor.",
    flagged_example: "bool SameCell(Vector2Int a, Vector2Int b) => a.x == b.x && a.y == a.y;",
    clean_example: "bool SameCell(Vector2Int a, Vector2Int b) => a.x == b.x && a.y == b.y;",
    check: Check::Nodes(&[Kind::Binary, Kind::Invocation], check),
};

/// Methods whose first two arguments are pointless when they are the same.
const PAIRWISE: [&str; 13] = [
    "Min",
    "Max",
    "Distance",
    "Angle",
    "SignedAngle",
    "Cross",
    "Lerp",
    "Slerp",
    "MoveTowards",
    "Approximately",
    "Equals",
    "ReferenceEquals",
    "Compare",
];

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    use Operator as O;
    let (first, second) = match node.operator() {
        O::And | O::Or | O::BitAnd | O::BitOr => return repeat_in_chain(cx, node),
        O::Subtract | O::Divide | O::Remainder | O::BitXor | O::Coalesce => {
            (node.left()?, node.right()?)
        }
        operator if operator.is_comparison() => (node.left()?, node.right()?),
        O::None => paired_arguments(node)?,
        _ => return None,
    };
    if !first.is_same_code(second) || !is_variable(cx, first) || is_asserted(node) {
        return None;
    }
    let ty = cx.type_of(first).without_nullable();
    let is_own_number = ty.is_value_type()
        && ty
            .definition()
            .is_some_and(|it| it.in_library().is_none() && it.members_named("==").next().is_some());
    let may_be_nan =
        ty.is_floating_point() || is_own_number || !ty.is_known() || ty.is_type_parameter();
    let stands_alone = || node.parent().is_none_or(|it| !compares_pairs(it));
    let is_nan_test =
        matches!(node.operator(), O::Equal | O::NotEqual) && may_be_nan && stands_alone();
    let is_projects = || cx.member(node).is_none_or(|it| it.owner().in_library().is_none());
    if is_nan_test
        || node.is(Kind::Invocation)
            && !matches!(node.name(), "Equals" | "CompareTo")
            && is_projects()
    {
        return None;
    }
    let message = format!("`{}` has `{}` on both sides.", excerpt(node), excerpt(first));
    Some(Fault::new(node, message, "Change one side to the value that was meant."))
}

/// `a.x == b.x && …` compares two things, so its other tests are not about NaN.
fn compares_pairs(chain: Node<'_>) -> bool {
    let mut tests = chain.children().filter_map(|it| it.left().zip(it.right()));
    tests.any(|(left, right)| {
        !left.name().is_empty() && left.name() == right.name() && !left.is_same_code(right)
    })
}

fn paired_arguments(call: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    match (call.name(), call.argument(1)) {
        ("Equals" | "CompareTo", None) => call.receiver().zip(call.argument(0)),
        (name, second) if PAIRWISE.contains(&name) => call.argument(0).zip(second),
        _ => None,
    }
}

fn is_variable<'a>(cx: &Context<'a>, value: Node<'a>) -> bool {
    is_steady(value) && cx.constant(value).is_none()
}

fn repeat_in_chain<'a>(cx: &Context<'a>, chain: Node<'a>) -> Option<Fault<'a>> {
    if chain.parent().is_some_and(|it| it.is(Kind::Binary) && it.operator() == chain.operator()) {
        return None;
    }
    let all = operands(chain, chain.operator());
    let (first, repeat) = all.iter().enumerate().find_map(|(index, &operand)| {
        Some((*all[..index].iter().find(|it| it.is_same_code(operand))?, operand))
    })?;
    if repeat.kind().is_literal()
        || !is_steady(repeat)
        || linesman_csharp::Semantics::may_change(cx, repeat, first, repeat) && !is_steady(chain)
    {
        return None;
    }
    let message = format!("`{}` is there twice, so the second adds nothing.", excerpt(repeat));
    let fault = Fault::new(repeat, message, "Change it to what was meant, or remove it.");
    let is_list = all.len() > 3 || matches!(chain.operator(), Operator::BitAnd | Operator::BitOr);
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
                "a = health > 0 && TryGetComponent(out target) && health > 0;",
                "Debug.Assert(s.Equals(s));",
            ],
        );
    }
}
