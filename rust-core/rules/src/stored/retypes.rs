//! Whether a stored value can be read as a field's new type.

use linesman_csharp::{Type, TypeKind};
use linesman_unity::assets::{Field, StoredValue};
use linesman_unity::stored_element;

use super::history::item_type;
use super::initial::is_zero;
use crate::prelude::*;

/// The ways in which Unity writes a single value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Number,
    Text,
    Reference,
    Fields,
}

/// The two may be from different sides of a change.
pub(super) fn is_same_type(old: &Type<'_>, new: &Type<'_>) -> bool {
    stored_element(old).is_some() == stored_element(new).is_some()
        && item_type(old.clone()).to_string() == item_type(new.clone()).to_string()
}

/// Whether the value is certainly dropped. Unity converts between numbers, between arrays and
/// lists, and between classes field by field, but not between a list and a single value.
pub(super) fn is_dropped(
    cx: &Context<'_>,
    old: &Type<'_>,
    new: &Type<'_>,
    stored: &StoredValue<'_>,
) -> bool {
    let is_list = stored_element(old).is_some();
    let Some(value) = stored.value else { return false };
    if is_list != stored_element(new).is_some() {
        let is_known = form_of(&item_type(new.clone())).is_some();
        return is_known && !is_zero(value) && !has_shape_of(new, value, stored);
    }
    let (old, new) = (item_type(old.clone()), item_type(new.clone()));
    let (Some(old_form), Some(new_form)) = (form_of(&old), form_of(&new)) else { return false };
    let misfits = |item: Field<'_>| match (old_form, new_form) {
        _ if is_zero(item) => false,
        (Form::Reference, Form::Reference) => refers_to_other(cx, stored.asset, item, &new),
        (Form::Number, Form::Text) => false,
        (Form::Number, Form::Number) => {
            let has_fraction = item.raw().parse::<f64>().is_ok_and(|it| it.fract() != 0.0);
            has_fraction && !new.is_floating_point()
        }
        (Form::Fields, Form::Fields) => loses_a_part(cx, item, &new),
        _ => old_form != new_form && written_form(item) != new_form,
    };
    if stored.path.ends_with(".Array.size") {
        false
    } else if is_list && value.reference().is_none() && value.children().next().is_some() {
        value.children().any(misfits)
    } else {
        misfits(value)
    }
}

/// Whether the asset was already saved with a list for a list, or a single value for one.
fn has_shape_of(ty: &Type<'_>, value: Field<'_>, stored: &StoredValue<'_>) -> bool {
    const PACKED_DIGITS: usize = 8;
    let is_packed = value.raw().len().is_multiple_of(PACKED_DIGITS)
        && value.raw().bytes().all(|it| it.is_ascii_hexdigit());
    let is_list = is_packed
        || stored.path.contains(&format!("{}.Array.", stored.name))
        || value.children().next().is_some_and(|it| it.key().is_empty());
    is_list == stored_element(ty).is_some()
}

/// The library's table has every part only of the structs that Unity writes on one line.
fn loses_a_part(cx: &Context<'_>, value: Field<'_>, ty: &Type<'_>) -> bool {
    let Some(class) = ty.definition() else { return false };
    let is_known = class.assembly().is_some()
        && !class.may_lack_members()
        && super::methods::has_plain_bases(class)
        || class.assembly().is_none() && value.raw().starts_with('{');
    let is_read = |part: Field<'_>| {
        cx.project.field_stored_as(class, part.key()).is_some()
            || class.assembly().is_none() && class.members_named(part.key()).next().is_some()
    };
    is_known && value.children().any(|part| !is_zero(part) && !is_read(part))
}

fn form_of(ty: &Type<'_>) -> Option<Form> {
    // Unity has conversions of its own from a number to a mask.
    let class = ty.definition().filter(|it| !it.has_unknown_base() && it.name() != "LayerMask")?;
    let is_number = ty.is_integer() || ty.is_floating_point() || ty.is("bool") || ty.is("char");
    match class.kind() {
        _ if is_number => Some(Form::Number),
        _ if ty.is("string") => Some(Form::Text),
        _ if ty.derives_from("UnityEngine.Object") => Some(Form::Reference),
        TypeKind::Enum => Some(Form::Number),
        TypeKind::Class | TypeKind::Struct => Some(Form::Fields),
        _ => None,
    }
}

fn written_form(value: Field<'_>) -> Form {
    match () {
        () if value.reference().is_some() => Form::Reference,
        () if value.children().next().is_some() => Form::Fields,
        () if value.raw().parse::<f64>().is_ok() => Form::Number,
        () => Form::Text,
    }
}

fn refers_to_other(cx: &Context<'_>, asset: Asset<'_>, value: Field<'_>, ty: &Type<'_>) -> bool {
    let target = value.reference().and_then(|it| asset.follow(it).object());
    let class = target.filter(|it| !it.is_opaque()).and_then(|it| cx.project.class_of(it));
    let classes = class.filter(|it| !it.has_unknown_base()).zip(ty.definition());
    classes.is_some_and(|(class, wanted)| !class.is_subtype_of(wanted))
}
