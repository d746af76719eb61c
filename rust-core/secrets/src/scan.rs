//! Finds what may be a secret in any text: code, comments, assets, logs and prose.

use std::collections::HashMap;

use linesman_schema::Span;
use memchr::{memchr_iter, memchr2_iter, memmem};

use crate::context::{self, Slot, is_name_character, last_name};
use crate::names::{is_named_secret, may_hold, names_a_key, names_a_password, takes_credentials};
use crate::values::{
    self, SHORTEST_KEY, SHORTEST_PASSWORD, SHORTEST_TOKEN, has_digit, has_password_shape,
    is_password, is_random,
};

const SHORTEST_VALUE: usize = 4;
const KEY_HEADER: &str = "PRIVATE KEY-----";
const SHORTEST_KEY_LINE: usize = 40;
/// The lines between a private key's first and its body: an encrypted one has headers.
const KEY_HEADER_LINES: u32 = 4;
/// Without quotes around it, a longer value is data.
const LONGEST_BARE_VALUE: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Secret<'a> {
    /// It never crosses a line, and may overlap another.
    pub span: Span,
    pub clue: Clue<'a>,
}

/// Why a value is taken for a secret. Sorts with the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clue<'a> {
    /// Its form leaves no doubt that it is this, such as "a GitHub token".
    Form(&'static str),
    /// It stands where a protocol has this, such as "a server's password".
    Place(&'static str),
    /// It looks like a secret, and is given to this name.
    Name(&'a str),
    /// The same in a sentence, which may as well be a line of the game's story.
    Sentence(&'a str),
    /// Enough for a mask, and not for a finding.
    Doubtful,
}

/// In the order of the text.
pub fn scan(text: &str) -> Vec<Secret<'_>> {
    let mut scanner = Scanner {
        text,
        parameters: secret_parameters(text),
        secrets: Vec::new(),
        key_lines_left: 0,
        is_key_found: false,
        overridden: None,
    };
    let (mut start, has_private_key) =
        (0, memmem::find(text.as_bytes(), KEY_HEADER.as_bytes()).is_some());
    for end in memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]) {
        let line = text[start..end].trim_ascii();
        if line.len() >= SHORTEST_VALUE {
            if has_private_key {
                scanner.private_key(line);
            }
            scanner.words(line);
            scanner.strings(line);
            scanner.pairs(line);
            scanner.prefab_override(line);
        }
        start = end + 1;
    }
    scanner.secrets.sort_by_key(|it| (it.span.start, it.clue));
    scanner.secrets
}

/// Every `&'a str` is a piece of `text`.
struct Scanner<'a> {
    text: &'a str,
    parameters: HashMap<Slot<'a>, &'a str>,
    secrets: Vec<Secret<'a>>,
    key_lines_left: u32,
    is_key_found: bool,
    /// The field that the line before has overridden.
    overridden: Option<&'a str>,
}

impl<'a> Scanner<'a> {
    fn add(&mut self, value: &'a str, clue: Clue<'a>) {
        if value.len() >= SHORTEST_VALUE {
            let start = self.offset(value);
            self.secrets.push(Secret { span: Span::from(start..start + value.len()), clue });
        }
    }

    fn add_if_sure(&mut self, value: &'a str, is_sure: bool, clue: Clue<'a>) {
        self.add(value, if is_sure { clue } else { Clue::Doubtful });
    }

    fn add_held(&mut self, holder: &'a str, value: &'a str) {
        let is_label = value.contains([' ', '{', '(', '[']) && !has_password_shape(value);
        if !is_label && may_hold(holder, value) {
            self.add_if_sure(value, is_named_secret(holder, value), Clue::Name(holder));
        }
    }

    fn offset(&self, piece: &str) -> usize {
        piece.as_ptr().addr() - self.text.as_ptr().addr()
    }

    fn private_key(&mut self, line: &'a str) {
        if line.contains(KEY_HEADER) && line.contains("-----BEGIN") {
            (self.key_lines_left, self.is_key_found) = (KEY_HEADER_LINES + 1, false);
        }
        let Some(left) = self.key_lines_left.checked_sub(1) else { return };
        self.key_lines_left = left;
        for run in line.split(|it: char| !it.is_ascii_alphanumeric() && !"+/=".contains(it)) {
            if run.len() >= SHORTEST_KEY_LINE && is_random(run) {
                self.add_if_sure(run, !self.is_key_found, Clue::Form("a private key"));
                (self.key_lines_left, self.is_key_found) = (KEY_HEADER_LINES, true);
            } else if run.len() >= SHORTEST_TOKEN || run.ends_with('=') {
                self.add(run, Clue::Doubtful);
            }
        }
        if line.contains("-----END") {
            self.key_lines_left = 0;
        }
    }

