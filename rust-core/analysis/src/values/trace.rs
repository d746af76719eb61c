//! The worklist that follows a value from expression to expression, in either direction.

use std::iter::successors;

use linesman_csharp::Node;
use rustc_hash::FxHashSet;

/// A value that passes through more expressions than this ends in "unknown".
const MAX_EXPRESSIONS: usize = 400;

/// What to do at an expression that a value passes through.
pub enum Follow<'a> {
    /// As the analysis would by itself.
    On,
    /// It is one of the results.
    Stop,
    /// Go on with these instead, such as the operands of a sum.
    Into(Vec<Node<'a>>),
}

#[derive(Clone, Copy)]
pub(super) struct Visit<'a> {
    pub(super) node: Node<'a>,
    position: usize,
    previous: Option<usize>,
    /// The innermost call that the value was followed into, so that it comes out at the same one.
    call: Option<usize>,
}

pub(super) struct Trace<'a> {
    visits: Vec<Visit<'a>>,
    seen: FxHashSet<(Node<'a>, Option<usize>)>,
    /// A site, its callee, and the call that the site lies in.
    calls: Vec<(Node<'a>, Node<'a>, Option<usize>)>,
    next: usize,
}

impl<'a> Trace<'a> {
    pub(super) fn new(node: Node<'a>) -> Self {
        let visits = vec![Visit { node, position: 0, previous: None, call: None }];
        Self { visits, seen: FxHashSet::from_iter([(node, None)]), calls: Vec::new(), next: 0 }
    }

    pub(super) fn next(&mut self) -> Option<Visit<'a>> {
        let visit = *self.visits.get(self.next).filter(|_| self.visits.len() <= MAX_EXPRESSIONS)?;
        self.next += 1;
        Some(visit)
    }

    /// The first expression that the limit kept from being visited.
    pub(super) fn left_over(&self) -> Option<Visit<'a>> {
        self.visits.get(self.next).copied()
    }

    /// The expressions before this one, from the first.
    pub(super) fn way_to(&self, visit: Visit<'a>) -> Vec<Node<'a>> {
        let earlier = successors(visit.previous, |&it| self.visits[it].previous);
        let mut nodes = Vec::from_iter(earlier.map(|it| self.visits[it].node));
        nodes.reverse();
        nodes
    }

    /// Goes on in the same call.
    pub(super) fn add(&mut self, from: Visit<'a>, nodes: impl IntoIterator<Item = Node<'a>>) {
        for node in nodes.into_iter().filter(|&it| self.seen.insert((it, from.call))) {
            let (position, previous) = (self.visits.len(), Some(from.position));
            self.visits.push(Visit { node, position, previous, call: from.call });
        }
    }

    /// Goes on anywhere, as through a field.
    pub(super) fn jump(&mut self, from: Visit<'a>, nodes: impl IntoIterator<Item = Node<'a>>) {
        self.add(Visit { call: None, ..from }, nodes);
    }

    /// Goes on inside a callee. A recursive call is taken for the one that is under way.
    pub(super) fn enter(
        &mut self,
        from: Visit<'a>,
        site: Node<'a>,
        callee: Node<'a>,
        nodes: Vec<Node<'a>>,
    ) {
        let mut open = successors(from.call, |&it| self.calls[it].2);
        let call = open.find(|&it| self.calls[it].0 == site && self.calls[it].1 == callee);
        let call = call.or_else(|| {
            self.calls.push((site, callee, from.call));
            Some(self.calls.len() - 1)
        });
        self.add(Visit { call, ..from }, nodes);
    }

    /// The site by which this function was entered, and a visit from which to go on there.
    pub(super) fn caller(
        &self,
        from: Visit<'a>,
        function: Node<'a>,
    ) -> Option<(Node<'a>, Visit<'a>)> {
        let (site, callee, call) = self.calls[from.call?];
        (callee == function).then_some((site, Visit { call, ..from }))
    }
}
