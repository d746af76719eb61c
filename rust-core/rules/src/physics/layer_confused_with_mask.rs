use linesman_unity::Traits;

use super::layers::{LayerValue, Meaning, engine_call};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "layer-confused-with-mask",
    title: "Layer index and layer mask mixed up",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        `gameObject.layer` and `LayerMask.NameToLayer` give a layer's index, from 0 to 31. Physics
        queries and culling take a mask, which has one bit for each layer. Both are integers, so a
        mix-up compiles: index 8 used as a mask selects layer 3.

        `1 << index` is the mask of one layer, and `(mask & (1 << index)) != 0` tests whether a mask
        includes it.

        Scope: An integer of unknown origin is not reported.",
    flagged_example: "
        [SerializeField] LayerMask ground;
        bool IsGround(GameObject other) => other.layer == ground;",
    clean_example: "
        [SerializeField] LayerMask ground;
        bool IsGround(GameObject other) => (ground & (1 << other.layer)) != 0;",
    check: on!(check_argument, check_assignment, check_operator),
};

fn check_argument<'a>(cx: &Context<'a>, argument: Argument<'a>) -> Option<Fault<'a>> {
    let wanted = match engine_call(cx, argument)?.parameter_name(argument.node)? {
        "layerMask" | "layermask" | "mask" => Meaning::Mask,
        "layer" | "layer1" | "layer2" => Meaning::Index,
        _ => return None,
    };
    misused(cx, argument.value, wanted)
}

fn check_assignment<'a>(cx: &Context<'a>, assignment: Assignment<'a>) -> Option<Fault<'a>> {
    let is_shift = matches!(assignment.operator, Operator::ShiftLeft | Operator::ShiftRight);
    let slots = [(Traits::LAYER_MASK, Meaning::Mask), (Traits::LAYER_INDEX, Meaning::Index)];
    let (_, wanted) =
        slots.into_iter().find(|&(slot, _)| !is_shift && cx.has_trait(assignment.left, slot))?;
    misused(cx, assignment.right, wanted)
}

fn check_operator<'a>(cx: &Context<'a>, pair: Binary<'a>) -> Option<Fault<'a>> {
    // This spares most integer expressions the search for their origin.
    let outline = &cx.program().file(pair.file()).outline;
    let is_about_layers = || {
        !pair.right.kind().is_literal()
            && ["layer", "LayerMask"].iter().any(|it| outline.may_mention(it))
    };
    match pair.operator {
        Operator::ShiftLeft if pair.left.text() == "1" && is_about_layers() => {
            misused(cx, pair.right, Meaning::Index)
        }
        Operator::Equal | Operator::NotEqual | Operator::BitAnd if is_about_layers() => {
            compared(cx, pair.node)
        }
        _ => None,
    }
}

fn misused<'a>(cx: &Context<'a>, value: Node<'a>, wanted: Meaning) -> Option<Fault<'a>> {
    let found = LayerValue::of(cx, value).filter(|it| it.meaning != wanted)?;
    // A variable that is named as a mask was filled wrongly, and all its uses share that cause.
    let is_misfilled = wanted == Meaning::Mask
        && value.name().to_lowercase().contains("mask")
        && found.origin.file() == value.file()
        && found.origin.builds() == value.builds();
    let (used, value) = (value, if is_misfilled { whole_mix(found.origin) } else { value });
    let code = excerpt(value);
    let fault = match wanted {
        Meaning::Mask => Fault::new(
            value,
            format!(
                "`{code}` is a layer's index, but is used as a mask, so it selects other layers."
            ),
            "Turn the index into a mask with `1 << index`, or use `LayerMask.GetMask`.",
        )
        .with_fix(shifted(value, found.origin)),
        Meaning::Index => Fault::new(
            value,
            format!("`{code}` is a mask of layers, but is used as one layer's index."),
            "Use the mask as it is, or get an index from `LayerMask.NameToLayer`.",
        ),
    };
    Some(match used == value {
        true => found.explain(fault),
        false => fault.with_evidence(used, "It is used as a mask here."),
    })
}

fn is_mix(node: Node<'_>) -> bool {
    matches!(node.operator(), Operator::BitNot | Operator::BitOr) && !node.is(Kind::Assignment)
}

fn whole_mix(index: Node<'_>) -> Node<'_> {
    index.ancestors().take_while(|&it| is_mix(it)).last().unwrap_or(index)
}

/// Shifts each index of `~a` or `a | b`. A variable that holds such a mix cannot be shifted.
fn shifted<'a>(value: Node<'a>, origin: Node<'a>) -> Option<Patch> {
    if !value.contains(origin) && origin.parent().is_some_and(is_mix) {
        return None;
    }
    let mut patch = Patch::new(Safety::Review, "Shift the index into a mask");
    let mut pending = vec![value];
    while let Some(part) = pending.pop() {
        if is_mix(part) {
            pending.extend(part.children());
            continue;
        }
        let is_operand = part.parent()?.is(Kind::Prefix) || part.parent()?.is(Kind::Binary);
        let shift = format!("1 << {}", part.text());
        patch = patch.replace(part.span(), if is_operand { format!("({shift})") } else { shift });
    }
    Some(patch)
}

