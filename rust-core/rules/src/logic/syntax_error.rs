use crate::prelude::*;
use linesman_csharp::Mistake;

pub(super) static RULE: Rule = Rule {
    id: "syntax-error",
    title: "A script does not compile",
    category: Category::Correctness,
    severity: Severity::Blocker,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        One script that does not parse stops its whole assembly from compiling, and with it Play
        mode and every build.

        Scope: Only what no version of C# allows is reported, and only the first mistake of a script.
        Code that Linesman cannot read but that may be valid is a warning of the gate, not a finding.",
    flagged_example: "
        //- Assets/Broken.cs
        class Broken { int lives = 3; void Die() { lives = lives - 1; }",
    clean_example: "class Whole { int lives = 3; void Die() { lives = lives - 1; } }",
    check: Check::Nodes(&[Kind::File], check),
};

fn check<'a>(cx: &Context<'a>, file: Node<'a>) -> Option<Fault<'a>> {
    let (mistake, span) = file.script().certain_mistake()?;
    // Unity copies these files into the build, and does not compile them.
    if cx.program().file(file.file()).path.starts_with("Assets/StreamingAssets/") {
        return None;
    }
    let token = crate::fault::shortened(&file.script().text()[span.range()]);
    let (what, suggestion) = match mistake {
        Mistake::ConflictMarker => ("A merge conflict is left here".into(), "Finish the merge."),
        Mistake::UnclosedString => {
            ("This literal has no closing quote".into(), "Close it on the same line.")
        }
        Mistake::Unclosed => (
            format!("This `{token}`, or one inside it, is never closed"),
            "Add the closing bracket.",
        ),
        Mistake::Unopened => {
            (format!("This `{token}` closes nothing"), "Remove it, or add the opening bracket.")
        }
        Mistake::ForeignCharacter => (
            format!("`{token}` (U+{:04X}) is no character of C#", token.chars().next()? as u32),
            "Type the plain ASCII sign in its place.",
        ),
        Mistake::MalformedLiteral => (
            "This is no valid number, character or string".into(),
            "Correct it. In a string, write a backslash as `\\\\`.",
        ),
        Mistake::Unfinished => {
            (format!("Something is missing after this `{token}`"), "Finish the code, or remove it.")
        }
        Mistake::Unexpected => (
            format!("This `{token}` cannot follow the code before it"),
            "Remove it, or add what is missing before it.",
        ),
        Mistake::MissingSemicolon => {
            ("The statement does not end here".into(), "Add the missing `;`.")
        }
        Mistake::UnpairedDirective => {
            (format!("`{token}` has no partner"), "Pair each `#if` with an `#endif`.")
        }
    };
    Some(
        Fault::new(file, format!("{what}, so the script does not compile."), suggestion)
            .spanning(span),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn broken(members: &str) -> String {
        format!("//- Assets/Broken.cs\nclass A {{\n{members}\n}}")
    }

    #[test]
    fn mistakes_that_are_certain() {
        for members in [
            "void M() { Debug.Log(1[|)|]\nDebug.Log(2); }",
            "int a = [|1|]\nint b;",
            "void M() { var a = Vector3.[|one|]\nreturn; }",
            "void M() { M(); M([|)|] }",
            "void M() { int a [|=|] ; }",
            "void M() { Debug.Log[|(|]1; }",
            "string s = [|\"a;|]",
            "[|<<<<<<<|] HEAD\nint a;\n=======\nint b;\n>>>>>>> other",
            "[|#if UNITY_EDITOR|]\nint a;",
            "void M() { transform[|.|]\n}",
            "void M() { int a = 1 [|+|]; }",
            "void M() { if [|(|]) { } }",
            "void M() { M()[|；|] }",
            "void M() { print([|“|]a”); }",
            "void M() { [|return|] }",
            "void M() { foo bar [|baz|] }",
            "void M() { var a [|=|]\nreturn; }",
            "void M() { transform.[|position|]; }",
            "void M() { M(); [|else|] M(); }",
            "public float [|spe|]\npublic int b;",
            "char c = [|'ab'|]; ",
            r#"string s = [|"C:\Games"|];"#,
            "float f = [|1ff|];",
            "void M([|speed|]) { }",
            "void M() {\n#if UNITY_EDITOR\nM(1 [|+|]);\n#endif\n}",
            "  void M()\n  [|{|]\n    M();\n  void N() { }",
            "  void M()\n  {\n    M();\n    [|}|]\n  }",
        ] {
            flagged(&RULE, &broken(members));
        }
    }

    #[test]
    fn what_only_tree_sitter_rejects_is_no_finding() {
        let test = "a is not null and { Length: > 0 } || b is (1, 2) p || c is var (d, e) || f is A.B<C>[] g";
        clean(&RULE, &broken(&format!("void M() {{ x = {test}; }}")));
    }

    #[test]
    fn what_another_branch_may_complete_is_no_finding() {
        for members in [
            "#if UNITY_EDITOR\nvoid M() {\n#endif\n#if UNITY_EDITOR || UNITY_IOS\n}\n#endif",
            "#if STEAM\nvoid M(int a)\n#elif EPIC\nvoid M()\n#endif\n{ }",
            "int a =\n#if UNITY_IOS\n1\n#elif UNITY_ANDROID\n2\n#endif\n;",
        ] {
            clean(&RULE, &broken(members));
        }
    }
}
