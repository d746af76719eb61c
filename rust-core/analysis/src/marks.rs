//! Which thread runs a piece of code, and whether it runs as the game or its object starts.

use linesman_csharp::{Constant, Kind, Node};
use linesman_unity::{Timing, Traits};

use crate::calls::pauses_of;
use crate::{Analyzer, CallPath, EdgeKind};

pub(crate) const ON_LOAD: &str = "UnityEngine.RuntimeInitializeOnLoadMethodAttribute";

impl<'a> Analyzer<'a> {
    /// Whether the code after this `await` may be on a worker thread.
    pub fn leaves_main_thread(&self, pause: Node<'a>) -> bool {
        let is_false = |it| self.constant(it) == Some(Constant::Bool(false));
        pause.value().filter(|_| pause.is(Kind::Await)).is_some_and(|awaited| {
            self.has_trait(awaited, Traits::RESUMES_ON_WORKER)
                || awaited.name() == "ConfigureAwait" && awaited.argument(0).is_some_and(is_false)
        })
    }

    /// Whether no `await` before this node has taken its function off the thread that called it.
    pub fn is_on_calling_thread(&self, node: Node<'a>) -> bool {
        let pauses = node.function().into_iter().flat_map(pauses_of);
        let mut earlier = pauses.filter(|it| it.span().end <= node.span().start);
        !earlier.any(|it| self.leaves_main_thread(it))
    }

    /// The calls by which a worker thread may come to run a node. The path starts in the function
    /// that the thread is given, or after the `await` that leaves the main thread.
    pub fn off_main_thread(&self, node: Node<'a>) -> Option<CallPath<'a>> {
        let is_on_worker = |function: Node<'a>| {
            self.message_of(function).is_some_and(|it| it.timing == Timing::Audio)
                || !self.calls_to(function, EdgeKind::THREAD).is_empty()
        };
        let has_left = |site: Node<'a>| !self.is_on_calling_thread(site);
        if has_left(node) {
            return Some(CallPath { edges: Vec::new(), end: node });
        }
        let leaving_call = |function: Node<'a>| {
            self.calls_to(function, EdgeKind::IMMEDIATE).into_iter().find(|it| has_left(it.site))
        };
        let is_origin = |it| is_on_worker(it) || leaving_call(it).is_some();
        let mut path = self.search_callers(node, EdgeKind::IMMEDIATE, |_| true, is_origin)?;
        path.edges.splice(..0, leaving_call(path.origin()));
        Some(path)
    }

    /// The calls by which a message, a coroutine or a method that runs on load comes to run a node.
    pub fn on_main_thread(&self, node: Node<'a>) -> Option<CallPath<'a>> {
        let is_origin = |function: Node<'a>| match self.message_of(function) {
            Some(message) => message.timing != Timing::Audio,
            None => {
                self.attribute(function, ON_LOAD).is_some()
                    || !self.coroutine_starts(function).is_empty()
            }
        };
        let kinds = EdgeKind::IMMEDIATE | EdgeKind::COROUTINE | EdgeKind::NAMED;
        self.search_callers(node, kinds, |site| self.is_on_calling_thread(site), is_origin)
    }

    /// The calls of `StartCoroutine` that start a coroutine, by its enumerator or its name.
    pub fn coroutine_starts(&self, coroutine: Node<'a>) -> Vec<Node<'a>> {
        let edges = self.calls_to(coroutine, EdgeKind::COROUTINE | EdgeKind::NAMED).into_iter();
        let calls = edges.filter_map(|edge| match edge.kind {
            EdgeKind::NAMED => Some(edge.site),
            _ => edge.site.parent().filter(|it| it.is(Kind::Argument))?.parent(),
        });
        calls.filter(|&it| self.refers_to(it, "UnityEngine.MonoBehaviour.StartCoroutine")).collect()
    }

    /// The calls by which `Awake`, `OnEnable`, `Start` or a method that runs on load comes to run a
    /// node before any frame passes.
    pub fn at_start_up(&self, node: Node<'a>) -> Option<CallPath<'a>> {
        let is_origin = |function: Node<'a>| {
            self.message_of(function).is_some_and(|it| it.timing == Timing::Setup)
                || self.attribute(function, ON_LOAD).is_some()
        };
        let kinds = EdgeKind::IMMEDIATE | EdgeKind::COROUTINE;
        self.search_callers(node, kinds, |site| self.pause_before(site).is_none(), is_origin)
    }
}
