//! What code changes.

use std::sync::Arc;

use linesman_csharp::{Kind, Member, MemberId, MemberKind, Node, Symbol};
use linesman_unity::Traits;

use super::MAX_FUNCTIONS;
use crate::library::is_use;
use crate::{Analyzer, EdgeKind, code_of, is_pause};

#[derive(Clone, Default)]
pub(crate) struct Effects {
    /// Fields and automatic properties with source.
    pub(crate) writes: Vec<MemberId>,
    /// It changes a collection's items, the engine's objects, files or the like.
    pub(crate) changes_library_state: bool,
    /// It may run any of the project's code.
    pub(crate) is_unknown: bool,
    /// It reads a clock or draws a random number.
    pub(crate) varies: bool,
}

impl Effects {
    pub(crate) fn is_empty(&self) -> bool {
        self.writes.is_empty() && !self.changes_library_state && !self.is_unknown
    }

    fn add(&mut self, other: &Self) {
        self.writes.extend(&other.writes);
        self.changes_library_state |= other.changes_library_state;
        self.is_unknown |= other.is_unknown;
        self.varies |= other.varies;
    }

    /// Adds what one node does itself, apart from its operands, and gives the functions it runs.
    fn add_node<'a>(&mut self, cx: &Analyzer<'a>, node: Node<'a>) -> Vec<Node<'a>> {
        let is_call =
            matches!(node.kind(), Kind::Invocation | Kind::New | Kind::ConstructorInitializer);
        if !is_call && !is_use(node) && !node.is(Kind::ElementAccess) || node.invocation().is_some()
        {
            return Vec::new();
        }
        let mut callees =
            Vec::from_iter(cx.calls_at(node, EdgeKind::PLAIN).iter().map(|it| it.callee));
        self.varies |= cx.has_trait(node, Traits::VARIES);
        if node.is_written() || cx.has_trait(node, Traits::MUTATES) {
            let changed = [node].into_iter().chain(cx.structs_around(node));
            self.writes.extend(changed.filter_map(|it| cx.storage(it)).map(|it| it.id()));
        }
        if !callees.is_empty() || !is_call && !node.is_written() || node.name() == "nameof" {
            return callees;
        }
        let symbol = cx.symbol(node);
        let is_local = |it: Node<'a>| matches!(cx.symbol(it), Symbol::Local(_));
        let is_in_local = || cx.structs_around(node).any(is_local) && !node.is(Kind::ElementAccess);
        let traits = symbol.members().iter().map(|&it| cx.project.traits(it));
        let traits = traits.reduce(Traits::union).unwrap_or_default();
        match symbol.members().first() {
            _ if !is_call && (is_local(node) || is_in_local() || cx.storage(node).is_some()) => {}
            // Its constructor is the one that the compiler supplies.
            _ if node.is(Kind::New)
                && cx.type_of(node).definition().is_some_and(|it| it.assembly().is_some()) => {}
            None if node.receiver().is_some_and(|it| cx.type_of(it).as_array().is_some())
                && !is_call =>
            {
                self.changes_library_state = true;
            }
            Some(member) if member.declaration().is_none() => {
                let is_reader = is_call && traits.contains(Traits::PURE) && !member.ty().is("void")
                    || traits.contains(Traits::LOGS)
                    || member.kind() == MemberKind::Constructor
                        && !member.owner().derives_from("UnityEngine.Object");
                self.changes_library_state |= !is_reader || traits.contains(Traits::MUTATES);
                self.is_unknown |= member.owner().derives_from("System.Delegate")
                    && !node.is(Kind::New)
                    || traits.intersects(Traits::RUNS_SCRIPTS | Traits::CALLS_BY_NAME);
                for value in node.arguments().filter_map(Node::value) {
                    callees.extend(Some(value).filter(|it| it.is(Kind::Lambda)));
                    let is_method = |it: &Member<'a>| it.kind() == MemberKind::Method;
                    self.is_unknown |= !value.is(Kind::Invocation)
                        && cx.symbol(value).members().iter().any(is_method);
                }
            }
            _ => self.is_unknown = true,
        }
        callees
    }
}

impl<'a> Analyzer<'a> {
    /// What evaluating or writing this node changes, apart from its operands and from locals.
    pub(crate) fn effects_at(&self, node: Node<'a>) -> Effects {
        let mut effects = Effects::default();
        for callee in effects.add_node(self, node) {
            effects.add(&self.effects_of(callee));
        }
        effects
    }

    /// The least fixed point: what the function and all that it can reach do themselves.
    fn effects_of(&self, function: Node<'a>) -> Arc<Effects> {
        self.analysis.summaries.effects.get_or_insert_with(function.id(), || {
            let (mut effects, mut functions) = (Effects::default(), vec![function]);
            let mut position = 0;
            while let Some(&next) = functions.get(position).filter(|_| !effects.is_unknown) {
                for node in code_of(next) {
                    for callee in effects.add_node(self, node) {
                        functions.extend(Some(callee).filter(|it| !functions.contains(it)));
                    }
                    // A coroutine that waits goes on later, behind its caller's back.
                    effects.changes_library_state |= is_pause(node);
                }
                position += 1;
                effects.is_unknown |= functions.len() > MAX_FUNCTIONS;
            }
            effects.writes.sort_unstable();
            effects.writes.dedup();
            Arc::new(effects)
        })
    }
}
