//! Tells a layer's index from a mask of layers. Both are integers, so only their origin says which.

use linesman_analysis::{Follow, Origin, OriginKind};
use linesman_csharp::Call;
use linesman_unity::Traits;

use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    /// 0 to 31.
    Index,
    /// One bit for each layer.
    Mask,
}

#[derive(Clone, Copy)]
pub(super) struct LayerValue<'a> {
    pub(super) meaning: Meaning,
    /// The expression or declaration that shows it.
    pub(super) origin: Node<'a>,
}

impl<'a> LayerValue<'a> {
    /// None unless all the value's origins agree.
    pub(super) fn of(cx: &Context<'a>, value: Node<'a>) -> Option<Self> {
        let follow = |node: Node<'a>| match (node.kind(), node.operator()) {
            (Kind::Prefix, Operator::BitNot)
            | (Kind::Binary | Kind::Assignment, Operator::BitOr) => {
                Follow::Into(node.children().collect())
            }
            // One caller's mistake is not the method's.
            (Kind::Parameter, _) => Follow::Stop,
            _ if cx.refers_to(node, "UnityEngine.LayerMask.value") => {
                Follow::Into(Vec::from_iter(node.receiver()))
            }
            _ => Follow::On,
        };
        // An initial number, such as 0 or -1, only stands in until the real value is known.
        let is_initial = |it: &Origin<'a>| {
            it.kind == OriginKind::Default
                || !it.node.is(Kind::Binary)
                    && it.node.assigned_to().is_some()
                    && cx.constant(it.node).is_some()
        };
        let mut origins = cx.trace(value, follow);
        origins.retain(|it| !is_initial(it));
        // A `LayerMask` holds an index just as well, so its type counts only if no code fills it.
        let mut values = origins.iter().map(|&Origin { node, kind, .. }| {
            let is_shift = node
                .view::<Binary>()
                .is_some_and(|it| it.operator == Operator::ShiftLeft && it.left.text() == "1");
            let is_chosen =
                kind == OriginKind::External && cx.type_of(node).is("UnityEngine.LayerMask");
            let is_mask = is_shift || is_chosen || cx.has_trait(node, Traits::LAYER_MASK);
            let meaning = if is_mask {
                Meaning::Mask
            } else {
                cx.has_trait(node, Traits::LAYER_INDEX).then_some(Meaning::Index)?
            };
            Some(Self { meaning, origin: node })
        });
        let first = values.next()??;
        values.all(|it| it.is_some_and(|it| it.meaning == first.meaning)).then_some(first)
    }

    /// Points to the origin, unless it is in plain sight.
    pub(super) fn explain(self, fault: Fault<'a>) -> Fault<'a> {
        if fault.place.node.contains(self.origin) {
            return fault;
        }
        let what = match self.meaning {
            Meaning::Index => "a layer's index",
            Meaning::Mask => "a mask",
        };
        fault.with_evidence(self.origin, format!("`{}` is {what}.", excerpt(self.origin)))
    }
}

/// The engine's call that this is an argument of, if it takes a layer or a mask.
pub(super) fn engine_call<'a>(cx: &Context<'a>, argument: Argument<'a>) -> Option<Call<'a>> {
    let call = cx.has_trait(argument.owner, Traits::TAKES_LAYERS).then_some(argument.owner)?;
    cx.call(call)
}
