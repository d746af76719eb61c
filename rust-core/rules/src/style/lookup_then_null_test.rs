use linesman_csharp::MemberKind;

use super::statements::{assignment_in, next_statement};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "lookup-then-null-test",
    title: "`GetComponent` followed by a null test",
    category: Category::Style,
    severity: Severity::Minor,
    default: false,
    aliases: &["UNT0026"],
    fix: Some(Safety::Review),
    explanation: "
        `TryGetComponent` looks for a component and says whether it is there in one step. It also
        spares the error object that `GetComponent` allocates in the Editor when it finds nothing.
        In a player neither allocates.",
    flagged_example: "
        void OnTriggerEnter(Collider other)
        {
            var body = other.GetComponent<Rigidbody>();
            if (body != null) body.Sleep();
        }",
    clean_example: "
        void OnTriggerEnter(Collider other)
        {
            if (other.TryGetComponent<Rigidbody>(out var body)) body.Sleep();
        }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, lookup: Invocation<'a>) -> Option<Fault<'a>> {
    let statement = (lookup.name() == "GetComponent").then(|| lookup.statement())??;
    let (variable, lookup) = assignment_in(statement).filter(|&(_, value)| value == lookup.node)?;
    let sought = lookup.type_arguments().next()?;
    let condition = next_statement(statement)?.view::<If>()?.condition;
    let test = condition.null_test()?;
    let can_be_out = matches!(cx.symbol(variable), Symbol::Local(_))
        || cx.member(variable).is_some_and(|it| it.kind() == MemberKind::Field);
    let is_tested = cx.is_at(test.subject, &cx.place(variable)?);
    let owner = cx.call(lookup)?.owner().filter(|it| it.library_index().is_some())?;
    if !can_be_out || !is_tested || owner.members_named("TryGetComponent").next().is_none() {
        return None;
    }
    let message = format!("`{}` and the test after it can be one call.", excerpt(lookup));
    let fault = Fault::new(lookup, message, "Use `TryGetComponent`.");
    if cx.type_of(variable) != cx.type_of(sought) || !condition.is(Kind::Binary) {
        return Some(fault);
    }
    let result = if variable.is(Kind::Declarator) {
        format!("var {}", variable.name_node()?.text())
    } else {
        variable.text().to_owned()
    };
    let receiver = lookup.receiver().map(|it| it.operand_text() + ".").unwrap_or_default();
    let not = if test.is_null { "!" } else { "" };
    let call = format!("{not}{receiver}TryGetComponent<{}>(out {result})", sought.text());
    Some(
        fault.with_fix(
            Patch::new(Safety::Review, "Use TryGetComponent")
                .delete(statement)
                .replace(condition.span(), call),
        ),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_field_and_a_negated_test_are_fixed() {
        fixed(
            &RULE,
            Safety::Review,
            "Light lamp;\nvoid M()\n{\nlamp = [|GetComponent<Light>()|];\nif (null == lamp) return;\n}",
            "Light lamp;\nvoid M()\n{\nif (!TryGetComponent<Light>(out lamp)) return;\n}",
        );
    }

    #[test]
    fn what_try_get_component_cannot_replace_is_left_alone() {
        clean(
            &RULE,
            "Light Lamp { get; set; } void M() { Lamp = GetComponent<Light>(); if (Lamp != null) return; }",
        );
        clean(
            &RULE,
            "void M(Light other) { var lamp = GetComponent<Light>(); if (other != null) return; }",
        );
        clean(
            &RULE,
            "void M() { var lamp = GetComponentInParent<Light>(); if (lamp != null) return; }",
        );
        clean(
            &RULE,
            "//- ProjectSettings/ProjectVersion.txt\nm_EditorVersion: 2018.4.1f1\n//- Assets/A.cs\nvoid M() { var lamp = GetComponent<Light>(); if (lamp != null) return; }",
        );
    }
}
