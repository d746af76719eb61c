//! A file's excerpt as the page's script takes it.

use std::collections::BTreeMap;

use linesman_schema::protocol::TokenKind;
use linesman_schema::{Edit, ExcerptLine, Finding, LineIndex, Position, ReviewedText};
use linesman_secrets::mask_secrets;
use serde_json::{Value, json};
use similar::TextDiff;

const MAX_DIFF_LINES: usize = 30;
const MAX_DIFF_LINE_BYTES: usize = 500;

/// By their numbers.
pub(super) fn lines(text: &ReviewedText) -> BTreeMap<u32, Vec<Value>> {
    let is_script = text.path.to_ascii_lowercase().ends_with(".cs");
    text.excerpt.iter().map(|line| (line.number, pieces(line, is_script))).collect()
}

/// For each marked line: its number, and where the mark starts and ends in UTF-16 units.
pub(super) fn marks(text: &ReviewedText, finding: &Finding) -> Option<Vec<[usize; 3]>> {
    let marks = finding.marked_lines().map(|number| {
        let line = text.line(number)?;
        let units = |offset: usize| line.text[..offset].encode_utf16().count();
        let code = line.text.len() - line.text.trim_start().len();
        let start = if number == finding.line { line.offset(finding.column) } else { 0 };
        let end = if number == finding.end_line {
            line.offset(finding.end_column)
        } else {
            line.text.len()
        };
        Some([number as usize, units(start.max(code)), units(end)])
    });
    marks.collect()
}

/// The lines of a unified diff, with an empty one between hunks. None if it is large.
pub(super) fn diff(text: &ReviewedText, edits: &[Edit]) -> Option<Vec<String>> {
    let mut edits: Vec<_> = edits.iter().filter(|it| it.path == text.path).collect();
    edits.sort_by_key(|it| (it.line, it.column, it.end_line, it.end_column));
    let is_whole = |number| text.line(number).is_some_and(|line| !line.is_cut);
    if !edits.iter().all(|edit| (edit.line..=edit.end_line).all(is_whole)) {
        return None;
    }
    // The lines that the excerpt skips are far enough from any edit to be left out of a diff.
    let covered = edits.first()?.line..=edits.last()?.end_line;
    let lines: Vec<_> = text.excerpt.iter().filter(|it| covered.contains(&it.number)).collect();
    let old = Vec::from_iter(lines.iter().map(|line| line.text.as_str())).join("\n");
    let index = LineIndex::new(&old);
    let offset = |number, column| {
        let line = lines.partition_point(|line| line.number <= number) as u32;
        index.offset(Position { line, column }).map(|offset| offset as usize)
    };
    let (mut new, mut copied) = (String::new(), 0);
    for edit in edits {
        new += old.get(copied..offset(edit.line, edit.column)?)?;
        new += &edit.text;
        copied = offset(edit.end_line, edit.end_column)?;
    }
    new += old.get(copied..)?;
    let [old, new] = [&old, &new].map(|it| Vec::from_iter(it.split('\n').map(str::trim_end)));
    let (diff, mut lines) = (TextDiff::from_slices(&old, &new), Vec::new());
    for hunk in diff.grouped_ops(1) {
        lines.extend((!lines.is_empty()).then(String::new));
        let changes = hunk.iter().flat_map(|op| diff.iter_changes(op));
        lines.extend(changes.map(|it| format!("{}{}", it.tag(), it.value())));
    }
    let is_small =
        lines.len() <= MAX_DIFF_LINES && lines.iter().all(|it| it.len() <= MAX_DIFF_LINE_BYTES);
    // An edit's own text is exact, since it is written to the file.
    is_small.then(|| mask_secrets(&lines.join("\n")).split('\n').map(str::to_owned).collect())
}

/// Plain text as a string, and a token as its kind and its text. Of YAML or JSON, the key is coloured.
fn pieces(line: &ExcerptLine, is_script: bool) -> Vec<Value> {
    let key = line.text.find(':').filter(|_| !is_script).map(|colon| (0..colon, TokenKind::Type));
    let tokens =
        line.tokens.iter().map(|it| (line.offset(it.column)..line.offset(it.end_column), it.kind));
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (span, kind) in key.into_iter().chain(tokens) {
        pieces
            .extend([json!(&line.text[done..span.start]), json!([kind, &line.text[span.clone()]])]);
        done = span.end;
    }
    pieces.push(json!(&line.text[done..]));
    pieces.extend(line.is_cut.then(|| json!("…")));
    pieces.retain(|it| it != "");
    pieces
}
