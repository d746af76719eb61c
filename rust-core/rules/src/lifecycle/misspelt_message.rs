use linesman_csharp::Modifiers;

use super::callers::has_other_caller;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "misspelt-message",
    title: "Misspelt Unity message",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &["UNT0033"],
    fix: Some(Safety::Review),
    explanation: "
        Unity calls a message only by its exact name. A method named `update`, `OnColisionEnter` or
        `OnStart` compiles and never runs.

        Scope: It is reported when no script, UnityEvent or animation event names it and the class lacks
        the real message. The finding is minor for a public method, which code outside the project
        may call, and for a name that could be meant as it stands.",
    flagged_example: "
        void OnColisionEnter(Collision hit) { Destroy(gameObject); }",
    clean_example: "
        void OnCollisionEnter(Collision hit) { Destroy(gameObject); }",
    check: Check::Nodes(&[Kind::Method], check),
};

/// From the surest to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Slip {
    LetterCase,
    Typo,
    /// Another word for the same moment: `OnStart`, `Enable`, `OnDisabled`.
    Wording,
}

fn check<'a>(cx: &Context<'a>, declaration: Node<'a>) -> Option<Fault<'a>> {
    let (name, returns) = (declaration.name(), declaration.written_type()?);
    let is_async = declaration.modifiers().contains(Modifiers::ASYNC);
    let is_routine = returns.name() == "IEnumerator";
    // The few messages that return a value are static.
    let is_static = declaration.modifiers().contains(Modifiers::STATIC);
    if returns.text() != "void" && !is_routine && !is_async && !is_static {
        return None;
    }
    let owner = cx.program().enclosing_type(declaration)?;
    let messages = || cx.project.messages_of(owner);
    if messages().any(|message| message.name == name) {
        return None;
    }
    let alike = messages().filter_map(|message| Some((slip(name, &message.name)?, message)));
    let suited = alike.filter(|(_, message)| {
        cx.member(declaration)
            .is_some_and(|it| message.accepts(it) && message.is_static == it.is_static())
            && (returns.text() == message.returns
                || is_async
                || is_routine && message.may_be_coroutine)
    });
    let (slip, message) = suited.min_by_key(|&(slip, _)| slip)?;
    let (method, meant) = (cx.member(declaration)?, &message.name);
    let is_public = method.modifiers().contains(Modifiers::PUBLIC);
    let is_hook = method.modifiers().intersects(Modifiers::VIRTUAL | Modifiers::ABSTRACT);
    let has_message = match slip {
        Slip::Wording => owner.all_members_named(meant).next().is_some(),
        _ => owner.members_named(meant).next().is_some(),
    };
    if has_message
        || slip == Slip::Wording && (is_public || is_hook)
        || has_other_caller(cx, method)
    {
        return None;
    }
    let at = declaration.name_node()?;
    let text = format!("No script calls `{name}`, and Unity does not: its message is `{meant}`.");
    let rename = Patch::new(Safety::Review, format!("Rename to {meant}")).replace(at.span(), meant);
    let is_alone = method.overrides().is_empty() && owner.all_members_named(meant).next().is_none();
    let fault = Fault::new(at, text, format!("Rename it to `{meant}`."))
        .with_fix(is_alone.then_some(rename));
    Some(if is_public || slip == Slip::Wording { fault.lowered_to(Severity::Minor) } else { fault })
}

fn slip(name: &str, message: &str) -> Option<Slip> {
    const MAX_LENGTH_DIFFERENCE: usize = 2;
    if name.len().abs_diff(message.len()) > MAX_LENGTH_DIFFERENCE {
        return None;
    }
    if name.eq_ignore_ascii_case(message) {
        return Some(Slip::LetterCase);
    }
    if name.strip_prefix("On") == Some(message) || message.strip_prefix("On") == Some(name) {
        return Some(Slip::Wording);
    }
    match name.strip_prefix(message) {
        Some("d" | "ed" | "n") => Some(Slip::Wording),
        Some("3D") => Some(Slip::Typo),
        // `Update2` and `Update_` are switched off on purpose.
        Some(rest) if !rest.bytes().all(|it| it.is_ascii_lowercase()) => None,
        _ => is_typo(name, message).then_some(Slip::Typo),
    }
}

