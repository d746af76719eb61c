//! Tells a field that was renamed or moved from one that was deleted while another was added.

use std::collections::BTreeSet;

use linesman_csharp::{Member, MemberKind, Modifiers, Semantics, TypeDef};

use super::history::{item_type, may_have_changed, old_type, only};
use super::retypes::is_same_type;
use crate::Before;
use crate::prelude::*;

/// A serialized field from before the change, whose part a field now plays.
pub(super) struct Predecessor<'a> {
    pub field: Member<'a>,
    pub likeness: Likeness,
    /// The class, as it is now, whose objects stored the old field.
    pub holder: TypeDef<'a>,
    /// Whether the new field is in another object, so that no former name can lead to it.
    pub is_moved: bool,
}

/// How surely an old field and a new one are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Likely,
    /// The code uses it as before. Or no code uses it, and one name extends the other or it is the
    /// only field replaced.
    Clear,
    /// The names are equal but for their case or prefix.
    SameName,
}

/// Whether it holds a value: a field or an auto-property.
pub(super) fn is_variable(member: Member<'_>) -> bool {
    match member.kind() {
        MemberKind::Property => {
            member.function().is_none() && !member.modifiers().contains(Modifiers::ABSTRACT)
        }
        kind => kind == MemberKind::Field,
    }
}

/// At most one for each class that may have handed its field over: the field's own class, its
/// subclasses, and for a new field the classes that use it or had one of its name.
pub(super) fn predecessors<'a>(
    cx: &Context<'a>,
    before: Before<'a>,
    field: Member<'a>,
) -> Vec<Predecessor<'a>> {
    let class = field.owner();
    let has_changed = |it: &TypeDef<'a>| may_have_changed(cx, before, *it);
    let mut holders =
        Vec::from_iter([class].into_iter().chain(class.subtypes().filter(has_changed)));
    let is_new =
        has_changed(&class) && old_type(cx, class).is_none_or(|old| namesake(old, field).is_none());
    if is_new && cx.project.is_serialized(field) == Some(true) {
        let uses = cx.references(field).into_iter().chain(cx.mentions(class.name()));
        let users = uses.filter_map(|it| cx.program().enclosing_type(it));
        let old_program = before.project.program();
        let files = Vec::from_iter(old_program.files_mentioning(field.name()));
        let declarers = old_program.source_types().filter(|it| {
            it.files().any(|file| files.contains(&file)) && namesake(*it, field).is_some()
        });
        let others = users.chain(declarers.filter_map(|it| cx.project.class_named(it.full_name())));
        for other in others {
            holders.extend((!holders.contains(&other) && has_changed(&other)).then_some(other));
        }
    }
    holders.into_iter().filter_map(|holder| predecessor(cx, before, holder, field)).collect()
}

fn namesake<'a>(class: TypeDef<'a>, of: Member<'_>) -> Option<Member<'a>> {
    class.all_members_named(of.name()).find(|&it| is_variable(it))
}

fn variables(class: TypeDef<'_>) -> impl Iterator<Item = Member<'_>> {
    let own = class.self_and_base_classes().filter(|it| it.assembly().is_some());
    own.flat_map(TypeDef::members).filter(|&it| is_variable(it))
}

/// The class whose fields are stored inside this one's value.
fn nested_class(field: Member<'_>) -> Option<TypeDef<'_>> {
    let class = item_type(field.ty()).definition()?;
    let has_fields = variables(class).next().is_some();
    (has_fields && !class.derives_from("UnityEngine.Object")).then_some(class)
}

fn predecessor<'a>(
    cx: &Context<'a>,
    before: Before<'a>,
    holder: TypeDef<'a>,
    field: Member<'a>,
) -> Option<Predecessor<'a>> {
    let old_holder = old_type(cx, holder)?;
    let was_stored = |old: &Member<'_>| before.project.is_serialized(*old) == Some(true);
    let is_inherited = holder.self_and_base_classes().any(|it| it == field.owner());
    if let Some(old) = namesake(old_holder, field).filter(|_| is_inherited) {
        let is_heir = holder == field.owner()
            || old.owner() == old_holder && namesake(holder, field) == Some(field);
        let likeness = Likeness::SameName;
        return (is_heir && was_stored(&old)).then_some(Predecessor {
            field: old,
            likeness,
            holder,
            is_moved: false,
        });
    }
    let gone =
        variables(old_holder).filter(was_stored).filter(|&it| namesake(holder, it).is_none());
    let gone = Vec::from_iter(gone);
    let unpacked = gone.iter().filter_map(|&it| nested_class(it)).flat_map(variables);
    let unpacked = Vec::from_iter(unpacked.filter(was_stored));
    let mut added =
        Vec::from_iter(variables(holder).filter(|&it| namesake(old_holder, it).is_none()));
    added.extend((!is_inherited).then_some(field));
    let changed = Vec::from_iter(gone.iter().chain(&added).map(|it| it.name()));
    let rate = |old, new| likeness(cx, before, [old, new], &changed);
    let rated = gone.iter().chain(&unpacked).filter_map(|&old| Some((old, rate(old, field)?)));
    let rated = Vec::from_iter(rated);
    let best = rated.iter().map(|&(_, likeness)| likeness).max()?;
    let (old, _) = only(rated.into_iter().filter(|&(_, likeness)| likeness == best))?;
    let has_rival = added.iter().any(|&it| it != field && rate(old, it) >= Some(best));
    let is_moved = !is_inherited || !gone.contains(&old);
    // Fields of two classes are often somewhat alike.
    let is_certain = !is_moved || best > Likeness::Likely;
    (is_certain && !has_rival).then_some(Predecessor {
        field: old,
        likeness: best,
        holder,
        is_moved,
    })
}

