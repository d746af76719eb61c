//! Code that was meant to end a subscription and does not. One rule reports it, and the others
//! keep quiet about the subscription that it leaves.

use super::subscriber::{Subscriber, TEARDOWN};
use super::wiring::{Change, Wiring};
use crate::prelude::*;

#[derive(Clone, Copy)]
pub(super) enum Mistake {
    /// `-=` with a lambda, which equals no other.
    NewLambda,
    /// `-=` with a method that is never added to the event.
    WrongHandler,
    /// `-=` on an event that the method is never added to.
    WrongEvent,
    /// `+=` where `-=` was meant.
    AddsAgain,
}

impl<'a> Subscriber<'_, 'a> {
    /// What is wrong with this wiring, and the subscription that it was to end, if one is known.
    pub(super) fn mistake(self, wiring: Wiring<'a>) -> Option<(Mistake, Option<Wiring<'a>>)> {
        match wiring.change {
            Change::Add => Some((Mistake::AddsAgain, Some(self.repeated_by(wiring)?))),
            Change::Remove if wiring.handler.is(Kind::Lambda) => {
                let twin = self.twins(wiring, Change::Add).into_iter().next();
                Some((Mistake::NewLambda, twin.or_else(|| self.left_on_event_of(wiring))))
            }
            Change::Remove => self.mismatch(wiring).map(|(mistake, left)| (mistake, Some(left))),
        }
    }

    /// Whether the subscription is a mistake itself, or is left in place by one.
    pub(super) fn has_part_in_mistake(self, subscription: Wiring<'a>) -> bool {
        let is_related = |it: &Wiring<'a>| {
            it.has_same_event(self.cx, subscription) || it.has_same_handler(self.cx, subscription)
        };
        let mut related = self.wirings_beside(subscription).into_iter().filter(is_related);
        self.mistake(subscription).is_some()
            || related.any(|it| {
                self.mistake(it).and_then(|(_, left)| left).is_some_and(|it| it.is_at(subscription))
            })
    }

    fn repeated_by(self, again: Wiring<'a>) -> Option<Wiring<'a>> {
        let twins = self.twins(again, Change::Add);
        if twins.is_empty() || !self.cx.triggers(again.node).are_among(TEARDOWN) {
            return None;
        }
        let first = twins.into_iter().find(|it| !self.cx.triggers(it.node).are_among(TEARDOWN))?;
        self.removals_of(first).is_empty().then_some(first)
    }

    fn mismatch(self, removal: Wiring<'a>) -> Option<(Mistake, Wiring<'a>)> {
        let cx = self.cx;
        let is_added = |it: Wiring<'a>| it.change == Change::Add && removal.may_undo(cx, it);
        if !removal.has_method_handler(cx) {
            return None;
        }
        let beside = self.wirings_beside(removal);
        if beside.iter().copied().any(is_added) || self.may_be_removed_elsewhere(removal) {
            return None;
        }
        let on_other_event = || {
            let mut added = beside.iter().copied().filter(|it| it.has_same_handler(cx, removal));
            added.find(|&it| self.is_left(it)).map(|it| (Mistake::WrongEvent, it))
        };
        let found = self.left_on_event_of(removal).map(|it| (Mistake::WrongHandler, it));
        let found = found.or_else(on_other_event)?;
        let method = *cx.symbol(removal.handler).members().first()?;
        let uses = cx.references(method).into_iter();
        (!uses.filter_map(|it| Wiring::with_handler(cx, it)).any(is_added)).then_some(found)
    }

    fn left_on_event_of(self, removal: Wiring<'a>) -> Option<Wiring<'a>> {
        let mut beside = self.wirings_beside(removal).into_iter();
        beside.find(|&it| it.has_same_event(self.cx, removal) && self.is_left(it))
    }

    fn is_left(self, wiring: Wiring<'a>) -> bool {
        wiring.change == Change::Add && self.removals_of(wiring).is_empty()
    }
}
