use linesman_csharp::Guard;
use linesman_unity::{Timing, builds};

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "static-flag-read-in-player",
    title: "`isStatic` read in a player",
    category: Category::Correctness,
    severity: Severity::Minor,
    default: true,
    aliases: &["UNT0040"],
    fix: None,
    explanation:
        "
        `GameObject.isStatic` reflects the Static flags of the Inspector, which are meant for the
        Editor. It compiles for a player, but does not tell there what was ticked, so the game
        behaves differently once it is built.

        Copy the flag to a serialized field in `OnValidate`, or ask `Renderer.isPartOfStaticBatch`.",
    flagged_example: "
        void Start() { enabled = !gameObject.isStatic; }",
    clean_example: "
        [SerializeField] bool isFixed;
        void OnValidate() { isFixed = gameObject.isStatic; }
        void Start() { enabled = !isFixed; }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, read: MemberAccess<'a>) -> Option<Fault<'a>> {
    let read = read.node;
    if !cx.refers_to(read, "UnityEngine.GameObject.isStatic") || read.is_written() {
        return None;
    }
    let is_editor_message =
        |method| cx.project.message(method).is_some_and(|it| it.timing == Timing::Editor);
    let is_in_editor = |guard: &Guard<'a>| {
        let property = if guard.holds { "isEditor" } else { "isPlaying" };
        cx.refers_to(guard.condition, &format!("UnityEngine.Application.{property}"))
    };
    // Passing the flag on to another object decides nothing.
    let is_copied = read.assigned_to().is_some_and(|target| cx.member(target) == cx.member(read));
    if !read.builds().intersects(builds::RELEASE_PLAYERS)
        || !cx.project.assembly_of(read.file()).is_certain
        || is_copied
        || cx.program().enclosing_member(read).is_some_and(is_editor_message)
        || cx.guards(read).iter().any(is_in_editor)
    {
        return None;
    }
    let message = format!(
        "`{}` can be relied on only in the Editor, and this code is in players too.",
        excerpt(read)
    );
    Some(Fault::new(
        read,
        message,
        "Copy the flag to a serialized field in `OnValidate`, and read that.",
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_read_that_a_player_compiles_is_found() {
        flagged(
            &RULE,
            "static class Parts { static bool Moves(GameObject it) => ![|it.isStatic|]; }",
        );
    }

    #[test]
    fn code_for_the_editor_and_writes_are_left_alone() {
        clean(&RULE, "void Start() {\n#if UNITY_EDITOR\nprint(gameObject.isStatic);\n#endif\n}");
        clean(&RULE, "//- Assets/Editor/A.cs\nvoid Start() { print(gameObject.isStatic); }");
        clean(&RULE, "void Start() { if (!Application.isPlaying) print(gameObject.isStatic); }");
        clean(&RULE, "void Copy(GameObject to) { to.isStatic = gameObject.isStatic; }");
    }
}
