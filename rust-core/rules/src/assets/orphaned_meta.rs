use super::guid_line;
use super::uses::{Use, all_uses};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "orphaned-meta",
    title: ".meta file without its asset",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        Unity deletes a `.meta` file whose asset is not there, so it shows up as a change on every
        fresh checkout. If other assets use its GUID, the asset itself was probably never added to
        version control, and their references are broken for everyone else.

        Add the asset, or delete the `.meta` file. Git does not keep an empty folder, so do not
        commit the `.meta` file of one.

        Scope: The finding is minor when nothing uses the GUID. A file that git is told to ignore is
        left alone, and an empty folder is reported only by the change that leaves it so.",
    flagged_example: "
        //- Assets/Hero.png.meta
        guid: 9d4e7c21a0b84f53b6e2d8c1f7a30e95",
    clean_example: "
        //- Assets/Hero.png
        //- Assets/Hero.png.meta
        guid: 9d4e7c21a0b84f53b6e2d8c1f7a30e95",
    check: Check::Assets(check),
};

fn check<'a>(cx: &Context<'a>, meta: Asset<'a>) -> Vec<AssetFault<'a>> {
    let name = meta.stem();
    let is_unlisted = name.ends_with('~') || name == "node_modules";
    if meta.kind() != AssetKind::Meta || meta.described().is_some() || is_unlisted {
        return vec![];
    }
    let Some(guid) = meta.guid().filter(|_| meta.is_imported()) else { return vec![] };
    if cx.assets().ignored_by(meta.path().trim_end_matches(".meta")).is_some() {
        return vec![];
    }
    if meta.yaml().is_ok_and(|it| it.top().text_of("folderAsset") == "yes") {
        return Vec::from_iter(empty_folder(cx, meta));
    }
    let is_taken_over = cx.assets().find(guid).is_some();
    // What a change does to an asset's users is told by the rules for GUIDs.
    let was_there = cx.before.is_some_and(|before| before.assets().find(guid).is_some());
    let mut uses = if is_taken_over || was_there { Vec::new() } else { all_uses(cx, guid) };
    uses.retain(Use::is_certain);
    let fault =
        |message, suggestion| AssetFault::on_line(meta, guid_line(meta), message, suggestion);
    if uses.is_empty() {
        let message = format!("{name} is not there, so Unity will delete its `.meta` file.");
        let suggestion = "Delete the `.meta` file, or add what it describes.";
        return vec![fault(message, suggestion).lowered_to(Severity::Minor)];
    }
    let users = count_assets(uses.iter().map(|it| it.asset));
    let message = format!("{name} is used in {users}, but only its `.meta` file is there.");
    vec![fault(message, "Add the asset to version control.").with_uses(&uses)]
}

fn empty_folder<'a>(cx: &Context<'a>, meta: Asset<'a>) -> Option<AssetFault<'a>> {
    let is_new = cx.before?.asset(meta.path()).is_none_or(|old| old.described().is_some());
    let message = format!(
        "Git keeps no empty folder, so on a fresh checkout Unity warns of {} and makes it again.",
        meta.stem()
    );
    let fault = AssetFault::on_line(meta, guid_line(meta), message, "Delete the folder in Unity.");
    is_new.then(|| fault.lowered_to(Severity::Minor))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn it_is_major_only_when_in_use() {
        let found = flagged(
            &RULE,
            "//- Assets/Empty.meta
            [|guid: guid(Assets/Empty)|]
            //- Assets/Hero.png.meta
            [|guid: guid(Assets/Hero.png)|]
            //- Assets/Hero.prefab
            Hero:
              SpriteRenderer:
                m_Sprite: <Assets/Hero.png>",
        );
        assert_eq!([found[0].severity, found[1].severity], [Severity::Minor, Severity::Major]);
        assert_eq!(found[1].evidence[0].note, "Hero holds it in `m_Sprite`");
    }

    #[test]
    fn an_empty_folder_is_news_only_once() {
        let meta = "//- Assets/Old.meta\n[|guid: guid(Old)|]\nfolderAsset: yes";
        clean(&RULE, meta);
        let found = flagged(&RULE, &format!("//- Assets/A.png\n//= after the change\n{meta}"));
        assert!(found[0].message.ends_with("Unity warns of Old and makes it again."));
    }

    #[test]
    fn a_file_that_git_ignores_may_keep_its_meta_file() {
        let meta = "//- Assets/Made/Stamp.txt.meta\nguid: guid(Stamp)";
        clean(&RULE, &format!("//- Assets/.gitignore\n/Made/Stamp.txt\n{meta}"));
        assert_eq!(findings(&RULE, &format!("//- .gitignore\n/Made/Stamp.txt\n{meta}")).len(), 1);
    }

    #[test]
    fn a_hidden_folder_and_a_file_outside_assets_are_left_alone() {
        clean(&RULE, "//- Assets/Samples~.meta\nguid: guid(a)\n//- Tools.meta\nguid: guid(b)");
    }
}
