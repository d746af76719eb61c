//! Counts tests as they stream past, and groups the failures by cause, within a fixed memory.

use std::cmp::Reverse;
use std::collections::HashMap;

use linesman_reports::{Case, LoggedError, TestMode, cut_short, redact};
use linesman_review::count;
use linesman_schema::{
    Cause, CauseKind, Explanation, FrameOwner, Place, StackFrame, TestCounts, TestFailure,
    TestResult, TestStatus,
};

use crate::code::LazyCode;
use crate::diagnosis::{Diagnosis, diagnose, logged_text};
use crate::owner::{first_place, stack};

const MAX_CAUSES: usize = 500;
const MAX_FRAMES: usize = 16;
const NAMED_TESTS: usize = 10;
const MESSAGE_BYTES: usize = 2000;
const FAILURES_BYTES: usize = 40 << 20;
/// A listed failure's own fields, places and explanation.
const FAILURE_OVERHEAD: usize = 900;
const TESTS_BYTES: usize = 16 << 20;

/// A cause, and what is known of its first test.
pub(crate) struct Group {
    pub cause: Cause,
    pub class: String,
    pub method: String,
    pub mode: Option<TestMode>,
    /// How often a log has it.
    logged: u32,
}

#[derive(Default, PartialEq, Eq, Hash)]
struct Key {
    wording: String,
    place: Option<Place>,
}

pub(crate) struct Gathered<'a> {
    project: &'a LazyCode<'a>,
    lists_tests: bool,
    counts: TestCounts,
    groups: Vec<Group>,
    keys: HashMap<Key, usize>,
    failures: Vec<TestFailure>,
    tests: Vec<TestResult>,
    failures_bytes: usize,
    tests_bytes: usize,
}

impl<'a> Gathered<'a> {
    pub(crate) fn new(project: &'a LazyCode<'a>, lists_tests: bool) -> Self {
        let (counts, groups, keys, failures, tests) = Default::default();
        Self {
            project,
            lists_tests,
            counts,
            groups,
            keys,
            failures,
            tests,
            failures_bytes: 0,
            tests_bytes: 0,
        }
    }

    pub(crate) fn add(&mut self, case: Case) {
        if !case.is_suite {
            self.count(&case);
        }
        if case.status != TestStatus::Failed {
            return;
        }
        let (index, mut failure) = self.group(&case);
        let cause = &mut self.groups[index].cause;
        cause.test_count += u32::from(!case.is_suite);
        if cause.tests.len() < NAMED_TESTS {
            cause.tests.push(cut_short(&failure.name, 400));
        }
        if !case.is_suite && self.failures_bytes < FAILURES_BYTES {
            failure.message.shrink_to_fit();
            self.failures_bytes += FAILURE_OVERHEAD + failure.name.len() + failure.message.len();
            self.failures.push(failure);
        }
    }

    pub(crate) fn add_logged(&mut self, LoggedError { message, trace, count }: LoggedError) {
        let (index, _) = self.group(&Case::logged(message, trace));
        self.groups[index].logged = self.groups[index].logged.saturating_add(count);
    }

    fn count(&mut self, case: &Case) {
        self.counts.total += 1;
        *match case.status {
            TestStatus::Passed => &mut self.counts.passed,
            TestStatus::Failed => &mut self.counts.failed,
            TestStatus::Skipped => &mut self.counts.skipped,
            TestStatus::Inconclusive => &mut self.counts.inconclusive,
        } += 1;
        if self.lists_tests && self.tests_bytes < TESTS_BYTES {
            self.tests_bytes += size_of::<TestResult>() + case.name.len();
            self.tests.push(TestResult {
                name: redact(&case.name),
                status: case.status,
                duration_ms: case.duration_ms,
                flaky: false,
            });
        }
    }

    fn group(&mut self, case: &Case) -> (usize, TestFailure) {
        let frames_in = |text: &str| stack(text, &case.class, self.project.get());
        let product_in = |text| first_place(&frames_in(text), FrameOwner::Product);
        let frames = frames_in(&case.trace);
        let product_frame = first_place(&frames, FrameOwner::Product);
        let elsewhere =
            || product_in(&case.message).or_else(|| product_in(logged_text(&case.output)));
        let failure = TestFailure {
            name: redact(&case.name),
            message: cut_short(redact(&case.message).trim_end(), MESSAGE_BYTES),
            product_frame_in_output: product_frame.is_none().then(elsewhere).flatten(),
            product_frame,
            test_frame: first_place(&frames, FrameOwner::Test),
            explanation: String::new(),
            cause: 0,
            flaky: false,
        };
        let diagnosis = diagnose(case, &failure);
        let key = key_of(case, &failure, &diagnosis);
        let is_full = self.groups.len() >= MAX_CAUSES && !self.keys.contains_key(&key);
        let index =
            *self.keys.entry(if is_full { Key::default() } else { key }).or_insert_with(|| {
                self.groups.push(if is_full {
                    Group::rest()
                } else {
                    Group::new(case, &failure, diagnosis, frames)
                });
                self.groups.len() - 1
            });
        (index, TestFailure { cause: index as u32, ..failure })
    }

