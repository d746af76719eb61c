use linesman_analysis::{EdgeKind, code_of, is_in_scene};

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "destroy-immediate-in-callback",
    title: "DestroyImmediate runs where Unity forbids it",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        Unity refuses to destroy a GameObject or a component at once during `OnValidate`, a trigger or
        collision message, an animator's state message or a rendering message. It logs an error, and the
        object stays.",
    flagged_example: "
        void OnTriggerEnter(Collider other) { DestroyImmediate(other.gameObject); }",
    clean_example: "
        void OnTriggerEnter(Collider other) { Destroy(other.gameObject); }",
    check: Check::Nodes(&[Kind::Method], check),
};

const FORBIDDING: &[&str] = &[
    "OnValidate",
    "OnTrigger",
    "OnCollision",
    "OnState",
    "OnPreRender",
    "OnPostRender",
    "OnRenderObject",
    "OnRenderImage",
    "OnWillRenderObject",
];

fn check<'a>(cx: &Context<'a>, method: Node<'a>) -> Option<Fault<'a>> {
    let name = method.name();
    if !FORBIDDING.iter().any(|it| name.starts_with(it)) || method.is_iterator() {
        return None;
    }
    cx.message_of(method)?;
    let is_refused = |it: Node<'a>| {
        cx.refers_to(it, "UnityEngine.Object.DestroyImmediate")
            && it.argument(0).is_some_and(|it| is_in_scene(&cx.type_of(it)))
    };
    let is_open = |it| !cx.depends_on_play_mode(it);
    let path = cx.search_callees(code_of(method), EdgeKind::CERTAIN, is_open, is_refused)?;
    let message = format!("Unity refuses `DestroyImmediate` during `{name}`, so the object stays.");
    let is_editing = name == "OnValidate";
    let suggestion = if is_editing {
        "Put it off with `EditorApplication.delayCall`."
    } else {
        "Use `Destroy`."
    };
    let fits = !is_editing && path.edges.is_empty() && path.end.arguments().count() == 1;
    let fix = path.end.name_node().filter(|_| fits);
    let fix = fix.map(|it| Patch::new(Safety::Review, "Use Destroy").replace(it.span(), "Destroy"));
    let fault = Fault::along(&path, message, suggestion).with_fix(fix);
    // A shared method may take that branch for other callers only.
    let is_certain =
        path.edges.is_empty() || cx.guards(path.end).iter().all(|it| it.null_test().is_some());
    Some(if is_certain { fault } else { fault.lowered_to(Severity::Minor) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn calls_are_followed() {
        let code = "GameObject old; void OnValidate() { Clear(); } void Clear() { [|DestroyImmediate(old)|]; }";
        flagged(&RULE, code);
    }

    #[test]
    fn assets_deferred_calls_and_edit_mode_are_clean() {
        for code in [
            "Mesh old; void OnValidate() { DestroyImmediate(old); }",
            "void OnValidate() { UnityEditor.EditorApplication.delayCall += () => DestroyImmediate(gameObject); }",
            "void OnTriggerEnter() { if (Application.isPlaying) Destroy(this); else DestroyImmediate(this); }",
        ] {
            clean(&RULE, code);
        }
    }
}
