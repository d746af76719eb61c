//! The code that the model reads: what is around each place, as widely as there is room for.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use linesman_csharp::{Kind, Node, Semantics, Symbol};
use linesman_explain::ProjectIndex;
use linesman_schema::{FrameOwner, LineIndex};

use super::clue::Spot;
use super::tokens::is_in_word;
use crate::code::{Shown, shortened};
use crate::privacy::Privacy;
use crate::prompt::data;

const NEAR_LINES: u32 = 20;
const MAX_MENTIONS: usize = 8;
const MAX_USED: usize = 24;
/// Only these are shown with more than their first lines.
const NEAREST_USED: usize = 6;

/// The top of a script, and where it first has each of the longer words of a description.
pub(super) fn mentions(path: &str, description: &str, index: &ProjectIndex) -> Vec<Spot> {
    let text = index.text(path).unwrap_or_default();
    let words = description.split(|it| !is_in_word(it)).filter(|word| word.len() > 3);
    let lines = words.filter_map(|word| {
        text.lines().position(|line| line.split(|it| !is_in_word(it)).any(|it| it == word))
    });
    let lines = lines.take(MAX_MENTIONS).chain([0]);
    lines.map(|index| (path.to_owned(), index as u32 + 1)).collect()
}

/// The declarations in the project's own scripts that the code near the `spots` uses.
pub(super) fn used_from(spots: &[Spot], index: &ProjectIndex) -> Vec<Spot> {
    let program = index.open().project.program();
    let (semantics, mut seen, mut used) = (Semantics::new(program), HashSet::new(), Vec::new());
    for (path, line) in spots {
        let Some((file, text)) = index.file(path).zip(index.text(path)) else { continue };
        let lines = LineIndex::new(text);
        let distance = |node: &Node<'_>| lines.line_of(node.span().start).abs_diff(*line);
        let names = program.roots(file).flat_map(Node::descendants);
        let names =
            names.filter(|it| matches!(it.kind(), Kind::Name | Kind::MemberAccess | Kind::New));
        let mut names: Vec<_> = names.filter(|it| distance(it) <= NEAR_LINES).collect();
        names.sort_by_key(distance);
        for name in names {
            let declaration = match semantics.symbol(name) {
                Symbol::Type(ty) => ty.definition().and_then(|it| it.declarations().next()),
                symbol => symbol.members().first().and_then(|it| it.declaration()),
            };
            let Some(declaration) =
                declaration.filter(|it| seen.insert((it.file(), it.span().start)))
            else {
                continue;
            };
            let path = &program.file(declaration.file()).path;
            if index.owner(path) != Some(FrameOwner::Library) {
                let line =
                    LineIndex::new(declaration.script().text()).line_of(declaration.span().start);
                used.push((path.clone(), line));
            }
        }
    }
    used.truncate(MAX_USED);
    used
}

/// `room` is in bytes. Empty if nothing fits or may be sent.
pub(super) fn excerpts(
    spots: &[Spot],
    index: &ProjectIndex,
    privacy: &Privacy,
    mut room: usize,
) -> String {
    let used = &used_from(spots, index)[..];
    // A script's first lines say what is imported.
    let tops: Vec<_> = spots.iter().map(|(path, _)| (path.clone(), 1)).collect();
    let rounds = [
        (spots, NEAR_LINES),
        (&tops, NEAR_LINES),
        (used, NEAR_LINES / 2),
        (spots, 4 * NEAR_LINES),
        (spots, 16 * NEAR_LINES),
        (spots, u32::MAX),
        (&used[..used.len().min(NEAREST_USED)], 4 * NEAR_LINES),
    ];
    let mut scripts = BTreeMap::new();
    for (spots, reach) in rounds {
        for (path, line) in spots {
            let is_own = index.owner(path).is_some_and(|it| it != FrameOwner::Library);
            let Some(text) = index.text(path).filter(|_| is_own && privacy.may_send(path)) else {
                continue;
            };
            let new = || (Shown::new(path, text), BTreeSet::new());
            let (shown, lines) = scripts.entry(path).or_insert_with(new);
            let near = line.saturating_sub(reach).max(1)
                ..=line.saturating_add(reach).min(shown.line_count());
            let added: BTreeSet<_> = near.filter(|line| !lines.contains(line)).collect();
            if let Some(left) = room.checked_sub(numbered(shown, &added).len()) {
                room = left;
                lines.extend(added);
            }
        }
    }
    let scripts = scripts.iter().filter(|(_, (_, lines))| !lines.is_empty());
    scripts.map(|(path, (shown, lines))| data(path, &numbered(shown, lines))).collect()
}

fn numbered(shown: &Shown, lines: &BTreeSet<u32>) -> String {
    let mut text = String::new();
    for &line in lines {
        text.extend(shown.numbered(line..=line).lines().map(|it| shortened(it) + "\n"));
        if line < shown.line_count() && !lines.contains(&(line + 1)) {
            text += "...\n";
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use linesman_schema::{Cancel, ModelPolicy};
    use linesman_workspace::testing::Tree;

    use super::*;

    #[test]
    fn a_long_script_is_shown_around_its_place_with_what_that_uses() {
        let fields: String = (0..2000).map(|it| format!("int field{it};\n")).collect();
        let door =
            format!("using System;\nclass Door {{\n{fields}void Open(Key key) => key.Turn();\n}}");
        let tree = Tree::new(&[
            ("Assets/Door.cs", &door),
            ("Assets/Key.cs", "class Key { public void Turn() {} }"),
            ("Assets/Other.cs", "class Other {}"),
        ]);
        let index = ProjectIndex::of(&tree.at(""), &Cancel::default()).unwrap();
        let privacy = Privacy::new(&tree.at(""), &ModelPolicy::default()).unwrap();
        let spots = mentions("Assets/Door.cs", "make Open private", &index);
        let text = excerpts(&spots, &index, &privacy, 3000);
        for part in ["1| using System;", "...\n", "2003| void Open", "1| class Key"] {
            assert!(text.contains(part), "{part} in {text}");
        }
        assert!(text.len() < 3300 && !text.contains("Other"), "{text}");
    }
}
