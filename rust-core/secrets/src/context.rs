//! What a value is given to, read backwards from it. Nothing is parsed, so this works in comments,
//! logs, JSON and code that does not compile.

/// A name or a call that starts further from its value than this is not looked for.
const REACH: usize = 400;

/// A place in a call's or a declaration's parentheses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Slot<'a> {
    pub method: &'a str,
    pub position: usize,
}

/// The name that a string is given to: `name = "`, `name: "`, `["name"] = "` or `("name", "`.
/// `before` ends where the string's opening quote starts.
pub(crate) fn holder(before: &str) -> Option<&str> {
    let code = without_prefix(before);
    if let Some(label) = code.strip_suffix(',') {
        let label = label.trim_end().strip_suffix('"')?.trim_end_matches('\\');
        let name = last_name(label)?;
        return label[..label.len() - name.len()].ends_with('"').then_some(name);
    }
    let named = code.trim_end_matches(|it: char| it.is_whitespace() || "=:>!?+]\"'\\".contains(it));
    if !code[named.len()..].contains(['=', ':']) {
        return None;
    }
    let property = named.strip_suffix('}').and_then(|it| it.rsplit_once('{'));
    last_name(property.map_or(named, |(property, _)| property.trim_end()))
}

/// The call that has a string as a whole argument.
pub(crate) fn argument_slot<'a>(before: &'a str, after: &str) -> Option<Slot<'a>> {
    let is_whole = without_prefix(before).ends_with(['(', ','])
        && after[..after.floor_char_boundary(REACH)].trim_start().starts_with([',', ')']);
    is_whole.then(|| slot(before)).flatten()
}

pub(crate) fn slot(before: &str) -> Option<Slot<'_>> {
    let before = near(before);
    let (mut depth, mut position, mut is_quoted) = (0, 0, false);
    for (at, byte) in before.bytes().enumerate().rev() {
        match byte {
            b'"' if !before[..at].ends_with('\\') => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b')' | b']' | b'}' => depth += 1,
            b'(' | b'[' | b'{' if depth > 0 => depth -= 1,
            b',' if depth == 0 => position += 1,
            b'(' => {
                let callee = before[..at].trim_end();
                // `password.Equals("` says as much as `CheckPassword("`.
                let method = last_name(callee.strip_suffix(".Equals").unwrap_or(callee))?;
                return Some(Slot { method, position });
            }
            b'[' | b'{' | b';' if depth == 0 => break,
            _ => {}
        }
    }
    None
}

pub(crate) fn last_name(code: &str) -> Option<&str> {
    near(code).rsplit(|it| !is_name_character(it)).next().filter(|it| !it.is_empty())
}

pub(crate) fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}

/// Drops what belongs to the string's opening: `$@`, or the escape of a quote within a string.
fn without_prefix(before: &str) -> &str {
    near(before).trim_end_matches(['@', '$', '\\', '"']).trim_end()
}

fn near(before: &str) -> &str {
    &before[before.floor_char_boundary(before.len().saturating_sub(REACH))..]
}
