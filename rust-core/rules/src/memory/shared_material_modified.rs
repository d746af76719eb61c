use linesman_analysis::UseKind;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "shared-material-modified",
    title: "Shared material is changed at run time",
    category: Category::Correctness,
    severity: Severity::Minor,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        `sharedMaterial` is the asset itself. So is the `material` of a UI graphic. Changing it changes
        every object that uses it, and in the Editor the change is saved to the project and outlasts
        Play mode.

        Scope: A class that gives its renderer a material of its own is not reported.",
    flagged_example: "
        void Hurt() { GetComponent<Renderer>().sharedMaterial.color = Color.red; }",
    clean_example: "
        void Hurt() { GetComponent<Renderer>().material.color = Color.red; }",
    check: on!(check),
};

const OF_UI: &str = "UnityEngine.UI.Graphic.material";

fn check<'a>(
    cx: &Context<'a>,
    MemberAccess { node: read, .. }: MemberAccess<'a>,
) -> Option<Fault<'a>> {
    let change = first_change(cx, read)?;
    let class = read.type_declaration()?;
    let runs_in_editor = class.attributes().any(|it| it.name().starts_with("Execute"))
        || change.function().is_some_and(|it| matches!(it.name(), "OnValidate" | "Reset"));
    if runs_in_editor || !cx.is_game_code(change) || cx.depends_on_play_mode(change) {
        return None;
    }
    let is_slot = |it: &Node<'a>| {
        it.is(Kind::MemberAccess)
            && matches!(it.name(), "material" | "materials" | "sharedMaterial" | "sharedMaterials")
    };
    let slots = Vec::from_iter(class.descendants().filter(is_slot));
    let is_earlier_twin = |it: Node<'a>| {
        it.span().start < read.span().start
            && it.function() == read.function()
            && first_change(cx, it).is_some()
    };
    // Reading `material` puts a copy in `sharedMaterial` too.
    let copies = |it: Node<'a>| !it.name().starts_with("shared") && !cx.refers_to(it, OF_UI);
    if slots.iter().any(|&it| it.is_written() || copies(it) || is_earlier_twin(it)) {
        return None;
    }
    let message = format!(
        "This changes the asset behind `{}`, for every object that uses it.",
        excerpt(read)
    );
    let suggestion = match cx.refers_to(read, OF_UI) {
        true => "Give the graphic a copy of the material first.",
        false => "Change the renderer's `material`, or use a `MaterialPropertyBlock`.",
    };
    let fault = Fault::new(read, message, suggestion);
    Some(if change.contains(read) {
        fault
    } else {
        fault.with_evidence(change, "It is changed here.")
    })
}

/// The member access that changes the material which `read` gives, there or through a variable.
fn first_change<'a>(cx: &Context<'a>, read: Node<'a>) -> Option<Node<'a>> {
    if !cx.refers_to(read, "UnityEngine.Renderer.sharedMaterial") && !cx.refers_to(read, OF_UI) {
        return None;
    }
    let is_setter = |name: &str| {
        name.starts_with("Set") && name != "SetPass"
            || matches!(name, "EnableKeyword" | "DisableKeyword")
    };
    cx.uses_of_value(read).into_iter().find_map(|used| match used.kind {
        // The variable may hold a material of its own at other times.
        UseKind::Receiver(access) if access.is_written() || is_setter(access.name()) => {
            Some(access).filter(|_| cx.sole_origin(used.node) == Some(read))
        }
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn case(code: &str) -> String {
        format!("class Subject : MonoBehaviour {{ public Renderer body; {code} }}")
    }

    #[test]
    fn a_method_is_reported_once_and_variables_are_followed() {
        for code in [
            "void M() { [|body.sharedMaterial|].SetFloat(1, 2); body.sharedMaterial.color = Color.red; }",
            "Material skin; void Awake() { skin = [|body.sharedMaterial|]; } void M() { skin.color = Color.red; }",
        ] {
            flagged(&RULE, &case(code));
        }
    }

    #[test]
    fn reading_and_own_materials_are_clean() {
        for code in [
            "Color M() => body.sharedMaterial.color;",
            "void Awake() { body.sharedMaterial = new Material(body.sharedMaterial); } void M() { body.sharedMaterial.color = Color.red; }",
            "void M() { if (!Application.isPlaying) body.sharedMaterial.color = Color.red; }",
        ] {
            clean(&RULE, &case(code));
        }
    }

    #[test]
    fn a_ui_graphics_material_is_shared_until_it_is_given_a_copy() {
        let code =
            "UnityEngine.UI.Graphic icon; void Dim() { [|icon.material|].color = Color.red; }";
        flagged(&RULE, code);
        clean(
            &RULE,
            &format!("{code} void Awake() {{ icon.material = Instantiate(icon.material); }}"),
        );
    }
}
