use std::collections::BTreeSet;

use linesman_csharp::{Member, Program, Semantics, TypeDef};
use linesman_unity::assets::{Field, StoredValue, Written};
use linesman_unity::stored_element;

use super::history::{item_type, old_type, old_value};
use crate::Before;
use crate::prelude::*;
use crate::stored_evidence::MAX_EVIDENCE;

pub(super) static RULE: Rule = Rule {
    id: "shifted-enum-value",
    title: "Stored enum values change their meaning",
    category: Category::Correctness,
    severity: Severity::Blocker,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        Unity stores an enum as its number. Inserting, removing or reordering members renumbers
        those that follow, so that a prefab that was set to one member silently gets another.

        Add new members at the end, or write each member's number.

        Scope: This rule runs only when a change is reviewed, and only if an asset still holds a
        number that has moved.",
    flagged_example: "
        //- Assets/Element.cs
        enum Element { Fire, Ice }
        //- Assets/Spell.cs
        class Spell : ScriptableObject { public Element element; }
        //- Assets/Frost.asset
        Spell:
          element: 1
        //= after the change
        //- Assets/Element.cs
        enum Element { Fire, Earth, Ice }",
    clean_example: "
        //- Assets/Element.cs
        enum Element { Fire, Ice }
        //- Assets/Spell.cs
        class Spell : ScriptableObject { public Element element; }
        //- Assets/Frost.asset
        Spell:
          element: 1
        //= after the change
        //- Assets/Element.cs
        enum Element { Fire, Ice, Earth }",
    check: Check::OfChange(&Check::Nodes(&[Kind::Enum], check)),
};

/// An enum's members with their numbers.
struct Numbering<'a>(Vec<(Node<'a>, i64)>);

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    let before = cx.before?;
    let new_enum = cx.program().enclosing_type(node)?;
    let old_enum = old_type(cx, new_enum)?;
    // Members under `#if` are compared in the same configuration.
    let old_node =
        old_enum.declarations().find(|it| it.configuration().intersects(node.configuration()))?;
    let old = Numbering::of(before.project.program(), old_node)?;
    let new = Numbering::of(cx.program(), node)?;
    let is_flags = node.attributes().any(|it| cx.project.is_attribute(it, "System.FlagsAttribute"));
    let has_moved = |&&(member, number): &&(Node<'a>, i64)| {
        (!is_flags || number.count_ones() == 1)
            && new.number_of(member.name()).is_some_and(|now| now != number)
    };
    let moved = Vec::from_iter(old.0.iter().filter(has_moved));
    moved.first()?;

    let mut values = stored_as(cx, before, old_enum, new_enum);
    let count = values.len();
    values.retain(|it| old_value(before, it).map(Field::raw) == it.value.map(Field::raw));
    let is_partly_migrated = values.len() < count;
    let misread = values.iter().filter_map(|value| {
        let held = numbers(cx, value, old_node);
        // "Everything" stays everything.
        let holds = |number: i64| {
            held.iter()
                .any(|&it| if is_flags { it != -1 && it & number != 0 } else { it == number })
        };
        let (member, number) = moved.iter().find(|(_, number)| holds(*number))?;
        let now = new.name_of(*number).map_or("nothing".into(), |name| format!("`{name}`"));
        let (holder, was) = (value.object?.path(), member.name());
        Some((
            value,
            format!("{holder} holds `{was}` ({number}) in `{}`, which now means {now}", value.name),
        ))
    });
    let misread = Vec::from_iter(misread);
    let (_, example) = misread.first()?;
    let assets = count_assets(misread.iter().map(|(value, _)| value.asset));
    let message =
        format!("Renumbering `{}` changes the values stored in {assets}; {example}.", node.name());
    let suggestion = "Give the existing members their old numbers, and new members unused ones.";
    // Going back would break the assets that have the new numbers.
    let fix = (!is_partly_migrated).then(|| pin(&old, &new, is_flags)).flatten();
    let fault = Fault::new(node.name_node()?, message, suggestion).with_fix(fix);
    Some(misread.into_iter().take(MAX_EVIDENCE).fold(fault, |fault, (value, note)| {
        fault.with_file_evidence(value.asset.path(), value.line, note)
    }))
}

impl<'a> Numbering<'a> {
    fn of(program: &'a Program, declaration: Node<'a>) -> Option<Self> {
        let code = Semantics::new(program);
        let members = declaration.children_of(Kind::EnumMember);
        members.map(|it| Some((it, code.constant(it)?.as_int()?))).collect::<Option<_>>().map(Self)
    }

    fn number_of(&self, name: &str) -> Option<i64> {
        self.0.iter().find(|(member, _)| member.name() == name).map(|&(_, number)| number)
    }

    fn name_of(&self, number: i64) -> Option<&'a str> {
        self.0.iter().find(|&&(_, own)| own == number).map(|(member, _)| member.name())
    }
}

