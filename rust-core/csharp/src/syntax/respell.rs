//! Valid C# that tree-sitter rejects or misreads, written another way that gives the right tree.

use super::code::Code;
use super::kind::Kind;
use super::node::RawNode;
use super::recognizer::operand_length;
use super::tokens::{Token, tokens};

/// The grammar takes these for keywords wherever one could stand.
const CONTEXTUAL: [&str; 11] =
    ["and", "extension", "managed", "nint", "not", "nuint", "or", "scoped", "var", "when", "yield"];
/// No keyword comes before one of these.
const AFTER_A_NAME: &str = ". , ; : ) ] } = += -= *= /= |= &= ??= == != && || ? ?? =>";
/// Nor, in code that makes sense, do `async` and `await` come before one of these.
const OPERATORS: &str = "++ -- + - / % < <= > is as";

enum Change {
    Insert(u32, char),
    Overwrite(u32, char),
}

/// False if there was nothing to change.
pub(super) fn respell(code: &mut Code) -> bool {
    let tokens = tokens(&code.text);
    let changes = (0..tokens.len()).flat_map(|index| changes_at(&tokens, index)).collect();
    apply(code, changes)
}

/// The grammar reads `a ?? b?[0]` as `(a ?? b)?[0]`. This puts `b?[0]` in parentheses, and is false
/// if the tree, whose first node has the index `root`, has no such fault.
pub(super) fn bind_conditional_indices(tree: &[RawNode], root: usize, code: &mut Code) -> bool {
    let is_loose = |node: &RawNode| {
        use Kind as K;
        matches!(
            node.kind(),
            K::Binary | K::Prefix | K::Cast | K::Await | K::Conditional | K::Assignment
        )
    };
    let mut changes = Vec::new();
    for (index, pair) in tree.windows(2).enumerate() {
        let [access, target] = pair else { continue };
        let is_misread = access.kind() == Kind::ConditionalAccess
            && is_loose(target)
            && code.text[target.end as usize..].trim_start().starts_with('?');
        if is_misread {
            let mut inside = tree[index + 1..target.after as usize - root].iter();
            let operand = inside.find(|it| it.end == target.end && !is_loose(it));
            let around =
                |it: &RawNode| [Change::Insert(it.start, '('), Change::Insert(access.end, ')')];
            changes.extend(operand.into_iter().flat_map(around));
        }
    }
    apply(code, changes)
}

fn apply(code: &mut Code, mut changes: Vec<Change>) -> bool {
    changes.sort_by_key(|(Change::Insert(at, _) | Change::Overwrite(at, _))| *at);
    for change in changes.iter().rev() {
        match *change {
            Change::Insert(at, bracket) => code.insert(at as usize, bracket),
            Change::Overwrite(at, new) => {
                code.text.replace_range(at as usize..=at as usize, &new.to_string());
            }
        }
    }
    !changes.is_empty()
}

fn changes_at(tokens: &[Token<'_>], index: usize) -> Vec<Change> {
    let (token, rest) = (tokens[index], &tokens[index + 1..]);
    let next = rest.first().map_or("", |it| it.text);
    let is_step = |it: &Token<'_>| matches!(it.text, "++" | "--");
    let comes_before = |tokens: &str| tokens.split(' ').any(|it| it == next);
    let is_name = match token.text {
        "async" | "await" => comes_before(AFTER_A_NAME) || comes_before(OPERATORS) || next == "[",
        word => CONTEXTUAL.contains(&word) && comes_before(AFTER_A_NAME),
    };
    match token.text {
        // `*p++` is `*(p++)`. Such parentheses change no product either.
        "*" if tokens[..index].last().is_none_or(|it| it.text != "operator") => {
            let operand = &rest[..operand_length(rest).unwrap_or(0)];
            let casts_to_pointer =
                operand.windows(2).any(|it| (it[0].text, it[1].text) == ("*", ")"));
            let may_be_a_sum =
                matches!(operand, [open, name, ..] if open.text == "(" && name.is_identifier());
            match operand {
                [first, .., last]
                    if casts_to_pointer || !may_be_a_sum && operand.iter().any(is_step) =>
                {
                    vec![Change::Insert(first.span.start, '('), Change::Insert(last.span.end, ')')]
                }
                _ => Vec::new(),
            }
        }
        // `a! = b` assigns to `a`.
        "!" if next == "=" => vec![Change::Overwrite(token.span.start, ' ')],
        _ if is_name => vec![Change::Overwrite(token.span.start, 'A')],
        _ => Vec::new(),
    }
}
