use linesman_csharp::Member;
use linesman_unity::assets::Object;

use super::start_up::{
    Reliance, distinct_causes, has_only_engine_attributes, own_field, running_components,
};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "empty-reference-used",
    title: "Empty reference that the script relies on",
    category: Category::Correctness,
    severity: Severity::Blocker,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        A field is left at None in the Inspector, and the script uses it without a test as soon as
        the object is loaded. That throws, and the rest of the method never runs. Assign the field,
        or test it for null if it is optional.

        Scope: Only the certain case is reported: the component is enabled and active, `Awake`,
        `Start`, `Update` or the like uses the field on every path, and no code or attribute can
        fill it. It is a blocker in a scene of the build, and in a prefab that the game's code
        spawns. It is major in a prefab that code may spawn, and minor where the game does not come.
        A prefab that nothing spawns is judged by its instances, with their overrides.",
    flagged_example: "
        //- Assets/Lamp.cs
        class Lamp : MonoBehaviour { public Light bulb; void Start() { bulb.intensity = 2; } }
        //- Assets/Level.unity
        Lamp:
          Lamp:
            bulb: {fileID: 0}",
    clean_example: "
        //- Assets/Lamp.cs
        class Lamp : MonoBehaviour { public Light bulb; void Start() { bulb.intensity = 2; } }
        //- Assets/Level.unity
        Lamp:
          Light:
          Lamp:
            bulb: <Lamp:Light>",
    check: Check::Assets(check),
};

fn check<'a>(cx: &Context<'a>, asset: Asset<'a>) -> Vec<AssetFault<'a>> {
    let stored_reference = |used| {
        let field = own_field(cx, used)?;
        let is_stored = field.ty().derives_from("UnityEngine.Object")
            && cx.project.is_serialized(field) == Some(true);
        (is_stored && has_only_engine_attributes(cx, field)).then_some(field)
    };
    let components = running_components(cx, asset, stored_reference).into_iter();
    // The first to throw hides the others.
    let faults = components.filter_map(|(component, needs)| {
        needs.into_iter().find_map(|(field, used)| fault(cx, component, field, used))
    });
    distinct_causes(faults)
}

fn fault<'a>(
    cx: &Context<'a>,
    component: Object<'a>,
    field: Member<'a>,
    used: Reliance<'a>,
) -> Option<AssetFault<'a>> {
    let (asset, name) = (component.asset(), field.name());
    let (origin, line) = emptied_at(cx, component, field)?;
    if may_be_filled(cx, field) {
        return None;
    }
    let place = (component, if origin == asset { line } else { component.line() });
    let what = format!("`{name}` is empty on {}", component.path());
    let suggestion = "Assign it in the Inspector, or test it for null if it is optional.";
    let mut fault = used.fault(cx, place, name, &what, suggestion)?;
    if origin != asset {
        fault = fault.with_file_evidence(origin.path(), line, "The prefab leaves it empty.");
    }
    Some(fault)
}

/// The file and line that leave the field empty, or that do not store it at all.
fn emptied_at<'a>(
    cx: &Context<'a>,
    component: Object<'a>,
    field: Member<'a>,
) -> Option<(Asset<'a>, u32)> {
    let names = cx.project.stored_names(field);
    let values = Vec::from_iter(names.iter().filter_map(|name| component.value(name)));
    if let Some(first) = values.first() {
        let is_empty = values.iter().all(|it| it.link() == Link::Empty);
        return is_empty.then(|| (first.asset(), first.field.line()));
    }
    // A value under another name is a rename, which has a rule of its own.
    let original = component.original();
    let mut keys = original.document().fields().children().map(|it| it.key());
    let is_renamed =
        keys.any(|key| !key.starts_with("m_") && cx.project.is_left_over(original, key));
    (!is_renamed).then(|| (original.asset(), original.line()))
}

