use super::*;
use crate::testing::*;

const PUBLISHERS: &str = "
//- Assets/Publishers.cs
static class Game {
    public static event Action Paused;
    public static Action Saved;
    public static event Action Cleared;
    public static readonly UnityEngine.Events.UnityEvent Won = new();
    public static readonly Clock Clock = new Clock();
    public static void EndLevel() { Paused(); Saved(); Cleared(); Cleared = null; }
    [RuntimeInitializeOnLoadMethod] static void Reset() { Paused = null; }
}
class Clock { public event Action Ticked; public void Raise() => Ticked(); }
class Timer {
    static Timer lazy, latest;
    public static Timer Lazy => lazy ??= new Timer();
    public static Timer Latest => latest ??= new Timer();
    Timer() { latest = this; }
    public event Action Rang; public void Raise() => Rang();
}
class Channel : ScriptableObject { public event Action Raised; public void Raise() => Raised(); }
class Health : MonoBehaviour { public event Action Died, Hurt; public void Raise() { Died(); Hurt(); } }
class Music : MonoBehaviour {
    public static Music Instance;
    public event Action Beat; public void Raise() => Beat();
    void Awake() { Instance = this; DontDestroyOnLoad(gameObject); }
}
class Level : MonoBehaviour {
    public static Level Instance;
    public event Action Ended; public void Raise() => Ended();
    void Awake() { Instance = this; }
}
static class Menu {
    [RuntimeInitializeOnLoadMethod] static void Restart() { UnityEngine.SceneManagement.SceneManager.LoadScene(0); }
}";

/// Throws on a destroyed object.
const GO: &str = "void Go() { enabled = false; }";

fn with_publishers(code: &str) -> String {
    crate::rule::unindent(code) + PUBLISHERS
}

fn severity(code: &str) -> Severity {
    flagged(&RULE, &with_publishers(code))[0].severity
}

#[test]
fn every_lasting_publisher_is_major() {
    for subscription in [
        "Game.Paused += Go",
        "Game.Saved += new Action(this.Go)",
        "Game.Paused += () => Go()",
        "Game.Won.AddListener(Go)",
        "Game.Won?.AddListener(Go)",
        "Game.Clock.Ticked += Go",
        "Timer.Lazy.Rang += Go",
        "Music.Instance.Beat += Go",
        "FindAnyObjectByType<Music>().Beat += Go",
        "music.Beat += Go",
        "channel.Raised += Go",
        "jump.action.performed += _ => Go()",
    ] {
        let code = format!(
            "public Channel channel; public UnityEngine.InputSystem.InputActionReference jump;
            Music music; void Awake() {{ music = Music.Instance; }}
            void Start() {{ [|{subscription}|]; }} {GO}"
        );
        assert_eq!(severity(&code), Severity::Major, "{subscription}");
    }
}

#[test]
fn a_removal_that_does_not_end_this_subscription_is_no_excuse() {
    severity(&format!("void Start() {{ Game.Paused -= Go; [|Game.Paused += Go|]; }} {GO}"));
    severity(
        "void Start() { Game.Paused += Go; [|Game.Saved += Go|]; }
        void OnDestroy() { Game.Paused -= Go; } void Go() {}",
    );
    severity("void Add(GameObject row) { [|Game.Paused += () => row.SetActive(false)|]; }");
}

#[test]
fn a_plain_class_that_cleans_up_must_do_all_of_it() {
    severity(
        "class Hud : IDisposable { Hud() { [|Game.Paused += Go|]; } public void Dispose() {} void Go() { Application.Quit(); } }",
    );
    severity(
        "class Hud { void Open() { Game.Saved += Open; [|Game.Paused += Close|]; }
        void Close() { Game.Saved -= Open; } }",
    );
}

#[test]
fn a_publisher_from_outside_is_known_by_its_class_or_by_other_removals() {
    let code = "public void Go(Music music) { [|music.Beat += () => print(name)|]; }";
    assert_eq!(severity(code), Severity::Major);
    severity(
        "public Health health; void Start() { health.Died += Start; [|health.Hurt += Go|]; }
        void OnDestroy() { health.Died -= Start; } void Go() {}",
    );
}

#[test]
fn a_network_behaviour_unsubscribes_as_it_despawns() {
    let code = "class Ship : Unity.Netcode.NetworkBehaviour {
        public override void OnNetworkSpawn() { [|Game.Paused += Go|]; } void Go() { enabled = false; } }";
    assert!(flagged(&RULE, &with_publishers(code))[0].suggestion.contains("OnNetworkDespawn"));
}

