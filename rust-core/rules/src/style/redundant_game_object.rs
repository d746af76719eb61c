use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "redundant-game-object",
    title: "`gameObject` of a GameObject",
    category: Category::Style,
    severity: Severity::Minor,
    default: false,
    aliases: &["UNT0019"],
    fix: Some(Safety::Review),
    explanation: "
        A `GameObject`'s own `gameObject` property returns the same object, so reading it adds
        nothing.",
    flagged_example: "
        void Hide(GameObject door) => door.gameObject.SetActive(false);",
    clean_example: "
        void Hide(GameObject door) => door.SetActive(false);",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, access: MemberAccess<'a>) -> Option<Fault<'a>> {
    let redundant = |node: Node<'a>| {
        node.view::<MemberAccess>().filter(|it| {
            it.is(Kind::MemberAccess) && cx.refers_to(node, "UnityEngine.GameObject.gameObject")
        })
    };
    let first =
        std::iter::successors(redundant(access.node), |it| redundant(it.receiver)).last()?;
    if access.parent().and_then(redundant).is_some() || cx.is_in_nameof(access.node) {
        return None;
    }
    // The dot, rather than the object's end, since parentheses may lie between them.
    let dot = access.script().text()[..first.member.span().start as usize].rfind('.')?;
    let patch = Patch::new(Safety::Review, "Remove `.gameObject`")
        .replace(Span::new(dot as u32, access.span().end), "");
    let message = format!("`{}` is a `GameObject` already.", excerpt(first.receiver));
    Some(Fault::new(access, message, "Remove `.gameObject`.").with_fix(patch))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_run_of_them_is_one_finding() {
        fixed(
            &RULE,
            Safety::Review,
            "object M(object it) => [|((GameObject)it).gameObject.gameObject|];",
            "object M(object it) => ((GameObject)it);",
        );
    }

    #[test]
    fn a_components_game_object_is_needed() {
        clean(&RULE, "object M(Collision hit) => hit.gameObject.transform.gameObject;");
    }
}
