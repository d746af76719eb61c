use super::children::{child_index, counted, engine_destruction};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "endless-child-destroy-loop",
    title: "Loop waits for Destroy to remove children",
    category: Category::Correctness,
    severity: Severity::Blocker,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        `Destroy` removes an object only after the current update, so `childCount` does not fall while
        the loop runs. A loop that destroys children until none are left never ends, and freezes the
        game or the Editor.",
    flagged_example: "
        void Clear() { while (transform.childCount > 0) Destroy(transform.GetChild(0).gameObject); }",
    clean_example: "
        void Clear() { foreach (Transform child in transform) Destroy(child.gameObject); }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, repeat: While<'a>) -> Option<Fault<'a>> {
    let While { condition, body, .. } = Some(repeat).filter(|it| it.is(Kind::While))?;
    let (count, limit) = (counted(cx, condition.left())?, condition.right()?);
    let parent = count.receiver()?;
    let destruction = body.own_descendants().find_map(|it| engine_destruction(cx, it))?;
    let index = child_index(cx, destruction.object, parent)?;
    let may_end_loop = |it: Node<'a>| match it.kind() {
        Kind::Invocation => {
            it != destruction.call && !matches!(it.name(), "GetChild" | "Log" | "SetActive")
        }
        Kind::Yield | Kind::Await | Kind::Break | Kind::Return | Kind::Goto | Kind::Throw => true,
        _ => it.is_written(),
    };
    let waits_for_fall = matches!(
        condition.operator(),
        Operator::Greater | Operator::GreaterOrEqual | Operator::NotEqual
    );
    if destruction.is_immediate || !waits_for_fall || repeat.own_descendants().any(may_end_loop) {
        return None;
    }
    let message = format!(
        "`Destroy` leaves the child in place until the frame ends, so `{}` never falls and this \
         loop freezes the game.",
        excerpt(count)
    );
    let is_plain = limit.text() == "0"
        && index.text() == "0"
        && condition.operator() != Operator::GreaterOrEqual;
    let is_free = !repeat.member_declaration()?.descendants().any(|it| it.name() == "i");
    let gap =
        repeat.script().text()[condition.span().end as usize..body.span().start as usize].find(')');
    let fix = gap.filter(|_| is_plain && is_free).map(|gap| {
        let header = Span::new(repeat.span().start, condition.span().end + gap as u32);
        Patch::new(Safety::Review, "Count the children down")
            .replace(header, format!("for (int i = {} - 1; i >= 0; i--", count.text()))
            .replace(index.span(), "i")
    });
    let suggestion = "Visit each child once, with a `for` loop that counts down.";
    Some(Fault::new(condition, message, suggestion).with_fix(fix))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_loop_is_made_to_count_down() {
        let before = "void M(Transform t) { while ([|t.childCount > 0|]) { var c = t.GetChild(0); Destroy(c.gameObject); } }";
        let after = "void M(Transform t) { for (int i = t.childCount - 1; i >= 0; i--) { var c = t.GetChild(i); Destroy(c.gameObject); } }";
        fixed(&RULE, Safety::Review, before, after);
    }

    #[test]
    fn a_loop_that_can_end_is_clean() {
        for code in [
            "void M(Transform t) { while (t.childCount > 0) DestroyImmediate(t.GetChild(0).gameObject); }",
            "void M(Transform t) { while (t.childCount > 0) { var c = t.GetChild(0); c.SetParent(null); Destroy(c.gameObject); } }",
            "void M(Transform t) { while (t.childCount > 0) { var c = t.GetChild(0); c.parent = null; Destroy(c.gameObject); } }",
            "IEnumerator M(Transform t) { while (t.childCount > 0) { Destroy(t.GetChild(0).gameObject); yield return null; } }",
        ] {
            clean(&RULE, code);
        }
    }
}
