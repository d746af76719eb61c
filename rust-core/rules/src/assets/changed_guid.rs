use linesman_unity::assets::Guid;

use super::guid_line;
use super::uses::{Use, all_uses};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "changed-guid",
    title: "Asset in use has lost its GUID",
    category: Category::Correctness,
    severity: Severity::Blocker,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        Scenes and prefabs refer to an asset by the GUID in its `.meta` file. If that file is
        deleted, or the asset is moved without it, Unity makes a new GUID. Every reference then
        turns into \"Missing\", although the asset is still there.

        Restore the old `.meta` file, and move an asset and its `.meta` file together.

        Scope: This rule runs only when a change is reviewed, and is quiet if the users were updated
        with it.",
    flagged_example: "
        //- Assets/Hero.png
        //- Assets/Hero.prefab
        Hero:
          SpriteRenderer:
            m_Sprite: <Assets/Hero.png>
        //= after the change
        //- Assets/Hero.png.meta
        guid: 5a1c09e7b3d24f6688c1e0a7d94b2f31",
    clean_example: "
        //- Assets/Hero.png
        //- Assets/Hero.prefab
        Hero:
          SpriteRenderer:
            m_Sprite: <Assets/Hero.png>
        //= after the change
        //- Assets/Art/Hero.png (was Assets/Hero.png)",
    check: Check::OfChange(&Check::Assets(check)),
};

/// The GUID that an asset had before the change, if no asset has it now and some still use it.
pub(super) fn lost_guid<'a>(cx: &Context<'a>, asset: Asset<'a>) -> Option<(Guid, Vec<Use<'a>>)> {
    let old = cx.before?.asset(asset.path()).filter(|it| it.kind() != AssetKind::Meta)?.guid()?;
    let is_unclear = |meta: Asset<'_>| {
        meta.head().map_or(true, |head| head.has_conflict) || !meta.damage().is_empty()
    };
    if cx.assets().find(old).is_some() || asset.meta().is_some_and(is_unclear) {
        return None;
    }
    Some((old, all_uses(cx, old))).filter(|(_, uses)| !uses.is_empty())
}

fn check<'a>(cx: &Context<'a>, asset: Asset<'a>) -> Vec<AssetFault<'a>> {
    let Some((old, uses)) = lost_guid(cx, asset) else { return vec![] };
    let (name, users) = (asset.name(), count_assets(uses.iter().map(|it| it.asset)));
    let harm = format!("which breaks the references to it in {users}; {}.", uses[0].describe());
    let fault = match asset.meta() {
        Some(meta) => {
            let message = format!("{name} has a new GUID, {harm}");
            let suggestion = format!("Restore its old GUID, {old}.");
            let fault = AssetFault::on_line(meta, guid_line(meta), message, suggestion);
            fault.with_fix(restore(cx, meta, old))
        }
        None => {
            let message = format!("{name} has lost its `.meta` file, {harm}");
            AssetFault::on_file(asset, message, "Restore the `.meta` file beside it.")
        }
    };
    let severity = if uses[0].is_certain() { Severity::Blocker } else { Severity::Major };
    vec![fault.with_uses(&uses).lowered_to(severity)]
}

/// None if that would break the users of the new GUID in turn.
fn restore(cx: &Context<'_>, meta: Asset<'_>, old: Guid) -> Option<Patch> {
    let new = meta.guid().filter(|&new| cx.assets().referring_to(new).all(|it| it == meta))?;
    let (text, new) = (meta.text().ok()?, new.to_string());
    let patch = Patch::new(Safety::Review, "Restore the old GUID");
    Some(text.match_indices(&new).fold(patch, |patch, (start, _)| {
        patch.replace(Span::from(start..start + new.len()), old.to_string())
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    const BEFORE: &str = "//- Assets/Mover.cs
        class Mover : MonoBehaviour {}
        //- Assets/Enemy.prefab
        Enemy/Boss:
          Mover:
        //= after the change";

    fn after(files: &str) -> String {
        format!("{BEFORE}\n        {}", files.replace('\n', "\n        "))
    }

    #[test]
    fn a_new_guid_names_its_users_and_can_be_put_back() {
        let changed = after("//- Assets/Mover.cs.meta\n[|guid: guid(new)|]");
        assert_eq!(
            flagged(&RULE, &changed)[0].message,
            "Mover.cs has a new GUID, which breaks the references to it in 1 prefab; Enemy/Boss has it as a script."
        );
        let restored = after("//- Assets/Mover.cs.meta\nguid: guid(Assets/Mover.cs)");
        fixed(&RULE, Safety::Review, &changed, &restored);
    }

    #[test]
    fn a_move_without_the_meta_file_loses_it() {
        let moved =
            "//- Assets/AI/Mover.cs (was Assets/Mover.cs)\n//- Assets/AI/Mover.cs.meta (absent)";
        flagged_files(&RULE, &after(moved), &["Assets/AI/Mover.cs"]);
    }

    #[test]
    fn migrated_users_and_a_new_file_at_the_old_path_are_fine() {
        clean(
            &RULE,
            &after("//- Assets/Mover.cs.meta\nguid: guid(new)\n//- Assets/Enemy.prefab\nEnemy:"),
        );
        clean(
            &RULE,
            &after(
                "//- Assets/Mover.cs.meta\nguid: guid(new)\n//- Assets/Old.cs\nclass Old {}\n\
                 //- Assets/Old.cs.meta\nguid: guid(Assets/Mover.cs)",
            ),
        );
    }
}
