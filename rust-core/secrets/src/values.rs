//! What a value's own form says of it.

use std::collections::HashSet;

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};

/// Each kind, its prefixes, and the fewest characters after them. Keys that are meant to ship, such
/// as Firebase's and Stripe's publishable ones, are not here.
const TOKENS: [(&str, &[&str], usize); 13] = [
    ("an Anthropic API key", &["sk-ant-"], 32),
    ("an OpenAI-style API key", &["sk-"], 32),
    ("an AWS access key", &["AKIA"], 16),
    ("a GitHub token", &["ghp_", "gho_", "ghs_", "ghu_", "github_pat_"], 36),
    ("a GitLab token", &["glpat-"], 20),
    ("a Google client secret", &["GOCSPX-"], 24),
    ("a Hugging Face token", &["hf_"], 34),
    ("a SendGrid key", &["SG."], 60),
    ("a Slack token", &["xoxb-", "xoxp-"], 24),
    ("a Stripe secret key", &["sk_live_", "rk_live_"], 24),
    ("a Supabase secret key", &["sb_secret_"], 24),
    ("a Discord webhook", &["discord.com/api/webhooks/", "discordapp.com/api/webhooks/"], 60),
    ("a Slack webhook", &["hooks.slack.com/services/"], 40),
];

const PLACEHOLDER_WORDS: [&str; 13] = [
    "example",
    "sample",
    "your",
    "xxxx",
    "placeholder",
    "change",
    "replace",
    "insert",
    "dummy",
    "password",
    "secret",
    "12345",
    "abcde",
];

/// Keys of Google, Stripe, Mapbox, Supabase and PostHog that only name a project.
const PUBLIC_PREFIXES: [&str; 6] = ["AIza", "pk_", "pk.", "sb_publishable_", "phc_", "http"];

pub(crate) const SHORTEST_PASSWORD: usize = 8;
pub(crate) const SHORTEST_KEY: usize = 16;
pub(crate) const SHORTEST_TOKEN: usize = 20;

/// What a word is, such as "a GitHub token", if its form leaves no doubt.
pub(crate) fn token_kind(word: &str) -> Option<&'static str> {
    let is_kind = |(_, prefixes, length): &&(&str, &[&str], usize)| {
        let mut bodies = prefixes.iter().filter_map(|prefix| word.strip_prefix(prefix));
        bodies.any(|body| body.len() >= *length && is_random(body))
    };
    TOKENS.iter().find(is_kind).map(|(kind, ..)| *kind)
}

/// Whether it is a key that is made to ship in a client.
pub(crate) fn is_public(value: &str) -> bool {
    PUBLIC_PREFIXES.iter().any(|it| value.starts_with(it))
        || web_token_claims(value).is_some_and(|claims| claims["role"] == "anon")
}

pub(crate) fn web_token_claims(word: &str) -> Option<serde_json::Value> {
    let claims = word.strip_prefix("eyJ")?.split('.').nth(1)?;
    serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(claims).ok()?).ok()
}

/// Of the word after `Basic`: None if it is no `user:password`, and false for a manual's example.
pub(crate) fn is_real_account(encoded: &str) -> Option<bool> {
    let account = String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()?;
    let user = account.split_once(':')?.0.to_lowercase();
    Some(!is_placeholder(&user) && !["user", "username", "aladdin"].contains(&user.as_str()))
}

/// In `scheme://user:password@host`, or after `Password=` in a connection string.
pub(crate) fn server_password(text: &str) -> Option<&str> {
    let in_url = || Some(user_info(text)?.split_once(':')?.1);
    let in_settings = || {
        let mut settings = Some(text)
            .filter(|it| it.contains(';'))?
            .split(';')
            .filter_map(|it| it.split_once('='));
        let is_key = |key: &str| {
            ["password", "pwd", "accountkey"].iter().any(|it| key.trim().eq_ignore_ascii_case(it))
        };
        settings.find(|(key, _)| is_key(key)).map(|(_, value)| value.trim_matches([' ', '"']))
    };
    in_url().or_else(in_settings)
}

/// The token that stands for a URL's user, or else its password, unless that is a template.
pub fn url_credential(url: &str) -> Option<&str> {
    let mut parts = user_info(url)?.splitn(2, ':');
    let token = parts.next().filter(|it| it.len() >= SHORTEST_TOKEN && is_random(it));
    let is_real =
        |it: &&str| !it.is_empty() && !it.contains(['{', '<', '$']) && !is_placeholder(it);
    token.or(parts.next().filter(is_real))
}

fn user_info(url: &str) -> Option<&str> {
    let authority =
        Some(url).filter(|it| it.contains('@'))?.split_once("://")?.1.split('/').next()?;
    Some(authority.rsplit_once('@')?.0)
}

/// Whether it could be a real password, and is not a label, a template or a placeholder.
pub(crate) fn is_password(value: &str) -> bool {
    has_password_shape(value) && !is_placeholder(value)
}

pub(crate) fn has_password_shape(value: &str) -> bool {
    value.len() >= SHORTEST_PASSWORD
        && value.chars().all(|it| it.is_ascii_graphic() && !"{}<>".contains(it))
        && has_digit(value)
        && value.contains(|it: char| it.is_ascii_alphabetic())
}

/// Whether it mixes letters, digits and symbols, and is no path, pattern or colour.
pub(crate) fn is_strong_password(value: &str) -> bool {
    has_password_shape(value)
        && value.trim_start_matches('#').contains(['!', '@', '#', '$', '%', '^', '&', '*'])
        && !value.contains(['/', '\\', '[', '(', '|', '='])
}

/// A token of no known form. Hexadecimal is left alone, since Unity's GUIDs are written so.
pub(crate) fn is_generated(value: &str) -> bool {
    value.len() >= 32
        && value.chars().all(|it| it.is_ascii_alphanumeric() || "_-.+=".contains(it))
        && value.chars().filter(char::is_ascii_digit).count() >= 3
        && !value.chars().all(|it| it.is_ascii_hexdigit() || it == '-')
        && is_random(value)
}

pub(crate) fn has_digit(value: &str) -> bool {
    value.contains(|it: char| it.is_ascii_digit())
}

/// Whether it looks generated: varied, and switching between kinds of character as words do not.
pub(crate) fn is_random(value: &str) -> bool {
    let kinds = value.chars().filter(char::is_ascii_alphanumeric);
    let kinds: Vec<_> = kinds.map(|it| (it.is_ascii_digit(), it.is_ascii_uppercase())).collect();
    let switches = kinds.windows(2).filter(|pair| pair[0] != pair[1]).count();
    let is_one_case = !value.contains(|it: char| it.is_ascii_lowercase());
    value.chars().collect::<HashSet<_>>().len() >= 10
        && (switches * 4 >= kinds.len() || is_one_case && !value.contains('_'))
        && !is_placeholder(value)
}

fn is_placeholder(value: &str) -> bool {
    let value = value.to_ascii_lowercase();
    PLACEHOLDER_WORDS.iter().any(|word| value.contains(word))
}
