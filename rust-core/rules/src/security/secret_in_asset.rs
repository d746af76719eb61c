use linesman_schema::LineIndex;
use linesman_secrets::{Clue, is_named_secret, scan};
use linesman_unity::assets::{Document, Field};

use super::exposure;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "secret-in-asset",
    title: "Secret stored in an asset",
    category: Category::Security,
    severity: Severity::Blocker,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        A key typed into the Inspector is saved in the scene, prefab or asset as plain text. It goes
        into the repository, and free tools read it out of a build. So it is with project settings,
        and with text files in `Resources` and `StreamingAssets`.

        Revoke the secret first. Then have the game call a server of yours that holds the new one.

        Scope: A token of a known form is a blocker in a scene of the build and in those two folders.
        Anywhere else it is major, as is a value that only looks like a secret. A finding never
        repeats the value.",
    flagged_example: "
        //- Assets/Backend.cs
        class Backend : ScriptableObject { public string serverSecret; }
        //- Assets/Backend.asset
        Backend:
          serverSecret: n0tR3al-Ju5tM4deUp-F0rD0cs",
    clean_example: "
        //- Assets/Backend.cs
        class Backend : ScriptableObject { public string address; }
        //- Assets/Backend.asset
        Backend:
          address: https://scores.example",
    check: Check::Assets(check),
};

const TEXT_EXTENSIONS: [&str; 7] = ["json", "txt", "xml", "yaml", "ini", "cfg", "pem"];
/// Unity fills this in for every project.
const GENERATED_SETTING: &str = "psp2PackagePassword";

fn check<'a>(_: &Context<'a>, asset: Asset<'a>) -> Vec<AssetFault<'a>> {
    if !asset.kind().has_objects() {
        return in_text(asset);
    }
    let is_settings = asset.path().starts_with("ProjectSettings/");
    if !is_settings && !asset.head().is_ok_and(|head| head.may_hold_secret) {
        return vec![];
    }
    let documents = asset.yaml().into_iter().flat_map(|yaml| yaml.documents());
    let is_typed_in = |it: &Document<'_>| is_settings || it.type_name() == "MonoBehaviour";
    let fields = documents.filter(is_typed_in).flat_map(|it| it.fields().descendants());
    let direct = fields.filter_map(|field| in_field(asset, field.key(), field));
    let overridden = asset.overrides().filter_map(|it| in_field(asset, &it.path, it.value));
    direct.chain(overridden).collect()
}

fn in_field<'a>(asset: Asset<'a>, name: &str, field: Field<'a>) -> Option<AssetFault<'a>> {
    if field.raw().is_empty() || field.reference().is_some() || name == GENERATED_SETTING {
        return None;
    }
    let value = field.text();
    let is_plain = |it: &Clue<'_>| matches!(it, Clue::Form(_) | Clue::Place(_));
    let plain = scan(&value).into_iter().map(|it| it.clue).filter(is_plain).min();
    let clue = plain.or_else(|| is_named_secret(name, &value).then_some(Clue::Name(name)))?;
    let holder = if name.is_empty() { "This item".into() } else { format!("`{name}`") };
    Some(fault(asset, field.line(), &holder, clue))
}

/// Such files hold all kinds of data, so only a token's form counts.
fn in_text(asset: Asset<'_>) -> Vec<AssetFault<'_>> {
    if !is_in_shipped_folder(asset) || !TEXT_EXTENSIONS.iter().any(|it| asset.has_extension(it)) {
        return vec![];
    }
    let text = asset.assets().text(asset.path()).unwrap_or_default();
    let (mut tokens, lines) = (scan(&text), LineIndex::new(&text));
    tokens.retain(|it| matches!(it.clue, Clue::Form(_)));
    tokens.dedup_by_key(|it| lines.line_of(it.span.start));
    tokens
        .iter()
        .map(|it| fault(asset, lines.line_of(it.span.start), "This line", it.clue))
        .collect()
}

fn fault<'a>(asset: Asset<'a>, line: u32, subject: &str, clue: Clue<'_>) -> AssetFault<'a> {
    let is_shipped = is_in_shipped_folder(asset) || asset.is_build_scene();
    let message = exposure::message(subject, clue, is_shipped);
    let fault = AssetFault::on_line(asset, line, message, exposure::suggestion(is_shipped));
    exposure::graded(fault, (asset.path(), line), clue, is_shipped)
}

fn is_in_shipped_folder(asset: Asset<'_>) -> bool {
    let path = asset.path();
    path.starts_with("Assets/StreamingAssets/")
        || path.contains("/Resources/") && !path.contains("/Editor/")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    /// Invented, and joined to a prefix only at run time, so that no scanner takes it for real.
    const FILLER: &str = "N0tR3aLm4dEuP7";

    #[test]
    fn fields_overrides_settings_and_shipped_text_are_searched_and_masked() {
        let case = format!(
            "//- Assets/Api.cs
            class Api : MonoBehaviour {{}}
            //- Assets/Level.unity
            Net = Assets/Resources/Net.prefab:
              [|Net:Api.adminPassword: {FILLER}|]
            //- Assets/Resources/Net.prefab
            Net:
              Api:
                [|header: Bearer ghp_{long}|]
            //- Assets/Resources/config.json
            [|{{ \"key\": \"sk-{long}\" }}|]
            //- ProjectSettings/ProjectSettings.asset
            PlayerSettings:
              [|metroCertificatePassword: {FILLER}|]",
            long = FILLER.repeat(3)
        );
        let found = flagged(&RULE, &case);
        let (major, blocker) = (Severity::Major, Severity::Blocker);
        assert_eq!(
            Vec::from_iter(found.iter().map(|it| it.severity)),
            [major, blocker, blocker, major]
        );
        assert!(!format!("{found:?}").contains(FILLER));
        let project = project(&case);
        for finding in found {
            let text = project.assets().text(&finding.path).unwrap();
            assert!(!linesman_secrets::mask_secrets(&text).contains(FILLER), "{}", finding.path);
        }
    }

    #[test]
    fn public_ids_placeholders_and_unitys_defaults_are_left_alone() {
        let long = FILLER.repeat(2);
        clean(
            &RULE,
            &format!(
                "//- Assets/Api.cs
                class Api : ScriptableObject {{}}
                //- Assets/Api.asset
                Api:
                  clientId: {long}
                  apiKey: AIza{long}
                  secretKey: YOUR_SECRET_KEY_HERE_1
                  password: {{fileID: 11400000}}
                //- ProjectSettings/ProjectSettings.asset
                PlayerSettings:
                  ps4Passcode: {long}
                  psp2PackagePassword: {long}"
            ),
        );
    }
}
