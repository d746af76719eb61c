use linesman_analysis::{EdgeKind, code_of, is_in_scene};

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "object-created-in-teardown",
    title: "Object is created in OnDestroy",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        `OnDestroy` also runs when the scene is unloaded and when the game quits. A GameObject that is
        made then is left behind, and the Editor reports that some objects were not cleaned up.

        Scope: The finding is minor when the object comes from a getter that makes its singleton on demand,
        since that happens only if the singleton was destroyed first.",
    flagged_example: "
        public GameObject debris;
        void OnDestroy() { Instantiate(debris); }",
    clean_example: "
        public GameObject debris;
        void OnDestroy() { if (gameObject.scene.isLoaded) Instantiate(debris); }",
    check: Check::Nodes(&[Kind::Method], check),
};

fn check<'a>(cx: &Context<'a>, method: Node<'a>) -> Option<Fault<'a>> {
    if method.name() != "OnDestroy" || cx.message_of(method).is_none() || !cx.is_game_code(method) {
        return None;
    }
    let creates = |it: Node<'a>| match it.kind() {
        Kind::New => cx.type_of(it).is("UnityEngine.GameObject"),
        Kind::Invocation => {
            cx.refers_to(it, "UnityEngine.Object.Instantiate") && is_in_scene(&cx.type_of(it))
        }
        _ => false,
    };
    // Any condition may be the one that tells a quit from a death, except that something is
    // missing, or that the prefab is there.
    let is_open = |node: Node<'a>| {
        cx.guards(node).into_iter().all(|guard| {
            cx.null_outcome(guard).is_some_and(|test| {
                test.is_null || node.argument(0).is_some_and(|it| it.is_same_code(test.subject))
            })
        })
    };
    let path = cx.search_callees(code_of(method), EdgeKind::CERTAIN, is_open, creates)?;
    let maker = cx.program().enclosing_member(path.end)?;
    if cx.guards(path.end).into_iter().any(|it| cx.null_outcome(it).is_some_and(|it| it.is_null)) {
        let message = format!(
            "If its object is destroyed first, `{maker}` makes a new one while the scene is closing."
        );
        let fault =
            Fault::along(&path, message, "Ask whether the instance exists without creating it.");
        return Some(fault.lowered_to(Severity::Minor).caused_by(&maker.to_string()));
    }
    let message = format!(
        "`{}` also runs when the scene closes or the game quits, and leaves its object behind.",
        excerpt(path.end)
    );
    Some(Fault::along(
        &path,
        message,
        "Create it where the object is killed, or only if `gameObject.scene.isLoaded`.",
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn direct_and_lazy_creation_are_found() {
        for code in [
            "public GameObject fx; void OnDestroy() { if (fx != null) [|Instantiate(fx)|]; }",
            "static GameObject hub; static GameObject Hub { get { if (!hub) hub = [|new GameObject()|]; return hub; } }
            void OnDestroy() { Hub.SetActive(false); }",
        ] {
            flagged(&RULE, code);
        }
    }

    #[test]
    fn guarded_creation_is_clean() {
        for code in [
            "public GameObject fx; bool quitting; void OnDestroy() { if (quitting) return; Instantiate(fx); }",
            "static bool quit; static GameObject hub; static GameObject Hub => quit ? null : hub ??= new GameObject();
            void OnDestroy() { print(Hub); }",
        ] {
            clean(&RULE, code);
        }
    }
}
