use std::collections::BTreeSet;

use linesman_csharp::{Member, TypeDef, TypeKind};
use linesman_unity::assets::{Field, StoredValue, Written};
use linesman_unity::is_writable_instance_field;

use super::history::add_attribute;
use super::initial::is_initial;
use super::renames::{Likeness, Predecessor, is_variable, predecessors};
use super::retypes::{is_dropped, is_same_type};
use crate::Before;
use crate::prelude::*;
use crate::stored_evidence::describe_stored;

#[cfg(test)]
mod tests;

const FORMER_NAME: &str = "UnityEngine.Serialization.FormerlySerializedAsAttribute";

pub(super) static RULE: Rule = Rule {
    id: "lost-serialized-value",
    title: "Change to a field loses its stored values",
    category: Category::Correctness,
    severity: Severity::Blocker,
    default: true,
    aliases: &[],
    fix: Some(Safety::Safe),
    explanation: "
        Scenes and prefabs store a field's value under the field's name. If the field is renamed,
        moves into another class, becomes an auto-property, stops being serialized or gets a type that cannot hold the value,
        Unity drops the value without a word, and every object falls back to the initial one.

        Give a renamed field `[FormerlySerializedAs]`. For a moved one, keep the old field until its
        values are copied.

        Scope: This rule runs only when a change is
        reviewed. It is quiet if the field is deleted or marked `[NonSerialized]`, if the assets
        were updated with it, and if they hold only the initial value. A move to
        another script is no blocker once an asset stores the new field.",
    flagged_example: "
        //- Assets/Enemy.cs
        class Enemy : MonoBehaviour { public float speed; }
        //- Assets/Boss.prefab
        Boss:
          Enemy:
            speed: 7.5
        //= after the change
        //- Assets/Enemy.cs
        class Enemy : MonoBehaviour { public float moveSpeed; }",
    clean_example: r#"
        //- Assets/Enemy.cs
        class Enemy : MonoBehaviour { public float speed; }
        //- Assets/Boss.prefab
        Boss:
          Enemy:
            speed: 7.5
        //= after the change
        //- Assets/Enemy.cs
        class Enemy : MonoBehaviour
        {
            [UnityEngine.Serialization.FormerlySerializedAs("speed")]
            public float moveSpeed;
        }"#,
    check: Check::OfChange(&Check::Nodes(&[Kind::Declarator, Kind::Property], check)),
};

/// One field on both sides of a change.
struct Versions<'a> {
    before: Before<'a>,
    old: Member<'a>,
    new: Member<'a>,
    /// The class, as it is now, whose objects stored the old field.
    holder: TypeDef<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    Renamed,
    Hidden,
    Retyped,
}

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    let before = cx.before?;
    node.whole_declaration().parent().filter(|it| it.kind().is_type_declaration())?;
    let new = cx.program().enclosing_member(node).filter(|&it| is_variable(it))?;
    if new.owner().kind() == TypeKind::Interface {
        return None;
    }
    predecessors(cx, before, new).into_iter().find_map(|predecessor| {
        let Predecessor { field: old, likeness, holder, is_moved } = predecessor;
        let field = Versions { before, old, new, holder };
        if is_moved { field.left_behind(cx, node) } else { dropped(cx, node, &field, likeness) }
    })
}

/// For a field that is still in the same object.
fn dropped<'a>(
    cx: &Context<'a>,
    node: Node<'a>,
    field: &Versions<'a>,
    likeness: Likeness,
) -> Option<Fault<'a>> {
    let Versions { before, old, .. } = *field;
    let cause = field.cause(cx)?;
    let severity = field.severity(cx, cause)?;

    let mut stored = before.project.stored_values_in(cx.assets(), old);
    stored.values.retain(|value| field.loses(cx, cause, value));
    let Some(name) = stored.values.first().map(|value| &value.name) else {
        return (cause == Cause::Renamed).then(|| field.reset_by_saving(cx))?;
    };
    let stakes = describe_stored(name, &stored)?;
    let is_telling = |value| field.is_initial(cx, cause, value).is_some();
    let is_certain = likeness != Likeness::Likely && stored.values.iter().any(is_telling);
    let (what, suggestion) = field.wording(cause, name);
    let fault = Fault::new(node.name_node()?, format!("{what}: {stakes}."), suggestion);
    let fix = (cause == Cause::Renamed).then(|| field.fix(cx, likeness, &stored.values)).flatten();
    let severity = if is_certain { severity } else { severity.max(Severity::Major) };
    Some(fault.with_stored(&stored).with_fix(fix).lowered_to(severity))
}

impl<'a> Versions<'a> {
    fn cause(&self, cx: &Context<'a>) -> Option<Cause> {
        let is_serialized = cx.project.is_serialized(self.new)?;
        let old_names = self.before.project.stored_names(self.old);
        if old_names.iter().all(|name| reads(cx, self.holder, name)) {
            let is_heir =
                is_serialized && cx.project.stored_names(self.new).contains(&old_names[0]);
            let is_retyped = is_heir && !is_same_type(&self.old.ty(), &self.new.ty());
            return is_retyped.then_some(Cause::Retyped);
        }
        Some(if is_serialized { Cause::Renamed } else { Cause::Hidden })
    }

