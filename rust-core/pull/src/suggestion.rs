//! A fix as a forge takes it: whole lines in place of whole lines.

use linesman_rules::apply_edits;
use linesman_schema::Finding;
use linesman_secrets::mask_secrets_of;

const MAX_LINES: usize = 40;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Suggestion {
    pub line: u32,
    pub end_line: u32,
    /// Each line ends in LF.
    pub text: String,
}

impl Suggestion {
    /// A forge writes UTF-8 and ends no line at a lone CR, so it would damage any other file.
    pub(crate) fn of(finding: &Finding, file: &[u8]) -> Option<Self> {
        let edits = &finding.fix.as_ref()?.edits;
        let old = str::from_utf8(file).ok()?.trim_start_matches('\u{feff}');
        if edits.iter().any(|it| it.path != finding.path) || old.lines().any(|it| it.contains('\r'))
        {
            return None;
        }
        let suggestion = Self::between(old, &apply_edits(old, edits).ok()?, finding.line as usize)?;
        // It is committed as it stands, so it can hold neither a secret nor a mask.
        (mask_secrets_of(old, &suggestion.text) == suggestion.text).then_some(suggestion)
    }

    /// Covers the lines that differ, and `line`.
    fn between(old: &str, new: &str, line: usize) -> Option<Self> {
        let [old, new] = [old, new].map(|text| Vec::from_iter(text.lines()));
        let same = |(a, b): &(&&str, &&str)| a == b;
        let above = old.iter().zip(&new).take_while(same).count().min(line.checked_sub(1)?);
        let from_end = old[above..].iter().rev().zip(new[above..].iter().rev());
        let below = from_end.take_while(same).count().min(old.len().checked_sub(line)?);
        let (replaced, lines) = (old.len() - above - below, &new[above..new.len() - below]);
        (replaced.max(lines.len()) <= MAX_LINES).then(|| Self {
            line: above as u32 + 1,
            end_line: (above + replaced) as u32,
            text: lines.iter().flat_map(|line| [line, "\n"]).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suggestion_always_holds_the_findings_line() {
        for (new, lines, text) in [
            ("a\r\nB\r\nc", (2, 2), "B\n"),
            ("a\nnew\nb\nc\n", (2, 2), "new\nb\n"),
            ("a\nb\nb\nc\n", (2, 2), "b\nb\n"),
            ("using\na\nb\nC\n", (1, 3), "using\na\nb\nC\n"),
            ("a\nc\n", (2, 2), ""),
        ] {
            let expected = Suggestion { line: lines.0, end_line: lines.1, text: text.into() };
            assert_eq!(Suggestion::between("a\nb\nc\n", new, 2), Some(expected), "{new}");
        }
    }
}
