//! What the API table says of the members that code uses.

use linesman_csharp::{Kind, Member, MemberKind, Node, Role};
use linesman_unity::Traits;

use crate::Analyzer;

impl<'a> Analyzer<'a> {
    /// The member that an expression reads, writes, calls or constructs with.
    pub fn used_member(&self, node: Node<'a>) -> Option<Member<'a>> {
        let member = *is_use(node).then(|| self.symbol(node))?.members().first()?;
        let is_only_named = member.kind() == MemberKind::Method && !node.is(Kind::Invocation);
        (!is_only_named && !self.is_in_nameof(node)).then_some(member)
    }

    /// Whether the expression uses a member with one of these traits, whichever overload it means.
    /// Cheap for most nodes, since the name is looked at first.
    pub fn has_trait(&self, node: Node<'a>, wanted: Traits) -> bool {
        let written = node.is(Kind::New).then(|| node.written_type()).flatten();
        is_use(node)
            && self.project.traits_named(written.unwrap_or(node).name()).intersects(wanted)
            && node.invocation().is_none()
            && self.traits_at(node).intersects(wanted)
            && !self.is_in_nameof(node)
    }

    /// A member that the table does not list still has the traits of its type.
    fn traits_at(&self, node: Node<'a>) -> Traits {
        let symbol = self.symbol(node);
        let listed = symbol.members().iter().map(|&it| self.project.traits(it));
        listed.reduce(Traits::intersection).unwrap_or_else(|| {
            let class = node.is(Kind::New).then(|| self.type_of(node).definition()).flatten();
            class.and_then(|it| self.project.type_facts(it)).unwrap_or_default().traits
        })
    }

    /// Whether the member works on the engine's half of its object, and so throws once that is gone.
    pub fn needs_live_object(&self, member: Member<'_>) -> bool {
        let owner = member.owner();
        let is_script = owner.derives_from("UnityEngine.MonoBehaviour")
            && !owner.is("UnityEngine.MonoBehaviour");
        !member.is_static()
            && matches!(member.kind(), MemberKind::Method | MemberKind::Property)
            && is_engine_object(member)
            && !is_script
            && !self.project.traits(member).contains(Traits::ANY_THREAD)
    }

    /// Whether the engine refuses the member off the main thread, and while it constructs objects.
    pub fn needs_main_thread(&self, member: Member<'_>) -> bool {
        let traits = self.project.traits(member);
        let is_marked =
            traits.contains(Traits::MAIN_THREAD) && !traits.contains(Traits::ANY_THREAD);
        match member.kind() {
            MemberKind::Constructor => {
                (is_marked || is_engine_object(member))
                    && !member.owner().derives_from("UnityEngine.Component")
            }
            MemberKind::Method | MemberKind::Property => {
                is_marked || self.needs_live_object(member)
            }
            _ => false,
        }
    }
}

fn is_engine_object(member: Member<'_>) -> bool {
    let owner = member.owner();
    owner.library_index().is_some()
        && owner.namespace().starts_with("UnityEngine")
        && owner.derives_from("UnityEngine.Object")
}

/// Whether the node may stand for a member, and is no mere part of one that does.
pub(crate) fn is_use(node: Node<'_>) -> bool {
    match node.kind() {
        Kind::Invocation | Kind::New => true,
        Kind::Name | Kind::MemberAccess | Kind::MemberBinding => {
            !matches!(node.role(), Role::Name | Role::Type | Role::TypeArgument)
        }
        _ => false,
    }
}
