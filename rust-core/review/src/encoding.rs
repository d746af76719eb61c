//! Findings that rest on text whose encoding was guessed. A short text in a legacy encoding is easily
//! taken for another, and then a name looks misspelt, or a string unclosed.

use linesman_csharp::Script;
use linesman_schema::{Category, Finding, LineIndex, Span, decode};

use crate::account::Gap;
use crate::coverage::Inclusion;
use crate::loaded::Loaded;
use crate::outcome::Outcome;

const SYNTAX_RULE: &str = "syntax-error";

/// Turns each such finding into a gap that names the encoding.
pub(crate) fn withhold_guesses(side: &Loaded, outcome: &mut Outcome) {
    let Outcome { findings, account, .. } = outcome;
    findings.retain(|finding| {
        let guessed = |path| Some((path, guessed_encoding(side, path)?));
        let Some((path, encoding)) = sources(side, finding).into_iter().find_map(guessed) else {
            return true;
        };
        account.add_gap(path, Gap::GuessedEncoding(encoding.to_owned()));
        false
    });
}

/// The scripts whose text beyond ASCII the finding depends on.
fn sources<'a>(side: &'a Loaded, finding: &'a Finding) -> Vec<&'a str> {
    if finding.rule == SYNTAX_RULE {
        let is_doubtful = side.script(&finding.path).is_some_and(|it| breaks_at_text(it, finding));
        return Vec::from_iter(is_doubtful.then_some(finding.path.as_str()));
    }
    let names = quoted_names(&finding.message);
    if names.is_empty() || finding.category != Category::Correctness {
        return Vec::new();
    }
    let scripts = side.scripts().filter(|(_, it)| **it != Inclusion::Context).map(|(it, _)| it);
    let spelling =
        scripts.filter(|&it| names.iter().any(|name| side.text_of(Some(it)).contains(name)));
    // An asset may spell a name rightly, and the script that should declare it be misread.
    let involved = finding.evidence.iter().map(|it| it.path.as_str()).chain([&*finding.path]);
    involved.filter(|path| side.script_at(path).is_some()).chain(spelling).collect()
}

/// The names and strings beyond ASCII that a message is about. A quoted call is neither.
fn quoted_names(message: &str) -> Vec<&str> {
    let quoted = message.split('`').enumerate().flat_map(|(position, part)| match position % 2 {
        0 => part.split('"').skip(1).step_by(2).collect(),
        _ => Vec::from_iter((!part.contains('(')).then(|| part.trim_matches('"'))),
    });
    quoted.map(|it| it.trim_end_matches('…')).filter(|it| !it.is_ascii()).collect()
}

/// Whether a line that does not parse has such text outside its comments.
fn breaks_at_text(script: &Script, finding: &Finding) -> bool {
    let (text, index) = (script.text(), LineIndex::new(script.text()));
    let broken = script.syntax_errors().iter().map(|span| index.line_of(span.start));
    let mut lines = broken.chain(finding.line..=finding.end_line).filter_map(|it| index.line(it));
    lines.any(|line| {
        let is_code = |at| !script.comments().iter().any(|it| it.contains(Span::new(at, at + 1)));
        (line.start..line.end).any(|at| !text.as_bytes()[at as usize].is_ascii() && is_code(at))
    })
}

fn guessed_encoding(side: &Loaded, path: &str) -> Option<&'static str> {
    let bytes = side.source.read(path, side.source.info(path).ok()?.size).ok()?;
    Some(decode(&bytes).ok()?.encoding).filter(|it| it.is_guessed()).map(|it| it.name())
}