    /// None if the code shows that the stored values are no longer wanted.
    fn severity(&self, cx: &Context<'a>, cause: Cause) -> Option<Severity> {
        if cause != Cause::Hidden {
            return Some(Severity::Blocker);
        }
        let declaration = self.new.declaration()?;
        let is_assigned = |used: &Node<'_>| {
            used.is_written() && used.parent().is_some_and(|it| it.operator() == Operator::Assign)
        };
        let assignments = Vec::from_iter(cx.references(self.new).into_iter().filter(is_assigned));
        let mut setters = assignments.iter().filter_map(|it| it.member_declaration());
        if setters.any(|it| matches!(it.name(), "Awake" | "OnEnable" | "Start"))
            || cx.project.field_attribute(declaration, "System.NonSerializedAttribute").is_some()
        {
            return None;
        }
        Some(match assignments[..] {
            [] if is_writable_instance_field(declaration) => Severity::Blocker,
            [] => Severity::Major,
            _ => Severity::Minor,
        })
    }

    fn loses(&self, cx: &Context<'a>, cause: Cause, value: &StoredValue<'a>) -> bool {
        let is_unread = match cause {
            Cause::Retyped => is_dropped(cx, &self.old.ty(), &self.new.ty(), value),
            _ => !reads(cx, self.holder, &value.name) && !self.is_migrated(cx, value),
        };
        is_unread
            && self.still_has_holder(cx, value)
            && self.is_initial(cx, cause, value) != Some(true)
    }

    /// An object that was left at the old initial value is meant to follow the new one.
    fn is_initial(&self, cx: &Context<'a>, cause: Cause, value: &StoredValue<'_>) -> Option<bool> {
        let old = is_initial(self.before.project, self.old, value);
        if cause == Cause::Retyped || old == Some(true) {
            return old;
        }
        is_initial(cx.project, self.new, value)
    }

    /// Unity leaves an old override beside the new one.
    fn is_migrated(&self, cx: &Context<'a>, value: &StoredValue<'a>) -> bool {
        let Some(object) = value.object else { return false };
        let (old, new) =
            (self.before.project.stored_names(self.old), cx.project.stored_names(self.new));
        let mut newer = [&old[0], &new[0]].into_iter().filter(|&name| *name != value.name);
        newer.any(|name| {
            let steps = value.path.split('.').map(|it| if it == value.name { name } else { it });
            let path = Vec::from_iter(steps).join(".");
            object.value(&path).is_some_and(|it| it.asset() == value.asset)
        })
    }

    /// Whether the script and the fields around the value are still there.
    fn still_has_holder(&self, cx: &Context<'a>, value: &StoredValue<'a>) -> bool {
        let Some(object) = value.object else { return true };
        let (old, _) = self.before.project.fields_along(object, &value.path);
        let (new, _) = cx.project.fields_along(object, &value.path);
        match old.iter().position(|&it| it == self.old) {
            Some(0) if !value.path.starts_with("managedReferences[") => {
                cx.project.class_of(object).is_some_and(|it| it.is_subtype_of(self.new.owner()))
            }
            depth => depth.is_some_and(|depth| new.len() >= depth),
        }
    }

    /// For a field that is now in another object. Its values are kept only if someone has copied
    /// them, so they are taken from before the change: a save since has dropped them.
    fn left_behind(&self, cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
        let copies = cx.project.stored_values(self.new).values;
        let lose = |old: StoredValue<'a>| {
            let asset = cx.assets().get(self.before.new_path(old.asset.path()))?;
            let object = asset.object(old.object?.id())?;
            let is_copy = |new: &StoredValue<'_>| {
                let is_set_here = new.object == Some(object)
                    && is_initial(cx.project, self.new, new) == Some(false);
                is_set_here || new.value.map(content) == old.value.map(content)
            };
            let is_lost = cx.project.is_left_over(object, &old.path)
                && self.is_initial(cx, Cause::Renamed, &old) != Some(true)
                && !copies.iter().any(is_copy);
            let kept = object.value(&old.path).filter(|it| it.asset() == asset);
            let line = kept.map_or(object.line(), |it| it.field.line());
            is_lost.then_some(StoredValue { asset, line, ..old })
        };
        let mut stored = self.before.project.stored_values(self.old);
        stored.values = stored.values.into_iter().filter_map(lose).collect();
        let stakes = describe_stored(self.old.name(), &stored)?;
        let message =
            format!("Moving `{}` to `{}` loses its values: {stakes}.", self.old, self.new);
        let suggestion = "Keep the old field until its values are copied, or set them again and commit those assets too.";
        // Whoever has saved the other script's assets may have spread or reworked the values there.
        let is_other_script = self.new.owner().derives_from("UnityEngine.Object")
            && !self.holder.is_subtype_of(self.new.owner());
        let is_set = |it: &StoredValue<'_>| is_initial(cx.project, self.new, it) != Some(true);
        let severity = match () {
            () if !is_other_script || copies.is_empty() => Severity::Blocker,
            () if copies.iter().any(is_set) => Severity::Minor,
            () => Severity::Major,
        };
        Some(
            Fault::new(node.name_node()?, message, suggestion)
                .with_stored(&stored)
                .lowered_to(severity),
        )
    }

    /// An asset that Unity saved after the rename has the new name, with the initial value.
    fn reset_by_saving(&self, cx: &Context<'a>) -> Option<Fault<'a>> {
        let (old_project, new_name) = (self.before.project, &cx.project.stored_names(self.new)[0]);
        let reset = |old: StoredValue<'a>| {
            let asset = cx.assets().get(self.before.new_path(old.asset.path()))?;
            let path = format!("{}{new_name}", old.path.strip_suffix(&old.name)?);
            let now = asset.object(old.object?.id())?.value(&path)?.field;
            let new = StoredValue { value: Some(now), ..old.clone() };
            let is_reset = old.written == Written::Directly
                && self.is_initial(cx, Cause::Renamed, &old) == Some(false)
                && is_initial(cx.project, self.new, &new) == Some(true);
            is_reset.then_some(StoredValue { asset, line: now.line(), ..old })
        };
        let mut stored = old_project.stored_values(self.old);
        stored.values = stored.values.into_iter().filter_map(reset).collect();
        let stakes = describe_stored(self.old.name(), &stored)?;
        let message = format!(
            "Assets were saved with `{}` reset to its initial value. Before the change, {stakes}.",
            self.new.name()
        );
        let suggestion =
            "Add `[FormerlySerializedAs]` and revert those assets, or set the values again.";
        let fault = Fault::new(self.new.declaration()?.name_node()?, message, suggestion);
        Some(fault.with_stored(&stored).lowered_to(Severity::Major))
    }

    fn wording(&self, cause: Cause, stored_name: &str) -> (String, String) {
        let (old, new) = (self.old.name(), self.new.name());
        let (old_type, new_type) = (self.old.ty(), self.new.ty());
        let what = match cause {
            Cause::Hidden => format!("`{new}` is no longer serialized, so its values are lost"),
            Cause::Retyped => {
                format!("Changing `{new}` from `{old_type}` to `{new_type}` loses its values")
            }
            _ if self.old.kind() != self.new.kind() => {
                format!(
                    "An auto-property is stored under another name than a field, so `{new}` loses its values"
                )
            }
            _ if old == new => format!("`{new}` has lost a former name that assets still use"),
            _ => format!("Renaming `{old}` to `{new}` loses its values"),
        };
        let suggestion = match cause {
            Cause::Hidden => "Keep it serialized, or mark it `[NonSerialized]` if the values are not needed.".into(),
            Cause::Renamed if is_same_type(&old_type, &new_type) => format!(
                "Add `[FormerlySerializedAs(\"{stored_name}\")]`, and point any animation curves at the new name."
            ),
            _ => "Keep the old field until its values are copied, or set them again and commit those assets too.".into(),
        };
        (what, suggestion)
    }

    fn fix(&self, cx: &Context<'a>, likeness: Likeness, lost: &[StoredValue<'_>]) -> Option<Patch> {
        let declaration = self.new.declaration()?.whole_declaration();
        let (old, new) = (self.old.ty(), self.new.ty());
        // In `float a, b;` the attribute would be on both.
        let is_shared = declaration.children_of(Kind::Declarator).count() > 1;
        if is_shared || lost.iter().any(|value| is_dropped(cx, &old, &new, value)) {
            return None;
        }
        // In a base class, the former name would apply to the other subclasses too.
        let is_clear = likeness != Likeness::Likely
            && self.holder == self.new.owner()
            && is_same_type(&old, &new)
            && lost.iter().all(|value| value.written != Written::AsCurve);
        let names = BTreeSet::from_iter(lost.iter().map(|value| format!("\"{}\"", value.name)));
        let safety = if is_clear { Safety::Safe } else { Safety::Review };
        Some(add_attribute(cx, declaration, FORMER_NAME, &Vec::from_iter(names), safety))
    }
}

fn content(value: Field<'_>) -> Vec<&str> {
    [value].into_iter().chain(value.descendants()).map(Field::raw).collect()
}

/// Whether some field of the class may take what is stored under a name.
fn reads(cx: &Context<'_>, class: TypeDef<'_>, name: &str) -> bool {
    let members = class.self_and_base_classes().flat_map(TypeDef::members);
    members.filter(|&it| it.declaration().is_some() && is_variable(it)).any(|field| {
        cx.project.stored_names(field).iter().any(|it| it == name)
            && cx.project.is_serialized(field) != Some(false)
    })
}
