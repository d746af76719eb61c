//! Faulty code without the names that a rename may change, by which a finding is known again.

use linesman_schema::{Finding, LineIndex, Position};
use linesman_workspace::paths;

/// The code that a finding underlines. None for one in an asset, or about a script as a whole.
pub(crate) fn code_of<'t>(
    finding: &Finding,
    text: &'t str,
    index: &LineIndex<'_>,
) -> Option<&'t str> {
    let offset = |line, column| index.offset(Position { line, column }).map(|it| it as usize);
    let span = offset(finding.line, finding.column)?..offset(finding.end_line, finding.end_column)?;
    text.get(span).filter(|code| !code.is_empty() && paths::is_script(&finding.path))
}

/// `is_kept` is given each name, and whether it follows a dot. Any other becomes `#`, or goes if it
/// only qualifies the next. Strings and numbers stay: another secret or tag is another fault.
pub(crate) fn shape(code: &str, is_kept: impl Fn(&str, bool) -> bool) -> String {
    let (mut shape, mut is_in_string, mut is_in_hole) = (String::new(), false, false);
    let has_holes = code.contains("$\"") || code.contains("$@\"");
    for part in code.split_inclusive(|it| !is_in_name(it)) {
        let name = part.trim_end_matches(|it| !is_in_name(it));
        let is_name = name.starts_with(|it: char| it.is_alphabetic() || it == '_');
        let is_text = is_in_string && !is_in_hole;
        let end = part[name.len()..].trim();
        if !is_name || is_text || is_kept(name, shape.ends_with('.')) {
            shape.extend([name, end]);
        } else if end != "." {
            shape.extend(["#", end]);
        }
        match end {
            "\"" if !is_in_hole => is_in_string = !is_in_string,
            "{" | "}" if is_in_string && has_holes => is_in_hole = end == "{",
            _ => {}
        }
    }
    shape
}

pub(crate) fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it| !is_in_name(it))
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_qualifiers_go_and_literals_stay() {
        let bare = |code| shape(code, |_, _| false);
        assert_eq!(bare(r#"Log($"Hit {a.b}", 2)"#), bare(r#"My.Debug.Log( $"Hit {c}",2)"#));
        assert_ne!(bare(r#"Find("a")"#), bare(r#"Find("b")"#));
        assert_ne!(bare("a > 1"), bare("a > 2"));
    }
}
