use super::children::{child_index, counted, detached_by, origin};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "children-skipped-in-loop",
    title: "Loop skips children as it removes them",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        `DestroyImmediate` and a change of parent take a child away at once, and the children after it
        move up by one. A `foreach` over the transform, or a loop that counts up, then passes over the
        child that follows each one that it removes.",
    flagged_example: "
        void Clear() { foreach (Transform child in transform) DestroyImmediate(child.gameObject); }",
    clean_example: "
        void Clear()
        {
            for (int i = transform.childCount - 1; i >= 0; i--)
                DestroyImmediate(transform.GetChild(i).gameObject);
        }",
    check: Check::Nodes(&[Kind::For, Kind::Foreach], check),
};

fn check<'a>(cx: &Context<'a>, repeat: Node<'a>) -> Option<Fault<'a>> {
    let (parent, counter) = if repeat.is(Kind::Foreach) {
        (repeat.value().filter(|&it| cx.type_of(it).derives_from("UnityEngine.Transform"))?, None)
    } else {
        let step = repeat.child(Role::Update).filter(|it| it.operator() == Operator::Increment)?;
        let limit = repeat.condition()?.right()?;
        let count = counted(cx, Some(cx.local_origin(limit)))?;
        (count.receiver()?, Some(step.value()?))
    };
    let is_current = |child: Node<'a>| match counter {
        Some(counter) => child_index(cx, child, parent).is_some_and(|it| it.is_same_code(counter)),
        None => cx.symbol(origin(cx, child)) == Symbol::Local(repeat),
    };
    let body = repeat.body()?;
    let removal = body.own_descendants().find(|&it| detached_by(cx, it).is_some_and(is_current))?;
    let steps_back =
        |it: Node<'a>| it.is_written() && counter.is_some_and(|own| own.is_same_code(it));
    let keeps_parent =
        removal.argument(0).or(removal.right()).is_some_and(|it| it.is_same_code(parent));
    // An outer loop may repeat this one until no child is left.
    let is_repeated = repeat
        .loops()
        .filter_map(Node::condition)
        .flat_map(Node::descendants)
        .any(|it| counted(cx, Some(it)).is_some());
    if body.descendants().any(steps_back)
        || !cx.goes_on_after(repeat, removal)
        || keeps_parent
        || is_repeated
    {
        return None;
    }
    let message = format!(
        "This takes a child from `{}` while the loop goes forward, so the next child is skipped.",
        excerpt(parent)
    );
    let fault =
        Fault::new(removal, message, "Count down from `childCount - 1`, or loop over a copy.");
    Some(if cx.depends_on_play_mode(removal) { fault.lowered_to(Severity::Minor) } else { fault })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn each_way_of_removing_skips() {
        for code in [
            "void M(Transform t) { foreach (Transform c in t) [|c.SetParent(null)|]; }",
            "void M(Transform t) { for (int i = 0; i < t.childCount; i++) [|t.GetChild(i).parent = transform|]; }",
            "void M(Transform t) { int n = t.childCount;
            for (int i = 0; i < n; i++) { var c = t.GetChild(i).gameObject; [|DestroyImmediate(c)|]; } }",
        ] {
            flagged(&RULE, code);
        }
    }

    #[test]
    fn a_loop_that_keeps_its_place_is_clean() {
        for code in [
            "void M(Transform t) { foreach (Transform c in t) Destroy(c.gameObject); }",
            "void M(Transform t) { foreach (var c in t.Cast<Transform>().ToList()) c.SetParent(null); }",
            "void M(Transform t) { foreach (Transform c in t) { c.SetParent(null); break; } }",
            "void M(Transform t) { foreach (Transform c in t) DestroyImmediate(c.GetComponent<Light>()); }",
            "void M(Transform t) { for (int i = 0; i < t.childCount; i++) { t.GetChild(i).SetParent(null); i--; } }",
        ] {
            clean(&RULE, code);
        }
    }
}
