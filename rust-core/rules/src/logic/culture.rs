//! What the rules about text in the player's culture share.

use linesman_csharp::Type;

use crate::prelude::*;

pub(super) const CULTURE: &str = "System.Globalization.CultureInfo";

pub(super) const DATE: &str = "System.DateTime";

/// Whether the text of such a number depends on the culture. An integer's hardly does.
pub(super) fn has_fraction(ty: &Type<'_>) -> bool {
    let ty = ty.without_nullable();
    ty.is_floating_point() || ty.is("decimal")
}

/// Whether an argument is, or may be, a culture.
pub(super) fn is_given_a_culture<'a>(cx: &Context<'a>, call: Node<'a>) -> bool {
    call.arguments().any(|it| {
        cx.type_of(it).derives_from("System.IFormatProvider")
            || it.text().contains("Invariant")
            || it.text().contains("Culture")
    })
}

/// Whether the project fixes the culture for all its code. A test that does so does not count.
pub(super) fn is_set_by_project(cx: &Context<'_>) -> bool {
    let mut mentions = ["DefaultThreadCurrentCulture", "CurrentCulture"]
        .into_iter()
        .flat_map(|it| cx.mentions(it));
    mentions.any(|it| {
        let value = it.parent().filter(|_| it.is_written()).and_then(Node::right);
        let is_fixed = |value: Node<'_>| {
            ["Invariant", "\"en", "\"\""].iter().any(|it| value.text().contains(it))
        };
        let is_fixed = value
            .is_some_and(|value| is_fixed(value) || cx.sole_value(value).is_some_and(is_fixed));
        is_fixed && !cx.project.is_test(it.file())
    })
}

/// Whether one of the words of a name, split at capitals and underscores, is among these.
pub(super) fn has_word(name: &str, words: &[&str]) -> bool {
    heck::ToSnakeCase::to_snake_case(name).split('_').any(|it| words.contains(&it))
}
