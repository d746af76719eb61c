//! The slips of someone who is typing: one small edit of a valid script.

use xxhash_rust::xxh3::xxh3_64_with_seed;

const STRAYS: [&str; 24] = [
    ";", ",", ".", "(", ")", "{", "}", "[", "]", "=", "+", "?", ":", "<", "\"", "'", "；", " x ",
    " if ", " new ", " int ", " return ", " else ", " 1 ",
];

pub(super) struct Mutant {
    pub text: String,
    /// The edited line, for a report.
    pub line: String,
}

/// The same text and number give the same mutant. None if the script has no code.
pub(super) fn mutant(text: &str, number: u64) -> Option<Mutant> {
    let mut draws = (0..).map(|draw| xxh3_64_with_seed(text.as_bytes(), number << 8 | draw));
    let mut below = |limit: usize| Some((draws.next()?.checked_rem(limit as u64)?) as usize);
    let mut lines = Vec::from_iter(text.split('\n'));
    let is_code = |&at: &usize| {
        let line = lines[at].trim();
        !line.is_empty() && !line.starts_with(['/', '*', '#'])
    };
    let code = Vec::from_iter((0..lines.len()).filter(is_code));
    let at = code[below(code.len())?];
    let (margin, written) = lines[at].split_at(lines[at].len() - lines[at].trim_start().len());
    let mut pieces = pieces(written.trim_end());
    let piece = below(pieces.len())?;
    match below(6)? {
        0 => pieces.clear(),
        1 | 2 => pieces.truncate(piece + 1),
        3 => _ = pieces.remove(piece),
        4 => pieces.insert(piece, STRAYS[below(STRAYS.len())?]),
        _ => pieces.swap(piece, piece.saturating_sub(1)),
    }
    let line = format!("{margin}{}", pieces.concat());
    let report = format!("{}: `{}` for `{}`", at + 1, line.trim(), written.trim());
    lines[at] = &line;
    Some(Mutant { text: lines.join("\n"), line: report })
}

/// Each word, and each other character.
fn pieces(mut line: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while let Some(first) = line.chars().next() {
        let word = line.find(|it: char| !it.is_alphanumeric()).unwrap_or(line.len());
        let (piece, rest) = line.split_at(word.max(first.len_utf8()));
        pieces.push(piece);
        line = rest;
    }
    pieces
}
