//! Which bracket lacks its partner. Counting only shows that one does; indentation shows which.

use linesman_schema::Span;

use super::mistakes::Mistake;
use super::tokens::{Token, tokens};

/// A brace that the indentation shows to be alone.
enum Stray {
    /// With the start of the first token that is outside its block.
    Opening(Span, u32),
    Closing(Span),
}

struct Block {
    brace: Span,
    /// That of the brace's line.
    indentation: usize,
    /// Where its content starts, if that is indented no further. Only its end then tells whether
    /// it is a block at all.
    flat_content: Option<u32>,
}

pub(super) fn first_unpaired(code: &str, tokens: &[Token<'_>]) -> Option<(Mistake, Span)> {
    let mut open = Vec::<Token<'_>>::new();
    let by_indentation = || match stray_brace(code, tokens)? {
        Stray::Opening(brace, _) => Some((Mistake::Unclosed, brace)),
        Stray::Closing(brace) => Some((Mistake::Unopened, brace)),
    };
    for &token in tokens {
        match token.text {
            "(" | "[" | "{" => open.push(token),
            ")" | "]" | "}" => match (open.pop().map(|it| (it.text, it.span)), token.text) {
                (Some(("(", _)), ")") | (Some(("[", _)), "]") | (Some(("{", _)), "}") => {}
                (Some(("(" | "[", opener)), _) => return Some((Mistake::Unclosed, opener)),
                _ => return by_indentation().or(Some((Mistake::Unopened, token.span))),
            },
            _ => {}
        }
    }
    let last = open.pop()?;
    by_indentation().or(Some((Mistake::Unclosed, last.span)))
}

/// One brace too many or too few makes the parser give up on the whole class. This blanks it, or
/// puts its partner in place of a space, and returns where it was.
pub(super) fn mend_stray_brace(code: &mut String) -> Option<Span> {
    let (brace, at, mended) = match stray_brace(code, &tokens(code))? {
        Stray::Opening(brace, outside) => (brace, outside as usize - 1, "}"),
        Stray::Closing(brace) => (brace, brace.start as usize, " "),
    };
    code.get(at..=at)?;
    code.replace_range(at..=at, mended);
    Some(brace)
}

/// None if the braces pair up.
fn stray_brace(code: &str, tokens: &[Token<'_>]) -> Option<Stray> {
    let count = |brace| tokens.iter().filter(|it| it.text == brace).count();
    let (opening, closing) = (count("{"), count("}"));
    let mut open = Vec::<Block>::new();
    let (mut indentation, mut end) = (0, 0);
    for (index, token) in tokens.iter().enumerate() {
        let gap = &code[end..token.span.start as usize];
        let line_start = gap.rfind(['\r', '\n']).map(|at| &gap[at + 1..]);
        indentation = line_start.map_or(indentation, width);
        end = token.span.end as usize;
        if let Some(block) = open.last_mut().filter(|_| line_start.is_some()) {
            let (is_closer, level) = (token.text == "}", block.indentation);
            let is_outside = indentation < level || indentation == level && !is_closer;
            if is_outside && !is_closer && tokens[index - 1].text == "{" {
                block.flat_content = Some(token.span.start);
            } else if is_outside && opening > closing && (is_closer || block.flat_content.is_none())
            {
                let outside = block.flat_content.unwrap_or(token.span.start);
                return Some(Stray::Opening(block.brace, outside));
            } else if is_closer && indentation > level && opening < closing {
                return Some(Stray::Closing(token.span));
            }
        }
        match token.text {
            "{" => open.push(Block { brace: token.span, indentation, flat_content: None }),
            "}" => _ = open.pop()?,
            _ => {}
        }
    }
    None
}

fn width(margin: &str) -> usize {
    const TAB: usize = 4;
    margin.chars().map(|it| if it == '\t' { TAB } else { 1 }).sum()
}
