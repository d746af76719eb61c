//! The faults that Unity would meet only once the package was installed.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::binary::Binary;
use super::{CHANGELOG, Contents, LICENCE, NAME, NOTICES, Platform, VERSION, meta};

/// The Test Framework's, which are not in the package.
const UNITY_ASSEMBLIES: [&str; 2] = ["UnityEngine.TestRunner", "UnityEditor.TestRunner"];

/// What Package Manager links to.
const DOCUMENTS: [&str; 4] = ["README.md", CHANGELOG, LICENCE, NOTICES];

pub(super) fn verify(contents: &Contents) -> Result<()> {
    let faults = [source_faults(contents), binaries(contents)].concat();
    ensure!(faults.is_empty(), "the package check failed:\n  {}", faults.join("\n  "));
    Ok(())
}

fn source_faults(contents: &Contents) -> Vec<String> {
    let checks = [metas, plugins, assemblies, manifest, required_files];
    checks.iter().flat_map(|check| check(contents)).collect()
}

/// A package for several platforms is a release: it has them all, and they need nothing installed.
fn binaries(contents: &Contents) -> Vec<String> {
    let mut faults = Vec::new();
    let count = contents.platforms().count();
    if count == 0 {
        faults.push("the package has no library".to_owned());
    }
    let is_release = count > 1;
    let absent = Platform::RELEASED.into_iter().filter(|&it| contents.platforms().all(|p| p != it));
    faults.extend(absent.filter(|_| is_release).map(|it| format!("the release lacks {it}")));
    for platform in contents.platforms() {
        for path in [platform.library_path(), platform.cli_path()] {
            let inspect = || {
                let binary = Binary::parse(contents.bytes(&path).unwrap_or_default(), platform)?;
                if is_release {
                    binary.check_portable()?;
                }
                let is_library = !Platform::is_cli(&path);
                anyhow::Ok(if is_library { imports(contents, &binary.exports()?) } else { vec![] })
            };
            let found = inspect().unwrap_or_else(|why| vec![why.to_string()]);
            faults.extend(found.iter().map(|fault| format!("{path}: {fault}")));
        }
    }
    faults
}

/// Wherever the Editor can load the library, it offers to install the hook.
fn required_files(contents: &Contents) -> Vec<String> {
    let required = contents.platforms().map(Platform::cli_path).chain(DOCUMENTS.map(String::from));
    let missing = required.filter(|path| contents.bytes(path).is_none_or(<[u8]>::is_empty));
    missing.map(|path| format!("{path} is missing or empty")).collect()
}

/// Unity would keep an imported library locked, and might put it into players.
fn plugins(contents: &Contents) -> Vec<String> {
    let libraries = [".dll", ".dylib", ".so"].into_iter().flat_map(|end| contents.ending_in(end));
    libraries.map(|(path, _)| format!("{path} would be imported as a plugin")).collect()
}

fn metas(contents: &Contents) -> Vec<String> {
    let assets = contents.assets();
    let without_meta = assets.iter().filter(|asset| !contents.has_meta(asset));
    let mut faults: Vec<_> = without_meta
        .map(|asset| format!("{asset} has no meta; run `cargo xtask generate metas`"))
        .collect();
    let mut owners = BTreeMap::new();
    for (path, text) in contents.ending_in(".meta") {
        if !path.strip_suffix(".meta").is_some_and(|asset| assets.contains(asset)) {
            faults.push(format!("{path} belongs to no file or folder"));
        }
        match meta::guid_in(&text).map(|guid| owners.insert(guid, path)) {
            None => faults.push(format!("{path} has no GUID of 32 hex digits")),
            Some(Some(other)) => faults.push(format!("{path} has the GUID of {other}")),
            Some(None) => {}
        }
    }
    faults
}

