//! The call graph: which code runs which functions.
//!
//! A function is the node that declares it: a method, an accessor, a constructor, a local function,
//! a lambda, a property with `=>`, or a field or property with an initializer. Edges are found on
//! demand. Those into a function come from the scripts that mention its name, so a search backwards
//! loads few of them.

mod entries;
mod listeners;
mod plain;
mod search;
#[cfg(test)]
mod tests;
mod values;

use std::sync::Arc;

use linesman_csharp::{Kind, MemberId, Modifiers, Node, NodeId, Role};

pub use entries::Entry;
pub use search::CallPath;

use crate::{Analyzer, Memo};

bitflags::bitflags! {
    /// How a site runs a function. An edge has one kind, and a question asks for several.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct EdgeKind: u16 {
        /// A call, a `new` or the use of a property that runs just this function.
        const DIRECT = 1;
        /// One that may run it: through a virtual member, an interface or an unclear overload.
        const VIRTUAL = 1 << 1;
        /// The call of a coroutine, which runs only once it is started.
        const COROUTINE = 1 << 2;
        /// A lambda or method group that the method it is given to runs before it returns.
        const DELEGATE = 1 << 3;
        /// Raising an event, or calling a delegate that the function may be stored in.
        const EVENT = 1 << 4;
        /// A lambda or method group that is stored or handed on, to run later.
        const CALLBACK = 1 << 5;
        /// A lambda or method group that is given to a worker thread.
        const THREAD = 1 << 6;
        /// `Invoke`, `SendMessage` and the like, with the method's name in a string.
        const NAMED = 1 << 7;
        /// Raising a UnityEvent for which an asset lists the function. Reads the assets.
        const LISTENER = 1 << 8;

        /// The function runs there and then.
        const CERTAIN = Self::DIRECT.bits() | Self::DELEGATE.bits();
        /// The function may run there and then.
        const IMMEDIATE = Self::CERTAIN.bits() | Self::VIRTUAL.bits() | Self::EVENT.bits();
        /// The site names the function and gives it its arguments.
        const PLAIN = Self::DIRECT.bits() | Self::VIRTUAL.bits() | Self::COROUTINE.bits();
    }
}

/// The kinds that come from following a function, or its name, as a value.
const BY_VALUE: EdgeKind = EdgeKind::all().difference(EdgeKind::PLAIN.union(EdgeKind::LISTENER));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge<'a> {
    /// The call, or the lambda or method group where it is handed over.
    pub site: Node<'a>,
    pub callee: Node<'a>,
    pub kind: EdgeKind,
    /// For a function that is handed over: the call that runs it, or the use of the library's
    /// member that takes it.
    pub raise: Option<Node<'a>>,
}

impl<'a> Edge<'a> {
    fn new(site: Node<'a>, callee: Node<'a>, kind: EdgeKind) -> Self {
        Self { site, callee, kind, raise: None }
    }

    /// None in an attribute.
    pub fn caller(&self) -> Option<Node<'a>> {
        function_around(self.site)
    }
}

/// An edge as threads share it.
type EdgeId = (NodeId, NodeId, EdgeKind, Option<NodeId>);
type Edges = Memo<(NodeId, EdgeKind), Arc<[EdgeId]>>;

#[derive(Default)]
pub(crate) struct CallGraph {
    into: Edges,
    out_of: Edges,
    has_only_known_calls: Memo<NodeId, bool>,
    overrides: Memo<MemberId, Arc<[MemberId]>>,
    listeners: Memo<String, Arc<[listeners::Listener]>>,
}

/// A way to find some kinds of edge, from their site and from their callee.
struct Provider {
    kinds: EdgeKind,
    at: for<'a> fn(&Analyzer<'a>, Node<'a>) -> Vec<Edge<'a>>,
    to: for<'a> fn(&Analyzer<'a>, Node<'a>) -> Vec<Edge<'a>>,
}

const PROVIDERS: [Provider; 3] = [
    Provider { kinds: EdgeKind::PLAIN, at: plain::calls_at, to: plain::calls_to },
    Provider { kinds: BY_VALUE, at: values::calls_at, to: values::calls_to },
    Provider { kinds: EdgeKind::LISTENER, at: listeners::calls_at, to: listeners::calls_to },
];

fn providers(kinds: EdgeKind) -> impl Iterator<Item = &'static Provider> {
    PROVIDERS.iter().filter(move |provider| provider.kinds.intersects(kinds))
}

