use linesman_unity::builds::{ANDROID, WEB, describe_players};

use super::file_access::{DATA, FileAccess, STREAMING};
use super::players::{runs_in_any_player, targeted_devices};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "streaming-assets-read-as-file",
    title: "StreamingAssets opened as a file on Android or Web",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        On Android, `StreamingAssets` lies inside the app's archive, and on the Web it is a URL.
        `System.IO` can open neither: `File.Exists` is false and reading throws. `UnityWebRequest`
        reads it on every platform.

        Scope: It is reported in code for those platforms alone, and wherever the Player settings show a
        release for one: an application identifier, a keystore or a Web template of the project's.",
    flagged_example: r#"
        #if UNITY_ANDROID
        string Read() => System.IO.File.ReadAllText(Application.streamingAssetsPath + "/a.json");
        #endif"#,
    clean_example: r#"
        #if UNITY_STANDALONE
        string Read() => System.IO.File.ReadAllText(Application.streamingAssetsPath + "/a.json");
        #endif"#,
    check: Check::Nodes(&[Kind::Invocation, Kind::New], check),
};

fn check<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Fault<'a>> {
    let path = FileAccess::at(cx, call)?.path;
    let is_streamed = path.starts_with(STREAMING)
        || path.strip_prefix(DATA).is_some_and(|it| it.starts_with("/StreamingAssets"));
    if !is_streamed {
        return None;
    }
    let failing = targeted_devices(cx, call) & call.configuration() & (ANDROID | WEB);
    // A test for the file and the read behind it are one cause.
    let is_tested = |it: Node<'a>| FileAccess::at(cx, it).is_some_and(|it| it.path == path);
    if failing.is_empty()
        || !runs_in_any_player(cx, call)
        || cx.guards(call).iter().any(|guard| is_tested(guard.condition))
    {
        return None;
    }
    let message = format!(
        "`StreamingAssets` is not a folder in {}, so `{}` finds nothing there.",
        describe_players(failing),
        excerpt(call)
    );
    Some(Fault::new(call, message, "Load the file with `UnityWebRequest`."))
}

#[cfg(test)]
mod tests {
    use super::super::players::on_devices;
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_path_is_followed_through_variables_and_reported_once() {
        let script = r#"static string Root => Application.streamingAssetsPath;
            void Load() {
                var path = System.IO.Path.Combine(Root, "a.json");
                if ([|System.IO.File.Exists(path)|]) print(System.IO.File.ReadAllText(path));
                print([|new System.IO.StreamReader($"{Application.dataPath}/StreamingAssets/b")|]);
            }"#;
        let found = flagged(&RULE, &on_devices(script));
        assert!(found[0].message.contains("Android and Web builds"), "{}", found[0].message);
        clean(&RULE, script);
    }

    #[test]
    fn what_only_the_editor_calls_or_a_flag_keeps_from_devices_is_left_alone() {
        let read = r#"System.IO.File.ReadAllText(Application.streamingAssetsPath + "/a");"#;
        let tool = "//- Assets/Editor/Step.cs\nclass Step { void Run() => Subject.Load(); }";
        clean(&RULE, &on_devices(&format!("public static void Load() {{ {read} }}\n{tool}")));
        let flag = "bool Packed => Application.platform == RuntimePlatform.Android;";
        clean(&RULE, &on_devices(&format!("{flag} void Start() {{ if (!Packed) {read} }}")));
    }

    #[test]
    fn a_branch_for_the_platform_is_left_alone() {
        let script = r#"void Load() {
                var path = Application.streamingAssetsPath + "/a";
                if (path.Contains("://")) print(path); else System.IO.File.ReadAllText(path);
                System.IO.File.ReadAllText(Application.persistentDataPath + "/a");
            }"#;
        clean(&RULE, &on_devices(script));
    }
}
