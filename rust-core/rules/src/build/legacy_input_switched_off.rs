use linesman_unity::Traits;
use linesman_unity::assets::InputHandler;

use crate::prelude::*;
use crate::stored_evidence::MAX_EVIDENCE;

pub(super) static RULE: Rule = Rule {
    id: "legacy-input-switched-off",
    title: "Old Input class used while it is switched off",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        When Active Input Handling is set to the Input System package alone, `UnityEngine.Input`
        still compiles, but reading a key, a button, the mouse or a touch throws an
        `InvalidOperationException`.

        Read the device through the Input System, or set Active Input Handling to Both in the Player
        settings.

        Scope: Code under `#if ENABLE_LEGACY_INPUT_MANAGER` or in a `try` is fine. A class gets one
        finding, which is minor if the game does not run the reads, or if a condition seems to choose
        between the two systems.",
    flagged_example: "
        //- ProjectSettings/ProjectSettings.asset
        PlayerSettings:
          activeInputHandler: 1
        //- Assets/Player.cs
        void Update() { if (Input.GetKey(KeyCode.W)) transform.Translate(Vector3.forward); }",
    clean_example: "
        //- ProjectSettings/ProjectSettings.asset
        PlayerSettings:
          activeInputHandler: 2
        //- Assets/Player.cs
        void Update() { if (Input.GetKey(KeyCode.W)) transform.Translate(Vector3.forward); }",
    check: Check::Nodes(&[Kind::Class, Kind::Struct], check),
};

fn check<'a>(cx: &Context<'a>, class: Node<'a>) -> Option<Fault<'a>> {
    if !cx.program().file(class.file()).outline.may_mention("Input") {
        return None;
    }
    let setting = cx.assets().input_handler().filter(|it| it.value == InputHandler::InputSystem)?;
    if !cx.project.assembly_of(class.file()).is_certain {
        return None;
    }
    let mut reads = class.descendants().filter(|&it| {
        cx.has_trait(it, Traits::LEGACY_INPUT)
            && it.type_declaration() == Some(class)
            && !is_caught(it)
    });
    let first = reads.next()?;
    let first = first.target().filter(|_| first.is(Kind::Invocation)).unwrap_or(first);
    let message = format!(
        "`{}` throws, because only the Input System is active in this project.",
        excerpt(first)
    );
    let suggestion = "Read it through the Input System, or set Active Input Handling to Both.";
    let note = "Active Input Handling is the Input System alone.";
    let fault =
        Fault::new(first, message, suggestion).with_file_evidence(setting.path, setting.line, note);
    let others = Vec::from_iter(reads.take(MAX_EVIDENCE));
    let fault =
        others.iter().fold(fault, |fault, &read| fault.with_evidence(read, "This throws too."));
    let fault = fault.also_at(others.iter().copied());
    let are_all_chosen = others.iter().all(|&read| choice_of_system(cx, read).is_some());
    Some(match choice_of_system(cx, first).filter(|_| are_all_chosen) {
        Some(choice) => fault.lowered_by_guess(choice, "By its name, this chooses the system."),
        None => fault,
    })
}

fn is_caught(read: Node<'_>) -> bool {
    read.ancestors().any(|it| it.children_of(Kind::Catch).next().is_some())
}

/// Code that serves both systems may ask at run time which is active.
fn choice_of_system<'a>(cx: &Context<'a>, read: Node<'a>) -> Option<Node<'a>> {
    let asks = |condition: Node<'a>| {
        let words = condition.text().to_lowercase();
        !condition.descendants().any(|it| cx.has_trait(it, Traits::LEGACY_INPUT))
            && (words.contains("legacy") || words.contains("input"))
    };
    cx.guards(read).into_iter().map(|guard| guard.condition).find(|&it| asks(it))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn with_handler(handler: u8, script: &str) -> String {
        format!(
            "//- ProjectSettings/ProjectSettings.asset\nPlayerSettings:\n  activeInputHandler: {handler}\n\
             //- Assets/Subject.cs\n{script}"
        )
    }

    #[test]
    fn a_class_gets_one_finding() {
        let script = "void Update() { if ([|Input.anyKey|]) print(Input.GetAxis(\"X\")); }";
        let found = flagged(&RULE, &with_handler(1, script));
        assert_eq!((found[0].severity, found[0].evidence.len()), (Severity::Major, 2));
        let chosen = "bool useLegacy; void Update() { if (useLegacy) print([|Input.anyKey|]); }";
        assert_eq!(flagged(&RULE, &with_handler(1, chosen))[0].severity, Severity::Minor);
        clean(&RULE, &with_handler(0, script));
        clean(&RULE, script);
    }

    #[test]
    fn guards_namesakes_and_working_members_are_left_alone() {
        for script in [
            "void Update()\n{\n#if ENABLE_LEGACY_INPUT_MANAGER\nprint(Input.anyKey);\n#endif\n}",
            "void Update()\n{\n#if !ENABLE_INPUT_SYSTEM\nprint(Input.anyKey);\n#endif\n}",
            "void Update() { try { print(Input.anyKey); } catch (Exception) { enabled = false; } }",
            "void Start() { Input.location.Start(); }",
            "class Input { public static bool anyKey; } class A { bool Any => Input.anyKey; }",
        ] {
            clean(&RULE, &with_handler(1, script));
        }
    }
}