impl<'a> Analyzer<'a> {
    /// The function with source that an expression certainly runs there and then.
    pub fn callee(&self, site: Node<'a>) -> Option<Node<'a>> {
        let edges = plain::calls_at(self, site);
        let callee = edges.first().filter(|it| it.kind == EdgeKind::DIRECT)?.callee;
        // A sequence runs as it is read.
        let is_lazy = callee.written_type().is_some_and(|it| it.name() == "IEnumerable");
        // The site's builds may not agree on what the function does.
        let varies = edges.len() > 1 && callee.script().has_conditions_in(callee.span());
        (callee.body().is_some() && !varies && !(is_lazy && callee.is_iterator())).then_some(callee)
    }

    pub fn calls_at(&self, site: Node<'a>, kinds: EdgeKind) -> Vec<Edge<'a>> {
        let edges = providers(kinds).flat_map(|provider| (provider.at)(self, site));
        edges.filter(|edge| kinds.contains(edge.kind)).collect()
    }

    /// The edges from a function's own code, which leaves out that of the lambdas in it.
    pub fn calls_from(&self, function: Node<'a>, kinds: EdgeKind) -> Vec<Edge<'a>> {
        self.remembered(&self.analysis.calls.out_of, function, kinds, |provider| {
            code_of(function).flat_map(|site| (provider.at)(self, site)).collect()
        })
    }

    /// Calls through a receiver of unknown type are missing: see [`Self::all_calls_to`].
    pub fn calls_to(&self, function: Node<'a>, kinds: EdgeKind) -> Vec<Edge<'a>> {
        let find = |provider: &Provider| (provider.to)(self, function);
        self.remembered(&self.analysis.calls.into, function, kinds, find)
    }

    fn remembered(
        &self,
        memo: &Edges,
        function: Node<'a>,
        kinds: EdgeKind,
        find: impl Fn(&Provider) -> Vec<Edge<'a>>,
    ) -> Vec<Edge<'a>> {
        let share = |it: Edge<'a>| (it.site.id(), it.callee.id(), it.kind, it.raise.map(Node::id));
        let node = |id| self.program().node(id);
        let mut edges = Vec::new();
        for provider in providers(kinds) {
            let found = memo.get_or_insert_with((function.id(), provider.kinds), || {
                find(provider).into_iter().map(share).collect()
            });
            let wanted = found.iter().filter(|(_, _, kind, _)| kinds.contains(*kind));
            edges.extend(wanted.filter_map(|&(site, callee, kind, raise)| {
                let raise = raise.and_then(node);
                Some(Edge { site: node(site)?, callee: node(callee)?, kind, raise })
            }));
        }
        edges
    }

    /// The `await` or `yield` of its function that comes last before a node. The node then runs
    /// after its caller has gone on.
    pub fn pause_before(&self, node: Node<'a>) -> Option<Node<'a>> {
        let pauses = pauses_of(node.function()?);
        pauses.filter(|pause| pause.span().end <= node.span().start).last()
    }
}

/// The innermost function whose code a node is part of.
pub fn function_around(node: Node<'_>) -> Option<Node<'_>> {
    let initializes = |member: &Node<'_>| member.value().is_some_and(|it| it.contains(node));
    node.function().or_else(|| node.member_declaration().filter(initializes))
}

/// The nodes that a function runs itself, in source order. A lambda in it is just one node.
pub fn code_of(function: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let is_code = |part: &Node<'_>| {
        matches!(part.role(), Role::Body | Role::Value) || part.is(Kind::ConstructorInitializer)
    };
    function.children().filter(is_code).flat_map(|part| {
        part.own_descendants().take(if part.is(Kind::Lambda) { 1 } else { usize::MAX })
    })
}

/// The value of a function that does nothing but return it.
pub fn sole_result(function: Node<'_>) -> Option<Node<'_>> {
    let body = function.body()?;
    if !body.is(Kind::Block) {
        return Some(body);
    }
    body.statements().next().filter(|it| it.is(Kind::Return))?.value()
}

/// Whether frames may pass at this node.
pub fn is_pause(node: Node<'_>) -> bool {
    node.is(Kind::Await) || node.is(Kind::Yield) && node.value().is_some()
}

/// An iterator that returns `IEnumerable` is a sequence, which its caller runs without waiting.
pub(crate) fn pauses_of(function: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let can_wait = function.modifiers().contains(Modifiers::ASYNC) || returns_enumerator(function);
    can_wait.then(|| code_of(function)).into_iter().flatten().filter(|&it| is_pause(it))
}

fn returns_enumerator(function: Node<'_>) -> bool {
    function.written_type().is_some_and(|returned| returned.name() == "IEnumerator")
}
