use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "quaternion-component-as-angle",
    title: "Quaternion component taken for an angle",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        The `x`, `y`, `z` and `w` of a rotation lie between -1 and 1 and are not angles. Degrees in
        `new Quaternion` give a meaningless rotation, a component passed to `Quaternion.Euler` is
        nearly zero, and one compared with 90 never gets there.

        `Quaternion.Euler` makes a rotation from degrees, and `eulerAngles` gives them back.",
    flagged_example: "void Turn() { transform.rotation = Quaternion.Euler(0, transform.rotation.y, 0); }",
    clean_example: "void Turn() { transform.rotation = Quaternion.Euler(0, transform.rotation.eulerAngles.y, 0); }",
    check: on!(check_call, check_comparison),
};

const QUATERNION: &str = "UnityEngine.Quaternion";
/// Past what unnormalized quaternion maths has use for.
const MIN_DEGREES: f64 = 10.0;

fn check_comparison<'a>(cx: &Context<'a>, test: Binary<'a>) -> Option<Fault<'a>> {
    let mut readings = test.both_ways().into_iter().filter(|_| test.operator.is_comparison());
    let (component, _) =
        readings.find(|&(one, other)| is_component(cx, one) && is_degrees(cx, other))?;
    used_as_degrees(&[component])
}

fn check_call<'a>(cx: &Context<'a>, CallSite { node }: CallSite<'a>) -> Option<Fault<'a>> {
    if node.written_type().is_some_and(|it| it.name() == "Quaternion") {
        return made_of_degrees(cx, node);
    }
    let terms = |it: Node<'a>| {
        let is_sum =
            it.is(Kind::Binary) && matches!(it.operator(), Operator::Add | Operator::Subtract);
        it.children().filter(move |_| is_sum).chain([it])
    };
    let angles = takes_angles(cx, node).then(|| node.arguments().filter_map(Node::value))?;
    used_as_degrees(&Vec::from_iter(angles.flat_map(terms).filter(|&it| is_component(cx, it))))
}

fn used_as_degrees<'a>(components: &[Node<'a>]) -> Option<Fault<'a>> {
    let &first = components.first()?;
    let message = format!(
        "`{}` is a quaternion's component, between -1 and 1, and is used as degrees.",
        excerpt(first)
    );
    let names = components.iter().filter_map(|it| it.name_node());
    let patch = names.fold(Patch::new(Safety::Review, "Read eulerAngles"), |patch, it| {
        patch.insert(it.span().start, "eulerAngles.")
    });
    Some(Fault::new(first, message, "Read the angle from `eulerAngles`.").with_fix(patch))
}

fn made_of_degrees<'a>(cx: &Context<'a>, creation: Node<'a>) -> Option<Fault<'a>> {
    let is_angle = |&it: &Node<'a>| {
        is_degrees(cx, it) || it.receiver().is_some_and(|it| is_euler_angles(cx, it))
    };
    let angle = creation.arguments().take(3).filter_map(Node::value).find(is_angle)?;
    let is_test_data = cx.project.is_test(creation.file());
    if is_test_data || !cx.type_of(creation).is(QUATERNION) {
        return None;
    }
    let angles = Vec::from_iter(creation.arguments().take(3).map(Node::text)).join(", ");
    let euler = format!("{}.Euler({angles})", creation.written_type()?.text());
    let message = format!(
        "`{}` is in degrees, but a quaternion's components are not angles.",
        excerpt(angle)
    );
    let fault = Fault::new(creation, message, "Use `Quaternion.Euler`.");
    let fault = fault.with_fix(
        Patch::new(Safety::Review, "Use Quaternion.Euler").replace(creation.span(), euler),
    );
    // Any length along one axis is a half turn, so this one works by luck.
    let values = creation.arguments().map(|it| cx.constant(it.value()?)?.as_number().map(f64::abs));
    let is_half_turn = values.filter(|&it| it != Some(0.0)).eq([Some(180.0)]);
    Some(if is_half_turn { fault.lowered_to(Severity::Minor) } else { fault })
}

/// `Quaternion.Euler(...)`, or a vector that is handed to it or to a transform's angles.
fn takes_angles<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let is_euler =
        |it: Node<'a>| it.is(Kind::Invocation) && cx.refers_to(it, "UnityEngine.Quaternion.Euler");
    is_euler(node)
        || node.is(Kind::New)
            && node.parent().is_some_and(|user| {
                user.left().is_some_and(|it| is_euler_angles(cx, it))
                    || user.parent().is_some_and(is_euler)
            })
}

fn is_euler_angles<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    matches!(node.name(), "eulerAngles" | "localEulerAngles")
        && cx.type_of(node).is("UnityEngine.Vector3")
}

fn is_component<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    node.is(Kind::MemberAccess)
        && matches!(node.name(), "x" | "y" | "z")
        && node.receiver().is_some_and(|it| cx.type_of(it).is(QUATERNION))
}

fn is_degrees<'a>(cx: &Context<'a>, value: Node<'a>) -> bool {
    cx.constant(value)
        .and_then(|it| it.as_number())
        .is_some_and(|it| (MIN_DEGREES..=360.0).contains(&it.abs()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn degrees_and_components_are_told_apart() {
        for (before, after) in [
            ("q = [|new Quaternion(0, 90, 0, 1)|];", "q = Quaternion.Euler(0, 90, 0);"),
            ("print([|q.z|] < -45);", "print(q.eulerAngles.z < -45);"),
            (
                "transform.eulerAngles = new Vector3([|q.x|], q.y + 5, 0);",
                "transform.eulerAngles = new Vector3(q.eulerAngles.x, q.eulerAngles.y + 5, 0);",
            ),
        ] {
            let case = |body| format!("void M(Quaternion q) {{ {body} }}");
            fixed(&RULE, Safety::Review, &case(before), &case(after));
        }
    }

    #[test]
    fn real_quaternion_maths_is_left_alone() {
        clean(
            &RULE,
            "void M(Quaternion q) { q = new Quaternion(-q.x, q.y, 0.7f, 0.7f); print(q.x > 0.5f); print(new Vector3(q.x, q.y, q.z)); }",
        );
    }
}
