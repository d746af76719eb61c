use linesman_secrets::{certain_credential, has_password_for_a_server, is_named_secret};
use linesman_unity::builds::PLAYERS;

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

        A token of a known form in player code is a blocker. One in Editor code, or a value that
        only looks like a secret, is a major finding. Placeholders and keys that are meant to be
        public are not reported. A finding never repeats the value.",
    flagged_example: r#"const string ServerSecret = "n0tR3al-Ju5tM4deUp-F0rD0cs";"#,
    clean_example: r#"string ServerSecret => Environment.GetEnvironmentVariable("SERVER_SECRET");"#,
    check: Check::Nodes(&[Kind::String, Kind::InterpolatedString], check),
};

const SHORTEST_PASSWORD: usize = 8;

fn check<'a>(cx: &Context<'a>, literal: Node<'a>) -> Option<Fault<'a>> {
    let text = literal.text().trim_matches(['$', '@', '"']);
    if text.len() < SHORTEST_PASSWORD {
        return None;
    }
    let certain = certain_credential(text);
    let assembly = cx.project.assembly_of(literal.file());
    let what = match certain {
        Some(kind) => format!("This string holds {kind}"),
        None if assembly.holds_tests => return None,
        None if has_password_for_a_server(text) => "This string holds a server's password".into(),
        None => format!("`{}` seems to hold a secret", secret_holder(literal, text)?),
    };
    let is_shipped = literal.builds().intersects(PLAYERS) && !assembly.holds_tests;
    let (readers, advice) = if is_shipped {
        ("anyone with a build of the game", "keep the new one on a server that the game calls")
    } else {
        ("anyone with the repository", "read the new one from an environment variable")
    };
    let message = format!("{what}, which {readers} can read.");
    let fault = Fault::new(literal, message, format!("Revoke it, and {advice}."));
    Some(if is_shipped && certain.is_some() { fault } else { fault.lowered_to(Severity::Major) })
}

/// The variable, property or parameter that takes the literal, if its name and the value both
/// suggest a secret.
fn secret_holder<'a>(literal: Node<'a>, value: &str) -> Option<&'a str> {
    let parent = literal.parent().filter(|_| literal.is(Kind::String))?;
    let holder = match parent.kind() {
        Kind::Assignment => parent.left()?.name(),
        Kind::Declarator | Kind::Property | Kind::Parameter | Kind::Argument => parent.name(),
        _ => return None,
    };
    is_named_secret(holder, value).then_some(holder)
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
    fn placeholders_labels_and_public_keys_are_left_alone() {
        for (name, value) in [
            ("apiKey", "YOUR_API_KEY_GOES_HERE_1".to_owned()),
            ("apiKey", format!("sk-{}", "x".repeat(48))),
            ("apiKey", format!("AIza{}", filler(35))),
            ("publicApiKey", filler(32)),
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
