//! `docs/rules.md`, from what the CLI says of its rules.

use anyhow::{Context, Result};
use linesman_schema::{RuleInfo, RuleList, Safety};
use xshell::{Shell, cmd};

use super::Wanted;
use crate::cargo::{self, Profile};

const HEAD: &str = include_str!("rule_reference_head.md");

/// Running the CLI, not linking the engine, keeps this crate quick to build.
pub(super) fn files(sh: &Shell) -> Result<Wanted> {
    let cli = cargo::build_cli(sh, Profile::Debug)?;
    let json = cmd!(sh, "{cli} rules --format json").read()?;
    let list: RuleList = serde_json::from_str(&json).context("the CLI gave no list of rules")?;
    Ok(Wanted::from([("docs/rules.md".to_owned(), Some(page(list.rules)))]))
}

fn page(mut rules: Vec<RuleInfo>) -> String {
    rules.sort_by(|a, b| (a.category, &a.id).cmp(&(b.category, &b.id)));
    let rows: String = rules.iter().map(row).collect();
    let sections: String = rules.iter().map(section).collect();
    let aliases = alias_rows(&rules);
    format!(
        "{HEAD}
## All rules

| Rule | Finds | Category | Severity | Default | Fix |
|---|---|---|---|---|---|
{rows}
## From other analyzers

`UNT` ids are those of Microsoft.Unity.Analyzers, `UAC` ids of Unity's serialization analyzer, and the
rest of the C# compiler. [What a team has set for them](settings.md#from-microsofts-analyzers) holds
for these rules.

| Id | Rule | Default |
|---|---|---|
{aliases}{sections}"
    )
}

fn alias_rows(rules: &[RuleInfo]) -> String {
    let rows = rules.iter().flat_map(|rule| {
        let (id, default) = (&rule.id, if rule.default { "on" } else { "off" });
        rule.aliases.iter().map(move |alias| format!("| {alias} | [`{id}`](#{id}) | {default} |\n"))
    });
    let mut rows: Vec<_> = rows.collect();
    rows.sort();
    rows.concat()
}

fn row(rule: &RuleInfo) -> String {
    let id = &rule.id;
    let title = prose(&rule.title).replace('|', "\\|");
    let (category, severity) = (rule.category.as_str(), rule.severity.as_str());
    let default = if rule.default { "on" } else { "off" };
    let fix = match rule.fix {
        Some(Safety::Safe) => "safe",
        Some(Safety::Review) => "review",
        None => "none",
    };
    format!("| [`{id}`](#{id}) | {title} | {category} | {severity} | {default} | {fix} |\n")
}

fn section(rule: &RuleInfo) -> String {
    let default = if rule.default { "" } else { ", off by default" };
    let fix = match rule.fix {
        Some(Safety::Safe) => "\nFix: safe where offered as such; `--fix` applies it.\n",
        Some(Safety::Review) => "\nFix: offered for review; `--fix` leaves it to you.\n",
        None => "",
    };
    let scope = match rule.scope.as_str() {
        "" => String::new(),
        scope => format!("\n**Scope.** {}\n", prose(scope)),
    };
    let aliases = match rule.aliases.as_slice() {
        [] => String::new(),
        aliases => format!("\nAliases: `{}`.\n", aliases.join("`, `")),
    };
    format!(
        "
## {id}

**{title}** ({category}, {severity}{default})

{explanation}
{scope}
Flagged:

```csharp
{flagged}
```

Clean:

```csharp
{clean}
```
{fix}{aliases}",
        id = rule.id,
        title = prose(&rule.title),
        category = rule.category.as_str(),
        severity = rule.severity.as_str(),
        explanation = prose(rule.explanation.trim()),
        flagged = rule.flagged_example.trim(),
        clean = rule.clean_example.trim(),
    )
}

/// Plain text with `code` in backticks, as Markdown: a bare `List<T>` would vanish as a tag.
fn prose(text: &str) -> String {
    let mut markdown = String::new();
    let mut in_code = false;
    for character in text.chars() {
        in_code ^= character == '`';
        if !in_code && matches!(character, '<' | '*' | '_' | '[' | '\\') {
            markdown.push('\\');
        }
        markdown.push(character);
    }
    markdown
}

#[cfg(test)]
mod tests {
    use linesman_schema::{Category, Severity};

    use super::*;

    #[test]
    fn a_rule_gets_a_row_and_a_section_whose_text_stays_text() {
        let page = page(vec![RuleInfo {
            id: "list-per-frame".into(),
            category: Category::Performance,
            severity: Severity::Major,
            default: false,
            aliases: vec!["UNT9998".into(), "UNT9999".into()],
            title: "`a || b` makes a List<T>".into(),
            explanation: "A new List<T> costs; `List<T>.Clear` does not.".into(),
            scope: "A static List<T> is exempt.".into(),
            flagged_example: "items = new();\n".into(),
            clean_example: "items.Clear();\n".into(),
            fix: Some(Safety::Review),
        }]);
        for expected in [
            r"| [`list-per-frame`](#list-per-frame) | `a \|\| b` makes a List\<T> | performance | major | off | review |",
            "| UNT9998 | [`list-per-frame`](#list-per-frame) | off |\n| UNT9999 |",
            "\n## list-per-frame\n",
            r"A new List\<T> costs; `List<T>.Clear` does not.",
            "**Scope.** A static List\\<T> is exempt.\n\nFlagged:\n\n```csharp\nitems = new();\n```",
            "Clean:\n\n```csharp\nitems.Clear();\n```",
            "Aliases: `UNT9998`, `UNT9999`.",
        ] {
            assert!(page.contains(expected), "no {expected} in {page}");
        }
    }
}
