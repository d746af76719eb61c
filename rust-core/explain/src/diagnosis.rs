//! What a failure's message alone says about its cause.

use linesman_reports::{Case, TestMode, cut_short};
use linesman_schema::{CauseKind, TestFailure};

const TITLE_BYTES: usize = 200;
/// Rounding makes no greater relative difference than this.
const ROUNDING: f64 = 1e-5;

pub(crate) struct Diagnosis {
    pub kind: CauseKind,
    pub title: String,
    pub explanation: String,
}

/// Words of a message, and what they mean. The first that matches counts.
const KNOWN: &[(&str, CauseKind, &str)] = &[
    (
        "has been destroyed but you are still trying to access it",
        CauseKind::DestroyedObject,
        "The object was destroyed, but something still uses it: usually a static field, a singleton or an \
         event subscription, perhaps left by an earlier test or scene. Clear it or unsubscribe in `OnDestroy`.",
    ),
    (
        "UnassignedReferenceException",
        CauseKind::NullReference,
        "That serialized field has no value. Only the Inspector or code gives it one, and `AddComponent` does not.",
    ),
    (
        "MissingComponentException",
        CauseKind::NullReference,
        "The GameObject lacks a component that this code uses. Add it first, or declare `[RequireComponent]`.",
    ),
    ("NullReferenceException", CauseKind::NullReference, "Something on this line is null."),
    (
        "MissingReferenceException",
        CauseKind::DestroyedObject,
        "The object that this reference pointed to no longer exists. Assign it again.",
    ),
    (
        "Collection was modified",
        CauseKind::CollectionModified,
        "The collection was changed during its own `foreach`, by the loop's body or by something that it \
         calls, such as an event handler. Loop over a copy, or make the changes afterwards.",
    ),
    (
        "KeyNotFoundException",
        CauseKind::Exception,
        "The dictionary has no such key. Add it first, or use `TryGetValue`.",
    ),
    (
        "ArgumentNullException",
        CauseKind::Exception,
        "A caller passed null for the parameter that the message names.",
    ),
    (
        "OutOfRangeException",
        CauseKind::Exception,
        "An index or argument is outside its range. Check for an empty collection, and for `<=` where `<` is meant.",
    ),
    ("DivideByZeroException", CauseKind::Exception, "An integer was divided by zero."),
    (
        "StackOverflowException",
        CauseKind::Exception,
        "A method or property calls itself without end.",
    ),
    (
        "has not been assigned or constructed",
        CauseKind::Exception,
        "A job was scheduled with a native container that was never allocated.",
    ),
    (
        "Jobs can only create Temp memory",
        CauseKind::Exception,
        "Inside a job, allocate with `Allocator.Temp` only.",
    ),
    (
        "Destroy may not be called from edit mode",
        CauseKind::UnhandledLog,
        "`Destroy` works only while the game is playing. Run this in PlayMode, or use `DestroyImmediate` outside play.",
    ),
];

pub(crate) fn diagnose(case: &Case, failure: &TestFailure) -> Diagnosis {
    let (phase, message) = split_phase(failure.message.trim());
    let (kind, headline, explanation) = classify(case, failure, message);
    let title =
        cut_short(headline.lines().next().unwrap_or("Failed with no message").trim(), TITLE_BYTES);
    let phase = match phase {
        Some("OneTimeSetUp") => "The fixture's one-time set-up failed, so its tests never ran. ",
        Some("SetUp") => "The fixture's set-up failed, so the test's body never ran. ",
        Some(_) => "The fixture's tear-down failed, so the test's body is not the place to look. ",
        None => "",
    };
    let source = match &failure.product_frame_in_output {
        Some(_) => {
            " The stack trace has no product code: this place comes from the message or the test's output."
        }
        None => "",
    };
    Diagnosis { kind, title, explanation: [phase, &explanation, source].concat() }
}

