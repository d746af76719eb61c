use linesman_csharp::{Modifiers, TypeDef, TypeKind};

use super::nulls::{dereference, is_tested};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "field-never-assigned",
    title: "A private field is read but never assigned",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        A private field without `[SerializeField]` is not filled in by Unity. If no code assigns it
        either, it stays null or zero for good, and using a null one throws.

        Fields with an attribute, such as `[Inject]`, fields of partial classes, and fields whose
        name appears in a string may be set from outside and are not reported. It is minor unless
        the field is used in a way that throws.",
    flagged_example: "
        Rigidbody body;
        void Jump() => body.AddForce(Vector3.up);",
    clean_example: "
        [SerializeField] Rigidbody body;
        void Jump() => body.AddForce(Vector3.up);",
    check: Check::Nodes(&[Kind::Declarator], check),
};

fn check<'a>(cx: &Context<'a>, declarator: Node<'a>) -> Option<Fault<'a>> {
    let class = declarator.parent().filter(|it| it.is(Kind::Field))?.parent()?;
    let is_open = declarator
        .modifiers()
        .intersects(Modifiers::PUBLIC | Modifiers::PROTECTED | Modifiers::INTERNAL);
    if is_open
        || declarator.value().is_some()
        || declarator.attributes().next().is_some()
        || !class.is(Kind::Class)
        || class.modifiers().contains(Modifiers::PARTIAL)
    {
        return None;
    }
    let name = declarator.name();
    // In each configuration, since only one may assign it.
    let mentions =
        || cx.program().roots(declarator.file()).flat_map(|root| cx.names_in(root, name));
    let is_shadow = |it: Node<'a>| matches!(cx.symbol(it), Symbol::Local(_));
    if mentions().any(|it| is_handed_out(it) && !is_shadow(it)) {
        return None;
    }
    let field = cx.member(declarator)?;
    let reads: Vec<_> =
        mentions().filter(|&it| cx.may_refer_to(it, field) && !cx.is_in_nameof(it)).collect();
    let ty = field.ty();
    let is_simple =
        ty.is_integer() || ty.is_floating_point() || ty.is("bool") || ty.is_kind(TypeKind::Enum);
    let may_be_struct =
        !is_simple && (ty.is_value_type() || !ty.is_known() || ty.is_type_parameter());
    let has_layout = class.attributes().any(|it| {
        ["Layout", "Contract", "Json", "Pack"].iter().any(|word| it.name().contains(word))
    });
    // The weavers of UNET and of early Mirror create a behaviour's `SyncList`s and their kin.
    let is_woven = || {
        let classes = ty.definition().into_iter().flat_map(TypeDef::self_and_base_classes);
        let written =
            classes.flat_map(TypeDef::declarations).flat_map(|it| it.children_in(Role::Base));
        written.chain(declarator.parent().and_then(Node::written_type)).any(|it| {
            ["SyncList", "SyncDictionary", "SyncHashSet"]
                .iter()
                .any(|name| it.name().starts_with(name))
        })
    };
    if reads.is_empty()
        || has_layout
        || is_woven()
        || may_be_struct && reads.iter().any(|it| it.role() == Role::Target)
        || field.owner().has_syntax_error()
        || cx.has_uncompiled_mention(declarator.file(), name)
        || mentions().any(|it| cx.is_in_nameof(it))
        || cx.mentions(name).any(|it| {
            it.is(Kind::String)
                && it.ancestors().take(2).any(|it| {
                    it.name().contains("Field")
                        || it.is(Kind::Attribute)
                        || it.file() == declarator.file()
                })
        })
        || cx.names_in(class, "GetFields").next().is_some()
    {
        return None;
    }
    let is_optional = reads.iter().any(|&it| is_tested(it));
    let throws = reads.iter().find_map(|&it| dereference(cx, it)).filter(|_| !is_optional);
    let value = if ty.is_value_type() || !ty.is_known() {
        "keeps its default value"
    } else {
        "is always null"
    };
    let can_be_serialized = !field.is_static()
        && !field.modifiers().contains(Modifiers::READONLY)
        && cx.project.serializes_fields_of(field.owner());
    let suggestion = if can_be_serialized {
        "Assign it in code, or mark it `[SerializeField]` and set it in the Inspector."
    } else {
        "Assign it, or remove it."
    };
    let fault =
        Fault::new(declarator, format!("Nothing assigns `{name}`, so it {value}."), suggestion);
    Some(match throws {
        Some(used) => fault.with_evidence(used, "This throws."),
        None => fault.with_evidence(reads[0], "It is read here.").lowered_to(Severity::Minor),
    })
}

/// Written, or given away by `ref` or by its address.
fn is_handed_out(mention: Node<'_>) -> bool {
    let before = mention.script().text()[..mention.span().start as usize].trim_end();
    mention.is_written()
        || before.ends_with("ref")
        || mention
            .parent()
            .is_some_and(|it| it.is(Kind::Prefix) && it.operator() == Operator::BitAnd)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn fields_that_stay_empty() {
        let found = flagged(
            &RULE,
            "List<int> [|all|]; float [|speed|]; void M(float speed) { speed = this.speed; all.Add(1); }",
        );
        assert_eq!([found[0].severity, found[1].severity], [Severity::Major, Severity::Minor]);
    }

    #[test]
    fn fields_that_something_may_fill() {
        for case in [
            "[UnknownInject] Transform t; public Transform u; Transform unused; void M() => t.SetParent(u);",
            "Transform t; void M() { TryGetComponent(out t); t.Rotate(0, 0, 0); }",
            "class SyncList<T> : List<T> { } class Wheels : SyncList<int> { } Wheels all; void M() => all.Clear();",
            "Vector3 v; void M() { v.x = 1; print(v); }",
            "int n; ref int N => ref n;",
            "string s; void M() { GetType().GetField(\"s\").SetValue(this, 1); print(s.Length); }",
            "string s; void M() {\n#if UNITY_ANDROID\ns = name;\n#endif\nprint(s.Length); }",
            "string s; void M() {\n#if STEAM\ns = name;\n#endif\nprint(s.Length); }",
            "partial class A { string s; int M() => s.Length; }",
            "class A { string s; static A New() => new A { s = \"\" }; int M() => s.Length; }",
        ] {
            clean(&RULE, case);
        }
    }
}
