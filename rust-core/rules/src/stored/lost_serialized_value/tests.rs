use super::*;
use crate::testing::*;

/// `Mover` has the members `old` and then `new`, and a prefab holds `stored`.
fn case(old: &str, stored: &str, new: &str) -> String {
    let script =
        |members| format!("//- Assets/Mover.cs\nclass Mover : MonoBehaviour {{ {members} }}");
    let (old, new, stored) = (script(old), script(new), stored.replace('\n', "\n    "));
    format!(
        "{old}\n//- Assets/Enemy.prefab\nEnemy/Boss:\n  Light:\n  Mover:\n    {stored}\n//= after the change\n{new}"
    )
}

fn speed(new: &str) -> String {
    case("public float speed = 3; float Step() => speed * 2;", "speed: 7.5", new)
}

#[test]
fn a_rename_names_the_values_and_is_fixed() {
    let renamed = speed("public float [|pace|] = 3; float Step() => pace * 2;");
    let found = &flagged(&RULE, &renamed)[0];
    assert_eq!(found.severity, Severity::Blocker);
    assert_eq!(
        found.message,
        "Renaming `speed` to `pace` loses its values: `speed` is stored in 1 prefab; Enemy/Boss holds 7.5."
    );
    let former = r#"UnityEngine.Serialization.FormerlySerializedAs("speed")"#;
    let kept = speed(&format!("[{former}] public float pace = 3; float Step() => pace * 2;"));
    fixed(&RULE, Safety::Safe, &renamed, &kept);
    let property = speed("[field: SerializeField] float [|Speed|] { get; set; }");
    let kept =
        speed(&format!("[field: {former}] [field: SerializeField] float Speed {{ get; set; }}"));
    fixed(&RULE, Safety::Safe, &property, &kept);
}

#[test]
fn a_field_that_no_code_uses_is_renamed_if_it_alone_is_replaced() {
    let renamed = case("public int armour;", "armour: 2", "public int [|shield|];");
    assert_eq!(flagged(&RULE, &renamed)[0].severity, Severity::Blocker);
}

#[test]
fn hiding_or_retyping_loses_the_value_too() {
    for new in
        ["float [|speed|];", "public float [|Speed|] { get; set; }", "public Vector3 [|speed|];"]
    {
        assert_eq!(flagged(&RULE, &speed(new))[0].severity, Severity::Blocker, "{new}");
    }
    let lamp = |new| case("public Behaviour lamp;", "lamp: <Enemy/Boss:Light>", new);
    flagged(&RULE, &lamp("public GameObject [|lamp|];"));
    clean(&RULE, &lamp("public Light lamp;"));
}

#[test]
fn a_doubtful_loss_is_no_blocker() {
    for case in [
        case("public int armour;", "armour: 2", "public int [|shield|]; public bool isAlive;"),
        case(
            "public Color tint = Color.red;",
            "tint: {r: 1, g: 0, b: 0, a: 1}",
            "public Color [|_tint|] = Color.red;",
        ),
        speed("const float [|speed|] = 3;"),
        speed("public float [|_speed|] = 3;")
            + "\n//- Assets/Enemy.prefab\nEnemy/Boss:\n  Mover:\n    _speed: 3",
    ] {
        assert_eq!(flagged(&RULE, &case)[0].severity, Severity::Major);
    }
}

#[test]
fn a_former_name_is_needed_while_assets_use_it() {
    let old = r#"[UnityEngine.Serialization.FormerlySerializedAs("speed")] public float pace;"#;
    flagged(&RULE, &case(old, "speed: 2", "public float [|pace|];"));
    clean(&RULE, &case(old, "pace: 2", "public float pace;"));
}

#[test]
fn lists_subclasses_overrides_and_clips_are_searched() {
    let wave = |name| {
        format!(
            "[Serializable] public class Wave {{ public int {name}; }} public List<Wave> waves;"
        )
    };
    flagged(&RULE, &case(&wave("size"), "waves:\n- size: 4", &wave("[|groupSize|]")));
    let found = flagged(
        &RULE,
        "//- Assets/Mover.cs
        class Mover : MonoBehaviour { public float speed; }
        //- Assets/Flyer.cs
        class Flyer : Mover {}
        //- Assets/Bat.prefab
        Bat:
          Flyer:
            speed: 0
        //- Assets/Cave.unity
        Queen = Assets/Bat.prefab:
          Bat:Flyer.speed: 9
        //- Assets/Dive.anim
        AnimationClip:
          m_FloatCurves:
          - attribute: speed
            script: <Assets/Flyer.cs>
        //= after the change
        //- Assets/Mover.cs
        class Mover : MonoBehaviour { public float [|_speed|]; }",
    );
    assert!(found[0].message.ends_with("in 1 scene and 1 clip; Queen holds 9."), "{found:#?}");
}

#[test]
fn harmless_changes_to_the_field_are_clean() {
    for new in [
        "",
        "public float health; bool IsDead() => health <= 0;",
        "public float _speed = 7.5f;",
        "public double speed;",
        "[SerializeField] float speed;",
        "[NonSerialized] public float speed;",
        "float speed; void Awake() { speed = 4; }",
        "public UnknownNumber speed;",
    ] {
        clean(&RULE, &speed(new));
    }
    let moved = "//- Assets/Mover.cs\nclass Mover : Body {}\n//- Assets/Body.cs\nclass Body : MonoBehaviour { public float speed; }";
    clean(
        &RULE,
        &speed("").replace("//- Assets/Mover.cs\nclass Mover : MonoBehaviour {  }", moved),
    );
    clean(&RULE, &case("public int[] sizes;", "sizes: 01000000", "public List<int> sizes;"));
}

