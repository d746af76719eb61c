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
    check: Check::Nodes(&[Kind::MemberAccess], check),
};

fn check<'a>(cx: &Context<'a>, access: Node<'a>) -> Option<Fault<'a>> {
    let is_redundant = |it: &Node<'a>| {
        it.is(Kind::MemberAccess) && cx.refers_to(*it, "UnityEngine.GameObject.gameObject")
    };
    if !is_redundant(&access)
        || access.parent().is_some_and(|it| is_redundant(&it))
        || cx.is_in_nameof(access)
    {
        return None;
    }
    let first =
        std::iter::successors(Some(access), |it| it.target()).take_while(is_redundant).last()?;
    let object = first.target()?;
    // The dot, rather than the object's end, since parentheses may lie between them.
    let dot = access.script().text()[..first.name_node()?.span().start as usize].rfind('.')?;
    let patch = Patch::new(Safety::Review, "Remove `.gameObject`")
        .replace(Span::new(dot as u32, access.span().end), "");
    let message = format!("`{}` is a `GameObject` already.", excerpt(object));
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
