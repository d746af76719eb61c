//! Constant strings that wrappers pass on to the library, as `Spawn("Bat")` may to `Resources.Load`.

use std::sync::Arc;

use linesman_csharp::{Kind, Node, NodeId, Operator};

use crate::{Analyzer, EdgeKind, Follow, Memo, UseKind};

pub struct PassedString<'a> {
    /// The argument of the wrapper.
    pub given: Node<'a>,
    /// The argument of the library's method.
    pub passed: Node<'a>,
    /// With what the wrappers join to it.
    pub text: String,
}

/// For a parameter: the way to each argument that it becomes.
pub(crate) type Passages = Memo<NodeId, Arc<[Vec<NodeId>]>>;

impl<'a> Analyzer<'a> {
    /// What the library gets of the constant strings that this call gives to a method with source,
    /// in the arguments that are wanted.
    pub fn strings_passed_by(
        &self,
        call: Node<'a>,
        is_wanted: impl Fn(Node<'a>) -> bool,
    ) -> Vec<PassedString<'a>> {
        let may_be_text =
            |it: Node<'a>| it.is(Kind::String) || self.program().may_be_string_constant(it.name());
        if !call.arguments().filter_map(Node::value).any(may_be_text) {
            return Vec::new();
        }
        // Of several implementations, each may take the name in its own way.
        let mut callees = self.calls_at(call, EdgeKind::PLAIN).into_iter().map(|edge| edge.callee);
        let Some(callee) = callees.next().filter(|_| callees.next().is_none()) else {
            return Vec::new();
        };
        let mut strings = Vec::new();
        for (given, parameter) in
            self.bindings(call, callee).into_iter().filter(|it| may_be_text(it.0))
        {
            for way in self.passages(parameter).iter() {
                let node = |&id| self.program().node(id);
                let Some(passed) = way.last().and_then(node).filter(|&it| is_wanted(it)) else {
                    continue;
                };
                let text = self.text_along(given, &Vec::from_iter(way.iter().filter_map(node)));
                strings.extend(text.map(|text| PassedString { given, passed, text }));
            }
        }
        strings
    }

    fn passages(&self, parameter: Node<'a>) -> Arc<[Vec<NodeId>]> {
        self.analysis.passages.get_or_insert_with(parameter.id(), || {
            let follow = |value: Node<'a>| match value.parent() {
                Some(sum) if is_sum(sum) => Follow::Into(vec![sum]),
                _ if value.assigned_to().is_some_and(|it| self.storage(it).is_some()) => {
                    Follow::Stop
                }
                _ => Follow::On,
            };
            let uses = self.trace_uses(parameter, follow).into_iter();
            let arguments = uses.filter(|it| matches!(it.kind, UseKind::Argument(_)));
            arguments
                .map(|it| it.via.into_iter().chain([it.node]).map(Node::id).collect())
                .collect()
        })
    }

    /// None if the text is not known, or if a test of it decides whether it gets there.
    fn text_along(&self, given: Node<'a>, way: &[Node<'a>]) -> Option<String> {
        let mut text = self.known_value(given)?.as_str()?.to_owned();
        for pair in
            way.windows(2).filter(|pair| is_sum(pair[1]) && pair[0].parent() == Some(pair[1]))
        {
            let other = self.known_value(pair[1].children().find(|&it| it != pair[0])?)?;
            match pair[1].left() == Some(pair[0]) {
                true => text.push_str(other.as_str()?),
                false => text.insert_str(0, other.as_str()?),
            }
        }
        let is_tested = |mention: &Node<'a>| {
            let guards = self.guards(*mention).into_iter().filter(|it| it.null_test().is_none());
            let mut conditions = guards.map(|guard| guard.condition);
            conditions.any(|it| self.names_in(it, mention.name()).next().is_some())
        };
        let mut mentions = way.iter().filter(|it| it.is(Kind::Name));
        (!mentions.any(is_tested)).then_some(text)
    }
}

fn is_sum(node: Node<'_>) -> bool {
    node.is(Kind::Binary) && node.operator() == Operator::Add
}
