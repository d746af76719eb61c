//! What the attributes of an element say, in either version of NUnit.

use std::collections::BTreeSet;

use linesman_schema::TestStatus;
use quick_xml::events::BytesStart;

use super::mend::unescaped;
use super::{Case, Damage};

const WANTED: [&str; 15] = [
    "name",
    "fullname",
    "classname",
    "methodname",
    "result",
    "label",
    "site",
    "success",
    "executed",
    "value",
    "duration",
    "total",
    "failed",
    "failures",
    "errors",
];

pub(super) struct Tag {
    pub name: String,
    attributes: Vec<(&'static str, String)>,
}

impl Tag {
    pub(super) fn read(start: &BytesStart<'_>, damage: &mut BTreeSet<Damage>) -> Self {
        let mut attributes = Vec::new();
        for attribute in start.attributes().with_checks(false) {
            let Ok(attribute) = attribute else {
                damage.insert(Damage::Markup);
                continue;
            };
            if let Some(key) = WANTED.into_iter().find(|&it| it == attribute.key.as_ref()) {
                let (value, is_well_formed) = unescaped(attribute.value.as_bytes());
                damage.extend((!is_well_formed).then_some(Damage::Unescaped));
                attributes.push((key, String::from_utf8_lossy(&value).into_owned()));
            }
        }
        Self { name: start.name().as_ref().to_owned(), attributes }
    }

    /// Empty if it is absent.
    pub(super) fn get(&self, key: &str) -> &str {
        self.attributes.iter().find(|(name, _)| *name == key).map_or("", |(_, value)| value)
    }

    pub(super) fn case(&self, damage: &mut BTreeSet<Damage>) -> Case {
        let is_suite = self.name == "test-suite";
        let either =
            |key, fallback| Some(self.get(key)).filter(|it| !it.is_empty()).unwrap_or(fallback);
        let name = either("fullname", self.get("name"));
        let bare_name = without_arguments(name);
        let split = bare_name.rsplit_once('.').filter(|_| !is_suite);
        let (class, method) = split.unwrap_or((&bare_name, ""));
        let status = self.status();
        if status.is_none() && !is_suite {
            damage.insert(Damage::Markup);
        }
        // The result of a root joins the status and the label, and NUnit 2 has only the one word.
        let detail = self.get("result").rsplit(':').next().unwrap_or_default();
        Case {
            name: name.to_owned(),
            class: without_arguments(either("classname", class)).replace('+', "."),
            method: either("methodname", method).to_owned(),
            status: status.unwrap_or(TestStatus::Inconclusive),
            label: either("label", detail).replace("NotRunnable", "Invalid"),
            message: String::new(),
            trace: String::new(),
            output: String::new(),
            mode: None,
            duration_ms: self.duration_ms(),
            is_suite,
        }
    }

    fn status(&self) -> Option<TestStatus> {
        Some(match self.get("result").split([':', '(']).next()? {
            "Passed" | "Success" | "Warning" => TestStatus::Passed,
            "Failed" | "Failure" | "Error" | "NotRunnable" | "Cancelled" => TestStatus::Failed,
            "Skipped" | "Ignored" => TestStatus::Skipped,
            "Inconclusive" => TestStatus::Inconclusive,
            _ if self.get("executed") == "False" => TestStatus::Skipped,
            _ if self.get("success") == "True" => TestStatus::Passed,
            _ if self.get("success") == "False" => TestStatus::Failed,
            _ => return None,
        })
    }

    pub(super) fn claims_failure(&self) -> bool {
        let is_positive = |key| self.get(key).parse::<u32>().is_ok_and(|count| count > 0);
        self.status() == Some(TestStatus::Failed)
            || ["failed", "failures", "errors"].into_iter().any(is_positive)
    }

    /// Unity writes it with the machine's own decimal separator.
    pub(super) fn duration_ms(&self) -> Option<u32> {
        let seconds: f64 = self.get("duration").replace(',', ".").parse().ok()?;
        Some((seconds * 1000.0).round() as u32)
    }
}

/// Arguments may hold dots, and brackets inside strings.
fn without_arguments(name: &str) -> String {
    let (mut depth, mut in_string, mut is_escaped) = (0_u32, false, false);
    let outside = name.chars().filter(|&character| {
        let was_outside = depth == 0;
        match character {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' if in_string => is_escaped = true,
            '"' => in_string = !in_string,
            '(' | '<' | '[' if !in_string => depth += 1,
            ')' | '>' | ']' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        was_outside && depth == 0
    });
    outside.collect()
}