#[test]
fn the_evidence_shows_what_ends_the_listener_and_what_then_throws() {
    let found = flagged(
        &RULE,
        &with_publishers(&format!("void Start() {{ [|Game.Paused += Go|]; }} {GO}")),
    );
    let notes = Vec::from_iter(found[0].evidence.iter().map(|it| it.note.as_str()));
    assert!(notes.iter().any(|it| it.ends_with("unloads its scene.")), "{notes:?}");
    assert!(notes.contains(&"`enabled` throws on a destroyed object."), "{notes:?}");
}

#[test]
fn a_publisher_of_the_same_scene_outlives_only_a_listener_that_code_destroys() {
    const DIE: &str = "void OnMouseDown() { Destroy(gameObject); }";
    for (subscription, expected) in [
        ("Level.Instance.Ended += Go", Severity::Major),
        ("FindAnyObjectByType<Health>().Died += Go", Severity::Major),
        ("Timer.Latest.Rang += Go", Severity::Minor),
    ] {
        clean(&RULE, &with_publishers(&format!("void Start() {{ {subscription}; }} {GO}")));
        assert_eq!(
            severity(&format!("void Start() {{ [|{subscription}|]; }} {GO} {DIE}")),
            expected
        );
    }
}

#[test]
fn a_listener_that_a_parent_takes_with_it_is_found() {
    let case = "
//- Assets/Bar.cs
class Bar : MonoBehaviour { void Start() { [|Application.lowMemory += Go|]; } void Go() { enabled = false; } }
//- Assets/Enemy.cs
class Enemy : MonoBehaviour { void OnMouseDown() { Destroy(gameObject); } }
//- Assets/Enemy.prefab
Enemy:
  Enemy:
Enemy/Bar:
  Bar:";
    let found = flagged(&RULE, case);
    assert_eq!(found[0].severity, Severity::Major);
    assert!(found[0].evidence.iter().any(|it| it.path == "Assets/Enemy.prefab"));
}

#[test]
fn a_publisher_in_another_scene_outlives_the_listeners() {
    let case = |subscription, scenes| {
        format!(
            "//- Assets/Hud.cs
class Hud : MonoBehaviour {{ void Start() {{ {subscription}; }} {GO}
    void OnMouseDown() {{ UnityEngine.SceneManagement.SceneManager.UnloadSceneAsync(1); }} }}
//- Assets/Keys.cs
class Keys : MonoBehaviour {{ public static Keys One; public event Action Hit; void Update() {{ Hit(); }} }}
//- Assets/Level.unity
Hud:
  Hud:
{scenes}Keys:
  Keys:"
        )
    };
    flagged(&RULE, &case("[|Keys.One.Hit += Go|]", "//- Assets/Base.unity\n"));
    clean(&RULE, &case("Keys.One.Hit += Go", ""));
}

#[test]
fn a_listener_that_lasts_as_long_as_the_game_is_clean() {
    let code = format!("void Awake() {{ DontDestroyOnLoad(gameObject); Game.Paused += Go; }} {GO}");
    clean(&RULE, &with_publishers(&code));
}

#[test]
fn publishers_that_end_with_the_subscriber_are_clean() {
    for code in [
        "void Start() { GetComponentInChildren<Health>().Died += Go; }",
        "public Health health; void Start() { health.Died += Go; }",
        "Clock clock = new Clock(); void Start() { clock.Ticked += Go; }",
        "public Channel own; void Start() { own = Instantiate(own); own.Raised += Go; }",
        "void Start() { UnknownBus.Changed += Go; }",
        "void Start() { Game.Cleared += Go; }",
        "void Start() { UnityEditor.EditorApplication.delayCall += Go; }",
        "static int total; int own; void Start() { total += own; }",
    ] {
        clean(&RULE, &with_publishers(&format!("{code} {GO}")));
    }
}

#[test]
fn handlers_that_hold_no_object_are_minor_if_they_pile_up_and_else_clean() {
    for code in [
        "void Start() { [|Game.Paused += Go|]; } static int count; static void Go() { count++; }",
        "void Start() { [|Game.Paused += () => Application.Quit()|]; }",
        "static class Net { static void Open() { Game.Saved += Open; [|Game.Paused += Close|]; }
        static void Close() { Game.Saved -= Open; } }",
    ] {
        assert_eq!(severity(code), Severity::Minor, "{code}");
    }
    for code in [
        "void Start() { Game.Paused -= Go; Game.Paused += Go; } static void Go() {}",
        "static bool done; void Start() { if (!done) Game.Paused += Go; } static void Go() {}",
        "static Subject() { Game.Paused += Go; } static void Go() {}",
    ] {
        clean(&RULE, &with_publishers(code));
    }
    clean(&RULE, &with_publishers("class Plain { void Go() { Game.Paused += Go; } }"));
}

