//! Where Windows differs. The cases run in order, and each leaves both copies alike.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::{PROJECT, Twins, json, list, same_findings};
use crate::c_client::copy_folder;
use crate::package::Platform;

/// Says what it has shown.
type Case = fn(&Twins) -> Result<String>;

pub(super) const ALL: [(&str, Case); 9] = [
    ("whole project", whole_project),
    ("C client", c_client),
    ("cache", cache),
    ("drive letters", drive_letters),
    ("letter case", letter_case),
    ("long paths", long_paths),
    ("CRLF", crlf),
    ("replacing files", replacing_files),
    ("snapshot", snapshot),
];

/// A script with a finding that has a safe fix.
fn faulty(class: &str) -> String {
    format!(
        "using UnityEngine;\n\n// 敌人\npublic class {class} : MonoBehaviour\n{{\n    \
         bool IsFree() => gameObject.tag == \"Untagged\";\n}}\n"
    )
}

fn findings(report: &Value) -> Result<usize> {
    let count = list(report, "findings")?.len();
    ensure!(count > 0, "there are no findings to compare");
    Ok(count)
}

fn whole_project(twins: &Twins) -> Result<String> {
    let arguments = ["--select", "all", "--no-cache"];
    let report = twins.review(&arguments, &arguments)?;
    let files = list(&report, "reviewed")?.len();
    Ok(format!("the same {} findings in {files} files, with every rule", findings(&report)?))
}

fn c_client(twins: &Twins) -> Result<String> {
    let Twins { sh, wine, .. } = twins;
    let library = twins.windows.binaries.join(Platform::WINDOWS.library_name());
    copy_folder(sh, &sh.current_dir().join("tests/c/project"), &wine.drive().join("Small game"))?;
    wine.run(&wine.build_client("abi_test", &library)?)
        .arg(r"D:\Small game")
        .ignore_stdout()
        .run()?;

    // Escaped, because Windows gives a C program its arguments in a legacy code page.
    let request = json!({ "type": "review", "directory": format!(r"d:\{PROJECT}"), "model": "off", "no_cache": true });
    let ascii = |unit: u16| match u8::try_from(unit) {
        Ok(byte) => char::from(byte).to_string(),
        Err(_) => format!("\\u{unit:04x}"),
    };
    let request: String = request.to_string().encode_utf16().map(ascii).collect();
    let event = json(wine.run(&wine.build_client("request", &library)?).arg(request))?;
    let report = &event["done"]["review"];
    same_findings(report, &twins.on_linux(&["review", "--no-model"])?)?;
    Ok(format!("the ABI's tests, and the same {} findings", findings(report)?))
}

fn cache(twins: &Twins) -> Result<String> {
    // The step's detail is such as "1 read, 2 from the cache".
    let parsed = || -> Result<u32> {
        let report = twins.review(&[], &[])?;
        let trace = list(&report, "trace")?;
        if trace.iter().any(|it| it["step"] == "cache hit") {
            return Ok(0);
        }
        let step = trace.iter().find(|it| it["step"] == "read");
        let count = step.and_then(|it| it["detail"].as_str()?.split(' ').next());
        Ok(count.context("the trace does not say what was read")?.parse()?)
    };
    let (cold, warm) = (parsed()?, parsed()?);
    twins.write("Assets/Wine/Edited.cs", faulty("Edited"))?;
    let added = parsed()?;
    // The same length, so that only the file's time and content tell.
    twins.write("Assets/Wine/Edited.cs", faulty("Edited").replace(".tag ==", ".tag !="))?;
    let counts = [cold, warm, added, parsed()?];
    ensure!(cold > 0 && counts[1..] == [0, 1, 1], "scripts parsed by each review: {counts:?}");
    Ok(format!("{cold} scripts parsed, then none, then only the one that changed"))
}

fn drive_letters(twins: &Twins) -> Result<String> {
    twins.write("Assets/Wine/Door.cs", faulty("Door"))?;
    let spellings = [
        format!(r"D:\{PROJECT}\Assets\Wine\Door.cs"),
        format!(r"d:\{PROJECT}\Assets\Wine\Door.cs").replace('\\', "/"),
        format!(r"\\?\D:\{PROJECT}\Assets\Wine\Door.cs"),
        format!(r"\{PROJECT}\Assets\Wine\Door.cs"),
        r"D:Assets\Wine\Door.cs".to_owned(),
        r".\Assets/Wine\..\Wine\Door.cs".to_owned(),
    ];
    for path in &spellings {
        findings(&twins.review(&[path], &["Assets/Wine/Door.cs"])?)?;
    }
    Ok(format!("{} spellings of one path", spellings.len()))
}

