use heck::{ToLowerCamelCase, ToUpperCamelCase};
use linesman_csharp::{Member, MemberKind, TypeDef};
use linesman_unity::assets::{Guid, Head};

use super::initial::holds_initial;
use super::renames::is_variable;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "value-under-old-name",
    title: "An asset keeps a value under its field's old name",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        Unity matches a stored value to its field by the exact name. After `speed` has become
        `Speed` or `_speed`, an asset that still says `speed` loads with the field's initial value,
        and loses the old one when it is next saved. Name the old field in
        `[FormerlySerializedAs]`.

        Scope: This finds the renames that are already committed, where the names differ only in
        case or prefix. In a change, `lost-serialized-value` finds every rename. The finding is
        minor if code assigns the field.",
    flagged_example: "
        //- Assets/Mover.cs
        class Mover : MonoBehaviour { [SerializeField] float _speed; }
        //- Assets/Enemy.prefab
        Enemy:
          Mover:
            speed: 7",
    clean_example: "
        //- Assets/Mover.cs
        class Mover : MonoBehaviour
        {
            [SerializeField, UnityEngine.Serialization.FormerlySerializedAs(\"speed\")] float _speed;
        }
        //- Assets/Enemy.prefab
        Enemy:
          Mover:
            speed: 7",
    check: Check::Assets(check),
};

fn check<'a>(cx: &Context<'a>, asset: Asset<'a>) -> Vec<AssetFault<'a>> {
    let head = asset.kind().has_objects().then(|| asset.head().ok()).flatten();
    let Some(head) = head.filter(|it| !it.has_conflict) else { return vec![] };
    let mut faults = Vec::new();
    for &script in &head.scripts {
        let Some(class) = cx.project.class_of_script(script) else { continue };
        let own = class.self_and_base_classes().filter(|it| it.assembly().is_some());
        for field in own.flat_map(TypeDef::members).filter(|it| !it.is_static()) {
            let names = former_names(head, field).into_iter();
            faults
                .extend(names.filter_map(|name| stranded(cx, asset, script, field, &name)).next());
        }
    }
    faults
}

/// The other spellings of a field's name that an asset may hold, if it lacks the field's own. Only
/// the head is read, so that few assets are loaded.
fn former_names(head: &Head, field: Member<'_>) -> Vec<String> {
    let name = field.name();
    if !matches!(field.kind(), MemberKind::Field | MemberKind::Property)
        || head.may_name(name) && field.kind() == MemberKind::Field
    {
        return vec![];
    }
    let bare = name.strip_prefix("m_").unwrap_or(name);
    let (lower, upper) = (bare.to_lower_camel_case(), bare.to_upper_camel_case());
    let prefixed = [format!("_{lower}"), format!("m_{upper}"), format!("<{upper}>k__BackingField")];
    prefixed.into_iter().chain([lower, upper]).filter(|it| head.may_name(it)).collect()
}

fn stranded<'a>(
    cx: &Context<'a>,
    asset: Asset<'a>,
    script: Guid,
    field: Member<'a>,
    old_name: &str,
) -> Option<AssetFault<'a>> {
    let is_read = |project: &linesman_unity::Project| {
        project
            .class_of_script(script)
            .is_some_and(|it| project.field_stored_as(it, old_name).is_some())
    };
    // A rename in the change under review is reported at the field.
    if is_read(cx.project)
        || cx.before.is_some_and(|before| is_read(before.project))
        || !is_variable(field)
        || cx.project.is_serialized(field) != Some(true)
    {
        return None;
    }
    let names = cx.project.stored_names(field);
    let own = asset.objects().filter(|it| it.source().is_none() && it.script() == Some(script));
    let (object, value) = own.into_iter().find_map(|object| {
        let value = object.document().get(old_name)?;
        let is_lost = names.iter().all(|it| object.document().get(it).is_none())
            && cx.project.is_left_over(object, old_name)
            && holds_initial(cx.project, field, value) == Some(false);
        is_lost.then_some((object, value))
    })?;
    let message = format!(
        "{} stores `{old_name}`, but the field is now `{field}`, so it loads without that value.",
        object.path()
    );
    let suggestion = format!("Add `[FormerlySerializedAs(\"{old_name}\")]` to the field.");
    let fault = AssetFault::on_line(asset, value.line(), message, suggestion)
        .with_evidence(field.declaration()?, "The field is declared here.")
        .caused_by(&format!("{script} {old_name}"));
    let is_set_by_code = cx.references(field).into_iter().any(Node::is_written);
    Some(if is_set_by_code { fault.lowered_to(Severity::Minor) } else { fault })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn case(field: &str, stored: &str) -> String {
        format!(
            "//- Assets/Mover.cs\nclass Mover : MonoBehaviour {{ {field} }}\n\
            //- Assets/Enemy.prefab\nEnemy:\n  Mover:\n    {stored}"
        )
    }

    #[test]
    fn a_change_of_case_or_prefix_strands_the_value() {
        for field in [
            "public int MaxSpeed;",
            "[SerializeField] int m_MaxSpeed;",
            "[field: SerializeField] public int MaxSpeed { get; set; }",
        ] {
            flagged(&RULE, &case(field, "[|maxSpeed: 7"));
        }
    }

    #[test]
    fn a_value_that_is_read_migrated_or_not_missed_is_clean() {
        clean(&RULE, &case("public int speed; public int Speed;", "speed: 7"));
        clean(&RULE, &case("public int Speed;", "speed: 7\n    Speed: 3"));
        clean(&RULE, &case("public int Speed = 7;", "speed: 7"));
        clean(&RULE, &case("int _speed;", "speed: 7"));
    }

    #[test]
    fn a_rename_in_the_change_is_left_to_its_own_rule() {
        let change = "\n//= after the change\n//- Assets/Mover.cs\nclass Mover : MonoBehaviour { public int Speed; }";
        clean(&RULE, &(case("public int speed;", "speed: 7") + change));
    }
}
