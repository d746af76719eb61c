//! Why a test run failed: its reports and logs, read beside the project's code.

mod code;
mod compile;
mod diagnosis;
mod fixtures;
mod gather;
mod index;
mod inputs;
mod loops;
mod nulls;
mod owner;
mod related;
mod suspects;
mod verdict;

use std::time::Instant;

use linesman_review::{OpenProject, count, isolated, on_workers};
use linesman_rules::{Checker, FileOptions};
use linesman_schema::protocol::Progress;
use linesman_schema::{Cancel, Cause, ExplainRequest, Explanation, Result, RunOutcome, TraceStep};
use linesman_workspace::path_in_repository;

use crate::code::{Code, LazyCode};
use crate::gather::{Gathered, Group};
pub use crate::index::ProjectIndex;
pub use crate::related::related_tests;
use crate::suspects::Changes;

/// Only so many causes are looked up in the project.
const MAX_STUDIED: usize = 200;
const MAX_FINDINGS: usize = 5;

pub struct Explained {
    pub explanation: Explanation,
    /// The project, if there is one and something had to be looked up in it.
    pub open: Option<OpenProject>,
    /// The scripts of that project that hold tests.
    pub test_scripts: Vec<String>,
}

pub fn explain(
    request: &ExplainRequest,
    cancel: &Cancel,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Explained> {
    on_workers(|| {
        let (started, mut explanation) = (Instant::now(), Explanation::new(RunOutcome::Other, ""));
        progress(Progress::new("Reading results", 0, 0));
        let project = LazyCode::find(request, cancel)?;
        explanation.root = project.root().map(|root| root.to_string_lossy().into_owned());
        explanation.root_in_repository = project.root().map(path_in_repository).unwrap_or_default();
        let mut gathered = Gathered::new(&project, request.list_tests);
        let inputs = inputs::read(request, cancel, &mut gathered, &mut explanation)?;
        let mut groups = gathered.finish(&mut explanation);
        let tests = count(explanation.counts.total as usize, "test");
        record(&mut explanation, "read", tests, started);

        let started = Instant::now();
        progress(Progress::new("Explaining", 0, 0));
        compile::describe(&mut explanation.compile_errors, &project);
        if let Some(code) = groups.first().and_then(|_| project.get()) {
            study(&mut groups, code, request, cancel, &mut explanation.notes)?;
        }
        explanation.causes = groups.into_iter().map(|group| group.cause).collect();
        for failure in &mut explanation.failures {
            failure.explanation.clone_from(&explanation.causes[failure.cause as usize].explanation);
        }
        verdict::decide(&inputs, &mut explanation);
        let causes = count(explanation.causes.len(), "cause");
        record(&mut explanation, "explain", causes, started);

        let code = project.into_loaded()?;
        let test_scripts = code.iter().flat_map(Code::test_scripts).collect();
        Ok(Explained { explanation, open: code.map(|code| code.open), test_scripts })
    })
}

fn record(explanation: &mut Explanation, step: &str, detail: String, started: Instant) {
    let ms = started.elapsed().as_millis() as u32;
    explanation.trace.push(TraceStep { step: step.to_owned(), detail, ms });
}

fn study(
    groups: &mut [Group],
    code: &Code,
    request: &ExplainRequest,
    cancel: &Cancel,
    notes: &mut Vec<String>,
) -> Result<()> {
    let (cx, changes) = (&code.open.project.analyzer(), Changes::new(code, request, cancel));
    let checker = Checker::new(code.open.default_rules()?);
    for group in groups.iter_mut().take(MAX_STUDIED) {
        cancel.check()?;
        let studied = isolated("a failure", || {
            nulls::refine(group, cx, code);
            loops::refine(&mut group.cause, cx, code);
            suspects::name(group, cx, code, &changes);
            group.cause.snippet =
                group.cause.place.as_ref().and_then(|it| code.snippet(&it.path, it.line));
            add_findings(&mut group.cause, code, &checker);
        });
        notes.extend(studied.err().map(|reason| format!("A cause was not looked up: {reason}.")));
    }
    if groups.len() > MAX_STUDIED {
        notes.push(format!("Only the first {MAX_STUDIED} causes were looked up in the project."));
    }
    let mut places = groups.iter().filter_map(|group| group.cause.place.as_ref()).peekable();
    if places.peek().is_some() && places.all(|place| code.file(&place.path).is_none()) {
        notes.push("The project has none of the scripts named here. Is it the right one?".into());
    }
    Ok(())
}

fn add_findings(cause: &mut Cause, code: &Code, checker: &Checker) {
    let suspects = cause.suspects.iter().map(|suspect| &suspect.place);
    let places: Vec<_> = cause.place.iter().chain(suspects).collect();
    let mut files: Vec<_> = places.iter().filter_map(|place| code.file(&place.path)).collect();
    files.sort_by_key(|file| file.0);
    files.dedup();
    let check =
        |file| checker.check(&code.open.project, None, file, &FileOptions::default()).findings;
    let mut findings: Vec<_> = files.into_iter().flat_map(check).collect();
    findings.retain(|finding| {
        let mut in_file = places.iter().filter(|place| place.path == finding.path);
        in_file.any(|place| place.symbol == finding.symbol || place.line == finding.line)
    });
    findings.sort_by_key(|finding| finding.severity);
    findings.truncate(MAX_FINDINGS);
    cause.findings = findings;
}
