use linesman_csharp::{FileId, highlight};
use linesman_schema::LineIndex;
use linesman_schema::protocol::TokenKind;
use linesman_secrets::{Clue, Secret, is_named_secret, scan};
use linesman_unity::builds::PLAYERS;

use super::exposure;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "secret-in-script",
    title: "Secret written in a script",
    category: Category::Security,
    severity: Severity::Blocker,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        Every string in a player's code can be read out of the build with free tools, under IL2CPP
        too. A key in a script also stays in the repository's history after it is deleted.

        Revoke the secret first. Then have the game call a server of yours that holds the new one.
        Editor tools can read theirs from an environment variable.

        Scope: It reads strings, comments and every branch of an `#if`. A token of a known form in a
        string that a player may compile is a blocker. One in Editor code or in a comment is major.
        So is a value that looks like a secret and is given to a variable, parameter, header or form
        field whose name says so. Placeholders and keys of a public form are not reported, and a key
        that is only called public is minor. A finding never repeats the value.",
    flagged_example: r#"const string ServerSecret = "n0tR3al-Ju5tM4deUp-F0rD0cs";"#,
    clean_example: r#"string ServerSecret => Environment.GetEnvironmentVariable("SERVER_SECRET");"#,
    check: Check::Text(check),
};

fn check<'a>(cx: &Context<'a>, file: FileId) -> Vec<Fault<'a>> {
    let Some(text) = cx.program().script(file).map(|it| it.text()) else { return Vec::new() };
    let secrets = scan(text);
    if secrets.is_empty() {
        return Vec::new();
    }
    let (tokens, lines) = (highlight(text), LineIndex::new(text));
    let mut found = Vec::new();
    for secret in secrets {
        let at = tokens.partition_point(|(token, _)| token.end <= secret.span.start);
        let Some(&(token, kind)) = tokens.get(at).filter(|it| it.0.contains(secret.span)) else {
            continue;
        };
        let Some(node) = node_around(cx, file, token) else { continue };
        match kind {
            TokenKind::String => {
                found.extend(in_string(cx, node, secret).map(|it| (token, it, node, false)))
            }
            TokenKind::Comment | TokenKind::Directive if secret.clue != Clue::Doubtful => {
                found.push((secret.span, secret.clue, node, true));
            }
            _ => {}
        }
    }
    found.sort_by_key(|&(span, clue, ..)| (span.start, clue));
    found.dedup_by(|later, earlier| later.0.overlaps(earlier.0));

    let (path, is_test) = (&cx.program().file(file).path, cx.project.assembly_of(file).holds_tests);
    found.retain(|(_, clue, ..)| !is_test || matches!(clue, Clue::Form(_)));
    let faults = found.into_iter().map(|(span, clue, node, is_comment)| {
        let is_shipped = !is_comment && !is_test && may_ship(cx, node, span);
        let subject = if is_comment { "This comment" } else { "This string" };
        let message = exposure::message(subject, clue, is_shipped);
        let fault = Fault::new(node, message, exposure::suggestion(is_shipped)).spanning(span);
        exposure::graded(fault, (path, lines.line_of(span.start)), clue, is_shipped)
    });
    faults.collect()
}

/// The text alone does not name the parameters of a method from another script.
fn in_string<'a>(cx: &Context<'a>, node: Node<'a>, secret: Secret<'a>) -> Option<Clue<'a>> {
    match secret.clue {
        Clue::Sentence(_) => None,
        Clue::Doubtful => {
            let argument =
                node.parent().filter(|it| node.is(Kind::String) && it.is(Kind::Argument))?;
            let name = cx.call(argument.parent()?)?.parameter_name(argument)?;
            is_named_secret(name, &node.script().text()[secret.span.range()])
                .then_some(Clue::Name(name))
        }
        clue => Some(clue),
    }
}

/// The innermost, of whichever configuration has the most to say about that place.
fn node_around<'a>(cx: &Context<'a>, file: FileId, span: Span) -> Option<Node<'a>> {
    let inner = |node: &Node<'a>| node.children().find(|it| it.span().contains(span));
    let roots = cx.program().roots(file);
    let innermost = roots.filter_map(|root| std::iter::successors(Some(root), inner).last());
    innermost.min_by_key(|it| (!it.span().contains(span), it.span().range().len()))
}

