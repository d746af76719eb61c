//! A position and a rotation that two statements in a row take from, or give to, one transform.

use crate::prelude::*;

pub(super) struct Pose<'a> {
    /// The transform, as the first statement writes it.
    pub(super) transform: Node<'a>,
    pub(super) is_local: bool,
    pub(super) starts_with_position: bool,
    /// The one call that does both.
    pub(super) method: String,
}

impl<'a> Pose<'a> {
    /// `verb` is `Get` or `Set`. None if the project's version lacks that method.
    pub(super) fn of(
        cx: &Context<'a>,
        verb: &str,
        first: Node<'a>,
        second: Node<'a>,
    ) -> Option<Self> {
        let (is_local, starts_with_position) = match (first.name(), second.name()) {
            ("position", "rotation") => (false, true),
            ("rotation", "position") => (false, false),
            ("localPosition", "localRotation") => (true, true),
            ("localRotation", "localPosition") => (true, false),
            _ => return None,
        };
        let accessed = |it: Node<'a>| it.target().filter(|_| it.is(Kind::MemberAccess));
        let transform = accessed(first)?;
        if !cx.is_same_variable(transform, accessed(second)?) || !cx.is_steady(transform) {
            return None;
        }
        let owner = cx.member(first)?.owner();
        let method = format!("{verb}{}PositionAndRotation", if is_local { "Local" } else { "" });
        let is_transform =
            owner.is("UnityEngine.Transform") || owner.is("UnityEngine.Jobs.TransformAccess");
        (is_transform && owner.members_named(&method).next().is_some()).then_some(Self {
            transform,
            is_local,
            starts_with_position,
            method,
        })
    }

    /// Replaces both statements with the one call. `arguments` are in the statements' order.
    pub(super) fn merged(
        &self,
        [first, second]: [Node<'a>; 2],
        mut arguments: [String; 2],
    ) -> Patch {
        if !self.starts_with_position {
            arguments.reverse();
        }
        let call =
            format!("{}.{}({});", self.transform.operand_text(), self.method, arguments.join(", "));
        Patch::new(Safety::Review, format!("Use {}", self.method))
            .replace(first.span(), call)
            .delete(second)
    }
}
