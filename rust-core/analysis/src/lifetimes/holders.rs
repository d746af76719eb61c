//! What keeps an object alive when the code that uses it is gone.

use linesman_csharp::{
    Kind, Member, MemberKind, Modifiers, Node, Operator, Symbol, TypeDef, TypeKind,
};

use crate::{Analyzer, Follow, Origin, OriginKind, is_on_self};

/// From the longest life to the least certain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    /// It is no object, but a class with static members.
    Static,
    Asset,
    /// A static member holds it for good, or it survives scene loads.
    Persistent,
    /// It is the one of its scene, and ends with it.
    Scene,
    /// Other code has it too, for a time that is not known.
    Shared,
}

impl Holder {
    pub fn outlives_scenes(self) -> bool {
        self <= Self::Persistent
    }
}

impl<'a> Analyzer<'a> {
    /// None for the code's own parts and creations, and for all that is unknown.
    pub fn holder(&self, object: Node<'a>) -> Option<Holder> {
        if matches!(self.symbol(object), Symbol::Type(_)) {
            return Some(Holder::Static);
        }
        if self.is_own_part(object) {
            return None;
        }
        let follow = |node: Node<'a>| match self.owner_of(node) {
            _ if self.holder_at(node).is_some() => Follow::Stop,
            // What fills a lazy variable is held by it.
            _ if node.operator() == Operator::Coalesce => {
                Follow::Into(node.left().into_iter().collect())
            }
            Some(owner) => Follow::Into(vec![owner]),
            None => Follow::On,
        };
        let mut origins = self.trace(object, follow);
        origins.retain(|it| it.kind != OriginKind::Default && !it.node.is(Kind::Null));
        let holders = origins.iter().map(|origin| self.holder_by(origin));
        let is_own_creation =
            |it: &Origin<'a>| it.kind == OriginKind::Made && self.holder_by(it).is_none();
        let holder = holders.flatten().max().filter(|_| !origins.iter().any(is_own_creation))?;
        let is_apart =
            |origin: &Origin<'a>| self.is_in_other_scene(origin.node, object) == Some(true);
        Some(if holder == Holder::Scene && origins.iter().any(is_apart) {
            Holder::Persistent
        } else {
            holder
        })
    }

    /// A component that the user's scenes lack is in one that stays loaded beside them.
    fn is_in_other_scene(&self, component: Node<'a>, user: Node<'a>) -> Option<bool> {
        let theirs = self.scenes_holding(self.script_class(&self.type_of(component))?);
        let own = self.scenes_holding(self.program().enclosing_type(user)?);
        Some(!theirs.is_empty() && !own.is_empty() && !theirs.iter().any(|it| own.contains(it)))
    }

    /// The other object, or the collection, that an expression reads a part of.
    fn owner_of(&self, part: Node<'a>) -> Option<Node<'a>> {
        let is_read =
            matches!(part.kind(), Kind::MemberAccess | Kind::MemberBinding | Kind::ElementAccess);
        let is_static = || self.member(part).is_some_and(Member::is_static);
        part.receiver().filter(|_| is_read && !is_on_self(part) && !is_static())
    }

    fn holder_by(&self, origin: &Origin<'a>) -> Option<Holder> {
        let (node, ty) = (origin.node, self.type_of(origin.node));
        let is_plain = |class: TypeDef<'a>| {
            matches!(class.kind(), TypeKind::Class | TypeKind::Interface)
                && class.assembly().is_some()
                && !class.has_unknown_base()
                && !class.derives_from("UnityEngine.Object")
        };
        let holder = match origin.kind {
            OriginKind::External if ty.derives_from("UnityEngine.ScriptableObject") => {
                Holder::Asset
            }
            // It may refer to an action of an asset, or hold one of its own.
            OriginKind::External if ty.is("UnityEngine.InputSystem.InputActionProperty") => {
                Holder::Shared
            }
            OriginKind::External
                if self.project.is_serialized(self.member(node)?) == Some(false) =>
            {
                Holder::Shared
            }
            OriginKind::Parameter if ty.definition().is_some_and(is_plain) => Holder::Shared,
            _ => self.holder_at(node)?,
        };
        let may_be_replaced = |&part: &Node<'a>| {
            self.owner_of(part).is_some()
                && (part.is(Kind::ElementAccess)
                    || self.storage(part).is_some_and(|it| self.is_replaced(it)))
        };
        Some(if origin.via.iter().any(may_be_replaced) { Holder::Shared } else { holder })
    }

    /// What the expression itself tells, wherever its value comes from.
    fn holder_at(&self, node: Node<'a>) -> Option<Holder> {
        let class = self.type_of(node).definition();
        let member = self.used_member(node).filter(|it| it.is_static());
        if let Some(class) = class.filter(|it| it.derives_from("UnityEngine.Component")) {
            let is_found = member
                .is_some_and(|it| it.declaration().is_none() && it.name().starts_with("Find"));
            let is_held = member.is_some_and(|it| it.kind() != MemberKind::Method);
            return match node.kind() {
                Kind::This => None,
                _ if self.survives_scenes(class) => Some(Holder::Persistent),
                _ => (is_found || is_held || is_singleton(class)).then_some(Holder::Scene),
            };
        }
        match member? {
            member if member.is("UnityEngine.Resources.Load") => Some(Holder::Asset),
            member if member.kind() == MemberKind::Method || member.function().is_some() => None,
            member if self.is_replaced(member) => Some(Holder::Shared),
            _ => Some(Holder::Persistent),
        }
    }

    /// Whether code gives a member another object once it has one.
    fn is_replaced(&self, member: Member<'a>) -> bool {
        let is_first = |write: Node<'a>| {
            let is_empty =
                |guard| self.place(write).and_then(|it| self.nullness(guard, &it)) == Some(true);
            let constructs = |it: Node<'a>| {
                it.is(Kind::Constructor)
                    && it.modifiers().contains(Modifiers::STATIC) == member.is_static()
            };
            write.parent().is_some_and(|it| it.operator() == Operator::Coalesce)
                || write.function().is_some_and(constructs)
                || self.guards(write).into_iter().any(is_empty)
        };
        member.declaration().is_some()
            && self.references(member).into_iter().any(|it| it.is_written() && !is_first(it))
    }
}

/// Whether a static member holds an object of its own class.
pub fn is_instance_holder(member: Member<'_>) -> bool {
    member.is_static() && matches!(member.kind(), MemberKind::Field | MemberKind::Property) && {
        let ty = member.ty();
        ty.is_type_parameter() || ty.definition() == Some(member.owner())
    }
}

/// Whether a static member of the class, or of a base class, holds one of its objects.
pub fn is_singleton(class: TypeDef<'_>) -> bool {
    let with_source = class.self_and_base_classes().filter(|it| it.assembly().is_some());
    with_source.flat_map(TypeDef::members).any(is_instance_holder)
}