#[test]
fn initial_values_are_no_loss() {
    for (field, stored) in [
        ("float a = 0.1f", "a: 0.1"),
        ("bool a = true", "a: 1"),
        ("Light a", "a: {fileID: 0}"),
        ("Vector2 a", "a: {x: 0, y: 0}"),
        ("Vector2 a = new Vector2(1, 2)", "a: {x: 1, y: 2}"),
        ("List<Light> a = new List<Light>()", "a: []"),
        ("UnityEngine.Events.UnityEvent a", "a:\n  m_PersistentCalls:\n    m_Calls: []"),
        (
            "Gun a; [Serializable] public class Gun { public int shots = 6; } int b",
            "a:\n  shots: 6",
        ),
    ] {
        let old = format!("public {field};");
        clean(&RULE, &case(&old, stored, &old.replacen(" a", " _a", 1)));
    }
}

#[test]
fn migrated_assets_are_clean() {
    let migrated = "\n//- Assets/Enemy.prefab\nEnemy/Boss:\n  Mover:\n    _speed: 7.5\n\
        //- Assets/Cave.unity\nGuard = Assets/Enemy.prefab:\n  Enemy/Boss:Mover.speed: 9\n  Enemy/Boss:Mover._speed: 9";
    clean(&RULE, &(speed("public float _speed;") + migrated));
}

#[test]
fn a_new_type_that_cannot_hold_the_value_loses_it_whatever_the_name() {
    for new in [
        "public int [|speed|];",
        "public float[] [|speed|];",
        "public double [|moveSpeed|] = 3; float Step() => (float)moveSpeed * 2;",
        "public double [|pace|] = 3; float Step() => (float)pace * 2;",
    ] {
        assert_eq!(flagged(&RULE, &speed(new))[0].severity, Severity::Blocker, "{new}");
    }
    let offset = |stored| case("public Vector3 offset;", stored, "public Vector2 [|offset|];");
    flagged(&RULE, &offset("offset: {x: 1, y: 2, z: 3}"));
    clean(&RULE, &offset("offset: {x: 1, y: 2, z: 0}"));
    let lamps = |stored| case("public Light lamp;", stored, "public List<Light> [|lamp|];");
    flagged(&RULE, &lamps("lamp: <Enemy/Boss:Light>"));
    clean(&RULE, &lamps("lamp:\n- <Enemy/Boss:Light>"));
}

#[test]
fn a_field_that_moves_into_or_out_of_a_nested_class_loses_its_value() {
    let nested = "[Serializable] public class Stats { public float [|speed|] = 3; } \
        public Stats stats; float Step() => stats.speed * 2;";
    assert_eq!(
        flagged(&RULE, &speed(nested))[0].message,
        "Moving `Mover.speed` to `Stats.speed` loses its values: `speed` is stored in 1 prefab; Enemy/Boss holds 7.5."
    );
    let saved = |value| {
        speed(nested)
            + "\n//- Assets/Enemy.prefab\nEnemy/Boss:\n  Mover:\n    stats:\n      speed: "
            + value
    };
    flagged(&RULE, &saved("3"));
    clean(&RULE, &saved("7.5"));
    flagged(&RULE, &case(nested, "stats:\n  speed: 7.5", "public float [|speed|] = 3;"));
}

#[test]
fn a_field_that_moves_to_a_base_class_or_another_script_is_followed() {
    let with = |mover: &str, other: &str| {
        let scripts = format!("class Mover : {mover}\n//- Assets/Body.cs\nclass Body : {other}");
        speed("").replace("class Mover : MonoBehaviour {  }", &scripts)
    };
    let pulled_up = "Body { float Step() => pace * 2; }";
    let found = flagged(&RULE, &with(pulled_up, "MonoBehaviour { public float [|pace|] = 3; }"));
    assert_eq!((found[0].severity, found[0].fix.is_some()), (Severity::Blocker, true));
    flagged(&RULE, &with("Body {}", "MonoBehaviour { protected float [|speed|]; }"));
    flagged(&RULE, &with("MonoBehaviour {}", "MonoBehaviour { public float [|speed|]; }"));

    let user = "MonoBehaviour { public Body body; float Step() => body.pace * 2; }";
    let shared = with(user, "ScriptableObject { public float [|pace|]; }");
    assert_eq!(flagged(&RULE, &shared)[0].severity, Severity::Blocker);
    let saved = |value| format!("{shared}\n//- Assets/Boss.asset\nBody:\n  pace: {value}");
    clean(&RULE, &saved("7.5"));
    assert_eq!(flagged(&RULE, &saved("0"))[0].severity, Severity::Major);
    assert_eq!(flagged(&RULE, &saved("8"))[0].severity, Severity::Minor);
}

#[test]
fn a_broken_line_hides_no_rename() {
    for broken in ["void Update() { foo bar baz }", "\npublic float hea\n"] {
        let renamed = speed(&format!("{broken} public float [|_speed|];"));
        let renamed = renamed.replace("Mover.cs", "Broken.cs").replace("  Mover:", "  Broken:");
        flagged(&RULE, &renamed);
    }
}
