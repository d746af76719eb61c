//! Calls that destroy a Unity object, and what still uses it afterwards.

use linesman_csharp::{Kind, Node, Symbol};

use super::changes::Reads;
use crate::flow::{Path, Start, Step};
use crate::summaries::MAX_FUNCTIONS;
use crate::{Analyzer, code_of};

/// A call of `Destroy` or `DestroyImmediate`, or of a method that always makes one.
#[derive(Clone, Copy, Debug)]
pub struct Destruction<'a> {
    pub call: Node<'a>,
    /// An argument or the receiver of the call. For a method of the caller's own object, it can be
    /// an expression in that method, such as a field or `gameObject`.
    pub object: Node<'a>,
    /// The engine's method, which is `call` unless that is a wrapper.
    pub engine_call: Node<'a>,
    pub is_immediate: bool,
    /// Whether it is given a time to wait.
    pub is_delayed: bool,
}

impl<'a> Destruction<'a> {
    /// The `x` of `Destroy(x)` and of `Destroy(x.gameObject)`.
    pub fn subject(self) -> Node<'a> {
        self.object.receiver().filter(|_| self.object.name() == "gameObject").unwrap_or(self.object)
    }
}

impl<'a> Analyzer<'a> {
    pub fn destruction(&self, call: Node<'a>) -> Option<Destruction<'a>> {
        self.destruction_within(call, &mut Vec::new())
    }

    fn destruction_within(
        &self,
        call: Node<'a>,
        seen: &mut Vec<Node<'a>>,
    ) -> Option<Destruction<'a>> {
        if !call.is(Kind::Invocation) {
            return None;
        }
        let is_immediate = self.refers_to(call, "UnityEngine.Object.DestroyImmediate");
        if is_immediate || self.refers_to(call, "UnityEngine.Object.Destroy") {
            let is_delayed = !is_immediate && call.argument(1).is_some();
            return Some(Destruction {
                call,
                object: call.argument(0)?,
                engine_call: call,
                is_immediate,
                is_delayed,
            });
        }
        let is_statement =
            call.parent().is_some_and(|it| it.is(Kind::ExpressionStatement) || it.is_function());
        let wrapper = is_statement.then(|| self.callee(call))??;
        let outline = &self.program().file(wrapper.file()).outline;
        let may_destroy = outline.may_mention("Destroy") || outline.may_mention("DestroyImmediate");
        if !may_destroy || seen.contains(&wrapper) || seen.len() > MAX_FUNCTIONS {
            return None;
        }
        seen.push(wrapper);
        let inner =
            Vec::from_iter(code_of(wrapper).filter_map(|it| self.destruction_within(it, seen)));
        inner.iter().find_map(|&first| {
            let place = self.place(first.subject())?;
            let same = Vec::from_iter(inner.iter().filter(|it| self.is_at(it.subject(), &place)));
            let is_gone = |step: Step<'a>| match step {
                Step::Branch(guard) => self.nullness(guard, &place) == Some(true),
                step => same.iter().any(|it| step == Step::Run(it.call)),
            };
            let is_replaced = self.names_in(wrapper, place.name()).any(Node::is_written);
            (!is_replaced && self.always_reaches(Start::Entry(wrapper), is_gone, Step::is_pause))
                .then_some(())?;
            let receiver =
                call.receiver().filter(|it| !matches!(it.kind(), Kind::This | Kind::Base));
            let object = match (place.local(), receiver) {
                (Some(local), _) => {
                    self.bindings(call, wrapper).into_iter().find(|it| it.1 == local)?.0
                }
                _ if !place.is_member() => return None,
                (None, Some(receiver)) if !place.is_static() => {
                    let is_whole = matches!(place.name(), "" | "gameObject")
                        && first.subject().receiver().is_none();
                    Some(receiver)
                        .filter(|&it| is_whole && !matches!(self.symbol(it), Symbol::Type(_)))?
                }
                _ => first.object,
            };
            let (is_immediate, is_delayed) =
                (same.iter().all(|it| it.is_immediate), same.iter().any(|it| it.is_delayed));
            Some(Destruction { call, object, is_immediate, is_delayed, ..first })
        })
    }

    /// A path to an expression on the destroyed object for which `is_use` holds, on which the object
    /// is gone and has been neither replaced nor tested. After `Destroy`, a frame has to pass first.
    pub fn use_after_destruction(
        &self,
        destruction: Destruction<'a>,
        is_use: impl Fn(Node<'a>) -> bool,
    ) -> Option<Path<'a>> {
        let (subject, call) = (destruction.subject(), destruction.call);
        let place = self.place(subject).filter(|_| !destruction.is_delayed)?;
        let is_subject = |it: Node<'a>| self.is_at(it, &place);
        self.names_in(call.function()?, place.name()).find(|&it| !call.contains(it))?;
        let reads = Reads::of(self, subject);
        let is_safe = |step: Step<'a>| match step {
            Step::Branch(guard) => guard.condition.descendants().any(is_subject),
            step => !step.is_pause() && reads.are_changed_by(self, step),
        };
        let uses_it = |step: Step<'a>| {
            step.node().is_some_and(|it| it.receiver().is_some_and(is_subject) && is_use(it))
        };
        if destruction.is_immediate {
            return self.path_after(call, uses_it, is_safe);
        }
        let pause = self.path_after(call, Step::is_pause, is_safe)?;
        let rest = self.path_after(pause.end()?, uses_it, is_safe)?;
        Some(Path {
            steps: [pause.steps, rest.steps].concat(),
            ids: [pause.ids, rest.ids].concat(),
        })
    }
}
