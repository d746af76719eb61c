use linesman_csharp::Call;

use super::layers::{LayerValue, Meaning, engine_call};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "mask-passed-as-distance",
    title: "Layer mask passed as a distance",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        In a physics query the distance comes before the layer mask. A mask converts to a number, so
        a call that leaves the distance out still compiles. The mask's bits then become the length
        of the ray, and no layer is filtered. The angle of a 2D box query is the same trap.",
    flagged_example: "
        [SerializeField] LayerMask ground;
        bool Hits(Ray ray) => Physics.Raycast(ray, out var hit, ground);",
    clean_example: "
        [SerializeField] LayerMask ground;
        bool Hits(Ray ray) => Physics.Raycast(ray, out var hit, Mathf.Infinity, ground);",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, argument: Argument<'a>) -> Option<Fault<'a>> {
    let (call, value, argument) = (engine_call(cx, argument)?, argument.value, argument.node);
    let parameter = call.parameter_name(argument)?;
    let role = match parameter {
        "maxDistance" | "distance" => "distance",
        "angle" => "angle",
        _ => return None,
    };
    let origin = LayerValue::of(cx, value);
    if origin.is_none() && !has_mask_type(cx, value) {
        return None;
    }
    let message = format!(
        "`{}` goes to the `{parameter}` parameter of `{}`, so it sets the {role} instead of \
         choosing layers.",
        excerpt(value),
        call.node().name()
    );
    let is_index = origin.is_some_and(|it| it.meaning == Meaning::Index);
    let fix = (!is_index).then(|| moved_to_its_place(cx, &call, argument, role)).flatten();
    let fault = Fault::new(value, message, format!("Pass the {role} first, and then the mask."));
    Some(fault.with_fix(fix))
}

/// Whatever it holds, a `LayerMask` is no length.
fn has_mask_type<'a>(cx: &Context<'a>, value: Node<'a>) -> bool {
    match value.operator() {
        Operator::BitNot | Operator::BitOr => value.children().any(|it| has_mask_type(cx, it)),
        _ => {
            cx.type_of(value).is("UnityEngine.LayerMask")
                || cx.refers_to(value, "UnityEngine.LayerMask.value")
        }
    }
}

/// In the static queries, the mask's parameter is the next one.
fn moved_to_its_place<'a>(
    cx: &Context<'a>,
    call: &Call<'a>,
    argument: Node<'a>,
    role: &str,
) -> Option<Patch> {
    let method = call.method().filter(|it| it.is_static())?;
    let has_filter = method.parameters().any(|it| it.ty.is("UnityEngine.ContactFilter2D"));
    if has_filter || call.node().arguments().any(|it| it.name_node().is_some()) {
        return None;
    }
    let patch = Patch::new(Safety::Review, format!("Pass the {role} before the mask"));
    if let Some(next) = argument.next_sibling() {
        let is_distance = next.value()?.is(Kind::Integer) && role == "distance";
        let swapped =
            patch.replace(argument.span(), next.text()).replace(next.span(), argument.text());
        return is_distance.then_some(swapped);
    }
    let missing = match role {
        "distance" => format!("{}.Infinity, ", cx.type_name("UnityEngine.Mathf", argument)),
        _ => "0f, ".to_owned(),
    };
    Some(patch.insert(argument.span().start, missing))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn in_method(call: &str) -> String {
        format!("void M(Ray ray, Vector2 at, LayerMask solid, int reach) {{ {call}; }}")
    }

    #[test]
    fn the_mask_is_moved_to_its_place() {
        for (before, after) in [
            ("Physics.Raycast(ray, [|solid|])", "Physics.Raycast(ray, Mathf.Infinity, solid)"),
            ("Physics.RaycastAll(ray, [|~solid|], 50)", "Physics.RaycastAll(ray, 50, ~solid)"),
            (
                "Physics2D.Raycast(at, at, [|1 << 8|])",
                "Physics2D.Raycast(at, at, Mathf.Infinity, 1 << 8)",
            ),
            (
                "Physics2D.OverlapBox(at, at, [|solid.value|])",
                "Physics2D.OverlapBox(at, at, 0f, solid.value)",
            ),
        ] {
            fixed(&RULE, Safety::Review, &in_method(before), &in_method(after));
        }
    }

    #[test]
    fn a_mask_or_layer_in_an_integer_is_found() {
        flagged(
            &RULE,
            &in_method(r#"int ui = LayerMask.GetMask("UI"); Physics.Raycast(ray, [|ui|])"#),
        );
        flagged(&RULE, &in_method(r#"Physics.Raycast(ray, [|LayerMask.NameToLayer("UI")|])"#));
    }

    #[test]
    fn a_mask_in_its_place_is_left_alone() {
        for call in [
            "Physics.Raycast(ray, reach)",
            "Physics.Raycast(ray, out var hit, 5, solid)",
            "Physics.Raycast(ray, layerMask: solid, maxDistance: 5)",
            "Physics.Linecast(at, at, solid)",
            "Physics2D.OverlapCircle(at, 1, solid)",
        ] {
            clean(&RULE, &in_method(call));
        }
    }
}