/// A branch that no build of ours compiles is for a symbol that the team's build scripts define.
fn may_ship(cx: &Context<'_>, node: Node<'_>, span: Span) -> bool {
    let script = node.script();
    if script.uncompiled().any(|it| it.overlaps(span)) {
        cx.program().roots(node.file()).any(|root| root.configuration().intersects(PLAYERS))
    } else {
        script.builds_at(span.start).intersects(PLAYERS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    /// Invented, and joined to a prefix only at run time, so that no scanner takes it for real.
    fn filler(length: usize) -> String {
        "N0tR3aLm4dEuP7".chars().cycle().take(length).collect()
    }

    fn field(name: &str, value: &str) -> String {
        format!("string {name} = [|\"{value}\"|];")
    }

    #[test]
    fn a_known_token_is_a_blocker_that_never_shows_its_value() {
        for value in [
            format!("ghp_{}", filler(36)),
            format!("Bearer sk-{}", filler(48)),
            format!("AKIA{}", filler(16).to_uppercase()),
            format!("https://discord.com/api/webhooks/1/{}", filler(68)),
            format!("-----BEGIN {} KEY-----\\n{}", "PRIVATE", filler(64)),
        ] {
            let found = flagged(&RULE, &field("text", &value));
            assert_eq!(found[0].severity, Severity::Blocker);
            assert!(!format!("{found:?}").to_lowercase().contains(&filler(5).to_lowercase()));
        }
    }

    #[test]
    fn editor_code_and_likely_secrets_are_major() {
        for case in [
            format!("//- Assets/Editor/A.cs\n{}", field("text", &format!("glpat-{}", filler(20)))),
            field("API_KEY", &filler(32)),
            field("adminPassword", &filler(9)),
            field("url", &format!("mongodb://game:{}@db.invalid/scores", filler(9))),
            field("connection", &format!("Server=db.invalid;Pwd={};", filler(9))),
        ] {
            let found = flagged(&RULE, &case);
            assert_eq!(found[0].severity, Severity::Major, "{case}");
            assert!(!format!("{found:?}").contains(&filler(5)));
        }
    }

    #[test]
    fn arguments_and_headers_are_findings() {
        let (key, password) = (filler(16), filler(9));
        for statement in [
            r#"request.SetRequestHeader("Authorization", [|"Basic Ym90OmJvdHM="|]);"#.to_owned(),
            format!(r#"request.SetRequestHeader("x-api-key", [|"{key}"|]);"#),
            format!(r#"new WWWForm().AddField("password", [|"{password}"|]);"#),
            format!(r#"var account = new System.Net.NetworkCredential("bot", [|"{password}"|]);"#),
            r#"Mail.Open("mail.invalid", [|"Hunter2000"|]); Mail.Send("a", "Hunter2000");"#
                .to_owned(),
        ] {
            let case = format!(
                "//- Assets/Mail.cs
                class Mail {{
                    public static void Open(string host, string password) {{}}
                    public static void Send(string to, string subject) {{}}
                }}
                //- Assets/Net.cs
                void Send(UnityEngine.Networking.UnityWebRequest request) {{ {statement} }}"
            );
            assert_eq!(flagged(&RULE, &case)[0].severity, Severity::Major);
        }
    }

    #[test]
    fn code_that_is_not_compiled_is_read_too() {
        let token = format!("ghp_{}", filler(36));
        let key = field("key", &token);
        for (case, severity) in [
            (format!("#if STEAM\n{key}\n#endif"), Severity::Blocker),
            (format!("#if UNITY_EDITOR\n{key}\n#endif"), Severity::Major),
            (format!("//- Assets/Editor/A.cs\n#if STEAM\n{key}\n#endif"), Severity::Major),
            (
                format!("//- Assets/Broken.cs\nclass A {{ void M() {{ {key} if ( }} }}"),
                Severity::Blocker,
            ),
            (format!("// string key = \"[|{token}|]\";\nint a;"), Severity::Major),
            (format!("/* The password is [|{}|] */ int a;", filler(9)), Severity::Major),
        ] {
            assert_eq!(flagged(&RULE, &case)[0].severity, severity, "{case}");
        }
    }

    #[test]
    fn a_key_that_is_only_called_public_is_minor_and_says_why() {
        let found = flagged(&RULE, &field("publicApiKey", &filler(32)));
        assert_eq!(found[0].severity, Severity::Minor);
        assert!(found[0].evidence[0].note.contains("the name `publicApiKey`"));
    }

    #[test]
    fn placeholders_labels_and_public_keys_are_left_alone() {
        for (name, value) in [
            ("apiKey", "YOUR_API_KEY_GOES_HERE_1".to_owned()),
            ("apiKey", format!("sk-{}", "x".repeat(48))),
            ("apiKey", format!("AIza{}", filler(35))),
            ("apiKey", "eyJhbGciOiJIUzI1NiJ9.eyJyb2xlIjoiYW5vbiJ9.".to_owned() + &filler(20)),
            ("hint", format!("The password is {}.", filler(9))),
            ("clientId", filler(32)),
            ("apiKey", "settings.network.api_key_v2".to_owned()),
            ("password", "Enter 8 characters".to_owned()),
            ("passwordPrefsKey", "saved_login_v2".to_owned()),
            ("style", "sk-spinner-with-three-bouncing-dots-and-a-label".to_owned()),
            ("header", format!("-----BEGIN {} KEY-----", "PRIVATE")),
            ("connection", "Server=db.invalid;Password={0};".to_owned()),
            ("url", format!("redis://game:{}@localhost", filler(9))),
        ] {
            clean(&RULE, &field(name, &value));
        }
    }
}
