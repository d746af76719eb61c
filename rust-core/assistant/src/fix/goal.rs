//! From a request's target to what must be achieved, and where to look.

use linesman_explain::ProjectIndex;
use linesman_review::on_workers;
use linesman_schema::protocol::ReviewRequest;
use linesman_schema::{
    Error, ErrorCode, ExplainRequest, Finding, FindingSource, FixRequest, FixTarget, NamedText,
    RelatedTest, Result,
};
use serde::{Deserialize, Serialize};

use super::clue::{Clue, MAX_LISTED, Spot};
use super::editable::{Bar, bar, normal};
use super::{Setting, recheck, sources};
use crate::code::cut_short;
use crate::review::reported_finding;

const LONGEST_DESCRIPTION: usize = 4_000;
const SYNTAX_RULE: &str = "syntax-error";

#[derive(Serialize, Deserialize)]
pub(super) struct Goal {
    pub aim: Aim,
    /// What is wrong. A run of Unity replaces those that were known before it.
    pub clues: Vec<Clue>,
    /// Where the model starts to read, after the clues' own places.
    pub spots: Vec<Spot>,
    /// Those that a patch is likely to touch. Their tests are run before the first attempt.
    pub scripts: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Aim {
    Finding {
        finding: Box<Finding>,
        /// False for a model's finding, and for one that only a comparison shows.
        can_recheck: bool,
    },
    Test(TargetTest),
    Compile,
    Change {
        path: String,
        description: String,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) struct TargetTest {
    /// In full. Without arguments it stands for all of its cases.
    pub name: String,
    /// The test's method or, for a case with a name of its own, another in its fixture.
    pub method: RelatedTest,
}

impl TargetTest {
    pub(super) fn includes(&self, case: &str) -> bool {
        case == self.name || without_arguments(case) == self.name
    }
}

impl Goal {
    pub(super) fn find(
        request: &FixRequest,
        uses_unity: bool,
        index: &ProjectIndex,
        setting: &Setting<'_>,
    ) -> Result<Self> {
        let editable = |path: &str| match bar(path, request.allow_test_edits, index, setting) {
            None => Ok(path.to_owned()),
            Some(Bar::Test) => Err(bad(format!("{path} holds tests, which a patch may not edit."))
                .with_hint("Allow it with --allow-test-edits.")),
            Some(Bar::Foreign) => Err(bad(format!(
                "{path} is not one of the project's own scripts, or is never sent to a model."
            ))),
        };
        let (aim, clues, spots) = match &request.target {
            FixTarget::Finding { .. }
            | FixTarget::FindingAt { .. }
            | FixTarget::Fingerprint { .. } => {
                let finding = Box::new(finding(&request.target, index, setting)?);
                let clue = Clue::of_finding(&finding, &setting.privacy);
                if clue.spots.iter().all(|(path, _)| editable(path).is_err()) {
                    editable(&finding.path)?;
                }
                let can_recheck = can_recheck(&finding);
                (Aim::Finding { finding, can_recheck }, vec![clue], Vec::new())
            }
            FixTarget::Change { path, description } => {
                let (path, description) = (editable(&normal(path, setting))?, description.trim());
                if description.is_empty() || description.chars().count() > LONGEST_DESCRIPTION {
                    let limit = LONGEST_DESCRIPTION;
                    return Err(bad(format!("Describe the change in 1 to {limit} characters.")));
                }
                let spots = sources::mentions(&path, description, index);
                (Aim::Change { path, description: description.to_owned() }, Vec::new(), spots)
            }
            FixTarget::Test { name, failure } => {
                let test = test(name.trim(), index)?;
                let spot = (test.method.path.clone(), test.method.line);
                let clues = failure.iter().map(|text| told_failure(text, index)).collect();
                (Aim::Test(test), clues, vec![spot])
            }
            FixTarget::CompileErrors { .. } if uses_unity => (Aim::Compile, Vec::new(), Vec::new()),
            FixTarget::CompileErrors { log } => {
                (Aim::Compile, known_errors(log.as_deref(), setting)?, Vec::new())
            }
        };
        let mut all: Vec<_> =
            clues.iter().flat_map(|it| &it.spots).chain(&spots).cloned().collect();
        if matches!(aim, Aim::Test(_)) {
            all.extend(on_workers(|| Ok(sources::used_from(&all, index)))?);
        }
        let scripts = all.into_iter().filter_map(|(path, _)| editable(&path).ok()).collect();
        Ok(Self { aim, clues, spots, scripts })
    }

    pub(super) fn title(&self) -> String {
        match &self.aim {
            Aim::Finding { finding, .. } => {
                format!("Fix {} at {}:{}", finding.rule, finding.path, finding.line)
            }
            Aim::Test(test) => format!("Make {} pass", test.name),
            Aim::Compile => "Make the project compile".to_owned(),
            Aim::Change { path, description } => {
                let first_line = description.lines().next().unwrap_or_default();
                format!("Change {path}: {}", cut_short(first_line, 100))
            }
        }
    }
}

fn finding(target: &FixTarget, index: &ProjectIndex, setting: &Setting<'_>) -> Result<Finding> {
    let found = match target {
        FixTarget::Finding { finding } if !can_recheck(finding) => Some((**finding).clone()),
        FixTarget::Finding { finding } => {
            let mut now = recheck::findings_like(finding, Vec::new(), setting)?.into_iter();
            now.find(|it| it.fingerprint == finding.fingerprint)
        }
        FixTarget::FindingAt { path, line } => {
            let path = normal(path, setting);
            let request = ReviewRequest { paths: vec![path.clone().into()], ..Default::default() };
            let mut found = recheck::review(request, setting)?.findings;
            found.retain(|it| it.path == path && (it.line..=it.end_line).contains(line));
            found.into_iter().min_by_key(|it| (it.line != *line, it.severity))
        }
        FixTarget::Fingerprint { fingerprint } => {
            let request = ReviewRequest { select: vec!["all".into()], ..Default::default() };
            match reported_finding(&index.open().root, fingerprint) {
                Some(finding) => Some(finding),
                None => {
                    let mut found = recheck::review(request, setting)?.findings.into_iter();
                    found.find(|it| it.fingerprint == *fingerprint)
                }
            }
        }
        _ => None,
    };
    found.ok_or_else(|| {
        Error::new(ErrorCode::NotFound, "The project has no such finding now.")
            .with_hint("Review it again. A model's finding is named by its fingerprint.")
    })
}

fn can_recheck(finding: &Finding) -> bool {
    finding.source == FindingSource::Rule
        && linesman_rules::find(&finding.rule).is_some_and(|rule| !rule.needs_change())
}

/// By its full name, or by an ending that no other test has.
fn test(name: &str, index: &ProjectIndex) -> Result<TargetTest> {
    let (tests, bare) = (index.tests()?, without_arguments(name));
    let (fixture, _) = bare.rsplit_once('.').unwrap_or_default();
    let exact = tests.iter().find(|it| it.name == bare);
    let endings: Vec<_> =
        tests.iter().filter(|it| it.name.ends_with(&format!(".{bare}"))).collect();
    let sibling =
        tests.iter().find(|it| it.name.rsplit_once('.').is_some_and(|it| it.0 == fixture));
    let (name, method) = match (exact, &endings[..], sibling) {
        (Some(method), ..) | (None, [], Some(method)) => (name.to_owned(), method),
        (None, &[method], _) => {
            (format!("{}{name}", &method.name[..method.name.len() - bare.len()]), method)
        }
        (None, [], None) => {
            return Err(Error::new(
                ErrorCode::NotFound,
                format!("The project has no test {name}."),
            ));
        }
        (None, [first, second, ..], _) => {
            return Err(bad(format!("{name} may be {} or {}.", first.name, second.name))
                .with_hint("Give the test's full name."));
        }
    };
    Ok(TargetTest { name, method: method.clone() })
}

/// `Game.Tests(1).Opens("a)")` is a case of `Game.Tests.Opens`.
fn without_arguments(name: &str) -> String {
    let Some((start, rest)) = name.split_once(['(', '<']) else { return name.to_owned() };
    let is_name = |it: &str| it.chars().all(|it| it.is_alphanumeric() || it == '_');
    let after_fixture = rest.match_indices([')', '>']).find_map(|(at, _)| {
        let method = rest[at + 1..].strip_prefix('.')?.split(['(', '<']).next()?;
        (is_name(method) && !method.is_empty()).then_some(method)
    });
    after_fixture.map_or_else(|| start.to_owned(), |method| format!("{start}.{method}"))
}

fn told_failure(text: &str, index: &ProjectIndex) -> Clue {
    let sources = linesman_reports::frames(text).filter_map(|frame| frame.source);
    let spots = sources.filter_map(|(path, line)| Some((index.script_ending(&path)?.into(), line)));
    Clue::new(text, spots)
}

/// Without Unity: those in the compiler's lines, or else the syntax errors.
fn known_errors(log: Option<&str>, setting: &Setting<'_>) -> Result<Vec<Clue>> {
    let mut clues: Vec<_> = if let Some(log) = log {
        let texts = vec![NamedText { name: "the log".into(), text: log.into() }];
        let project = Some(setting.root.to_owned());
        let request = ExplainRequest { texts, project, ..Default::default() };
        let read = linesman_explain::explain(&request, setting.cancel, &|_| ())?.explanation;
        read.compile_errors.iter().map(Clue::of_compile_error).collect()
    } else {
        let request = ReviewRequest { select: vec![SYNTAX_RULE.into()], ..Default::default() };
        let found = recheck::review(request, setting)?.findings;
        found.iter().map(|it| Clue::of_finding(it, &setting.privacy)).collect()
    };
    if clues.is_empty() {
        return Err(Error::new(ErrorCode::NotFound, "Without Unity, no compile error is known.")
            .with_hint("Give the compiler's lines or the Editor's log with --log."));
    }
    clues.truncate(MAX_LISTED);
    Ok(clues)
}

fn bad(message: String) -> Error {
    Error::new(ErrorCode::BadRequest, message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_is_known_by_its_method_whatever_its_arguments() {
        for case in [
            "Game.Doors.Opens",
            "Game.Doors.Opens(1.5f,\"a\")",
            "Game.Doors(2).Opens",
            "Game.Doors<Int32>((1, 2)).Opens<T>(\"x\")",
            "Game.Doors.Opens(\"f(x).y\")",
        ] {
            assert_eq!(without_arguments(case), "Game.Doors.Opens", "{case}");
        }
    }
}
