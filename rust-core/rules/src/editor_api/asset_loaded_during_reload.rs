use linesman_analysis::{EdgeKind, code_of};
use linesman_csharp::Modifiers;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "asset-loaded-during-reload",
    title: "Asset used while scripts are reloading",
    category: Category::Correctness,
    severity: Severity::Minor,
    default: true,
    aliases: &["UNT0031"],
    fix: None,
    explanation: "
        `[InitializeOnLoad]`, `[InitializeOnLoadMethod]` and `[DidReloadScripts]` run before Unity
        has finished importing assets. An asset that is new or changed, as all are in a fresh clone,
        then loads as null, and code that creates it when it is missing overwrites it.

        Do the work in an `AssetPostprocessor`'s `OnPostprocessAllAssets`, or put it off with
        `EditorApplication.delayCall`.",
    flagged_example: r#"
        static class Icons
        {
            static Texture2D logo;
            [UnityEditor.InitializeOnLoadMethod]
            static void Load() => logo = UnityEditor.AssetDatabase.LoadAssetAtPath<Texture2D>("Assets/Logo.png");
        }"#,
    clean_example: r#"
        static class Icons
        {
            static Texture2D logo;
            [UnityEditor.InitializeOnLoadMethod]
            static void Load() => UnityEditor.EditorApplication.delayCall += () =>
                logo = UnityEditor.AssetDatabase.LoadAssetAtPath<Texture2D>("Assets/Logo.png");
        }"#,
    check: on!(check),
};

/// How the names of `AssetDatabase`'s methods start.
const OPERATIONS: [&str; 8] =
    ["Load", "FindAssets", "Create", "Import", "Refresh", "Save", "CopyAsset", "MoveAsset"];
const METHOD_MARKS: [&str; 2] =
    ["UnityEditor.InitializeOnLoadMethodAttribute", "UnityEditor.Callbacks.DidReloadScripts"];

fn check<'a>(cx: &Context<'a>, function: Function<'a>) -> Option<Fault<'a>> {
    let function = function.node;
    let mark = if function.is(Kind::Method) {
        METHOD_MARKS.iter().find_map(|it| cx.attribute(function, it))?
    } else {
        let is_static_constructor =
            function.is(Kind::Constructor) && function.modifiers().contains(Modifiers::STATIC);
        let class = is_static_constructor.then(|| cx.program().enclosing_type(function))??;
        class
            .declarations()
            .find_map(|it| cx.attribute(it, "UnityEditor.InitializeOnLoadAttribute"))?
    };
    let path = cx.search_callees(
        code_of(function),
        EdgeKind::CERTAIN,
        |_| true,
        |it| is_operation(cx, it),
    )?;
    let message = format!(
        "`AssetDatabase.{}` runs while scripts reload, before assets have been imported.",
        path.end.name()
    );
    let suggestion =
        "Move it to `OnPostprocessAllAssets`, or put it off with `EditorApplication.delayCall`.";
    Some(
        Fault::along(&path, message, suggestion)
            .with_evidence(mark, "This runs the code on each reload."),
    )
}

fn is_operation<'a>(cx: &Context<'a>, call: Node<'a>) -> bool {
    call.is(Kind::Invocation)
        && OPERATIONS.iter().any(|it| call.name().starts_with(it))
        && cx
            .call(call)
            .and_then(|it| it.owner())
            .is_some_and(|it| it.is("UnityEditor.AssetDatabase"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_first_operation_of_each_hook_is_found() {
        flagged(
            &RULE,
            r#"using UnityEditor;
            [InitializeOnLoad] class A
            {
                static A() { Prepare(); }
                static void Prepare() => Scan();
                static void Scan() { [|AssetDatabase.FindAssets("t:Mesh")|]; AssetDatabase.Refresh(); }
                [UnityEditor.Callbacks.DidReloadScripts] static void Again() => [|AssetDatabase.Refresh()|];
            }"#,
        );
    }

    #[test]
    fn other_times_and_mere_questions_are_left_alone() {
        clean(
            &RULE,
            r#"using UnityEditor;
            class A { static A() { AssetDatabase.Refresh(); } }
            [InitializeOnLoad] class B
            {
                static B() { AssetDatabase.IsValidFolder("Assets/Art"); }
                B() { AssetDatabase.Refresh(); }
            }"#,
        );
    }
}
