use linesman_csharp::Modifiers;
use linesman_unity::is_writable_instance_field;

use super::holders::is_left_to_unity;
use super::{SERIALIZE_FIELD, SERIALIZE_REFERENCE};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "serialize-field-without-effect",
    title: "[SerializeField] has no effect here",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &["UNT0013"],
    fix: Some(Safety::Review),
    explanation: "
        Unity stores only instance fields that it can write. On a static, constant or read-only
        field, or on a property, `[SerializeField]` does nothing: the value is not in the Inspector
        and is never saved. An auto-property with a setter takes `[field: SerializeField]`.

        Scope: The finding is major if assets hold a value for the member, or if code reads it and
        nothing gives it a value. Otherwise it is minor.",
    flagged_example: "[SerializeField] public float Speed { get; private set; }",
    clean_example: "[field: SerializeField] public float Speed { get; private set; }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, declaration: FieldOrProperty<'a>) -> Option<Fault<'a>> {
    let declaration = declaration.node;
    let is_mark = |&it: &Node<'a>| {
        [SERIALIZE_FIELD, SERIALIZE_REFERENCE].iter().any(|name| cx.project.is_attribute(it, name))
    };
    let attribute = declaration.attributes().find(is_mark)?;
    let is_on_field = declaration.is(Kind::Field) || attribute.attribute_target() == Some("field");
    let is_writable = is_writable_instance_field(declaration);
    if is_on_field && is_writable {
        return cx.options.is_exhaustive.then(|| redundant(cx, declaration, attribute))?;
    }
    let member = cx.program().enclosing_member(declaration)?;
    // FishNet's weaver lifts `readonly` from its synchronized fields.
    let is_woven = member.ty().definition().is_some_and(|it| it.namespace().starts_with("FishNet"));
    if is_woven || !is_left_to_unity(cx, member.owner()) {
        return None;
    }
    let (name, mark) = (member.name(), attribute.name());
    let fault = |what: &str, suggestion: &str| {
        let message =
            format!("Unity does not save `{name}` despite `[{mark}]`, because it is {what}.");
        Fault::new(attribute, message, suggestion)
    };
    let has = |modifier| declaration.modifiers().contains(modifier);
    let is_auto = declaration.children_of(Kind::Accessor).any(|it| it.body().is_none());
    let fault = if has(Modifiers::CONST) {
        let fault = fault("a constant", "Remove the attribute, or make it an ordinary field.");
        fault.with_fix(remove(attribute))
    } else if has(Modifiers::STATIC) {
        fault("static", "Make it an instance field, or remove the attribute.")
            .with_fix(remove(attribute))
    } else if declaration.is(Kind::Field) {
        fault("read-only", "Remove `readonly`, or remove the attribute.")
            .with_fix(unlock(declaration))
    } else if !is_auto || has(Modifiers::ABSTRACT) {
        let fault = fault("a property", "Mark the field that holds the value instead.");
        return Some(fault.with_fix(remove(attribute)).lowered_to(Severity::Minor));
    } else if is_writable {
        fault("a property", &format!("Write `[field: {mark}]`.")).with_fix(retarget(attribute))
    } else {
        fault(
            "a property without a setter",
            &format!("Add `private set;`, under `[field: {mark}]`."),
        )
    };
    Some(fault.with_lost_value(cx, member))
}

/// A dictionary needs the attribute even when it is public.
fn redundant<'a>(cx: &Context<'a>, field: Node<'a>, attribute: Node<'a>) -> Option<Fault<'a>> {
    let is_redundant = field.is(Kind::Field)
        && field.modifiers().contains(Modifiers::PUBLIC)
        && cx.project.is_attribute(attribute, SERIALIZE_FIELD)
        && !cx.type_of(field.written_type()?).is("System.Collections.Generic.Dictionary");
    let message = "`[SerializeField]` adds nothing to a public field.";
    let fault = Fault::new(attribute, message, "Remove the attribute, or make the field private.");
    is_redundant.then(|| fault.with_fix(remove(attribute)).lowered_to(Severity::Minor))
}

