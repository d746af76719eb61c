//! Which steps every path to a step goes through, by the algorithm of Cooper, Harvey and Kennedy.

use std::iter::successors;

use super::graph::{ENTRY, Graph, StepId};

const NONE: StepId = StepId::MAX;

pub(super) struct Dominators {
    /// `NONE` for a step that cannot be reached.
    immediate: Vec<StepId>,
    /// For each step, the nearest branch among itself and its dominators.
    nearest_branch: Vec<StepId>,
}

impl Dominators {
    pub(super) fn of(graph: &Graph<'_>) -> Self {
        let order = postorder(graph);
        let mut rank = vec![0; graph.steps.len()];
        order.iter().enumerate().for_each(|(position, &step)| rank[step as usize] = position);
        let mut immediate = vec![NONE; graph.steps.len()];
        immediate[ENTRY as usize] = ENTRY;
        let mut is_stable = false;
        while !std::mem::replace(&mut is_stable, true) {
            for &step in order.iter().rev().skip(1) {
                let common = |mut first: StepId, mut second: StepId| {
                    while first != second {
                        let is_first_lower = rank[first as usize] < rank[second as usize];
                        let lower = if is_first_lower { &mut first } else { &mut second };
                        *lower = immediate[*lower as usize];
                    }
                    first
                };
                // Latest first, so that a join of many ways climbs the tree only once.
                let before = graph.predecessors.of(step).iter().rev().copied();
                let done = before.filter(|&it| immediate[it as usize] != NONE);
                let dominator = done.reduce(common).unwrap_or(NONE);
                is_stable &=
                    std::mem::replace(&mut immediate[step as usize], dominator) == dominator;
            }
        }
        let mut nearest_branch = vec![NONE; graph.steps.len()];
        for &step in order.iter().rev() {
            let above = nearest_branch[immediate[step as usize] as usize];
            nearest_branch[step as usize] = graph.step(step).branch().map_or(above, |_| step);
        }
        Self { immediate, nearest_branch }
    }

    pub(super) fn is_reachable(&self, step: StepId) -> bool {
        self.immediate[step as usize] != NONE
    }

    pub(super) fn dominates(&self, first: StepId, second: StepId) -> bool {
        let above = |&step: &StepId| (step != ENTRY).then(|| self.immediate[step as usize]);
        self.is_reachable(second) && successors(Some(second), above).any(|it| it == first)
    }

    /// The branches on every path to the step, nearest first.
    pub(super) fn branches(&self, step: StepId) -> impl Iterator<Item = StepId> {
        let nearest =
            |step: StepId| Some(self.nearest_branch[step as usize]).filter(|&it| it != NONE);
        successors(nearest(step), move |&branch| nearest(self.immediate[branch as usize]))
    }
}

fn postorder(graph: &Graph<'_>) -> Vec<StepId> {
    let (mut order, mut seen) = (Vec::new(), vec![false; graph.steps.len()]);
    let mut stack = vec![(ENTRY, graph.successors.of(ENTRY).iter())];
    while let Some((step, next)) = stack.last_mut() {
        match next.find(|&&it| !std::mem::replace(&mut seen[it as usize], true)) {
            Some(&unseen) => stack.push((unseen, graph.successors.of(unseen).iter())),
            None => {
                order.push(*step);
                stack.pop();
            }
        }
    }
    order
}
