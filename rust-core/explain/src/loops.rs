//! What changed a collection during its own `foreach`.

use linesman_csharp::{Kind, Member, Node};
use linesman_reports::cut_short;
use linesman_schema::{Cause, CauseKind};

use crate::code::line_of;
use crate::graph::Graph;

const CHANGERS: [&str; 12] = [
    "Add",
    "AddRange",
    "Insert",
    "Remove",
    "RemoveAt",
    "RemoveAll",
    "Clear",
    "Sort",
    "Enqueue",
    "Dequeue",
    "Push",
    "Pop",
];

pub(crate) fn refine(cause: &mut Cause, graph: &Graph<'_>) {
    let place = cause.place.as_ref().filter(|_| cause.kind == CauseKind::CollectionModified);
    let statement = place.and_then(|place| graph.code.statement_at(place));
    let found = statement.and_then(|statement| change_in(statement, graph));
    if let Some(change) = found {
        cause.explanation = format!(
            "{change} while this `foreach` is reading it. Loop over a copy, or make the changes after the loop."
        );
    }
}

/// In the loop's body, or in a method that the body calls.
fn change_in<'a>(statement: Node<'a>, graph: &Graph<'a>) -> Option<String> {
    let foreach = statement.self_and_ancestors().find(|it| it.is(Kind::Foreach))?;
    let source = foreach.value()?;
    let collection =
        if ["Keys", "Values"].contains(&source.name()) { source.receiver()? } else { source };
    let changes_it = |node: &Node<'a>| {
        node.is(Kind::Invocation)
            && CHANGERS.contains(&node.name())
            && node.receiver().is_some_and(|it| graph.semantics.is_same_variable(it, collection))
    };
    let body = foreach.body()?;
    let called =
        body.descendants().flat_map(|node| graph.used_at(node)).filter_map(Member::function);
    let change = body.descendants().chain(called.flat_map(Node::descendants)).find(changes_it)?;
    let (name, line) = (cut_short(collection.name(), 60), line_of(change));
    let place = match graph.code.program().enclosing_member(change) {
        Some(member) if !body.contains(change) => format!("in `{member}`"),
        _ => format!("on line {line}"),
    };
    Some(format!("`{}` {place} changes `{name}`", change.name()))
}
