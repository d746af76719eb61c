use linesman_csharp::MemberKind;

use super::pose::Pose;
use super::statements::{assignment_in, next_statement};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "pose-read-in-two-steps",
    title: "Position and rotation read one after the other",
    category: Category::Performance,
    severity: Severity::Minor,
    default: false,
    aliases: &["UNT0036", "UNT0037"],
    fix: Some(Safety::Review),
    explanation: "
        Each read of a transform calls into the engine. `GetPositionAndRotation`, or its `Local`
        form, gets both in one call. The gain is small, and shows only over thousands of objects.",
    flagged_example: "
        Vector3 spot; Quaternion turn;
        void Remember()
        {
            spot = transform.position;
            turn = transform.rotation;
        }",
    clean_example: "
        Vector3 spot; Quaternion turn;
        void Remember() => transform.GetPositionAndRotation(out spot, out turn);",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, statement: SimpleStatement<'a>) -> Option<Fault<'a>> {
    let statement = statement.node;
    let (first, next) = (assignment_in(statement)?, next_statement(statement)?);
    let second = assignment_in(next)?;
    let pose = Pose::of(cx, "Get", first.1, second.1)?;
    let arguments = [out_argument(cx, first)?, out_argument(cx, second)?];
    let message = format!("`{}` is read in two calls to the engine.", excerpt(pose.transform));
    let fault = Fault::new(statement, message, format!("Use `{}`.", pose.method));
    let alias = if pose.is_local { "UNT0037" } else { "UNT0036" };
    Some(fault.known_as(alias).with_fix(pose.merged([statement, next], arguments)))
}

/// None for what cannot be passed by `out`: a property, or a variable of another type.
fn out_argument<'a>(cx: &Context<'a>, (variable, value): (Node<'a>, Node<'a>)) -> Option<String> {
    if cx.type_of(variable) != cx.type_of(value) {
        return None;
    }
    if variable.is(Kind::Declarator) {
        return Some(format!(
            "out {} {}",
            variable.written_type()?.text(),
            variable.name_node()?.text()
        ));
    }
    let is_variable = match cx.symbol(variable) {
        Symbol::Local(_) => true,
        Symbol::Member(member) => member.kind() == MemberKind::Field,
        _ => false,
    };
    is_variable.then(|| format!("out {}", variable.text()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn declarations_become_out_variables() {
        fixed(
            &RULE,
            Safety::Review,
            "void M()\n{\n[|var turn = transform.localRotation;|]\nVector3 spot = transform.localPosition;\n}",
            "void M()\n{\ntransform.GetLocalPositionAndRotation(out Vector3 spot, out var turn);\n}",
        );
    }

    #[test]
    fn what_out_cannot_fill_is_left_alone() {
        clean(
            &RULE,
            "void M() { Vector2 flat = transform.position; var turn = transform.rotation; }",
        );
        clean(
            &RULE,
            "void M(Transform to) { to.position = transform.position; to.rotation = transform.rotation; }",
        );
        clean(
            &RULE,
            "void M(Rigidbody body) { var spot = body.position; var turn = body.rotation; }",
        );
    }
}
