//! The requests that only the Editor sends.

use std::sync::Mutex;

use linesman_engine::Engine;
use linesman_schema::protocol::{
    Applied, ExportFormat, ExportRequest, LineChange, Request, Response, ReviewRequest, RuleLevel,
    SettingsChange, Suppression, TokenKind, UnsavedFile,
};
use linesman_schema::{
    Cancel, ContentHash, Edit, ErrorCode, Finding, FindingSource, Report, Result,
};
use linesman_workspace::testing::Tree;

const RULE: &str = "tag-compared-as-string";
const PATH: &str = "Assets/Door.cs";
const DOOR: &str = "class Door : UnityEngine.MonoBehaviour\r\n{\r\n    \
                    bool IsPlayer() => tag == \"Player\";\r\n}";

fn run(request: Request) -> Result<Response> {
    Engine::default().run(request, &Cancel::default(), &|_| ())
}

fn whole_project(tree: &Tree) -> ReviewRequest {
    ReviewRequest { directory: tree.at(""), select: vec![RULE.into()], ..Default::default() }
}

fn review(request: ReviewRequest) -> Report {
    match run(Request::Review(request)) {
        Ok(Response::Review(report)) => *report,
        other => panic!("{other:?}"),
    }
}

fn applied(request: Request) -> Result<Applied> {
    run(request).map(|response| match response {
        Response::Applied(applied) => applied,
        other => panic!("{other:?}"),
    })
}

fn apply(tree: &Tree, edits: &[Edit]) -> Result<Applied> {
    applied(Request::ApplyEdits { root: tree.at(""), edits: edits.to_vec() })
}

fn all_edits(tree: &Tree) -> Vec<Edit> {
    let findings = review(whole_project(tree)).findings.into_iter();
    findings.flat_map(|finding| finding.fix.unwrap().edits).collect()
}

#[test]
fn a_fix_is_previewed_applied_and_undone() {
    let tree = Tree::new(&[(PATH, DOOR)]);
    let edits = all_edits(&tree);
    let request = Request::PreviewEdits { root: tree.at(""), edits: edits.clone() };
    let Ok(Response::Preview(preview)) = run(request) else { panic!("no preview") };
    let lines: Vec<_> = preview.files[0].lines.iter().map(|it| (it.change, it.line)).collect();
    let [kept, removed, added] = [LineChange::Kept, LineChange::Removed, LineChange::Added];
    assert_eq!(lines, [(kept, 1), (kept, 2), (removed, 3), (added, 3), (kept, 4)]);
    assert_eq!(tree.read(PATH), DOOR);

    let done = apply(&tree, &edits).unwrap();
    assert!(tree.read(PATH).contains(&(preview.files[0].lines[3].text.clone() + "\r\n")));
    assert_eq!(apply(&tree, &edits).unwrap_err().code, ErrorCode::FileChanged);
    apply(&tree, &done.undo).unwrap();
    assert_eq!(tree.read(PATH), DOOR);
}

#[test]
fn undo_restores_any_text_exactly() {
    let texts = ["", "a", "a\n", "a\r\nb", "a\rb\n", "b\r\na\n敌😀", "a\na\n", "\n\r\n\r"];
    let tree = Tree::new(&[]);
    for (before, added) in texts.iter().flat_map(|before| texts.map(|added| (before, added))) {
        tree.write(PATH, before);
        let edit = Edit {
            path: PATH.into(),
            content_hash: ContentHash::of(before),
            line: 1,
            column: 1,
            end_line: 1,
            end_column: if before.starts_with(['a', 'b']) { 2 } else { 1 },
            text: added.into(),
        };
        apply(&tree, &apply(&tree, &[edit]).unwrap().undo).unwrap();
        assert_eq!(tree.read(PATH), *before, "after adding {added:?}");
    }
}

#[test]
fn edits_change_every_file_or_none() {
    let tree = Tree::new(&[(PATH, DOOR), ("Assets/Gate.cs", &DOOR.replace("Door", "Gate"))]);
    let edits = all_edits(&tree);
    tree.write("Assets/Gate.cs", "// typed since");
    assert_eq!(apply(&tree, &edits).unwrap_err().code, ErrorCode::FileChanged);
    assert_eq!(tree.read(PATH), DOOR);
}

