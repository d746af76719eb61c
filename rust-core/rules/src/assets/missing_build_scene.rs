use linesman_unity::assets::{Assets, BuildScene};

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "missing-build-scene",
    title: "The build lists a scene that is gone",
    category: Category::Correctness,
    severity: Severity::Blocker,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        A ticked entry of the build's scene list names a file that is not there, and no scene has its
        GUID. The scene cannot be loaded, and a build script that is given the list fails on it.

        Scope: It is a blocker when the change under review deletes the scene or adds the entry. An
        older entry is major, since the Editor's own build window passes over it.",
    flagged_example: "
        //- ProjectSettings/EditorBuildSettings.asset
        EditorBuildSettings:
          m_Scenes:
          - enabled: 1
            path: Assets/Menu.unity
        //- Assets/Scenes/Menu.unity
        Title:",
    clean_example: "
        //- ProjectSettings/EditorBuildSettings.asset
        EditorBuildSettings:
          m_Scenes:
          - enabled: 1
            path: Assets/Scenes/Menu.unity
        //- Assets/Scenes/Menu.unity
        Title:",
    check: Check::Assets(check),
};

fn check<'a>(cx: &Context<'a>, asset: Asset<'a>) -> Vec<AssetFault<'a>> {
    let assets = cx.assets();
    let list =
        (asset.name() == "EditorBuildSettings.asset").then(|| assets.build_scenes()).flatten();
    let Some(list) = list.filter(|it| it.path == asset.path()) else { return vec![] };
    let is_deleted = |scene: &BuildScene| {
        cx.before.is_some_and(|it| is_there(it.assets(), scene)) && !is_there(assets, scene)
    };
    // A `.meta` file may stand for a scene that git ignores.
    let is_gone = |scene: &BuildScene| {
        scene.guid.is_none_or(|guid| assets.metas_declaring(guid).next().is_none())
            && !assets
                .all()
                .any(|it| it.path().trim_end_matches(".meta").eq_ignore_ascii_case(&scene.path))
    };
    let old_list =
        cx.before.map(|it| it.assets().build_scenes().map(|it| it.value).unwrap_or_default());
    let is_added = |scene: &BuildScene| {
        old_list
            .as_ref()
            .is_some_and(|all| !all.iter().any(|it| it.is_enabled && it.path == scene.path))
    };
    let fault = |scene: &BuildScene| {
        let message = format!("The build lists {}, which is not there.", scene.path);
        let suggestion =
            "Add the scene to the list again from where it is now, or remove the entry.";
        let fault = AssetFault::on_line(asset, scene.line, message, suggestion).about(&scene.path);
        if is_deleted(scene) || is_added(scene) { fault } else { fault.lowered_to(Severity::Major) }
    };
    let enabled = list.value.iter().filter(|it| it.is_enabled && it.path.starts_with("Assets/"));
    enabled.filter(|it| is_gone(it) || is_deleted(it)).map(fault).collect()
}

fn is_there(assets: &Assets, scene: &BuildScene) -> bool {
    assets.get(&scene.path).or_else(|| assets.find(scene.guid?)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn deleting_the_scene_is_a_blocker_even_if_its_meta_file_stays() {
        let deleted =
            "\n        //= after the change\n        //- Assets/Scenes/Menu.unity (absent)";
        let kept = "\n        //- Assets/Scenes/Menu.unity.meta\n        guid: guid(Menu)";
        for change in [deleted.to_owned(), format!("{deleted}{kept}")] {
            let found = findings(&RULE, &format!("{}{change}", RULE.clean_example));
            assert_eq!(found[0].severity, Severity::Blocker);
        }
        assert_eq!(findings(&RULE, RULE.flagged_example)[0].severity, Severity::Major);
    }

    #[test]
    fn an_unticked_entry_and_a_scene_that_is_found_by_its_guid_are_clean() {
        clean(&RULE, &RULE.flagged_example.replace("enabled: 1", "enabled: 0"));
        let moved = "Assets/Menu.unity\n            guid: guid(Assets/Scenes/Menu.unity)";
        clean(&RULE, &RULE.flagged_example.replace("Assets/Menu.unity", moved));
    }
}
