//! The baseline as text: a version, then one sorted line for each finding.

use std::collections::BTreeMap;
use std::path::Path;

use linesman_schema::{BaselineEntry, Error, ErrorCode, Result};

use super::Baseline;

const VERSION: u32 = 1;
const HEADING: &str = "\
# Findings that this team has accepted: file, symbol, rule, fingerprint.
# Written by `linesman baseline`. In a merge conflict, keep the lines of both sides.
";
/// Starts the line below an entry that holds its shape. To an older release it is a comment.
const SHAPE: &str = "#~ ";
const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

/// In order and each once, whatever a merge has made of the lines.
pub(super) fn parse(text: &str, file: &Path) -> Result<Baseline> {
    let Baseline { mut entries, mut shapes } = Baseline::default();
    let mut has_version = false;
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\r', '\n']).map(str::trim)) {
        let bad = |message: &str, hint: &str| {
            Error::new(ErrorCode::BadBaseline, format!("{}:{number}: {message}", file.display()))
                .with_hint(hint)
        };
        if let Some((shape, entry)) = line.strip_prefix(SHAPE).zip(entries.last()) {
            shapes.entry(entry.fingerprint.clone()).or_insert_with(|| shape.to_owned());
        }
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        if CONFLICT_MARKERS.iter().any(|marker| line.starts_with(marker)) {
            let hint = "Keep the lines of both sides, and delete the markers.";
            return Err(bad("A merge conflict is not resolved.", hint));
        }
        match line.strip_prefix("version ").and_then(|version| version.parse().ok()) {
            Some(VERSION) => has_version = true,
            Some(newer) if newer > VERSION => {
                let message = format!("This is version {newer}, and Linesman reads {VERSION}.");
                return Err(bad(&message, "A newer Linesman wrote it. Update yours."));
            }
            _ if !has_version => {
                let hint = format!("Put `version {VERSION}` above the findings.");
                return Err(bad("The version is missing.", &hint));
            }
            _ => {
                let hint = r#"Delete the line, or write ["file","symbol","rule","fingerprint"]."#;
                let (path, symbol, rule, fingerprint) = serde_json::from_str(line)
                    .map_err(|_| bad("This is not an accepted finding.", hint))?;
                entries.push(BaselineEntry { path, symbol, rule, fingerprint });
            }
        }
    }
    entries.sort();
    entries.dedup();
    Ok(Baseline { entries, shapes })
}

pub(super) fn write(entries: &[BaselineEntry], shapes: &BTreeMap<String, String>) -> String {
    let lines = entries.iter().map(|BaselineEntry { path, symbol, rule, fingerprint }| {
        let shape = shapes.get(fingerprint).map(|shape| format!("{SHAPE}{shape}\n"));
        let entry = serde_json::json!([path, symbol, rule, fingerprint]);
        format!("{entry}\n{}", shape.unwrap_or_default())
    });
    format!("{HEADING}version {VERSION}\n{}", lines.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: &str = r#"["Assets/A.cs","A.Go","a-rule","00ff"]"#;

    fn parse(text: &str) -> Result<Vec<BaselineEntry>> {
        Ok(super::parse(text, Path::new("file"))?.entries)
    }

    fn write(entries: &[BaselineEntry]) -> String {
        super::write(entries, &BTreeMap::new())
    }

    #[test]
    fn any_name_stays_on_its_line_and_is_read_back() {
        let entries = [BaselineEntry {
            path: "Assets/敌人 \"x\"\n=======.prefab".into(),
            symbol: String::new(),
            rule: "a-rule".into(),
            fingerprint: "00ff".into(),
        }];
        let text = write(&entries);
        assert_eq!(text.lines().count(), 4);
        assert!(text.contains("敌人"));
        assert_eq!(parse(&text).unwrap(), entries);
    }

    #[test]
    fn both_sides_of_a_conflict_can_be_kept() {
        let other = LINE.replace("A.cs", "0.cs");
        let merged = parse(&format!("version 1\r\n{LINE}\r\n\r\nversion 1\n{other}\n{LINE}"));
        assert_eq!(write(&merged.unwrap()), format!("{HEADING}version 1\n{other}\n{LINE}\n"));
    }

    #[test]
    fn every_mistake_names_its_line() {
        for (text, start) in [
            (format!("version 1\n<<<<<<< HEAD\n{LINE}"), "2: A merge conflict"),
            (format!("version 1\n{LINE}\n[\"Assets/B.cs\"]"), "3: This is not an accepted"),
            (format!("# Ours\n{LINE}"), "2: The version is missing"),
            ("\nversion 2\nanything".to_owned(), "2: This is version 2"),
        ] {
            let message = parse(&text).unwrap_err().message;
            assert!(message.starts_with(&format!("file:{start}")), "{message}");
        }
    }
}
