//! Which methods Unity's reflection finds on a script by name.

use linesman_csharp::{Member, MemberKind, TypeDef};

use crate::prelude::*;

/// The library's table has every method of these that an asset can name.
const PLAIN_BASES: [&str; 7] = [
    "System.Object",
    "System.ValueType",
    "UnityEngine.Behaviour",
    "UnityEngine.Component",
    "UnityEngine.MonoBehaviour",
    "UnityEngine.Object",
    "UnityEngine.ScriptableObject",
];

/// The methods, or for `set_name` the properties, of any access on a class and its bases. None if
/// its source may have more.
pub(super) fn methods_named<'a>(
    cx: &Context<'a>,
    class: TypeDef<'a>,
    name: &str,
) -> Option<Vec<Member<'a>>> {
    let property = name.strip_prefix("set_");
    let is_unclear = |it: TypeDef<'a>| {
        it.may_lack_members()
            || it.files().any(|file| cx.has_uncompiled_mention(file, property.unwrap_or(name)))
    };
    if class.assembly().is_none()
        || class.has_unknown_base()
        || class.self_and_base_classes().any(is_unclear)
    {
        return None;
    }
    let has_setter = |it: &Member<'_>| {
        let is_setter = |accessor: Node<'_>| accessor.name() != "get";
        it.kind() == MemberKind::Property
            && it.declaration().is_none_or(|it| it.children_of(Kind::Accessor).any(is_setter))
    };
    let methods = class.all_members_named(name).filter(|it| it.kind() == MemberKind::Method);
    let properties = property.into_iter().flat_map(|name| class.all_members_named(name));
    Some(methods.chain(properties.filter(has_setter)).collect())
}

/// Whether it inherits no methods that the library's table may leave out.
pub(super) fn has_plain_bases(class: TypeDef<'_>) -> bool {
    let is_plain = |base: TypeDef<'_>| PLAIN_BASES.iter().any(|name| base.is(name));
    class.self_and_base_classes().all(|base| base.assembly().is_some() || is_plain(base))
}
