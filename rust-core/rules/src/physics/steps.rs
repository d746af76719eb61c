//! Code that moves something a little on every frame.

use linesman_analysis::FramePath;
use linesman_unity::Timing;

use crate::prelude::*;

/// Variables that each stand for the one before are followed this far.
pub(super) const MAX_DEPTH: u32 = 6;

/// The chain by which frames, and no physics step, run the node again and again.
pub(super) fn frame_chain<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<FramePath<'a>> {
    let chain = cx.per_frame(node).filter(|it| it.timing == Timing::Frame)?;
    cx.runs_from(node, Timing::PhysicsStep).is_none().then_some(chain)
}

/// Whether the chain has no condition, or one that lasts while a button is held.
pub(super) fn is_continuous(chain: &FramePath<'_>) -> bool {
    chain.condition.is_none_or(reads_held_input)
}

pub(super) fn reads_held_input(code: Node<'_>) -> bool {
    let held = [
        "GetKey",
        "GetButton",
        "GetMouseButton",
        "GetAxis",
        "GetAxisRaw",
        "isPressed",
        "IsPressed",
    ];
    code.descendants().any(|it| held.contains(&it.name()))
}

pub(super) fn is_mouse_delta<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let reads_axis = node.is(Kind::Invocation)
        && ["UnityEngine.Input.GetAxis", "UnityEngine.Input.GetAxisRaw"]
            .iter()
            .any(|it| cx.refers_to(node, it));
    let axis = node.argument(0).filter(|_| reads_axis).and_then(|it| cx.constant(it));
    axis.is_some_and(|it| matches!(it.as_str(), Some("Mouse X" | "Mouse Y" | "Mouse ScrollWheel")))
}

/// Whether the value is certainly made of settings, directions and held input alone, and so has no
/// factor of time in it.
pub(super) fn is_timeless<'a>(cx: &Context<'a>, value: Node<'a>, depth: u32) -> bool {
    let Some(depth) = depth.checked_sub(1) else { return false };
    let holds = |part: Node<'a>| is_timeless(cx, part, depth);
    let is_changed = |it: Node<'a>| it.is_written() || it.parent().is_some_and(Node::is_written);
    let all_arguments = || value.arguments().filter_map(Node::value).all(holds);
    match value.kind() {
        Kind::Integer | Kind::Real => true,
        Kind::Binary | Kind::Prefix => value.children().all(holds),
        Kind::Cast => value.value().is_some_and(holds),
        Kind::New => value.child(Role::Initializer).is_none() && all_arguments(),
        Kind::Invocation if matches!(value.name(), "GetAxis" | "GetAxisRaw") => {
            value.argument(0).is_some_and(|it| cx.constant(it).is_some())
                && !is_mouse_delta(cx, value)
        }
        Kind::Name | Kind::MemberAccess => match cx.symbol(value) {
            Symbol::Local(local) => {
                cx.sole_value(value).is_some_and(holds)
                    && !cx.local_uses(local).into_iter().any(is_changed)
            }
            Symbol::Member(member) if member.declaration().is_none() => {
                let directions =
                    ["up", "down", "left", "right", "forward", "back", "one", "normalized"];
                directions.contains(&member.name())
            }
            Symbol::Member(member) => {
                member
                    .declaration()
                    .is_some_and(|it| it.is(Kind::Declarator) && it.value().is_none_or(holds))
                    && !cx.references(member).into_iter().any(is_changed)
            }
            _ => false,
        },
        _ => false,
    }
}

/// Whether the value, or something that its variables are given, mentions a frame's duration.
pub(super) fn may_have_time<'a>(cx: &Context<'a>, value: Node<'a>, depth: u32) -> bool {
    let Some(depth) = depth.checked_sub(1) else { return true };
    let mut names = value.descendants().filter(|it| it.is(Kind::Name));
    names.any(|name| {
        let lower = name.name().to_ascii_lowercase();
        let given = |it: Node<'a>| it.parent().filter(|_| it.is_written()).and_then(Node::right);
        let (first, uses) = match cx.symbol(name) {
            _ if lower.contains("delta") || lower == "dt" => return true,
            Symbol::Local(local) if local.is(Kind::Parameter) => return true,
            Symbol::Local(local) => (local.value(), cx.local_uses(local)),
            Symbol::Member(member) if member.declaration().is_some() => {
                (member.function().and_then(Node::body), cx.references(member))
            }
            _ => return false,
        };
        first.is_some_and(|it| may_have_time(cx, it, depth / 2))
            || uses.into_iter().filter_map(given).any(|it| it.text().contains("eltaTime"))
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
        let changes_position = matches!(left.name(), "position" | "localPosition");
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
