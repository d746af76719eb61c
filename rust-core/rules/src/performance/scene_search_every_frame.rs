use linesman_unity::{Traits, UnityVersion};

use super::lazy_field::cached_in_field;
use crate::call_evidence::how_often;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "scene-search-every-frame",
    title: "Scene search on every frame",
    category: Category::Performance,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        `GameObject.Find`, `FindObjectOfType` and their kin go through the loaded objects each time,
        so their cost grows with the scene. In `Update`, or in anything that it calls, the game pays
        that on every frame. Before Unity 2020.2, `Camera.main` is such a search too.

        Search once and keep the result. For objects that come and go, have each one add itself to a
        list in `OnEnable` and remove itself in `OnDisable`.

        Scope: A search behind a null test, a key press, a timer or a one-shot flag is not reported. One
        behind another condition in the same script is a minor finding.",
    flagged_example: r#"
        void Update()
        {
            transform.LookAt(GameObject.Find("Player").transform);
        }"#,
    clean_example: r#"
        GameObject player;
        void Start() { player = GameObject.Find("Player"); }
        void Update() { transform.LookAt(player.transform); }"#,
    check: Check::Nodes(&[Kind::Invocation, Kind::MemberAccess], check),
};

const MAIN_CAMERA_CACHED_SINCE: UnityVersion = UnityVersion::new(2020, 2);

