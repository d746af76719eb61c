use heck::ToUpperCamelCase;
use linesman_csharp::{Member, Modifiers};

use crate::patch::indentation_at;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "public-mutable-field",
    title: "Public field on a component",
    category: Category::Design,
    severity: Severity::Minor,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        Any script can change a public field at any time, so the component cannot keep it valid and
        a wrong value is hard to trace. A field need not be public to appear in the Inspector:
        `[SerializeField]` does that, and a property lets other scripts read it. Keep the
        field's name, and scenes and prefabs keep their values.

        Scope: The fix is offered only while no other class uses the field.",
    flagged_example: "
        public float speed = 5f;",
    clean_example: "
        [SerializeField] private float speed = 5f;
        public float Speed => speed;",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, declarator: Declarator<'a>) -> Option<Fault<'a>> {
    let modifiers = declarator.modifiers();
    if !declarator.is_field()
        || !modifiers.contains(Modifiers::PUBLIC)
        || modifiers.intersects(Modifiers::CONST | Modifiers::READONLY)
    {
        return None;
    }
    let field = cx.member(declarator.node)?;
    if !field.owner().derives_from("UnityEngine.MonoBehaviour") {
        return None;
    }
    let name = field.name();
    let is_serialized = cx.project.is_serialized(field) != Some(false);
    let suggestion = if is_serialized {
        "Make it `[SerializeField] private` under the same name, and let other scripts use a \
         property."
    } else {
        "Make it private, and let other scripts use a property."
    };
    let message = format!("`{name}` is a public field, so any script can change it at any time.");
    let fault = Fault::new(declarator.identifier, message, suggestion);
    Some(match outside_use(cx, field) {
        Some(user) => fault.with_evidence(user, "This code would have to use the property."),
        None => fault.with_fix(encapsulate(cx, field, declarator, is_serialized)),
    })
}

/// Code that would, or might, stop working if the field were private.
fn outside_use<'a>(cx: &Context<'a>, field: Member<'a>) -> Option<Node<'a>> {
    let is_inside = |node| {
        std::iter::successors(cx.program().enclosing_type(node), |it| it.outer())
            .any(|it| it == field.owner())
    };
    cx.mentions(field.name()).find(|&mention| {
        if mention.is(Kind::String) {
            return mention.ancestors().nth(1).is_some_and(|call| call.name() == "GetField");
        }
        !is_inside(mention) && cx.may_refer_to(mention, field)
    })
}

fn encapsulate<'a>(
    cx: &Context<'a>,
    field: Member<'a>,
    declarator: Declarator<'a>,
    is_serialized: bool,
) -> Option<Patch> {
    let Declarator { declaration, declared_type: ty, .. } = declarator;
    if declaration.children_of(Kind::Declarator).count() > 1
        || cx.program().files().any(|file| cx.has_uncompiled_mention(file, field.name()))
    {
        return None;
    }
    let text = declaration.script().text();
    let public = text[..ty.span().start as usize].rfind("public")?;
    let mut patch = Patch::new(Safety::Review, "Make the field private");
    let mut private = "private".to_owned();
    let is_marked = ["UnityEngine.SerializeField", "UnityEngine.SerializeReference"]
        .iter()
        .any(|attribute| cx.project.field_attribute(declarator.node, attribute).is_some());
    if is_serialized && !is_marked {
        let attribute = format!("[{}] ", cx.type_name("UnityEngine.SerializeField", declaration));
        let follows_modifier =
            text[..public].trim_end_matches([' ', '\t']).ends_with(char::is_alphabetic);
        if follows_modifier {
            patch = patch.insert(declaration.span().start, attribute);
        } else {
            private.insert_str(0, &attribute);
        }
    }
    patch = patch.replace(Span::from(public..public + "public".len()), private);
    let Some(property) = free_property_name(cx, field, ty) else { return Some(patch) };
    let modifiers = if field.is_static() { "public static" } else { "public" };
    let field_name = declarator.identifier.text();
    let (offset, separator) = place_after(declaration);
    let code = format!("{separator}{modifiers} {} {property} => {field_name};", ty.text());
    Some(patch.insert(offset, code))
}

