//! Constant strings that wrappers pass on to the library, as `Spawn("Bat")` may to `Resources.Load`.

use std::sync::Arc;

use linesman_csharp::{Kind, Node, NodeId, Operator};

use crate::{Analyzer, EdgeKind, Follow, Memo, Use, UseKind};

pub struct PassedString<'a> {
    /// The argument of the wrapper.
    pub given: Node<'a>,
    /// The argument of the library's method.
    pub passed: Node<'a>,
    /// With what the wrappers join to it.
    pub text: String,
}

/// For a parameter: each argument that it becomes, with the text before and after it.
pub(crate) type Passages = Memo<NodeId, Arc<[(NodeId, String, String)]>>;

impl<'a> Analyzer<'a> {
    /// What the library gets of the constant strings that this call gives to a method with source.
    pub fn strings_passed_by(&self, call: Node<'a>) -> Vec<PassedString<'a>> {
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
            let value = self.known_value(given);
            let Some(text) = value.as_ref().and_then(|it| it.as_str()) else { continue };
            for (passed, before, after) in self.passages(parameter).iter() {
                let text = format!("{before}{text}{after}");
                let passed = self.program().node(*passed);
                strings.extend(passed.map(|passed| PassedString { given, passed, text }));
            }
        }
        strings
    }

    fn passages(&self, parameter: Node<'a>) -> Arc<[(NodeId, String, String)]> {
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
            arguments.filter_map(|it| self.passage(&it)).collect()
        })
    }

    /// None if the text is not known, or if a test of it decides whether it gets there.
    fn passage(&self, used: &Use<'a>) -> Option<(NodeId, String, String)> {
        let way = [&used.via[..], &[used.node]].concat();
        let (mut before, mut after) = (String::new(), String::new());
        for pair in
            way.windows(2).filter(|pair| is_sum(pair[1]) && pair[0].parent() == Some(pair[1]))
        {
            let other = self.known_value(pair[1].children().find(|&it| it != pair[0])?)?;
            match pair[1].left() == Some(pair[0]) {
                true => after.push_str(other.as_str()?),
                false => before.insert_str(0, other.as_str()?),
            }
        }
        let is_tested = |mention: &Node<'a>| {
            let guards = self.guards(*mention).into_iter().filter(|it| it.null_test().is_none());
            let mut conditions = guards.map(|guard| guard.condition);
            conditions.any(|it| self.names_in(it, mention.name()).next().is_some())
        };
        let mut mentions = way.iter().filter(|it| it.is(Kind::Name));
        (!mentions.any(is_tested)).then(|| (used.node.id(), before, after))
    }
}

fn is_sum(node: Node<'_>) -> bool {
    node.is(Kind::Binary) && node.operator() == Operator::Add
}
