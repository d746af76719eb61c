use linesman_unity::{Facts, versions_of};

use super::api_use::{Outdated, known_version, package_minimum, used_by};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "obsolete-api",
    title: "Obsolete Unity API",
    category: Category::Correctness,
    severity: Severity::Minor,
    default: false,
    aliases: &[],
    fix: Some(Safety::Safe),
    explanation: "
        Unity marks an API obsolete before it removes it, and some no longer do what they did. Move
        to the replacement before a Unity upgrade makes the use an error.

        Scope: The code still works and the compiler warns of it, so the rule is off by default.
        Nothing is reported in code that is obsolete itself, in a script that turns warning 618 off,
        or in a package that also supports a version from before the change.",
    flagged_example: "
        //- ProjectSettings/ProjectVersion.txt
        m_EditorVersion: 6000.1.4f1
        //- Assets/Ball.cs
        void Stop(Rigidbody body) { body.velocity = Vector3.zero; }",
    clean_example: "
        //- ProjectSettings/ProjectVersion.txt
        m_EditorVersion: 6000.1.4f1
        //- Assets/Ball.cs
        void Stop(Rigidbody body) { body.linearVelocity = Vector3.zero; }",
    check: Check::Nodes(&[Kind::Name], check),
};

fn check<'a>(cx: &Context<'a>, name: Node<'a>) -> Option<Fault<'a>> {
    let version = known_version(cx)?;
    let warns =
        |facts: Facts| facts.is_obsolete_in(version) && facts.error.is_none_or(|it| version < it);
    versions_of(name.name()).iter().find(|it| warns(it.facts))?;
    let used = used_by(name)?;
    let outdated = Outdated::at(cx, used, warns)?;
    let needs_it = |oldest| !outdated.facts.is_obsolete_in(oldest);
    if is_accepted(cx, used)
        || is_repeated_type(used)
        || package_minimum(cx, name.file()).is_some_and(needs_it)
    {
        return None;
    }
    let end = outdated.facts.error.or(outdated.facts.until);
    let end = end.map(|it| format!(", and does not compile from {it} on")).unwrap_or_default();
    let message = format!(
        "`{}` is obsolete in Unity {}.{}{end}.",
        outdated.label, version.major, version.minor
    );
    Some(Fault::new(name, message, outdated.advice()).with_fix(outdated.rename(cx, name)))
}

fn is_accepted<'a>(cx: &Context<'a>, used: Node<'a>) -> bool {
    let script = used.script();
    let mut directives = script.directives().iter().map(|it| &script.text()[it.range()]);
    let mut declarations = used
        .member_declaration()
        .into_iter()
        .chain(used.ancestors().filter(|it| it.kind().is_type_declaration()));
    cx.is_in_nameof(used)
        || declarations.any(|it| it.attributes().any(|it| it.name().starts_with("Obsolete")))
        || directives.any(|it| {
            it.contains("disable") && (it.contains("618") || it.trim_end().ends_with("disable"))
        })
}

/// The second `WWW` of `WWW request = new WWW(url)`.
fn is_repeated_type(used: Node<'_>) -> bool {
    let declarator = used.parent().filter(|it| it.is(Kind::New)).and_then(Node::parent);
    declarator
        .filter(|it| it.is(Kind::Declarator))
        .and_then(Node::written_type)
        .is_some_and(|it| it.is_same_code(used))
}

#[cfg(test)]
mod tests {
    use super::super::api_use::in_version;
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_pure_rename_is_safe_once_the_new_name_has_settled() {
        let (before, after) =
            ("float M(Rigidbody b) => b.[|drag|];", "float M(Rigidbody b) => b.linearDamping;");
        for (version, safety) in [("6000.0.3f1", Safety::Review), ("6000.2.0f1", Safety::Safe)] {
            fixed(&RULE, safety, &in_version(version, before), &in_version(version, after));
        }
        clean(&RULE, &in_version("2022.3.1f1", before));
    }

    #[test]
    fn advice_names_a_replacement_that_lasts() {
        let script = r#"void M() { [|FindObjectOfType<Light>|](); [|WWW|] w = new WWW("a"); }"#;
        let found = flagged(&RULE, &in_version("6000.4.0f1", script));
        assert_eq!(found[0].suggestion, "Use `FindAnyObjectByType` instead.");
    }

    #[test]
    fn accepted_uses_and_current_overloads_are_left_alone() {
        for script in [
            "[Obsolete] void M() { Application.LoadLevel(1); }",
            "int a;\n#pragma warning disable CS0618\nvoid M() { Application.LoadLevel(1); }",
            "void M() { transform.RotateAround(Vector3.zero, Vector3.up, 1); }",
        ] {
            clean(&RULE, &in_version("2022.3.1f1", script));
        }
        let package = "int a;\n//- Packages/p/package.json\n{\"unity\": \"2021.3\"}\n//- Packages/p/A.cs\nfloat M(Rigidbody b) => b.drag;";
        clean(&RULE, &in_version("6000.1.0f1", package));
    }

    #[test]
    fn a_name_that_came_within_the_release_line_is_no_safe_fix() {
        let code = "//- ProjectSettings/ProjectVersion.txt\nm_EditorVersion: 2021.3.15f1\n//- Assets/A.cs\nbool Keeps(Animator it) => it.[|keepAnimatorControllerStateOnDisable|];";
        assert_eq!(flagged(&RULE, code)[0].fix.as_ref().unwrap().safety, Safety::Review);
    }
}
