use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "deeply-nested-code",
    title: "Deeply nested code",
    category: Category::Design,
    severity: Severity::Minor,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        To know when a statement runs, a reader must recall every branch and loop around it. Past
        four levels few can. Leave early with `return` or `continue`, or move the inner part to a
        method.

        Scope: `else if` adds no level. A method is reported once, at the first place that is too
        deep.",
    flagged_example: "
        void Hide(Transform[] rooms)
        {
            if (enabled)
                foreach (var room in rooms)
                    if (room != null)
                        foreach (Transform prop in room)
                            if (prop.childCount == 0) prop.gameObject.SetActive(false);
        }",
    clean_example: "
        void Hide(Transform[] rooms)
        {
            if (!enabled) return;
            foreach (var room in rooms)
            {
                if (room == null) continue;
                foreach (Transform prop in room)
                    if (prop.childCount == 0) prop.gameObject.SetActive(false);
            }
        }",
    check: on!(check),
};

const MAX_LEVELS: usize = 4;

fn check<'a>(_: &Context<'a>, function: Function<'a>) -> Option<Fault<'a>> {
    let is_member = !matches!(function.kind(), Kind::Lambda | Kind::LocalFunction);
    let deep = is_member.then(|| first_too_deep(function.body, 0))??;
    let keyword = deep.text().split(|it: char| !it.is_ascii_alphabetic()).next()?;
    let message = format!("This `{keyword}` is inside {MAX_LEVELS} other branches and loops.");
    let suggestion = "Leave early with `return` or `continue`, or move the inner part to a method.";
    let start = deep.span().start;
    Some(
        Fault::new(deep, message, suggestion)
            .spanning(Span::new(start, start + keyword.len() as u32)),
    )
}

fn first_too_deep(node: Node<'_>, levels_around: usize) -> Option<Node<'_>> {
    let levels = match node.kind() {
        Kind::LocalFunction => 0,
        Kind::If if node.role() == Role::Else => levels_around,
        kind => {
            levels_around + usize::from(kind.is_loop() || matches!(kind, Kind::If | Kind::Switch))
        }
    };
    if levels > MAX_LEVELS {
        return Some(node);
    }
    node.children().find_map(|child| first_too_deep(child, levels))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_method_is_reported_once_at_the_fifth_level() {
        flagged(
            &RULE,
            "void M(bool a, int b) { while (a) if (a) switch (b) { default: for (;;) { [|if|] (a) if (a) b++; while (a) b++; } } }",
        );
    }

    #[test]
    fn chains_of_else_if_and_blocks_that_decide_nothing_add_no_level() {
        clean(
            &RULE,
            "void M(int a) { if (a == 1) {} else if (a == 2) {} else if (a == 3) {} else if (a == 4) {} else if (a == 5) {} }",
        );
        clean(
            &RULE,
            "void M(bool a) { try { lock (this) { if (a) if (a) if (a) if (a) print(a); } } finally {} }",
        );
    }
}
