use linesman_csharp::{Member, MemberKind, Modifiers, Type, TypeDef, TypeKind};
use linesman_unity::is_writable_instance_field;

use super::{SERIALIZE_FIELD, SERIALIZE_REFERENCE, UNITY_OBJECT};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "unsupported-json-type",
    title: "JsonUtility cannot handle the type",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        `JsonUtility` reads and writes the serialized fields of one object. Given an array, a list, a
        dictionary, a plain value or a type with properties only, it writes `{}` and reads nothing.
        `FromJson` cannot create a component or a ScriptableObject, and throws.

        Wrap a collection in a class with one field, store data in fields, and fill a Unity object
        with `FromJsonOverwrite`.",
    flagged_example: "string Save(List<int> scores) => JsonUtility.ToJson(scores);",
    clean_example: "
        [Serializable] class Scores { public List<int> all; }
        class Saver { string Save(Scores scores) => JsonUtility.ToJson(scores); }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, call: Invocation<'a>) -> Option<Fault<'a>> {
    let subject = match call.name() {
        "ToJson" => call.argument(0),
        "FromJsonOverwrite" => call.argument(1),
        "FromJson" => call
            .type_arguments()
            .next()
            .or_else(|| Some(call.argument(1)?.view::<TypeOf>()?.operand_type)),
        _ => None,
    }?;
    cx.call(call.node)?.owner().filter(|it| it.is("UnityEngine.JsonUtility"))?;
    let ty = cx.type_of(subject);
    let is_dotnets = ty.definition().is_some_and(|it| it.namespace().starts_with("System"));
    let wrap = "Wrap it in a `[Serializable]` class with one field.";
    let (message, suggestion) = if call.name() == "FromJson" && ty.derives_from(UNITY_OBJECT) {
        (
            format!("`FromJson` cannot create a `{ty}`, and throws."),
            "Create the object, and fill it with `FromJsonOverwrite`.",
        )
    } else if is_dotnets && ty.derives_from("System.Collections.IDictionary") {
        (
            format!("`JsonUtility` does not store the entries of a `{ty}`."),
            "Store a list of serializable pairs in a class.",
        )
    } else if ty.as_array().is_some()
        || is_dotnets && ty.derives_from("System.Collections.IEnumerable")
        || is_plain_value(&ty)
    {
        (format!("`JsonUtility` takes an object with fields, and loses a `{ty}` on its own."), wrap)
    } else if subject.is(Kind::NewAnonymous) {
        (
            "An anonymous object has no fields, so `JsonUtility` writes `{}`.".into(),
            "Use a class with public fields.",
        )
    } else if ty.definition().is_some_and(|it| has_properties_only(cx, it)) {
        (
            format!("`{ty}` has properties only, which `JsonUtility` skips."),
            "Make them public fields, or use a serializer that reads properties.",
        )
    } else {
        return None;
    };
    let fault = Fault::new(call, message, suggestion);
    // JSON that is only printed is a poor log line, and loses nothing.
    let is_log = |it: Invocation<'a>| {
        cx.call(it.node).and_then(|it| it.owner()).is_some_and(|it| it.is("UnityEngine.Debug"))
    };
    Some(if call.name() == "ToJson" && call.enclosing().is_some_and(is_log) {
        fault.lowered_to(Severity::Minor)
    } else {
        fault
    })
}

/// An enum is not one: Unity's own samples send it this way.
fn is_plain_value(ty: &Type<'_>) -> bool {
    ty.is_integer() || ty.is_floating_point() || ty.is("bool")
}

fn has_properties_only<'a>(cx: &Context<'a>, ty: TypeDef<'a>) -> bool {
    let is_whole = ty.library_index().is_none() && !ty.has_unknown_base() && !ty.has_syntax_error();
    if !is_whole
        || ty.kind() == TypeKind::Interface
        || ty.derives_from(UNITY_OBJECT)
        || ty.subtypes().next().is_some()
    {
        return false;
    }
    let is_stored = |member: Member<'a>| {
        member.declaration().is_some_and(|it| {
            let is_public_field = member.kind() == MemberKind::Field
                && member.modifiers().contains(Modifiers::PUBLIC);
            let is_marked = [SERIALIZE_FIELD, SERIALIZE_REFERENCE]
                .iter()
                .any(|name| cx.project.field_attribute(it, name).is_some());
            is_writable_instance_field(it) && (is_public_field || is_marked)
        })
    };
    let members = || {
        ty.self_and_base_classes()
            .filter(|it| it.library_index().is_none())
            .flat_map(TypeDef::members)
    };
    !members().any(is_stored)
        && members().any(|it| it.kind() == MemberKind::Property && !it.is_static())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn collections_properties_and_unity_objects_are_found() {
        flagged(
            &RULE,
            "class Save { public int Level { get; set; } }
            class Stats : ScriptableObject { public int a; }
            class A { void M(string s, Dictionary<int, int> map) {
                [|JsonUtility.FromJson<int[]>(s)|]; [|JsonUtility.ToJson(map)|]; [|JsonUtility.ToJson(new { s })|];
                [|JsonUtility.FromJson(s, typeof(Save))|]; [|JsonUtility.FromJson<Stats>(s)|];
            } }",
        );
    }

    #[test]
    fn stored_fields_overwriting_and_open_types_are_left_alone() {
        clean(
            &RULE,
            "class Save { [field: SerializeField] public int Level { get; set; } }
            class Packed : ISerializationCallbackReceiver {
                [SerializeField] string text; public int Level { get; set; }
                public void OnBeforeSerialize() {} public void OnAfterDeserialize() {}
            }
            class A : MonoBehaviour { void M<T>(string s, object any) {
                JsonUtility.FromJsonOverwrite(s, this); JsonUtility.ToJson(any); JsonUtility.FromJson<T>(s);
                JsonUtility.FromJson<Save>(s); JsonUtility.FromJson<Packed>(s);
            } }",
        );
    }

    #[test]
    fn json_for_the_log_is_minor() {
        let found = flagged(&RULE, "void M(int[] all) => Debug.Log([|JsonUtility.ToJson(all)|]);");
        assert_eq!(found[0].severity, Severity::Minor);
    }

    #[test]
    fn an_enum_on_its_own_is_clean() {
        clean(
            &RULE,
            "enum Status { Full } string Send(Status status) => JsonUtility.ToJson(status);",
        );
    }
}
