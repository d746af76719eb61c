//! Where any text may hold a secret. A needless mask costs little, so this is more eager than the
//! rule, and reads comments, assets and code that does not parse too.

use std::borrow::Cow;

use linesman_schema::{LineIndex, Span};

use super::credentials::{
    SHORTEST_TOKEN, certain_credential, is_password, is_random, is_token_character, names_a_key,
    server_password, url_credential,
};

const SHORTEST_VALUE: usize = 4;
/// How else the name of a secret's holder may end.
const DOUBTFUL_NAMES: [&str; 6] = ["password", "passwd", "passphrase", "passcode", "pwd", "pass"];

pub const MASK: u8 = b'~';

/// Overwrites each secret with as many `~`, so that every offset and line stays where it was.
pub fn mask_secrets(text: &str) -> Cow<'_, str> {
    let secrets = secret_spans(text);
    if secrets.is_empty() {
        return text.into();
    }
    let mut bytes = text.as_bytes().to_vec();
    for secret in secrets {
        bytes[secret.range()].fill(MASK);
    }
    String::from_utf8(bytes).expect("whole characters became ASCII").into()
}

/// The spans may overlap, and none crosses a line.
pub fn secret_spans(text: &str) -> Vec<Span> {
    let index = LineIndex::new(text);
    let lines = (1..).map_while(|line| index.line(line)).map(|line| &text[line.range()]);
    let (mut secrets, mut holder, mut is_in_private_key) = (Vec::new(), "", false);
    let mut overridden = None;
    for line in lines {
        is_in_private_key |= line.contains("-----BEGIN") && line.contains("PRIVATE KEY");
        if is_in_private_key {
            secrets.extend(base64_runs(line));
            is_in_private_key = !line.contains("-----END");
        }
        let words = line.split(|it| !is_token_character(it));
        secrets.extend(words.filter(|word| certain_credential(word).is_some()));
        // Code has the form of a connection string too: `password = field.text;`.
        let passwords = line.split('"').filter_map(server_password);
        secrets.extend(passwords.filter(|it| line.contains('"') || is_password(it)));
        secrets.extend(line.split('"').filter_map(url_credential));
        // Every piece, since an escaped quote or a second line can put a string in either place.
        for (position, piece) in line.split('"').enumerate() {
            if position > 0 {
                let is_value = is_held_as_secret(holder, piece) || is_generated(piece);
                secrets.extend(is_value.then_some(piece));
            }
            holder = last_name(piece).unwrap_or(holder);
        }
        secrets.extend(unquoted_value(line));
        // A prefab's override has its name on one line and its value on the next.
        let value = line.trim().strip_prefix("value: ").map(|it| it.trim_matches(['\'', '"']));
        secrets
            .extend(value.filter(|it| overridden.is_some_and(|name| is_held_as_secret(name, it))));
        overridden = line.trim().strip_prefix("propertyPath: ");
    }
    let span_of = |secret: &str| {
        let start = secret.as_ptr().addr() - text.as_ptr().addr();
        Span::from(start..start + secret.len())
    };
    secrets.into_iter().filter(|it| it.len() >= SHORTEST_VALUE).map(span_of).collect()
}

fn base64_runs(line: &str) -> impl Iterator<Item = &str> {
    let runs = line.split(|it: char| !it.is_ascii_alphanumeric() && !"+/=".contains(it));
    runs.filter(|run| run.len() >= SHORTEST_TOKEN || run.len() > 7 && run.ends_with('='))
}

/// The name that a value after this code is given to. None if only punctuation stands between the
/// value and whatever came before, and empty if the value is given to no name.
fn last_name(code: &str) -> Option<&str> {
    let code = code.split_once("{ get").map_or(code, |(property, _)| property);
    let code = code.trim_end_matches(|it: char| it.is_whitespace() || "=>:@$!".contains(it));
    code.rsplit(|it: char| !it.is_alphanumeric() && it != '_').next().filter(|_| !code.is_empty())
}

fn is_held_as_secret(holder: &str, value: &str) -> bool {
    let name = holder.replace('_', "").to_ascii_lowercase();
    let names_a_password = DOUBTFUL_NAMES.iter().any(|end| name.ends_with(end));
    let has_digit = value.contains(|it: char| it.is_ascii_digit());
    let is_key = ["key", "token"].iter().any(|end| name.ends_with(end)) && has_digit;
    (is_password(value) || !value.contains([' ', '{', '(']))
        && (names_a_key(&name)
            || names_a_password && (has_digit || !name.ends_with("pass"))
            || is_key && value.len() >= 16)
}

/// A token of no known form. Hexadecimal is left alone, since Unity's GUIDs are written so.
fn is_generated(value: &str) -> bool {
    value.len() >= 32
        && value.chars().all(|it| it.is_ascii_alphanumeric() || "_-.+=".contains(it))
        && value.chars().filter(char::is_ascii_digit).count() >= 3
        && !value.chars().all(|it| it.is_ascii_hexdigit() || it == '-')
        && is_random(value)
}

/// In `name: value` or `NAME=value`, as assets, settings files and comments have it.
fn unquoted_value(line: &str) -> Option<&str> {
    let (name, value) = line.split_once([':', '='])?;
    let value = value.trim().trim_matches('\'');
    let is_code = value.ends_with([';', ',', ')']) || value.contains('"');
    (!is_code && is_held_as_secret(last_name(name)?, value)).then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filler(length: usize) -> String {
        "N0tR3aLm4dEuP7".chars().cycle().take(length).collect()
    }

    #[test]
    fn a_secret_is_found_wherever_it_is_written() {
        let (long, short) = (filler(40), filler(12));
        for (secret, text) in [
            (&long, "// was ghp_@ until May"),
            (&long, "Send(\"Bearer sk-@\");"),
            (&long, "Connect(\"@\");"),
            (&long, "-----BEGIN RSA PRIVATE KEY-----\r\n@\r\n-----END RSA PRIVATE KEY-----"),
            (&short, "var url = \"mongodb://admin:@@localhost/db\";"),
            (&short, "Open(\"Server=db;Password=@;\");"),
            (&short, "const string ApiKey =\n    \"@\";"),
            (&short, "string password = \"(@)\";"),
            (&short, "string Password { get; } = \"@\";"),
            (&short, "if (password == \"@\") Open();"),
            (&short, "{ \"client_secret\": \"@\" }"),
            (&short, "  m_ApiKey: @"),
            (&short, "  keystorePass: @"),
        ] {
            let text = text.replacen('@', secret, 1);
            let start = text.find(secret).unwrap();
            let place = Span::from(start..start + secret.len());
            assert!(secret_spans(&text).iter().any(|span| span.contains(place)), "{text}");
        }
    }

    #[test]
    fn ordinary_code_has_none() {
        let text = "password = field.text;\nconst string ScoreKey = \"HighScore\";\n\
                    Log(\"Wrong password\", \"Assets/Levels/Level01/Level01_Lighting2.asset\");\n\
                    string shadowPass = \"ShadowCaster\";\n\
                    Load(\"0f3a9c1d5b7e4f60a2c8d9e1b3f5a7c9\");\n  m_Name: Enemy";
        assert_eq!(secret_spans(text), []);
    }
}
