use linesman_schema::{RuleInfo, Safety};

use super::{BOLD, DIM, GREEN, RED, severity_style};

/// One row a rule, under its category. `rules` come grouped that way.
pub(crate) fn rule_table(rules: &[RuleInfo]) -> String {
    let width = rules.iter().map(|rule| rule.id.len()).max().unwrap_or_default();
    let mut text = String::new();
    for category in rules.chunk_by(|a, b| a.category == b.category) {
        text += &format!("{BOLD}{}{BOLD:#}\n", category[0].category.as_str());
        for rule in category {
            let (style, severity) = (severity_style(rule.severity), rule.severity.as_str());
            text += &format!("  {:width$}  {style}{severity:7}{style:#}  {}", rule.id, rule.title);
            let traits = traits(rule).join(", ");
            text +=
                &if traits.is_empty() { "\n".into() } else { format!(" {DIM}({traits}){DIM:#}\n") };
        }
        text.push('\n');
    }
    text + "`linesman rules RULE` explains one.\n"
}

pub(crate) fn rule_pages(rules: &[RuleInfo]) -> String {
    rules.iter().map(rule_page).collect()
}

fn rule_page(rule: &RuleInfo) -> String {
    let RuleInfo { id, title, explanation, .. } = rule;
    let mut facts = vec![rule.category.as_str(), rule.severity.as_str()];
    facts.extend(traits(rule));
    let aliases = rule.aliases.iter().map(|alias| format!(", also {alias}"));
    let facts = facts.join(", ") + &aliases.collect::<String>();
    let scope = match rule.scope.as_str() {
        "" => String::new(),
        scope => format!("{BOLD}Scope{BOLD:#}\n{scope}\n\n"),
    };
    format!(
        "{BOLD}{id}: {title}{BOLD:#}\n{DIM}{facts}{DIM:#}\n\n{}\n\n{scope}\
         {RED}Flagged{RED:#}\n{}\n{GREEN}Clean{GREEN:#}\n{}\n\
         To silence one finding, put this above it:\n    // linesman-ignore {id}: why\n",
        explanation.trim(),
        indented(&rule.flagged_example),
        indented(&rule.clean_example),
    )
}

fn traits(rule: &RuleInfo) -> Vec<&'static str> {
    let fix = rule.fix.map(|safety| match safety {
        Safety::Safe => "safe fix",
        Safety::Review => "fix to review",
    });
    fix.into_iter().chain((!rule.default).then_some("off by default")).collect()
}

fn indented(code: &str) -> String {
    let lines = code.trim_matches('\n').lines();
    lines.map(|line| format!("    {line}").trim_end().to_owned() + "\n").collect()
}
