use super::children::engine_destruction;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "destroy-given-transform",
    title: "Destroy is given a Transform",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &["UNT0030"],
    fix: Some(Safety::Review),
    explanation: "
        Every GameObject must have its `Transform`, so Unity refuses to destroy one: it logs an error
        and the object stays. What is meant is nearly always the GameObject.",
    flagged_example: "
        void Clear() { foreach (Transform child in transform) Destroy(child); }",
    clean_example: "
        void Clear() { foreach (Transform child in transform) Destroy(child.gameObject); }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, call: Invocation<'a>) -> Option<Fault<'a>> {
    let object = engine_destruction(cx, call.node)?.object;
    let ty = cx.type_of(object);
    if !ty.derives_from("UnityEngine.Transform") {
        return None;
    }
    let (name, whole) = (excerpt(object), format!("{}.gameObject", object.operand_text()));
    let message = format!("`{name}` is a `{ty}`, so this call leaves its GameObject in the scene.");
    let fix = Patch::new(Safety::Review, "Destroy the GameObject").replace(object.span(), whole);
    let fault = Fault::new(call, message, "Destroy its `gameObject`.").with_fix(fix);
    // Destroying a `RectTransform` may be meant to leave a plain `Transform`.
    Some(if ty.is("UnityEngine.Transform") { fault } else { fault.lowered_to(Severity::Minor) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_game_object_is_destroyed_instead() {
        let before = "void M(Component c) { [|Destroy(transform, 5)|]; [|DestroyImmediate(c as Transform)|]; }";
        let after = "void M(Component c) { Destroy(transform.gameObject, 5); DestroyImmediate((c as Transform).gameObject); }";
        fixed(&RULE, Safety::Review, before, after);
    }

    #[test]
    fn other_and_unknown_types_are_clean() {
        for code in [
            "void M() { foreach (var child in UnknownList.All) Destroy(child); }",
            "void M(Component part) { Destroy(part); }",
        ] {
            clean(&RULE, code);
        }
    }
}
