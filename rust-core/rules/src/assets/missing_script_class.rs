use linesman_unity::assets::{Guid, ScriptContent};

use super::uses::{Use, UseKind, all_uses, uses_in};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "missing-script-class",
    title: "Script in use has no class that Unity can load",
    category: Category::Correctness,
    severity: Severity::Blocker,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        A scene or prefab names a script by its file. If the class in that file is removed or
        commented out, becomes abstract or static, or no longer derives from `MonoBehaviour`, the
        project still compiles. The component then shows as \"Missing\" and does nothing, and a
        prefab that has it cannot be saved. The same goes for a `ScriptableObject` asset.

        Restore the class, or replace the component wherever it is used.

        Scope: A class whose base is unknown, and one that an `#if` may change, are left alone.
        Damage from before the change under review is minor in assets that no build includes.",
    flagged_example: "
        //- Assets/Mover.cs
        abstract class Mover : MonoBehaviour {}
        //- Assets/Enemy.prefab
        Enemy:
          Mover:",
    clean_example: "
        //- Assets/Mover.cs
        class Mover : MonoBehaviour {}
        //- Assets/Enemy.prefab
        Enemy:
          Mover:",
    check: Check::Assets(check),
};

fn check<'a>(cx: &Context<'a>, asset: Asset<'a>) -> Vec<AssetFault<'a>> {
    let head = asset.kind().has_objects().then(|| asset.head().ok()).flatten();
    let scripts = head.iter().filter(|it| !it.has_conflict).flat_map(|it| &it.scripts);
    scripts.filter_map(|&script| unloadable(cx, asset, script)).collect()
}

fn unloadable<'a>(cx: &Context<'a>, asset: Asset<'a>, guid: Guid) -> Option<AssetFault<'a>> {
    let script = cx.assets().find(guid)?;
    let content = cx.project.script_content(script.path())?;
    let usual = match asset.kind() {
        AssetKind::Data => ScriptContent::ScriptableObject,
        _ => ScriptContent::Component,
    };
    if content == usual {
        return None;
    }
    // A scene can hold a `ScriptableObject` too.
    let wanted = |it: &Use<'a>| match it.asset.object_on_line(it.line)?.game_object() {
        Some(_) => Some(ScriptContent::Component),
        None => Some(ScriptContent::ScriptableObject),
    };
    let is_broken =
        |it: &Use<'a>| it.kind == UseKind::Script && wanted(it).is_some_and(|it| it != content);
    let here = uses_in(cx, asset, guid).into_iter().find(is_broken)?;
    let what = match (content, wanted(&here)?) {
        (ScriptContent::NoClass, _) => "has no class that can be attached",
        (ScriptContent::Abstract, _) => "has an abstract class",
        (ScriptContent::Static, _) => "has a static class",
        (_, ScriptContent::Component) => "has a class that is no `MonoBehaviour`",
        _ => "has a class that is no `ScriptableObject`",
    };
    let mut uses = all_uses(cx, guid);
    uses.retain(is_broken);
    let users = count_assets(uses.iter().map(|it| it.asset));
    let message =
        format!("{} {what}, so it does not load in {users}; {}.", script.name(), here.describe());
    let suggestion = "Restore the class, or replace the script in the assets that use it.";
    uses.retain(|it| (it.asset, it.line) != (asset, here.line));
    let fault = AssetFault::on_line(asset, here.line, message, suggestion);
    let fault = fault.with_file_evidence(script.path(), 1, "Unity looks for the class here");
    let fault = fault.with_uses(&uses).caused_by(&guid.to_string());
    let old_content = |it: crate::Before<'a>| it.project.script_content(it.old_path(script.path()));
    let is_new = cx.before.is_some_and(|it| old_content(it) != Some(content));
    Some(if is_new { fault } else { fault.weighed(cx) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn case(script: &str) -> String {
        format!(
            "//- Assets/Mover.cs\nusing UnityEngine;\n{script}\n//- Assets/Enemy.prefab\nEnemy:\n  [|Mover:"
        )
    }

    #[test]
    fn a_class_that_cannot_be_a_component_is_found() {
        for script in [
            "",
            "// class Mover : MonoBehaviour {}",
            "static class Mover {}",
            "class Mover {}",
            "struct Mover {}",
            "class Mover<T> : MonoBehaviour {}",
            "class Mover : ScriptableObject {}",
            "class Outer { class Mover : MonoBehaviour {} }",
        ] {
            flagged(&RULE, &case(script));
        }
        assert_eq!(
            flagged(&RULE, &case("abstract class Mover : MonoBehaviour {}"))[0].message,
            "Mover.cs has an abstract class, so it does not load in 1 prefab; Enemy has it as a script."
        );
        flagged(
            &RULE,
            "//- Assets/Stats.cs\nclass Stats : MonoBehaviour {}\n//- Assets/A.asset\n[|Stats:",
        );
    }

    #[test]
    fn a_class_that_loads_or_may_load_is_clean() {
        for script in [
            "class Walker : MonoBehaviour {}",
            "class Mover : UnknownBase {}",
            "abstract class Body : MonoBehaviour {} class Walker : Body {}",
            "#if STEAM\nclass Mover : MonoBehaviour {}\n#endif",
            "class Mover\n#if STEAM\n: MonoBehaviour\n#endif\n{}",
            "partial class Mover {}\n//- Assets/More.cs\npartial class Mover : MonoBehaviour {}",
        ] {
            clean(&RULE, &case(script));
        }
    }
}