#[test]
fn a_suppression_silences_its_finding_unless_the_file_has_changed() {
    for line in [Some(3), None] {
        let tree = Tree::new(&[(PATH, DOOR)]);
        let content_hash = review(whole_project(&tree)).texts.remove(0).content_hash;
        let (root, path, rule) = (tree.at(""), PATH.into(), RULE.into());
        let suppression = Suppression { path, rule, line, content_hash };
        let request = Request::Suppress { root, suppression };
        applied(request.clone()).unwrap();
        let report = review(whole_project(&tree));
        assert_eq!((report.findings.len(), report.stats.suppressed), (0, 1));
        assert_eq!(applied(request).unwrap_err().code, ErrorCode::FileChanged);
    }
}

#[test]
fn many_fixes_are_one_step_and_one_that_overlaps_is_left_out() {
    let gate = DOOR.replace("Door", "Gate");
    let tree = Tree::new(&[(PATH, DOOR), ("Assets/Gate.cs", &gate)]);
    let findings = review(whole_project(&tree)).findings;
    let mut fixes: Vec<_> = findings.into_iter().filter_map(|finding| finding.fix).collect();
    fixes.extend_from_within(..);
    fixes[3].edits[0].text = "rival".into();

    let done = applied(Request::ApplyFixes { root: tree.at(""), fixes }).unwrap();
    assert_eq!((done.paths.len(), done.left_out), (2, 1));
    assert_eq!(tree.read("Assets/Gate.cs"), tree.read(PATH).replace("Door", "Gate"));
    assert_eq!(review(whole_project(&tree)).findings, []);
    apply(&tree, &done.undo).unwrap();
    assert_eq!([tree.read(PATH), tree.read("Assets/Gate.cs")], [DOOR, &gate]);
}

#[test]
fn many_suppressions_are_one_step_with_one_comment_for_each_rule_and_line() {
    let door = DOOR.replace("\"Player\"", "\"Player\" || tag == \"Hero\"");
    let tree = Tree::new(&[(PATH, &door), ("Assets/Gate.cs", &DOOR.replace("Door", "Gate"))]);
    let report = review(whole_project(&tree));
    let suppression = |finding: &Finding, rule: &str| {
        let text = report.texts.iter().find(|text| text.path == finding.path).unwrap();
        let (path, content_hash) = (text.path.clone(), text.content_hash.clone());
        Suppression { path, rule: rule.into(), line: Some(finding.line), content_hash }
    };
    let both = |finding| [RULE, "empty-update-message"].map(|rule| suppression(finding, rule));
    let suppressions = report.findings.iter().flat_map(both).collect();

    let done = applied(Request::SuppressAll { root: tree.at(""), suppressions }).unwrap();
    assert_eq!(review(whole_project(&tree)).stats.suppressed, 3);
    assert_eq!(tree.read(PATH).matches("linesman-ignore").count(), 2);
    apply(&tree, &done.undo).unwrap();
    assert_eq!(tree.read(PATH), door);
}

#[test]
fn nothing_is_written_into_the_package_cache() {
    const PACKAGE: &str = "Library/PackageCache/com.a.b@1.0.0";
    let path = format!("{PACKAGE}/Door.cs");
    let manifest = format!("{PACKAGE}/package.json");
    let tree = Tree::new(&[(PATH, DOOR), (&path, DOOR), (&manifest, "{}")]);
    let edit = Edit { path: path.clone(), ..all_edits(&tree).remove(0) };
    assert!(apply(&tree, &[edit]).unwrap_err().message.contains("package cache"));

    let paths = vec![tree.at(&path)];
    let report = review(ReviewRequest { paths, fix: true, ..whole_project(&tree) });
    assert_eq!((report.findings.len(), report.stats.fixed), (1, 0));
    assert_eq!(tree.read(&path), DOOR);

    run(Request::Init { root: tree.at(PACKAGE) }).ok();
    assert!(!tree.at(PACKAGE).join("linesman.toml").exists());
}

