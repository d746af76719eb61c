use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "vector-scaled-repeatedly",
    title: "Vector multiplied by one number after another",
    category: Category::Performance,
    severity: Severity::Minor,
    default: false,
    aliases: &["UNT0024"],
    fix: None,
    explanation: "
        `direction * speed * Time.deltaTime` multiplies every component of the vector twice. With
        the numbers first, it does so once. The gain is small, and shows only in tight loops.

        Scope: There is no automatic fix: another order rounds differently, and integers can
        overflow.",
    flagged_example: "
        Vector3 Step(Vector3 direction, float speed) => direction * speed * Time.deltaTime;",
    clean_example: "
        Vector3 Step(Vector3 direction, float speed) => speed * Time.deltaTime * direction;",
    check: on!(check),
};

const VECTORS: [&str; 6] = [
    "UnityEngine.Vector2",
    "UnityEngine.Vector3",
    "UnityEngine.Vector4",
    "Unity.Mathematics.float2",
    "Unity.Mathematics.float3",
    "Unity.Mathematics.float4",
];

fn check<'a>(cx: &Context<'a>, product: Binary<'a>) -> Option<Fault<'a>> {
    let as_product =
        |node: Node<'a>| node.view::<Binary>().filter(|it| it.operator == Operator::Multiply);
    let Binary { left: first, right: second, .. } = as_product(as_product(product.node)?.left)?;
    if product.parent().and_then(as_product).is_some_and(|outer| outer.left == product.node) {
        return None;
    }
    let is_vector = |it| VECTORS.iter().any(|name| cx.type_of(it).is(name));
    let is_number = |it| cx.type_of(it).is_integer() || cx.type_of(it).is_floating_point();
    let scales_vector =
        is_vector(first) && is_number(second) || is_number(first) && is_vector(second);
    if !scales_vector || !is_number(product.right) {
        return None;
    }
    let message = format!("`{}` scales the vector more than once.", excerpt(product.node));
    Some(Fault::new(product, message, "Multiply the numbers first, and the vector last."))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_chain_is_one_finding_wherever_its_vector_is() {
        flagged(&RULE, "Vector2 M(Vector2 v, int a) => [|v * a * 2 * 3f|] + [|a * v * a|];");
    }

    #[test]
    fn a_vector_that_is_scaled_once_is_left_alone() {
        clean(&RULE, "Vector3 M(Vector3 v, float a) => a * a * v + v * (a * a) + v / a * a;");
        clean(&RULE, "Vector3 M(Vector3 v, Quaternion turn, float a) => turn * v * a;");
    }
}