/// What a test logged, from its first exception or error on. Plain `Debug.Log` calls have stack
/// traces too, and show nothing about a failure.
pub(crate) fn logged_text(output: &str) -> &str {
    let marks = ["Exception: ", "Exception : ", "Debug:LogError", "Debug:LogAssertion"];
    marks.iter().filter_map(|mark| output.find(mark)).min().map_or("", |start| &output[start..])
}

fn split_phase(message: &str) -> (Option<&'static str>, &str) {
    let split =
        ["OneTimeSetUp", "OneTimeTearDown", "SetUp", "TearDown"].into_iter().find_map(|phase| {
            let rest = message.strip_prefix(phase)?.trim_start().strip_prefix(':')?;
            Some((Some(phase), rest.trim_start()))
        });
    split.unwrap_or((None, message))
}

fn classify(case: &Case, failure: &TestFailure, message: &str) -> (CauseKind, String, String) {
    let plain =
        |kind, title: &str, explanation: &str| (kind, title.to_owned(), explanation.to_owned());
    let is_timeout =
        |text: &str| ["Timeout value", "exceeds maximum of"].iter().any(|it| text.contains(it));
    if case.label == "Invalid" {
        let explanation = "The test never ran, because its signature, attributes or arguments are not valid. The fault is in the test.";
        return plain(CauseKind::InvalidTest, message, explanation);
    }
    if let Some(title) = [message, &case.label].into_iter().find(|it| is_timeout(it)) {
        let explanation =
            "The test ran out of time. Look for a wait or a loop whose condition never comes true.";
        return plain(CauseKind::Timeout, title, explanation);
    }
    if case.label == "Cancelled" {
        let explanation =
            "The run was interrupted, by the user or by a reload of the scripts. Run it again.";
        return plain(CauseKind::Cancelled, message, explanation);
    }
    if message.starts_with("Expected log did not appear") {
        let explanation = "The test expects this message with `LogAssert.Expect`. The code did not get that far, \
            or it logs other words or at another level.";
        return plain(CauseKind::MissingLog, message, explanation);
    }
    if let Some(logged) = message.strip_prefix("Unhandled log message: '") {
        return unhandled_log(
            case,
            failure,
            logged.rsplit_once("'. Use ").map_or(logged, |it| it.0),
        );
    }
    let exception = message.split([':', '\n']).next().map(str::trim);
    let exception = exception
        .filter(|it| !it.contains(' ') && (it.ends_with("Exception") || case.label == "Error"));
    if let Some(name) = exception.filter(|it| !it.is_empty()) {
        let title = message[name.rfind('.').map_or(0, |dot| dot + 1)..].replacen(" : ", ": ", 1);
        let thrower = match (&failure.product_frame, &failure.test_frame) {
            (Some(place), _) => format!("Nothing caught this exception. The last product code that it passed is `{}`.", place.symbol),
            (None, Some(_)) => "Nothing caught this exception, which came from the test's own code or a library that it calls.".into(),
            (None, None) => "Nothing caught this exception, and its stack trace names no line of the project.".into(),
        };
        let (kind, explanation) = known(case, message).unwrap_or((CauseKind::Exception, thrower));
        return (kind, title, explanation);
    }
    if case.name.is_empty() {
        let (kind, explanation) = known(case, message)
            .unwrap_or((CauseKind::UnhandledLog, "The code logged this as an error.".into()));
        return (kind, message.to_owned(), explanation);
    }
    assertion(message, failure)
}

fn known(case: &Case, message: &str) -> Option<(CauseKind, String)> {
    let first_line = message.lines().next()?;
    let &(_, kind, explanation) = KNOWN.iter().find(|(words, ..)| first_line.contains(words))?;
    let in_tests = match case.mode {
        _ if case.name.is_empty() || !first_line.contains("NullReferenceException") => "",
        Some(TestMode::Play) => {
            " Objects that a test makes have no Inspector values, and `Start` runs only on the next frame."
        }
        _ => {
            " Objects that a test makes have no Inspector values, and in EditMode `Awake` and `Start` do not run."
        }
    };
    Some((kind, [explanation, in_tests].concat()))
}

