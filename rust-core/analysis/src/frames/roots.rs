//! Where paths begin: the messages, events and coroutine loops that Unity runs again and again.

use linesman_csharp::{Constant, Kind, Node};
use linesman_unity::{Timing, Traits};

use crate::calls::pauses_of;
use crate::{Analyzer, EdgeKind};

pub(super) fn function_timing<'a>(cx: &Analyzer<'a>, function: Node<'a>) -> Option<Timing> {
    let timing = cx.message_of(function)?.timing;
    matches!(timing, Timing::Frame | Timing::PhysicsStep).then_some(timing)
}

/// Where a function is given to an event that the engine raises on every frame.
pub(super) fn frame_subscriptions<'a>(cx: &Analyzer<'a>, function: Node<'a>) -> Vec<Node<'a>> {
    let events = cx.calls_to(function, EdgeKind::CALLBACK).into_iter().filter_map(|it| it.raise);
    events.filter(|&event| cx.has_trait(event, Traits::RUNS_EVERY_FRAME)).collect()
}

/// The innermost loop around the node that gives control back to Unity.
pub(super) fn waiting_loop<'a>(node: Node<'a>, function: Node<'a>) -> Option<Node<'a>> {
    node.loops().find(|&repeat| pauses_of(function).any(|pause| repeat.contains(pause)))
}

/// None unless the loop is endless and each of its waits lasts one frame, or each one step.
pub(super) fn loop_timing<'a>(cx: &Analyzer<'a>, repeat: Node<'a>) -> Option<Timing> {
    let is_endless = repeat.condition().map_or(repeat.is(Kind::For), |condition| {
        cx.constant(condition) == Some(Constant::Bool(true))
            || cx.has_trait(condition, Traits::USUALLY_TRUE)
    });
    // An inner loop of waits may last any number of frames.
    let timing =
        |wait: Node<'a>| wait_timing(cx, wait).filter(|_| wait.loops().next() == Some(repeat));
    let waits = pauses_of(repeat.function()?).filter(|&it| is_endless && repeat.contains(it));
    let mut timings = waits.map(timing);
    let first = timings.next()?;
    first.filter(|_| timings.all(|other| other == first))
}

fn wait_timing<'a>(cx: &Analyzer<'a>, wait: Node<'a>) -> Option<Timing> {
    let awaited = wait.value()?;
    let of_type = cx.type_of(awaited).definition().and_then(|it| cx.project.type_facts(it));
    let lasts = |wanted| {
        cx.has_trait(awaited, wanted) || of_type.is_some_and(|it| it.traits.contains(wanted))
    };
    if lasts(Traits::WAITS_STEP) {
        return Some(Timing::PhysicsStep);
    }
    let is_one_frame =
        matches!(awaited.kind(), Kind::Null | Kind::Integer) || lasts(Traits::WAITS_FRAME);
    is_one_frame.then_some(Timing::Frame)
}
