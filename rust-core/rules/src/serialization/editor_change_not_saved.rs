use linesman_analysis::EdgeKind;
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
    check: on!(check_inspector, check_local),
};

const MARKS: [&str; 3] = ["SetDirty", "MarkSceneDirty", "MarkAllScenesDirty"];
const APPLIES: [&str; 2] = ["ApplyModifiedProperties", "ApplyModifiedPropertiesWithoutUndo"];
/// The default Inspector applies what is pending too.
const DRAWS_DEFAULT: [&str; 2] = ["DrawDefaultInspector", "OnInspectorGUI"];

fn check_inspector<'a>(cx: &Context<'a>, inspector: ClassDeclaration<'a>) -> Option<Fault<'a>> {
    inspector.child(Role::Base)?;
    let class = cx
        .program()
        .enclosing_type(inspector.node)
        .filter(|it| it.derives_from("UnityEditor.Editor"))?;
    let own = || inspector.descendants().filter(|it| it.type_declaration() == Some(inspector.node));
    let marks = |call: Node<'a>| {
        MARKS.contains(&call.name()) || call.receiver().is_some_and(|it| it.name() == "Undo")
    };
    if let Some((change, field)) = own().find_map(|it| change_of_target(cx, it.view()?))
        && !may_call(cx, class, marks)
    {
        let message = format!(
            "Unity is not told that `{}` changes, so the value may not be saved.",
            excerpt(change.left)
        );
        let fault = Fault::new(
            change,
            message,
            "Call `Undo.RecordObject` first, or edit it through a `SerializedProperty`.",
        );
        return Some(fault.with_evidence(
            field,
            "Unity saves this field only once its object is marked as changed.",
        ));
    }
    let draws = own().find(|it| it.is(Kind::Method) && it.name() == "OnInspectorGUI")?;
    let change = own().find(|&it| sets_property(cx, it))?;
    let applies = own().any(|it| it.is(Kind::Invocation) && DRAWS_DEFAULT.contains(&it.name()))
        || may_call(cx, class, |call| APPLIES.contains(&call.name()));
    (!applies).then(|| unapplied(change).with_evidence(draws, "Nothing that this runs applies it."))
}

/// A `new SerializedObject` that stays in its method and is only asked for properties.
fn check_local<'a>(cx: &Context<'a>, local: Declarator<'a>) -> Option<Fault<'a>> {
    let created = local.initializer?.view::<New>()?.created_type?;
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
        || !cx.local_uses(local.node).into_iter().all(only_reads)
    {
        return None;
    }
    let is_its = |property: Node<'a>| {
        cx.local_origin(property)
            .views::<Identifier>()
            .any(|it| cx.symbol(it.node) == Symbol::Local(local.node))
    };
    let mut changes = function.views::<Assignment>().filter(|it| sets_property(cx, it.node));
    let change = changes.find(|it| it.left.receiver().is_some_and(is_its))?;
    Some(unapplied(change.node).with_evidence(local, "The copy is made here, and goes nowhere."))
}

fn unapplied(change: Node<'_>) -> Fault<'_> {
    let message = format!("`{}` changes a serialized copy that is never applied.", excerpt(change));
    Fault::new(change, message, "Call `ApplyModifiedProperties` after the change.")
}

/// `door.speed = EditorGUILayout.FloatField(...)`, where `door` is the Inspector's target, with the
/// field's declaration.
fn change_of_target<'a>(
    cx: &Context<'a>,
    change: Assignment<'a>,
) -> Option<(Assignment<'a>, Node<'a>)> {
    let is_control = |it: Node<'a>| {
        it.is(Kind::Invocation)
            && it.name() != "Foldout"
            && it.receiver().is_some_and(|it| {
                matches!(it.name(), "EditorGUILayout" | "EditorGUI" | "GUILayout" | "Handles")
            })
    };
    let object = change.left.receiver()?;
    let field = cx.member(change.left).filter(|&it| cx.project.is_serialized(it) == Some(true))?;
    let is_by_user = change.right.descendants().any(|it| is_control(cx.local_origin(it)))
        || cx.guards(change.node).iter().any(|it| it.holds && is_control(it.condition));
    let is_target =
        || cx.origins(object).iter().any(|it| cx.refers_to(it.node, "UnityEditor.Editor.target"));
    (is_by_user && is_target()).then_some((change, field.declaration()?))
}

fn sets_property<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let is_value = |it: Node<'a>| {
        (it.name().ends_with("Value") || matches!(it.name(), "enumValueIndex" | "arraySize"))
            && cx.member(it).is_some_and(|it| it.owner().is("UnityEditor.SerializedProperty"))
    };
    node.view::<Assignment>().is_some_and(|it| is_value(it.left))
        || node.is(Kind::Invocation)
            && node.name() == "PropertyField"
            && node.receiver().is_some_and(|it| cx.type_of(it).is("UnityEditor.EditorGUILayout"))
}

/// In the class, its bases and its subclasses, or in what they run.
fn may_call<'a>(
    cx: &Context<'a>,
    class: TypeDef<'a>,
    is_wanted: impl Fn(Node<'a>) -> bool,
) -> bool {
    let family = class.self_and_base_classes().chain(class.subtypes());
    let code = family.flat_map(TypeDef::declarations).flat_map(Node::descendants);
    cx.search_callees(
        code,
        EdgeKind::IMMEDIATE,
        |_| true,
        |it| it.is(Kind::Invocation) && is_wanted(it),
    )
    .is_some()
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
