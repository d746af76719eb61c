//! Reading TOML values, with errors that name the line and the way out.

use std::ops::Range;

use linesman_schema::{Error, ErrorCode, LineIndex, Result, Settings};
use toml_edit::{Item, TableLike};

use crate::{Patterns, nearest};

pub(crate) struct SettingsText<'a>(pub &'a str);

impl SettingsText<'_> {
    /// Names the line in an error that does not name one yet.
    pub(crate) fn at(&self, span: Option<Range<usize>>, error: Error) -> Error {
        if error.message.starts_with(Settings::FILE_NAME) {
            return error;
        }
        let line = LineIndex::new(self.0).line_of(span.map_or(0, |span| span.start as u32));
        let message = format!("{}:{line}: {}", Settings::FILE_NAME, error.message);
        Error { code: ErrorCode::BadSettings, message, ..error }
    }

    pub(crate) fn each_entry(
        &self,
        table: &dyn TableLike,
        mut read: impl FnMut(&str, &Item) -> Result<()>,
    ) -> Result<()> {
        table.iter().try_for_each(|(key, item)| {
            read(key, item).map_err(|error| self.at(table.key(key).and_then(|k| k.span()), error))
        })
    }

    pub(crate) fn patterns(&self, key: &str, item: &Item) -> Result<Vec<String>> {
        let not_a_list = || {
            bad(format!("`{key}` must be a list of patterns."))
                .with_hint(format!("For example: {key} = [\"Assets/Legacy/\"]"))
        };
        let values = item.as_array().ok_or_else(not_a_list)?.iter().map(|value| {
            let pattern = value.as_str().ok_or_else(not_a_list);
            let checked = pattern.and_then(|pattern| Patterns::new(&[pattern]).map(|_| pattern));
            checked.map(String::from).map_err(|error| self.at(value.span(), error))
        });
        values.collect()
    }
}

pub(crate) fn switch(key: &str, item: &Item) -> Result<bool> {
    item.as_bool().ok_or_else(|| bad(format!("`{key}` must be true or false.")))
}

pub(crate) fn table<'a>(key: &str, item: &'a Item) -> Result<&'a dyn TableLike> {
    item.as_table_like().ok_or_else(|| bad(format!("`{key}` must be a table, headed [{key}].")))
}

pub(crate) fn choose<T: Copy, const N: usize>(
    what: &str,
    word: &str,
    choices: [T; N],
    name: fn(T) -> &'static str,
) -> Result<T> {
    let chosen = choices.into_iter().find(|&choice| name(choice) == word);
    chosen.ok_or_else(|| unknown(what, word, &choices.map(name)))
}

pub(crate) fn unknown(what: &str, word: &str, known: &[&str]) -> Error {
    let hint = nearest(word, known.iter().copied())
        .map_or_else(|| one_of(known), |nearest| format!("Did you mean `{nearest}`?"));
    bad(format!("Unknown {what} `{word}`.")).with_hint(hint)
}

pub(crate) fn one_of(words: &[&str]) -> String {
    format!("Use one of: {}.", words.join(", "))
}

pub(crate) fn bad(message: String) -> Error {
    Error::new(ErrorCode::BadSettings, message)
}