/// `changed` are the names of all the fields that went or came.
fn likeness<'a>(
    cx: &Context<'a>,
    before: Before<'a>,
    [old, new]: [Member<'a>; 2],
    changed: &[&str],
) -> Option<Likeness> {
    let (old_words, new_words) = (words(old.name()), words(new.name()));
    if old_words.concat() == new_words.concat() {
        return Some(Likeness::SameName);
    }
    // An object that holds the value, as `stats` in `stats.speed`, does not stand for it.
    let is_holder = |it: Member<'a>| {
        nested_class(it).is_some() || item_type(it.ty()).derives_from("UnityEngine.Object")
    };
    if is_holder(old) != is_holder(new) || cx.project.is_serialized(new) != Some(true) {
        return None;
    }
    let old_uses = uses(&Semantics::new(before.project.program()), old, changed);
    let new_uses = uses(cx, new, changed);
    let is_alike_on = |side: usize| {
        let telling = old_uses.iter().map(|it| &it[side]).filter(|it| is_telling(it));
        telling.into_iter().any(|old| new_uses.iter().any(|new| new[side] == *old))
    };
    let is_used_alike = is_alike_on(0) || is_alike_on(1);
    let is_unused = old_uses.is_empty() && new_uses.is_empty();
    let shared = old_words.iter().filter(|word| new_words.contains(word)).count();
    let extends = shared == old_words.len().min(new_words.len());
    let has_same_type = is_same_type(&old.ty(), &new.ty());
    let takes_its_place = is_unused && has_same_type && old.index() == new.index();
    let is_one_for_one = changed.len() == 2 && (takes_its_place || is_used_alike);
    if !old_uses.is_disjoint(&new_uses) || extends && (is_unused || is_used_alike) || is_one_for_one
    {
        return Some(Likeness::Clear);
    }
    (extends || takes_its_place).then_some(Likeness::Likely)
}

/// Signs and a leading keyword stand beside any field.
fn is_telling(code: &str) -> bool {
    !matches!(code.trim_matches(|it: char| !it.is_alphanumeric()), "" | "if" | "return" | "while")
}

/// `m_MoveSpeed` is `move` and `speed`.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), '_');
    for character in name.strip_prefix("m_").unwrap_or(name).chars() {
        spaced.extend((character.is_uppercase() && previous.is_lowercase()).then_some('_'));
        spaced.extend(character.to_lowercase());
        previous = character;
    }
    spaced.split('_').filter(|word| !word.is_empty()).map(String::from).collect()
}

/// The code on either side of each use and its receiver, in its line and statement, without the names that the change altered.
fn uses<'a>(code: &Semantics<'a>, field: Member<'a>, changed: &[&str]) -> BTreeSet<[String; 2]> {
    const ENDS: [char; 5] = ['\n', '\r', ';', '{', '}'];
    let neutral = |text: &str| {
        let is_in_name = |it: char| it.is_alphanumeric() || it == '_';
        let names = text.split(|it| !is_in_name(it)).filter(|name| !changed.contains(name));
        let signs = text.matches(|it: char| !is_in_name(it) && !it.is_whitespace());
        String::from_iter(names.chain(signs))
    };
    let around = |used: Node<'a>| {
        let (text, span) = (used.script().text(), used.span());
        let left = text[..span.start as usize].rsplit(ENDS).next().unwrap_or_default();
        let right = text[span.end as usize..].split(ENDS).next().unwrap_or_default();
        [neutral(left), neutral(right)]
    };
    code.references(field).into_iter().map(around).collect()
}
