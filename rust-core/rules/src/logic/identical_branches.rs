use super::conditions::Condition;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "identical-branches",
    title: "Both branches do the same",
    category: Category::Correctness,
    severity: Severity::Minor,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        When the code under `if` and under `else` is the same, or both sides of `?:` are, the
        condition decides nothing. One branch was copied and not changed, or the test is left over.

        Scope: Branches that differ in a comment or under an `#if` are taken to be deliberate.",
    flagged_example: "float Step(bool left, float speed) => left ? speed : speed;",
    clean_example: "float Step(bool left, float speed) => left ? -speed : speed;",
    check: on!(check),
};

fn check<'a>(_: &Context<'a>, condition: Condition<'a>) -> Option<Fault<'a>> {
    let (branches, node) =
        ([condition.branch(true)?, condition.branch(false)?], condition.0.parent()?);
    let [then, otherwise] = branches.map(content);
    // The last test of a chain often names a case that the default also covers.
    let names_a_case = node.role() == Role::Else;
    if !then.is_same_code(otherwise) || then.is(Kind::Block) && then.size() == 1 || names_a_case {
        return None;
    }
    let [first, second] = branches
        .map(|it| it.text().replace(|it: char| it.is_whitespace() || "{}()".contains(it), ""));
    if first != second || node.script().has_conditions_in(node.span()) {
        return None;
    }
    let message =
        format!("The result is the same whether or not `{}` holds.", excerpt(condition.0));
    let fault = Fault::new(
        otherwise,
        message,
        "Change the branch that was meant to differ, or drop the test.",
    );
    Some(fault.with_evidence(then, "The same code."))
}

/// A block of one statement is that statement.
fn content(branch: Node<'_>) -> Node<'_> {
    let first = branch.children().next().filter(|_| branch.is(Kind::Block));
    first.filter(|it| it.next_sibling().is_none()).unwrap_or(branch)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;

    #[test]
    fn only_true_copies_are_reported() {
        each_flagged(
            &RULE,
            Severity::Minor,
            &["if (a) { Act(); } else [|Act();|]", "i = a ? n + 1 : [|n + 1|];"],
        );
        each_clean(
            &RULE,
            &[
                "if (a) i++; else i--;",
                "if (a) { } else { }",
                "if (a) i = 1; else if (b) i = 2; else i = 2;",
                "if (a) { Act(); /* for now */ } else { Act(); }",
                "if (a) {\n#if UNITY_EDITOR\ni++;\n#endif\nAct(); } else { Act(); }",
            ],
        );
    }
}
