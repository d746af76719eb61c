use crate::Before;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "conflict-marker-in-asset",
    title: "Unresolved merge conflict in an asset",
    category: Category::Correctness,
    severity: Severity::Blocker,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        A merge that cannot join two versions of a file leaves both in it, between lines such as
        `<<<<<<<` and `>>>>>>>`. Unity cannot load a scene, prefab, setting, shader or data file in
        that state, and the C# compiler does not point it out.

        Merge the file again with UnityYAMLMerge, which comes with the Editor, or take one side
        whole and repeat the other side's edits in Unity.

        Scope: Every kind of text file that Unity imports is checked; scripts are left to
        `syntax-error`. The finding is minor in Markdown and in a folder's `.meta` file. Projects do
        go on working with a conflict in another `.meta` file, so that is a blocker only for the
        change that brings it, and major afterwards.",
    flagged_example: "
        //- Assets/Enemy.prefab
        --- !u!1 &1
        GameObject:
        <<<<<<< HEAD
          m_Name: Enemy
        =======
          m_Name: Boss
        >>>>>>> bosses",
    clean_example: "
        //- Assets/Enemy.prefab
        --- !u!1 &1
        GameObject:
          m_Name: Boss",
    check: Check::Assets(check),
};

/// The text that Unity reads besides scripts and YAML: data, shaders, UI, native code and settings.
const TEXT_EXTENSIONS: &str = "asmdef asmref bytes c cg cginc compute cpp csv fnt glsl glslinc gradle \
    h hlsl htm html index ink inputactions java js jslib json jspre kt lua m md mm plist po properties \
    raytrace rsp ruleset shader shadergraph shadersubgraph svg swift tss tsv txt uss uxml xml yaml \
    yarn yml";

fn check<'a>(cx: &Context<'a>, asset: Asset<'a>) -> Vec<AssetFault<'a>> {
    let Some(line) = first_marker(asset) else { return vec![] };
    let (harm, suggestion) = match asset.kind() {
        AssetKind::Meta => (
            "so Unity has to guess its GUID and import settings",
            "Keep the side whose GUID other assets use, and delete the rest.",
        ),
        AssetKind::Other => {
            ("so what reads it gets both sides and the markers", "Finish the merge.")
        }
        _ => (
            "so Unity cannot read it",
            "Merge it again with UnityYAMLMerge, or take one side of the file whole.",
        ),
    };
    let message = format!("{} still has a merge conflict, {harm}.", asset.name());
    let fault = AssetFault::on_line(asset, line, message, suggestion).about("conflict");
    let is_harmless = asset.has_extension("md")
        || asset.described().is_some_and(|it| it.kind() == AssetKind::Folder);
    let was_whole =
        |it: Before<'a>| it.asset(asset.path()).is_none_or(|it| first_marker(it).is_none());
    vec![match () {
        () if is_harmless => fault.lowered_to(Severity::Minor),
        () if asset.kind() != AssetKind::Meta || cx.before.is_some_and(was_whole) => fault,
        () => fault.lowered_to(Severity::Major),
    }]
}

fn first_marker(asset: Asset<'_>) -> Option<u32> {
    if asset.kind().is_yaml() {
        asset.head().ok().filter(|head| head.has_conflict)?;
        return asset.yaml().ok()?.conflict_lines().first().copied();
    }
    let is_read =
        |path: &str| path.starts_with("Packages/") || path.starts_with("ProjectSettings/");
    let is_text = asset.kind() == AssetKind::Other
        && !asset.has_extension("cs")
        && TEXT_EXTENSIONS.split(' ').any(|it| asset.has_extension(it))
        && (is_read(asset.path()) || asset.is_imported());
    conflict_in(&is_text.then(|| asset.assets().text(asset.path()).ok())??)
}

/// The line that opens a conflict of git's or Perforce's. Free text may hold a line that looks
/// like one marker, so it takes all three.
pub(crate) fn conflict_in(text: &str) -> Option<u32> {
    let in_order = |markers: [&str; 3]| {
        let mut from = 0;
        let starts = markers.map(|marker| {
            let starts_line = |&at: &usize| at == 0 || text[..at].ends_with(['\n', '\r']);
            let found =
                text[from..].match_indices(marker).map(|(at, _)| from + at).find(starts_line);
            from = found.unwrap_or(text.len());
            found
        });
        starts[2].and(starts[0])
    };
    let git = in_order(["<<<<<<< ", "=======", ">>>>>>> "]);
    let start = git.or_else(|| in_order([">>>> ORIGINAL ", "==== THEIRS ", "<<<<"]))?;
    Some(linesman_schema::LineIndex::new(text).line_of(start as u32))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_meta_file_and_perforces_markers_count() {
        let found = flagged(
            &RULE,
            "//- Assets/A.png.meta
            [|<<<<<<< HEAD|]
            guid: guid(one)
            =======
            guid: guid(other)
            >>>>>>> art
            //- ProjectSettings/TagManager.asset
            --- !u!78 &1
            TagManager:
            [|>>>> ORIGINAL TagManager.asset#1|]
              tags: []
            <<<<",
        );
        assert_eq!([found[0].severity, found[1].severity], [Severity::Major, Severity::Blocker]);
        let change =
            "//- Assets/A.png\n//= after the change\n//- Assets/A.png.meta\n[|<<<<<<< HEAD|]";
        assert_eq!(flagged(&RULE, change)[0].severity, Severity::Blocker);
    }

    #[test]
    fn any_text_that_unity_imports_counts() {
        let conflict = "{\n[|<<<<<<< HEAD|]\na\n=======\nb\n>>>>>>> other\n}";
        for path in ["Assets/A.shader", "Assets/A.json", "Assets/A.uxml", "Packages/manifest.json"]
        {
            assert_eq!(
                flagged(&RULE, &format!("//- {path}\n{conflict}"))[0].severity,
                Severity::Blocker
            );
        }
        clean(&RULE, &format!("//- Docs/A.txt\n{conflict}"));
    }

    #[test]
    fn text_that_looks_like_a_marker_is_left_alone() {
        clean(
            &RULE,
            "//- Assets/Sign.prefab
            --- !u!114 &1
            MonoBehaviour:
              m_Text: 'Exit

                <<<<<<< this way

                =======

            '
            //- Assets/Notes.md
            =======",
        );
    }
}
