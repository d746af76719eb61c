//! Syntax errors that are certain. Tree-sitter also rejects some valid C#, so its word is not
//! enough: the tokens, the brackets or the [recognizer](super::recognizer) must agree.

use linesman_schema::Span;

use super::brackets::first_unpaired;
use super::lexer::{Lexeme, Lexer};
use super::recognizer::rejection;
use super::script::Script;
use super::tokens::{Token, tokens};
use crate::Builds;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    ConflictMarker,
    /// A character that is in no token of the language, such as a full-width `；`.
    ForeignCharacter,
    UnclosedString,
    /// A number, a character or an escape that the language does not have.
    MalformedLiteral,
    /// An opening bracket without its partner.
    Unclosed,
    /// A closing bracket without its partner.
    Unopened,
    /// The code breaks off after this token.
    Unfinished,
    /// A statement ends with this token and no `;`.
    MissingSemicolon,
    /// This token cannot follow the code before it.
    Unexpected,
    /// An `#if`, `#else` or `#endif` without its partner.
    UnpairedDirective,
}

impl Script {
    /// The first mistake that is one however the script's `#if`s turn out.
    pub fn certain_mistake(&self) -> Option<(Mistake, Span)> {
        self.syntax_errors().first()?;
        let mut configurations = self.head.configurations.iter();
        self.unpaired_directive()
            .or_else(|| configurations.find_map(|it| self.mistake_in(it.builds)))
    }

    fn unpaired_directive(&self) -> Option<(Mistake, Span)> {
        let mut open = Vec::new();
        for &span in self.directives() {
            let line = &self.text()[span.range()][1..];
            match Lexer::new(line).next().map(|(_, word)| &line[word.range()]) {
                Some("if") => open.push(span),
                Some("else" | "elif" | "endif") if open.is_empty() => {
                    return Some((Mistake::UnpairedDirective, span));
                }
                Some("endif") => open.truncate(open.len() - 1),
                _ => {}
            }
        }
        open.pop().map(|span| (Mistake::UnpairedDirective, span))
    }

    /// The team may define symbols that we do not know of. So a mistake does not count where the
    /// code that this configuration leaves out could complete it.
    fn mistake_in(&self, configuration: Builds) -> Option<(Mistake, Span)> {
        let code = self.head.trivia.mask(self.text(), configuration);
        let tokens = tokens(&code);
        if tokens.iter().any(|&it| is_beyond_the_lexer(&code, it)) {
            return None;
        }
        if let Some(mistake) = tokens.iter().find_map(|&it| in_token(&code, it)) {
            return Some(mistake);
        }
        let regions = self.head.trivia.regions.iter();
        let mut left_out =
            regions.filter(|it| !it.builds.intersects(configuration)).map(|it| it.span);
        let is_paired = |span: Span| {
            let (text, pairs) = (&self.text()[span.range()], [['{', '}'], ['(', ')'], ['[', ']']]);
            let count =
                |it| Lexer::new(text).filter(|(own, _)| *own == Lexeme::Punctuation(it)).count();
            pairs.iter().all(|&[open, close]| count(open as u8) == count(close as u8))
        };
        let are_all_paired = left_out.clone().all(is_paired);
        if let Some(mistake) = first_unpaired(&code, &tokens) {
            return are_all_paired.then_some(mistake);
        }
        let rejection = rejection(&tokens)?;
        let (before, after) = tokens.split_at(rejection.index);
        let mut earlier = before.iter().rev().skip(1);
        let start =
            earlier.find(|it| matches!(it.text, ";" | "{" | "}")).map_or(0, |it| it.span.end);
        let statement = Span::new(start, after.first().map_or(code.len() as u32, |it| it.span.end));
        let is_certain = are_all_paired && !left_out.any(|it| it.overlaps(statement));
        is_certain
            .then(|| describe(&code, before.last(), after.first(), rejection.semicolon_would_fit))?
    }
}

fn describe(
    code: &str,
    previous: Option<&Token<'_>>,
    rejected: Option<&Token<'_>>,
    semicolon_would_fit: bool,
) -> Option<(Mistake, Span)> {
    let previous = previous.filter(|it| !matches!(it.text, ";" | "{" | "}"));
    let breaks_off = |previous: &&Token<'_>| {
        rejected.is_none_or(|it| {
            matches!(it.text, ";" | ")" | "]" | "}")
                || code[previous.span.end as usize..it.span.start as usize].contains(['\r', '\n'])
        })
    };
    match previous.filter(breaks_off) {
        Some(last) if semicolon_would_fit => Some((Mistake::MissingSemicolon, last.span)),
        Some(last) => Some((Mistake::Unfinished, last.span)),
        None => Some((Mistake::Unexpected, rejected.or(previous)?.span)),
    }
}

/// A Unicode escape in a name, or an interpolation that goes on in the next line.
fn is_beyond_the_lexer(code: &str, token: Token<'_>) -> bool {
    let after = &code[token.span.end as usize..];
    let is_open = || token.text.matches('{').count() > token.text.matches('}').count();
    token.text == "\\" && after.starts_with(['u', 'U'])
        || token.text.starts_with('$') && after.starts_with(['\r', '\n']) && is_open()
}

fn in_token(code: &str, token: Token<'_>) -> Option<(Mistake, Span)> {
    const MARKER: &str = "<<<<<<<";
    let Token { lexeme, span, text } = token;
    let mistake = match lexeme {
        _ if code[span.start as usize..].starts_with(MARKER) => {
            let marker = Span::new(span.start, span.start + MARKER.len() as u32);
            return Some((Mistake::ConflictMarker, marker));
        }
        Lexeme::Punctuation(first) if !first.is_ascii() => Mistake::ForeignCharacter,
        Lexeme::String if !is_closed(text) => Mistake::UnclosedString,
        Lexeme::String if is_malformed_text(text) => Mistake::MalformedLiteral,
        Lexeme::Number if is_malformed_number(text) => Mistake::MalformedLiteral,
        _ => return None,
    };
    Some((mistake, span))
}

fn is_closed(literal: &str) -> bool {
    let quoted = literal.trim_start_matches(['$', '@']).as_bytes();
    let quote = quoted.iter().take(1).find(|it| b"\"'".contains(it));
    quoted.len() > 1 && quote == quoted.last()
}

fn is_malformed_text(literal: &str) -> bool {
    let is_plain = literal.starts_with(['"', '\'']) && !literal.starts_with("\"\"\"");
    let mut escapes = literal.split("\\\\").flat_map(|part| part.split('\\').skip(1));
    let is_escape = |rest: &str| {
        let digits = rest.bytes().skip(1).take_while(u8::is_ascii_hexdigit).count();
        match rest.as_bytes().first() {
            Some(b'x') => digits >= 1,
            Some(b'u') => digits >= 4,
            Some(b'U') => digits >= 8,
            letter => letter.is_some_and(|it| b"'\"0abefnrtv".contains(it)),
        }
    };
    let character = literal.strip_prefix('\'').filter(|it| !it.starts_with('\\'));
    // A wrong guess at the encoding can turn one character into several.
    let is_not_one = character.is_some_and(|it| it.is_ascii() && it.len() != "a'".len());
    is_plain && (is_not_one || !escapes.all(is_escape))
}

fn is_malformed_number(literal: &str) -> bool {
    let literal = literal.to_ascii_lowercase();
    let suffix = literal.trim_start_matches(|it: char| it.is_ascii_digit() || "._e".contains(it));
    !literal.starts_with("0x")
        && !literal.starts_with("0b")
        && !matches!(suffix, "" | "f" | "d" | "m" | "u" | "l" | "ul" | "lu")
}
