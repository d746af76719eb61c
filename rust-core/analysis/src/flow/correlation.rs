//! Tests that a function makes more than once, or of a flag that it sets. A path on which they
//! disagree cannot be taken.

use linesman_csharp::{Guard, GuardKind, Kind, Node, Operator, Symbol};
use rustc_hash::FxHashMap;

use super::graph::{Graph, Step, StepId};
use crate::Analyzer;

/// A test in one spelling, such as `a < b` for `b > a` and for `a >= b`.
type Predicate<'a> = (&'a str, Operator, &'a str);

/// What a path has settled: one bit for each predicate.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Outcomes {
    known: u64,
    held: u64,
}

#[derive(Clone, Copy, Default)]
struct Effect {
    forgets: u64,
    /// The predicate that the step tests or settles.
    sets: u64,
    holds: bool,
}

/// For each step, what it does to the outcomes.
pub(super) struct Correlations(Vec<Effect>);

impl Correlations {
    pub(super) fn of<'a>(cx: &Analyzer<'a>, graph: &Graph<'a>) -> Self {
        let stated = Vec::from_iter(graph.steps.iter().map(|&step| statement(step)));
        let mut sites: FxHashMap<Predicate<'a>, Vec<usize>> = FxHashMap::default();
        for (step, statement) in stated.iter().enumerate() {
            statement
                .iter()
                .for_each(|&(predicate, _)| sites.entry(predicate).or_default().push(step));
        }
        // One test is two branches.
        let mut sites = Vec::from_iter(sites.into_values().filter(|it| it.len() > 2));
        sites.sort_unstable();
        let mut effects = vec![Effect::default(); graph.steps.len()];
        let tested = sites.iter().filter_map(|sites| {
            Some((sites, sites.iter().rev().find_map(|&it| graph.steps[it].branch())?.condition))
        });
        for ((sites, last_test), bit) in tested.zip((0..u64::BITS).map(|it| 1 << it)) {
            let names = Vec::from_iter(last_test.descendants().filter(|it| it.is(Kind::Name)));
            let is_local = names.iter().all(|&it| matches!(cx.symbol(it), Symbol::Local(_)));
            // Forgetting what no later test needs keeps the states few.
            let last = last_test.loops().last().or(last_test.statement()).unwrap_or(last_test);
            let end = graph.extents(last).map(|it| it.after as usize).max().unwrap_or(0);
            for (id, (step, effect)) in graph.steps.iter().zip(&mut effects).enumerate() {
                let is_outdated = match *step {
                    Step::Write(target) => names.iter().any(|it| it.name() == target.name()),
                    step => !is_local && (step.is_pause() || matches!(step, Step::Loop(_))),
                };
                effect.forgets |= if is_outdated || id > end { bit } else { 0 };
            }
            for &site in sites {
                let holds = stated[site].is_some_and(|(_, holds)| holds);
                effects[site] = Effect { sets: bit, holds, ..effects[site] };
            }
        }
        Self(effects)
    }

    /// None if the step contradicts what is settled.
    pub(super) fn after(&self, step: StepId, outcomes: Outcomes) -> Option<Outcomes> {
        let Effect { forgets, sets, holds } = self.0[step as usize];
        let (known, held) = (outcomes.known & !forgets, outcomes.held & !forgets);
        let value = if holds { sets } else { 0 };
        (known & sets == 0 || held & sets == value)
            .then_some(Outcomes { known: known | sets, held: held | value })
    }
}

/// What a branch, or the assignment of a constant, says.
fn statement(step: Step<'_>) -> Option<(Predicate<'_>, bool)> {
    match step {
        Step::Branch(guard) => tested(guard),
        Step::Write(target) => {
            let name = if target.is(Kind::Declarator) { target.name() } else { target.text() };
            let value = target.assigned_value()?;
            match value.kind() {
                Kind::Bool => Some(((name, Operator::None, ""), value.text() == "true")),
                Kind::Null => Some(((name, Operator::Equal, "null"), true)),
                Kind::New | Kind::NewArray => Some(((name, Operator::Equal, "null"), false)),
                Kind::Integer => Some(((name, Operator::Equal, value.text()), true)),
                _ => None,
            }
        }
        _ => None,
    }
}

fn tested(guard: Guard<'_>) -> Option<(Predicate<'_>, bool)> {
    let Guard { condition, holds, .. } = guard;
    if guard.kind == GuardKind::Case || condition.is_logical() {
        return None;
    }
    if let Some(test) = guard.null_test() {
        return Some(((test.subject.text(), Operator::Equal, "null"), test.is_null));
    }
    let [left, right] = [condition.left(), condition.right()].map(|it| it.map_or("", Node::text));
    Some(match condition.operator() {
        Operator::Equal => ((left, Operator::Equal, right), holds),
        Operator::NotEqual => ((left, Operator::Equal, right), !holds),
        Operator::Less => ((left, Operator::Less, right), holds),
        Operator::GreaterOrEqual => ((left, Operator::Less, right), !holds),
        Operator::Greater => ((right, Operator::Less, left), holds),
        Operator::LessOrEqual => ((right, Operator::Less, left), !holds),
        _ => ((condition.text(), Operator::None, ""), holds),
    })
}
