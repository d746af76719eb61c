//! What code does to Unity's objects: destroying them, keeping them, and needing them alive.

use std::iter::successors;

use linesman_csharp::{Member, MemberKind, Type, TypeDef};
use linesman_unity::builds::PLAYERS;

use crate::prelude::*;

/// A call of `Destroy` or `DestroyImmediate`.
#[derive(Clone, Copy)]
pub(crate) struct Destruction<'a> {
    pub(crate) call: Node<'a>,
    pub(crate) object: Node<'a>,
    pub(crate) is_immediate: bool,
}

impl<'a> Destruction<'a> {
    pub(crate) fn of(cx: &Context<'a>, call: Node<'a>) -> Option<Self> {
        let object = call.is(Kind::Invocation).then(|| call.argument(0))??;
        let is_immediate = cx.refers_to(call, "UnityEngine.Object.DestroyImmediate");
        let destroys = is_immediate || cx.refers_to(call, "UnityEngine.Object.Destroy");
        destroys.then_some(Self { call, object, is_immediate })
    }

    pub(crate) fn is_delayed(self) -> bool {
        !self.is_immediate && self.call.argument(1).is_some()
    }

    /// The `x` of `Destroy(x)` and of `Destroy(x.gameObject)`.
    pub(crate) fn subject(self) -> Node<'a> {
        self.object.receiver().filter(|_| self.object.name() == "gameObject").unwrap_or(self.object)
    }
}

/// Unlike assets, these are destroyed all the time.
pub(crate) fn is_in_scene(ty: &Type<'_>) -> bool {
    ty.derives_from("UnityEngine.GameObject") || ty.derives_from("UnityEngine.Component")
}

/// Whether a member is used on the object whose code this is.
pub(crate) fn is_on_self(used: Node<'_>) -> bool {
    used.receiver().is_none_or(|it| matches!(it.kind(), Kind::This | Kind::Base))
}

/// For `this`, `gameObject`, `transform` and chains of them.
pub(crate) fn is_own_object<'a>(cx: &Context<'a>, object: Node<'a>) -> bool {
    successors(Some(object), |it| it.receiver()).all(|link| {
        matches!(link.kind(), Kind::This | Kind::Base)
            || matches!(link.name(), "gameObject" | "transform")
                && cx.member(link).is_some_and(|it| it.declaration().is_none())
    })
}

/// The member that an expression reads, writes, calls or constructs with.
pub(crate) fn used_member<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Member<'a>> {
    let is_use = match node.kind() {
        Kind::Invocation | Kind::New => true,
        Kind::Name | Kind::MemberAccess | Kind::MemberBinding => {
            !matches!(node.role(), Role::Name | Role::Type | Role::TypeArgument)
        }
        _ => false,
    };
    let member = *is_use.then(|| cx.symbol(node))?.members().first()?;
    let is_only_named = member.kind() == MemberKind::Method && !node.is(Kind::Invocation);
    (!is_only_named && !cx.is_in_nameof(node)).then_some(member)
}

/// Whether the member works on the engine's half of its object, and so throws once that is gone.
pub(crate) fn needs_live_object(member: Member<'_>) -> bool {
    const MANAGED: &[&str] =
        &["GetInstanceID", "GetEntityId", "Equals", "GetHashCode", "ToString", "text", "bytes"];
    let owner = member.owner();
    let is_script =
        owner.derives_from("UnityEngine.MonoBehaviour") && !owner.is("UnityEngine.MonoBehaviour");
    !member.is_static()
        && matches!(member.kind(), MemberKind::Method | MemberKind::Property)
        && owner.library_index().is_some()
        && owner.derives_from("UnityEngine.Object")
        && owner.namespace().starts_with("UnityEngine")
        && !is_script
        && !MANAGED.contains(&member.name())
        && member.name() != "destroyCancellationToken"
}

/// The Unity object that an expression tests for being alive: `x == null`, `!x` or a bare `x`.
pub(crate) fn tested_object<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Node<'a>> {
    let is_logic =
        |it: Node<'a>| matches!(it.operator(), Operator::Not | Operator::And | Operator::Or);
    let subject = match node.null_test().filter(|_| node.is(Kind::Binary)) {
        Some(test) => test.subject,
        None if node.role() == Role::Condition || node.parent().is_some_and(is_logic) => node,
        None => return None,
    };
    cx.is_unity_object(subject).then_some(subject)
}

/// Whether a static member holds an object of its own class.
pub(crate) fn is_instance_holder(member: Member<'_>) -> bool {
    member.is_static() && matches!(member.kind(), MemberKind::Field | MemberKind::Property) && {
        let ty = member.ty();
        ty.is_type_parameter() || ty.definition() == Some(member.owner())
    }
}

/// Whether a static member of the class, or of a base class, holds one of its objects.
pub(crate) fn is_singleton(class: TypeDef<'_>) -> bool {
    let with_source = class.self_and_base_classes().filter(|it| it.assembly().is_some());
    with_source.flat_map(TypeDef::members).any(is_instance_holder)
}

/// The component class that this code is in.
pub(crate) fn component_around<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<TypeDef<'a>> {
    cx.program().enclosing_type(node).filter(|it| it.derives_from("UnityEngine.MonoBehaviour"))
}

/// Whether the code is part of the game, and not of an Editor tool or a test.
pub(crate) fn is_game_code<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    node.builds().intersects(PLAYERS) && !cx.project.is_test(node.file())
}

/// Whether a test of Play mode or of the Editor decides if this code runs.
pub(crate) fn depends_on_play_mode<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let mut tested = cx.guards(node).into_iter().flat_map(|it| it.condition.descendants());
    tested.any(|it| matches!(it.name(), "isPlaying" | "IsPlaying" | "isEditor"))
}

/// Whether the class passes its own object to `DontDestroyOnLoad`.
pub(crate) fn is_kept_across_scenes<'a>(cx: &Context<'a>, class: TypeDef<'a>) -> bool {
    const KEEP: &str = "DontDestroyOnLoad";
    let mentions = |class: &TypeDef<'a>| {
        class.files().any(|file| cx.program().file(file).outline.may_mention(KEEP))
    };
    let is_own = |kept: Node<'a>| {
        let root = successors(Some(kept), |it| it.receiver()).last().unwrap_or(kept);
        root.is(Kind::This)
            || cx.member(root).is_some_and(|it| it.is_static() || it.owner().assembly().is_none())
            || root.function().is_some_and(|it| !it.is(Kind::Method))
    };
    let parts = class.self_and_base_classes().filter(mentions).flat_map(TypeDef::declarations);
    let mut calls = parts.flat_map(Node::descendants).filter(|it| it.is(Kind::Invocation));
    calls.any(|call| call.name() == KEEP && call.argument(0).is_some_and(is_own))
}
