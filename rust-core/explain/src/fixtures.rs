//! What runs as part of a test besides the calls that it makes.

use linesman_analysis::{Analyzer, EdgeKind};
use linesman_csharp::{Kind, Member, Node, TypeDef};
use linesman_unity::Timing;

use crate::code::Code;

/// A test's scene has neither the game's subscribers nor its assets' listeners.
pub(crate) const TEST_CALLS: EdgeKind =
    EdgeKind::all().difference(EdgeKind::EVENT.union(EdgeKind::LISTENER));
const SET_UPS: [&str; 3] = ["SetUp", "OneTimeSetUp", "UnitySetUp"];

/// The messages that Unity sends by itself to the component that this call adds. In EditMode it sends none.
pub(crate) fn messages_after<'a>(cx: &Analyzer<'a>, code: &Code, call: Node<'a>) -> Vec<Node<'a>> {
    let adds = call.is(Kind::Invocation)
        && call.name() == "AddComponent"
        && !code.is_editor_only(call.file());
    let class = adds.then(|| cx.type_of(call).definition()).flatten();
    let members = class.into_iter().flat_map(members_with_source);
    let is_sent = |&function: &Node<'a>| {
        cx.message_of(function).is_some_and(|it| {
            matches!(it.timing, Timing::Setup | Timing::Frame | Timing::PhysicsStep)
        })
    };
    members.filter_map(Member::function).filter(is_sent).collect()
}

pub(crate) fn set_ups_of(fixture: TypeDef<'_>) -> impl Iterator<Item = Member<'_>> {
    members_with(fixture, &SET_UPS)
}

/// The methods, inherited ones too, that have one of these attributes.
pub(crate) fn members_with<'a>(
    fixture: TypeDef<'a>,
    attributes: &[&str],
) -> impl Iterator<Item = Member<'a>> {
    members_with_source(fixture)
        .filter(|member| member.declarations().any(|it| has_attribute(it, attributes)))
}

pub(crate) fn has_attribute(declaration: Node<'_>, names: &[&str]) -> bool {
    declaration.attributes().any(|it| names.contains(&it.name().trim_end_matches("Attribute")))
}

fn members_with_source(class: TypeDef<'_>) -> impl Iterator<Item = Member<'_>> {
    class
        .self_and_base_classes()
        .filter(|it| it.library_index().is_none())
        .flat_map(TypeDef::members)
}