fn assemblies(contents: &Contents) -> Vec<String> {
    let mut faults = Vec::new();
    let mut folders = Vec::new();
    let mut asmdefs = Vec::new();
    for (path, text) in contents.ending_in(".asmdef") {
        folders.push(path.trim_end_matches(|character| character != '/'));
        match parse(path, &text) {
            Ok(asmdef) => asmdefs.push((path, asmdef)),
            Err(fault) => faults.push(fault),
        }
    }
    for (path, asmdef) in &asmdefs {
        if asmdef["includePlatforms"] != json!(["Editor"]) {
            faults.push(format!("{path} is not for the Editor alone"));
        }
        for name in asmdef["references"].as_array().into_iter().flatten() {
            let is_ours = asmdefs.iter().any(|(_, other)| other["name"] == *name);
            if !is_ours && !UNITY_ASSEMBLIES.iter().any(|known| name == known) {
                faults.push(format!("{path} refers to {name}, which no assembly is called"));
            }
        }
    }
    for (path, _) in contents.ending_in(".cs") {
        if !folders.iter().any(|folder| path.starts_with(folder)) {
            faults.push(format!("{path} is in no assembly"));
        }
    }
    faults
}

fn manifest(contents: &Contents) -> Vec<String> {
    let Some(text) = contents.text("package.json") else {
        return vec!["package.json is missing".to_owned()];
    };
    let manifest = match parse("package.json", &text) {
        Ok(manifest) => manifest,
        Err(fault) => return vec![fault],
    };
    let wrong = [("name", NAME), ("version", VERSION)]
        .into_iter()
        .filter(|&(key, expected)| manifest[key] != expected)
        .map(|(key, expected)| {
            format!("package.json has the {key} {}, not \"{expected}\"", manifest[key])
        });
    let samples = manifest["samples"].as_array().into_iter().flatten();
    let empty = samples
        .map(|sample| format!("{}/", sample["path"].as_str().unwrap_or_default()))
        .filter(|folder| !contents.files().any(|(path, _)| path.starts_with(folder)))
        .map(|folder| format!("the sample {folder} is missing"));
    wrong.chain(empty).collect()
}

fn imports(contents: &Contents, exports: &BTreeSet<String>) -> Vec<String> {
    let mut imports = BTreeSet::new();
    for (_, script) in contents.ending_in(".cs") {
        let names = script.split("Bind(find(\"").skip(1).filter_map(|it| it.split('"').next());
        imports.extend(names.map(str::to_owned));
    }
    let missing = imports.difference(exports).map(|name| format!("the library lacks {name}"));
    // On Windows, the grammar's C code exports its own entry point too.
    let ours = exports.difference(&imports).filter(|name| name.starts_with("linesman_"));
    let unused = ours.map(|name| format!("no script imports {name}"));
    missing.chain(unused).collect()
}

