//! Short forms for the family's many one-line cases.

use linesman_schema::Severity;

use crate::Rule;
use crate::testing::{clean, flagged};

/// Statements, with variables of the usual types in scope.
pub(super) fn in_method(body: &str) -> String {
    format!(
        "State state; Transform target; int health;\nenum State {{ Idle, Run, Dead }}\n\
        void Act() {{ health++; }}\n\
        void M(int i, int n, float f, bool a, bool b, string s, int[] row, List<int> all)\n\
        {{\n{body}\n}}"
    )
}

#[track_caller]
pub(super) fn each_flagged(rule: &'static Rule, severity: Severity, bodies: &[&str]) {
    for body in bodies {
        for finding in flagged(rule, &in_method(body)) {
            assert_eq!(finding.severity, severity, "{body}");
        }
    }
}

#[track_caller]
pub(super) fn each_clean(rule: &'static Rule, bodies: &[&str]) {
    bodies.iter().for_each(|body| clean(rule, &in_method(body)));
}
