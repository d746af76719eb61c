//! What publishers ship beside their code: package data, licences, manuals, the Asset Store's marks.

use linesman_csharp::copyright_holder;
use serde_json::Value;

use crate::assets::AssetFiles;
use crate::layout::split_path;

/// What a `package.json` has once the package is meant for others.
const PUBLIC_FIELDS: [&str; 6] =
    ["repository", "homepage", "documentationUrl", "changelogUrl", "licensesUrl", "_fingerprint"];
const MANUAL_NAMES: [&str; 5] = ["document", "manual", "guide", "readme", "read me"];

pub(super) struct Package {
    /// Its id first, then its title, author and addresses.
    pub names: Vec<String>,
    is_published: bool,
}

impl Package {
    pub(super) fn read(files: &dyn AssetFiles, folder: &str) -> Option<Self> {
        let text = files.read(format!("{folder}/package.json").trim_start_matches('/')).ok()?;
        let json: Value = serde_json::from_str(&text).ok()?;
        let fields =
            "/name /displayName /author /author/name /author/url /repository /repository/url";
        let names = fields.split(' ').filter_map(|field| json.pointer(field)?.as_str());
        let is_filled =
            |value: &Value| value.is_object() || value.as_str().is_some_and(|it| !it.is_empty());
        let is_published = PUBLIC_FIELDS.iter().any(|&field| is_filled(&json[field]));
        Some(Self { names: names.map(String::from).collect(), is_published })
    }

    pub(super) fn is_by_unity(&self) -> bool {
        self.names.first().is_some_and(|id| id.starts_with("com.unity."))
    }
}

/// If the folder's own files show that it was published, the names that they give for it.
pub(super) fn publisher_names(files: &dyn AssetFiles, folder: &str) -> Option<Vec<String>> {
    let (mut names, mut is_published) = (Vec::new(), false);
    for name in files.names_in(folder) {
        let lower = name.to_lowercase();
        if name == "package.json"
            && let Some(package) = Package::read(files, folder)
        {
            is_published |= package.is_published;
            names.extend(package.names);
        } else if is_licence(&lower) {
            let text = files.read(&format!("{folder}/{name}")).unwrap_or_default();
            is_published |= is_for_software(&text);
            names.extend(licence_holders(&text));
        } else {
            is_published |= is_manual(&lower) || lower.ends_with(".nuspec");
        }
    }
    is_published.then_some(names)
}

/// Leaves out the licence's own sentences about copyright, which have no year.
pub(super) fn licence_holders(text: &str) -> Vec<String> {
    let has_year =
        |line: &&str| line.split(|it: char| !it.is_ascii_digit()).any(|it| it.len() == 4);
    text.lines().filter(has_year).filter_map(copyright_holder).collect()
}

fn is_licence(name: &str) -> bool {
    let stem = name.strip_suffix(".md").or(name.strip_suffix(".txt")).unwrap_or(name);
    ["license", "licence", "copying"].contains(&stem)
}

/// Fonts, sounds and pictures come with licences too, and a team's scripts may lie beside them.
fn is_for_software(licence: &str) -> bool {
    let licence = licence.to_lowercase();
    licence.contains("software")
        && !["font", "creative commons"].iter().any(|it| licence.contains(it))
}

fn is_manual(name: &str) -> bool {
    (name.ends_with(".pdf") || name.ends_with(".html"))
        && MANUAL_NAMES.iter().any(|word| name.contains(word))
        && !name.contains("design")
}

/// What the Asset Store leaves in the `.meta` file of a script.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StoreMark {
    /// `AssetOrigin`, which Unity writes on import.
    Imported,
    /// `licenseType: Store`, which older versions wrote for some of a publisher's files.
    ByPublisher,
}

impl StoreMark {
    pub(super) fn of(files: &dyn AssetFiles, script: &str) -> Option<Self> {
        let meta = files.read(&format!("{script}.meta")).ok()?;
        // A copy of a script keeps the mark, and is its maker's to change. Long paths are folded.
        match meta.split_once("\nAssetOrigin:") {
            Some((_, origin)) => {
                origin.contains(&format!("/{}", split_path(script).1)).then_some(Self::Imported)
            }
            None => meta.contains("\nlicenseType: Store").then_some(Self::ByPublisher),
        }
    }
}
