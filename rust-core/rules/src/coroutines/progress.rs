//! Passes of a loop that change nothing the loop tests, and so repeat for ever within a frame.

use linesman_analysis::Step;
use linesman_csharp::{Member, MemberKind, Modifiers};
use linesman_unity::Traits;

use super::routine::may_yield_at;
use crate::prelude::*;

pub(super) struct IdlePasses<'c, 'a> {
    cx: &'c Context<'a>,
    looping: Node<'a>,
    /// The names that the loop's conditions read, directly or through its own locals.
    inputs: Vec<Node<'a>>,
    /// Whether the inputs are out of the reach of any method that the loop calls.
    is_sealed: bool,
}

impl<'c, 'a> IdlePasses<'c, 'a> {
    pub(super) fn of(cx: &'c Context<'a>, looping: Node<'a>) -> Self {
        let is_source = |it: &Node<'a>| {
            let is_given = |it: Node<'a>| matches!(it.kind(), Kind::Declarator | Kind::Foreach);
            it.role() == Role::Condition
                || it.role() == Role::Value && it.parent().is_some_and(is_given)
        };
        let sources = looping.own_descendants().filter(is_source).flat_map(Node::descendants);
        let inputs: Vec<_> = sources.filter(|it| it.is(Kind::Name)).collect();
        let is_sealed = inputs.iter().all(|&input| is_out_of_reach(cx, input));
        Self { cx, looping, inputs, is_sealed }
    }

    /// Such a pass that does not go through a step that is `excluded`.
    pub(super) fn pass(&self, excluded: impl Fn(Step<'a>) -> bool) -> Option<Vec<Step<'a>>> {
        self.path_to(Step::Loop(self.looping), excluded)
    }

    /// The start of such a pass, as far as `goal`.
    pub(super) fn path_to(
        &self,
        goal: Step<'a>,
        excluded: impl Fn(Step<'a>) -> bool,
    ) -> Option<Vec<Step<'a>>> {
        let blocked = |step| excluded(step) || !self.is_idle(step);
        let path = self.cx.path_after(self.looping, |step| step == goal, blocked)?;
        // Two tests of one variable may between them leave no way through.
        let mut tested = Vec::new();
        let has_repeat = path.branches().any(|guard| {
            let names = guard.condition.descendants().filter(|it| it.is(Kind::Name));
            let variables = names.filter(|&it| !matches!(self.cx.symbol(it), Symbol::Type(_)));
            let variables = Vec::from_iter(variables.map(Node::name));
            let is_repeat = variables.iter().any(|name| tested.contains(name));
            tested.extend(variables);
            is_repeat
        });
        (!has_repeat).then_some(path.steps)
    }

    fn is_idle(&self, step: Step<'a>) -> bool {
        let cx = self.cx;
        match step {
            _ if step.is_pause() => false,
            Step::Loop(inner) => inner == self.looping || inner.is(Kind::Foreach),
            // A `switch` may cover every value, and a `catch` is entered only by chance.
            Step::Enter(code) => {
                self.looping.contains(code)
                    && code != self.looping
                    && !code.is(Kind::Switch)
                    && may_yield_at(code)
            }
            Step::Branch(guard) => cx.constant(guard.condition).is_none(),
            Step::Write(target) => {
                let is_input =
                    |name: Node<'a>| self.inputs.iter().any(|it| it.name() == name.name());
                matches!(target.kind(), Kind::Declarator | Kind::Foreach)
                    || (self.is_sealed || matches!(cx.symbol(target), Symbol::Local(_)))
                        && !target.descendants().filter(|it| it.is(Kind::Name)).any(is_input)
            }
            Step::Run(node) => match node.kind() {
                Kind::Invocation | Kind::New => {
                    self.is_sealed || cx.has_trait(node, Traits::LOGS) || self.is_inert(node)
                }
                _ => node
                    .name_node()
                    .filter(|it| self.inputs.contains(it))
                    .is_none_or(|_| self.is_steady(node)),
            },
            Step::Join => true,
            Step::Entry | Step::Catch(_) | Step::Return | Step::Throw => false,
        }
    }

    /// Whether a call of the library changes nothing, and gives one answer throughout a frame.
    fn is_inert(&self, call: Node<'a>) -> bool {
        self.cx
            .used_member(call)
            .is_some_and(|it| it.declaration().is_none() && !self.is_restless(it))
            && self.cx.is_pure(call)
    }

    /// Whether a name keeps its value while no code of the game runs.
    fn is_steady(&self, name: Node<'a>) -> bool {
        let member = match self.cx.symbol(name) {
            Symbol::Member(member) => member,
            Symbol::Local(local) => return !is_set_from_afar(self.cx, local),
            symbol => return symbol != Symbol::Unknown,
        };
        let owner = member.owner();
        match (member.kind(), member.declaration()) {
            (MemberKind::Method, _) => true,
            (_, Some(_)) => {
                self.cx.storage(name).is_some() && !member.modifiers().contains(Modifiers::VOLATILE)
            }
            (_, None) if owner.namespace() == "UnityEngine" => !self.is_restless(member),
            (_, None) => {
                matches!(member.name(), "Count" | "Length")
                    && !owner.namespace().ends_with("Concurrent")
            }
        }
    }

    fn is_restless(&self, member: Member<'a>) -> bool {
        let project = self.cx.project;
        let inherited =
            member.owner().self_and_base_classes().filter_map(|it| project.type_facts(it));
        !member.owner().namespace().starts_with("UnityEngine") && !member.owner().is("System.Math")
            || inherited
                .map(|it| it.traits)
                .chain([project.traits(member)])
                .any(|it| it.contains(Traits::RESTLESS))
    }
}

/// A lambda that sets a local may be running on another thread.
fn is_set_from_afar<'a>(cx: &Context<'a>, local: Node<'a>) -> bool {
    cx.local_uses(local).into_iter().any(|it| it.is_written() && it.function() != local.function())
}

/// Whether the name is of a plain local value, a constant or the frame's clock.
fn is_out_of_reach<'a>(cx: &Context<'a>, name: Node<'a>) -> bool {
    match cx.symbol(name) {
        Symbol::Local(local) => cx.type_of(name).is_value_type() && !is_set_from_afar(cx, local),
        Symbol::Member(member) => {
            member.owner().is("UnityEngine.Time") || cx.constant(name).is_some()
        }
        symbol => matches!(symbol, Symbol::Type(_)),
    }
}
