//! Which of an object's own messages run a piece of its code.

use std::cell::Cell;

use linesman_csharp::{Guard, Kind, Node};
use linesman_unity::{Message, Timing};

use crate::{Analyzer, EdgeKind, is_on_self};

pub struct Triggers<'a> {
    messages: Vec<&'a Message>,
    /// Whether anything else may run it.
    has_other: bool,
    /// Whether a condition, other than that something exists, stands in the way.
    pub is_conditional: bool,
}

impl<'a> Triggers<'a> {
    /// Whether some of these messages run it, and nothing else does.
    pub fn are_among(&self, names: &[&str]) -> bool {
        self.are(|message| names.contains(&message.name.as_str()))
    }

    pub fn are_all(&self, timing: Timing) -> bool {
        self.are(|message| message.timing == timing)
    }

    fn are(&self, is_wanted: impl Fn(&Message) -> bool) -> bool {
        !self.has_other && !self.messages.is_empty() && self.messages.iter().all(|it| is_wanted(it))
    }

    pub fn include(&self, name: &str) -> bool {
        self.names().any(|it| it == name)
    }

    /// The nearest first.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.messages.iter().map(|message| message.name.as_str())
    }
}

impl<'a> Analyzer<'a> {
    pub fn triggers(&self, node: Node<'a>) -> Triggers<'a> {
        let (has_other, is_conditional) = (Cell::new(false), Cell::new(false));
        let is_open = |site: Node<'a>| {
            let is_own = site == node || is_on_self(site);
            has_other.set(has_other.get() || !is_own);
            is_conditional.set(is_conditional.get() || is_own && self.is_conditional(site));
            is_own
        };
        let functions = self.functions_reaching(node, EdgeKind::PLAIN, is_open);
        let is_only_called = |it: Node<'a>| {
            it.is(Kind::Method) && self.all_calls_to(it).is_some_and(|calls| !calls.is_empty())
        };
        let is_explained = |&it: &Node<'a>| self.message_of(it).is_some() || is_only_called(it);
        Triggers {
            messages: functions.iter().filter_map(|&it| self.message_of(it)).collect(),
            has_other: has_other.get() || !functions.iter().all(is_explained),
            is_conditional: is_conditional.get(),
        }
    }

    /// Whether a condition in its function, other than that something exists, stands in its way.
    pub fn is_conditional(&self, node: Node<'a>) -> bool {
        let tests_existence = |it: Guard<'a>| self.null_outcome(it).is_some_and(|it| !it.is_null);
        !self.guards(node).into_iter().all(tests_existence)
    }
}