    /// Tokens that their form gives away, and whatever follows an HTTP scheme.
    fn words(&mut self, line: &'a str) {
        for word in line.split(|it: char| !is_token_character(it)) {
            if word.len() < SHORTEST_TOKEN && !word.starts_with('B') {
                continue;
            }
            let word = word.trim_matches(['/', '.']);
            if matches!(word, "Bearer" | "Basic") {
                self.after_scheme(
                    word,
                    &line[self.offset(word) - self.offset(line) + word.len()..],
                );
            } else if let Some(kind) = values::token_kind(word) {
                self.add(word, Clue::Form(kind));
            } else if values::web_token_claims(word).is_some()
                || values::is_generated(word) && line.contains("//")
            {
                self.add(word, Clue::Doubtful);
            }
        }
    }

    fn after_scheme(&mut self, scheme: &str, rest: &'a str) {
        let Some(rest) = rest.strip_prefix(' ') else { return };
        // `"Bearer " + "..."`
        let joined = rest.strip_prefix('"').and_then(|it| it.trim_start().strip_prefix('+'));
        let rest = joined.and_then(|it| it.trim_start().strip_prefix('"')).unwrap_or(rest);
        let value = first_run(rest, |it| is_token_character(it) || "+=~".contains(it));
        if scheme == "Basic" {
            if let Some(is_real) = values::is_real_account(value) {
                self.add_if_sure(value, is_real, Clue::Place("a user's name and password"));
            }
        } else if value.len() >= SHORTEST_PASSWORD && (has_digit(value) || is_random(value)) {
            let is_sure = value.len() >= SHORTEST_KEY && has_digit(value) && is_random(value);
            self.add_if_sure(value, is_sure && !values::is_public(value), Clue::Place("a token"));
        }
    }

    /// Every piece between two quotes, since an escape or a second line can put a string in either.
    fn strings(&mut self, line: &'a str) {
        let mut start = 0;
        for end in memchr_iter(b'"', line.as_bytes()).chain([line.len()]) {
            let piece = &line[start..end];
            if piece.len() >= SHORTEST_VALUE {
                self.address(piece, piece.len() < line.len());
                if start > 0 && end < line.len() && !is_between_strings(piece) {
                    self.string(piece);
                }
            }
            start = end + 1;
        }
    }