/// A property named `Time` or `Random` would take over the class's uses of that type.
fn free_property_name<'a>(cx: &Context<'a>, field: Member<'a>, ty: Node<'a>) -> Option<String> {
    let name = field.name().trim_start_matches("m_").to_upper_camel_case();
    let owner = field.owner();
    let family = || [owner].into_iter().chain(owner.subtypes());
    let is_declared = family().any(|class| class.all_members_named(&name).next().is_some());
    let mut files = family().flat_map(|class| class.files());
    // C# tells a property from its own type.
    let is_mentioned =
        name != ty.text() && files.any(|file| cx.program().file(file).outline.may_mention(&name));
    let is_free = !is_declared && !is_mentioned && name != owner.name();
    (is_free && name.starts_with(char::is_uppercase)).then_some(name)
}

/// Where the next member goes, and what sets it apart. A trailing comment stays with its field.
fn place_after(declaration: Node<'_>) -> (u32, String) {
    let (text, span) = (declaration.script().text(), declaration.span());
    let rest = text[span.end as usize..].split(['\r', '\n']).next().unwrap_or_default();
    if rest.trim().is_empty() || rest.trim_start().starts_with("//") {
        (span.end + rest.len() as u32, format!("\n{}", indentation_at(text, span.start)))
    } else {
        (span.end, " ".to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_field_keeps_its_name_value_and_comment() {
        fixed(
            &RULE,
            Safety::Review,
            "
             [Range(0, 9)]
             public float [|speed|] = 5f; // In metres.
             [SerializeField] public Light [|m_light|];",
            "
             [Range(0, 9)]
             [SerializeField] private float speed = 5f; // In metres.
             public float Speed => speed;
             [SerializeField] private Light m_light;
             public Light Light => m_light;",
        );
    }

    #[test]
    fn a_field_that_was_not_serialized_stays_so() {
        fixed(
            &RULE,
            Safety::Review,
            "
             [NonSerialized] public int [|hits|];
             public static int [|total|];",
            "
             [NonSerialized] private int hits;
             public int Hits => hits;
             private static int total;
             public static int Total => total;",
        );
    }

    #[test]
    fn no_property_takes_a_name_that_is_in_use() {
        fixed(
            &RULE,
            Safety::Review,
            "public int [|Health|]; new public float [|time|]; void M() { time = Time.time; }",
            "[SerializeField] private int Health; [SerializeField] new private float time; \
             void M() { time = Time.time; }",
        );
    }

    #[test]
    fn the_attribute_is_qualified_without_its_using() {
        fixed(
            &RULE,
            Safety::Review,
            "using System; class A : UnityEngine.MonoBehaviour { public int [|Hp|]; }",
            "using System; class A : UnityEngine.MonoBehaviour { \
             [UnityEngine.SerializeField] private int Hp; }",
        );
    }

    #[test]
    fn there_is_no_fix_that_would_break_a_user() {
        for user in [
            "class B { int M(A a) => a.hp; }",
            "class B : A { void M() { hp = 1; } }",
            "class B { int M(UnknownBox box) => box.Item.hp; }",
            "class B { object M() => typeof(A).GetField(\"hp\"); }",
            "class B {\n#if NEVER_DEFINED && !NEVER_DEFINED\nint M(A a) => a.hp;\n#endif\n}",
        ] {
            let owner = "class A : MonoBehaviour { public int [|hp|]; }";
            let case = format!("//- Assets/A.cs\n{owner}\n//- Assets/B.cs\n{user}");
            assert!(flagged(&RULE, &case)[0].fix.is_none(), "{user}");
        }
        let namesake = "class A : MonoBehaviour { public int [|hp|]; } \
                        class B { int hp; int M() => hp; }";
        assert!(flagged(&RULE, namesake)[0].fix.is_some());
    }

    #[test]
    fn constants_properties_and_plain_data_are_left_alone() {
        clean(&RULE, "public const int A = 1; public readonly int b; public int C { get; set; }");
        clean(&RULE, "public event Action Died; protected int a; void M() { int b = 0; }");
        clean(&RULE, "int a; [Serializable] public class Wave { public int count; }");
        clean(&RULE, "class Stats : ScriptableObject { public int a; }");
        clean(&RULE, "class Door : UnknownBase { public int a; }");
    }
}
