//! The fix for a value that is made again and again from constants: keep it in a static field.

use linesman_csharp::Modifiers;

use crate::prelude::*;

/// Replaces `site` with a field of type `ty` that holds `value`, declaring it unless it is there.
pub(super) fn kept_in_static_field<'a>(
    cx: &Context<'a>,
    site: Node<'a>,
    name: &str,
    ty: &str,
    value: &str,
) -> Option<Patch> {
    let class = site.type_declaration().filter(|it| it.is(Kind::Class))?;
    if !name.starts_with(|it: char| it.is_ascii_alphabetic()) {
        return None;
    }
    let patch =
        Patch::new(Safety::Review, format!("Keep it in `{name}`")).replace(site.span(), name);
    let declaration = format!("private static readonly {ty} {name} = {value};");
    let owner = cx.program().enclosing_type(class)?;
    match owner.all_members_named(name).next() {
        Some(field) => {
            let is_same = field.owner() == owner
                && field.modifiers().contains(Modifiers::STATIC | Modifiers::READONLY)
                && field
                    .declaration()?
                    .value()
                    .is_some_and(|it| it.text() == value && !it.contains(site));
            is_same.then_some(patch)
        }
        None if cx.program().file(site.file()).outline.may_mention(name) => None,
        None => patch.add_member(site, &declaration),
    }
}
