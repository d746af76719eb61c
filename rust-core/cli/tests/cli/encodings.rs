use std::fs;

use super::*;

const PATH: &str = "Assets/敌人 AI/Door Trigger.cs";

type Save = fn(&str) -> Vec<u8>;

const WAYS_TO_SAVE: [(&str, Save); 7] = [
    ("UTF-8", |text| text.into()),
    ("BOM", |text| format!("\u{feff}{text}").into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("no last line end", |text| text.trim_end().into()),
    ("UTF-16LE", |text| utf16(text).flat_map(u16::to_le_bytes).collect()),
    ("UTF-16BE", |text| utf16(text).flat_map(u16::to_be_bytes).collect()),
    ("GBK", |text| encoding_rs::GBK.encode(text).0.into_owned()),
];

fn utf16(text: &str) -> impl Iterator<Item = u16> {
    [0xfeff].into_iter().chain(text.encode_utf16())
}

fn in_chinese(script: String) -> String {
    script.replace("if (", "/* 玩家碰到门的时候销毁这个物体 */ if (")
}

#[test]
fn a_script_is_reviewed_shown_and_fixed_alike_however_it_is_saved() {
    for (way, save) in WAYS_TO_SAVE {
        let game = Game::new().with(PATH, save(&in_chinese(faulty("Door"))));
        let report = game.review(&[PATH, "--select", TAG_RULE]);
        let found: Vec<_> = report.findings.iter().map(|f| (&*f.path, f.line, f.column)).collect();
        assert_eq!(found, [(PATH, 7, 34)], "{way}");
        assert!(game.run(&["review"]).stdout.contains("销毁这个物体 */ if (other.tag"), "{way}");

        assert_eq!(game.review(&["--fix"]).stats.fixed, 1, "{way}");
        let expected = save(&in_chinese(clean("Door")));
        assert_eq!(fs::read(game.files.at(PATH)).unwrap(), expected, "{way}");
    }
}

#[test]
fn settings_are_read_alike_however_they_are_saved() {
    for (way, save) in WAYS_TO_SAVE {
        let settings = save("# 这些旧的脚本我们以后不再修改了\nexclude = [\"敌人 AI/\"]\n");
        let game = Game::new().with_faults(&[PATH, "Assets/A.cs"]).with("linesman.toml", settings);
        assert_eq!(game.review(&[]).reviewed, ["Assets/A.cs"], "{way}");
    }
}

#[test]
fn nothing_is_reported_on_the_strength_of_a_guessed_encoding() {
    let tags = "--- !u!78 &1\nTagManager:\n  tags:\n  - \"\\u654C\\u4EBA\"\n";
    for (encoding, statement) in [
        (encoding_rs::SHIFT_JIS, r#"Debug.Log("可能");"#),
        (encoding_rs::GBK, r#"if (other.CompareTag("敌人")) Destroy(other);"#),
    ] {
        let game = Game::new().with("ProjectSettings/TagManager.asset", tags);
        let report = game.with(PATH, encoding.encode(&component("Door", statement)).0).review(&[]);
        assert_eq!(report.findings, [], "{statement}");
        assert!(crate::gaps::warnings(&report).contains(&"unknown-encoding"), "{:?}", report.gate);
    }
    let beside_a_comment = component("Door", r#"other.CompareTag("Absent"); // 敌人"#);
    let game = Game::new().with("ProjectSettings/TagManager.asset", tags);
    let report = game.with(PATH, encoding_rs::GBK.encode(&beside_a_comment).0).review(&[]);
    assert_eq!(places(&report, "undefined-tag").len(), 1);
}

#[test]
fn results_and_logs_are_explained_alike_whatever_ends_their_lines() {
    let reports = concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/reports");
    let results = fs::read_to_string(format!("{reports}/editmode.xml")).unwrap().replace('\r', "");
    let log = "Compiling\nAssets/A.cs(3,5): error CS0103: The name 'x' does not exist\n\
               Assets/B.cs(4,5): error CS0103: The name 'y' does not exist\n";
    let game = crate::breakages::sample();
    for text in [&results, log] {
        let [usual, others @ ..] = ["\n", "\r\n", "\r"].map(|end| {
            game.files.write("report", text.replace('\n', end));
            let explained: linesman_schema::Explanation = game.json(&["explain", "report"]);
            (explained.failures, explained.compile_errors)
        });
        assert!(usual != Default::default() && others.iter().all(|it| *it == usual));
    }
}
