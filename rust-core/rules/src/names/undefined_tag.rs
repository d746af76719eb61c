use linesman_unity::assets::Assets;

use super::name::{Name, call_to};
use super::settings::List;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "undefined-tag",
    title: "Tag is not defined",
    category: Category::Correctness,
    severity: Severity::Blocker,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        A tag must be listed in the project's Tags and Layers, in the same letter case. Searching
        for any other, or assigning it, throws an exception, and no object ever matches it.

        Scope: A search or an assignment is a blocker where the game is seen to run it. All else is
        major. Packages, third-party code and tests are not checked, nor is a tag that an Editor
        script adds.",
    flagged_example: r#"
        //- ProjectSettings/TagManager.asset
        TagManager:
          tags:
          - Enemy
        //- Assets/Trap.cs
        bool Hurts(Collider other) => other.CompareTag("Enemey");"#,
    clean_example: r#"
        //- ProjectSettings/TagManager.asset
        TagManager:
          tags:
          - Enemy
        //- Assets/Trap.cs
        bool Hurts(Collider other) => other.CompareTag("Enemy");"#,
    check: Check::Nodes(
        &[Kind::Invocation, Kind::Assignment, Kind::Binary, Kind::SwitchSection],
        check,
    ),
};

const TAGS: List = List {
    noun: "tag",
    read: Assets::tags,
    page: "Tags and Layers",
    edited_through: &["tags", "AddTag"],
};
const OWNERS: [&str; 2] = ["UnityEngine.GameObject", "UnityEngine.Component"];
const SEARCHES: [&str; 3] = ["FindWithTag", "FindGameObjectWithTag", "FindGameObjectsWithTag"];

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    let given_to = |methods: &[&str], effect| {
        let tag = |call| call_to(cx, call, &OWNERS, methods)?.argument("tag");
        let call = Some(node).filter(|it| it.is(Kind::Invocation))?;
        Name::given_by(cx, call, tag).find_map(|(_, name)| TAGS.check(cx, name, effect))
    };
    let assigned = || {
        let assignment =
            node.view::<Assignment<'a>>().filter(|it| it.is_plain() && is_tag(cx, it.left))?;
        TAGS.check(cx, Name::of(cx, assignment.right)?, "assigning it throws an exception")
    };
    if let Some(fault) = given_to(&SEARCHES, "this search throws an exception").or_else(assigned) {
        return Some(fault.blocking_if_run(cx));
    }
    let effect = "no object ever matches it";
    let compared = || TAGS.check(cx, Name::of(cx, compared_with_tag(cx, node)?)?, effect);
    Some(given_to(&["CompareTag"], effect).or_else(compared)?.lowered_to(Severity::Major))
}

fn compared_with_tag<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Node<'a>> {
    let (first, second) = match (node.kind(), node.operator()) {
        (Kind::Binary, Operator::Equal | Operator::NotEqual) => (node.left()?, node.right()?),
        (Kind::SwitchSection, _) => {
            let label = node.child(Role::Pattern)?;
            (node.parent()?.value()?, label.value().unwrap_or(label))
        }
        (Kind::Invocation, _) if node.target()?.name() == "Equals" => {
            (node.target()?.receiver()?, node.argument(0).filter(|_| node.argument(1).is_none())?)
        }
        _ => return None,
    };
    let mut orders = [(first, second), (second, first)].into_iter();
    orders.find(|&(side, _)| is_tag(cx, side)).map(|(_, other)| other)
}

fn is_tag<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    match node.value() {
        Some(rest) if node.is(Kind::ConditionalAccess) => is_tag(cx, rest),
        _ => {
            cx.refers_to(node, "UnityEngine.GameObject.tag")
                || cx.refers_to(node, "UnityEngine.Component.tag")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn at(path: &str, code: &str) -> String {
        format!(
            "//- ProjectSettings/TagManager.asset\nTagManager:\n  tags:\n  - Enemy\n//- {path}\n{code}"
        )
    }

    fn game(code: &str) -> String {
        at("Assets/Trap.cs", code)
    }

    #[test]
    fn every_use_of_a_tag_is_checked() {
        for statement in [
            r#"GameObject.FindGameObjectsWithTag([|"Boss"|]);"#,
            r#"go.tag = [|"Boss"|];"#,
            r#"if (go.CompareTag([|nameof(M)|])) {}"#,
            r#"if ([|"Boss"|] != go?.tag) {}"#,
            r#"if (tag.Equals([|"Boss"|])) {}"#,
            r#"switch (go.tag) { case "Enemy": case [|"Boss"|]: default: break; }"#,
        ] {
            flagged(&RULE, &game(&format!("void M(GameObject go) {{ {statement} }}")));
        }
    }

    #[test]
    fn variables_with_one_value_are_followed() {
        for field in ["const", "public static readonly", "private"] {
            let code = format!("{field} string foe = \"Boss\";\nbool M() => CompareTag([|foe|]);");
            let found = flagged(&RULE, &game(&code));
            let paths = Vec::from_iter(found[0].evidence.iter().map(|it| it.path.as_str()));
            assert_eq!(paths, ["Assets/Trap.cs", "ProjectSettings/TagManager.asset"]);
        }
    }

    #[test]
    fn a_slip_is_corrected() {
        let code = |tag| game(&format!("bool M() => CompareTag({tag});"));
        fixed(&RULE, Safety::Review, &code(r#"[|"enemy"|]"#), &code(r#""Enemy""#));
    }

    #[test]
    fn a_variable_that_may_hold_something_else_is_unknown() {
        for field in ["public", "[SerializeField]", "void Set(string it) { foe = it; }"] {
            clean(
                &RULE,
                &game(&format!("{field} string foe = \"Boss\"; bool M() => CompareTag(foe);")),
            );
        }
    }

    #[test]
    fn what_needs_no_definition_is_clean() {
        clean(&RULE, &game(r#"bool M() => CompareTag("Player") || tag == "";"#));
        clean(&RULE, &game(r#"bool M(string tag) => tag == "Boss";"#));
        clean(&RULE, &game(r#"void M() { try { tag = "Boss"; } catch {} }"#));
    }

    #[test]
    fn code_for_other_projects_is_clean() {
        let code = r#"bool M() => CompareTag("Boss");"#;
        clean(&RULE, code);
        for folder in ["Packages/kit", "Assets/Samples/Kit/1.0.0", "Assets/Third Party"] {
            clean(&RULE, &at(&format!("{folder}/Trap.cs"), code));
        }
        clean(&RULE, &at("Assets/Kit/package.json\n{}\n//- Assets/Kit/Code/Trap.cs", code));
    }

    #[test]
    fn a_tag_that_an_editor_script_adds_is_clean() {
        let code = r#"bool M() => CompareTag("Boss");
//- Assets/Editor/Setup.cs
class Setup { void Run() => UnityEditorInternal.InternalEditorUtility.AddTag("Boss"); }"#;
        clean(&RULE, &game(code));
    }
}
