use linesman_csharp::{Member, MemberKind, Modifiers};

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "repeated-assignment",
    title: "One field is assigned twice, and its neighbour not at all",
    category: Category::Correctness,
    severity: Severity::Minor,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        In a run of assignments, one field is given a value twice while a field beside it gets none.
        A line was copied, and its left side was not changed.

        Scope: It is reported when nothing but other assignments lies between the two, and the type
        has a field of the same type next to those assigned that the method leaves out.",
    flagged_example: "
        Vector2 size;
        void Resize(float width, float height)
        {
            size.x = width;
            size.x = height;
        }",
    clean_example: "
        Vector2 size;
        void Resize(float width, float height)
        {
            size.x = width;
            size.y = height;
        }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, statement: ExpressionStatement<'a>) -> Option<Fault<'a>> {
    let plain = |it: Node<'a>| {
        it.view::<ExpressionStatement>()?.expression.view::<Assignment>().filter(|it| it.is_plain())
    };
    let (first, block) = (plain(statement.node)?, statement.parent_view::<Block>()?.node);
    // Its next mention must be another assignment of the same run.
    let next = cx
        .names_after(first.left, block, first.left.name())
        .find(|it| it.is_same_code(first.left))?;
    let second = next
        .statement()
        .filter(|it| it.parent() == Some(block))
        .and_then(plain)
        .filter(|it| it.left == next)?;
    let run = std::iter::successors(Some(statement.node), |it| it.next_sibling())
        .take_while(|it| it.span().start <= next.span().start);
    let run: Vec<_> = run.map(plain).collect::<Option<_>>()?;
    let field =
        cx.member(next).filter(|it| it.kind() == MemberKind::Field).or_else(|| cx.storage(next))?;
    let reads_it = |it: &Assignment<'a>| {
        !cx.is_pure(it.right)
            || it.right.descendants().any(|it| {
                cx.callee(it).is_some() || next.descendants().any(|part| part.is_same_code(it))
            })
    };
    let may_act = |it: &Assignment<'a>| {
        cx.member(it.left).is_some_and(|member| {
            member.kind() != MemberKind::Field && cx.storage(it.left).is_none()
        }) || next.descendants().skip(1).any(|part| part.is_same_code(it.left))
    };
    let is_placeholder = cx.constant(first.right).is_some() && cx.constant(second.right).is_none();
    if is_placeholder
        || run[1..].iter().any(|it| reads_it(it) || may_act(it))
        || block.script().has_conditions_in(block.span())
    {
        return None;
    }
    let twin = twin_of(cx, field, &run)?;
    let message = format!(
        "`{}` is assigned twice in a row, and `{}` not at all.",
        excerpt(next),
        twin.name()
    );
    let fault = Fault::new(
        second,
        message,
        format!("Assign `{}` in one of the two, or remove one.", twin.name()),
    );
    Some(fault.with_evidence(first, "The first assignment."))
}

/// A field that could take the same value, is declared beside one that the run assigns, and is not
/// assigned by the method.
fn twin_of<'a>(cx: &Context<'a>, field: Member<'a>, run: &[Assignment<'a>]) -> Option<Member<'a>> {
    let (function, takes_null) = (run[0].function()?, run.last()?.right.is(Kind::Null));
    let assigned = Vec::from_iter(
        run.iter().filter_map(|it| cx.member(it.left)).filter(|it| it.owner() == field.owner()),
    );
    field.owner().members().find(|&twin| {
        assigned.iter().any(|it| it.index().abs_diff(twin.index()) == 1)
            && (twin.kind(), twin.is_static()) == (field.kind(), field.is_static())
            && !twin.modifiers().intersects(Modifiers::CONST | Modifiers::READONLY)
            && (twin.ty() == field.ty() || takes_null && !twin.ty().is_value_type())
            && !cx.names_in(function, twin.name()).any(|it| {
                it.is_written()
                    && it.receiver().map(Node::text) == run[0].left.receiver().map(Node::text)
            })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn case(body: &str) -> String {
        format!(
            "Light first, second; Camera third; int count; void M(Light a, Light b) {{ {body} }}"
        )
    }

    #[test]
    fn a_copied_line_leaves_a_neighbour_out() {
        flagged(&RULE, &case("first = a; [|first = b|];"));
        let found = flagged(&RULE, &case("first = null; second = null; [|first = null|];"));
        assert!(found[0].message.contains("`third`"));
    }

    #[test]
    fn a_value_that_may_be_seen_or_has_no_twin_is_clean() {
        for body in [
            "first = a; second = first; first = b;",
            "first = a; print(1); first = b;",
            "first = a; first = first ? first : b;",
            "first = a; second = a; first = b;",
            "count = 1; count = 2;",
            "if (a) first = a; else first = b;",
            "first = a; enabled = true; first = b;",
            "enabled = false; enabled = true;",
        ] {
            clean(&RULE, &case(body));
        }
    }
}
