//! Recognises credentials in text by their form.

use std::collections::HashSet;

/// Each kind, its prefixes, and the fewest characters after them. Keys that are meant to ship, such
/// as Firebase's and Stripe's publishable ones, are not here.
const TOKENS: [(&str, &[&str], usize); 12] = [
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

/// How the name of a secret's holder ends.
const KEY_NAMES: [&str; 9] = [
    "secret",
    "secretkey",
    "apikey",
    "accesskey",
    "privatekey",
    "accesstoken",
    "authtoken",
    "apitoken",
    "bottoken",
];

const SHORTEST_KEY: usize = 16;
pub(super) const SHORTEST_TOKEN: usize = 20;

/// `name` is in lower case, without underscores.
pub(super) fn names_a_key(name: &str) -> bool {
    KEY_NAMES.iter().any(|end| name.ends_with(end))
}

/// Whether a holder's name and its value both suggest a secret.
pub fn is_named_secret(holder: &str, value: &str) -> bool {
    let name = holder.replace('_', "").to_ascii_lowercase();
    let is_key = || {
        names_a_key(&name) && value.len() >= SHORTEST_KEY && is_password(value) && is_random(value)
    };
    // Google's API keys only name a project.
    let is_public = ["public", "publishable"].iter().any(|it| name.contains(it))
        || ["AIza", "pk_", "pk.", "http"].iter().any(|it| value.starts_with(it));
    let is_secret = name.ends_with("password") && is_password(value) || is_key();
    is_secret && !is_public
}

pub(super) fn is_token_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_-./".contains(character)
}

/// What the text holds, such as "a GitHub token", if its form leaves no doubt.
pub fn certain_credential(text: &str) -> Option<&'static str> {
    if text.len() < SHORTEST_TOKEN {
        return None;
    }
    if let Some((_, body)) = text.split_once("PRIVATE KEY-----") {
        let mut lines = body.split(|it: char| !it.is_ascii_alphanumeric() && !"+/".contains(it));
        return lines.any(|it| it.len() >= 40 && is_random(it)).then_some("a private key");
    }
    let words = text.split(|it| !is_token_character(it)).filter(|it| it.len() >= SHORTEST_TOKEN);
    words.map(|word| word.trim_start_matches('/')).find_map(|word| {
        let is_kind = |(_, prefixes, length): &&(&str, &[&str], usize)| {
            let mut bodies = prefixes.iter().filter_map(|prefix| word.strip_prefix(prefix));
            bodies.any(|body| body.len() >= *length && is_random(body))
        };
        TOKENS.iter().find(is_kind).map(|(kind, ..)| *kind)
    })
}

/// For a host that is not this machine.
pub fn has_password_for_a_server(text: &str) -> bool {
    let is_local = || ["localhost", "127.0.0.1"].iter().any(|host| text.contains(host));
    server_password(text).is_some_and(|it| is_password(it) && !is_local())
}

/// In `scheme://user:password@host`, or after `Password=` in a connection string.
pub(super) fn server_password(text: &str) -> Option<&str> {
    if !text.contains(['@', ';']) {
        return None;
    }
    let in_url = || Some(user_info(text)?.split_once(':')?.1);
    let in_settings = || {
        let mut settings = text.split(';').filter_map(|it| it.split_once('='));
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
    let authority = url.split_once("://")?.1.split('/').next()?;
    Some(authority.rsplit_once('@')?.0)
}

/// Whether it could be a real password, and is not a label, a template or a placeholder.
pub(super) fn is_password(value: &str) -> bool {
    value.len() >= 8
        && value.chars().all(|it| it.is_ascii_graphic() && !"{}<>".contains(it))
        && value.contains(|it: char| it.is_ascii_digit())
        && value.contains(|it: char| it.is_ascii_alphabetic())
        && !is_placeholder(value)
}

/// Whether it looks generated: varied, and switching between kinds of character as words do not.
pub(super) fn is_random(value: &str) -> bool {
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
