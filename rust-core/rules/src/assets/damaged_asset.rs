use linesman_unity::assets::{Damage, Field};

use crate::Before;
use crate::prelude::*;
use crate::stored_evidence::MAX_EVIDENCE;

pub(super) static RULE: Rule = Rule {
    id: "damaged-asset",
    title: "Damaged scene, prefab or .meta file",
    category: Category::Correctness,
    severity: Severity::Blocker,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        A crash, a full disk or a bad merge can leave a file empty, cut off or filled with zero
        bytes. A merge can also drop an object that others still refer to, or an object's
        Transform. Unity then refuses the file or loads only a part of it, and the rest is gone for
        good with the next save. An asset whose `.meta` file is damaged gets a new GUID, which
        breaks every reference to it.

        Restore the file from version control, and repeat the edit in Unity.

        Scope: A file gets one finding. It is minor for a folder's `.meta` file, and for old damage
        in an asset that no build includes. In assets other than scenes and prefabs, an empty file
        counts only when the change under review empties it, and a reference to nothing is minor
        unless the change removes that object: Unity leaves such references behind in animator
        controllers. A file that is cut off exactly between two objects is found only if the rest
        refers to what is lost.",
    flagged_example: "
        //- Assets/Door.prefab
        --- !u!1 &1
        GameObject:
          m_Component:
          - component: {fileID: 2}
          m_Name: Door",
    clean_example: "
        //- Assets/Door.prefab
        --- !u!1 &1
        GameObject:
          m_Component:
          - component: {fileID: 2}
          m_Name: Door
        --- !u!4 &2
        Transform:
          m_GameObject: {fileID: 1}",
    check: Check::Assets(check),
};

fn check<'a>(cx: &Context<'a>, asset: Asset<'a>) -> Vec<AssetFault<'a>> {
    let described = if asset.kind() == AssetKind::Meta { asset.described() } else { Some(asset) };
    let mut all = asset.damage();
    all.splice(..0, cut_by_the_change(cx, asset));
    let is_used = |it: &Asset<'_>| it.is_imported() || it.path().starts_with("ProjectSettings/");
    let (Some(&worst), Some(described)) = (all.first(), described.filter(is_used)) else {
        return vec![];
    };
    let was_sound = |it: Before<'a>| it.asset(asset.path()).is_none_or(|it| it.damage().is_empty());
    let is_new = cx.before.is_some_and(was_sound);
    // An export or a trimmed copy of a project has empty files in place of its data.
    if matches!(worst, Damage::Emptied) && asset.kind() == AssetKind::Data && !is_new {
        return vec![];
    }
    let (line, what) = describe(asset, worst);
    let harm = match worst {
        _ if asset != described => {
            format!("Unity no longer knows the GUID or the settings of {}", described.name())
        }
        Damage::Emptied | Damage::Zeroed => "all that it held is lost".into(),
        _ => "Unity cannot load it whole".into(),
    };
    let (message, suggestion) =
        (format!("{what}, so {harm}."), "Restore the file from version control.");
    let fault = match line {
        Some(line) => AssetFault::on_line(asset, line, message, suggestion),
        None => AssetFault::on_file(asset, message, suggestion),
    };
    let fault = all.iter().skip(1).take(MAX_EVIDENCE).fold(fault, |fault, &other| {
        let (line, what) = describe(asset, other);
        fault.with_file_evidence(asset.path(), line.unwrap_or(1), what)
    });
    let is_stale = |it: &Damage<'a>| matches!(it, Damage::MissingObject(field) if !was_there(cx, asset, *field));
    let is_harmless = described.kind() == AssetKind::Folder
        || asset.kind() == AssetKind::Data && all.iter().all(is_stale);
    vec![match () {
        () if is_harmless => fault.lowered_to(Severity::Minor),
        () if is_new => fault,
        () => fault.weighed(cx),
    }]
}

fn describe(asset: Asset<'_>, damage: Damage<'_>) -> (Option<u32>, String) {
    let name = asset.name();
    let object = |line| asset.object_on_line(line).map_or_else(|| name.into(), |it| it.path());
    match damage {
        Damage::Emptied => (None, format!("{name} is empty")),
        Damage::Zeroed => (None, format!("{name} is filled with zero bytes, wholly or in part")),
        Damage::NoGuid => (None, format!("{name} has no whole GUID")),
        Damage::CutOff { line } => (Some(line), format!("{name} is cut off here")),
        Damage::NoTransform(document) => {
            (Some(document.line()), format!("{} has no Transform", object(document.line())))
        }
        Damage::MissingObject(field) => {
            let holder = object(field.line());
            (Some(field.line()), format!("{holder} refers to an object that is not in the file"))
        }
    }
}

