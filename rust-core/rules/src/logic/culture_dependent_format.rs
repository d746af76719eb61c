use super::culture::{DATE, has_fraction, has_word, is_given_a_culture, is_set_by_project};
use super::destinations::{FOR_PEOPLE, machine_reader, writes_text};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "culture-dependent-format",
    title: "A number is stored or sent in the player's culture",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        `ToString()`, `$\"{x}\"` and `\"\" + x` write 1.5 as `1,5` where the decimal mark is a comma. In
        a save, a CSV or JSON file, XML, `PlayerPrefs` or a web request, that breaks the format, or
        is misread on another device. A saved `DateTime.ToString()` has the same fault.

        Text for the player or for a log is not reported, nor is a project that sets an invariant
        culture for itself. The later cases in one method are minor.",
    flagged_example: "
        void Save(Vector2 place) => PlayerPrefs.SetString(\"place\", $\"{place.x},{place.y}\");",
    clean_example: "
        void Save(Vector2 place) =>
            PlayerPrefs.SetString(\"place\", FormattableString.Invariant($\"{place.x},{place.y}\"));",
    check: Check::Nodes(&[Kind::Invocation, Kind::InterpolatedString, Kind::Binary], check),
};

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    let (number, reader, kind) = stored_number(cx, node)?;
    let member = node.member_declaration()?;
    let mut owners = [member].into_iter().chain(node.type_declaration()).chain(reader.receiver());
    let is_stored = |it: Node<'a>| stored_number(cx, it).is_some();
    let statement = node.statement().unwrap_or(member);
    if owners.any(|it| has_word(it.name(), &FOR_PEOPLE))
        || statement.descendants().take_while(|&it| it != node).any(is_stored)
        || is_set_by_project(cx)
    {
        return None;
    }
    let effect = match cx.type_of(number).is(DATE) {
        true => "the day and the month can change places",
        false => "1.5 can be written as \"1,5\"",
    };
    let message =
        format!("`{}` goes into {kind} in the device's culture, so {effect}.", excerpt(number));
    let fault = Fault::new(node, message, "Format it with `CultureInfo.InvariantCulture`.");
    let fault = if reader.contains(node) {
        fault
    } else {
        fault.with_evidence(reader, "The text ends up here.")
    };
    let is_repeat = member.descendants().take_while(|&it| it != node).any(is_stored);
    Some(if is_repeat { fault.lowered_to(Severity::Minor) } else { fault })
}

/// The first number that a node turns into text, and where that text goes.
fn stored_number<'a>(
    cx: &Context<'a>,
    node: Node<'a>,
) -> Option<(Node<'a>, Node<'a>, &'static str)> {
    let varies = |&value: &Node<'a>| match node.name() {
        "Join" => has_fraction(&cx.item_type(value)) || has_fraction(&cx.type_of(value)),
        // Any format of a date may be a fixed one.
        "ToString" if cx.type_of(value).is(DATE) => node.argument(0).is_none(),
        _ => has_fraction(&cx.type_of(value)) && cx.constant(value).is_none(),
    };
    let number = formatted(cx, node).into_iter().find(varies)?;
    if node.is(Kind::Invocation) && writes_text(cx, node) {
        return Some((number, node, "a file"));
    }
    let is_json = |it: Node<'a>| {
        matches!(it.kind(), Kind::String | Kind::InterpolatedString) && it.text().contains("\\\":")
    };
    let text = if node.name() == "Append" || node.name() == "AppendFormat" {
        node.argument(0)?
    } else {
        node
    };
    let is_invariant = node.ancestors().take(2).any(|it| it.name() == "Invariant");
    let json = || {
        (is_json(node) || node.children().map(|it| it.value().unwrap_or(it)).any(is_json))
            .then_some((node, "JSON"))
    };
    let (reader, kind) = machine_reader(cx, text).or_else(json).filter(|_| !is_invariant)?;
    // A date in a plain file is mostly a heading for people.
    if cx.type_of(number).is(DATE) && kind != "saved preferences" && kind != "stored data" {
        return None;
    }
    Some((number, reader, kind))
}

