//! What runs before what, within one function.

use linesman_csharp::Node;
use rustc_hash::FxHashSet;

use super::graph::{Step, StepId};
use super::paths::Start;
use super::solver::Transfer;
use crate::Analyzer;

impl<'a> Analyzer<'a> {
    /// Whether `first` has run to its end whenever `second` is reached.
    pub fn always_before(&self, first: Node<'a>, second: Node<'a>) -> bool {
        let graph = self.graph_around(second).filter(|_| first.function() == second.function());
        graph.is_some_and(|graph| {
            graph.extents(second).all(|later| {
                let precedes =
                    |step| step != later.own && graph.dominators().dominates(step, later.own);
                graph.extents(first).any(|it| precedes(it.after))
            })
        })
    }

    /// Whether some path leads from `first` to `second`, in one call of their function.
    pub fn may_follow(&self, first: Node<'a>, second: Node<'a>) -> bool {
        let graph = self.graph_around(second).filter(|_| first.function() == second.function());
        graph.is_some_and(|graph| {
            let goals = Vec::from_iter(graph.extents(second).map(|it| graph.step(it.own)));
            self.path(Start::After(first), |step| goals.contains(&step), |_| false).is_some()
        })
    }

    /// Whether the loop can start another pass after `node` has run, without being left first.
    pub fn goes_on_after(&self, repeat: Node<'a>, node: Node<'a>) -> bool {
        let has_left =
            |step| matches!(step, Step::Enter(it) if it == repeat || !repeat.contains(it));
        self.path(Start::After(node), |step| step == Step::Loop(repeat), has_left).is_some()
    }

    /// An `await` or `yield return` that may run after `first` and before `second`.
    pub fn pause_between(&self, first: Node<'a>, second: Node<'a>) -> Option<Node<'a>> {
        let mut pauses = self.steps_between(first, second)?.into_iter().filter(|it| it.is_pause());
        pauses.find_map(|it| it.node().filter(|&it| !first.contains(it)))
    }

    /// Whether no path from the start of its function leads to the node.
    pub fn is_unreachable(&self, node: Node<'a>) -> bool {
        self.graph_around(node).is_some_and(|graph| {
            graph.extents(node).all(|it| !graph.dominators().is_reachable(it.before))
        })
    }

    /// The steps that may run from the latest start of `first` until `second` starts, in the order
    /// of the code. None if they are not known.
    pub fn steps_between(&self, first: Node<'a>, second: Node<'a>) -> Option<Vec<Step<'a>>> {
        let graph = self.graph_around(second).filter(|_| first.function() == second.function())?;
        let starts = Vec::from_iter(graph.extents(first).map(|it| it.before));
        let mut leading: FxHashSet<StepId> = FxHashSet::default();
        let back = graph.backwards(graph.extents(second).map(|it| it.before), (), |id, ()| {
            let goes_on = !starts.contains(&id) && leading.insert(id);
            if goes_on { Transfer::Continue(()) } else { Transfer::Stop }
        });
        let mut between = Vec::new();
        graph.forwards(starts, (), |id, ()| {
            between.extend(leading.get(&id));
            if leading.contains(&id) { Transfer::Continue(()) } else { Transfer::Stop }
        });
        between.sort_unstable();
        back.is_exhausted().then(|| between.into_iter().map(|id| graph.step(id)).collect())
    }
}
