use linesman_csharp::TypeDef;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "editor-change-not-saved",
    title: "Editor code changes an object without telling Unity",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        Unity saves only what it knows to have changed. A value that a custom Inspector assigns
        straight to its target shows up, and is gone when the scene or the Editor is reopened,
        unless `Undo.RecordObject` or `EditorUtility.SetDirty` is called. A change to a
        `SerializedProperty` reaches the object only through `ApplyModifiedProperties`.

        Scope: An Inspector gets one finding. It is left alone if it, a base class or a method that
        it calls makes one of those calls.",
    flagged_example: r#"
        class Door : MonoBehaviour { public float speed; }
        class DoorEditor : UnityEditor.Editor
        {
            public override void OnInspectorGUI()
            {
                var door = (Door)target;
                door.speed = UnityEditor.EditorGUILayout.FloatField("Speed", door.speed);
            }
        }"#,
    clean_example: r#"
        class Door : MonoBehaviour { public float speed; }
        class DoorEditor : UnityEditor.Editor
        {
            public override void OnInspectorGUI()
            {
                var door = (Door)target;
                UnityEditor.Undo.RecordObject(door, "Speed");
                door.speed = UnityEditor.EditorGUILayout.FloatField("Speed", door.speed);
            }
        }"#,
    check: Check::Nodes(&[Kind::Class, Kind::Declarator], check),
};

const MARKS: [&str; 4] = ["Undo", "SetDirty", "MarkSceneDirty", "MarkAllScenesDirty"];
const APPLIES: [&str; 2] = ["ApplyModifiedProperties", "ApplyModifiedPropertiesWithoutUndo"];

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    if node.is(Kind::Declarator) {
        return unapplied_local(cx, node);
    }
    node.child(Role::Base)?;
    let class =
        cx.program().enclosing_type(node).filter(|it| it.derives_from("UnityEditor.Editor"))?;
    let own = || node.descendants().filter(|it| it.type_declaration() == Some(node));
    if let Some(change) = own().find(|&it| sets_target(cx, it))
        && !may_call(cx, class, &MARKS)
    {
        let message = format!(
            "Unity is not told that `{}` changes, so the value may not be saved.",
            excerpt(change.left()?)
        );
        return Some(Fault::new(
            change,
            message,
            "Call `Undo.RecordObject` first, or edit it through a `SerializedProperty`.",
        ));
    }
    let draws = own().any(|it| it.is(Kind::Method) && it.name() == "OnInspectorGUI");
    let change = own().find(|&it| draws && sets_property(cx, it))?;
    // The default Inspector applies what is pending too.
    let applies = own().any(|it| {
        it.is(Kind::Invocation) && matches!(it.name(), "DrawDefaultInspector" | "OnInspectorGUI")
    });
    (!applies && !may_call(cx, class, &APPLIES)).then(|| unapplied(change))
}

fn unapplied(change: Node<'_>) -> Fault<'_> {
    let message = format!("`{}` changes a serialized copy that is never applied.", excerpt(change));
    Fault::new(change, message, "Call `ApplyModifiedProperties` after the change.")
}

/// A `new SerializedObject` that stays in its method and is only asked for properties.
fn unapplied_local<'a>(cx: &Context<'a>, local: Node<'a>) -> Option<Fault<'a>> {
    let created = local.value().filter(|it| it.is(Kind::New))?.written_type()?;
    if created.name() != "SerializedObject"
        || !cx.type_of(created).is("UnityEditor.SerializedObject")
    {
        return None;
    }
    let function = local.function()?;
    let only_reads =
        |it: Node<'a>| it.parent().is_some_and(|it| matches!(it.name(), "FindProperty" | "Update"));
    let outline = &cx.program().file(local.file()).outline;
    if APPLIES.iter().any(|it| outline.may_mention(it))
        || !cx.local_uses(local).into_iter().all(only_reads)
    {
        return None;
    }
    let is_its = |it: Node<'a>| {
        let property = cx.sole_value(it).unwrap_or(it);
        property.descendants().any(|it| it.is(Kind::Name) && cx.symbol(it) == Symbol::Local(local))
    };
    let mut changes = function.descendants().filter(|&it| sets_property(cx, it));
    changes.find(|it| it.left().and_then(Node::receiver).is_some_and(is_its)).map(unapplied)
}

