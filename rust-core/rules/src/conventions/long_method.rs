use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "long-method",
    title: "Very long method",
    category: Category::Design,
    severity: Severity::Minor,
    default: true,
    aliases: &[],
    fix: None,
    explanation:
        "
        A method of more than 50 statements does several things, and a reader must hold them all in
        mind to change one. Give each step a method whose name says what it does.

        Only the longest case of a `switch` counts, as a table of cases is read one case at a time.",
    flagged_example: "
        void Start()
        {
            int n = 0;
            n++; n++; n++; n++; n++; n++; n++; n++; n++; n++;
            n++; n++; n++; n++; n++; n++; n++; n++; n++; n++;
            n++; n++; n++; n++; n++; n++; n++; n++; n++; n++;
            n++; n++; n++; n++; n++; n++; n++; n++; n++; n++;
            n++; n++; n++; n++; n++; n++; n++; n++; n++; n++;
        }",
    clean_example: "
        void Start() { BuildFloor(); BuildWalls(); }
        void BuildFloor() { }
        void BuildWalls() { }",
    check: on!(check),
};

const MAX_STATEMENTS: usize = 50;

fn check<'a>(_: &Context<'a>, function: Function<'a>) -> Option<Fault<'a>> {
    let length = Some(statements_in(function.body)).filter(|&it| it > MAX_STATEMENTS)?;
    let owner = if function.is(Kind::Accessor) { function.parent()? } else { function.node };
    let message =
        format!("`{}` has {length} statements, too many to take in at once.", owner.name());
    Some(Fault::new(
        function.name_node()?,
        message,
        "Move each of its steps to a method of its own.",
    ))
}

fn statements_in(node: Node<'_>) -> usize {
    let inner = node.children().filter(|it| !it.is(Kind::LocalFunction)).map(statements_in);
    match node.kind() {
        Kind::Switch => 1 + inner.max().unwrap_or_default(),
        Kind::Block => inner.sum(),
        kind => usize::from(kind.is_statement()) + inner.sum::<usize>(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_limit_counts_nested_statements_and_not_braces() {
        let steps = "print(1); ".repeat(MAX_STATEMENTS - 1);
        clean(&RULE, &format!("void Start() {{ if (enabled) {{ {steps} }} }}"));
        let found =
            flagged(&RULE, &format!("void [|Start|]() {{ if (enabled) {{ {steps} }} return; }}"));
        assert!(found[0].message.starts_with("`Start` has 51 statements"));
    }

    #[test]
    fn a_table_of_cases_and_local_functions_are_not_added_up() {
        let cases: String =
            (0..MAX_STATEMENTS).map(|it| format!("case {it}: print({it}); break;")).collect();
        clean(&RULE, &format!("void Say(int it) {{ switch (it) {{ {cases} }} }}"));
        let steps = "print(1); ".repeat(MAX_STATEMENTS);
        clean(&RULE, &format!("void Start() {{ {steps} void More() {{ {steps} }} }}"));
    }
}