/// A cut inside a number or a name leaves a sound file, which only its old version gives away.
fn cut_by_the_change<'a>(cx: &Context<'a>, asset: Asset<'a>) -> Option<Damage<'a>> {
    let old = cx.before?.asset(asset.path())?;
    asset.kind().is_yaml().then(|| asset.head().ok())?.filter(|it| it.lacks_last_line_end)?;
    let [old, text] = [old.text().ok()?, asset.text().ok()?].map(|it| it.replace('\r', ""));
    let lost = old.strip_prefix(text.as_str())?;
    let is_cut = !lost.trim().is_empty();
    is_cut.then(|| Damage::CutOff { line: text.lines().count() as u32 })
}

fn was_there<'a>(cx: &Context<'a>, asset: Asset<'a>, reference: Field<'_>) -> bool {
    let old = cx.before.and_then(|it| it.asset(asset.path()));
    old.zip(reference.reference()).is_some_and(|(old, it)| old.object(it.id).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::unindent;
    use crate::testing::*;

    fn message(case: &str) -> String {
        let [finding] = findings(&RULE, case).try_into().unwrap();
        assert_eq!(finding.severity, Severity::Blocker);
        finding.message
    }

    #[test]
    fn each_kind_of_damage_is_named() {
        let whole = unindent(RULE.clean_example);
        for (case, start) in [
            ("//- Assets/A.unity".into(), "A.unity is empty, so all"),
            ("//- Assets/A.unity\n%YAML 1.1\n%TAG !u! tag:unity".into(), "A.unity is empty"),
            (format!("//- Assets/A.prefab\n{}", "\0".repeat(99)), "A.prefab is filled with zero"),
            (
                "//- Assets/A.prefab\n%YAML 1.1\n--- !u!1 &1\0\0".into(),
                "A.prefab is filled with zero",
            ),
            ("//- Assets/A.png\n//- Assets/A.png.meta".into(), "A.png.meta is empty, so Unity no"),
            (
                "//- Assets/A.png\n//- Assets/A.png.meta\nguid: 9d4e".into(),
                "A.png.meta has no whole",
            ),
            (format!("{whole}\n  m_LocalScale: {{x: 1, y"), "Door.prefab is cut off"),
            (format!("{whole}\n  m_LocalSc"), "Door.prefab is cut off"),
            (format!("{whole}\n--- !u!114 &3"), "Door.prefab is cut off"),
            (
                format!("{whole}\n--- !u!1001 &3\nPrefabInstance:\n  m_Modification:"),
                "Door.prefab is cut",
            ),
            (format!("{whole}\n  m_Father: {{fileID: 9}}"), "Door refers to an object that is not"),
            (RULE.flagged_example.into(), "Door has no Transform"),
        ] {
            let message = message(&case);
            assert!(message.starts_with(start), "{message}");
        }
    }

    #[test]
    fn a_change_shows_a_cut_inside_a_value_and_an_object_taken_from_an_asset() {
        let stats = |rest| format!("//- Assets/A.asset\n--- !u!114 &1\nMonoBehaviour:\n  {rest}");
        let change = |old, new| format!("{}\n//= after the change\n{}", stats(old), stats(new));
        assert!(message(&change("a: 750\n  b: 1", "a: 7")).contains("cut off"));
        let held = "a: {fileID: 2}\n--- !u!114 &2\nMonoBehaviour:\n  b: 1";
        assert!(message(&change(held, "b: {fileID: 2}")).contains("not in the file"));
        let emptied = format!("{}\n//= after the change\n//- Assets/A.asset", stats("a: 1"));
        assert!(message(&emptied).contains("is empty"));
        clean(&RULE, "//- Assets/A.asset");
        assert_eq!(findings(&RULE, &stats("a: {fileID: 2}"))[0].severity, Severity::Minor);
    }

    #[test]
    fn what_unity_writes_is_sound() {
        for case in [
            "//- Assets/A.asset\n\0\0\0\0\0\0\0\0\0\0\0\u{16}binary",
            "//- Assets/A.prefab\nversion https://git-lfs.github.com/spec/v1",
            "//- ProjectSettings/XRSettings.asset\n{ \"m_SettingKeys\": [] }",
            "//- Assets/A.png\n//- Assets/A.png.meta\nguid: XSkZ4y2uWn5Lq0cRv8tJ1g==",
            "//- Assets/A.asset\n--- !u!114 &1\nMonoBehaviour:\n  text: 'Two\n\n    lines'",
            "//- Assets/A.asset\n--- !u!114 &1\nMonoBehaviour:\n  names:\n  - Ann",
            "//- Assets/A.prefab\nA:\n//- Assets/B.unity\nB = Assets/A.prefab:\nB>A:\n  Light:",
        ] {
            clean(&RULE, case);
        }
    }
}
