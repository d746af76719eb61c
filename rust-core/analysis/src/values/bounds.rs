//! How far an index can go, against the size of its collection.

use linesman_csharp::{Guard, GuardKind, Kind, Node, Operator, Role};
use linesman_unity::Traits;

use super::changes::Reads;
use super::ranges::Comparison;
use crate::Analyzer;
use crate::flow::{Step, Transfer};

/// `base + offset`. A constant has no base.
#[derive(Clone, Copy)]
pub struct Sum<'a> {
    pub base: Option<Node<'a>>,
    pub offset: i64,
}

/// What lets an index be as great as the size of its collection, and no greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LooseBound<'a> {
    Test(Guard<'a>),
    /// The size itself, or a clamp or a random number that is limited by it.
    Value(Node<'a>),
}

impl<'a> Analyzer<'a> {
    pub fn sum(&self, value: Node<'a>) -> Sum<'a> {
        let number = |it: Node<'a>| {
            let literal = it.is(Kind::Integer).then(|| self.constant(it))??;
            Some(i64::from(i32::try_from(literal.as_int()?).ok()?))
        };
        let term = value.right().filter(|_| value.is(Kind::Binary)).and_then(number);
        match (value.operator(), term, number(value)) {
            (.., Some(offset)) => Sum { base: None, offset },
            (Operator::Add, Some(offset), _) => Sum { base: value.left(), offset },
            (Operator::Subtract, Some(term), _) => Sum { base: value.left(), offset: -term },
            _ => Sum { base: Some(value), offset: 0 },
        }
    }

    /// The tightest bound on some path to an index, if it lets the index go one past the last item.
    /// `index` is an argument's value in an element access, or in a call such as `RemoveAt`.
    pub fn loose_bound(&self, index: Node<'a>) -> Option<LooseBound<'a>> {
        let (argument, access) = (index.parent()?, index.parent()?.parent()?);
        let dimension = access.arguments().position(|it| it == argument)?;
        let bounds = Bounds {
            cx: self,
            access,
            items: access.receiver()?,
            dimension,
            index: self.sum(index),
            minds_calls: false,
        };
        // Without the collection's size somewhere in the function, nothing ties the two together.
        let mut mentions = self.names_in(access.function()?, bounds.items.name());
        let size = mentions.find_map(|it| {
            let size = it.parent().map(|it| it.invocation().unwrap_or(it))?;
            self.measured(size).filter(|it| it.is_same_code(bounds.items)).map(|_| size)
        })?;
        // Nearly every bound is right, which shows without a look at what the calls on the way do.
        bounds.find(size).and_then(|_| Bounds { minds_calls: true, ..bounds }.find(size))
    }
}

/// An excess is how many places past the last item a bound lets the index go.
struct Bounds<'c, 'a> {
    cx: &'c Analyzer<'a>,
    access: Node<'a>,
    items: Node<'a>,
    dimension: usize,
    index: Sum<'a>,
    /// Whether a call may change the index or the size.
    minds_calls: bool,
}

impl<'a> Bounds<'_, 'a> {
    fn find(&self, size: Node<'a>) -> Option<LooseBound<'a>> {
        match self.index.base.and_then(|base| self.excess_of_value(base)) {
            Some(excess) => self.index.base.map(LooseBound::Value).filter(|_| excess == 1),
            None => self.search(size),
        }
    }

    /// Goes back from the access to where the index was set. The state is whether a bound with an
    /// excess of one has been met.
    fn search(&self, size: Node<'a>) -> Option<LooseBound<'a>> {
        let (cx, graph) = (self.cx, self.cx.graph_around(self.access)?);
        let is_loose =
            |step: Step<'a>| step.branch().is_some_and(|it| self.excess_of_test(it) == Some(1));
        let reads = |value| Reads::of(cx, value);
        let index = self.index.base.filter(|_| self.minds_calls).map(reads).unwrap_or_default();
        let size = Some(size).filter(|_| self.minds_calls).map(reads).unwrap_or_default();
        let starts = graph.extents(self.access).map(|it| it.before);
        let search = graph.backwards(starts, false, |id, &is_bounded| {
            let end = |is_faulty| if is_faulty { Transfer::Found } else { Transfer::Stop };
            match graph.step(id) {
                Step::Branch(guard) => match self.excess_of_test(guard) {
                    Some(..=0) => Transfer::Stop,
                    None if self.may_limit(guard) => Transfer::Stop,
                    excess => Transfer::Continue(is_bounded || excess == Some(1)),
                },
                Step::Write(target) if self.is_index(target) => match target.assigned_value() {
                    Some(value) if cx.constant(value).is_some() => Transfer::Stop,
                    Some(value) => end(self
                        .excess_of_value(value)
                        .map_or(is_bounded, |it| it == 1 || it > 1 && is_bounded)),
                    // A longer stride may never land on the size.
                    None => end(is_bounded
                        && target.parent().is_some_and(|it| it.operator() == Operator::Increment)),
                },
                Step::Entry => end(is_bounded),
                step if self.minds_calls
                    && (index.are_changed_by(cx, step) || self.may_grow(&size, step)) =>
                {
                    end(is_bounded)
                }
                _ => Transfer::Continue(is_bounded),
            }
        });
        let path = search.path()?;
        let test = path.steps.iter().find(|&&it| is_loose(it)).and_then(|it| it.branch());
        test.map(LooseBound::Test).or_else(|| path.end()?.assigned_value().map(LooseBound::Value))
    }

    fn is_index(&self, target: Node<'a>) -> bool {
        let is_base = |base: Node<'a>| {
            base.name() == target.name()
                && self.cx.place(base).is_some_and(|it| self.cx.is_at(target, &it))
        };
        self.index.base.is_some_and(is_base)
    }

    /// The library changes only a collection that it is given, but it knows every Transform.
    fn may_grow(&self, size: &Reads<'a>, step: Step<'a>) -> bool {
        let is_aside = |call: Node<'a>| {
            self.cx.member(call).is_some_and(|it| it.declaration().is_none())
                && !call.descendants().any(|it| it.is_same_code(self.items))
                && !self.cx.is_unity_object(self.items)
        };
        let sets_item =
            |it: Node<'a>| it.is(Kind::ElementAccess) || self.cx.has_trait(it, Traits::INDEXES);
        size.are_changed_by(self.cx, step)
            && !step.node().is_some_and(|it| is_aside(it) || sets_item(it))
    }

    /// How far a value is above the collection's size.
    fn above_size(&self, value: Node<'a>) -> Option<i64> {
        let cx = self.cx;
        let outer = cx.sum(value);
        let origin =
            cx.local_origin(outer.base.filter(|&it| !it.is(Kind::Name) || !self.is_index(it))?);
        let inner = cx.sum(origin);
        let size = inner
            .base
            .filter(|&it| cx.measured(it).is_some_and(|it| it.is_same_code(self.items)))?;
        let is_right_dimension = match size.argument(0) {
            Some(dimension) => dimension.text().parse() == Ok(self.dimension),
            None => self.access.arguments().count() == 1,
        };
        let is_current = value.contains(origin) || !self.minds_calls || {
            let reads = Reads::of(cx, size);
            !cx.steps_between(origin, self.access)?.into_iter().any(|it| self.may_grow(&reads, it))
        };
        (is_right_dimension && is_current).then_some(outer.offset + inner.offset)
    }

    fn excess_of_value(&self, value: Node<'a>) -> Option<i64> {
        let is = |name| self.cx.refers_to(value, name);
        let last = || self.above_size(value.arguments().last()?.value()?);
        let greatest = if is("UnityEngine.Mathf.Clamp") || is("System.Math.Clamp") {
            last()
        } else if is("UnityEngine.Mathf.Min") || is("System.Math.Min") {
            value.arguments().filter_map(|it| self.above_size(it.value()?)).min()
        } else if is("UnityEngine.Random.Range") || is("System.Random.Next") {
            last().map(|it| it - 1)
        } else {
            // A local's values are met at its writes.
            Some(value)
                .filter(|&it| Some(it) != self.index.base || !it.is(Kind::Name))
                .and_then(|it| self.above_size(it))
        };
        Some(greatest? + self.index.offset + 1)
    }

    fn excess_of_test(&self, guard: Guard<'a>) -> Option<i64> {
        Comparison::readings(guard.condition, guard.holds).find_map(
            |Comparison { subject, operator, bound }| {
                let subject = self.cx.sum(subject);
                let is_index = match (subject.base, self.index.base) {
                    (Some(own), Some(other)) => own.is_same_code(other),
                    (own, other) => own == other,
                };
                let slack = match operator {
                    Operator::Less if is_index => 0,
                    Operator::LessOrEqual if is_index => 1,
                    Operator::Equal if is_index && subject.base.is_none() => 1,
                    _ => return None,
                };
                Some(self.above_size(bound)? + slack + self.index.offset - subject.offset)
            },
        )
    }

    /// Whether a test that is no bound speaks of the index in a way that may keep it from the size.
    fn may_limit(&self, guard: Guard<'a>) -> bool {
        let subject = self.index.base.unwrap_or(self.items);
        let is_subject = |it: Node<'a>| it.size() == subject.size() && it.is_same_code(subject);
        // `index != current` keeps out one value, which is not the size.
        let is_idle = |it: Comparison<'a>| {
            self.cx.sum(it.subject).base.is_some_and(is_subject)
                && (it.is_lower_bound()
                    || it.operator == Operator::NotEqual
                        && self.above_size(it.bound).is_none()
                        && it.bound.size() == 1)
        };
        let is_about_item = |mention: Node<'a>| {
            let mut around = mention.ancestors().take_while(|&it| guard.condition.contains(it));
            around.any(|it| it.is(Kind::ElementAccess) || it.null_test().is_some())
        };
        let mut mentions =
            guard.condition.descendants().filter(|&it| it.role() != Role::Name && is_subject(it));
        guard.kind != GuardKind::NotNull
            && (!guard.condition.is_logical() || guard.condition.is(Kind::Prefix))
            && mentions.any(|it| !is_about_item(it))
            && !Comparison::readings(guard.condition, guard.holds).any(is_idle)
    }
}
