//! Signs that a method was not meant for Unity to call.

use linesman_csharp::Member;

use crate::prelude::*;

/// Whether code, an asset, a base type or whatever reads its attributes may call the method.
pub(super) fn has_other_caller<'a>(cx: &Context<'a>, method: Member<'a>) -> bool {
    let Some(declaration) = method.declaration() else { return true };
    let is_in_reach = |mention: Node<'a>| {
        !method.is_private() || method.owner().files().any(|it| it == mention.file())
    };
    let is_call = |mention: Node<'a>| {
        !declaration.contains(mention)
            && mention.receiver().is_none_or(|it| !it.is(Kind::Base))
            && match mention.kind() {
                Kind::String => !is_joined(mention),
                _ => is_in_reach(mention) && cx.may_refer_to(mention, method),
            }
    };
    declaration.attributes().any(|it| !is_inert(it))
        || cx.overrides_or_implements(method)
        || method.owner().has_syntax_error()
        || method.owner().files().any(|file| cx.has_uncompiled_mention(file, method.name()))
        || cx.mentions(method.name()).any(is_call)
        || cx.assets().naming_method(method.name()).next().is_some()
}

fn is_inert(attribute: Node<'_>) -> bool {
    ["UsedImplicitly", "SuppressMessage", "MethodImpl", "ServerCallback", "ClientCallback"]
        .contains(&attribute.name())
}

/// A string that is joined to others is text, and names no method.
fn is_joined(mention: Node<'_>) -> bool {
    let mut around =
        mention.ancestors().take_while(|it| matches!(it.kind(), Kind::Binary | Kind::Conditional));
    around.any(|it| it.operator() == Operator::Add)
}
