use linesman_assistant::review::ModelReview;
use linesman_llm::testing::{Answer, Server};
use linesman_schema::protocol::ReviewRequest;
use linesman_schema::{Cancel, ModelUse};
use serde_json::json;

use super::*;

/// Faults any `== 0`, and any `Always`, and has nothing sensible to say of a `Riddle`.
fn scripted_model() -> Server {
    Server::answering(|request| {
        let prompt = request.body["messages"][1]["content"].to_string();
        let claims = ["== 0", "Always"].into_iter().filter(|it| prompt.contains(it)).map(|quote| {
            json!({"line": 1, "quote": quote, "kind": "wrong-condition", "severity": "major",
                "message": "Wrong.", "suggestion": ""})
        });
        let verdict = json!({"id": 1, "analysis": "", "verdict": "confirmed", "severity": "major",
            "fix_is_right": false, "same_as": 0});
        Answer::text(match () {
            () if prompt.contains("Riddle") => json!("Who knows?"),
            () if prompt.contains("Claims") => json!({ "verdicts": [verdict] }),
            () => json!({ "findings": Vec::from_iter(claims) }),
        })
    })
}

#[test]
fn hits_misses_persisting_findings_and_invalid_replies_are_counted() {
    let sh = Shell::new().unwrap();
    let (folder, game) = (sh.create_temp_dir().unwrap(), Scratch::new(&sh).unwrap());
    let scripts = [("Hit", "== 0"), ("Missed", "< 0"), ("Always", "< 0"), ("Riddle", "< 0")];
    sh.write_file(game.path().join("Assets/Empty.cs"), "").unwrap();
    let [parent, fix] = [false, true].map(|is_fixed| {
        for (name, bug) in scripts {
            let test = if is_fixed { "<= 0" } else { bug };
            let script = format!("class {name} {{ bool IsDead(int health) => health {test}; }}");
            sh.write_file(game.path().join(format!("Assets/{name}.cs")), script).unwrap();
        }
        game.git(&["add", "--all"]).run().unwrap();
        game.git(&["commit", "--quiet", "--message", "Work"]).run().unwrap();
        game.git(&["rev-parse", "HEAD"]).read().unwrap()
    });
    let clone = folder.path().join("Studio+Game");
    game.git(&["clone", "--quiet", "--bare", "."]).arg(clone).run().unwrap();
    let cases = ["Hit", "Missed", "Always", "Riddle", "Absent", "Empty"].map(|name| {
        let path = format!("Assets/{name}.cs");
        json!({"repo": "Studio/Game", "parent": parent, "fix": fix, "path": path, "lines": [1, 1]})
            .to_string()
    });
    let (cases_file, clones) = (folder.path().join("cases.jsonl"), folder.path().to_owned());
    sh.write_file(&cases_file, cases.join("\n")).unwrap();

    let server = scripted_model();
    let review = |script: &Path| {
        let url = server.url();
        let variables = [
            ("LINESMAN_PROVIDER", "openai-compatible"),
            ("LINESMAN_BASE_URL", url.as_str()),
            ("LINESMAN_MODEL", "scripted"),
        ];
        let choice = linesman_profile::Profile::isolated(folder.path(), variables)
            .choice()?
            .context("no model")?;
        let (paths, model) = (vec![script.to_owned()], ModelUse::Standard);
        let request = ReviewRequest { paths, model, no_cache: true, ..ReviewRequest::default() };
        Ok(ModelReview::new(choice)?.run(&request, &Cancel::default(), &|_| ())?)
    };
    let options =
        Options { cases: cases_file, clones, class: None, limit: None, deep: false, cli: None };
    let tally = evaluate(&sh, &options, &review).unwrap();
    assert_eq!((tally.cases, tally.skipped, tally.bugs_hit), (4, 2, 1));
    assert_eq!((tally.hitting, tally.persisting), (2, 1));
    assert_eq!(tally.requests as usize, server.requests().len());
    assert!(tally.to_string().contains("5 of 6 reviews (83%)"), "{tally}");
}
