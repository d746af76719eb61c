//! The conditions that had to hold for a node to run.

use linesman_csharp::{Guard, GuardKind, Kind, Node};

use crate::Analyzer;

/// Rules compare guards with each other, so the further ones of a huge function count as unknown.
const MAX_GUARDS: usize = 128;

impl<'a> Analyzer<'a> {
    /// The outcomes that every path to the node has had, nearest first, within its function. A
    /// variable may have changed since its test. Conditions that are not known are one last guard,
    /// a `Case` that tests the whole function.
    pub fn guards(&self, node: Node<'a>) -> Vec<Guard<'a>> {
        let Some(function) = node.function().or_else(|| node.member_declaration()) else {
            return Vec::new();
        };
        let unknown =
            Guard { condition: function, holds: true, kind: GuardKind::Case, owner: function };
        let Some(graph) = self.graph_of(function) else {
            return Vec::from_iter(function.body().or(function.value()).map(|_| unknown));
        };
        let mut copies = graph.extents(node).map(|extent| {
            let branches = graph.dominators().branches(extent.before).take(MAX_GUARDS);
            Vec::from_iter(branches.filter_map(|it| graph.step(it).branch()))
        });
        let mut branches = copies.next().unwrap_or_default();
        let is_cut = branches.len() == MAX_GUARDS;
        copies.for_each(|other| branches.retain(|it| other.contains(it)));
        let guards = branches.into_iter().filter_map(|branch| seen_from(node, branch));
        guards.chain(is_cut.then_some(unknown)).collect()
    }
}

/// None for a test that only says how an earlier loop, `switch` or expression ended.
fn seen_from<'a>(node: Node<'a>, branch: Guard<'a>) -> Option<Guard<'a>> {
    if branch.owner.contains(node) {
        let mut around = branch.condition.ancestors().take_while(|it| it.is_logical());
        let owner = around.find(|it| it.contains(node)).unwrap_or(branch.owner);
        return Some(Guard { owner, ..branch });
    }
    let is_exit = branch.owner.is(Kind::If) && branch.owner.loops().all(|it| it.contains(node));
    is_exit.then_some(Guard { kind: GuardKind::EarlyExit, ..branch })
}
