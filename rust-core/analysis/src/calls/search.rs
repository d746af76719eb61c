//! Breadth-first searches over the call graph. Each function is visited once, so they need no limit.

use std::collections::VecDeque;
use std::iter::successors;

use linesman_csharp::Node;
use rustc_hash::FxHashMap;

use super::{Edge, EdgeKind, code_of, function_around};
use crate::Analyzer;

/// The calls by which some code comes to run a node.
#[derive(Clone, Debug)]
pub struct CallPath<'a> {
    /// From the outermost caller inwards.
    pub edges: Vec<Edge<'a>>,
    pub end: Node<'a>,
}

impl<'a> CallPath<'a> {
    /// The site of each call, and then the end.
    pub fn steps(&self) -> impl Iterator<Item = Node<'a>> {
        self.edges.iter().map(|edge| edge.site).chain([self.end])
    }

    /// Its first step.
    pub fn start(&self) -> Node<'a> {
        self.edges.first().map_or(self.end, |edge| edge.site)
    }

    /// The function in which it starts.
    pub fn origin(&self) -> Node<'a> {
        function_around(self.start()).unwrap_or(self.start())
    }
}

/// The functions that a search has come to, each with the edge that it came by.
#[derive(Default)]
struct Frontier<'a> {
    came_by: FxHashMap<Node<'a>, Option<Edge<'a>>>,
    pending: VecDeque<Node<'a>>,
}

impl<'a> Frontier<'a> {
    fn add(&mut self, function: Node<'a>, edge: Option<Edge<'a>>) {
        self.came_by.entry(function).or_insert_with(|| {
            self.pending.push_back(function);
            edge
        });
    }

    /// Visits the functions until `visit` has a result. `next` gives a function's neighbours.
    fn find<T>(
        &mut self,
        mut visit: impl FnMut(Node<'a>) -> Option<T>,
        next: impl Fn(Node<'a>) -> Vec<(Node<'a>, Edge<'a>)>,
    ) -> Option<(Node<'a>, T)> {
        while let Some(function) = self.pending.pop_front() {
            if let Some(result) = visit(function) {
                return Some((function, result));
            }
            next(function).into_iter().for_each(|(other, edge)| self.add(other, Some(edge)));
        }
        None
    }

    fn edge_of(&self, function: Option<Node<'a>>) -> Option<Edge<'a>> {
        *self.came_by.get(&function?)?
    }
}

impl<'a> Analyzer<'a> {
    /// The nearest goal among `code` and the functions that it runs. The goal and the site of each
    /// call must be open.
    pub fn search_callees(
        &self,
        code: impl IntoIterator<Item = Node<'a>>,
        kinds: EdgeKind,
        is_open: impl Fn(Node<'a>) -> bool,
        is_goal: impl Fn(Node<'a>) -> bool,
    ) -> Option<CallPath<'a>> {
        let code = Vec::from_iter(code);
        let is_wanted = |&node: &Node<'a>| is_goal(node) && is_open(node);
        if let Some(end) = code.iter().copied().find(is_wanted) {
            return Some(CallPath { edges: Vec::new(), end });
        }
        let (mut frontier, first) = self.start_forwards(code, kinds, &is_open);
        let (function, end) = frontier
            .find(|it| code_of(it).find(is_wanted), |it| self.forwards(it, kinds, &is_open))?;
        let back = successors(frontier.edge_of(Some(function)), |edge| {
            frontier.edge_of(edge.caller()).filter(|_| !first.contains(edge))
        });
        let mut edges = Vec::from_iter(back);
        edges.reverse();
        Some(CallPath { edges, end })
    }

    /// The path to a node from the nearest origin that runs it, which may be its own function. The
    /// node and the site of each call must be open.
    pub fn search_callers(
        &self,
        node: Node<'a>,
        kinds: EdgeKind,
        is_open: impl Fn(Node<'a>) -> bool,
        is_origin: impl Fn(Node<'a>) -> bool,
    ) -> Option<CallPath<'a>> {
        let mut frontier = Frontier::default();
        frontier.add(function_around(node).filter(|_| is_open(node))?, None);
        let (origin, ()) = frontier
            .find(|it| is_origin(it).then_some(()), |it| self.backwards(it, kinds, &is_open))?;
        let edges =
            successors(frontier.edge_of(Some(origin)), |it| frontier.edge_of(Some(it.callee)));
        Some(CallPath { edges: edges.collect(), end: node })
    }

    /// Every function that `code` runs through open sites, nearest first.
    pub fn functions_run_by(
        &self,
        code: impl IntoIterator<Item = Node<'a>>,
        kinds: EdgeKind,
        is_open: impl Fn(Node<'a>) -> bool,
    ) -> Vec<Node<'a>> {
        let (mut frontier, _) = self.start_forwards(code, kinds, &is_open);
        let mut all = Vec::new();
        let collect = |function| {
            all.push(function);
            None::<()>
        };
        frontier.find(collect, |it| self.forwards(it, kinds, &is_open));
        all
    }

    /// A node's own function and every one that runs it through open sites, nearest first.
    pub fn functions_reaching(
        &self,
        node: Node<'a>,
        kinds: EdgeKind,
        is_open: impl Fn(Node<'a>) -> bool,
    ) -> Vec<Node<'a>> {
        let all = std::cell::RefCell::new(Vec::new());
        self.search_callers(node, kinds, is_open, |function| {
            all.borrow_mut().push(function);
            false
        });
        all.into_inner()
    }

    fn start_forwards(
        &self,
        code: impl IntoIterator<Item = Node<'a>>,
        kinds: EdgeKind,
        is_open: &impl Fn(Node<'a>) -> bool,
    ) -> (Frontier<'a>, Vec<Edge<'a>>) {
        let edges = code.into_iter().flat_map(|site| self.calls_at(site, kinds));
        let edges: Vec<_> = edges.filter(|edge| is_open(edge.site)).collect();
        let mut frontier = Frontier::default();
        edges.iter().for_each(|&edge| frontier.add(edge.callee, Some(edge)));
        (frontier, edges)
    }

    fn forwards(
        &self,
        function: Node<'a>,
        kinds: EdgeKind,
        is_open: &impl Fn(Node<'a>) -> bool,
    ) -> Vec<(Node<'a>, Edge<'a>)> {
        let edges = self.calls_from(function, kinds).into_iter().filter(|it| is_open(it.site));
        edges.map(|edge| (edge.callee, edge)).collect()
    }

    fn backwards(
        &self,
        function: Node<'a>,
        kinds: EdgeKind,
        is_open: &impl Fn(Node<'a>) -> bool,
    ) -> Vec<(Node<'a>, Edge<'a>)> {
        let edges = self.calls_to(function, kinds).into_iter().filter(|it| is_open(it.site));
        edges.filter_map(|edge| Some((edge.caller()?, edge))).collect()
    }
}
