use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "missing-interpolation",
    title: "A string has {name} but no $",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        Without a `$` before the quote, `\"Hit {target}\"` is shown as it is written, braces and all.

        It is reported only when every name in braces is a variable or member in scope. Templates
        that are filled in later, format strings and regular expressions are left alone.",
    flagged_example: "void Report(int score) => Debug.Log(\"Score: {score}\");",
    clean_example: "void Report(int score) => Debug.Log($\"Score: {score}\");",
    check: Check::Nodes(&[Kind::String], check),
};

/// Parts of the names of methods that search for braces, or fill them in.
const TEMPLATE_WORDS: [&str; 12] = [
    "Replace",
    "Format",
    "Contains",
    "IndexOf",
    "With",
    "Match",
    "Split",
    "Equal",
    "Template",
    "Locali",
    "Translate",
    "Route",
];

fn check<'a>(cx: &Context<'a>, literal: Node<'a>) -> Option<Fault<'a>> {
    let text = literal.text();
    if !text.contains('{')
        || text.contains('\n')
        || text.contains("{{")
        || text.starts_with("\"\"\"")
    {
        return None;
    }
    let holes: Vec<_> = text.split('{').skip(1).map(hole).collect::<Option<_>>()?;
    let function = literal.function()?;
    let scope = literal.member_declaration()?;
    let is_in_scope = |name: &&str| {
        let declares = |it: Node<'a>| {
            matches!(
                it.kind(),
                Kind::Parameter
                    | Kind::Declarator
                    | Kind::Foreach
                    | Kind::Catch
                    | Kind::Declaration
                    | Kind::TypePattern
            ) && it.name() == *name
                && it.span().start < literal.span().start
        };
        let class = cx.program().enclosing_type(literal);
        class.is_some_and(|it| it.all_members_named(name).next().is_some())
            || *name == "nameof"
            || *name == "this"
            || scope.descendants().any(declares)
    };
    let joined = literal
        .ancestors()
        .take_while(|it| {
            it.operator() == Operator::Add && it.is(Kind::Binary) || it.is(Kind::Conditional)
        })
        .last()
        .unwrap_or(literal);
    let place = joined.parent()?;
    let is_shown = match place.kind() {
        // With more arguments, the braces may be a structured log's.
        Kind::Argument => place.parent().is_some_and(|call| {
            let is_filled = place.next_sibling().is_some()
                && call.receiver().is_some_and(|it| {
                    it.name() != "Debug" && it.name().to_lowercase().contains("log")
                });
            !is_filled
                && !call.is(Kind::Attribute)
                && !cx.type_of(call).is("System.Text.RegularExpressions.Regex")
        }),
        Kind::Declarator => !place.modifiers().contains(linesman_csharp::Modifiers::CONST),
        Kind::Assignment | Kind::Return | Kind::SwitchArm => true,
        _ => joined.role() == Role::Body,
    };
    let fills_templates = |it: Node<'a>| {
        it.is(Kind::Name) && TEMPLATE_WORDS.iter().any(|word| it.name().contains(word))
    };
    let around = if place.is(Kind::Argument) { place.parent()? } else { function };
    if !is_shown
        || text.contains("${")
        || !holes.iter().all(is_in_scope)
        || around.descendants().any(fills_templates)
    {
        return None;
    }
    let first = crate::fault::shortened(text.split(['{', '}']).nth(1)?);
    let message = format!("The string has no `$`, so `{{{first}}}` is not replaced by its value.");
    let is_balanced = text.matches('}').count() == holes.len();
    let patch = is_balanced
        .then(|| Patch::new(Safety::Review, "Add `$`").insert(literal.span().start, "$"));
    Some(Fault::new(literal, message, "Put a `$` before the opening quote.").with_fix(patch))
}

/// The first name of an expression such as `hit.point:F1}`, given the text after a `{`.
fn hole(rest: &str) -> Option<&str> {
    let code = rest.split_once('}')?.0.split(':').next()?;
    let is_word = |it: char| it.is_alphanumeric() || it == '_';
    let name = code
        .split(|it| !is_word(it))
        .next()
        .filter(|it| it.starts_with(|it: char| !it.is_ascii_digit()))?;
    code.chars().all(|it| is_word(it) || ".()[]?".contains(it)).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;

    #[test]
    fn names_in_scope() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                "print($\"a {i}\" + [|\" at {target.position:F1}\"|]);",
                "s = [|\"{health} of {n}\"|];",
                "throw new Exception([|\"No {nameof(s)}\"|]);",
            ],
        );
        each_clean(
            &RULE,
            &[
                "print(\"{0} {other} { i }\"); print(\"{score}\");",
                "s = s.Replace(\"{health}\", \"1\");",
                "var line = \"Hi {name}\"; print(line.Replace(\"{name}\", name));",
                "a = s == \"{n}\"; const string Key = \"{n}\";",
            ],
        );
    }
}
