//! Methods that Unity calls because of an attribute.

use linesman_csharp::Modifiers;

use crate::prelude::*;

/// The first of these attributes that a declaration has, by their full names.
pub(super) fn marked_with<'a>(
    cx: &Context<'a>,
    declaration: Node<'a>,
    full_names: &[&str],
) -> Option<Node<'a>> {
    declaration.attributes().find(|&attribute| {
        let written = attribute.name().trim_end_matches("Attribute");
        let is_spelt = |name: &&&str| name.trim_end_matches("Attribute").ends_with(written);
        full_names.iter().filter(is_spelt).any(|name| cx.project.is_attribute(attribute, name))
    })
}

/// None if the method needs its object, or takes part in inheritance.
pub(super) fn make_static<'a>(cx: &Context<'a>, method: Node<'a>) -> Option<Patch> {
    let needs_object = |it: Node<'a>| match it.kind() {
        Kind::This | Kind::Base => true,
        Kind::Name if it.role() != Role::Name => {
            cx.symbol(it).members().iter().any(|member| !member.is_static())
        }
        _ => false,
    };
    let is_fixed = method.modifiers().intersects(Modifiers::VIRTUAL | Modifiers::OVERRIDE)
        || cx.overrides_or_implements(cx.member(method)?)
        || method.body()?.descendants().any(needs_object);
    let start = method.written_type()?.span().start;
    (!is_fixed).then(|| Patch::new(Safety::Review, "Make it static").insert(start, "static "))
}
