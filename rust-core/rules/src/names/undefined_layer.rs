use linesman_unity::assets::Assets;

use super::exemptions::is_result_tested;
use super::name::Name;
use super::settings::List;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "undefined-layer",
    title: "Layer is not defined",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        Unity does not complain of a layer or sorting layer that the project lacks. `NameToLayer`
        gives -1, `GetMask` leaves the layer out, and a renderer lands on the default sorting layer.

        Scope: Code that tests the result for -1 is taken to expect that.",
    flagged_example: r#"
        //- ProjectSettings/TagManager.asset
        TagManager:
          layers:
          - Ground
        //- Assets/Feet.cs
        int Walkable() => LayerMask.GetMask("ground");"#,
    clean_example: r#"
        //- ProjectSettings/TagManager.asset
        TagManager:
          layers:
          - Ground
        //- Assets/Feet.cs
        int Walkable() => LayerMask.GetMask("Ground");"#,
    check: Check::Nodes(&[Kind::Argument, Kind::Assignment], check),
};

const LAYERS: List = List {
    noun: "layer",
    read: Assets::layers,
    page: "Tags and Layers",
    edited_through: &["layers"],
};
const SORTING_LAYERS: List = List {
    noun: "sorting layer",
    read: Assets::sorting_layers,
    edited_through: &["m_SortingLayers"],
    ..LAYERS
};

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    if node.is(Kind::Assignment) {
        let property = node.left().filter(|it| it.name() == "sortingLayerName")?;
        let is_unitys = cx.member(property)?.owner().library_index().is_some();
        let name = node.right().filter(|_| is_unitys && node.operator() == Operator::Assign)?;
        return SORTING_LAYERS.check(cx, Name::of(cx, name)?, "the default one is used");
    }
    let call = node.parent()?;
    let (owner, list, effect) = match call.target()?.name() {
        "NameToLayer" => ("UnityEngine.LayerMask", LAYERS, "this gives -1"),
        "GetMask" => ("UnityEngine.LayerMask", LAYERS, "the mask leaves it out"),
        "NameToID" => ("UnityEngine.SortingLayer", SORTING_LAYERS, "this gives no layer's id"),
        _ => return None,
    };
    cx.call(call)?.owner().filter(|it| it.is(owner))?;
    list.check(cx, Name::of(cx, node.value()?)?, effect).filter(|_| !is_result_tested(cx, call))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn game(statements: &str) -> String {
        format!(
            "//- ProjectSettings/TagManager.asset\nTagManager:\n  layers:\n  - Ground\n  - \n  \
             m_SortingLayers:\n  - name: Front\n//- Assets/A.cs\nvoid M(Renderer it) {{ {statements} }}"
        )
    }

    #[test]
    fn each_name_is_looked_up_in_its_own_list() {
        flagged(&RULE, &game(r#"LayerMask.GetMask([|"Front"|], "Ground", [|"Wall"|]);"#));
        flagged(&RULE, &game(r#"if (gameObject.layer == LayerMask.NameToLayer([|"Wall"|])) {}"#));
        flagged(&RULE, &game(r#"it.sortingLayerName = [|"Ground"|];"#));
        flagged(&RULE, &game(r#"SortingLayer.NameToID([|"Back"|]);"#));
        clean(&RULE, &game(r#"it.sortingLayerName = "Front"; LayerMask.NameToLayer("Ground");"#));
    }

    #[test]
    fn asking_whether_a_layer_exists_is_clean() {
        clean(&RULE, &game(r#"if (LayerMask.NameToLayer("Wall") == -1) return;"#));
        clean(&RULE, &game(r#"int wall = LayerMask.NameToLayer("Wall"); if (wall < 0) return;"#));
    }
}