#[test]
fn a_removal_is_found_wherever_it_is() {
    for code in [
        "void Start() { Game.Paused += Go; } void OnDestroy() { Leave(); }
        void Leave() { Game.Paused -= Go; } void Go() {}",
        "void Start() { Game.Paused += Go; } void Go() { Game.Paused -= Go; }",
        "List<Action> bag; void Go() { Game.Paused += Go; bag.Add(() => Game.Paused -= Go); }",
        "Action kept; void Go() { kept = () => Go(); Game.Paused += kept; }
        void OnDestroy() { Game.Paused -= kept; }",
        "void Go() { Game.Won.AddListener(Go); } void OnDestroy() { Game.Won.RemoveAllListeners(); }",
        "void Go() { Game.Paused += Go; } void OnDestroy() { UnknownBus.Forget(Go); }",
        "partial class A : MonoBehaviour { void Go() { Game.Paused += Go; } }
        partial class A { void OnDestroy() { Game.Paused -= Go; } }",
        "class A : MonoBehaviour { protected void Go() {} void OnDestroy() { Game.Paused -= Go; } }
        class B : A { void Start() { Game.Paused += Go; } }",
        "class A : MonoBehaviour { protected void Go() { Game.Paused += Go; } }
        class B : A { void OnDestroy() { Game.Paused -= Go; } }",
        "class A : MonoBehaviour { public void Go() { Game.Paused += Go; } }
        class Owner { void Drop(A a) { Game.Paused -= a.Go; } }",
    ] {
        clean(&RULE, &with_publishers(code));
    }
}

#[test]
fn a_failed_removal_is_left_to_its_own_rule() {
    for removal in ["Game.Paused += Go", "Game.Paused -= Start", "Game.Saved -= Go"] {
        let code = format!(
            "void Start() {{ Game.Paused += Go; }} void OnDestroy() {{ {removal}; }} void Go() {{}}"
        );
        clean(&RULE, &with_publishers(&code));
    }
}

#[test]
fn fixes_share_one_new_message() {
    let before = "
        void Go() { enabled = false; }
        void Start() { [|Game.Paused += Go|]; [|Music.Instance.Beat += Go|]; }";
    let after = "
        void Go() { enabled = false; }
        void Start() { Game.Paused += Go; Music.Instance.Beat += Go; }

        private void OnDestroy()
        {
            if (Music.Instance != null) Music.Instance.Beat -= Go;
            Game.Paused -= Go;
        }";
    fixed(&RULE, Safety::Review, &with_publishers(before), &with_publishers(after));
}

#[test]
fn the_fix_overrides_an_inherited_message_and_never_hides_one() {
    let before = "
        class A : MonoBehaviour { protected virtual void OnDisable() {} }
        class B : A
        {
            void OnEnable() { [|Game.Won.AddListener(OnEnable)|]; name = null; }
        }";
    let after = "
        class A : MonoBehaviour { protected virtual void OnDisable() {} }
        class B : A
        {
            void OnEnable() { Game.Won.AddListener(OnEnable); name = null; }

            protected override void OnDisable()
            {
                Game.Won.RemoveListener(OnEnable);
                base.OnDisable();
            }
        }";
    fixed(&RULE, Safety::Review, &with_publishers(before), &with_publishers(after));
    let private = before.replace("protected virtual ", "");
    assert!(flagged(&RULE, &with_publishers(&private))[0].fix.is_none());
}

#[test]
fn a_model_that_is_handed_in_may_outlive_its_view() {
    let code = format!(
        "public void Show(Clock clock) {{ [|clock.Ticked += Go|]; }} {GO} void OnMouseDown() {{ Destroy(this); }}"
    );
    assert_eq!(severity(&code), Severity::Minor);
}

#[test]
fn an_event_that_the_table_lacks_is_static_if_it_is_read_from_a_type() {
    let code = "void Start() { [|UnityEditor.SceneView.duringSceneGui += Go|]; } void Go(object view) { enabled = false; }";
    assert_eq!(severity(code), Severity::Major);
}

#[test]
fn a_local_function_holds_what_it_uses() {
    severity("void Start() { void Hide() { enabled = false; } [|Game.Paused += Hide|]; }");
}

#[test]
fn severity_follows_what_the_leftover_handler_does() {
    let case = |subscription, body| {
        format!(
            "bool isOn; static int score; public Light lamp; void Set() => isOn = true;
            void Start() {{ {subscription}; }} void Go() {{ {body} }}"
        )
    };
    let marked = "[|Game.Paused += Go|]";
    clean(&RULE, &with_publishers(&case("Game.Paused += Go", "Set();")));
    assert_eq!(severity(&case(marked, "score++;")), Severity::Minor);
    assert_eq!(severity(&case(marked, "if (lamp) lamp.range = 1;")), Severity::Minor);
    assert_eq!(severity(&case(marked, "lamp.range = 1;")), Severity::Major);
}
