use linesman_csharp::{MemberKind, Modifiers, TypeKind};
use linesman_unity::builds::{EDITOR, PLAYERS};

use super::lasting_state::{Lasting, is_static_variable, lasting};
use crate::patch::indentation_at;
use crate::prelude::*;
use crate::stored_evidence::MAX_EVIDENCE;

pub(super) static RULE: Rule = Rule {
    id: "static-state-never-reset",
    title: "Static state that outlives Play mode",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        With domain reload off, which is the default from Unity 6000.6, entering Play mode does not
        reset static variables. The second session starts with the first one's score, list or
        listeners, and behaves as no build would.

        Reset them in a `[RuntimeInitializeOnLoadMethod]`, or from Unity 6000.5 mark them
        `[AutoStaticsCleanup]`.

        Scope: A class gets one finding. It is major if a variable only ever grows
        or is only ever switched on, and otherwise minor. Tables, caches, references to Unity
        objects and values that are set as an object starts or ends are not reported.",
    flagged_example: "
        //- ProjectSettings/EditorSettings.asset
        EditorSettings:
          m_EnterPlayModeOptions: 1
        //- Assets/Coin.cs
        static int collected;
        void OnTriggerEnter(Collider other) { collected++; }",
    clean_example: "
        //- ProjectSettings/EditorSettings.asset
        EditorSettings:
          m_EnterPlayModeOptions: 1
        //- Assets/Coin.cs
        static int collected;
        void OnTriggerEnter(Collider other) { collected++; }
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        static void ResetStatics() { collected = 0; }",
    check: Check::Nodes(&[Kind::Class, Kind::Struct], check),
};

const RESET: &str = "ResetStatics";

fn check<'a>(cx: &Context<'a>, class: Node<'a>) -> Option<Fault<'a>> {
    let members = class.children().flat_map(|it| it.children_of(Kind::Declarator).chain([it]));
    let statics = Vec::from_iter(members.filter(|&it| is_static_variable(it)));
    if statics.is_empty() || !cx.assets().keeps_statics() || is_exempt(cx, class) {
        return None;
    }
    let variables = statics.into_iter().filter(|&it| !is_exempt(cx, it));
    let variables = variables.filter_map(|it| Some((it, lasting(cx, cx.member(it)?)?)));
    let mut found = Vec::from_iter(variables);
    found.sort_by_key(|(_, state)| !state.is_one_way);
    let (declaration, first) = found.first()?;
    let subject = match (first.variable.name(), found.len() - 1) {
        (name, 0) => format!("`{name}` keeps its value"),
        (name, 1) => format!("`{name}` and one more static keep their values"),
        (name, more) => format!("`{name}` and {more} more statics keep their values"),
    };
    let message = format!("{subject} from one play session to the next, as domain reload is off.");
    let suggestion = "Reset the class's statics in a `[RuntimeInitializeOnLoadMethod]`.";
    let mut fault = Fault::new(declaration.name_node()?, message, suggestion);
    for (_, Lasting { variable, change, .. }) in found.iter().take(MAX_EVIDENCE) {
        fault = fault.with_evidence(*change, format!("This changes `{}`.", variable.name()));
    }
    if let Some(setting) = cx.assets().reloads_domain() {
        fault = fault.with_file_evidence(setting.path, setting.line, "Domain reload is off.");
    }
    let fault = fault.with_fix(reset_method(cx, class, &found));
    Some(if first.is_one_way { fault } else { fault.lowered_to(Severity::Minor) })
}

/// Editor code and tests are not part of a session, and Unity's attributes settle the matter.
fn is_exempt<'a>(cx: &Context<'a>, declaration: Node<'a>) -> bool {
    let builds = declaration.builds();
    !builds.intersects(PLAYERS)
        || !builds.intersects(EDITOR)
        || cx.project.is_test(declaration.file())
        || declaration.attributes().any(|it| it.name().contains("StaticsCleanup"))
}

fn reset_method<'a>(
    cx: &Context<'a>,
    class: Node<'a>,
    found: &[(Node<'a>, Lasting<'a>)],
) -> Option<Patch> {
    let owner = cx.program().enclosing_type(class)?;
    let last = class.children().last().filter(|it| it.builds() == class.builds())?;
    // Unity cannot call a method of a generic class, and a static constructor may set values too.
    let has_constructor =
        owner.members().any(|it| it.kind() == MemberKind::Constructor && it.is_static());
    if owner.is_generic() || has_constructor || owner.all_members_named(RESET).next().is_some() {
        return None;
    }
    let text = class.script().text();
    let margin = indentation_at(text, last.span().start);
    let step = margin.strip_prefix(indentation_at(text, class.span().start))?;
    let statements = found.iter().map(|(declaration, state)| {
        let statement =
            reset(*declaration, state).filter(|_| declaration.builds() == class.builds());
        Some(format!("{margin}{step}{}\n", statement?))
    });
    let method = format!(
        "\n\n{margin}[{}({}.SubsystemRegistration)]\n{margin}static void {RESET}()\n{margin}{{\n{}{margin}}}",
        cx.type_name("UnityEngine.RuntimeInitializeOnLoadMethodAttribute", class)
            .trim_end_matches("Attribute"),
        cx.type_name("UnityEngine.RuntimeInitializeLoadType", class),
        statements.collect::<Option<String>>()?,
    );
    let before_brace = text[..class.span().end as usize].strip_suffix('}')?;
    let end = before_brace.trim_end().len() as u32;
    Some(Patch::new(Safety::Review, format!("Add `{RESET}`")).insert(end, method))
}

