//! The lines around a file's findings, coloured and with their secrets masked.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use linesman_review::staged_text;
use linesman_schema::protocol::TokenKind;
use linesman_schema::{ContentHash, Edit, Finding, LineIndex, Position, ReviewedText, Span};
use linesman_secrets::mask_secrets;
use linesman_workspace::{TextFile, paths};
use serde_json::{Value, json};
use similar::TextDiff;

const LINES_BEFORE: u32 = 3;
const LINES_AFTER: u32 = 2;
/// A longer finding is marked on its first line.
const MAX_MARKED_LINES: u32 = 4;
const MAX_LINE_BYTES: usize = 500;
const MAX_DIFF_LINES: usize = 30;

/// None if the file is no longer as it was reviewed, on disk or staged.
pub(super) fn text(
    root: &Path,
    ReviewedText { path, content_hash }: &ReviewedText,
) -> Option<String> {
    let is_reviewed = |text: &String| ContentHash::of(text) == *content_hash;
    let on_disk = TextFile::open(root, path).ok().map(|file| file.text().to_owned());
    on_disk.filter(is_reviewed).or_else(|| staged_text(root, path).ok().filter(is_reviewed))
}

pub(super) struct Source<'a> {
    path: &'a str,
    /// Of the real text. A mask keeps every offset, but not every column.
    index: LineIndex<'a>,
    masked: &'a str,
    tokens: Vec<(Span, TokenKind)>,
}

impl<'a> Source<'a> {
    pub(super) fn new(path: &'a str, text: &'a str, masked: &'a str) -> Self {
        let tokens =
            if paths::is_script(path) { linesman_csharp::highlight(masked) } else { vec![] };
        Self { path, index: LineIndex::new(text), masked, tokens }
    }

    /// By their numbers.
    pub(super) fn excerpts(&self, findings: &[&Finding]) -> BTreeMap<u32, Vec<Value>> {
        let mut lines = BTreeMap::new();
        for marked in findings.iter().map(|it| marked_lines(it)) {
            for number in marked.start().saturating_sub(LINES_BEFORE)..=marked.end() + LINES_AFTER {
                if let Some(line) = self.index.line(number) {
                    lines.entry(number).or_insert_with(|| self.pieces(line));
                }
            }
        }
        lines
    }

    /// For each marked line: its number, and where the mark starts and ends in UTF-16 units.
    pub(super) fn marks(&self, finding: &Finding) -> Option<Vec<[usize; 3]>> {
        let start = self.offset(finding.line, finding.column)?;
        let end = self.offset(finding.end_line, finding.end_column)?;
        let marks = marked_lines(finding).map(|number| {
            let line = self.shown(self.index.line(number)?);
            let units = |offset: u32| {
                let before = Span::new(line.start, offset.clamp(line.start, line.end));
                self.masked[before.range()].encode_utf16().count()
            };
            let code = line.end - self.masked[line.range()].trim_start().len() as u32;
            Some([number as usize, units(start.max(code)), units(end)])
        });
        marks.collect()
    }

    /// The lines of a unified diff, with an empty one between hunks. None if it is large.
    pub(super) fn diff(&self, edits: &[Edit]) -> Option<Vec<String>> {
        let mut edits: Vec<_> = edits.iter().filter(|it| it.path == self.path).collect();
        edits.sort_by_key(|it| (it.line, it.column, it.end_line, it.end_column));
        let start = self.index.line(edits.first()?.line)?.start as usize;
        let end = self.index.line(edits.last()?.end_line)?.end as usize;
        let (mut new, mut copied) = (String::new(), start);
        for edit in edits {
            new += self.masked.get(copied..self.offset(edit.line, edit.column)? as usize)?;
            new += &edit.text;
            copied = self.offset(edit.end_line, edit.end_column)? as usize;
        }
        new += self.masked.get(copied..end)?;
        let [old, new] = [&self.masked[start..end], &new]
            .map(|it| Vec::from_iter(it.split('\n').map(str::trim_end)));
        let (diff, mut lines) = (TextDiff::from_slices(&old, &new), Vec::new());
        for hunk in diff.grouped_ops(1) {
            lines.extend((!lines.is_empty()).then(String::new));
            let changes = hunk.iter().flat_map(|op| diff.iter_changes(op));
            lines.extend(changes.map(|it| format!("{}{}", it.tag(), it.value())));
        }
        let is_small =
            lines.len() <= MAX_DIFF_LINES && lines.iter().all(|it| it.len() <= MAX_LINE_BYTES);
        is_small.then(|| mask_secrets(&lines.join("\n")).split('\n').map(str::to_owned).collect())
    }

    /// Plain text as a string, and a token as its kind and its text.
    fn pieces(&self, whole: Span) -> Vec<Value> {
        let (line, mut pieces) = (self.shown(whole), Vec::new());
        let text = |start, end| &self.masked[Span::new(start, end).range()];
        let first = self.tokens.partition_point(|(span, _)| span.end <= line.start);
        let tokens = self.tokens[first..].iter().copied();
        let mut done = line.start;
        for (span, kind) in
            self.key(line).into_iter().chain(tokens).take_while(|it| it.0.start < line.end)
        {
            let (start, end) = (span.start.max(line.start), span.end.min(line.end));
            pieces.extend([json!(text(done, start)), json!([kind, text(start, end)])]);
            done = end;
        }
        pieces.push(json!(text(done, line.end)));
        pieces.extend((line != whole).then(|| json!("…")));
        pieces.retain(|it| it != "");
        pieces
    }

    /// All that is coloured of YAML or JSON.
    fn key(&self, line: Span) -> Option<(Span, TokenKind)> {
        let colon = self.masked[line.range()].find(':').filter(|_| !paths::is_script(self.path))?;
        Some((Span::new(line.start, line.start + colon as u32), TokenKind::Type))
    }

    fn shown(&self, line: Span) -> Span {
        let length = self.masked[line.range()].floor_char_boundary(MAX_LINE_BYTES);
        Span::new(line.start, line.start + length as u32)
    }

    fn offset(&self, line: u32, column: u32) -> Option<u32> {
        self.index.offset(Position { line, column })
    }
}

fn marked_lines(&Finding { line, end_line, .. }: &Finding) -> RangeInclusive<u32> {
    let is_short = (line..line + MAX_MARKED_LINES).contains(&end_line);
    line..=if is_short { end_line } else { line }
}
