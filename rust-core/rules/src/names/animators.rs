//! The controllers that a call on an `Animator` may reach.

use std::collections::BTreeMap;

use linesman_unity::assets::{Animator, Assets, Object};

use super::exemptions::{asks_first, is_excused, scripts_using};
use super::name::{Name, call_to, origin};
use crate::prelude::*;

const MAX_SHOWN: usize = 3;

pub(super) struct Controllers<'a> {
    pub all: Vec<Animator<'a>>,
    /// Whether these are the ones that the assets give this Animator, and not the whole project's.
    are_assigned: bool,
}

impl<'a> Controllers<'a> {
    /// Those that the call may reach, if none of them `suits` it.
    pub(super) fn unsuited(
        cx: &Context<'a>,
        call: Node<'a>,
        suits: impl Fn(&Animator<'a>) -> bool,
    ) -> Option<Self> {
        if asks_first(call, &["HasState", "parameters", "GetParameter"]) || is_excused(cx, call) {
            return None;
        }
        let everywhere = read(controllers_in(cx.assets()))?;
        // If any would do, no scene or prefab has to be read.
        if everywhere.is_empty() || everywhere.iter().all(&suits) {
            return None;
        }
        let controllers = match links(cx, call) {
            Some(links) => {
                let files: Option<Vec<_>> = links.into_iter().map(Link::asset).collect();
                Self { all: read(files?)?, are_assigned: true }
            }
            None => Self { all: everywhere, are_assigned: false },
        };
        (!controllers.all.iter().any(suits)).then_some(controllers)
    }

    /// That none has a `noun` of this name. `had` asks a controller from before the change.
    pub(super) fn lack(
        &self,
        cx: &Context<'a>,
        name: &Name<'a>,
        noun: &str,
        meant: Option<&str>,
        had: impl Fn(&Animator<'a>) -> bool,
    ) -> Fault<'a> {
        let whose =
            if self.are_assigned { "that this Animator is given" } else { "in the project" };
        let message =
            format!("No controller {whose} has a {noun} {name}, so this call has no effect.");
        let remedy = format!("Add the {noun} in the Animator window, or correct the name.");
        let fault = name.fault(message, meant, &remedy);
        let shown = self.all.iter().filter(|_| self.are_assigned || self.all.len() <= MAX_SHOWN);
        let fault = shown.take(MAX_SHOWN).fold(fault, |fault, it| {
            fault.with_file_evidence(it.controller.path(), 1, format!("This has no such {noun}."))
        });
        let mut old = cx.before.into_iter().flat_map(|it| controllers_in(it.assets()));
        // Otherwise the script may be waiting for a controller that is not made yet.
        if self.are_assigned
            || meant.is_some()
            || old.any(|it| it.animator().is_some_and(|it| had(&it)))
        {
            fault
        } else {
            fault.lowered_to(Severity::Minor)
        }
    }
}

fn controllers_in(assets: &Assets) -> impl Iterator<Item = Asset<'_>> {
    assets.with_objects().filter(|it| it.has_extension("controller"))
}

/// None if one cannot be read.
fn read<'a>(files: impl IntoIterator<Item = Asset<'a>>) -> Option<Vec<Animator<'a>>> {
    let distinct: BTreeMap<_, _> = files.into_iter().map(|it| (it.path(), it)).collect();
    distinct.into_values().map(Asset::animator).collect()
}

/// The controller of the call's Animator on each object that has the script, if code leaves it so.
fn links<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Vec<Link<'a>>> {
    let animator = origin(cx, call.target()?.receiver()?);
    let is_own = |it: Node<'a>| it.receiver().is_none_or(|it| it.is(Kind::This));
    let field = match call_to(cx, animator, &["UnityEngine.Component"], &["GetComponent"]) {
        Some(_) if is_own(animator.target()?) => None,
        _ => Some(cx.member(animator).filter(|&field| {
            is_own(animator)
                && cx.project.is_serialized(field) == Some(true)
                && !cx.references(field).into_iter().any(Node::is_written)
        })?),
    };
    if !scripts_using(cx, "runtimeAnimatorController").is_empty() {
        return None;
    }
    let link = |script: Object<'a>| {
        let animator = match field {
            Some(field) => script.value(field.name())?.link().object()?,
            None => script.components()?.into_iter().find(|it| it.type_name() == "Animator")?,
        };
        Some(animator.value("m_Controller")?.link()).filter(|it| *it != Link::Empty)
    };
    let scripts = cx.project.objects_of(cx.program().enclosing_type(call)?);
    let links: Vec<_> = scripts.into_iter().map(link).collect::<Option<_>>()?;
    (!links.is_empty() && cx.assets().are_all_readable()).then_some(links)
}
