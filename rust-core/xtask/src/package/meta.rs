//! The `.meta` beside each asset. Unity cannot write one into an installed package, and ignores an
//! asset that has none.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use xxhash_rust::xxh3::xxh3_128;

use super::NAME;

const SCRIPT_SETTINGS: &str = "  serializedVersion: 2
  defaultReferences: []
  executionOrder: 0
  icon: {instanceID: 0}
";

pub(super) fn path_for(asset: &str) -> String {
    format!("{asset}.meta")
}

pub(super) fn guid_in(meta: &str) -> Option<u128> {
    let digits = meta.lines().find_map(|line| line.strip_prefix("guid: "))?;
    u128::from_str_radix(digits, 16).ok().filter(|guid| format!("{guid:032x}") == digits)
}

pub(super) fn text_for(asset: &str, is_folder: bool, taken: &BTreeSet<u128>) -> Result<String> {
    let (folder, (importer, settings)) = if is_folder {
        ("folderAsset: yes\n", ("DefaultImporter", String::new()))
    } else {
        ("", importer_for(asset)?)
    };
    Ok(format!(
        "fileFormatVersion: 2\nguid: {:032x}\n{folder}{importer}:\n  externalObjects: {{}}\n\
         {settings}  userData: \n  assetBundleName: \n  assetBundleVariant: \n",
        new_guid(asset, taken)
    ))
}

/// The same for a path on every machine, unless a file that moved from there has taken it along.
fn new_guid(asset: &str, taken: &BTreeSet<u128>) -> u128 {
    let mut guid = xxh3_128(format!("{NAME}/{asset}").as_bytes());
    while taken.contains(&guid) {
        guid = xxh3_128(&guid.to_le_bytes());
    }
    guid
}

fn importer_for(file: &str) -> Result<(&'static str, String)> {
    let name = file.rsplit('/').next().unwrap_or(file);
    Ok(match name.rsplit_once('.').map_or("", |(_, extension)| extension) {
        _ if file == "package.json" => ("PackageManifestImporter", String::new()),
        "cs" => ("MonoImporter", SCRIPT_SETTINGS.to_owned()),
        "asmdef" => ("AssemblyDefinitionImporter", String::new()),
        "asmref" => ("AssemblyDefinitionReferenceImporter", String::new()),
        "json" | "md" | "txt" | "xml" => ("TextScriptImporter", String::new()),
        "uss" => ("ScriptedImporter", scripted_settings(12385) + "  disableValidation: 0\n"),
        "uxml" => ("ScriptedImporter", scripted_settings(13804)),
        "" | "rsp" => ("DefaultImporter", String::new()),
        extension => bail!("no importer is known for .{extension}; let Unity write this one"),
    })
}

/// `file_id` names one of Unity's built-in importers.
fn scripted_settings(file_id: u32) -> String {
    format!(
        "  internalIDToNameTable: []
  serializedVersion: 2
  script: {{fileID: {file_id}, guid: 0000000000000000e000000000000000, type: 0}}
"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file_meta(path: &str) -> Result<String> {
        text_for(path, false, &BTreeSet::new())
    }

    #[test]
    fn each_kind_of_asset_gets_its_importer() {
        for (path, expected) in [
            ("package.json", "\nPackageManifestImporter:\n"),
            ("Editor/package.json", "\nTextScriptImporter:\n"),
            ("Editor/NativeMethods.g.cs", "\nMonoImporter:\n"),
            ("Editor/Linesman.Core.asmdef", "\nAssemblyDefinitionImporter:\n"),
            ("Editor/Window.uss", "fileID: 12385"),
            ("Editor/Window.uxml", "fileID: 13804"),
            ("Editor/v1.0/NOTICE", "\nDefaultImporter:\n"),
        ] {
            assert!(file_meta(path).unwrap().contains(expected), "{path}");
        }
        let folder = text_for("Editor/Icons.cs", true, &BTreeSet::new()).unwrap();
        assert!(folder.contains("\nfolderAsset: yes\nDefaultImporter:\n"));
        assert!(file_meta("Editor/Icon.png").is_err());
        assert!(file_meta("Editor/linesman_native.dll").is_err());
    }

    #[test]
    fn a_guid_depends_on_the_path_and_avoids_those_in_use() {
        let guid = guid_in(&file_meta("Editor/A.cs").unwrap()).unwrap();
        assert_eq!(guid, new_guid("Editor/A.cs", &BTreeSet::from([1, 2])));
        assert_ne!(guid, new_guid("Editor/B.cs", &BTreeSet::new()));
        assert_ne!(guid, new_guid("Editor/A.cs", &BTreeSet::from([guid])));
    }
}
