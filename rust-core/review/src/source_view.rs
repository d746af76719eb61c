//! A file cut into coloured lines.

use std::path::Path;

use linesman_schema::protocol::{SourceLine, SourceView, Token, TokenKind};
use linesman_schema::{ContentHash, LineIndex, Result, Span};
use linesman_workspace::{TextFile, paths};

use crate::change::staged_text;

const WINDOW_LINES: u32 = 5000;
const MAX_LINE_BYTES: usize = 2000;

pub fn source_view(root: &Path, path: &str, staged: bool, line: Option<u32>) -> Result<SourceView> {
    let text = &if staged {
        staged_text(root, path)?
    } else {
        TextFile::open(root, path)?.text().to_owned()
    };
    let index = LineIndex::new(text);
    let (first_line, lines) = if paths::is_script(path) {
        (1, lines(text, &index, &linesman_csharp::highlight(text)))
    } else {
        window(text, &index, line.unwrap_or(1))
    };
    let (content_hash, line_count) = (ContentHash::of(text), index.line_count());
    Ok(SourceView { path: path.to_owned(), content_hash, first_line, line_count, lines })
}

/// A scene can have millions of lines, and a font a line of megabytes.
fn window(text: &str, index: &LineIndex<'_>, middle: u32) -> (u32, Vec<SourceLine>) {
    let last_start = index.line_count().saturating_sub(WINDOW_LINES) + 1;
    let first = middle.saturating_sub(WINDOW_LINES / 2).clamp(1, last_start);
    let lines = (first..first + WINDOW_LINES).map_while(|line| index.line(line)).map(|span| {
        let line = &text[span.range()];
        let text = match line.floor_char_boundary(MAX_LINE_BYTES) {
            cut if cut < line.len() => format!("{}…", &line[..cut]),
            _ => line.to_owned(),
        };
        SourceLine { text, tokens: Vec::new() }
    });
    (first, lines.collect())
}

fn lines(text: &str, index: &LineIndex<'_>, tokens: &[(Span, TokenKind)]) -> Vec<SourceLine> {
    let line = |span: Span| SourceLine {
        text: text[span.range()].to_owned(),
        tokens: tokens_on(span, text, tokens),
    };
    (1..).map_while(|number| index.line(number)).map(line).collect()
}

/// `tokens` are the whole text's, in order, and may cross lines.
pub(crate) fn tokens_on(line: Span, text: &str, tokens: &[(Span, TokenKind)]) -> Vec<Token> {
    let tokens = &tokens[tokens.partition_point(|(span, _)| span.end <= line.start)..];
    // Counting on from the last token keeps a minified script linear.
    let (mut offset, mut column) = (line.start, 1);
    let mut column_at = |next: u32| {
        column += text[Span::new(offset, next).range()].encode_utf16().count() as u32;
        offset = next;
        column
    };
    let on_line = tokens.iter().take_while(|(span, _)| span.start < line.end);
    let on_line = on_line.map(|&(span, kind)| Token {
        kind,
        column: column_at(span.start.max(line.start)),
        end_column: column_at(span.end.min(line.end)),
    });
    on_line.filter(|token| token.column < token.end_column).collect()
}