#[test]
fn an_export_has_the_rules_findings_and_those_that_a_model_gave_earlier() {
    let tree = Tree::new(&[(PATH, DOOR)]);
    let Report { mut findings, texts, .. } = review(whole_project(&tree));
    (findings[0].source, findings[0].message) = (FindingSource::Model, "Any door opens.".into());
    findings[0].fingerprint = "0".repeat(16);
    for (format, start) in
        [(ExportFormat::Html, '<'), (ExportFormat::Markdown, '#'), (ExportFormat::Sarif, '{')]
    {
        let review = ReviewRequest { fix: true, select: Vec::new(), ..whole_project(&tree) };
        let request =
            ExportRequest { review, format, findings: findings.clone(), texts: texts.clone() };
        let Ok(Response::Export(export)) = run(Request::Export(request)) else { panic!() };
        assert!(export.text.starts_with(start), "{format:?}");
        assert!(export.text.contains("CompareTag") && export.text.contains("Any door opens"));
    }
    assert_eq!(tree.read(PATH), DOOR);
}

#[test]
fn source_comes_as_lines_with_tokens_in_utf16_columns() {
    let tree = Tree::new(&[(PATH, "\u{feff}/* 😀\r\n\r\n敌 */ class A {}")]);
    let request =
        Request::Source { root: tree.at(""), path: PATH.into(), staged: false, line: None };
    let Ok(Response::Source(view)) = run(request) else { panic!("no source") };
    let lines = view.lines.iter().map(|line| {
        let tokens = line.tokens.iter().map(|it| (it.kind, it.column, it.end_column)).take(2);
        (line.text.as_str(), tokens.collect::<Vec<_>>())
    });
    let expected = [
        ("/* 😀", vec![(TokenKind::Comment, 1, 6)]),
        ("", vec![]),
        ("敌 */ class A {}", vec![(TokenKind::Comment, 1, 5), (TokenKind::Keyword, 6, 11)]),
    ];
    assert_eq!(lines.collect::<Vec<_>>(), expected);
}

#[test]
fn no_request_reaches_outside_its_root() {
    let tree = Tree::new(&[("game/Assets/A.cs", ""), (PATH, DOOR)]);
    let (root, path) = (tree.at("game"), format!("../{PATH}"));
    let edits = vec![Edit { path: path.clone(), ..all_edits(&tree).remove(0) }];
    let content_hash = ContentHash::of(DOOR);
    for request in [
        Request::Source { root: root.clone(), path: path.clone(), staged: false, line: None },
        Request::Source { root: root.clone(), path: path.clone(), staged: true, line: None },
        Request::PreviewEdits { root: root.clone(), edits: edits.clone() },
        Request::ApplyEdits { root: root.clone(), edits },
        Request::Suppress {
            root,
            suppression: Suppression { path, rule: RULE.into(), line: None, content_hash },
        },
    ] {
        assert_eq!(run(request).unwrap_err().code, ErrorCode::BadRequest);
    }
}

#[test]
fn unsaved_text_is_part_of_the_change_since_a_snapshot() {
    let tree = Tree::new(&[(PATH, "class Door { }")]);
    let snapshot = |request| match run(request) {
        Ok(Response::Versioning(versioning)) => versioning.snapshot.map(|it| it.files),
        other => panic!("{other:?}"),
    };
    assert_eq!(snapshot(Request::Versioning { root: tree.at("") }), None);
    assert_eq!(snapshot(Request::SaveSnapshot { root: tree.at("") }), Some(1));
    assert_eq!(snapshot(Request::Versioning { root: tree.at("") }), Some(1));

    let unsaved = vec![UnsavedFile { path: PATH.into(), text: DOOR.into() }];
    let change = Some(linesman_schema::Change::Changed);
    assert_eq!(review(ReviewRequest { change, unsaved, ..whole_project(&tree) }).findings.len(), 1);
}

#[test]
fn settings_are_written_on_the_first_change_and_obeyed() {
    let tree = Tree::new(&[(PATH, DOOR), ("Assets/[Old]/A.cs", "")]);
    let settings = |changes| match run(Request::Settings { root: tree.at(""), changes }) {
        Ok(Response::Settings(view)) => view,
        other => panic!("{other:?}"),
    };
    assert!(!settings(vec![]).exists);
    let view = settings(vec![
        SettingsChange::SetRule { rule: RULE.into(), level: Some(RuleLevel::Blocker) },
        SettingsChange::ExcludePath { path: "Assets/[Old]".into() },
    ]);
    assert_eq!((view.exists, view.rules[0].level), (true, RuleLevel::Blocker));
    let report = review(whole_project(&tree));
    assert_eq!((report.gate.passed, report.stats.excluded), (false, 1));

    let paths = vec!["Assets/[Old]/A.cs".into(), PATH.into()];
    let update = review(ReviewRequest { paths, as_folder: true, ..whole_project(&tree) });
    assert_eq!(update.reviewed, [PATH]);
}

