use linesman_analysis::NullDereference;
use linesman_csharp::{Guard, GuardKind};

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "null-dereference",
    title: "A variable is used while it is still null",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        A variable is set to `null` and then used, with nothing on the way that gives it a value or
        tests it. That throws a `NullReferenceException`. So does passing `null` to a method that
        always uses its parameter.

        Scope: It is minor when only one outcome of an `if` leaves the variable null. Nothing is
        reported when a second condition guards the use, since the two may go together, or when the
        way leads past every case of a `switch` or of an `else if` chain, which may cover all that
        can happen.",
    flagged_example: "
        void Collect(int score)
        {
            List<int> scores = null;
            scores.Add(score);
        }",
    clean_example: "
        void Collect(int score)
        {
            List<int> scores = new List<int>();
            scores.Add(score);
        }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, null: NullLiteral<'a>) -> Option<Fault<'a>> {
    let fault = match null.assigned_to() {
        Some(variable) => used_later(cx, variable),
        None => passed_on(cx, null.node),
    };
    // A test provokes the exception on purpose.
    fault.filter(|_| !cx.project.is_test(null.file()))
}

fn passed_on<'a>(cx: &Context<'a>, null: Node<'a>) -> Option<Fault<'a>> {
    let (call, used) = (null.parent_view::<Argument>()?.owner, cx.dereferences_argument(null)?);
    let message = format!(
        "`{}` passes `null` for a parameter that is always used, and so throws.",
        excerpt(call)
    );
    Some(
        Fault::new(null, message, "Pass an object, or test the parameter.")
            .with_evidence(used, "It is used here."),
    )
}

fn used_later<'a>(cx: &Context<'a>, variable: Node<'a>) -> Option<Fault<'a>> {
    let NullDereference { mention, used, path, is_always_null, .. } =
        cx.null_dereference(variable).filter(|it| it.is_inevitable)?;
    let place = cx.place(mention)?;
    let ends_the_cases = |guard: &Guard<'a>| {
        !guard.holds && (guard.kind == GuardKind::Case || guard.owner.role() == Role::Else)
    };
    // A test that lets null through has a rule of its own.
    if path
        .branches()
        .any(|it| cx.nullness(it, &place).is_some() || !is_always_null && ends_the_cases(&it))
        || mention.script().has_conditions_in(mention.function()?.span())
    {
        return None;
    }
    let (site, name) = (if used.contains(mention) { used } else { mention }, excerpt(mention));
    let verb = if is_always_null { "is" } else { "can be" };
    let message = format!("`{name}` {verb} null here, and `{}` then throws.", excerpt(used));
    let fault =
        Fault::new(site, message, format!("Give `{name}` a value on every path, or test it."));
    let fault = fault.with_evidence(variable, "It is set to null here.");
    let fault = if site == used { fault } else { fault.with_evidence(used, "It is used here.") };
    let decides = |guard: &Guard<'a>| cx.names_in(guard.owner, place.name()).any(Node::is_written);
    Some(match path.branches().rfind(decides).filter(|_| !is_always_null) {
        Some(guard) => fault
            .with_evidence(guard.condition, format!("It stays null when this is {}.", guard.holds))
            .lowered_to(Severity::Minor),
        None => fault,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;
    use crate::testing::*;

    #[test]
    fn null_that_reaches_a_use() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                "List<int> l = null; [|l.Add|](1);",
                "target = null; Act(); if (a) [|target.name|] = s;",
                "all = null; foreach (int x in [|all|]) Act();",
            ],
        );
        each_flagged(
            &RULE,
            Severity::Minor,
            &["List<int> l = null; if (a) l = all; [|l.Add|](1);"],
        );
        flagged(
            &RULE,
            "int Size(string it) => Length(it); int Length(string it) => it.Length; int M() => Size([|null|]);",
        );
    }

    #[test]
    fn conditions_that_may_go_together_and_cases_that_may_be_complete() {
        each_clean(
            &RULE,
            &[
                "List<int> l = null; if (a) l = all; if (a) l.Add(1);",
                "List<int> l = null; if (i > 0) l = all; if (n > 0) l.Add(1);",
                "List<int> l = null; if (a) { l = all; b = true; } if (!b) return; l.Add(1);",
                "List<int> l = null; switch (state) { case State.Idle: l = all; break; } l.Add(1);",
                "List<int> l = null; if (i < 0) l = all; else if (i >= 0) l = all; l.Add(1);",
                "List<int> l = null; foreach (int x in row) l = all; l.Add(1);",
                "List<int> l = null; for (int k = 0; k < n; k++) { if (k > 0) l.Add(1); l = all; }",
                "List<int> l = null; Action fill = () => l = all; fill(); l.Add(1);",
                "List<int> l = null; try { l = new List<int>(n); } catch { Act(); } l.Add(1);",
                "target = null; Find(); target.name = s; void Find() => target = transform;",
            ],
        );
        clean(
            &RULE,
            "int Size(string it, bool on) => on ? it.Length : 0; int M() => Size(null, false);",
        );
    }
}
