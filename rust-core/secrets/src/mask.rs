//! Overwriting secrets. A needless mask costs little, so even a doubtful value gets one.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io;
use std::ops::Range;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::ser::{CharEscape, Formatter};
use serde_json::{Serializer, Value};

use crate::scan;

pub const MASK: u8 = b'~';

/// Overwrites each secret with as many `~`, so that every offset and line stays where it was.
/// Mask a text before cutting it: half a secret, or one without its name, is not recognised.
pub fn mask_secrets(text: &str) -> Cow<'_, str> {
    overwritten(text, scan(text).iter().map(|it| it.span.range()).collect())
}

/// Masks in `text` only the secrets of `original`. What a patch itself adds must stay readable to
/// whoever approves it.
pub fn mask_secrets_of<'a>(original: &str, text: &'a str) -> Cow<'a, str> {
    // With its neighbours, or a password such as "test" would mask parts of names.
    let framed = scan(original).into_iter().map(|secret| {
        let Range { start, end } = secret.span.range();
        let from = original.floor_char_boundary(start.saturating_sub(1));
        let framed = &original[from..original.ceil_char_boundary(end + 1)];
        (framed.trim_end_matches(['\r', '\n']), start - from, end - from)
    });
    let places = framed.collect::<BTreeSet<_>>().into_iter().flat_map(|(framed, start, end)| {
        text.match_indices(framed).map(move |(at, _)| at + start..at + end)
    });
    overwritten(text, places.collect())
}

/// A result with every string in it masked, whichever field holds it.
///
/// Edits are left as they are, since they are written to files. So are the lines that a patch
/// adds, which are masked with [`mask_secrets_of`].
pub fn masked<T: Serialize + DeserializeOwned>(result: T) -> T {
    // Nearly every result has nothing to mask, and a large one is costly to copy.
    if result.serialize(&mut Serializer::with_formatter(io::sink(), Probe::default())).is_ok() {
        return result;
    }
    let mut json = serde_json::to_value(result).expect("results are JSON");
    mask_strings(&mut json);
    T::deserialize(json).expect("only text has changed")
}

/// Fails at the first string that has a secret.
#[derive(Default)]
struct Probe(String);

impl Formatter for Probe {
    fn write_string_fragment<W: ?Sized>(&mut self, _: &mut W, fragment: &str) -> io::Result<()> {
        self.0.push_str(fragment);
        Ok(())
    }

    fn write_char_escape<W: ?Sized>(&mut self, _: &mut W, escape: CharEscape) -> io::Result<()> {
        self.0.push(match escape {
            CharEscape::Quote => '"',
            CharEscape::ReverseSolidus => '\\',
            CharEscape::LineFeed | CharEscape::CarriageReturn => '\n',
            _ => '\t',
        });
        Ok(())
    }

    fn end_string<W: ?Sized>(&mut self, _: &mut W) -> io::Result<()> {
        let is_clean = matches!(mask_secrets(&self.0), Cow::Borrowed(_));
        self.0.clear();
        if is_clean { Ok(()) } else { Err(io::ErrorKind::InvalidData.into()) }
    }
}

fn mask_strings(json: &mut Value) {
    match json {
        Value::String(text) => *text = mask_secrets(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(mask_strings),
        Value::Object(fields) => {
            let is_edit =
                ["content_hash", "end_column", "text"].iter().all(|it| fields.contains_key(*it));
            let is_added_line = fields.get("change").is_some_and(|it| it == "added");
            if !is_edit && !is_added_line {
                fields.values_mut().for_each(mask_strings);
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

fn overwritten(text: &str, mut places: Vec<Range<usize>>) -> Cow<'_, str> {
    places.retain(|place| text[place.clone()].bytes().any(|byte| byte != MASK));
    if places.is_empty() {
        return text.into();
    }
    let mut bytes = text.as_bytes().to_vec();
    for place in places {
        bytes[place].fill(MASK);
    }
    String::from_utf8(bytes).expect("whole characters became ASCII").into()
}

#[cfg(test)]
mod tests {
    use linesman_schema::{ContentHash, Edit, Fix, Safety};

    use super::*;

    #[test]
    fn a_mask_moves_nothing() {
        let masked = mask_secrets("// 敌\r\nstring password = \"密码ab12\";\r\nint a;");
        assert_eq!(masked, "// 敌\r\nstring password = \"~~~~~~~~~~\";\r\nint a;");
    }

    #[test]
    fn a_patch_shows_all_that_it_adds_and_none_of_the_scripts_secrets() {
        let (old, new) = ("password = \"test\";", "testWord = \"test\"; password = \"added\";");
        assert_eq!(mask_secrets_of(old, new), "testWord = \"~~~~\"; password = \"added\";");
    }

    #[test]
    fn a_result_is_masked_but_for_its_edits() {
        let (text, content_hash) = ("password = \"hunter2000\"".to_owned(), ContentHash::of(""));
        let (path, title) = (String::new(), text.clone());
        let edit =
            Edit { path, content_hash, line: 1, column: 1, end_line: 1, end_column: 1, text };
        let fix = masked(Fix { safety: Safety::Review, title, edits: vec![edit.clone()] });
        assert_eq!((&*fix.title, fix.edits), ("password = \"~~~~~~~~~~\"", vec![edit]));
    }
}