    fn string(&mut self, piece: &'a str) {
        let (start, value) = (self.offset(piece), piece.trim_end_matches('\\'));
        let (before, after) = (&self.text[..start - 1], &self.text[start + piece.len() + 1..]);
        if let Some(holder) = context::holder(before) {
            // After any scheme of an `Authorization` header.
            let credential =
                value.split_once(' ').filter(|it| names_a_key(holder) && has_digit(it.1));
            self.add_held(holder, credential.map_or(value, |(_, credential)| credential));
        }
        if value.contains(' ') {
            return;
        }
        let slot = context::argument_slot(before, after);
        if let Some(&parameter) = slot.and_then(|it| self.parameters.get(&it)) {
            self.add_held(parameter, value);
        }
        // The method may be declared elsewhere. A name such as "Level01" is mostly the first argument.
        let may_be_credential = |it: Slot<'_>| {
            takes_credentials(it.method)
                || has_password_shape(value)
                    && !value.contains(['/', '.', '\\', '[', '`'])
                    && (it.position > 0 && !value.contains('_') || is_key_without_name(value))
        };
        let is_strong = values::is_strong_password(value);
        if is_strong || slot.is_some_and(may_be_credential) || values::is_generated(value) {
            let follows_user =
                slot.is_some_and(|it| it.position == 1 && takes_credentials(it.method));
            let is_address = value.rsplit_once('@').is_some_and(|it| it.1.contains('.'));
            let is_sure = follows_user && is_strong && is_password(value) && !is_address;
            self.add_if_sure(value, is_sure, Clue::Place("a password to sign in with"));
        }
    }

    /// A URL or a connection string. Code has that form too: `password = field.text;`.
    fn address(&mut self, piece: &'a str, has_quotes: bool) {
        let is_in_string = has_quotes && self.text[..self.offset(piece)].ends_with('"');
        if let Some(password) = values::server_password(piece)
            && (is_password(password) || is_in_string)
            && !is_code(password)
        {
            let is_remote = !["localhost", "127.0.0.1"].iter().any(|host| piece.contains(host));
            let is_sure = is_remote && is_password(password) && !is_assignment(piece);
            self.add_if_sure(password, is_sure, Clue::Place("a server's password"));
        }
        if let Some(credential) = values::url_credential(piece) {
            self.add(credential, Clue::Doubtful);
        }
    }

    /// `name=value`, `name: value` and `name is value`, as queries, assets and comments have them.
    fn pairs(&mut self, line: &'a str) {
        for at in memchr2_iter(b'=', b':', line.as_bytes()) {
            self.pair(&line[..at], &line[at..=at], &line[at + 1..]);
        }
        if line.contains(" is ") {
            for (at, link) in line.match_indices(" is ") {
                self.pair(&line[..at], link, &line[at + link.len()..]);
            }
        }
    }

    fn pair(&mut self, before: &'a str, link: &str, after: &'a str) {
        let rest =
            after[..after.floor_char_boundary(LONGEST_BARE_VALUE)].trim_start_matches([' ', '\'']);
        let value = first_run(rest, |it| !it.is_whitespace() && !"\"'`&;\\".contains(it));
        if value.len() < SHORTEST_VALUE {
            return;
        }
        let Some(name) = last_name(before.trim_end_matches([' ', '\''])) else { return };
        if !may_hold(name, value) || is_code(value) {
            return;
        }
        let (is_spaced, next) = (before.ends_with(' '), rest[value.len()..].chars().next());
        let is_tight = link == "=" && !is_spaced;
        let is_value = match next {
            Some(';') => is_tight && has_password_shape(value),
            None | Some('&' | '"' | '\'') if !is_spaced && link != " is " => true,
            _ => has_password_shape(value),
        };
        let clue =
            if is_tight || names_a_key(name) { Clue::Name(name) } else { Clue::Sentence(name) };
        if is_value {
            self.add_if_sure(value, is_named_secret(name, value), clue);
        }
    }

    /// An override has its name on one line and its value on the next.
    fn prefab_override(&mut self, line: &'a str) {
        if let Some((name, value)) = self.overridden.zip(line.strip_prefix("value: ")) {
            self.add_held(name, value.trim_matches(['\'', '"']));
        }
        self.overridden = line.strip_prefix("propertyPath: ");
    }
}

/// The parameters for credentials that the text itself declares.
fn secret_parameters(text: &str) -> HashMap<Slot<'_>, &str> {
    const TYPE: &str = "string ";
    let declared = memmem::find_iter(text.as_bytes(), TYPE).filter_map(|at| {
        let name = first_run(&text[at + TYPE.len()..], is_name_character);
        let is_secret = names_a_password(name) || names_a_key(name);
        Some((is_secret.then(|| context::slot(&text[..at]))??, name))
    });
    declared.collect()
}

fn first_run(text: &str, is_part: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|it| !is_part(it)).unwrap_or(text.len())]
}

fn is_token_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-' | '.' | '/')
}

/// Neither a GUID, nor a long name with a number in it.
fn is_key_without_name(value: &str) -> bool {
    let is_guid = value.len() >= 32 && value.chars().all(|it| it.is_ascii_hexdigit() || it == '-');
    let numbers = value.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty());
    value.len() >= SHORTEST_KEY && !is_guid && numbers.count() >= 3 && is_random(value)
}

/// Such as the `+name+` of `"a"+name+"b"`.
fn is_between_strings(piece: &str) -> bool {
    piece.starts_with(['+', ',', ')', ']', ';', ':']) && piece.ends_with(['+', ',', '(', '[', ':'])
}

/// An expression or a template, where a value could stand.
fn is_code(value: &str) -> bool {
    let is_name =
        |it: &str| it.starts_with(char::is_alphabetic) && it.chars().all(is_name_character);
    value.starts_with(['{', '[', '<', '=', '>'])
        || value.ends_with([',', ')', ']', '>'])
        || value.ends_with('(')
        || value.starts_with('(')
        || value.contains("()")
        || value.contains('.') && value.split('.').all(is_name) && !is_random(value)
}

