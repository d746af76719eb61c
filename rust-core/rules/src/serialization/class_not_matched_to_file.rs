use linesman_csharp::{Modifiers, TypeDef};
use linesman_unity::UnityVersion;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "class-not-matched-to-file",
    title: "Unity cannot match the class to a file",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        Scenes and assets refer to a script by its file, and a file stands for one class: the one of
        its own name or, in current versions, its only component or ScriptableObject. Any other
        class cannot be attached in the Editor, and an asset made from it loses its script. Move the
        class into a file of its own name.

        Scope: The finding is major if the class has a menu entry or assets use its file. A base
        class, and one that code creates, are left alone.",
    flagged_example: "
        //- Assets/Items.cs
        [CreateAssetMenu] class Sword : ScriptableObject {}
        class Items : MonoBehaviour {}",
    clean_example: "
        //- Assets/Sword.cs
        [CreateAssetMenu] class Sword : ScriptableObject {}",
    check: on!(check),
};

/// Up to here the manual says that the names must match.
const LAST_STRICT_MAJOR: u32 = 2021;

fn check<'a>(cx: &Context<'a>, declaration: ClassDeclaration<'a>) -> Option<Fault<'a>> {
    let program = cx.program();
    let path = &program.file(declaration.file()).path;
    let stem = |path: &'a str| path.rsplit('/').next().unwrap_or(path).trim_end_matches(".cs");
    if stem(path) == declaration.name() || declaration.modifiers().contains(Modifiers::ABSTRACT) {
        return None;
    }
    let class = program.enclosing_type(declaration.node).filter(|&it| is_attachable(it))?;
    let assembly = cx.project.assembly_of(declaration.file());
    let is_strict = cx
        .project
        .layout()
        .stated_version()
        .is_some_and(|it| it < UnityVersion::new(LAST_STRICT_MAJOR + 1, 0));
    let is_matched = |file| {
        let path = &program.file(file).path;
        stem(path).eq_ignore_ascii_case(class.name())
            || !is_strict && cx.project.class_in(path) == Some(class)
    };
    if !assembly.is_certain
        || cx.project.is_test(declaration.file())
        || class.files().any(is_matched)
        || class.files().next() != Some(declaration.file())
    {
        return None;
    }
    let menu = declaration.attributes().find(|it| {
        it.name() == "CreateAssetMenu"
            || it.name() == "AddComponentMenu"
                && it.argument(0).is_some_and(|it| it.text() != "\"\"")
    });
    if menu.is_none() && (class.subtypes().next().is_some() || is_created_by_code(cx, class)) {
        return None;
    }
    let message = format!(
        "Unity cannot attach or store `{}`, because it does not match it to `{}.cs`.",
        class.name(),
        stem(path)
    );
    let fault = Fault::new(
        declaration.identifier,
        message,
        format!("Put the class in `{}.cs`.", class.name()),
    );
    let user = || {
        let script = cx.assets().guid_of(path).filter(|_| cx.project.class_in(path).is_none())?;
        cx.assets().using_script(script).first().copied()
    };
    Some(match (menu, menu.is_none().then(user).flatten()) {
        (Some(menu), _) => {
            fault.with_evidence(menu, "What is made from this menu entry loses its script.")
        }
        (None, Some(asset)) => {
            fault.with_file_evidence(asset.path(), 1, "This asset uses the file.")
        }
        (None, None) => fault.lowered_to(Severity::Minor),
    })
}

fn is_attachable(class: TypeDef<'_>) -> bool {
    let is_editors =
        class.self_and_base_classes().any(|it| it.namespace().starts_with("UnityEditor"));
    (class.derives_from("UnityEngine.MonoBehaviour")
        || class.derives_from("UnityEngine.ScriptableObject"))
        && class.outer().is_none()
        && !class.is_generic()
        && !class.modifiers().contains(Modifiers::ABSTRACT)
        && !is_editors
}

fn is_created_by_code<'a>(cx: &Context<'a>, class: TypeDef<'a>) -> bool {
    let creates = |user: Node<'a>| {
        user.is(Kind::TypeOf) || !user.name().starts_with("Get") && !user.name().starts_with("Find")
    };
    cx.mentions(class.name()).any(|it| {
        it.parent().is_some_and(|user| {
            (user.is(Kind::TypeOf) || it.role() == Role::TypeArgument) && creates(user)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_lone_class_may_have_another_name_in_current_versions() {
        let case = |version| {
            format!(
                "//- ProjectSettings/ProjectVersion.txt\nm_EditorVersion: {version}\n//- Assets/Old.cs\nclass [|Door|] : MonoBehaviour {{}}"
            )
        };
        assert_eq!(flagged(&RULE, &case("2020.3.1f1"))[0].severity, Severity::Minor);
        clean(&RULE, &case("6000.0.1f1"));
    }

    #[test]
    fn bases_parts_and_classes_that_code_adds_are_left_alone() {
        clean(
            &RULE,
            "//- Assets/Door.cs
            partial class Door : Portal { void Awake() { gameObject.AddComponent<Hinge>(); } }
            class Portal : MonoBehaviour {} class Hinge : MonoBehaviour {}
            abstract class Gate : MonoBehaviour {} class Pool<T> : MonoBehaviour {}
            //- Assets/Door.Sounds.cs
            partial class Door {}",
        );
    }
}
