use linesman_csharp::Modifiers;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "value-never-used",
    title: "A value is worked out and never used",
    category: Category::Correctness,
    severity: Severity::Minor,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        A local or a parameter is given a new value that no later code reads. Usually the line comes
        after the use that it was meant for, a changed copy of a struct is not written back, or a
        parameter was taken for the caller's variable.

        Scope: Constants, the results of calls that have an effect, and the last step of a running
        count or position are not reported. Nor is a local that is never read at all.",
    flagged_example: "
        void Lift()
        {
            Vector3 place = transform.position;
            place.y = Mathf.Max(place.y, 0);
        }",
    clean_example: "
        void Lift()
        {
            Vector3 place = transform.position;
            place.y = Mathf.Max(place.y, 0);
            transform.position = place;
        }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, assignment: Assignment<'a>) -> Option<Fault<'a>> {
    let Assignment { left, operator, right, .. } = assignment;
    let parts =
        std::iter::successors(Some(left), |it| it.receiver().filter(|_| it.is(Kind::MemberAccess)));
    let variable = parts.last().filter(|it| it.is(Kind::Name))?;
    let Symbol::Local(local) = cx.symbol(variable) else { return None };
    let is_plain = matches!(local.kind(), Kind::Declarator | Kind::Parameter)
        && !local.modifiers().intersects(Modifiers::REF | Modifiers::OUT | Modifiers::USING)
        && !local.whole_declaration().text().starts_with("ref ");
    let is_running = matches!(
        operator,
        Operator::Add | Operator::Subtract | Operator::ShiftLeft | Operator::ShiftRight
    ) && cx
        .local_uses(local)
        .iter()
        .any(|&it| it != variable && !assignment.contains(it) && it.span().end < left.span().start);
    if !is_plain
        || is_running
        || !assignment.parent()?.is(Kind::ExpressionStatement)
        || !cx.is_dead_store(left)
    {
        return None;
    }
    let is_part = variable != left;
    let is_reset = !is_part
        && assignment.is_plain()
        && (cx.constant(right).is_some() || right.is(Kind::Default) || right.is(Kind::Name));
    let is_idle = local.is(Kind::Declarator)
        && !is_part
        && !cx.local_uses(local).iter().any(|it| it.is_read());
    if is_reset
        || is_idle
        || !cx.is_pure(right)
        || left.script().has_conditions_in(left.function()?.span())
        || cx.project.is_test(left.file())
    {
        return None;
    }
    let name = variable.name();
    let (message, suggestion) = if is_part {
        (
            format!("`{name}` is a copy, and nothing reads it after this change."),
            "Assign the copy back, or remove the change.",
        )
    } else if local.is(Kind::Parameter) {
        (
            format!("Nothing reads the new value of `{name}`, and the caller does not see it."),
            "Return or store the value, or make the parameter `ref`.",
        )
    } else {
        (
            format!("Nothing reads the new value of `{name}`."),
            "Use it, move the line up, or remove it.",
        )
    };
    Some(Fault::new(assignment, message, suggestion))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;

    #[test]
    fn values_that_no_path_reads() {
        each_flagged(
            &RULE,
            Severity::Minor,
            &[
                "health -= i; [|i = Mathf.Max(i, 0)|];",
                "[|i += n|];",
                "var at = target.position; [|at.y = 0|];",
                "float k = f; [|k = f * 2|]; k = f * 3; print(k);",
            ],
        );
    }

    #[test]
    fn values_that_are_read_or_not_meant_to_be() {
        each_clean(
            &RULE,
            &[
                "int k = 0; while (a) { print(k); k = k * 2; }",
                "int k = 0; Action show = () => print(k); k = i * 2; show();",
                "int k = 0; try { k = i * 2; Act(); } finally { print(k); }",
                "var t = target; t.name = s;",
                "var shape = GetComponent<ParticleSystem>().shape; shape.radius = f;",
                "int at = 0; print(row[at]); at += 4;",
                "print(s); s = null;",
                "int sum = 0; foreach (int x in row) sum += x; sum *= 2; print(sum);",
                "print(a); a = all.Remove(1);",
                "int k = 0; ref int r = ref k; r = i * 2; print(k);",
            ],
        );
    }
}
