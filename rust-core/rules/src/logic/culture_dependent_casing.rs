use super::culture::is_set_by_project;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "culture-dependent-casing",
    title: "Text is compared after a change of case in the player's culture",
    category: Category::Correctness,
    severity: Severity::Minor,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        `ToLower()` and `ToUpper()` follow the language of the device. In Turkish and Azerbaijani, `I`
        becomes `ı` and `i` becomes `İ`, so `\"IDLE\".ToLower() == \"idle\"` is false for those players
        only.

        Scope: It is reported where the result is compared with a constant that has that letter, and not in
        a project that sets an invariant culture for itself.",
    flagged_example: "bool IsIdle(string state) => state.ToLower() == \"idle\";",
    clean_example: "bool IsIdle(string state) => state.ToLowerInvariant() == \"idle\";",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, call: Invocation<'a>) -> Option<Fault<'a>> {
    let letter = match call.name() {
        "ToLower" => 'i',
        "ToUpper" => 'I',
        _ => return None,
    };
    if call.argument(0).is_some() || !cx.type_of(call.receiver()?).is("string") {
        return None;
    }
    let has_letter = |&it: &Node<'a>| {
        cx.constant(it).is_some_and(|it| it.as_str().is_some_and(|it| it.contains(letter)))
    };
    let word = cx.local_copies(call.node).into_iter().flat_map(compared_with).find(has_letter)?;
    if is_set_by_project(cx) {
        return None;
    }
    let (name, meant) = (call.name(), format!("{}Invariant", call.name()));
    let message = format!(
        "On a Turkish device `{name}` does not give `{letter}`, so the text may not match {}.",
        excerpt(word)
    );
    let patch = Patch::new(Safety::Review, format!("Use `{meant}`"));
    let patch = patch.replace(call.name_node()?.span(), &meant);
    Some(Fault::new(call, message, format!("Use `{meant}`.")).with_fix(patch))
}

fn compared_with(text: Node<'_>) -> Vec<Node<'_>> {
    let Some(user) = text.parent() else { return vec![] };
    match user.kind() {
        Kind::Binary if user.operator().is_comparison() => user.children().collect(),
        Kind::MemberAccess => user.invocation().and_then(|it| it.argument(0)).into_iter().collect(),
        Kind::Switch | Kind::SwitchExpression => {
            let labels = user.children().flat_map(|it| it.children_in(Role::Pattern));
            labels.filter_map(Node::value).collect()
        }
        _ => vec![],
    }
}

#[cfg(test)]
mod tests {
    use super::super::cases::*;
    use super::*;

    #[test]
    fn each_way_of_comparing_is_seen() {
        each_flagged(
            &RULE,
            Severity::Minor,
            &[
                r#"a = [|s.ToUpper()|].StartsWith("INFO");"#,
                r#"switch ([|s.ToLower()|]) { case "run": case "idle": Act(); break; }"#,
                r#"var key = [|s.ToLower()|]; a = key != "win";"#,
            ],
        );
    }

    #[test]
    fn other_letters_and_shown_text_are_clean() {
        each_clean(
            &RULE,
            &[
                r#"a = s.ToLower() == "run";"#,
                r#"name = s.ToUpper() + "I";"#,
                r#"a = s.ToLower(System.Globalization.CultureInfo.InvariantCulture) == "idle";"#,
            ],
        );
    }
}
