//! Edges through the listeners that scenes and prefabs store for UnityEvents.

use std::sync::Arc;

use linesman_csharp::{Member, MemberId, MemberKind, Node, TypeId};
use linesman_unity::assets::{Asset, CallState};

use super::values::{UNITY_EVENT, raise_of, raised_by};
use super::{Edge, EdgeKind, plain};
use crate::Analyzer;

#[derive(Clone)]
pub(super) struct Listener {
    /// None for an event without source, such as a button's.
    event: Option<MemberId>,
    /// The class of the object that is called, if it is known.
    target: Option<TypeId>,
    /// A property is `set_name`.
    method: String,
    pub(super) line: u32,
}

pub(super) fn calls_at<'a>(cx: &Analyzer<'a>, site: Node<'a>) -> Vec<Edge<'a>> {
    let event = raised_by(cx, site).and_then(|it| cx.member(it));
    let Some(event) = event.filter(|it| it.ty().derives_from(UNITY_EVENT)) else {
        return Vec::new();
    };
    let holds_event = |asset: &Asset<'a>| {
        asset.head().is_ok_and(|head| head.has_calls && head.may_name(event.name()))
    };
    let assets = cx.project.assets().with_objects().filter(holds_event);
    let mut edges = Vec::new();
    for listener in assets.flat_map(|asset| listeners_in(cx, asset).to_vec()) {
        let class = listener.target.filter(|_| listener.event == Some(event.id()));
        let name = listener.method.trim_start_matches("set_");
        let members =
            class.into_iter().flat_map(|id| cx.program().type_def(id).all_members_named(name));
        let parts = members.flat_map(Member::declarations).flat_map(|it| it.children().chain([it]));
        let functions = parts.filter(|&it| name_in_assets(it).as_ref() == Some(&listener.method));
        edges.extend(functions.map(|callee| Edge::new(site, callee, EdgeKind::LISTENER)));
    }
    edges.sort_by_key(|edge| edge.callee.id());
    edges.dedup();
    edges
}

pub(super) fn calls_to<'a>(cx: &Analyzer<'a>, function: Node<'a>) -> Vec<Edge<'a>> {
    let listeners = listeners_of(cx, function).into_iter().filter(|(_, it)| it.target.is_some());
    let mut events: Vec<_> = listeners.filter_map(|(_, listener)| listener.event).collect();
    events.sort_unstable();
    events.dedup();
    let uses = events.into_iter().flat_map(|id| plain::uses_of(cx, cx.program().member(id)));
    uses.filter_map(raise_of).map(|site| Edge::new(site, function, EdgeKind::LISTENER)).collect()
}

/// The listeners that may call a function, each with its asset.
pub(super) fn listeners_of<'a>(
    cx: &Analyzer<'a>,
    function: Node<'a>,
) -> Vec<(Asset<'a>, Listener)> {
    let member = cx.program().enclosing_member(function);
    let member = member.filter(|it| !it.is_static() && may_be_in_asset(*it));
    let Some((member, name)) = member.zip(name_in_assets(function)) else { return Vec::new() };
    let may_call = |listener: &Listener| {
        let is_its_class = |id| cx.program().type_def(id).is_subtype_of(member.owner());
        listener.method == name && listener.target.is_none_or(is_its_class)
    };
    let listeners = cx.project.assets().naming_method(&name).flat_map(|asset| {
        listeners_in(cx, asset).to_vec().into_iter().map(move |listener| (asset, listener))
    });
    listeners.filter(|(_, listener)| may_call(listener)).collect()
}

pub(super) fn may_be_in_asset(member: Member<'_>) -> bool {
    let owner = member.owner();
    matches!(member.kind(), MemberKind::Method | MemberKind::Property)
        && (owner.derives_from("UnityEngine.Object") || owner.has_unknown_base())
}

/// None unless the function is a method or a setter.
fn name_in_assets(function: Node<'_>) -> Option<String> {
    match function.kind() {
        linesman_csharp::Kind::Method => Some(function.name().into()),
        _ if function.name() == "set" => Some(format!("set_{}", function.parent()?.name())),
        _ => None,
    }
}

fn listeners_in<'a>(cx: &Analyzer<'a>, asset: Asset<'a>) -> Arc<[Listener]> {
    cx.analysis.calls.listeners.get_or_insert_with(asset.path().into(), || {
        let calls = asset.calls().into_iter().filter(|call| call.state() != Some(CallState::Off));
        let listeners = calls.map(|call| {
            let (fields, is_whole) = cx.project.fields_along(call.owner, &call.event);
            let target = call.target().object().and_then(|it| cx.project.class_of(it));
            Listener {
                event: fields.last().filter(|_| is_whole).map(|it| it.id()),
                target: target.map(|it| it.id()),
                method: call.method().into(),
                line: call.line(),
            }
        });
        listeners.collect()
    })
}
