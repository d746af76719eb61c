//! `dotnet_diagnostic.UNT0008.severity` in an `.editorconfig`.

use linesman_schema::Severity;
use linesman_schema::protocol::RuleLevel;

use crate::{FileOptions, Rule};

/// Whether the property sets the severity of some rule, by one of its aliases.
pub fn is_severity_key(key: &str) -> bool {
    id_in(key).and_then(crate::find).is_some()
}

fn id_in(key: &str) -> Option<&str> {
    key.strip_prefix("dotnet_diagnostic.")?.strip_suffix(".severity")
}

impl FileOptions {
    /// The level that switches the rule on for this file, the highest if its aliases differ.
    /// A minor rule stays minor: a compiler's warning does not mean that the game goes wrong.
    pub fn level_of(&self, rule: &Rule) -> Option<RuleLevel> {
        // C#'s own style checks have other defaults than ours, so asking for them is not asking
        // for our rules.
        let unity_ids =
            rule.aliases.iter().filter(|it| !it.starts_with("IDE") && !it.starts_with("CS"));
        let levels = unity_ids.filter_map(|alias| self.level(alias));
        let level = levels.filter(|&it| it != RuleLevel::Off).min_by_key(|it| it.severity())?;
        Some(if rule.severity == Severity::Minor { RuleLevel::Minor } else { level })
    }

    /// For a rule whose level is set somewhere that outranks `.editorconfig`.
    pub fn forget_level_of(&mut self, rule: &Rule) {
        self.editorconfig.retain(|(key, _)| !id_in(key).is_some_and(|id| rule.is_named(id)));
    }

    pub(super) fn switches_off(&self, alias: &str) -> bool {
        self.level(alias) == Some(RuleLevel::Off)
    }

    fn level(&self, alias: &str) -> Option<RuleLevel> {
        let is_key = |key: &str| id_in(key).is_some_and(|id| id.eq_ignore_ascii_case(alias));
        let (_, value) = self.editorconfig.iter().find(|(key, _)| is_key(key))?;
        // The compiler allows a comment after the value.
        match value.split(['#', ';']).next()?.trim().to_lowercase().as_str() {
            "none" | "silent" => Some(RuleLevel::Off),
            "suggestion" => Some(RuleLevel::Minor),
            "warning" => Some(RuleLevel::Major),
            "error" => Some(RuleLevel::Blocker),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn level(rule: &str, severities: &[(&str, &str)]) -> Option<RuleLevel> {
        let property = |&(id, value): &(&str, &str)| {
            (format!("dotnet_diagnostic.{}.severity", id.to_lowercase()), value.to_owned())
        };
        let editorconfig = severities.iter().map(property).collect();
        let options = FileOptions { editorconfig, ..FileOptions::default() };
        options.level_of(crate::find(rule).unwrap())
    }

    #[test]
    fn the_highest_severity_of_a_rules_aliases_is_its_level() {
        let both = [("UNT0007", "suggestion"), ("UNT0023", "Error # since the crash")];
        assert_eq!(level("UNT0007", &both), Some(RuleLevel::Blocker));
        assert_eq!(level("UNT0007", &both[..1]), Some(RuleLevel::Minor));
        assert_eq!(level("UNT0008", &both), None);
        assert_eq!(level("UNT0008", &[("UNT0008", "default")]), None);
    }

    #[test]
    fn a_minor_rule_is_switched_on_and_stays_minor() {
        assert_eq!(level("UNT0021", &[("UNT0021", "error")]), Some(RuleLevel::Minor));
    }

    #[test]
    fn the_compilers_own_style_checks_switch_no_rule_on() {
        assert_eq!(level("IDE1006", &[("IDE1006", "warning")]), None);
    }
}
