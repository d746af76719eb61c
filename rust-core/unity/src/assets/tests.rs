use super::*;
use crate::Project;

const MOVER: &str = "using UnityEngine; using UnityEngine.Serialization;
    [System.Serializable] class Wave { public int speed; }
    class Mover : MonoBehaviour {
        [FormerlySerializedAs(\"pace\")] public float speed; public Wave[] waves; }
    class Helper {}";

const ENEMY: &str = "--- !u!1 &1
GameObject:
  m_Name: Enemy
--- !u!4 &2
Transform:
  m_GameObject: {fileID: 1}
  m_Father: {fileID: 0}
--- !u!1 &3
GameObject:
  m_Name: Boss
--- !u!4 &4
Transform:
  m_GameObject: {fileID: 3}
  m_Father: {fileID: 2}
--- !u!114 &5
MonoBehaviour:
  m_GameObject: {fileID: 3}
  m_Script: {fileID: 11500000, guid: #0, type: 3}
  speed: 7.5
  waves:
  - speed: 2
  died:
    m_PersistentCalls:
      m_Calls:
      - m_Target: {fileID: 6}
        m_MethodName: Sleep
        m_Mode: 1
        m_CallState: 2
--- !u!54 &6
Rigidbody:
  m_GameObject: {fileID: 3}
";

const VARIANT: &str = "--- !u!1001 &64
PrefabInstance:
  m_Modification:
    m_TransformParent: {fileID: 0}
    m_Modifications:
    - target: {fileID: 1, guid: #1, type: 3}
      propertyPath: m_Name
      value: Elite
      objectReference: {fileID: 0}
    - target: {fileID: 5, guid: #1, type: 3}
      propertyPath: died.m_PersistentCalls.m_Calls.Array.data[0].m_MethodName
      value: WakeUp
      objectReference: {fileID: 0}
    - target: {fileID: 5, guid: #1, type: 3}
      propertyPath: died.m_PersistentCalls.m_Calls.Array.data[1].m_MethodName
      value: LeftOver
      objectReference: {fileID: 0}
  m_SourcePrefab: {fileID: 100100000, guid: #1, type: 3}
";

/// In the format from before 2018.3. The variant's ids are its instance's, 64, with the base's.
const SCENE: &str = "--- !u!1 &10
GameObject:
  m_Name: Level
--- !u!4 &11
Transform:
  m_GameObject: {fileID: 10}
--- !u!1001 &900
Prefab:
  m_Modification:
    m_TransformParent: {fileID: 11}
    m_Modifications:
    - target: {fileID: 69, guid: #2, type: 2}
      propertyPath: pace
      value: 9
      objectReference: {fileID: 0}
    m_RemovedComponents:
    - {fileID: 70, guid: #2, type: 2}
  m_ParentPrefab: {fileID: 100100000, guid: #2, type: 2}
--- !u!1 &12 stripped
GameObject:
  m_PrefabParentObject: {fileID: 67, guid: #2, type: 2}
  m_PrefabInternal: {fileID: 900}
--- !u!108 &13
Light:
  m_GameObject: {fileID: 12}
";

const GAME: [(&str, &str); 4] = [
    ("Assets/Mover.cs", MOVER),
    ("Assets/Enemy.prefab", ENEMY),
    ("Assets/Elite.prefab", VARIANT),
    ("Assets/Level.unity", SCENE),
];

fn guid(position: usize) -> Guid {
    Guid::parse(&format!("a{position:031}")).unwrap()
}

/// Gives each file a `.meta` file. `#2` stands for the third file's GUID.
fn project(files: &[(&str, &str)]) -> Project {
    let mut all = Vec::new();
    for (position, &(path, text)) in files.iter().enumerate() {
        let spell = |text: String, it| text.replace(&format!("#{it}"), &guid(it).to_string());
        all.push((path.to_owned(), (0..10).fold(text.to_owned(), spell)));
        all.push((format!("{path}.meta"), format!("guid: {}\n", guid(position))));
    }
    crate::testing::project(&all.iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>())
}

#[test]
fn objects_are_seen_through_variants_and_instances() {
    let project = project(&GAME);
    let mover = project.class_of_script(guid(0)).unwrap();
    assert_eq!((mover.name(), project.script_guids(mover)), ("Mover", vec![guid(0)]));
    let objects = project.objects_of(mover);
    let paths: Vec<_> = objects.iter().map(|it| it.path()).collect();
    assert_eq!(paths, ["Elite/Boss", "Enemy/Boss", "Level/Elite/Boss"]);

    let components = objects[2].components().unwrap().into_iter().map(Object::type_name);
    assert_eq!(Vec::from_iter(components), ["Transform", "MonoBehaviour", "Light"]);
    let speed = objects[2].value("speed").unwrap();
    assert_eq!((speed.field.raw(), speed.asset().name()), ("7.5", "Enemy.prefab"));
    let scene = objects[2].asset();
    assert_eq!(scene.object_on_line(13), Some(objects[2]));
    assert_eq!(scene.object_on_line(18).unwrap().path(), "Level/Elite");
    let removed = scene.removed().map(|(it, line)| (it.type_name(), line));
    assert_eq!(Vec::from_iter(removed), [("Rigidbody", 17)]);
}

#[test]
fn a_line_names_its_object_component_and_field() {
    let project = project(&GAME);
    let named = |path, line| {
        let it = project.object_at(path, line)?;
        let [component, field] = [it.component, it.field].map(Option::unwrap_or_default);
        Some(format!("{}|{}|{component}|{field}", it.path, it.file_id))
    };
    for (path, line, expected) in [
        ("Assets/Enemy.prefab", 1, "Enemy|1||"),
        ("Assets/Enemy.prefab", 21, "Enemy/Boss|3|Mover|waves.Array.data[0].speed"),
        ("Assets/Enemy.prefab", 29, "Enemy/Boss|3|Rigidbody|"),
        // The instance's id, 900, with the one in the variant, and not that of the stripped copy.
        ("Assets/Level.unity", 14, "Level/Elite/Boss|967|Mover|pace"),
    ] {
        assert_eq!(named(path, line).unwrap(), expected);
    }
    assert_eq!(named("Assets/Mover.cs", 1), None);
    assert_eq!(project.object_at(GAME[1].0, 1).unwrap().guid, Some(guid(1).to_string()));
}

#[test]
fn a_call_is_merged_with_its_overrides() {
    let project = project(&GAME);
    let [variant, scene] = [2, 3].map(|it| project.assets().find(guid(it)).unwrap());
    let [call] = &variant.calls()[..] else { panic!("one call") };
    assert_eq!((&*call.event, &*call.method(), call.line()), ("died", "WakeUp", 12));
    assert_eq!((call.mode(), call.state()), (Some(CallMode::Void), Some(CallState::RuntimeOnly)));
    let target = call.target().object().unwrap();
    assert_eq!((target.asset(), target.path()), (variant, "Elite/Boss".into()));
    assert!(project.class_of(target).unwrap().is("UnityEngine.Rigidbody"));

    assert!(scene.calls().is_empty());
    let inherited: Vec<_> = scene.objects().flat_map(Object::calls).map(|it| it.target()).collect();
    assert_eq!(inherited, [Link::Missing]);
    assert_eq!(Vec::from_iter(project.assets().naming_method("WakeUp")), [variant]);
}

#[test]
fn stored_values_belong_to_a_field_and_not_to_its_name() {
    let clip = "--- !u!74 &1\nAnimationClip:\n  m_Name: Run\n  m_FloatCurves:\n  - attribute: speed\n    \
        script: {fileID: 11500000, guid: #0, type: 3}\n  m_Events:\n  - functionName: Step\n";
    let project = project(&[&GAME[..], &[("Assets/Run.anim", clip)]].concat());
    let stored = |class| {
        let field = project.class_named(class).unwrap().members_named("speed").next().unwrap();
        let values = project.stored_values(field).values.into_iter();
        Vec::from_iter(values.map(|it| format!("{}:{} {}", it.asset.name(), it.line, it.path)))
    };
    assert_eq!(
        stored("Mover"),
        ["Enemy.prefab:19 speed", "Level.unity:13 pace", "Run.anim:5 speed"]
    );
    assert_eq!(stored("Wave"), ["Enemy.prefab:21 waves.Array.data[0].speed"]);
    let events = project.assets().find(guid(4)).unwrap().clip_events();
    assert_eq!((&*events[0].clip, &*events[0].method, events[0].line), ("Run", "Step", 8));
}

#[test]
fn a_models_events_are_in_its_meta() {
    let meta = "guid: a0000000000000000000000000000000\nModelImporter:\n  animations:\n    \
        clipAnimations:\n    - name: Walk\n      events:\n      - functionName: Step\n";
    let project = crate::testing::project(&[("Assets/A.fbx", ""), ("Assets/A.fbx.meta", meta)]);
    let events = project.assets().get("Assets/A.fbx").unwrap().clip_events();
    assert_eq!((&*events[0].clip, &*events[0].method, events[0].line), ("Walk", "Step", 7));
}

#[test]
fn a_model_or_a_prefab_that_nests_itself_is_opaque() {
    for source in [("Assets/Enemy.fbx", ""), ("Assets/Enemy.prefab", &VARIANT.replace("#1", "#2"))]
    {
        let project = project(&[GAME[0], source, GAME[2]]);
        let variant = project.assets().find(guid(2)).unwrap();
        let root = variant.objects().next().unwrap();
        assert_eq!((root.path(), root.components()), ("Elite".into(), None));
        assert_eq!(variant.follow(Reference { id: 12345, guid: None }), Link::Unknown);
    }
}

#[test]
fn an_override_controller_has_its_bases_states_and_its_own_clips() {
    let controller = "--- !u!91 &1\nAnimatorController:\n  m_AnimatorParameters:\n  - m_Name: Hit\n    \
        m_Type: 9\n  m_AnimatorLayers:\n  - m_Name: Base\n    m_StateMachine: {fileID: 2}\n\
        --- !u!1107 &2\nAnimatorStateMachine:\n  m_ChildStateMachines:\n  - m_StateMachine: {fileID: 3}\n\
        --- !u!1107 &3\nAnimatorStateMachine:\n  m_Name: Combat\n  m_ChildStates:\n  - m_State: {fileID: 4}\n\
        --- !u!1102 &4\nAnimatorState:\n  m_Name: Punch\n  m_Motion: {fileID: 74, guid: #5, type: 2}\n";
    let overrider = "--- !u!221 &1\nAnimatorOverrideController:\n  m_Controller: {fileID: 1, guid: #0}\n  \
        m_Clips:\n  - m_OriginalClip: {fileID: 74, guid: #5}\n    m_OverrideClip: {fileID: 74, guid: #6}\n";
    let project =
        project(&[("Assets/A.controller", controller), ("Assets/B.overrideController", overrider)]);
    let animator = project.assets().find(guid(1)).unwrap().animator().unwrap();
    assert_eq!(animator.parameters[0].kind, Some(ParameterKind::Trigger));
    assert_eq!(animator.layers[0].states[0].full_name, "Base.Combat.Punch");
    assert_eq!(Vec::from_iter(animator.clips.iter().map(|(_, it)| it.guid)), [Some(guid(6))]);
}

#[test]
fn settings_are_read_without_listing_the_project() {
    let project = project(&[
        (
            "ProjectSettings/TagManager.asset",
            "--- !u!78 &1\nTagManager:\n  tags:\n  - \"\\u654C\"\n  layers:\n  - Default\n  - \n  - UI\n",
        ),
        (
            "ProjectSettings/EditorSettings.asset",
            "--- !u!159 &1\nE:\n  m_EnterPlayModeOptionsEnabled: 1\n  m_EnterPlayModeOptions: 3\n",
        ),
        ("ProjectSettings/ProjectSettings.asset", "--- !u!129 &1\nP:\n  activeInputHandler: 1\n"),
        (
            "ProjectSettings/EditorBuildSettings.asset",
            "--- !u!1045 &1\nB:\n  m_Scenes:\n  - enabled: 0\n    path: Assets/A.unity\n",
        ),
    ]);
    let assets = project.assets();
    assert!(["敌", "Player"].iter().all(|tag| assets.tags().unwrap().contains(tag)));
    assert_eq!(assets.layers().unwrap().value, ["Default", "", "UI"]);
    assert!(!assets.reloads_domain().unwrap().value && !assets.uses_addressables());
    assert_eq!(assets.input_handler().unwrap().value, InputHandler::InputSystem);
    let scene =
        BuildScene { path: "Assets/A.unity".into(), guid: None, is_enabled: false, line: 4 };
    assert_eq!(assets.build_scenes().unwrap().value, [scene]);
    assert_eq!(assets.input_axes(), None);
    assert!(assets.listed.get().is_none());
}

#[test]
fn unknown_is_not_absent() {
    let is_missing = |more: &[_]| project(&[&GAME, more].concat()).assets().is_missing(guid(9));
    let version = ("ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2022.3.1f1");
    assert!(is_missing(&[version]) && !is_missing(&[]));
    assert!(!is_missing(&[version, (".gitmodules", "\tpath = Assets/Core")]));
    let bought = ("Assets/Bought.meta", "guid: #8");
    assert!(!is_missing(&[version, bought, (".gitignore", "/Assets/Bought/\n")]));

    let project = project(&[
        ("Packages/manifest.json", r#"{ "dependencies": { "com.unity.ugui": "2.0.0" } }"#),
        ("Assets/Resources/UI/A.asset", "\0\0"),
        ("Assets/B.unity", "version https://git-lfs.github.com/spec/v1\n"),
        ("Assets/C.prefab", ""),
    ]);
    let assets = project.assets();
    assert_eq!((assets.unread(), assets.gap_met()), (vec![], None));
    assert!(!assets.is_missing(guid(9)) && !assets.are_all_readable());
    assert_eq!(Vec::from_iter(assets.resources().map(|(name, _)| name)), ["UI/A"]);
    assert_eq!(assets.unread(), [("Assets/B.unity".to_owned(), Unread::LfsPointer)]);
    assert_eq!(assets.gap_met(), Some("the package cache is absent"));
}