/// The shorter the message, the likelier that a near name is a word of its own, such as `Rest`.
fn is_typo(name: &str, message: &str) -> bool {
    if !name
        .chars()
        .next()
        .zip(message.chars().next())
        .is_some_and(|(a, b)| a.eq_ignore_ascii_case(&b))
    {
        return false;
    }
    let (name, message) = (name.to_lowercase(), message.to_lowercase());
    match (strsim::osa_distance(&name, &message), message.len()) {
        // Only two swapped letters.
        (1, ..6) => strsim::hamming(&name, &message) == Ok(2),
        (1, _) | (2, 14..) => true,
        (2, 11..) => name.len() + 2 == message.len(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn slips_are_told_from_other_words() {
        for (name, message) in [
            ("update", "Update"),
            ("Strat", "Start"),
            ("OnDestory", "OnDestroy"),
            ("FixUpdate", "FixedUpdate"),
            ("OnColissionEnter", "OnCollisionEnter"),
            ("OnTriggerEnter3D", "OnTriggerEnter"),
            ("Enable", "OnEnable"),
        ] {
            assert!(slip(name, message).is_some(), "{name}");
        }
        for (name, message) in [
            ("Rest", "Reset"),
            ("Preset", "Reset"),
            ("DateUpdate", "LateUpdate"),
            ("OnMouseDrop", "OnMouseDrag"),
            ("Update2", "Update"),
            ("_Update", "Update"),
            ("UpdateUI", "Update"),
        ] {
            assert!(slip(name, message).is_none(), "{name}");
        }
    }

    #[test]
    fn the_method_is_renamed() {
        fixed(
            &RULE,
            Safety::Review,
            "void [|update|]() {} void [|OnTrigerEnter2D|](Collider2D other) {}",
            "void Update() {} void OnTriggerEnter2D(Collider2D other) {}",
        );
    }

    #[test]
    fn what_may_be_meant_is_minor() {
        let found =
            flagged(&RULE, "void [|awake|]() {} public void [|reset|]() {} void [|OnStart|]() {}");
        let severities: Vec<_> = found.iter().map(|finding| finding.severity).collect();
        assert_eq!(severities, [Severity::Major, Severity::Minor, Severity::Minor]);
    }

    #[test]
    fn a_method_with_a_purpose_of_its_own_is_left_alone() {
        clean(&RULE, "void update() {} void M() { update(); }");
        clean(&RULE, "void OnStart() {} void M() { Invoke(\"OnStart\", 1); }");
        clean(&RULE, "[ContextMenu(\"Go\")] void start() {} public void Enable() {}");
        clean(
            &RULE,
            "void Update() {} void OnUpdate() {} void OnStartServer() {} void awake(int a) {}",
        );
        clean(
            &RULE,
            "//- Assets/Subject.cs
            public void reset() {} public UnityEngine.Events.UnityEvent died;
            //- Assets/Hero.prefab
            Hero:
              Subject:
                died: -> Hero:Subject.reset()",
        );
        clean(&RULE, "class Plain { void update() {} }");
        clean(&RULE, "class A : MonoBehaviour, IUnknownTicked { public void update() {} }");
        clean(
            &RULE,
            "abstract class A : MonoBehaviour { protected abstract void OnAwake(); }
            class B : A { protected override void OnAwake() {} }",
        );
    }

    #[test]
    fn an_async_message_and_one_that_returns_a_value_are_found() {
        flagged(&RULE, "async Awaitable [|start|]() { await Awaitable.NextFrameAsync(); }");
        flagged(
            &RULE,
            "class Hooks : UnityEditor.AssetPostprocessor { static bool [|OnPreGeneratingCsProjectFiles|]() => true; }",
        );
    }

    #[test]
    fn another_script_cannot_be_calling_a_private_method() {
        flagged(
            &RULE,
            "void [|Enable|]() {}\n//- Assets/B.cs\nclass B { void Go(UnknownMap map) => map.Enable(); }",
        );
    }

    #[test]
    fn a_word_in_a_label_calls_nothing() {
        flagged(
            &RULE,
            r#"void [|Enable|]() {} string Label() => (enabled ? "Stop" : "Enable") + " it";"#,
        );
    }
}
