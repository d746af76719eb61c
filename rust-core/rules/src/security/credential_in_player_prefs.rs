use heck::ToSnakeCase;

use crate::build::is_shipped;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "credential-in-player-prefs",
    title: "Password or token saved in PlayerPrefs",
    category: Category::Security,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        `PlayerPrefs` is plain text in the registry or in a file, which other programs and backups
        can read. Keep credentials in the platform's keychain, and keep a token that can be revoked
        instead of a password.

        Scope: The key or the value must be named as a credential. A password is major and a token
        minor. So is a password whose names suggest that it is encrypted or hashed first.",
    flagged_example: r#"void Remember(string password) { PlayerPrefs.SetString("login", password); }"#,
    clean_example: r#"void Remember(string user) { PlayerPrefs.SetString("login", user); }"#,
    check: on!(check),
};

const PASSWORDS: [&str; 4] = ["password", "passwd", "pwd", "passphrase"];
const TOKENS: [&str; 12] = [
    "access_token",
    "auth_token",
    "refresh_token",
    "session_token",
    "login_token",
    "id_token",
    "bearer_token",
    "session_ticket",
    "api_key",
    "private_key",
    "client_secret",
    "jwt",
];
/// Words that may follow a credential's name, as in `passwordField.text`, and leave it one.
const HOLDERS: [&str; 7] = ["key", "pref", "prefs", "field", "input", "text", "value"];
/// How the words begin that suggest a value is protected.
const PROTECTIONS: [&str; 6] = ["encrypt", "hash", "protect", "cipher", "aes", "sha256"];

fn check<'a>(cx: &Context<'a>, call: Invocation<'a>) -> Option<Fault<'a>> {
    if !cx.refers_to(call.node, "UnityEngine.PlayerPrefs.SetString") {
        return None;
    }
    let (key, value) = (call.argument(0)?, call.argument(1)?);
    if cx.constant(value).is_some() || value.name() == "Empty" || !is_shipped(cx, call.node) {
        return None;
    }
    let spelt = cx.constant(key);
    let key_text = spelt.as_ref().and_then(|it| it.as_str()).unwrap_or_default();
    let names = [key_text, key.text(), value.text()].map(ToSnakeCase::to_snake_case);
    let is_named = |kinds: &[&str]| names.iter().any(|name| is_name_of(name, kinds));
    let is_password = is_named(&PASSWORDS);
    if !is_password && !is_named(&TOKENS) {
        return None;
    }
    let what = if is_password { "password" } else { "token" };
    let message =
        format!("`PlayerPrefs` keeps this {what} as plain text that other programs can read.");
    let fault = Fault::new(call, message, "Keep it in the platform's keychain or keystore.");
    let mut parts = [value, cx.local_origin(value)].into_iter().flat_map(Node::descendants);
    Some(match parts.find(|it| suggests_protection(it.name())) {
        Some(part) => {
            let note = "Minor, since this name suggests that the value is encrypted or hashed.";
            fault.lowered_by_guess(part, note)
        }
        None if is_password => fault,
        None => fault.lowered_to(Severity::Minor),
    })
}

/// The last word says what a thing is: `password_hint` is a hint.
fn is_name_of(name: &str, kinds: &[&str]) -> bool {
    let held = name.rsplit_once('_').filter(|(_, last)| HOLDERS.contains(last));
    let is_kind =
        |kind: &&str| name.strip_suffix(kind).is_some_and(|it| it.is_empty() || it.ends_with('_'));
    kinds.iter().any(is_kind) || held.is_some_and(|(name, _)| is_name_of(name, kinds))
}

fn suggests_protection(name: &str) -> bool {
    let is_protection = |word: &str| PROTECTIONS.iter().any(|it| word.starts_with(it));
    name.to_snake_case().split('_').any(is_protection)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_key_can_name_the_credential() {
        let script = r#"const string Key = "refreshToken"; void M(string s) { [|PlayerPrefs.SetString(Key, s)|]; }"#;
        assert_eq!(flagged(&RULE, script)[0].severity, Severity::Minor);
    }

    #[test]
    fn a_name_that_suggests_encryption_lowers_it_and_says_so() {
        let script = r#"string Encrypt(string s) => s;
            void M(string s) { var kept = Encrypt(s); [|PlayerPrefs.SetString("password", kept)|]; }"#;
        let found = flagged(&RULE, script);
        assert_eq!(found[0].severity, Severity::Minor);
        assert!(found[0].evidence[0].note.contains("this name suggests"));
    }

    #[test]
    fn a_word_beside_the_credentials_name_removes_nothing() {
        let script = r#"void M(string s) { [|PlayerPrefs.SetString("rememberedPassword", s)|]; }"#;
        assert_eq!(flagged(&RULE, script)[0].severity, Severity::Major);
    }

    #[test]
    fn currency_hints_and_cleared_values_are_left_alone() {
        clean(
            &RULE,
            r#"void M(string s) {
                PlayerPrefs.SetString("tokens", s);
                PlayerPrefs.SetString("passwordHint", s);
                PlayerPrefs.SetString("password", "");
            }"#,
        );
    }
}
