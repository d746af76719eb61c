//! The one applier of edits, for the CLI and the Editor alike. It works on text and writes nothing.

use linesman_schema::{
    ContentHash, Edit, Error, ErrorCode, Fix, LineIndex, Position, Result, Span,
};

struct Applier<'a> {
    text: &'a str,
    hash: ContentHash,
    lines: LineIndex<'a>,
    accepted: Vec<(Span, &'a str)>,
}

/// Applies all the edits, which must be for this text and must not overlap.
pub fn apply_edits(text: &str, edits: &[Edit]) -> Result<String> {
    let mut applier = Applier::new(text);
    applier.accepted = applier.locate(edits)?;
    Ok(applier.finish())
}

/// The edits that take `edits` back. They hold the replaced text and nothing around it.
pub fn inverse_edits(text: &str, edits: &[Edit]) -> Result<Vec<Edit>> {
    let changed = apply_edits(text, edits)?;
    let (lines, content_hash) = (LineIndex::new(&changed), ContentHash::of(&changed));
    // No position lies between the two characters of a CRLF.
    let splits = |at: usize| changed[..at].ends_with('\r') && changed[at..].starts_with('\n');
    let (mut added, mut removed) = (0, 0);
    let inverse = Applier::new(text).locate(edits)?.into_iter().map(|(span, new)| {
        let start = span.start as usize + added - removed;
        let end = start + new.len();
        (added, removed) = (added + new.len(), removed + span.range().len());
        let (from, to) = (start - usize::from(splits(start)), end + usize::from(splits(end)));
        let [first, last] = [from, to].map(|at| lines.position(at as u32));
        Edit {
            path: edits[0].path.clone(),
            content_hash: content_hash.clone(),
            line: first.line,
            column: first.column,
            end_line: last.line,
            end_column: last.column,
            text: [&changed[from..start], &text[span.range()], &changed[end..to]].concat(),
        }
    });
    Ok(inverse.collect())
}

/// Applies each fix whole, unless it touches an earlier one: that is for the next round. Returns
/// the new text and how many were applied.
pub fn apply_fixes<'a>(
    text: &'a str,
    fixes: impl IntoIterator<Item = &'a Fix>,
) -> Result<(String, usize)> {
    let (mut applier, mut applied) = (Applier::new(text), 0);
    for fix in fixes {
        let edits = applier.locate(&fix.edits)?;
        let touches = |(new, _): &(Span, &str)| {
            applier.accepted.iter().any(|(old, _)| new.overlaps(*old) || new.start == old.start)
        };
        if !edits.iter().any(touches) {
            applier.accepted.extend(edits);
            applied += 1;
        }
    }
    Ok((applier.finish(), applied))
}

impl<'a> Applier<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            hash: ContentHash::of(text),
            lines: LineIndex::new(text),
            accepted: Vec::new(),
        }
    }

    fn locate(&self, edits: &'a [Edit]) -> Result<Vec<(Span, &'a str)>> {
        let located = edits.iter().map(|edit| Ok((self.span_of(edit)?, edit.text.as_str())));
        let mut located = located.collect::<Result<Vec<_>>>()?;
        located.sort_by_key(|(span, _)| *span);
        if located.windows(2).any(|pair| pair[0].0.end > pair[1].0.start) {
            let message = format!("Two edits of {} overlap.", edits[0].path);
            return Err(Error::new(ErrorCode::BadRequest, message));
        }
        Ok(located)
    }

    fn span_of(&self, edit: &Edit) -> Result<Span> {
        if edit.content_hash != self.hash {
            let message = format!("{} has changed since it was reviewed.", edit.path);
            return Err(Error::new(ErrorCode::FileChanged, message).with_hint("Review it again."));
        }
        let start = self.lines.offset(Position { line: edit.line, column: edit.column });
        let end = self.lines.offset(Position { line: edit.end_line, column: edit.end_column });
        let span = start.zip(end).filter(|(start, end)| start <= end);
        span.map(|(start, end)| Span::new(start, end)).ok_or_else(|| {
            let message = format!("An edit at line {} lies outside {}.", edit.line, edit.path);
            Error::new(ErrorCode::BadRequest, message)
        })
    }

    fn finish(mut self) -> String {
        self.accepted.sort_by_key(|(span, _)| *span);
        let (mut result, mut copied) = (String::with_capacity(self.text.len()), 0);
        for (span, new) in self.accepted {
            result.push_str(&self.text[copied..span.start as usize]);
            result.push_str(new);
            copied = span.end as usize;
        }
        result + &self.text[copied..]
    }
}

#[cfg(test)]
mod tests {
    use linesman_schema::Safety;

    use super::*;

    const TEXT: &str = "😀 one two";

    fn edit(column: u32, end_column: u32, text: &str) -> Edit {
        let (path, content_hash) = ("A.cs".into(), ContentHash::of(TEXT));
        Edit { path, content_hash, line: 1, column, end_line: 1, end_column, text: text.into() }
    }

    #[test]
    fn a_fix_that_touches_an_earlier_one_waits_whole() {
        let fixes =
            [vec![edit(4, 7, "1")], vec![edit(1, 3, "x"), edit(5, 6, "y")], vec![edit(8, 11, "2")]]
                .map(|edits| Fix { safety: Safety::Safe, title: String::new(), edits });
        assert_eq!(apply_fixes(TEXT, &fixes).unwrap(), ("😀 1 2".into(), 2));
    }

    #[test]
    fn stale_misplaced_and_overlapping_edits_are_refused() {
        let code = |text, edits: &[Edit]| apply_edits(text, edits).unwrap_err().code;
        assert_eq!(code("😀 one too", &[edit(4, 7, "1")]), ErrorCode::FileChanged);
        assert_eq!(code(TEXT, &[edit(2, 3, "")]), ErrorCode::BadRequest);
        assert_eq!(code(TEXT, &[edit(7, 4, "")]), ErrorCode::BadRequest);
        assert_eq!(code(TEXT, &[edit(4, 7, ""), edit(6, 8, "")]), ErrorCode::BadRequest);
    }
}