/// `door.speed = EditorGUILayout.FloatField(...)`, where `door` is the Inspector's target.
fn sets_target<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let is_control = |it: Node<'a>| {
        it.is(Kind::Invocation)
            && it.name() != "Foldout"
            && it.receiver().is_some_and(|it| {
                matches!(it.name(), "EditorGUILayout" | "EditorGUI" | "GUILayout" | "Handles")
            })
    };
    let is_edited = |it: Node<'a>| {
        let is_local = matches!(cx.symbol(it), Symbol::Local(_));
        is_control(it) || is_local && cx.sole_value(it).is_some_and(is_control)
    };
    let is_on_click = || node.guards().iter().any(|it| it.holds && is_control(it.condition));
    let is_target = |it: Node<'a>| {
        let getter = || cx.member(it)?.function()?.body();
        let value = cx.sole_value(it).or_else(getter).unwrap_or(it);
        let uncast = value.value().filter(|_| matches!(value.kind(), Kind::Cast | Kind::As));
        uncast.is_some_and(|it| cx.refers_to(it, "UnityEditor.Editor.target"))
    };
    node.is(Kind::Assignment)
        && (node.right().is_some_and(|it| it.descendants().any(is_edited)) || is_on_click())
        && node.left().is_some_and(|field| {
            field.receiver().is_some_and(is_target)
                && cx.member(field).is_some_and(|it| cx.project.is_serialized(it) == Some(true))
        })
}

fn sets_property<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let is_value = |it: Node<'a>| {
        (it.name().ends_with("Value") || matches!(it.name(), "enumValueIndex" | "arraySize"))
            && cx.member(it).is_some_and(|it| it.owner().is("UnityEditor.SerializedProperty"))
    };
    node.is(Kind::Assignment) && node.left().is_some_and(is_value)
        || node.is(Kind::Invocation)
            && node.name() == "PropertyField"
            && node.receiver().is_some_and(|it| cx.type_of(it).is("UnityEditor.EditorGUILayout"))
}

/// By the scripts of its bases, its subclasses and the methods that it calls.
fn may_call<'a>(cx: &Context<'a>, class: TypeDef<'a>, names: &[&str]) -> bool {
    let calls =
        class.declarations().flat_map(Node::descendants).filter(|it| it.is(Kind::Invocation));
    let helpers = calls.filter_map(|it| Some(cx.symbol(it).members().first()?.owner()));
    let mut files = class
        .self_and_base_classes()
        .chain(class.subtypes())
        .chain(helpers)
        .flat_map(TypeDef::files);
    files.any(|file| names.iter().any(|it| cx.program().file(file).outline.may_mention(it)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn inspector(body: &str) -> String {
        format!(
            "//- Assets/Editor/DoorEditor.cs
            using UnityEditor; using UnityEngine;
            class Door : MonoBehaviour {{ public bool open; [System.NonSerialized] public bool shown; }}
            class DoorEditor : Editor {{ public override void OnInspectorGUI() {{ {body} }} }}
            //- Assets/Editor/Tools.cs
            static class Saving {{ public static void Touch(Object o) {{ UnityEditor.EditorUtility.SetDirty(o); }} }}"
        )
    }

    #[test]
    fn a_target_must_be_marked_by_someone() {
        let change =
            "var door = target as Door; [|door.open = EditorGUILayout.Toggle(door.open)|];";
        flagged(&RULE, &inspector(change));
        clean(&RULE, &inspector(&format!("{change} Saving.Touch(door);")));
        clean(&RULE, &inspector(&change.replace("open", "shown")));
    }

    #[test]
    fn properties_must_be_applied() {
        let field = r#"[|EditorGUILayout.PropertyField(serializedObject.FindProperty("open"))|];"#;
        flagged(&RULE, &inspector(field));
        clean(&RULE, &inspector(&format!("{field} serializedObject.ApplyModifiedProperties();")));
        let local = r#"void M() { var all = new UnityEditor.SerializedObject(this); [|all.FindProperty("a").intValue = 1|]; }"#;
        flagged(&RULE, local);
        clean(&RULE, &local.replace("|];", "|]; print(all);"));
    }

    #[test]
    fn a_local_a_property_and_a_button_change_the_target_too() {
        for body in [
            "float typed = UnityEditor.EditorGUILayout.FloatField(1); [|Own.speed = typed|];",
            "if (GUILayout.Button(name)) [|Own.speed = 0|];",
        ] {
            let code = format!(
                "class Door : MonoBehaviour {{ public float speed; }}
                class DoorEditor : UnityEditor.Editor {{
                    Door Own => target as Door;
                    public override void OnInspectorGUI() {{ {body} }}
                }}"
            );
            flagged(&RULE, &code);
        }
    }
}
