//! How often a node is reached, each time that the function or loop around it runs.

use linesman_csharp::{Guard, Kind, Node, NodeId, Operator, Role};
use linesman_unity::Traits;

use super::conditions::Reading;
use crate::Analyzer;

/// From the least often to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pace {
    /// Once, now and then, on an error, or never in a release player.
    Rare,
    /// Under this condition, which may hold always or hardly ever.
    Conditional(NodeId),
    Steady,
}

pub(super) fn pace_within(reading: &Reading<'_, '_>) -> Pace {
    let Reading { cx, node, scope, .. } = *reading;
    let around = || node.self_and_ancestors().take_while(move |&it| it != scope);
    let mut guards = cx.guards(node);
    guards.retain(|guard| scope.contains(guard.owner) && guard.owner != scope);
    let of_guards = guards.iter().map(|&guard| reading.guard(guard));
    let of_loops = node.loops().filter(|it| it.is(Kind::Foreach) && scope.contains(*it));
    let of_loops = of_loops.filter_map(Node::value).map(|source| reading.source(source));
    let of_exits = around().flat_map(|it| nested_exits(it, &guards));
    let of_exits = of_exits.map(|exit| pace_past(reading, exit));
    let mut slowest = Pace::Steady;
    for pace in of_guards.chain(of_loops).chain(of_exits) {
        if pace == Pace::Rare {
            return pace;
        }
        slowest = slowest.min(pace);
    }
    let is_aside = is_conditional_method(cx, scope) || around().any(|it| is_exceptional(cx, it));
    if is_aside { Pace::Rare } else { slowest }
}

/// Whether this reports an error, is left out of release players, or is a component's last act.
fn is_exceptional<'a>(cx: &Analyzer<'a>, node: Node<'a>) -> bool {
    let reports_error = |call| cx.has_trait(call, Traits::REPORTS_ERROR);
    match node.kind() {
        Kind::Catch | Kind::Throw | Kind::ThrowExpression => true,
        Kind::Invocation => reports_error(node),
        Kind::Block | Kind::SwitchSection => node.statements().any(|statement| {
            let done = statement.value().filter(|_| statement.is(Kind::ExpressionStatement));
            statement.is(Kind::Throw)
                || done.is_some_and(|it| stops_updates(cx, it))
                || node.role() != Role::Body && done.is_some_and(reports_error)
        }),
        Kind::Argument => node.parent().is_some_and(|call| {
            let callee = cx.member(call).and_then(|it| it.declaration());
            cx.has_trait(call, Traits::STRIPPED)
                || callee.is_some_and(|it| is_conditional_method(cx, it))
        }),
        _ => false,
    }
}

fn is_conditional_method<'a>(cx: &Analyzer<'a>, function: Node<'a>) -> bool {
    cx.attribute(function, "System.Diagnostics.ConditionalAttribute").is_some()
}

fn stops_updates<'a>(cx: &Analyzer<'a>, action: Node<'a>) -> bool {
    let is_own = |it: Node<'a>| it.receiver().is_none_or(|receiver| receiver.is(Kind::This));
    let is_self = |it: Node<'a>| it.is(Kind::This) || it.name() == "gameObject" && is_own(it);
    let is_false = |it: Node<'a>| it.text() == "false";
    match (action.name(), action.operator()) {
        ("Destroy" | "DestroyImmediate", _) => action.argument(0).is_some_and(is_self),
        ("SetActive", _) => {
            action.receiver().is_some_and(is_self) && action.argument(0).is_some_and(is_false)
        }
        (_, Operator::Assign) => {
            let disables = |it| is_own(it) && cx.refers_to(it, "UnityEngine.Behaviour.enabled");
            action.right().is_some_and(is_false) && action.left().is_some_and(disables)
        }
        // A handler that takes itself off its event.
        (_, Operator::Subtract) => {
            action.right().zip(action.function()).is_some_and(|(it, own)| it.name() == own.name())
                && action.function().is_some_and(|it| it.is(Kind::Method))
        }
        _ => cx.has_trait(action, Traits::ENDS_SCENE),
    }
}

/// The ways out before a statement that lie too deep to be among its guards.
fn nested_exits<'a>(statement: Node<'a>, guards: &[Guard<'a>]) -> Vec<Node<'a>> {
    let Some(block) = statement.parent().filter(|it| it.is(Kind::Block)) else {
        return Vec::new();
    };
    let earlier = block.children().take_while(|&it| it != statement);
    let earlier = earlier.filter(|it| !it.is(Kind::LocalFunction)).flat_map(Node::own_descendants);
    let leaves = |exit: &Node<'a>| match exit.kind() {
        Kind::Return => true,
        Kind::Continue => exit.loops().next().is_some_and(|repeat| repeat.contains(statement)),
        _ => false,
    };
    let is_guarded = |exit: &Node<'a>| {
        let mut tests = exit.ancestors().filter(|it| it.is(Kind::If));
        tests.any(|test| guards.iter().any(|guard| guard.owner == test))
    };
    earlier.filter(|exit| leaves(exit) && !is_guarded(exit)).collect()
}

/// Getting past an exit is rare if its own test rarely fails, and is never certain.
fn pace_past<'a>(reading: &Reading<'_, 'a>, exit: Node<'a>) -> Pace {
    if reading.only_steady {
        return Pace::Rare;
    }
    let Some(&guard) = reading.cx.guards(exit).first() else { return Pace::Conditional(exit.id()) };
    let avoided = reading.guard(Guard { holds: !guard.holds, ..guard });
    avoided.min(Pace::Conditional(guard.condition.id()))
}