fn unhandled_log(case: &Case, failure: &TestFailure, logged: &str) -> (CauseKind, String, String) {
    let general = "Unity fails a test on any logged error or exception. Fix what logs it. Declare it with \
        `LogAssert.Expect` only if the test is meant to provoke it.";
    let (kind, mut explanation) =
        known(case, logged).unwrap_or((CauseKind::UnhandledLog, general.into()));
    if case.trace.contains("AddComponent") && case.trace.contains("Awake") {
        explanation += " On an active object `AddComponent` runs `Awake` at once, before the test can add anything else.";
    } else if failure.test_frame.is_none() && failure.product_frame.is_some() {
        explanation += " No test code is on the stack, so it came from a callback such as `Update`, perhaps on an object left by another test.";
    }
    (kind, format!("Logged {logged}"), explanation)
}

fn assertion(message: &str, failure: &TestFailure) -> (CauseKind, String, String) {
    let value =
        |label| message.lines().find_map(|line| Some(line.trim().strip_prefix(label)?.trim()));
    let explanation = "The assertion failed after the code under test had returned, so the stack trace cannot name it.";
    let explanation = if failure.product_frame.is_some() {
        "An assertion failed inside this call."
    } else {
        explanation
    };
    let (Some(expected), Some(actual)) = (value("Expected:"), value("But was:")) else {
        return match failure.test_frame.is_some() || message.contains("Expected") {
            true => (CauseKind::Assertion, message.to_owned(), explanation.into()),
            false => {
                (CauseKind::Other, message.to_owned(), "The test failed, and names no line.".into())
            }
        };
    };
    let title = format!("Expected {}, but was {}", cut_short(expected, 80), cut_short(actual, 80));
    if differ_by_rounding(expected, actual) {
        let explanation = "The values differ only by rounding, and the assertion compares them exactly. Give it a \
            tolerance: `Is.EqualTo(expected).Within(1e-4)`, or `.Using(Vector3EqualityComparer.Instance)` for vectors.";
        return (CauseKind::FloatComparison, title, explanation.into());
    }
    (CauseKind::Assertion, title, explanation.into())
}

fn differ_by_rounding(expected: &str, actual: &str) -> bool {
    let number = |text: &str| text.strip_suffix(['f', 'd'])?.replace(',', ".").parse::<f64>().ok();
    if let (Some(expected), Some(actual)) =
        (number(expected).or_else(|| expected.parse().ok()), number(actual))
    {
        return (expected - actual).abs() <= ROUNDING * expected.abs().max(0.1);
    }
    // Vectors and colours print with a few decimals, so two that differ may read the same.
    let unsigned = |text: &str| text.replace("-0.00,", "0.00,").replace("-0.00)", "0.00)");
    let is_vector = expected.trim_start_matches(['<', 'R', 'G', 'B', 'A']).starts_with('(')
        && expected.contains('.');
    is_vector && unsigned(expected) == unsigned(actual)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_tiny_difference_is_put_down_to_rounding() {
        for (expected, actual) in [
            ("0.3f", "0.300000012f"),
            ("1", "0,99999994f"),
            ("0.0d", "1E-08d"),
            ("(0.30, 0.00)", "(0.30, -0.00)"),
        ] {
            assert!(differ_by_rounding(expected, actual), "{expected}");
        }
        for (expected, actual) in [
            ("0.3f", "0.31f"),
            ("1000000", "1000001"),
            ("1.0f +/- 1E-09f", "1.0000001f"),
            ("(1.00, 0.00)", "(2.00, 0.00)"),
        ] {
            assert!(!differ_by_rounding(expected, actual), "{expected}");
        }
    }
}
