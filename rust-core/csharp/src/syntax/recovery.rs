//! One half-typed line often makes the parser give up on the whole class. Braces and semicolons
//! still tell the declarations apart, so each is tried alone, and loses as little as makes it parse.

use linesman_schema::Span;

use super::lexer::{Lexeme, Lexer};
use super::limits::Refusal;

const CONTAINERS: [&str; 6] = ["namespace", "class", "struct", "interface", "record", "enum"];
const TRIAL_CLASS: &str = "class C{";
/// A broken line joins the declaration after it, so it is among the first.
const LINES_TRIED: usize = 4;

/// A member, a directive, or the head of a type or namespace.
struct Declaration {
    whole: Span,
    /// Between a member's first and last brace.
    body: Option<Span>,
    is_head: bool,
}

/// Returns where the declarations were broken. `errors_in` parses a text.
pub(super) fn mend_declarations(
    code: &mut String,
    errors_in: impl Fn(&str) -> Result<Vec<Span>, Refusal>,
) -> Result<Vec<Span>, Refusal> {
    let mut errors = Vec::new();
    for declaration in declarations(code) {
        let Declaration { whole, body, is_head } = declaration;
        let first_error = |text: &str| {
            let closer = if is_head { "}" } else { "" };
            let Some(&first) = errors_in(&format!("{TRIAL_CLASS}{text}{closer}}}"))?.first() else {
                return Ok(None);
            };
            // What is outside any type need not fit into one.
            let is_outer = body.is_none() && errors_in(&format!("{text}{closer}"))?.is_empty();
            Ok::<_, Refusal>((!is_outer).then_some(first))
        };
        let Some(first) = first_error(&code[whole.range()])? else { continue };
        let at = (whole.start + first.start).saturating_sub(TRIAL_CLASS.len() as u32);
        for (span, filler) in declaration.repairs(code) {
            let mut text = code[whole.range()].to_owned();
            let inside = Span::new(span.start - whole.start, span.end - whole.start);
            text.replace_range(inside.range(), &filler.repeat(inside.range().len()));
            if first_error(&text)?.is_none() {
                errors.push(match body.filter(|&body| body == span) {
                    Some(body) if body.contains(Span::empty(at)) => Span::empty(at),
                    // With the whole trial class in error, the last token is the best guess.
                    Some(body) => Span::empty(trimmed(code, body).end),
                    None => trimmed(code, span),
                });
                code.replace_range(whole.range(), &text);
                break;
            }
        }
    }
    Ok(errors)
}

impl Declaration {
    /// What to overwrite and with what, the least loss first.
    fn repairs(&self, code: &str) -> Vec<(Span, &'static str)> {
        let head = Span::new(self.whole.start, self.body.map_or(self.whole.end, |it| it.start));
        let head = trimmed(code, head);
        let ends = code[head.range()].match_indices('\n').map(|(at, _)| head.start + at as u32);
        let ends = Vec::from_iter(ends.take(LINES_TRIED));
        let starts = std::iter::once(head.start).chain(ends.iter().copied());
        let lines = starts.zip(&ends).map(|(start, &end)| (Span::new(start, end), " "));
        let semicolons = ends.iter().map(|&end| (Span::new(end, end + 1), ";"));
        let [body, whole] = [self.body, Some(self.whole).filter(|_| !self.is_head)];
        let blank = |span: Option<Span>| span.map(|it| (it, " "));
        blank(body).into_iter().chain(semicolons).chain(lines).chain(blank(whole)).collect()
    }
}

fn trimmed(code: &str, span: Span) -> Span {
    let text = code[span.range()].trim_end();
    let end = span.start + text.len() as u32;
    Span::new(end - text.trim_start().len() as u32, end)
}

fn declarations(code: &str) -> Vec<Declaration> {
    let mut lexemes = Lexer::new(code).peekable();
    let mut found = Vec::new();
    let (mut start, mut depth, mut body) = (0, 0u32, None::<Span>);
    let (mut container, mut is_in_enum, mut previous) = (None, false, "");
    while let Some((lexeme, span)) = lexemes.next() {
        let text = &code[span.range()];
        let end = match lexeme {
            // After a colon or a comma, `class` is a constraint.
            Lexeme::Word if body.is_none() => {
                let is_declared = CONTAINERS.contains(&text)
                    && !matches!(previous, ":" | ",")
                    && lexemes.peek().is_some_and(|(next, _)| *next == Lexeme::Word);
                container = container.or(is_declared.then_some(text));
                None
            }
            Lexeme::Punctuation(b'{') if container.is_none() => {
                depth += 1;
                body.get_or_insert(Span::empty(span.end));
                None
            }
            Lexeme::Punctuation(b'}') if depth > 0 => {
                depth -= 1;
                body = body.map(|it| Span::new(it.start, span.start));
                let goes_on = |(next, _): &(Lexeme, Span)| matches!(next, Lexeme::Punctuation(mark) if !b"}[(~".contains(mark));
                (depth == 0 && !lexemes.peek().is_some_and(goes_on)).then_some(span.end)
            }
            Lexeme::Punctuation(b'}') => Some(span.start),
            Lexeme::Punctuation(b'{' | b';') => (depth == 0).then_some(span.end),
            _ => None,
        };
        previous = text;
        if let Some(end) = end {
            let is_head = text == "{";
            if start < end && !is_in_enum {
                found.push(Declaration { whole: Span::new(start, end), body, is_head });
            }
            is_in_enum = is_head && container == Some("enum");
            (start, body, container) = (span.end, None, None);
        }
    }
    found
}
