//! Which code runs on every frame, and through which calls.
//!
//! The search goes backwards, from a node through its callers to a root: a message such as
//! `Update`, or an endless coroutine loop. So it loads only the scripts that mention those callers.

mod conditions;
mod link;
mod pace;
mod roots;
mod search;
#[cfg(test)]
mod tests;

use linesman_csharp::{FileId, Node};
use linesman_unity::{Timing, Traits};

pub(crate) use search::Frames;

use crate::Analyzer;
use link::{Link, Start};
use pace::Pace;
use search::{Goal, Search};

/// How repeating code reaches a node.
#[derive(Clone, Debug)]
pub struct FramePath<'a> {
    /// The message's method, the coroutine's loop, or the engine's event where it is subscribed to.
    pub root: Node<'a>,
    /// `Frame` or `PhysicsStep`.
    pub timing: Timing,
    /// The calls that lead from the root to the node's function, the root's own first.
    pub calls: Vec<Node<'a>>,
    /// The first condition on the way of which we cannot tell how often it holds. None if the node
    /// runs each time that the root does.
    pub condition: Option<Node<'a>>,
}

impl<'a> Analyzer<'a> {
    /// The shortest path that runs this node on every frame or physics step of a release player.
    pub fn every_frame(&self, node: Node<'a>) -> Option<FramePath<'a>> {
        self.frame_path(node, Goal::Steady)
    }

    /// Like `every_frame`, or else the shortest path with conditions that we cannot read in one
    /// function of the node's own script. Lazy caches, input edges, timers and the like still end
    /// a path.
    pub fn per_frame(&self, node: Node<'a>) -> Option<FramePath<'a>> {
        self.frame_path(node, Goal::NearlySteady)
    }

    /// The shortest path from a root of this timing, whatever guards it.
    pub fn runs_from(&self, node: Node<'a>, timing: Timing) -> Option<FramePath<'a>> {
        self.frame_path(node, Goal::RunsFrom(timing))
    }

    /// Whether a script names anything that Unity runs again and again: a message such as `Update`,
    /// one of the engine's frame events, or a coroutine.
    pub fn may_have_frame_root(&self, file: FileId) -> bool {
        let names = self.analysis.frames.root_names.get_or_init(|| {
            let component = self.program().find_type("UnityEngine.MonoBehaviour");
            let messages = component.into_iter().flat_map(|it| self.project.messages_of(it));
            let repeated =
                messages.filter(|it| matches!(it.timing, Timing::Frame | Timing::PhysicsStep));
            let events = self.project.names_with(Traits::RUNS_EVERY_FRAME);
            repeated
                .map(|it| it.name.as_str())
                .chain(events)
                .chain(["IEnumerator"])
                .map(String::from)
                .collect()
        });
        let find = || names.iter().any(|name| self.program().file(file).outline.may_mention(name));
        self.analysis.frames.has_root_name.get_or_insert_with(file, find)
    }

    fn frame_path(&self, node: Node<'a>, goal: Goal) -> Option<FramePath<'a>> {
        let last = Link::at(self, node, goal != Goal::NearlySteady)?;
        let (mut links, program) = (Search(self).path(last, goal)?, self.program());
        let Start::Root(root, timing) = links.first()?.start else { return None };
        // This search passes any condition, so only those of its result are worth reading.
        if matches!(goal, Goal::RunsFrom(_)) {
            for link in &mut links {
                let read = Link::at(self, program.node(link.site)?, false);
                link.pace = read.filter(|_| link.site != root).map_or(link.pace, |it| it.pace);
            }
        }
        let calls = links[..links.len() - 1].iter().filter(|link| link.site != root);
        let calls = calls.map(|link| program.node(link.site));
        let condition = links.iter().find_map(|link| match link.pace {
            Pace::Conditional(condition) => program.node(condition),
            Pace::Steady | Pace::Rare => None,
        });
        let (root, calls) = (program.node(root)?, calls.collect::<Option<_>>()?);
        Some(FramePath { root, timing, calls, condition })
    }
}
