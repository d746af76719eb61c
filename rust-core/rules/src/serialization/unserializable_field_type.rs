use linesman_csharp::{Type, TypeDef};
use linesman_unity::{Obstacle, Storage, is_writable_instance_field};

use super::holders::is_left_to_unity;
use super::{SERIALIZE_FIELD, SERIALIZE_REFERENCE, UNITY_OBJECT};
use crate::patch::indentation_at;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "unserializable-field-type",
    title: "Unity cannot serialize the field's type",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &["UAC1009", "UAC1010"],
    fix: Some(Safety::Review),
    explanation: "
        Unity skips a `[SerializeField]` whose type it cannot store, and says nothing. The field is
        missing from the Inspector, is never saved, and loses its value when scripts reload.

        Unity stores primitives, enums, references to its own objects, classes and structs marked
        `[Serializable]`, and arrays and lists of those. It stores dictionaries from 6000.6 on.

        Scope: The finding is major if assets hold a value for the field, or if code reads it and
        nothing gives it a value. Otherwise it is minor.",
    flagged_example: "
        class Stats { public int health; }
        class Enemy : MonoBehaviour { [SerializeField] Stats stats; }",
    clean_example: "
        [Serializable] class Stats { public int health; }
        class Enemy : MonoBehaviour { [SerializeField] Stats stats; }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, declaration: FieldOrProperty<'a>) -> Option<Fault<'a>> {
    let field = declaration.node;
    cx.project.field_attribute(field, SERIALIZE_FIELD)?;
    let member = cx.program().enclosing_member(field)?;
    let Storage::Skipped(obstacle, ty) = cx.project.storage(&member.ty()) else { return None };
    let is_exempt = [
        SERIALIZE_REFERENCE,
        "System.NonSerializedAttribute",
        "Sirenix.Serialization.OdinSerializeAttribute",
    ]
    .iter()
    .any(|name| cx.project.field_attribute(field, name).is_some());
    if is_exempt
        || !is_writable_instance_field(member.declaration()?)
        || !is_left_to_unity(cx, member.owner())
    {
        return None;
    }
    let (reason, suggestion) = explain(obstacle, &ty);
    let message = format!("Unity does not save `{}`, because {reason}.", member.name());
    let fault =
        Fault::new(declaration.declared_type, message, suggestion).with_lost_value(cx, member);
    let is_set_by_code = cx.references(member).into_iter().any(Node::is_written);
    let unmarked = ty.definition().filter(|_| obstacle == Obstacle::Unmarked);
    Some(match unmarked.and_then(|it| it.declarations().next()) {
        Some(declaration) => fault
            .caused_by(&format!("{ty} {is_set_by_code}"))
            .with_evidence(declaration, "Declared without `[Serializable]`.")
            .with_fix((declaration.file() == field.file()).then(|| mark(declaration))),
        None => fault,
    })
}

fn explain(obstacle: Obstacle, ty: &Type<'_>) -> (String, &'static str) {
    let has_unity_objects = |ty: TypeDef<'_>| ty.subtypes().any(|it| it.derives_from(UNITY_OBJECT));
    let (reason, suggestion) = match obstacle {
        Obstacle::Unmarked => ("is not marked `[Serializable]`", "Mark the type `[Serializable]`."),
        Obstacle::Abstract if ty.derives_from("System.Collections.IEnumerable") => {
            ("is not a concrete type", "Use an array or a `List<T>`.")
        }
        Obstacle::Abstract if ty.definition().is_some_and(has_unity_objects) => (
            "is not a concrete type",
            "Store the component or asset in a field of its class, and cast it where it is used.",
        ),
        Obstacle::Abstract => ("is not a concrete type", "Use `[SerializeReference]` instead."),
        Obstacle::Delegate => ("is a delegate", "Use a `UnityEvent`, or remove the attribute."),
        Obstacle::Dictionary => (
            "is a dictionary, which needs Unity 6000.6",
            "Store a list of serializable pairs, and build the dictionary from it.",
        ),
        Obstacle::NestedCollection => (
            "has more than one level",
            "Flatten it, or wrap the inner collection in a `[Serializable]` class.",
        ),
        Obstacle::Generic => (
            "is generic, which needs Unity 2020.1",
            "Use a `[Serializable]` subclass that fills in the type arguments.",
        ),
        Obstacle::Unsupported => (
            "is not among the types that it stores",
            "Store the value as a primitive, a string or a list, or remove the attribute.",
        ),
    };
    (format!("`{ty}` {reason}"), suggestion)
}