fn compared<'a>(cx: &Context<'a>, comparison: Node<'a>) -> Option<Fault<'a>> {
    let (left, right) = (comparison.left()?, comparison.right()?);
    if ![left, right]
        .iter()
        .all(|&it| cx.type_of(it).is("int") || cx.type_of(it).is("UnityEngine.LayerMask"))
    {
        return None;
    }
    let (first, second) = (LayerValue::of(cx, left)?, LayerValue::of(cx, right)?);
    let (index, mask, value) = match (first.meaning, second.meaning) {
        (Meaning::Index, Meaning::Mask) => (left, right, second),
        (Meaning::Mask, Meaning::Index) => (right, left, first),
        _ => return None,
    };
    let test = match comparison.operator() {
        Operator::Equal => "!=",
        Operator::NotEqual => "==",
        _ => return misused(cx, index, Meaning::Mask),
    };
    let message = format!(
        "`{}` is a layer's index and `{}` is a mask, so comparing them does not tell whether the \
         layer is in the mask.",
        excerpt(index),
        excerpt(mask)
    );
    let code = format!("({} & (1 << {})) {test} 0", mask.operand_text(), index.operand_text());
    let suggestion = format!("Test the layer's bit: `{code}`.");
    let patch = Patch::new(Safety::Review, "Test the layer's bit").replace(comparison.span(), code);
    Some(value.explain(Fault::new(comparison, message, suggestion).with_fix(patch)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn in_method(body: &str) -> String {
        format!(
            "public LayerMask solid;\nvoid M(GameObject go, Ray ray, int given)\n{{\n{body}\n}}"
        )
    }

    #[test]
    fn an_index_is_shifted_and_a_comparison_tests_the_bit() {
        for (before, after) in [
            ("Physics.Raycast(ray, 9, [|go.layer|]);", "Physics.Raycast(ray, 9, 1 << go.layer);"),
            (
                r#"Physics2D.OverlapPoint(ray.origin, [|~LayerMask.NameToLayer("UI")|]);"#,
                r#"Physics2D.OverlapPoint(ray.origin, ~(1 << LayerMask.NameToLayer("UI")));"#,
            ),
            (
                "Camera.main.cullingMask |= [|go.layer|];",
                "Camera.main.cullingMask |= 1 << go.layer;",
            ),
            (
                "if ([|go.layer != solid.value|]) { }",
                "if ((solid.value & (1 << go.layer)) == 0) { }",
            ),
            ("if ((solid & [|go.layer|]) > 0) { }", "if ((solid & (1 << go.layer)) > 0) { }"),
        ] {
            fixed(&RULE, Safety::Review, &in_method(before), &in_method(after));
        }
    }

    #[test]
    fn an_index_is_followed_through_a_field() {
        let found = flagged(
            &RULE,
            r#"LayerMask walls = 0;
            void Awake() { walls = LayerMask.NameToLayer("Wall"); }
            bool M(Ray ray) => Physics.Raycast(ray, 9, [|walls|]);"#,
        );
        assert_eq!(
            found[0].evidence[0].note,
            r#"`LayerMask.NameToLayer("Wall")` is a layer's index."#
        );
    }

    #[test]
    fn a_variable_that_mixes_indices_gets_no_fix() {
        let body = "int others = ~go.layer; Physics.Raycast(ray, 9, [|others|]);";
        assert_eq!(flagged(&RULE, &in_method(body))[0].fix, None);
    }

    #[test]
    fn a_mask_is_no_index() {
        for body in [
            "go.layer = [|solid|];",
            r#"Physics.IgnoreLayerCollision(go.layer, [|LayerMask.GetMask("UI")|]);"#,
            r#"Physics.Raycast(ray, 9, 1 << [|LayerMask.GetMask("UI")|]);"#,
        ] {
            flagged(&RULE, &in_method(body));
        }
    }

    #[test]
    fn right_and_unknown_uses_are_left_alone() {
        for body in [
            "Physics.Raycast(ray, 9, ~(1 << go.layer) | solid); Physics.Raycast(ray, 9, given);",
            r#"if (go.layer == LayerMask.NameToLayer("UI") || go.layer == given) { }"#,
            "if (solid == (solid | (1 << go.layer)) || (solid >> go.layer & 1) == 1) { }",
            r#"LayerMask layer = LayerMask.NameToLayer("UI"); go.layer = layer; given = 1 << layer;"#,
            "int mask = go.layer; mask = 1 << mask; Physics.Raycast(ray, 9, mask);",
        ] {
            clean(&RULE, &in_method(body));
        }
        clean(&RULE, "void Put(GameObject go, LayerMask layer) { go.layer = layer; }");
    }

    #[test]
    fn a_mask_that_is_filled_with_an_index_is_one_finding_where_it_is_filled() {
        let code = "int hitMask; void Start() { hitMask = [|LayerMask.NameToLayer(name)|]; }
            bool Hits(Ray ray) => Physics.Raycast(ray, 1, hitMask) || Physics.Raycast(ray, 2, hitMask);";
        flagged(&RULE, code);
    }
}