/// The brackets around an attribute that has them to itself.
fn own_brackets(attribute: Node<'_>) -> Option<Node<'_>> {
    attribute.parent().filter(|list| list.children_of(Kind::Attribute).count() == 1)
}

fn remove(attribute: Node<'_>) -> Option<Patch> {
    Some(Patch::new(Safety::Review, "Remove the attribute").delete(own_brackets(attribute)?))
}

/// The attributes that share its brackets are the Inspector's, and belong on the field too.
fn retarget(attribute: Node<'_>) -> Option<Patch> {
    let list = attribute.parent().filter(|_| attribute.attribute_target().is_none())?;
    Some(
        Patch::new(Safety::Review, "Serialize the backing field")
            .insert(list.span().start + 1, "field: "),
    )
}

fn unlock(field: Node<'_>) -> Option<Patch> {
    const KEYWORD: &str = "readonly ";
    let start = field.children_of(Kind::AttributeList).last()?.span().end as usize;
    let modifiers =
        field.script().text().get(start..field.written_type()?.span().start as usize)?;
    let at = start + modifiers.rfind(KEYWORD)?;
    Some(
        Patch::new(Safety::Review, "Remove readonly")
            .replace(Span::from(at..at + KEYWORD.len()), ""),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn each_case_has_its_fix() {
        for (before, after) in [
            ("[[|SerializeField|]] static int a;", "static int a;"),
            ("[[|SerializeField|]]\nconst int A = 1;", "const int A = 1;"),
            ("[[|SerializeField|]] private readonly int a;", "[SerializeField] private int a;"),
            ("[[|SerializeReference|]] readonly object a;", "[SerializeReference] object a;"),
            ("[[|SerializeField|]] int A => 1;", "int A => 1;"),
            (
                "[[|SerializeField|], Min(0)] int A { get; set; }",
                "[field: SerializeField, Min(0)] int A { get; set; }",
            ),
        ] {
            fixed(&RULE, Safety::Review, before, after);
        }
    }

    #[test]
    fn a_backing_field_without_a_setter_is_read_only() {
        let found = flagged(&RULE, "[field: [|SerializeField|]] int A { get; }");
        assert!(found[0].suggestion.contains("private set") && found[0].fix.is_none());
    }

    #[test]
    fn it_is_major_only_where_a_value_is_missed() {
        for (code, severity) in [
            ("int A => 1; int M() => A;", Severity::Minor),
            ("static int b;", Severity::Minor),
            ("static int b = 2; int M() => b;", Severity::Minor),
            (
                "readonly List<int> all = new List<int>(); void M() => all.Add(all.Count);",
                Severity::Minor,
            ),
            ("readonly List<int> all = new List<int>(); int M() => all[0];", Severity::Major),
            ("static int b; int M() => b;", Severity::Major),
        ] {
            let found = flagged(&RULE, &format!("[[|SerializeField|]] {code}"));
            assert_eq!(found[0].severity, severity, "{code}");
            assert_eq!(found[0].evidence.is_empty(), severity == Severity::Minor);
        }
    }

    #[test]
    fn a_value_in_an_asset_is_evidence() {
        let found = flagged(
            &RULE,
            "//- Assets/Bee.cs
            class Bee : MonoBehaviour { [[|SerializeField|]] readonly int speed = 1; }
            //- Assets/Bee.prefab
            Bee:
              Bee:
                speed: 7",
        );
        assert_eq!(
            (found[0].severity, &*found[0].evidence[0].note),
            (Severity::Major, "Bee holds 7")
        );
    }

    #[test]
    fn marks_that_work_or_are_not_unitys_are_clean() {
        clean(&RULE, "[SerializeField] int a; [SerializeField] public int b; static int c;");
        let property = "{ [SerializeField] int P { get; set; } }";
        clean(
            &RULE,
            &format!("class A : Sirenix.OdinInspector.SerializedScriptableObject {property}"),
        );
        clean(&RULE, &format!("[Serializable] class SaveData {property}"));
        let held = "class Mods : MonoBehaviour { public Mod first; }";
        clean(
            &RULE,
            &format!("[Serializable, FullSerializer.UnknownMark] class Mod {property} {held}"),
        );
        clean(
            &RULE,
            &format!("class SerializeField : Attribute {{}} class A : MonoBehaviour {property}"),
        );
    }
}
