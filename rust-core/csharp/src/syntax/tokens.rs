//! Lexemes joined into the language's tokens, for the work that follows a failed parse.

use linesman_schema::Span;

use super::lexer::{Lexeme, Lexer};

/// Longest first. None starts with `>`, which may close a list of type arguments.
const COMPOUNDS: [&str; 22] = [
    "<<=", "??=", "<<", "<=", "==", "!=", "&&", "||", "??", "++", "--", "+=", "-=", "*=", "/=",
    "%=", "&=", "|=", "^=", "=>", "->", "::",
];

#[derive(Clone, Copy)]
pub(super) struct Token<'t> {
    pub lexeme: Lexeme,
    pub span: Span,
    pub text: &'t str,
}

impl Token<'_> {
    pub(super) fn is_identifier(self) -> bool {
        self.lexeme == Lexeme::Word && !is_reserved(self.text)
    }
}

/// `code` has no comments or directives.
pub(super) fn tokens(code: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::<Token<'_>>::new();
    for (lexeme, mut span) in Lexer::new(code) {
        if tokens.last().is_some_and(|last| span.start < last.span.end) {
            continue;
        }
        if matches!(lexeme, Lexeme::Punctuation(_)) {
            let rest = &code[span.start as usize..];
            let compound = COMPOUNDS.iter().chain(&[".."]).find(|it| rest.starts_with(**it));
            span.end = compound.map_or(span.end, |it| span.start + it.len() as u32);
        }
        tokens.push(Token { lexeme, span, text: &code[span.range()] });
    }
    tokens
}

/// Whether a word is a keyword everywhere, and so never a name.
#[rustfmt::skip]
pub(super) fn is_reserved(word: &str) -> bool {
    matches!(
        word,
        "abstract" | "as" | "base" | "bool" | "break" | "byte" | "case" | "catch" | "char"
            | "checked" | "class" | "const" | "continue" | "decimal" | "default" | "delegate"
            | "do" | "double" | "else" | "enum" | "event" | "explicit" | "extern" | "false"
            | "finally" | "fixed" | "float" | "for" | "foreach" | "goto" | "if" | "implicit"
            | "in" | "int" | "interface" | "internal" | "is" | "lock" | "long" | "namespace"
            | "new" | "null" | "object" | "operator" | "out" | "override" | "params" | "private"
            | "protected" | "public" | "readonly" | "ref" | "return" | "sbyte" | "sealed"
            | "short" | "sizeof" | "stackalloc" | "static" | "string" | "struct" | "switch"
            | "this" | "throw" | "true" | "try" | "typeof" | "uint" | "ulong" | "unchecked"
            | "unsafe" | "ushort" | "using" | "virtual" | "void" | "volatile" | "while"
    )
}
