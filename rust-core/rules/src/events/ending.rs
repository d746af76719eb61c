//! Where a subscriber's life ends, and where it takes its other handlers off.

use super::subscriber::Subscriber;
use super::wiring::{Change, Wiring};
use crate::prelude::*;

/// The callbacks of the networking packages that come in pairs.
const NETWORK_PAIRS: &[(&str, &str)] = &[
    ("OnNetworkSpawn", "OnNetworkDespawn"),
    ("OnStartClient", "OnStopClient"),
    ("OnStartServer", "OnStopServer"),
    ("OnStartNetwork", "OnStopNetwork"),
];

impl<'a> Subscriber<'_, 'a> {
    /// A quick test, which spares searching the many plain classes that never clean up.
    pub(super) fn may_have_end(self) -> bool {
        let removes =
            |it: Node<'a>| it.text().contains("-=") || it.text().contains("RemoveListener");
        self.class.derives_from("UnityEngine.Object")
            || self.class.members_named("Dispose").next().is_some()
            || self.class.declarations().any(removes)
    }

    /// The method that should end a subscription. None for a class with no visible end.
    pub(super) fn teardown_for(
        self,
        subscription: Wiring<'a>,
        precedent: Option<Node<'a>>,
    ) -> Option<&'a str> {
        let method = precedent
            .and_then(Node::function)
            .filter(|it| it.is(Kind::Method) && it.parameters().next().is_none());
        if !self.class.derives_from("UnityEngine.Object") {
            let disposal = || self.class.members_named("Dispose").next().map(|it| it.name());
            return method.map(Node::name).or_else(disposal);
        }
        let setup = subscription.node.member_declaration().map_or("", Node::name);
        let mut pairs = NETWORK_PAIRS.iter().filter(|(start, _)| *start == setup);
        let paired = pairs.find(|(_, end)| self.class.all_members_named(end).next().is_some());
        Some(match paired {
            Some((_, end)) => end,
            None if self.cx.triggers(subscription.node).include("OnEnable") => "OnDisable",
            None => "OnDestroy",
        })
    }

    /// The removal, in another method, of a handler that is added beside this one to the same
    /// publisher. It shows that the author expects to be outlived.
    pub(super) fn precedent(self, subscription: Wiring<'a>) -> Option<Node<'a>> {
        let cx = self.cx;
        let static_owner =
            |it: Wiring<'a>| Some(cx.member(it.event).filter(|it| it.is_static())?.owner());
        let has_same_publisher =
            |other: Wiring<'a>| match (other.event.receiver(), subscription.event.receiver()) {
                _ if static_owner(other).is_some() => {
                    static_owner(other) == static_owner(subscription)
                }
                (Some(theirs), Some(ours)) => cx.is_same_variable(theirs, ours),
                _ => false,
            };
        let statements = subscription.node.statement()?.parent()?.statements();
        let beside = statements.filter_map(|it| Wiring::of(cx, it.value()?));
        let others = beside.filter(|&it| {
            it.change == Change::Add && !it.is_at(subscription) && has_same_publisher(it)
        });
        let mut removals = self.removals_of_any(others.collect()).into_iter();
        removals.find(|it| it.member_declaration() != subscription.node.member_declaration())
    }

    fn removals_of_any(self, subscriptions: Vec<Wiring<'a>>) -> Vec<Node<'a>> {
        let undoes =
            |removal: &Wiring<'a>| subscriptions.iter().any(|&it| removal.may_undo(self.cx, it));
        let names = Vec::from_iter(subscriptions.iter().map(|it| it.event.name()));
        self.wirings_naming(&names).filter(undoes).map(|it| it.node).collect()
    }

    /// Whether the subscriber makes the publisher, or finds it among its own parts.
    pub(super) fn owns_publisher(self, event: Node<'a>) -> bool {
        let is_new = |it: Node<'a>| {
            it.is(Kind::New) || self.cx.refers_to(it, "UnityEngine.Object.Instantiate")
        };
        let root = std::iter::successors(event.receiver(), |it| it.receiver()).last();
        root.is_none_or(|it| self.cx.is_own_part(it) || self.cx.sole_origin(it).is_some_and(is_new))
    }
}
