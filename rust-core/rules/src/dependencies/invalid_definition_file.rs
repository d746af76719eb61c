use linesman_unity::assets::Unread;
use serde_json::Value;

use super::line_of;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "invalid-definition-file",
    title: "Manifest or assembly definition that Unity cannot read",
    category: Category::Correctness,
    severity: Severity::Blocker,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        Unity loads no package while a package manifest is not valid JSON, and cannot compile an
        assembly whose `.asmdef` or `.asmref` file is not. It takes neither comments nor a comma
        after the last item. It also refuses an assembly definition that has no name, or that both
        includes and excludes platforms.

        Scope: The project's manifest is checked, and that of each package in `Packages`.",
    flagged_example: r#"
        //- Packages/manifest.json
        { "dependencies": { "com.unity.ugui": "2.0.0", } }"#,
    clean_example: r#"
        //- Packages/manifest.json
        { "dependencies": { "com.unity.ugui": "2.0.0" } }"#,
    check: Check::Assets(check),
};

fn check<'a>(_: &Context<'a>, asset: Asset<'a>) -> Vec<AssetFault<'a>> {
    let is_assembly = asset.has_extension("asmdef") || asset.has_extension("asmref");
    let in_packages = asset.path().strip_prefix("Packages/");
    let is_manifest = in_packages.is_some_and(|path| {
        path == "manifest.json" || path.split_once('/').is_some_and(|it| it.1 == "package.json")
    });
    let harm = match asset.kind() {
        AssetKind::Other if is_manifest => "Unity cannot load the packages",
        AssetKind::Other if is_assembly && asset.is_imported() => "its scripts do not compile",
        _ => return vec![],
    };
    let Some((line, what)) = defect(asset) else { return vec![] };
    let message = format!("{} {what}, so {harm}.", asset.name());
    let suggestion = "Correct the file, or restore it from version control.";
    let fault = match line {
        Some(line) => AssetFault::on_line(asset, line, message, suggestion),
        None => AssetFault::on_file(asset, message, suggestion),
    };
    vec![fault.about("invalid")]
}

fn defect(asset: Asset<'_>) -> Option<(Option<u32>, String)> {
    let text = match asset.text() {
        Err(Unread::Zeroed) => return Some((None, "is filled with zero bytes".into())),
        text => text.ok()?,
    };
    // A conflict has a rule of its own, and a pointer's content is unknown.
    if crate::assets::conflict_in(text).is_some() || text.starts_with("version https://git-lfs") {
        return None;
    }
    let json = match serde_json::from_str::<Value>(text) {
        Ok(json) => json,
        Err(error) => {
            let (reason, last) = (error.to_string(), text.trim_end().lines().count());
            let reason = reason.split(" at line").next().unwrap_or_default();
            let line = (last > 0).then_some(error.line().min(last) as u32);
            return Some((line, format!("is not valid JSON ({reason})")));
        }
    };
    let lists = |key: &str| json[key].as_array().is_some_and(|it| !it.is_empty());
    if !asset.has_extension("asmdef") {
        None
    } else if json["name"].is_null() || json["name"] == "" {
        Some((Some(1), "gives its assembly no name".into()))
    } else {
        let what = "both includes and excludes platforms";
        (lists("includePlatforms") && lists("excludePlatforms"))
            .then(|| (Some(line_of(text, &["excludePlatforms"])), what.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn what_unity_refuses_is_found() {
        for (path, text) in [
            ("Assets/A.asmdef", r#"{ "name": "A","#),
            ("Assets/A.asmdef", ""),
            ("Assets/A.asmdef", r#"{ "references": [] }"#),
            (
                "Assets/A.asmdef",
                r#"{"name":"A","includePlatforms":["iOS"],"excludePlatforms":["PS5"]}"#,
            ),
            ("Assets/A.asmref", "{ /* Game */ }"),
            ("Packages/tools/package.json", r#"{ "name": "tools" "version": "1.0.0" }"#),
        ] {
            flagged_files(&RULE, &format!("//- {path}\n{text}"), &[path]);
        }
    }

    #[test]
    fn odd_values_and_files_that_unity_does_not_read_are_clean() {
        clean(&RULE, "//- Assets/A.asmdef\n{ \"name\": \"A\", \"references\": null, \"more\": 1 }");
        clean(&RULE, "//- Assets/Web/package.json\n{ ,\n//- Tools/A.asmdef\n{");
    }
}
