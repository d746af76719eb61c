use linesman_csharp::{MemberKind, TypeDef};

use super::pose::Pose;
use super::statements::{assignment_in, next_statement};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "pose-set-in-two-steps",
    title: "Position and rotation set one after the other",
    category: Category::Performance,
    severity: Severity::Minor,
    default: false,
    aliases: &["UNT0022", "UNT0032"],
    fix: Some(Safety::Review),
    explanation: "
        Each write to a transform calls into the engine. `SetPositionAndRotation`, or its `Local`
        form, does both in one call. The gain is small, and shows only over thousands of objects.

        Scope: Two writes are not reported if the second value is worked out from the first. The fix
        is offered only if that value can depend on nothing that the first write changes.",
    flagged_example: "
        void Place(Vector3 spot, Quaternion turn)
        {
            transform.position = spot;
            transform.rotation = turn;
        }",
    clean_example: "
        void Place(Vector3 spot, Quaternion turn) => transform.SetPositionAndRotation(spot, turn);",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, statement: ExpressionStatement<'a>) -> Option<Fault<'a>> {
    let statement = statement.node;
    let ((first, first_value), next) = (assignment_in(statement)?, next_statement(statement)?);
    let (second, second_value) = assignment_in(next)?;
    let pose = Pose::of(cx, "Set", first, second)?;
    if second_value.descendants().any(|it| cx.is_same_variable(it, first)) {
        return None;
    }
    let can_merge =
        is_inert(cx, second_value) && (pose.starts_with_position || is_inert(cx, first_value));
    let values = [first_value, second_value].map(|it| it.text().to_owned());
    let message =
        format!("`{}` is moved and turned in two calls to the engine.", excerpt(pose.transform));
    let fault = Fault::new(statement, message, format!("Use `{}`.", pose.method));
    let alias = if pose.is_local { "UNT0032" } else { "UNT0022" };
    Some(fault.known_as(alias).with_fix(can_merge.then(|| pose.merged([statement, next], values))))
}

/// Made of variables and the engine's arithmetic alone, so that it can be evaluated earlier.
fn is_inert<'a>(cx: &Context<'a>, value: Node<'a>) -> bool {
    let is_arithmetic = |ty: TypeDef<'a>| {
        ["Vector2", "Vector3", "Quaternion", "Mathf"]
            .iter()
            .any(|it| ty.is(&format!("UnityEngine.{it}")))
    };
    value.descendants().filter(|it| it.role() != Role::Name).all(|node| match node.kind() {
        Kind::Name
        | Kind::MemberAccess
        | Kind::MemberBinding
        | Kind::ElementAccess
        | Kind::New
        | Kind::Invocation => match cx.symbol(node) {
            Symbol::Unknown => false,
            Symbol::Local(local) => {
                !local.is(Kind::LocalFunction) && !node.is_written() && node.invocation().is_none()
            }
            symbol => symbol.members().iter().all(|it| {
                it.kind() == MemberKind::Field && !node.is_written() || is_arithmetic(it.owner())
            }),
        },
        kind => kind != Kind::Await,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn method(body: &str) -> String {
        format!("Transform other; Vector3 spot;\nvoid M()\n{{\n{body}\n}}")
    }

    #[test]
    fn the_arguments_take_the_methods_order() {
        fixed(
            &RULE,
            Safety::Review,
            &method(
                "[|transform.localRotation = Quaternion.Euler(0, 90, 0);|]\nthis.transform.localPosition = spot * 2;",
            ),
            &method("transform.SetLocalPositionAndRotation(spot * 2, Quaternion.Euler(0, 90, 0));"),
        );
    }

    #[test]
    fn a_value_that_may_depend_on_the_first_write_is_not_moved() {
        let child =
            "[|transform.rotation = Quaternion.identity;|] transform.position = other.position;";
        assert_eq!(flagged(&RULE, &method(child))[0].fix, None);
        clean(
            &RULE,
            &method(
                "transform.position = spot; transform.rotation = Quaternion.LookRotation(-transform.position);",
            ),
        );
    }

    #[test]
    fn other_pairs_and_older_versions_are_left_alone() {
        clean(&RULE, &method("transform.position = spot; other.rotation = default;"));
        clean(
            &RULE,
            &method(
                "transform.position += spot; transform.rotation = default; transform.localPosition = spot;",
            ),
        );
        clean(
            &RULE,
            &method("if (enabled) transform.position = spot; else transform.rotation = default;"),
        );
        let local = method("transform.localPosition = spot; transform.localRotation = default;");
        clean(
            &RULE,
            &format!(
                "//- ProjectSettings/ProjectVersion.txt\nm_EditorVersion: 2019.4.1f1\n//- Assets/A.cs\n{local}"
            ),
        );
    }
}
