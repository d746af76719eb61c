//! One step of a path: from where a function or loop starts to a node inside it.

use linesman_csharp::{Node, NodeId};
use linesman_unity::Timing;
use linesman_unity::builds::RELEASE_PLAYERS;

use super::conditions::Reading;
use super::pace::{Pace, pace_within};
use super::roots::{function_timing, loop_timing, waiting_loop};
use crate::{Analyzer, Edge, EdgeKind};

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub(super) start: Start,
    pub(super) site: NodeId,
    /// How often the site is reached from the start.
    pub(super) pace: Pace,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Start {
    Root(NodeId, Timing),
    /// It runs when its callers do.
    Function(NodeId),
}

impl Link {
    /// None for code that does not run in step with any caller: an initializer, or the part of a
    /// coroutine after it has waited.
    pub(super) fn at<'a>(cx: &Analyzer<'a>, site: Node<'a>, only_steady: bool) -> Option<Self> {
        let function = site.function()?;
        let (scope, timing) = match waiting_loop(site, function) {
            Some(repeat) => (repeat, Some(loop_timing(cx, repeat)?)),
            None if cx.pause_before(site).is_some() => return None,
            None => (function, function_timing(cx, function)),
        };
        let start = timing.map_or(Start::Function(scope.id()), |it| Start::Root(scope.id(), it));
        let is_shipped = site.configuration().intersects(RELEASE_PLAYERS)
            && site.builds().intersects(RELEASE_PLAYERS)
            && !cx.project.is_test(site.file());
        let reading = Reading { cx, node: site, scope, only_steady };
        let pace = if is_shipped { pace_within(&reading) } else { Pace::Rare };
        Some(Self { start, site: site.id(), pace })
    }

    /// A method that is given a delegate has its own conditions for running it.
    pub(super) fn along<'a>(cx: &Analyzer<'a>, edge: Edge<'a>, only_steady: bool) -> Option<Self> {
        let link = Self::at(cx, edge.site, only_steady)?;
        let raise = edge.raise.filter(|it| it.function() != edge.site.function());
        match raise.filter(|_| edge.kind == EdgeKind::DELEGATE) {
            Some(raise) => {
                Some(Self { pace: link.pace.min(Self::at(cx, raise, only_steady)?.pace), ..link })
            }
            None => Some(link),
        }
    }
}
