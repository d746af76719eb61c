//! Components that code adds at run time.

use linesman_analysis::EdgeKind;
use linesman_csharp::TypeDef;

use crate::prelude::*;

/// Whether code may add a component of this class or a subclass to some object: by `AddComponent`,
/// or by a method that is given the type and that calls it or has no source.
pub(crate) fn may_be_added<'a>(cx: &Context<'a>, class: TypeDef<'a>) -> bool {
    let adds = |it: Node<'a>| it.is(Kind::Invocation) && it.name() == "AddComponent";
    let may_add = |call: Node<'a>| {
        cx.symbol(call).members().is_empty()
            || cx.search_callees([call], EdgeKind::PLAIN, |_| true, adds).is_some()
    };
    let is_handed_over = |mention: Node<'a>| match mention.parent() {
        Some(parent) if parent.is(Kind::TypeOf) => {
            !parent.ancestors().any(|it| it.is(Kind::Attribute))
        }
        Some(generic) if mention.role() == Role::TypeArgument => {
            let callee =
                generic.parent().filter(|_| generic.role() == Role::Name).unwrap_or(generic);
            callee.invocation().is_some_and(may_add)
        }
        _ => false,
    };
    let is_added = |call: Node<'a>| {
        let mut added = call.type_arguments().filter_map(|it| cx.type_of(it).definition());
        added.any(|it| it.is_subtype_of(class))
    };
    cx.mentions("AddComponent").any(is_added)
        || class.subtypes().chain([class]).any(|it| cx.mentions(it.name()).any(is_handed_over))
}