/// A statement, where a connection string would have several settings.
fn is_assignment(piece: &str) -> bool {
    !piece.contains("://") && piece.matches('=').count() < 2
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filler(length: usize) -> String {
        "N0tR3aLm4dEuP7".chars().cycle().take(length).collect()
    }

    /// The surest clue that covers `secret`, which stands in for the `§` of `text`.
    fn clue(text: &str, secret: &str) -> Option<String> {
        let start = text.find('§').unwrap();
        let (text, place) = (text.replace('§', secret), Span::from(start..start + secret.len()));
        let covering = scan(&text).into_iter().filter(|it| it.span.contains(place));
        covering.map(|it| it.clue).min().map(|it| format!("{it:?}"))
    }

    #[test]
    fn a_secret_is_found_wherever_it_is_written() {
        let (long, short) = (&*filler(40), &*filler(12));
        for (secret, text, expected) in [
            (long, "// was ghp_§.", "Form"),
            (long, "Send(\"Bearer sk-§\");", "Form"),
            (long, "-----BEGIN RSA PRIVATE KEY-----\r\n§\r\n-----END RSA PRIVATE KEY-----", "Form"),
            (long, "Send(\"Bearer §\");", "Place"),
            (long, "Send(\"Bearer \" + \"§\");", "Place"),
            ("Ym90OmJvdHM=", "Set(\"Authorization\", \"Basic §\");", "Place"),
            (short, "Open(\"Server=db;Password=§;\");", "Place"),
            ("Zq81!xyzw", "auth.SignInAsync(\"bot\", \"§\");", "Place"),
            (long, "Set(\"Authorization\", \"Token §\");", "Name"),
            (long, "Set(\"x-api-key\",\n  \"§\");", "Name"),
            (long, "headers[\"X-SecretKey\"] = \"§\";", "Name"),
            (long, "Get(\"https://a.invalid/?api_key=§&page=1\");", "Name"),
            (long, "  m_ApiKey: §", "Name"),
            (short, "form.AddField(\"password\", \"§\");", "Name"),
            (short, "const string Password =\n    @\"§\";", "Name"),
            (short, "string password = \"(§)\";", "Name"),
            (short, "string Password { get; } = \"§\";", "Name"),
            (short, "if (password == \"§\") Open();", "Name"),
            (short, "Open(host, password: \"§\");", "Name"),
            (short, r#"Post("{\"password\":\"§\"}");"#, "Name"),
            (short, r#"Post(@"{""password"": ""§""}");"#, "Name"),
            (short, "Open(\"§\", F(1, 2)); void Open(string password, int a) {}", "Name"),
            (short, "// The admin's password is § for now", "Sentence"),
            (long, "Connect(\"§\");", "Doubtful"),
            (long, "// §", "Doubtful"),
            (short, "var url = \"mongodb://admin:§@localhost/db\";", "Doubtful"),
            (short, "{ \"client_secret\": \"§\" }", "Doubtful"),
            (short, "  keystorePass: §", "Doubtful"),
            ("swordfish", "new NetworkCredential(\"bot\", \"§\")", "Doubtful"),
            ("swordfish", "  adminPassword: §", "Doubtful"),
            ("Hunter2000", "Mail.Open(host, \"§\");", "Doubtful"),
            ("Zq81!xyzw", "var word = \"§\";", "Doubtful"),
        ] {
            let found = clue(text, secret).unwrap_or_default();
            assert!(found.starts_with(expected), "{text}: {found}");
        }
    }

    #[test]
    fn ordinary_code_has_none() {
        for text in [
            "password = field.text;",
            "password = input1.text; Log(\"a\");",
            "new Account {\n Password = password\n};",
            "Open(password: typed, user);",
            "const string ScoreKey = \"HighScore\";",
            "Log(\"Wrong password\", \"Assets/Levels/Level01/Level01_Lighting2.asset\");",
            "Get(\"?password=\"+typed+\"&user=\"+name);",
            "Get($\"?password={typed}\");",
            "Set(\"Authorization\", \"Bearer \" + token);",
            "string shadowPass = \"ShadowCaster\";",
            "Load(\"0f3a9c1d5b7e4f60a2c8d9e1b3f5a7c9\");",
            "animator.Play(\"Attack01\"); Parse(\"#FF00AA11\");",
            "// Basic movement. The password is checked later.",
            "  m_Name: Enemy",
        ] {
            assert_eq!(scan(text), [], "{text}");
        }
    }
}