#[test]
fn unsaved_text_is_reviewed_in_place_of_the_disk_and_never_written() {
    let tree = Tree::new(&[(PATH, "class Door {}")]);
    let paths = [PATH, "Assets/New/Gate.cs"];
    let texts = [DOOR.to_owned(), DOOR.replace("Door", "Gate")];
    let unsaved =
        paths.iter().zip(texts).map(|(path, text)| UnsavedFile { path: path.into(), text });
    let request = ReviewRequest { unsaved: unsaved.collect(), fix: true, ..whole_project(&tree) };
    let report = review(request);
    assert_eq!(report.findings.iter().map(|finding| &finding.path).collect::<Vec<_>>(), paths);
    assert!(report.notes.iter().any(|note| note.contains("has changed since the review")));
    assert_eq!(tree.read(PATH), "class Door {}");
    assert_eq!(review(whole_project(&tree)).findings, []);
}

#[test]
fn a_review_reports_progress_and_stops_when_cancelled() {
    let tree = Tree::new(&[(PATH, DOOR), ("Assets/B.cs", ""), ("Assets/C.cs", "")]);
    let (cancel, counted) = (Cancel::default(), Mutex::new(Vec::new()));
    let request = Request::Review(ReviewRequest { fix: true, ..whole_project(&tree) });
    let result = Engine::default().run(request, &cancel, &|progress| match &*progress.step {
        "Reading scripts" => counted.lock().unwrap().push((progress.done, progress.total)),
        "Checking rules" => cancel.cancel(),
        _ => {}
    });
    assert_eq!(result.unwrap_err().code, ErrorCode::Cancelled);
    assert_eq!(counted.into_inner().unwrap(), [(0, 3), (1, 3), (2, 3), (3, 3)]);
    assert_eq!(tree.read(PATH), DOOR);
}

#[test]
fn a_long_scene_is_given_as_a_window_of_lines() {
    let scene: String = (1..20_000).map(|line| format!("{line}\n")).collect();
    let tree = Tree::new(&[("Assets/Big.unity", &(scene + &"敌".repeat(5000)))]);
    let window = |line| {
        let (root, path) = (tree.at(""), "Assets/Big.unity".into());
        let request = Request::Source { root, path, staged: false, line };
        let Ok(Response::Source(view)) = run(request) else { panic!("no source") };
        assert_eq!((view.line_count, view.lines.len()), (20_000, 5000));
        assert_eq!(view.lines[0].text, view.first_line.to_string());
        assert!(view.lines.iter().all(|line| line.text.len() < 2010));
        view.first_line
    };
    assert_eq!([None, Some(10_000), Some(u32::MAX)].map(window), [1, 7500, 15_001]);
}

#[test]
fn a_preview_and_an_undo_hold_no_secret_and_lose_none() {
    let script = "class Door : UnityEngine.MonoBehaviour {\nbool A() => tag == \"a\"; string password = \"hunter2000\"; bool B() => tag == \"b\";\n}";
    let tree = Tree::new(&[(PATH, script)]);
    let edits = all_edits(&tree);
    let preview = run(Request::PreviewEdits { root: tree.at(""), edits: edits.clone() });
    let done = apply(&tree, &edits).unwrap();
    let shown = format!("{preview:?} {done:?}");
    assert!(shown.contains("CompareTag") && !shown.contains("hunter"), "{shown}");
    assert!(tree.read(PATH).contains("hunter2000"));
    apply(&tree, &done.undo).unwrap();
    assert_eq!(tree.read(PATH), script);
}

#[test]
fn no_export_holds_a_secret() {
    let script = "class Door : UnityEngine.MonoBehaviour {\nbool A() => tag == \"a\"; string password = \"hunter2000\";\n}";
    let tree = Tree::new(&[(PATH, script)]);
    for format in [ExportFormat::Html, ExportFormat::Markdown, ExportFormat::Sarif] {
        let review = ReviewRequest { directory: tree.at(""), ..ReviewRequest::default() };
        let request = ExportRequest { review, format, findings: vec![], texts: vec![] };
        let Ok(Response::Export(export)) = run(Request::Export(request)) else { panic!() };
        assert!(export.text.contains("secret-in-script") && !export.text.contains("hunter"));
    }
}
