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

        Only mistakes that no version of C# allows are reported: an unpaired bracket, quote or
        `#if`, a missing `;` or operand, and the markers of a merge conflict. Other code that
        Linesman cannot read is a warning of the gate, not a finding.",
    flagged_example: "
        //- Assets/Broken.cs
        class Broken { int lives = 3; void Die() { lives = lives - 1; }",
    clean_example: "class Whole { int lives = 3; void Die() { lives = lives - 1; } }",
    check: Check::Nodes(&[Kind::File], check),
};

fn check<'a>(_: &Context<'a>, file: Node<'a>) -> Option<Fault<'a>> {
    let (mistake, span) = file.script().certain_mistake()?;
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
        Mistake::MissingOperand => {
            (format!("Something is missing after this `{token}`"), "Finish the expression.")
        }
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
        ] {
            flagged(&RULE, &broken(members));
        }
    }

    #[test]
    fn what_only_the_grammar_rejects_is_no_finding() {
        // `¤` stands for syntax that the grammar lacks, beside valid code that looks like a mistake.
        let valid = "int ¤ x;
        public (int, int)\nPair() => (1,\n2);
        void G<T>()\nwhere T : new()\n{ for (;;) { } }
        void M(int[] a) { if (a != null)\nM(a[1..]); var q = from x in F()\nselect x; var b = (int)\nq; }
        enum E { A = 1,\nB = A }";
        clean(&RULE, &broken(valid));
        clean(
            &RULE,
            &broken(
                "#if UNITY_EDITOR\nvoid M() {\n#endif\n#if UNITY_EDITOR || UNITY_IOS\n}\n#endif",
            ),
        );
    }
}