    /// Gives the groups in the order that the failures now refer to.
    pub(crate) fn finish(mut self, explanation: &mut Explanation) -> Vec<Group> {
        let mut groups: Vec<_> = self.groups.into_iter().enumerate().collect();
        groups.sort_by_key(|(index, it)| {
            (*index == MAX_CAUSES, Reverse((it.cause.test_count, it.logged)))
        });
        let moved: HashMap<_, _> =
            groups.iter().zip(0..).map(|((old, _), new)| (*old as u32, new)).collect();
        self.failures.iter_mut().for_each(|failure| failure.cause = moved[&failure.cause]);
        if self.failures.len() < self.counts.failed as usize {
            let listed = count(self.failures.len(), "failure");
            explanation.notes.push(format!(
                "Only the first {listed} are listed. The counts and causes cover all."
            ));
        }
        if self.lists_tests && self.tests.len() < self.counts.total as usize {
            explanation
                .notes
                .push(format!("Only the first {} are listed.", count(self.tests.len(), "test")));
        }
        (explanation.counts, explanation.failures, explanation.tests) =
            (self.counts, self.failures, self.tests);
        for (_, group) in groups.iter_mut().filter(|(_, group)| group.logged > 1) {
            group.cause.explanation += &format!(" It was logged {} times.", group.logged);
        }
        groups.into_iter().map(|(_, group)| group).collect()
    }
}

/// The cases of one assertion differ in their values, and one exception in its numbers.
fn key_of(case: &Case, failure: &TestFailure, diagnosis: &Diagnosis) -> Key {
    let product = failure.product_frame.as_ref().or(failure.product_frame_in_output.as_ref());
    let place = product.or(failure.test_frame.as_ref()).cloned();
    let wording = match diagnosis.kind {
        CauseKind::Assertion | CauseKind::FloatComparison if place.is_some() => String::new(),
        CauseKind::Assertion
        | CauseKind::FloatComparison
        | CauseKind::Timeout
        | CauseKind::Other => {
            format!("{}.{}", case.class, case.method)
        }
        _ => diagnosis.title.replace(|it: char| it.is_ascii_digit(), ""),
    };
    Key { wording: format!("{:?} {wording}", diagnosis.kind), place }
}

impl Group {
    fn new(
        case: &Case,
        failure: &TestFailure,
        diagnosis: Diagnosis,
        mut frames: Vec<StackFrame>,
    ) -> Self {
        // What lies below the user's last frame is the test runner's own.
        let last_own = frames.iter().rposition(|frame| frame.owner != FrameOwner::Library);
        frames.truncate(last_own.map_or(MAX_FRAMES, |last| MAX_FRAMES.min(last + 1)));
        frames.shrink_to_fit();
        let product_frame =
            failure.product_frame.clone().or_else(|| failure.product_frame_in_output.clone());
        let cause = Cause {
            message: failure.message.clone(),
            place: product_frame.clone().or_else(|| failure.test_frame.clone()),
            product_frame,
            test_frame: failure.test_frame.clone(),
            frames,
            ..bare_cause(diagnosis)
        };
        Self {
            cause,
            class: case.class.clone(),
            method: case.method.clone(),
            mode: case.mode,
            logged: 0,
        }
    }

    fn rest() -> Self {
        let explanation =
            format!("Only {MAX_CAUSES} causes are told apart. Fix some, and run again.");
        let cause = bare_cause(Diagnosis {
            kind: CauseKind::Other,
            title: "Other failures".into(),
            explanation,
        });
        Self { cause, class: String::new(), method: String::new(), mode: None, logged: 0 }
    }
}

fn bare_cause(Diagnosis { kind, title, explanation }: Diagnosis) -> Cause {
    Cause {
        kind,
        title,
        message: String::new(),
        explanation,
        test_count: 0,
        tests: Vec::new(),
        place: None,
        snippet: None,
        product_frame: None,
        test_frame: None,
        frames: Vec::new(),
        suspects: Vec::new(),
        findings: Vec::new(),
        advice: None,
    }
}