fn check<'a>(cx: &Context<'a>, search: Node<'a>) -> Option<Fault<'a>> {
    let is_main_camera = search.is(Kind::MemberAccess);
    let is_search = if is_main_camera {
        cx.project.version() < MAIN_CAMERA_CACHED_SINCE
            && cx.refers_to(search, "UnityEngine.Camera.main")
    } else {
        cx.has_trait(search, Traits::SEARCHES_SCENE)
    };
    let search = Some(search).filter(|_| is_search)?;
    let chain = if is_main_camera { cx.every_frame(search) } else { cx.per_frame(search) }?;
    let message = format!("`{}` searches the scene {}.", excerpt(search), how_often(&chain));
    let suggestion = if search.name().contains("Objects") {
        "Keep a list that the objects join in `OnEnable` and leave in `OnDisable`."
    } else {
        "Search once and keep the result in a field."
    };
    let fault = Fault::new(search, message, suggestion)
        .with_cost_chain(&chain)
        .with_fix(cached_in_field(cx, search));
    // It looks only at objects with one tag.
    Some(if is_main_camera { fault.lowered_to(Severity::Minor) } else { fault })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn every_kind_of_search_is_found() {
        flagged(
            &RULE,
            r#"void LateUpdate()
            {
                var all = [|GameObject.FindGameObjectsWithTag("Respawn")|];
                var lamps = [|FindObjectsByType<Light>(FindObjectsSortMode.None)|];
                var any = [|Object.FindObjectOfType(typeof(Light))|];
                var loaded = [|Resources.FindObjectsOfTypeAll<Mesh>()|];
            }"#,
        );
    }

    #[test]
    fn the_chain_across_files_is_the_evidence() {
        let found = flagged(
            &RULE,
            "
            //- Assets/Turret.cs
            class Turret : MonoBehaviour
            {
                void FixedUpdate() { Aim(); }
                void Aim() { transform.LookAt(Lights.Sun.transform); }
            }
            //- Assets/Lights.cs
            static class Lights { public static Light Sun => [|Object.FindAnyObjectByType<Light>()|]; }",
        );
        assert_eq!((&*found[0].path, found[0].severity), ("Assets/Lights.cs", Severity::Major));
        assert!(found[0].message.ends_with("searches the scene on every physics step."));
        let evidence: Vec<_> = found[0].evidence.iter().map(|it| (it.line, &*it.note)).collect();
        let expected = [
            (4, "Unity calls `Turret.FixedUpdate` on every physics step."),
            (4, "`Turret.FixedUpdate` runs `Aim()`."),
            (5, "`Turret.Aim` runs `Lights.Sun`."),
        ];
        assert_eq!(evidence, expected);
    }

    #[test]
    fn a_handler_runs_as_often_as_its_event() {
        let case = r#"event Action Ticked; void Awake() { Ticked += Aim; }
            void Update() { Ticked?.Invoke(); } void Aim() { [|GameObject.Find("Sun")|]; }"#;
        let found = flagged(&RULE, case).remove(0);
        assert_eq!(found.evidence[1].note, "`Subject.Update` runs `Ticked?.Invoke()`.");
    }

    #[test]
    fn the_name_of_a_flag_changes_nothing() {
        for flag in ["hasShield", "hasForceField"] {
            let case = format!(
                r#"bool {flag}; void Update() {{ if ({flag}) [|GameObject.Find("A")|]; }}"#
            );
            assert_eq!(flagged(&RULE, &case)[0].severity, Severity::Minor);
        }
    }

    #[test]
    fn an_unread_condition_makes_it_minor() {
        let case = "bool near; void Update() { if (near) print([|FindObjectOfType<Light>()|]); }";
        assert_eq!(flagged(&RULE, case)[0].severity, Severity::Minor);
        clean(
            &RULE,
            "
            //- Assets/Game.cs
            bool won; void Update() { if (won) Menu.Open(); }
            //- Assets/Menu.cs
            class Menu { public static void Open() { Object.FindObjectOfType<Canvas>(); } }",
        );
    }

    #[test]
    fn the_fix_keeps_each_search_in_one_field() {
        fixed(
            &RULE,
            Safety::Review,
            r#"void Update()
{
    [|GameObject.Find("Main Door")|].SetActive(true);
    print([|GameObject.Find("Main Door")|].name);
}"#,
            r#"private GameObject cachedMainDoor;
void Update()
{
    if (cachedMainDoor == null) cachedMainDoor = GameObject.Find("Main Door");
    cachedMainDoor.SetActive(true);
    if (cachedMainDoor == null) cachedMainDoor = GameObject.Find("Main Door");
    print(cachedMainDoor.name);
}"#,
        );
        let varying = "string next; void Update() { print([|GameObject.Find(next)|]); }";
        assert_eq!(flagged(&RULE, varying)[0].fix, None);
        let unused = "void Update() { [|FindObjectOfType<Light>()|]; }";
        assert_eq!(flagged(&RULE, unused)[0].fix, None);
    }

    #[test]
    fn the_main_camera_is_a_search_only_in_old_versions() {
        let script = "void Update() { print([|Camera.main|].name); }";
        let old = "//- ProjectSettings/ProjectVersion.txt\nm_EditorVersion: 2019.4.1f1";
        let found = flagged(&RULE, &format!("{old}\n//- Assets/A.cs\n{script}"));
        assert_eq!(found[0].severity, Severity::Minor);
        clean(&RULE, script);
    }

    #[test]
    fn rare_searches_and_other_finds_are_left_alone() {
        clean(&RULE, "Light sun; void Update() { if (!sun) sun = FindObjectOfType<Light>(); }");
        clean(
            &RULE,
            "static Light sun; static Light Sun => sun != null ? sun : sun = FindObjectOfType<Light>();
            void Update() { print(Sun); }",
        );
        clean(&RULE, r#"void Update() { if (Input.GetKeyDown("e")) GameObject.Find("Door"); }"#);
        clean(&RULE, r#"void Update() { transform.Find("Arm"); Shader.Find("Sky"); }"#);
        clean(&RULE, "List<int> all; void Update() { all.Find(it => it > 0); }");
        clean(&RULE, r#"class Plain { void Update() { GameObject.Find("Door"); } }"#);
        clean(&RULE, "//- Assets/Editor/A.cs\nvoid Update() { FindObjectOfType<Light>(); }");
    }
}
