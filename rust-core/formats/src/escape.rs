//! Text from code, a log or a model, made so that it stays text: it cannot mention anyone, run a
//! quick action, load an image, give a command to a CI runner or move a terminal's cursor.

use linesman_secrets::mask_secrets;

/// Invisible. Forges look for mentions and links after rendering, so an escape does not stop them.
const BREAK: char = '\u{200b}';
const FENCE: &str = "```";
const MAX_LINE_CHARACTERS: usize = 1000;

/// One line for a terminal or a CI log.
pub fn plain(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        if character != '\t' && is_terminal_command(character) {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    // GitHub's runner obeys `::` at the start of a line and `##[` anywhere, as Azure's does
    // `##vso[`. .NET's comparisons can skip an invisible character, so these get a space.
    if line.trim_start().starts_with("::") {
        line = line.replacen("::", ": :", 1);
    }
    line.replace("##[", "## [").replace("##vso[", "## vso[")
}

pub fn is_terminal_command(character: char) -> bool {
    let is_layout = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    character.is_control() || is_layout
}

/// One line of Markdown. What is between a pair of backticks stays code.
pub fn prose(text: &str) -> String {
    let line = shortened(&text.split_whitespace().collect::<Vec<_>>().join(" "));
    let (mut markdown, mut rest) = (String::new(), line.as_str());
    // The start of a line is where quick actions, headings and lists begin.
    markdown.extend(line.starts_with(['/', '#', '-', '+', '=']).then_some('\\'));
    while let Some((before, after)) = rest.split_once('`') {
        markdown += &escaped(before);
        // Two spans that touched would be read as one, with the backticks in between.
        match after.split_once('`').filter(|(it, next)| !it.is_empty() && !next.starts_with('`')) {
            Some((inside, next)) => (markdown, rest) = (format!("{markdown}`{inside}`"), next),
            None => (markdown, rest) = (markdown + "\\`", after),
        }
    }
    markdown + &escaped(rest)
}

/// A name or a path, as inline code.
pub fn code(text: &str) -> String {
    format!("`{}`", if text.is_empty() { " ".into() } else { shortened(text).replace('`', "'") })
}

/// A fenced block, with secrets masked. `label` is our own.
pub fn block(label: &str, text: &str) -> String {
    let lines: String = mask_secrets(text).lines().map(|line| block_line(line) + "\n").collect();
    format!("{FENCE}{label}\n{lines}{FENCE}\n")
}

/// A block for code that may be committed as it stands. None if it would have to be altered.
pub fn exact_block(label: &str, text: &str) -> Option<String> {
    let exact = format!("{FENCE}{label}\n{text}{FENCE}\n");
    (block(label, text) == exact).then_some(exact)
}

/// Older GitLabs find blocks with a pattern that longer fences confuse, so none is relied on.
fn block_line(line: &str) -> String {
    let line = shortened(line).replace(FENCE, &format!("`{BREAK}`{BREAK}`{BREAK}"));
    let is_action = line.strip_prefix('/').is_some_and(|it| it.starts_with(char::is_alphabetic));
    if is_action { format!(" {line}") } else { line }
}

fn escaped(text: &str) -> String {
    let mut markdown = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        let follows = |word: &str| {
            let start = before.len().checked_sub(word.len());
            start.and_then(|it| before.get(it..)).is_some_and(|it| it.eq_ignore_ascii_case(word))
        };
        let is_numbered = after.starts_with(|it: char| it.is_ascii_digit());
        let starts_reference = match character {
            '@' => true,
            '#' | '!' => is_numbered,
            '-' => is_numbered && follows("gh"),
            ':' => after.starts_with("//"),
            '.' => follows("www"),
            _ => false,
        };
        markdown.extend(r"\*_[]<>&~|$".contains(character).then_some('\\'));
        markdown.extend((starts_reference && character == '.').then_some(BREAK));
        markdown.push(character);
        markdown.extend((starts_reference && character != '.').then_some(BREAK));
    }
    markdown
}

fn shortened(line: &str) -> String {
    match line.char_indices().nth(MAX_LINE_CHARACTERS) {
        Some((cut, _)) => plain(&line[..cut]) + "…",
        None => plain(line),
    }
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    const PIECES: [&str; 20] = [
        "@all",
        "&#64;all",
        "`",
        "``",
        "```",
        "\\",
        "\n",
        "\r",
        " ",
        "/merge",
        "![a](b)",
        "<img>",
        "<!--",
        "https://a.b",
        "WWW.a.b",
        "#12",
        "::error::",
        "##[group]",
        "~~~",
        "[a]: b",
    ];

    fn hostile_texts() -> impl Iterator<Item = String> {
        let pairs = PIECES.iter().flat_map(|a| PIECES.map(|b| [*a, b].concat()));
        pairs.flat_map(|pair| PIECES.map(|last| format!("{pair}{last}")))
    }

    #[track_caller]
    fn assert_inert(markdown: &str) {
        for line in markdown.split(['\n', '\r']) {
            assert!(!line.starts_with("/merge") && !line.contains("##["), "{markdown}");
            assert!(!line.trim_start().starts_with("::"), "{markdown}");
        }
        let (mut outside_code, mut is_in_block) = (String::new(), false);
        for event in Parser::new_ext(markdown, Options::all()) {
            match event {
                Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                    is_in_block ^= true
                }
                Event::Text(text) if !is_in_block => outside_code += &text,
                Event::Text(_) | Event::Code(_) | Event::Start(Tag::Paragraph) | Event::End(_) => {
                    outside_code += " ";
                }
                other => panic!("{other:?} in {markdown}"),
            }
        }
        for live in ["@all", "://", "WWW.", "#12"] {
            assert!(!outside_code.contains(live), "{markdown}");
        }
        assert!(outside_code.trim_end().ends_with("End"), "{markdown}");
    }

    #[test]
    fn no_mixture_of_markup_comes_to_life() {
        for text in hostile_texts() {
            assert_inert(&format!("{} {} {0} End", prose(&text), code(&text)));
            assert_inert(&format!("{}\nEnd", block("text", &text)));
        }
    }

    #[test]
    fn ordinary_sentences_keep_their_look() {
        let sentence = "`Find<Player>()` searches the scene (on every frame). Use C#, not `a[0]`!";
        assert_eq!(prose(sentence), sentence);
        assert_eq!(prose("a List<T>\n  of 敌人"), r"a List\<T\> of 敌人");
    }

    #[test]
    fn code_to_commit_is_exact_or_withheld() {
        assert_eq!(exact_block("x", "\t// @a\n").unwrap(), "```x\n\t// @a\n```\n");
        for altered in ["/close\n", "a ``` b\n", "##[error]\n", "password = \"hunter2ab34\";\n"] {
            assert_eq!(exact_block("x", altered), None, "{altered}");
        }
    }
}
