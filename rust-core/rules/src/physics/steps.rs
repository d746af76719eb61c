//! Code that moves something a little on every frame.

use linesman_analysis::{Follow, FramePath, Origin, OriginKind};
use linesman_unity::{Timing, Traits};

use crate::prelude::*;

/// The chain by which frames, and no physics step, run the node again and again.
pub(super) fn frame_chain<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<FramePath<'a>> {
    let chain = cx.per_frame(node).filter(|it| it.timing == Timing::Frame)?;
    cx.runs_from(node, Timing::PhysicsStep).is_none().then_some(chain)
}

/// Whether the chain has no condition, or one that lasts while a button is held.
pub(super) fn is_continuous<'a>(cx: &Context<'a>, chain: &FramePath<'a>) -> bool {
    chain.condition.is_none_or(|it| reads_held_input(cx, it))
}

pub(super) fn reads_held_input<'a>(cx: &Context<'a>, code: Node<'a>) -> bool {
    code.descendants().any(|it| cx.has_trait(it, Traits::HELD_INPUT))
}

pub(super) fn is_mouse_delta<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let axis = node
        .argument(0)
        .filter(|_| cx.has_trait(node, Traits::HELD_INPUT))
        .and_then(|it| cx.known_value(it));
    axis.is_some_and(|it| matches!(it.as_str(), Some("Mouse X" | "Mouse Y" | "Mouse ScrollWheel")))
}

/// All that an amount is worked out from, through operators, vectors and the library's maths.
pub(super) fn ingredients<'a>(cx: &Context<'a>, amount: Node<'a>) -> Vec<Origin<'a>> {
    cx.trace(amount, |node| match node.kind() {
        Kind::Binary | Kind::Prefix | Kind::Assignment
            if !matches!(node.operator(), Operator::Assign | Operator::Coalesce) =>
        {
            Follow::Into(node.children().collect())
        }
        Kind::New if node.child(Role::Initializer).is_none() => {
            Follow::Into(node.arguments().filter_map(Node::value).collect())
        }
        _ if cx.has_trait(node, Traits::HELD_INPUT | Traits::DIRECTION) => Follow::Stop,
        Kind::Invocation | Kind::MemberAccess
            if cx.has_trait(node, Traits::PURE) && cx.constant(node).is_none() =>
        {
            let operands = node.receiver().filter(|&it| !matches!(cx.symbol(it), Symbol::Type(_)));
            let operands = Vec::from_iter(
                operands.into_iter().chain(node.arguments().filter_map(Node::value)),
            );
            if operands.is_empty() { Follow::Stop } else { Follow::Into(operands) }
        }
        _ => Follow::On,
    })
}

/// Whether the amount is certainly made of settings, directions and held input alone, and so has no
/// factor of time in it.
pub(super) fn is_timeless<'a>(cx: &Context<'a>, amount: Node<'a>) -> bool {
    ingredients(cx, amount).into_iter().all(|Origin { node, kind, .. }| {
        let is_axis = || {
            cx.has_trait(node, Traits::HELD_INPUT)
                && node.argument(0).is_none_or(|it| cx.known_value(it).is_some())
        };
        matches!(kind, OriginKind::External | OriginKind::Default)
            || cx.constant(node).is_some()
            || cx.has_trait(node, Traits::DIRECTION)
            || cx.refers_to(node, "UnityEngine.Vector3.zero")
            || cx.refers_to(node, "UnityEngine.Vector2.zero")
            || is_axis() && !is_mouse_delta(cx, node)
    })
}

/// A change to a `Transform` that adds to where it is or how it is turned.
pub(super) struct Step<'a> {
    pub transform: Node<'a>,
    /// What says how far it goes.
    pub amounts: Vec<Node<'a>>,
    pub changes_position: bool,
}

impl<'a> Step<'a> {
    pub(super) fn at(cx: &Context<'a>, node: Node<'a>) -> Option<Self> {
        let step = if node.is(Kind::Invocation) {
            Self::of_call(cx, node)
        } else {
            Self::of_assignment(node)
        }?;
        cx.type_of(step.transform).derives_from("UnityEngine.Transform").then_some(step)
    }

    fn of_call(cx: &Context<'a>, call: Node<'a>) -> Option<Self> {
        let name = Some(call.name())
            .filter(|it| matches!(*it, "Translate" | "Rotate" | "RotateAround"))?;
        let resolved = cx
            .call(call)
            .filter(|it| it.owner().is_some_and(|it| it.is("UnityEngine.Transform")))?;
        let is_amount = |it: &Node<'a>| {
            !matches!(resolved.parameter_name(*it), Some("relativeTo" | "point" | "axis"))
        };
        let amounts = call.arguments().filter(is_amount).filter_map(Node::value).collect();
        Some(Self { transform: call.receiver()?, amounts, changes_position: name != "Rotate" })
    }

    fn of_assignment(assignment: Node<'a>) -> Option<Self> {
        let (left, right) = (assignment.left()?, assignment.right()?);
        let changes_position =
            matches!(left.name(), "position" | "localPosition" | "anchoredPosition");
        if !changes_position
            && !matches!(
                left.name(),
                "eulerAngles" | "localEulerAngles" | "localScale" | "rotation" | "localRotation"
            )
        {
            return None;
        }
        let is_own = |it: Option<Node<'a>>| it.is_some_and(|it| it.is_same_code(left));
        let amount = match (assignment.operator(), right.operator()) {
            (Operator::Add | Operator::Subtract, _) => right,
            (Operator::Assign, Operator::Add | Operator::Subtract) if is_own(right.left()) => {
                right.right()?
            }
            (Operator::Assign, _)
                if right.name().ends_with("Towards") && is_own(right.argument(0)) =>
            {
                right.argument(2)?
            }
            _ => return None,
        };
        Some(Self { transform: left.receiver()?, amounts: vec![amount], changes_position })
    }
}
