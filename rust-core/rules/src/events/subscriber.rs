//! A class that listens to events, together with its parts, base classes and subclasses.

use linesman_analysis::Holder;
use linesman_csharp::{Modifiers, TypeDef};

use super::wiring::{Change, KINDS, Wiring, clearing_of};
use crate::prelude::*;

pub(super) const TEARDOWN: &[&str] = &["OnDisable", "OnDestroy"];

#[derive(Clone, Copy)]
pub(super) struct Subscriber<'c, 'a> {
    pub(super) cx: &'c Context<'a>,
    pub(super) class: TypeDef<'a>,
}

impl<'c, 'a> Subscriber<'c, 'a> {
    /// None if some of its code does not parse, since the removal may be there.
    pub(super) fn around(cx: &'c Context<'a>, node: Node<'a>) -> Option<Self> {
        let class = cx.program().enclosing_type(node)?;
        let is_whole = !class.self_and_base_classes().any(TypeDef::has_syntax_error);
        is_whole.then_some(Self { cx, class })
    }

    pub(super) fn is_component(self) -> bool {
        self.class.derives_from("UnityEngine.MonoBehaviour")
    }

    /// The related classes, without those in scripts that have none of these names.
    fn classes_mentioning(self, names: &[&str]) -> impl Iterator<Item = Node<'a>> {
        let program = self.cx.program();
        let mentions = move |class: &TypeDef<'a>| {
            let mut outlines = class.files().map(|file| &program.file(file).outline);
            outlines.any(|outline| names.iter().any(|name| outline.may_mention(name)))
        };
        let related = self.class.self_and_base_classes().chain(self.class.subtypes());
        related.filter(mentions).flat_map(TypeDef::declarations)
    }

    /// The names and member accesses that are spelt so.
    pub(super) fn mentions(self, name: &str) -> Vec<Node<'a>> {
        self.classes_mentioning(&[name]).flat_map(|it| self.cx.names_in(it, name)).collect()
    }

    /// The other wirings that may share the event or the handler of this one.
    pub(super) fn wirings_beside(self, wiring: Wiring<'a>) -> Vec<Wiring<'a>> {
        let names = [wiring.event.name(), wiring.handler.name()];
        self.wirings_naming(&names).filter(|other| !other.is_at(wiring)).collect()
    }

    /// Those in the related classes whose scripts have one of these names.
    pub(super) fn wirings_naming(self, names: &[&str]) -> impl Iterator<Item = Wiring<'a>> {
        let code = self.classes_mentioning(names).flat_map(Node::descendants);
        code.filter(|it| KINDS.contains(&it.kind())).filter_map(move |it| Wiring::of(self.cx, it))
    }

    /// The code that may end a subscription: its removals, and whatever clears the event.
    pub(super) fn removals_of(self, subscription: Wiring<'a>) -> Vec<Node<'a>> {
        let removals = self.wirings_beside(subscription).into_iter();
        let removals = removals.filter(|it| it.may_undo(self.cx, subscription)).map(|it| it.node);
        let clearings =
            self.mentions(subscription.event.name()).into_iter().filter_map(clearing_of);
        removals.chain(clearings).collect()
    }

    /// Whether the handler goes where it could be removed unseen: to a method, into a variable, or
    /// to another class's `-=`.
    pub(super) fn may_be_removed_elsewhere(self, subscription: Wiring<'a>) -> bool {
        let Some(method) = self.cx.symbol(subscription.handler).members().first().copied() else {
            return false;
        };
        let own = self.mentions(method.name());
        let is_shared = method.modifiers().intersects(Modifiers::PUBLIC | Modifiers::INTERNAL);
        let foreign = if is_shared { self.cx.references(method) } else { Vec::new() };
        let is_removal = |it| {
            Wiring::with_handler(self.cx, it).is_some_and(|it| it.may_undo(self.cx, subscription))
        };
        let is_handed_on = |it: Node<'a>| {
            it.invocation().is_none()
                && !it.is_written()
                && !self.cx.is_in_nameof(it)
                && Wiring::with_handler(self.cx, it).is_none()
        };
        own.iter().copied().any(is_handed_on)
            || foreign.into_iter().any(|it| !own.contains(&it) && is_removal(it))
    }

    /// The wirings with the same event and handler that make this change.
    pub(super) fn twins(self, wiring: Wiring<'a>, change: Change) -> Vec<Wiring<'a>> {
        let mut twins = self.wirings_beside(wiring);
        twins.retain(|it| {
            it.change == change
                && it.has_same_event(self.cx, wiring)
                && it.has_same_handler(self.cx, wiring)
        });
        twins
    }

    /// What keeps the event after this class's objects are gone.
    pub(super) fn publisher(self, event: Node<'a>) -> Option<Holder> {
        match self.cx.member(event) {
            Some(member) if member.is_static() => Some(Holder::Static),
            _ => self.cx.holder(event.receiver()?),
        }
    }
}