/// By an assignment, or by reflection on its name.
fn may_be_filled<'a>(cx: &Context<'a>, field: Member<'a>) -> bool {
    let fills = |it: Node<'a>| {
        it.is(Kind::String) || cx.is_in_nameof(it) || it.is_written() && cx.may_refer_to(it, field)
    };
    field
        .declarations()
        .any(|it| it.value().is_some_and(|it| !matches!(it.kind(), Kind::Null | Kind::Default)))
        || field.owner().files().any(|file| cx.has_uncompiled_mention(file, field.name()))
        || cx.mentions(field.name()).any(fills)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    const USED: &str = "public Light bulb; void Start() { bulb.intensity = 2; }";
    const EMPTY: &str = "Lamp:\n  Subject:\n    [|bulb: {fileID: 0}|]";

    fn case(script: &str, scene: &str) -> String {
        format!("//- Assets/Subject.cs\n{script}\n//- Assets/Level.unity\n{scene}")
    }

    #[test]
    fn a_use_is_found_behind_calls_and_in_a_field_that_was_never_saved() {
        let called = "[SerializeField] Light bulb; void Update() { Dim(); } void Dim() { this.bulb.range--; }";
        let found = flagged(&RULE, &case(called, EMPTY));
        assert_eq!(
            found[0].message,
            "`bulb` is empty on Lamp, so `Subject.Dim` throws when it runs."
        );
        assert_eq!(findings(&RULE, &case(USED, "Lamp:\n  Subject:")).len(), 1);
        clean(&RULE, &case(USED, "Lamp:\n  Light:\n  Subject:\n    oldBulb: <Lamp:Light>"));
    }

    #[test]
    fn a_prefab_is_judged_where_it_is_used() {
        let prefab = format!("\n//- Assets/Lamp.prefab\n{EMPTY}");
        clean(&RULE, &case(USED, &format!("Room:{prefab}")));
        let filled = "Sun:\n  Light:\nA = Assets/Lamp.prefab:\n  Lamp:Subject.bulb: <Sun:Light>";
        clean(&RULE, &case(USED, &format!("{filled}{prefab}")));

        let placed = format!("A = Assets/Lamp.prefab:\nB = Assets/Lamp.prefab:{prefab}");
        let found = flagged_files(&RULE, &case(USED, &placed), &["Assets/Level.unity"]);
        assert_eq!(found[0].evidence[1].path, "Assets/Lamp.prefab");

        let spawned = format!("Room:\n  Spawner.cs:\n    lamp: <Assets/Lamp.prefab>{prefab}");
        assert_eq!(flagged(&RULE, &case(USED, &spawned))[0].severity, Severity::Major);
    }

    #[test]
    fn it_is_a_blocker_only_where_the_game_loads_the_object() {
        const BUILD: &str = "\n//- ProjectSettings/EditorBuildSettings.asset\nEditorBuildSettings:\n  \
            m_Scenes:\n  - enabled: 1\n    path: Assets/Level.unity";
        let severity =
            |scene: &str| findings(&RULE, &case(USED, scene)).first().map(|it| it.severity);
        assert_eq!(severity(&format!("{EMPTY}{BUILD}")), Some(Severity::Blocker));
        assert_eq!(severity(EMPTY), Some(Severity::Minor));

        let spawning = |code: &str, stored: &str, scene: &str| {
            severity(&format!(
                "Room:\n  Spawner:{stored}{scene}{BUILD}\n//- Assets/Resources/Lamp.prefab\n{EMPTY}\n\
                 //- Assets/Spawner.cs\nclass Spawner : MonoBehaviour {{ public GameObject lamp; {code} }}"
            ))
        };
        let held = "\n    lamp: <Assets/Resources/Lamp.prefab>";
        let filled =
            "\nSun:\n  Light:\nA = Assets/Resources/Lamp.prefab:\n  Lamp:Subject.bulb: <Sun:Light>";
        let load = r#"void Start() { Make("Lamp"); } void Make(string it) { Instantiate(Resources.Load(it)); }"#;
        assert_eq!(
            spawning("void Start() { Instantiate(lamp); }", held, ""),
            Some(Severity::Blocker)
        );
        assert_eq!(
            spawning("void Unused() { Instantiate(lamp); }", held, ""),
            Some(Severity::Minor)
        );
        assert_eq!(spawning(load, "", filled), Some(Severity::Blocker));
        assert_eq!(spawning("", "", filled), None);
    }

    #[test]
    fn calls_are_followed_at_any_depth_and_shown() {
        let deep =
            "public Light bulb; void Start() { A(); } void A() { B(); } void B() { C(); A(); }
            void C() { Dim(bulb); } static void Dim(Light it) { it.range = 1; }";
        let found = flagged(&RULE, &case(deep, EMPTY));
        assert!(
            found[0].evidence.iter().any(|it| it.note == "`Subject.A` runs `B()`."),
            "{found:#?}"
        );
    }

    #[test]
    fn what_may_not_throw_is_left_alone() {
        clean(&RULE, &case(USED, &format!("{EMPTY}\n    m_Enabled: 0")));
        for members in [
            "void Start() { if (bulb) bulb.range = 2; }",
            "bool lit; void Start() { if (!lit) return; bulb.range = 2; }",
            "void Start() { print(bulb?.range); print(nameof(bulb.range)); }",
            "void Start() { try { bulb.range = 2; } catch (Exception) {} }",
            "void Awake() { enabled = bulb != null; } void Update() { bulb.range = 2; }",
            "public void Init(Light given) { bulb = given; } void Start() { bulb.range = 2; }",
            "public void Dim() { bulb.range = 2; }",
            "void Start()\n{\n#if UNITY_EDITOR\nbulb.range = 2;\n#endif\n}",
        ] {
            clean(&RULE, &case(&format!("public Light bulb; {members}"), EMPTY));
        }
        clean(&RULE, &case(&format!("[UnknownInject] {USED}"), EMPTY));
    }
}
