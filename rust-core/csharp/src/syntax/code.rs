//! What the parser is given: one configuration's code, with each gap cut to one character or none,
//! and most names and strings to two. Its time goes by characters and tokens, and our nodes take
//! their text from the script.

use linesman_schema::Span;

use super::chains::Chains;
use super::lexer::{Lexeme, Lexer};

/// No longer token holds one of these, so they need no gap beside them.
const SEPARATORS: [char; 6] = ['(', ')', '{', '}', ';', ','];

pub(super) struct Code {
    pub(super) text: String,
    /// Where each byte was in the script. Braces that we supply have no entry.
    origins: Vec<u32>,
    /// How many open, and how many close.
    braces: (usize, usize),
    pub(super) chains: Chains,
}

impl Code {
    /// `masked` is the script with spaces in place of all that this configuration does not compile.
    pub(super) fn new(masked: &str) -> Self {
        let room = masked.len() / 2;
        let (text, origins) = (String::with_capacity(room), Vec::with_capacity(room));
        let mut code = Self { text, origins, braces: (0, 0), chains: Chains::default() };
        let mut copied = 0;
        for (lexeme, span) in Lexer::new(masked) {
            let gap = &masked[copied as usize..span.start as usize];
            let text = &masked[span.range()];
            // Recovery from an error goes by lines. The grammar takes the `;` that may follow a
            // type only if it comes at once.
            let ends_line = gap.bytes().any(|it| matches!(it, b'\r' | b'\n')) && text != ";";
            let is_separated = code.text.ends_with(SEPARATORS) || text.starts_with(SEPARATORS);
            if ends_line || !gap.is_empty() && !is_separated {
                code.text.push(if ends_line { '\n' } else { ' ' });
                code.origins.push(copied);
            }
            code.chains.read(lexeme, text, !gap.is_empty(), code.text.len());
            if let Some(short) = shortened(lexeme, text).filter(|_| !code.text.ends_with('\\')) {
                code.text.push_str(short);
                code.origins.extend([span.start, span.end - 1]);
            } else {
                code.text.push_str(text);
                code.origins.extend(span.start..span.end);
            }
            copied = span.end;
            match lexeme {
                Lexeme::Punctuation(b'{') => code.braces.0 += 1,
                Lexeme::Punctuation(b'}') => code.braces.1 += 1,
                _ => {}
            }
        }
        code
    }

    pub(super) fn has_paired_braces(&self) -> bool {
        self.braces.0 == self.braces.1
    }

    /// Adds a parenthesis, which takes the place in the script of the code just inside it.
    pub(super) fn insert(&mut self, offset: usize, parenthesis: char) {
        let inside = if parenthesis == '(' { offset } else { offset - 1 };
        self.text.insert(offset, parenthesis);
        self.origins.insert(offset, self.origins[inside]);
        self.chains = Chains::default();
    }

    /// Supplies the braces that are still missing at the end. Returns where.
    pub(super) fn close_open_braces(&mut self) -> Option<Span> {
        let end = Span::empty(self.text.len() as u32);
        let missing = self.braces.0.saturating_sub(self.braces.1);
        self.text.extend(std::iter::repeat_n('}', missing));
        (missing > 0).then_some(end)
    }

    pub(super) fn span_in_script(&self, span: Span) -> Span {
        let before_end = &self.origins[..self.origins.len().min(span.end as usize)];
        let end = before_end.last().map_or(0, |last| last + 1);
        Span::new(before_end.get(span.start as usize).copied().unwrap_or(end), end)
    }
}

fn shortened(lexeme: Lexeme, text: &str) -> Option<&'static str> {
    // No keyword has a capital.
    let is_name = || text.is_ascii() && text.bytes().any(|byte| byte.is_ascii_uppercase());
    let content = || text.strip_prefix('"')?.strip_suffix('"');
    match lexeme {
        Lexeme::Word if text.len() > 2 && is_name() => Some("Aa"),
        Lexeme::String if !content()?.contains(['"', '\\']) => Some("\"\""),
        _ => None,
    }
}