/// What assets hold for the fields that have the enum's type on both sides.
fn stored_as<'a>(
    cx: &Context<'a>,
    before: Before<'a>,
    old: TypeDef<'a>,
    new: TypeDef<'a>,
) -> Vec<StoredValue<'a>> {
    let holds = |field: &Member<'a>, ty| item_type(field.ty()).definition() == Some(ty);
    let program = before.project.program();
    let files = Vec::from_iter(program.files_mentioning(old.name()).chain(old.files()));
    let classes = program.source_types().filter(|it| it.files().any(|file| files.contains(&file)));
    let fields = classes.flat_map(TypeDef::members).filter(|it| holds(it, old));
    let fields = fields.filter(|&it| before.project.is_serialized(it) == Some(true));
    let values = fields.flat_map(|it| before.project.stored_values_in(cx.assets(), it).values);
    let is_still_read = |value: &StoredValue<'a>| {
        let along = value.object.map(|object| cx.project.fields_along(object, &value.path));
        along.is_some_and(|(fields, is_whole)| {
            is_whole
                && fields.last().is_some_and(|it| holds(it, new))
                && fields.iter().all(|&it| cx.project.is_serialized(it) != Some(false))
        })
    };
    values.filter(is_still_read).collect()
}

/// One number, or those of a list.
fn numbers(cx: &Context<'_>, stored: &StoredValue<'_>, declaration: Node<'_>) -> Vec<i64> {
    let Some(value) = stored.value.filter(|_| !stored.path.ends_with(".Array.size")) else {
        return Vec::new();
    };
    let width = match declaration.child(Role::Base).map(Node::text) {
        Some("byte" | "sbyte") => 1,
        Some("short" | "ushort") => 2,
        _ => 4,
    };
    let field = stored.object.and_then(|it| cx.project.fields_along(it, &stored.path).0.pop());
    let is_list = field.is_some_and(|it| stored_element(&it.ty()).is_some());
    if is_list && stored.written == Written::Directly {
        let items = Vec::from_iter(value.children().filter_map(Field::integer));
        return value.packed_integers(width).filter(|_| items.is_empty()).unwrap_or(items);
    }
    Vec::from_iter(value.integer())
}

/// Writes every member's number. One that is made of other members follows them.
fn pin(old: &Numbering<'_>, new: &Numbering<'_>, is_flags: bool) -> Option<Patch> {
    let mut taken = BTreeSet::from_iter(old.0.iter().map(|&(_, number)| number));
    let mut patch = Patch::new(Safety::Review, "Pin the old values");
    for &(member, number) in &new.0 {
        let mut parts = member.value().into_iter().flat_map(|it| it.descendants().chain([it]));
        if parts.any(|it| it.is(Kind::Name) && new.number_of(it.name()).is_some()) {
            continue;
        }
        let pinned = match old.number_of(member.name()) {
            Some(old) => old,
            None if !taken.contains(&number) => number,
            None if is_flags => (0..31).map(|bit| 1 << bit).find(|it| !taken.contains(it))?,
            None => taken.last()?.checked_add(1)?,
        };
        taken.insert(pinned);
        patch = match member.value() {
            Some(_) if pinned == number => patch,
            Some(value) => patch.replace(value.span(), pinned.to_string()),
            None => patch.insert(member.span().end, format!(" = {pinned}")),
        };
    }
    Some(patch)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn case(old: &str, stored: &str, new: &str) -> String {
        format!(
            "//- Assets/Kind.cs\n{old}\n//- Assets/Spell.cs\n\
             class Spell : MonoBehaviour {{ public Kind kind; public List<Kind> kinds; Kind hidden; }}\n\
             //- Assets/Frost.prefab\nFrost:\n  Spell:\n    {stored}\n//= after the change\n//- Assets/Kind.cs\n{new}"
        )
    }

    const OLD: &str = "enum Kind { Fire, Ice }";
    const INSERTED: &str = "enum [|Kind|] { Fire, Earth, Ice }";

    #[test]
    fn an_insertion_is_explained_and_pinned() {
        let inserted = case(OLD, "kind: 1", INSERTED);
        assert_eq!(
            flagged(&RULE, &inserted)[0].message,
            "Renumbering `Kind` changes the values stored in 1 prefab; Frost holds `Ice` (1) in `kind`, which now means `Earth`."
        );
        let pinned = case(OLD, "kind: 1", "enum Kind { Fire = 0, Earth = 2, Ice = 1 }");
        fixed(&RULE, Safety::Review, &inserted, &pinned);
    }

    #[test]
    fn lists_removals_and_flags_count() {
        flagged(&RULE, &case(OLD, "kinds: 0000000001000000", INSERTED));
        flagged(&RULE, &case(OLD, "kind: 1", "enum [|Kind|] { Ice }"));
        let flags = "[Flags] enum Kind { A = 1, B = 2, All = A | B }";
        flagged(
            &RULE,
            &case(
                flags,
                "kind: 3",
                "[Flags] enum [|Kind|] { A = 1, C = 2, B = 4, All = A | B | C }",
            ),
        );
        clean(
            &RULE,
            &case(flags, "kind: 3", "[Flags] enum Kind { A = 1, B = 2, C = 4, All = A | B | C }"),
        );
    }

    #[test]
    fn numbers_that_keep_their_meaning_are_clean() {
        for new in ["Fire, Ice, Earth", "Fire, Frost", "Ice = 1, Fire = 0"] {
            clean(&RULE, &case(OLD, "kind: 1", &format!("enum Kind {{ {new} }}")));
        }
        for stored in ["kind: 0", "kinds: 00000000", "hidden: 1"] {
            clean(&RULE, &case(OLD, stored, INSERTED));
        }
        let migrated = "\n//- Assets/Frost.prefab\nFrost:\n  Spell:\n    kind: 2\nRock:\n  Spell:\n    kind: 1";
        clean(&RULE, &(case(OLD, "kind: 1", INSERTED) + migrated));
    }
}
