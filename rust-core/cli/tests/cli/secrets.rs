//! No format and no front end repeats a secret.

use serde_json::json;

use super::*;

/// Each of [`script`]'s secrets holds this, but for the encoded one.
const MARK: &str = "Zq81";
const ACCOUNT: &str = "Ym90OmJvdHM=";

/// Has secrets on, before and after lines that have fixes. All are made up.
pub(crate) fn script() -> String {
    format!(
        r#"using UnityEngine;
public class Net : MonoBehaviour
{{
    public void Send(UnityEngine.Networking.UnityWebRequest request, WWWForm form)
    {{
        if (tag == "Player") request.SetRequestHeader("Authorization", "Basic {ACCOUNT}");
        request.SetRequestHeader("x-api-key",
            "a8f3{MARK}c1d9e7b2");
        // Was ghp_{MARK}{filler}.
        form.AddField("password", "Pw0rd{MARK}");
        var account = new System.Net.NetworkCredential("bot", "Smtp{MARK}");
        if (tag == "Finish") Open("Word{MARK}");
#if STEAM
        var key = "glpat-{MARK}{filler}";
#endif
    }}
    void Open(string password) {{ }}
}}
"#,
        filler = "N0tR3aLm4dEuP7".repeat(3)
    )
}

#[track_caller]
pub(crate) fn assert_masked(text: &str) {
    assert!(!text.contains(MARK) && !text.contains(ACCOUNT), "{text}");
}

const PATH: &str = "Assets/Net.cs";

#[test]
fn every_secret_is_a_finding_and_no_format_repeats_one() {
    let game = Game::new().committed().with(PATH, script());
    let lines = [6, 8, 9, 10, 11, 12, 14].map(|line| format!("{PATH}:{line}"));
    let mut found = places(&game.review(&["--changed"]), "secret-in-script");
    found.sort_by_key(|it| (it.len(), it.clone()));
    assert_eq!(found, lines);

    let formats = ["text", "json", "markdown", "sarif", "github", "gitlab", "html"];
    let reviews = formats.map(|it| vec!["review", "--select=all", "--format", it]);
    let diffs = ["text", "json"].map(|it| vec!["review", "--diff", "-vv", "--format", it]);
    for arguments in reviews.iter().chain(&diffs) {
        let run = game.run(arguments);
        assert!(run.code == 0 && run.stdout.contains("Net.cs"), "{arguments:?}: {}", run.stderr);
        assert_masked(&(run.stdout + &run.stderr));
    }
    game.run(&["baseline"]);
    assert_masked(&game.files.read("linesman.baseline"));
}

#[test]
fn a_fix_beside_a_secret_writes_the_true_text() {
    let game = Game::new().with(PATH, script());
    assert_masked(&game.run(&["review", "--fix", "--format", "json"]).stdout);
    let fixed = ["Player", "Finish"].iter().fold(script(), |text, tag| {
        text.replace(&format!("tag == \"{tag}\""), &format!("CompareTag(\"{tag}\")"))
    });
    assert_eq!(game.files.read(PATH), fixed);
}

fn results() -> String {
    format!(
        r#"<test-run><test-case fullname="NetTests.Sends" result="Failed"><failure>
<message>Login("bot", "Smtp{MARK}") gave 401 for Basic {ACCOUNT}</message>
<stack-trace>at Net.Send () [0x00000] in Assets/Net.cs:10</stack-trace>
</failure></test-case></test-run>"#
    )
}

#[test]
fn no_explanation_or_answer_repeats_one() {
    let (game, script) =
        (Game::new().with(PATH, script()).with("results.xml", results()), script());
    let explained =
        ["text", "json", "markdown", "github"].map(|it| ["explain", "results.xml", "--format", it]);
    let asked = ["text", "json"].map(|it| ["ask", &script, "--format", it]);
    for arguments in explained.iter().chain(&asked) {
        let run = game.run(arguments);
        assert!(run.stdout.contains("~~~~") || run.stdout.contains(r"\~\~"), "{}", run.stdout);
        assert_masked(&(run.stdout + &run.stderr));
    }
}

#[test]
fn the_http_api_repeats_none() {
    let game = Game::new();
    let server = serve::Served::start(game.serve_command(&[]));
    for (route, text) in [("review", script()), ("ask", script()), ("explain", results())] {
        let reply =
            server.call(&format!("POST /v1/{route}"), &[], &json!({ "text": text }).to_string());
        assert_eq!(reply.status, 200);
        assert_masked(&reply.body.to_string());
    }
}
