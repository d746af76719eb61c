use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "format-argument-missing",
    title: "A format string has a placeholder with no value",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        `string.Format`, `AppendFormat` and `Debug.LogFormat` throw a `FormatException` when the text
        has a `{1}` and only one value is given. That is often in the code that reports an error, which
        is seldom run.

        `Debug.Log` fills in nothing, and prints `{0}` as it stands.

        Scope: The case of `Debug.Log` is minor.",
    flagged_example: "string Describe(int hits) => string.Format(\"{0} of {1}\", hits);",
    clean_example: "string Describe(int hits) => string.Format(\"{0} of {1}\", hits, 10);",
    check: on!(check),
};

const FORMATTERS: [&str; 5] = [
    "System.String.Format",
    "System.Text.StringBuilder.AppendFormat",
    "UnityEngine.Debug.LogFormat",
    "UnityEngine.Debug.LogWarningFormat",
    "UnityEngine.Debug.LogErrorFormat",
];
const PLAIN_LOGS: [&str; 3] =
    ["UnityEngine.Debug.Log", "UnityEngine.Debug.LogWarning", "UnityEngine.Debug.LogError"];

fn check<'a>(cx: &Context<'a>, call: Invocation<'a>) -> Option<Fault<'a>> {
    let is_one_of = |names: &[&str]| names.iter().any(|it| cx.refers_to(call.node, it));
    let formats = is_one_of(&FORMATTERS);
    if !formats && !is_one_of(&PLAIN_LOGS) {
        return None;
    }
    // A culture or a context object may come first.
    let values = call.arguments().filter_map(Node::value);
    let mut values =
        values.skip_while(|&it| cx.type_of(it).is_known() && !cx.type_of(it).is("string"));
    let format = values.next()?;
    let highest = highest_index(cx.constant(format)?.as_str()?)?;
    if !formats {
        let message = format!("`{}` does not fill in `{{{highest}}}`.", call.name());
        let fault = Fault::new(format, message, format!("Use `{}Format`.", call.name()));
        return Some(fault.lowered_to(Severity::Minor));
    }
    let values = Vec::from_iter(values);
    let may_be_list = |it| !cx.type_of(it).is_known() || cx.type_of(it).as_array().is_some();
    if highest < values.len() || matches!(values[..], [only] if may_be_list(only)) {
        return None;
    }
    let message = format!("No value is given for `{{{highest}}}`, so `{}` throws.", call.name());
    Some(Fault::new(format, message, "Pass the value, or correct the number."))
}

fn highest_index(format: &str) -> Option<usize> {
    let unescaped = format.replace("{{", "");
    let holes = unescaped.split('{').skip(1);
    holes.filter_map(|rest| rest.split_once('}')?.0.split([',', ':']).next()?.parse().ok()).max()
}

#[cfg(test)]
mod tests {
    use super::super::cases::*;
    use super::*;

    #[test]
    fn a_placeholder_past_the_values_throws() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                r#"Debug.LogErrorFormat(this, [|"{0} {1:F1}"|], n);"#,
                r#"s = string.Format([|"{0}"|]);"#,
            ],
        );
        each_flagged(&RULE, Severity::Minor, &[r#"Debug.Log([|"Hit {0}"|], this);"#]);
    }

    #[test]
    fn arrays_and_escaped_braces_are_clean() {
        each_clean(
            &RULE,
            &[
                r#"s = string.Format("{0} {1}", s.Split(','));"#,
                r#"s = string.Format("{{1}} {0}", n);"#,
                r#"Debug.Log(string.Format("{0}", n));"#,
            ],
        );
    }
}