fn reset(declaration: Node<'_>, state: &Lasting<'_>) -> Option<String> {
    let (name, ty) = (declaration.name_node()?.text(), state.variable.ty());
    let value = declaration.value();
    if state.change.is(Kind::Invocation) {
        let starts_empty = value.is_some_and(|it| {
            it.is(Kind::New) && it.children().all(|part| part.role() == Role::Type)
        });
        return starts_empty.then(|| format!("{name}.Clear();"));
    }
    let is_readonly = state.variable.modifiers().contains(Modifiers::READONLY);
    let blank = if ty.is_kind(TypeKind::Delegate) { "null" } else { "default" };
    (!is_readonly).then(|| format!("{name} = {};", value.map_or(blank, Node::text)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    const SCORE: &str = "static int [|score|]; void Hit() { score += 10; }";

    fn with_options(options: &str, script: &str) -> String {
        format!(
            "//- ProjectSettings/EditorSettings.asset\nEditorSettings:\n  {options}\n//- Assets/Subject.cs\n{script}"
        )
    }

    fn without_reload(script: &str) -> String {
        with_options("m_EnterPlayModeOptions: 3", script)
    }

    #[test]
    fn the_setting_or_the_versions_default_decides() {
        let version = "//- ProjectSettings/ProjectVersion.txt\nm_EditorVersion: 6000.6.0f1\n";
        flagged(&RULE, &format!("{version}//- Assets/Subject.cs\n{SCORE}"));
        clean(&RULE, &format!("{version}{}", with_options("m_EnterPlayModeOptions: 0", SCORE)));
        let switched_off = "m_EnterPlayModeOptionsEnabled: 0\n  m_EnterPlayModeOptions: 3";
        clean(&RULE, &with_options(switched_off, SCORE));
        clean(&RULE, SCORE);
    }

    #[test]
    fn one_finding_resets_all_of_a_class() {
        let members = "static readonly List<int> hits = new List<int>();\nstatic bool over;\n\
                       void Hit() { lives--; hits.Add(1); over = true; }";
        let reset = "[RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]\n\
                     static void ResetStatics()\n{\n    lives = 3;\n    hits.Clear();\n    over = default;\n}";
        fixed(
            &RULE,
            Safety::Review,
            &without_reload(&format!("static int [|lives|] = 3;\n{members}")),
            &without_reload(&format!("static int lives = 3;\n{members}\n\n{reset}")),
        );
    }

    #[test]
    fn listeners_pile_up_and_a_toggle_is_minor() {
        let listeners = "static class Bus { public static event Action [|Saved|]; }
            class Log { void Open() { Bus.Saved += Open; } }";
        assert_eq!(flagged(&RULE, &without_reload(listeners))[0].severity, Severity::Major);
        let toggle = "static bool [|Paused|] { get; set; } void On() { Paused = true; } void Off() { Paused = false; }";
        assert_eq!(flagged(&RULE, &without_reload(toggle))[0].severity, Severity::Minor);
    }

    #[test]
    fn what_is_constant_reset_or_harmless_is_left_alone() {
        for script in [
            "static int[] table = { 1 }; static float gravity = 9; static Subject one; void Awake() { one = this; }",
            "static int score; void Hit() { score++; } void Start() { Clear(); } void Clear() { score = 0; }",
            "static int alive; void OnEnable() { alive++; } void OnDisable() { alive--; }",
            "static int next; int id; void Awake() { id = next++; }",
            "static bool warned; void Warn() { if (warned) return; warned = true; print(1); }",
            "static List<Subject> all = new(); void OnEnable() { all.Add(this); } void OnDisable() { all.Remove(this); }",
            "static Dictionary<int, int> cache = new(); void Put(int a) { if (!cache.ContainsKey(a)) cache.Add(a, a); }",
            "static List<int> table = new(); static Subject() { table.Add(1); }",
            "[UnknownAutoStaticsCleanup] static int score; void Hit() { score++; }",
            "#if UNITY_EDITOR\nstatic int draws; void Draw() { draws++; }\n#endif",
        ] {
            clean(&RULE, &without_reload(script));
        }
    }
}