/// The values that a node turns into text in the current culture.
fn formatted<'a>(cx: &Context<'a>, node: Node<'a>) -> Vec<Node<'a>> {
    let has_no_decimals = |format: &str| ["0", "F0", "f0", "00", "#"].contains(&format);
    match (node.kind(), node.name()) {
        (Kind::InterpolatedString, _) => {
            let holes = node.children_of(Kind::Interpolation);
            let format = |hole: Node<'a>| hole.text().trim_end_matches('}').rsplit(':').next();
            holes
                .filter(|&it| !format(it).is_some_and(has_no_decimals))
                .filter_map(Node::value)
                .collect()
        }
        (Kind::Binary, _) if node.operator() == Operator::Add && cx.type_of(node).is("string") => {
            node.children().collect()
        }
        (
            Kind::Invocation,
            "ToString" | "Join" | "Format" | "AppendFormat" | "Append" | "Write" | "WriteLine",
        ) if !is_given_a_culture(cx, node) => {
            let values = node.arguments().filter_map(Node::value);
            match node.receiver() {
                Some(owner) if node.name() != "ToString" || owner.name() == "Convert" => {
                    let ty = cx.type_of(owner);
                    let formats = ty.is("string")
                        || ty.is("System.Text.StringBuilder")
                        || ty.is("System.Convert")
                        || writes_text(cx, node);
                    values.filter(|_| formats).collect()
                }
                number => {
                    let is_whole = node
                        .argument(0)
                        .is_some_and(|it| has_no_decimals(it.text().trim_matches('"')));
                    number
                        .filter(|_| !is_whole && node.arguments().count() < 2)
                        .into_iter()
                        .collect()
                }
            }
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;
    use crate::testing::*;

    #[test]
    fn numbers_that_programs_will_read() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                "PlayerPrefs.SetString(s, [|f.ToString(\"F2\")|]);",
                "string line = [|f + \";\" + f|]; System.IO.File.WriteAllText(s, line);",
                "var text = new System.Text.StringBuilder(); [|text.Append(i).Append(f)|]; System.IO.File.WriteAllText(s, text.ToString());",
                "[|new System.IO.StreamWriter(s).WriteLine(\"v {0}\", f)|];",
                "UnityEngine.Networking.UnityWebRequest.Get([|$\"{s}?lat={f}\"|]);",
                "s = [|\"{\\\"x\\\":\" + f|] + \"}\";",
            ],
        );
        flagged(&RULE, "float x; string ToCsv() => [|string.Format(\"{0},{1}\", x, x)|];");
    }

    #[test]
    fn numbers_for_people_or_in_a_fixed_culture() {
        each_clean(
            &RULE,
            &[
                "print($\"{f}\"); name = f.ToString(); PlayerPrefs.SetString(s, i.ToString());",
                "PlayerPrefs.SetString(s, f.ToString(System.Globalization.CultureInfo.InvariantCulture));",
                "PlayerPrefs.SetString(s, $\"{f:F0}\"); System.IO.File.WriteAllText($\"{f}.txt\", s);",
                "new System.IO.BinaryWriter(null).Write(f);",
            ],
        );
        clean(&RULE, "void WriteLog(float t) => System.IO.File.AppendAllText(\"log\", $\"{t}\");");
    }

    #[test]
    fn text_is_followed_into_helpers_and_tables_and_dates_and_lists_count() {
        for code in [
            "void Keep(float x) => SetValue([|x.ToString()|]); void SetValue(string text) => PlayerPrefs.SetString(name, text);",
            "Dictionary<string, string> userIni; void Keep(float x) { userIni[name] = [|x.ToString()|]; }",
            "void Keep(float[] all) => PlayerPrefs.SetString(name, [|string.Join(name, all)|]);",
            "void Keep() => PlayerPrefs.SetString(name, [|DateTime.Now.ToString()|]);",
        ] {
            flagged(&RULE, code);
        }
        clean(&RULE, "void Keep() => PlayerPrefs.SetString(name, DateTime.Now.ToString(\"o\"));");
        clean(
            &RULE,
            "void Show(float x) => SetLabel(x.ToString()); void SetLabel(string text) => name = text;",
        );
    }
}