fn parse(path: &str, text: &str) -> Result<Value, String> {
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|why| format!("{path} is not JSON: {why}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const GUID: &str = "guid: 0123456789abcdef0123456789abcdef\n";

    /// The faults of a sound package once these files are written, or removed with None.
    fn faults_with(changes: &[(&str, Option<&str>)]) -> Vec<String> {
        let mut sound = Contents::of([("Samples~/Demo/Demo.cs", "")]);
        for (path, text) in [
            ("package.json", json!({ "name": NAME, "version": VERSION }).to_string().as_str()),
            ("Editor/Core.asmdef", r#"{ "includePlatforms": ["Editor"] }"#),
            ("Editor/Native.cs", r#"Bind(find("linesman_cancel"), out cancel);"#),
            ("Binaries~/linux-x86_64/liblinesman_native.so", ""),
            ("Binaries~/linux-x86_64/linesman", "a program"),
            ("README.md", "how to start"),
            (CHANGELOG, "what is new"),
            (LICENCE, "ours"),
            (NOTICES, "theirs"),
        ] {
            sound.add(path, text.into()).unwrap();
        }
        let kept = sound.files().filter(|(path, _)| changes.iter().all(|(it, _)| it != path));
        let kept = kept.map(|(path, bytes)| (path, str::from_utf8(bytes).unwrap()));
        let written = changes.iter().filter_map(|&(path, text)| Some((path, text?)));
        let contents = Contents::of(kept.chain(written));
        let exports = BTreeSet::from(["linesman_cancel", "tree_sitter_c_sharp"].map(String::from));
        [source_faults(&contents), imports(&contents, &exports)].concat()
    }

    #[track_caller]
    fn assert_fault(changes: &[(&str, Option<&str>)], start: &str) {
        let faults = faults_with(changes);
        assert!(matches!(faults.as_slice(), [only] if only.starts_with(start)), "{faults:?}");
    }

    #[test]
    fn a_sound_package_passes() {
        assert_eq!(faults_with(&[]), [""; 0]);
    }

    #[test]
    fn a_file_or_folder_without_a_meta_is_caught() {
        assert_fault(&[("Editor/Native.cs.meta", None)], "Editor/Native.cs has no meta");
        assert_fault(&[("Editor.meta", None)], "Editor has no meta");
    }

    #[test]
    fn adding_a_file_does_not_hide_a_missing_meta() {
        let mut contents = Contents::of([("Editor/A.md", ""), ("Editor/A.md.meta", GUID)]);
        contents.add("Editor/B.md", Vec::new()).unwrap();
        let error = verify(&contents).unwrap_err().to_string();
        assert!(error.contains("Editor has no meta"), "{error}");
    }

    #[test]
    fn a_library_without_its_command_line_is_caught() {
        for cli in [None, Some("")] {
            assert_fault(
                &[("Binaries~/linux-x86_64/linesman", cli)],
                "Binaries~/linux-x86_64/linesman is",
            );
        }
    }

    #[test]
    fn a_library_that_unity_would_import_is_caught() {
        let stray = [("Editor/a.so", Some("")), ("Editor/a.so.meta", Some(GUID))];
        assert_fault(&stray, "Editor/a.so would be imported");
    }

    #[test]
    fn a_release_without_a_platform_or_with_a_pointer_for_a_library_is_caught() {
        let [windows, linux] = [Platform::WINDOWS, Platform::LINUX].map(Platform::library_path);
        let faults = binaries(&Contents::of([(windows.as_str(), "oid sha256:1"), (&linux, "")]));
        assert!(faults.contains(&"the release lacks macos-x86_64".to_owned()), "{faults:?}");
        assert!(faults.contains(&format!("{windows}: it is no library or program")), "{faults:?}");
    }

    #[test]
    fn a_missing_sample_or_assembly_is_caught() {
        let samples = json!([{ "path": "Samples~/Demo" }, { "path": "Samples~/Gone" }]);
        let manifest = json!({ "name": NAME, "version": VERSION, "samples": samples }).to_string();
        assert_fault(&[("package.json", Some(&manifest))], "the sample Samples~/Gone/ is missing");
        let asmdef = r#"{ "includePlatforms": ["Editor"], "references": ["Gone"] }"#;
        assert_fault(&[("Editor/Core.asmdef", Some(asmdef))], "Editor/Core.asmdef refers to");
    }

    #[test]
    fn an_orphaned_meta_is_caught() {
        assert_fault(&[("Editor/Gone.cs.meta", Some(GUID))], "Editor/Gone.cs.meta belongs to no");
    }

    #[test]
    fn a_shared_or_malformed_guid_is_caught() {
        assert_fault(
            &[("Editor.meta", Some(GUID)), ("package.json.meta", Some(GUID))],
            "package.json.meta has the GUID of Editor.meta",
        );
        assert_fault(&[("Editor.meta", Some("guid: 0123\n"))], "Editor.meta has no GUID");
    }

    #[test]
    fn an_assembly_that_reaches_players_is_caught() {
        for asmdef in ["{}", r#"{ "includePlatforms": ["Editor", "Android"] }"#] {
            assert_fault(&[("Editor/Core.asmdef", Some(asmdef))], "Editor/Core.asmdef is not for");
        }
        assert_fault(&[("Editor/Core.asmdef", Some("{"))], "Editor/Core.asmdef is not JSON");
    }

    #[test]
    fn a_script_outside_every_assembly_is_caught() {
        let stray = [("EditorTool.cs", Some("")), ("EditorTool.cs.meta", Some(GUID))];
        assert_fault(&stray, "EditorTool.cs is in no assembly");
    }

    #[test]
    fn a_manifest_that_is_missing_or_of_another_version_is_caught() {
        let old = json!({ "name": NAME, "version": "0.0.0" }).to_string();
        assert_fault(&[("package.json", Some(&old))], "package.json has the version \"0.0.0\"");
        let gone = [("package.json", None), ("package.json.meta", None)];
        assert_fault(&gone, "package.json is missing");
    }

    #[test]
    fn imports_that_differ_from_the_exports_are_caught() {
        let renamed = r#"Bind(find("linesman_stop"), out stop);"#;
        assert_eq!(
            faults_with(&[("Editor/Native.cs", Some(renamed))]),
            ["the library lacks linesman_stop", "no script imports linesman_cancel"]
        );
    }
}
