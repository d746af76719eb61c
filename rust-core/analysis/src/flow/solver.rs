//! The dataflow solver. It carries a state along the edges of a graph until no step can be reached
//! with a new one, and keeps for each the way that it came, as evidence.

use std::hash::Hash;
use std::iter::successors;

use linesman_csharp::{Guard, Node};
use rustc_hash::FxHashSet;

use super::graph::{Adjacency, Graph, Step, StepId};

/// A search that needs more pairs of a step and a state ends in "unknown".
const MAX_STATES: usize = 20_000;

/// What a step does to the state that reaches it.
pub(crate) enum Transfer<State> {
    Continue(State),
    /// This way is of no more interest.
    Stop,
    Found,
}

pub(crate) enum Search<'a> {
    /// The shortest way to a goal.
    Found(Path<'a>),
    /// Every way was followed to its end.
    Exhausted,
    Unknown,
}

impl<'a> Search<'a> {
    pub(crate) fn path(self) -> Option<Path<'a>> {
        if let Self::Found(path) = self { Some(path) } else { None }
    }

    pub(crate) fn is_exhausted(&self) -> bool {
        matches!(self, Self::Exhausted)
    }
}

/// A way through a function.
#[derive(Clone, Debug)]
pub struct Path<'a> {
    /// Never empty. The last is the goal.
    pub steps: Vec<Step<'a>>,
    pub(crate) ids: Vec<StepId>,
}

impl<'a> Path<'a> {
    /// The last node that it evaluates or writes: the goal, or the jump that leaves the function.
    pub fn end(&self) -> Option<Node<'a>> {
        self.steps.iter().rev().find_map(|step| step.node())
    }

    /// The outcomes of the tests on the way.
    pub fn branches(&self) -> impl DoubleEndedIterator<Item = Guard<'a>> {
        self.steps.iter().filter_map(|step| step.branch())
    }
}

impl<'a> Graph<'a> {
    /// Starts at the steps that follow `starts`.
    pub(crate) fn forwards<State: Clone + Eq + Hash>(
        &self,
        starts: impl IntoIterator<Item = StepId>,
        initial: State,
        transfer: impl FnMut(StepId, &State) -> Transfer<State>,
    ) -> Search<'a> {
        let first = starts.into_iter().flat_map(|it| self.successors.of(it)).copied();
        self.solve(&self.successors, first, initial, transfer)
    }

    /// Starts at `starts` themselves, and never enters code that cannot be reached.
    pub(crate) fn backwards<State: Clone + Eq + Hash>(
        &self,
        starts: impl IntoIterator<Item = StepId>,
        initial: State,
        mut transfer: impl FnMut(StepId, &State) -> Transfer<State>,
    ) -> Search<'a> {
        let dominators = self.dominators();
        self.solve(&self.predecessors, starts.into_iter(), initial, |step, state| {
            if dominators.is_reachable(step) { transfer(step, state) } else { Transfer::Stop }
        })
    }

    fn solve<State: Clone + Eq + Hash>(
        &self,
        edges: &Adjacency,
        starts: impl Iterator<Item = StepId>,
        initial: State,
        mut transfer: impl FnMut(StepId, &State) -> Transfer<State>,
    ) -> Search<'a> {
        // Each entry has the position of the one that led to it.
        let mut worklist = Vec::from_iter(starts.map(|step| (step, initial.clone(), None)));
        let mut seen: FxHashSet<_> = worklist.iter().map(|it| (it.0, it.1.clone())).collect();
        for position in 0..MAX_STATES {
            let Some((step, state, _)) = worklist.get(position) else { return Search::Exhausted };
            let step = *step;
            match transfer(step, state) {
                Transfer::Stop => {}
                Transfer::Continue(state) => {
                    let new = edges.of(step).iter().filter(|&&it| seen.insert((it, state.clone())));
                    worklist.extend(new.map(|&next| (next, state.clone(), Some(position))));
                }
                Transfer::Found => {
                    let back = successors(Some(position), |&at| worklist[at].2);
                    let mut ids = Vec::from_iter(back.map(|at| worklist[at].0));
                    ids.reverse();
                    let steps = ids.iter().map(|&id| self.step(id)).collect();
                    return Search::Found(Path { steps, ids });
                }
            }
        }
        Search::Unknown
    }
}
