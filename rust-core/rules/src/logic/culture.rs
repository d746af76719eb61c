//! What the rules about text in the player's culture share.

use linesman_analysis::TextPart;
use linesman_csharp::Type;

use crate::prelude::*;

pub(super) const CULTURE: &str = "System.Globalization.CultureInfo";

/// Whether the text of such a number depends on the culture. An integer's hardly does.
pub(super) fn has_fraction(ty: &Type<'_>) -> bool {
    let ty = ty.without_nullable();
    ty.is_floating_point() || ty.is("decimal")
}

pub(super) fn is_given_a_culture<'a>(cx: &Context<'a>, call: Node<'a>) -> bool {
    // The table lacks some providers. One is the last argument of `ToString`, and the first of `Format`.
    let place =
        if call.name() == "Format" { call.arguments().next() } else { call.arguments().last() };
    let may_be_unlisted = matches!(call.name(), "ToString" | "Format")
        && place.is_some_and(|it| !cx.type_of(it).is_known());
    may_be_unlisted
        || call.arguments().any(|it| cx.type_of(it).derives_from("System.IFormatProvider"))
}

/// Whether the project fixes the culture for all its code. A test that does so does not count.
pub(super) fn is_set_by_project(cx: &Context<'_>) -> bool {
    let mentions = ["DefaultThreadCurrentCulture", "CurrentCulture"]
        .into_iter()
        .flat_map(|it| cx.mentions(it));
    let mut values =
        mentions.filter(|it| !cx.project.is_test(it.file())).filter_map(Node::assigned_value);
    values.any(|value| {
        cx.sole_origin(value).is_some_and(|culture| {
            match culture.argument(0).map(|it| cx.text_of(it)).as_deref() {
                Some([TextPart::Known(name)]) => name.starts_with("en"),
                Some(parts) => parts.is_empty(),
                None => culture.name() == "InvariantCulture",
            }
        })
    })
}

/// The string that a call turns into a number with a fraction.
pub(super) fn parsed_text<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Node<'a>> {
    match call.name() {
        "Parse" | "TryParse" if has_fraction(&cx.type_of(call.receiver()?)) => call.argument(0),
        "ToSingle" | "ToDouble" | "ToDecimal"
            if cx.type_of(call.receiver()?).is("System.Convert") =>
        {
            call.argument(0).filter(|&it| cx.type_of(it).is("string"))
        }
        _ => None,
    }
}

/// Whether a use is of a member of .NET's XML classes, whose text programs read.
pub(super) fn is_xml<'a>(cx: &Context<'a>, used: Node<'a>) -> bool {
    let created = Some(used).filter(|it| it.is(Kind::New));
    let mut owners = std::iter::successors(created.or(used.receiver()), |it| it.receiver());
    owners.any(|it| {
        cx.type_of(it).definition().is_some_and(|it| it.namespace().starts_with("System.Xml"))
    })
}