fn letter_case(twins: &Twins) -> Result<String> {
    twins.write("Assets/Wine/Lamp.cs", faulty("Lamp"))?;
    let shouted = format!(r"D:\{PROJECT}\Assets\Wine\Lamp.cs").to_uppercase();
    let proper = ["Assets/Wine/Lamp.cs", "Assets/Wine/Door.cs"];
    findings(&twins.review(&[&shouted, r"assets\wine\door.cs"], &proper)?)?;
    findings(&twins.review(&[r"ASSETS\wine"], &["Assets/Wine"])?)?;
    Ok("files and folders are reported as the disk spells them".to_owned())
}

fn long_paths(twins: &Twins) -> Result<String> {
    let folder = format!("Assets/Wine/{}", "很长的 folder name/".repeat(20));
    let (script, prefab) = (format!("{folder}敌人.cs"), format!("{folder}Empty.prefab"));
    twins.write(&script, faulty("敌人"))?;
    twins.write(&prefab, "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n")?;
    findings(&twins.review(&[&script.to_lowercase(), &prefab], &[&script, &prefab])?)?;
    twins.review(&[&script, "--fix"], &[&script, "--fix"])?;
    let text = twins.sh.read_file(twins.windows.project.join(&script))?;
    ensure!(text.contains("CompareTag"), "the script was not fixed");
    Ok(format!("a script {} characters deep is reviewed and fixed", script.chars().count()))
}

fn crlf(twins: &Twins) -> Result<String> {
    let fingerprints = || -> Result<Vec<Value>> {
        let report = twins.review(&[], &[])?;
        Ok(list(&report, "findings")?.iter().map(|it| it["fingerprint"].clone()).collect())
    };
    let before = fingerprints()?;
    let mut converted = 0;
    for entry in WalkDir::new(twins.linux.project.join("Assets")) {
        let path = entry?.into_path();
        if let Ok(text) = fs::read_to_string(&path)
            && !text.contains(['\r', '\0'])
        {
            twins.write(path.strip_prefix(&twins.linux.project)?, text.replace('\n', "\r\n"))?;
            converted += 1;
        }
    }
    ensure!(fingerprints()? == before, "line ends changed the findings");
    Ok(format!("the same findings with {converted} files converted"))
}

fn replacing_files(twins: &Twins) -> Result<String> {
    let door = twins.windows.project.join("Assets/Wine/Door.cs");
    let (before, writable) = (fs::read(&door)?, fs::metadata(&door)?.permissions());
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&door, read_only)?;
    let attempt = twins.on_windows(&["review", "--no-model", "--fix", r"Assets\Wine\Door.cs"]);
    let said = attempt.map_or_else(|error| error.to_string(), |report| report.to_string());
    fs::set_permissions(&door, writable)?;
    ensure!(said.contains("read-only") && fs::read(&door)? == before, "a read-only file: {said}");

    twins.review(&["--fix"], &["--fix"])?;
    let fixed = fs::read_to_string(&door)?;
    ensure!(fixed.contains("CompareTag(\"Untagged\");\r\n"), "Door.cs was not fixed: {fixed:?}");
    for entry in WalkDir::new(twins.windows.project.join("Assets")) {
        let path = entry?.into_path();
        let twin = twins.linux.project.join(path.strip_prefix(&twins.windows.project)?);
        ensure!(fs::read(&path).ok() == fs::read(twin).ok(), "{} differs", path.display());
    }
    Ok("--fix writes the same bytes, and leaves a read-only file alone".to_owned())
}

fn snapshot(twins: &Twins) -> Result<String> {
    for _ in 0..2 {
        twins.on_windows(&["snapshot"])?;
    }
    twins.on_linux(&["snapshot"])?;
    twins.write("Assets/Wine/New.cs", faulty("New"))?;
    let report = twins.review(&["--changed"], &["--changed"])?;
    Ok(format!("saved over an earlier one; the same {} new findings", findings(&report)?))
}