fn mark(declaration: Node<'_>) -> Patch {
    let (text, start) = (declaration.script().text(), declaration.span().start);
    let indentation = indentation_at(text, start);
    Patch::new(Safety::Review, "Mark the type [Serializable]")
        .insert(start, format!("[System.Serializable]\n{indentation}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    const TYPES: &str = "interface IGun {} abstract class Ai {} [Serializable] class Box<T> {}";

    fn in_version(version: &str, field: &str) -> String {
        format!(
            "//- ProjectSettings/ProjectVersion.txt\nm_EditorVersion: {version}\n\
             //- Assets/A.cs\nclass A : MonoBehaviour {{ [SerializeField] {field} }} {TYPES}"
        )
    }

    #[test]
    fn each_obstacle_has_its_remedy() {
        for (ty, remedy) in [
            ("IGun", "SerializeReference"),
            ("Ai[]", "SerializeReference"),
            ("IList<int>", "array"),
            ("Action", "UnityEvent"),
            ("Dictionary<string, int>", "pairs"),
            ("List<List<int>>", "Flatten"),
            ("Box<int>", "subclass"),
            ("DateTime", "primitive"),
        ] {
            let found = flagged(&RULE, &in_version("2019.4", &format!("[|{ty}|] a, b;")));
            assert!(found[0].suggestion.contains(remedy), "{ty}: {}", found[0].suggestion);
        }
        let found = flagged(
            &RULE,
            "interface IGun {} class Gun : MonoBehaviour, IGun { [field: SerializeField] [|IGun|] Spare { get; set; } }",
        );
        assert!(found[0].suggestion.contains("component"));
    }

    #[test]
    fn an_unmarked_type_in_the_same_file_is_marked() {
        fixed(
            &RULE,
            Safety::Review,
            "int n;\nstruct Wave {}\n[SerializeField] [|List<Wave>|] waves;\n[SerializeField] [|Wave|] last;",
            "int n;\n[System.Serializable]\nstruct Wave {}\n[SerializeField] List<Wave> waves;\n[SerializeField] Wave last;",
        );
    }

    #[test]
    fn newer_versions_store_more() {
        clean(&RULE, &in_version("2020.1", "Box<int> a;"));
        clean(&RULE, &in_version("6000.6", "Dictionary<string, int> a;"));
    }

    #[test]
    fn what_unity_stores_or_may_store_is_clean() {
        for field in
            ["List<Light> a;", "LayerMask a;", "UnknownType a;", "[SerializeReference] IGun a;"]
        {
            clean(&RULE, &in_version("2021.3", field));
        }
        clean(&RULE, "class Pool<T> : MonoBehaviour { [SerializeField] T[] items; }");
        clean(
            &RULE,
            "class Part : UnknownBase {} class A : MonoBehaviour { [SerializeField] Part a; }",
        );
        clean(&RULE, "public Dictionary<int, int> neverAsked;");
    }

    #[test]
    fn a_plain_class_counts_once_unity_stores_it() {
        flagged(
            &RULE,
            "
            class Item { [SerializeField] [|int?|] price; }
            [Serializable] class Sword : Item {}
            [Serializable] class Bag { public Sword[] swords; }
            class Player : MonoBehaviour { public Bag bag; }",
        );
    }

    #[test]
    fn other_serializers_are_left_alone() {
        let field = "{ [SerializeField] HashSet<int> ids; }";
        clean(&RULE, &format!("class A : UnknownBase {field}"));
        clean(&RULE, &format!("[Serializable] class SaveData {field}"));
        clean(
            &RULE,
            &format!(
                "class A : Sirenix.OdinInspector.SerializedMonoBehaviour {field} \
                 class B : A {{ public Item item; }} [Serializable] class Item {field}"
            ),
        );
    }

    #[test]
    fn it_is_major_only_where_a_value_is_missed() {
        for (code, severity) in [
            ("[|int?|] limit; void Awake() { limit = 3; print(limit); }", Severity::Minor),
            ("[|Action|] died; void M() => died?.Invoke();", Severity::Minor),
            ("[|Action|] died; void M() => died();", Severity::Major),
        ] {
            assert_eq!(
                flagged(&RULE, &format!("[SerializeField] {code}"))[0].severity,
                severity,
                "{code}"
            );
        }
    }
}
