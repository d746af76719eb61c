//! Finds words, strings, comments and directives without parsing. The preprocessor needs it to
//! tell a real `#if` from one inside a string or comment.

use linesman_schema::Span;
use unicode_general_category::{GeneralCategory, get_general_category};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lexeme {
    Word,
    Number,
    /// Characters and interpolated strings too.
    String,
    Comment,
    Directive,
    /// Any other character, by its first byte.
    Punctuation(u8),
}

pub(super) struct Lexer<'a> {
    text: &'a str,
    bytes: &'a [u8],
    at: usize,
}

/// Strings nest through interpolations. Deeper than this, a quote is read as punctuation.
const MAX_STRING_NESTING: u32 = 16;

pub(crate) fn is_word_character(character: char) -> bool {
    character == '_' || character.is_alphanumeric()
}

fn is_word_byte(byte: u8) -> bool {
    byte == b'_' || byte.is_ascii_alphanumeric()
}

fn is_wide_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

/// The replacement character stands for bytes that may well have been a letter.
fn is_wide_word_character(character: char) -> bool {
    use GeneralCategory::{ConnectorPunctuation, Format, NonspacingMark, SpacingMark};
    let category = get_general_category(character);
    character.is_alphanumeric()
        || character == char::REPLACEMENT_CHARACTER
        || matches!(category, ConnectorPunctuation | Format | NonspacingMark | SpacingMark)
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, bytes: text.as_bytes(), at: 0 }
    }

    /// Skips text that no build compiles, which need not be made of valid tokens.
    pub(super) fn skip_to_directive(&mut self) {
        loop {
            self.skip_spaces();
            if matches!(self.peek(0), None | Some(b'#')) {
                return;
            }
            self.skip_line();
        }
    }

    fn peek(&self, ahead: usize) -> Option<u8> {
        self.bytes.get(self.at + ahead).copied()
    }

    fn advance(&mut self, count: usize) {
        self.at = (self.at + count).min(self.bytes.len());
    }

    fn run_length(&self, from: usize, wanted: impl Fn(u8) -> bool) -> usize {
        self.bytes[self.at + from..].iter().take_while(|&&byte| wanted(byte)).count()
    }

    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        self.at += self.run_length(0, wanted);
    }

    /// The next character, if it is not ASCII.
    fn wide_character(&self) -> Option<char> {
        self.peek(0).filter(|byte| !byte.is_ascii())?;
        self.text.get(self.at..)?.chars().next()
    }

    fn skip_characters(&mut self, ascii: impl Fn(u8) -> bool, wide: impl Fn(char) -> bool) {
        self.skip_while(&ascii);
        while let Some(character) = self.wide_character().filter(|&it| wide(it)) {
            self.advance(character.len_utf8());
            self.skip_while(&ascii);
        }
    }

    /// C# also passes over a vertical tab and the Ctrl-Z that ends old files.
    fn skip_spaces(&mut self) {
        self.skip_characters(|byte| matches!(byte, b' ' | b'\t'..=b'\r' | 0x1a), is_wide_space);
    }

    fn skip_line(&mut self) {
        let rest = &self.bytes[self.at..];
        self.at += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
    }

    fn skip_past(&mut self, from: usize, end: &[u8]) {
        let rest = &self.bytes[self.at + from..];
        self.at += from + memchr::memmem::find(rest, end).map_or(rest.len(), |at| at + end.len());
    }

    fn lexeme(&mut self, first: u8, nesting: u32) -> Lexeme {
        match (first, self.peek(1)) {
            (b'/', Some(b'/')) => {
                self.skip_line();
                Lexeme::Comment
            }
            (b'/', Some(b'*')) => {
                self.skip_past(2, b"*/");
                Lexeme::Comment
            }
            (b'#', _) if nesting == 0 => {
                self.skip_line();
                Lexeme::Directive
            }
            (b'\'' | b'"' | b'$' | b'@', _) if self.skip_string(nesting) => Lexeme::String,
            // The second dot of a range starts no number.
            (b'.', _) if self.bytes[..self.at].ends_with(b".") => {
                self.advance(1);
                Lexeme::Punctuation(first)
            }
            (b'0'..=b'9', _) | (b'.', Some(b'0'..=b'9')) => {
                self.skip_number();
                Lexeme::Number
            }
            _ if first == b'@'
                || is_word_byte(first)
                || self.wide_character().is_some_and(is_wide_word_character) =>
            {
                self.advance(usize::from(first == b'@'));
                self.skip_characters(is_word_byte, is_wide_word_character);
                Lexeme::Word
            }
            _ => {
                self.advance(self.wide_character().map_or(1, char::len_utf8));
                Lexeme::Punctuation(first)
            }
        }
    }

    fn skip_number(&mut self) {
        self.skip_while(is_word_byte);
        if self.peek(0) == Some(b'.') && self.peek(1).is_some_and(|byte| byte.is_ascii_digit()) {
            self.advance(1);
            self.skip_while(is_word_byte);
        }
    }

    /// False, having consumed nothing, if no string starts here.
    fn skip_string(&mut self, nesting: u32) -> bool {
        let prefix = (0..3).take_while(|&at| matches!(self.peek(at), Some(b'$' | b'@'))).count();
        let Some(quote @ (b'"' | b'\'')) = self.peek(prefix) else { return false };
        if nesting > MAX_STRING_NESTING {
            return false;
        }
        let prefix_has = |byte| self.bytes[self.at..self.at + prefix].contains(&byte);
        let (verbatim, interpolated) = (prefix_has(b'@'), prefix_has(b'$'));
        if !verbatim && self.bytes[self.at + prefix..].starts_with(b"\"\"\"") {
            let quotes = self.run_length(prefix, |byte| byte == b'"');
            self.skip_past(prefix + quotes, &vec![b'"'; quotes]);
            return true;
        }
        self.advance(prefix + 1);
        while let Some(byte) = self.peek(0) {
            let doubled = self.peek(1) == Some(byte);
            match byte {
                b'\n' | b'\r' if !verbatim => break,
                b'\\' if !verbatim => self.advance(2),
                b'"' if verbatim && doubled => self.advance(2),
                b'{' if interpolated && doubled => self.advance(2),
                b'{' if interpolated => self.skip_interpolation(verbatim, nesting + 1),
                _ => {
                    self.advance(1);
                    if byte == quote {
                        break;
                    }
                }
            }
        }
        true
    }

    fn skip_interpolation(&mut self, verbatim: bool, nesting: u32) {
        self.advance(1);
        let mut open = 0u32;
        while let Some(byte) = self.peek(0) {
            if matches!(byte, b'\n' | b'\r') && !verbatim {
                return;
            }
            match self.lexeme(byte, nesting) {
                Lexeme::Punctuation(b'}') if open == 0 => return,
                // What follows is a format such as `0.#'s'`, not code.
                Lexeme::Punctuation(b':') if open == 0 => {
                    return self.skip_while(|byte| !matches!(byte, b'}' | b'"' | b'\n'));
                }
                Lexeme::Punctuation(b'(' | b'[' | b'{') => open += 1,
                Lexeme::Punctuation(b')' | b']' | b'}') => open = open.saturating_sub(1),
                _ => {}
            }
        }
    }
}

impl Iterator for Lexer<'_> {
    type Item = (Lexeme, Span);

    fn next(&mut self) -> Option<Self::Item> {
        self.skip_spaces();
        let start = self.at;
        let lexeme = self.lexeme(self.peek(0)?, 0);
        Some((lexeme, Span::from(start..self.at)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_is_one_lexeme_whatever_it_holds() {
        let strings = [
            r#""a \" // b""#,
            "@\"a \"\" \\\n#if X\n\"",
            r#"$"{(a ? "}" : "//")} {{ {t:0.#'s} }}""#,
            r#"$@"{a}\""#,
            r#"'"'"#,
            r"'\''",
            r#""""a "" b""""#,
            r#""""#,
        ];
        for string in strings {
            let text = format!("{string};");
            let lexemes: Vec<_> = Lexer::new(&text).map(|(lexeme, _)| lexeme).collect();
            assert_eq!(lexemes, [Lexeme::String, Lexeme::Punctuation(b';')], "{string}");
        }
    }

    #[test]
    fn an_unclosed_string_ends_with_its_line() {
        for text in ["\"abc\n#if A", "$\"{abc\n#if A"] {
            assert_eq!(Lexer::new(text).last().unwrap().0, Lexeme::Directive);
        }
    }
}
