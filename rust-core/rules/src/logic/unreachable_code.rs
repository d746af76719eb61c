use super::conditions::does_work;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "unreachable-code",
    title: "Code can never run",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        Nothing after a `return`, `break`, `continue` or `throw` runs, and nothing after a loop that
        never ends. Often the jump was meant to be under the `if` before it, which has no braces.

        Scope: It is major when the jump is laid out as if it were under that `if`, and minor
        otherwise. Code that only logs or leaves is not reported, nor is a method with an `#if`, or
        one that is switched off by a jump as its first statement.",
    flagged_example: "
        void Open(GameObject door)
        {
            if (door == null) Debug.LogError(\"No door\"); return;
            door.SetActive(false);
        }",
    clean_example: "
        void Open(GameObject door)
        {
            if (door == null) { Debug.LogError(\"No door\"); return; }
            door.SetActive(false);
        }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, block: Block<'a>) -> Option<Fault<'a>> {
    let statements = Vec::from_iter(block.statements().filter(|it| !it.is(Kind::LocalFunction)));
    let may_end = |it: Node<'a>| {
        it.always_exits() || matches!(it.kind(), Kind::While | Kind::Do | Kind::For | Kind::Switch)
    };
    let position =
        statements.windows(2).position(|pair| may_end(pair[0]) && cx.is_unreachable(pair[1]))?;
    let (end, dead) = (statements[position], &statements[position + 1..]);
    let is_switched_off = position == 0
        && block.parent()?.is_function()
        && !end.kind().is_loop()
        && !end.is(Kind::If);
    if is_switched_off
        || cx.is_unreachable(end)
        || !dead
            .iter()
            .any(|&it| cx.is_unreachable(it) && (does_work(cx, it) || it.kind().is_loop()))
        || block.script().has_conditions_in(block.function()?.span())
    {
        return None;
    }
    let bare_if = position.checked_sub(1).and_then(|it| statements[it].view::<If>());
    Some(match bare_if.filter(|it| seems_under(end, *it)) {
        Some(test) => {
            let message = format!(
                "`{}` is not under the `if` before it, so the code after it never runs.",
                excerpt(end)
            );
            Fault::new(end, message, "Put braces around both statements.")
                .with_evidence(test.condition, "This covers one statement only.")
                .with_evidence(dead[0], "This never runs.")
        }
        None => Fault::new(dead[0], "This code can never run.", "Move it up, or remove it.")
            .with_evidence(end, "No path leads past this.")
            .lowered_to(Severity::Minor),
    })
}

/// Whether a statement is on the line of an `if`'s only statement, or as far in.
fn seems_under(statement: Node<'_>, test: If<'_>) -> bool {
    let margin =
        |it: Node<'_>| crate::patch::indentation_at(it.script().text(), it.span().start).len();
    let gap =
        &statement.script().text()[Span::new(test.span().end, statement.span().start).range()];
    test.otherwise.is_none()
        && !test.then.is(Kind::Block)
        && (!gap.contains('\n') || margin(statement) > margin(test.node))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;

    #[test]
    fn work_behind_a_jump_or_an_endless_loop() {
        each_flagged(&RULE, Severity::Major, &["if (a)\n    Act();\n    [|return;|]\nAct();"]);
        each_flagged(
            &RULE,
            Severity::Minor,
            &[
                "Act(); return; [|Act();|] Act();",
                "while (true) Act(); [|i++;|]",
                "if (a) return; else throw null; [|Act();|]",
                "switch (i) { case 1: break; [|Act();|] }",
            ],
        );
    }

    #[test]
    fn idle_and_deliberate_code() {
        each_clean(
            &RULE,
            &[
                "return; Act();",
                "switch (i) { case 1: Act(); return; break; }",
                "Act(); return; void Later() => Act();",
                "Act(); goto end; end: Act();",
                "Act();\n#if UNITY_EDITOR\nreturn;\n#endif\nAct();",
                "while (true) { if (a) break; } Act();",
            ],
        );
    }
}
