use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "key-named-by-string",
    title: "Key named by a string",
    category: Category::Style,
    severity: Severity::Minor,
    default: false,
    aliases: &["UNT0025"],
    fix: Some(Safety::Review),
    explanation: "
        `Input.GetKey` throws at run time if it does not know the name that it is given. A `KeyCode`
        is checked by the compiler.",
    flagged_example: r#"
        bool IsSprinting => Input.GetKey("left shift");"#,
    clean_example: "
        bool IsSprinting => Input.GetKey(KeyCode.LeftShift);",
    check: on!(check),
};

const KEY_CODE: &str = "UnityEngine.KeyCode";
/// The names that are not their code's name with spaces.
const IRREGULAR: [(&str, &str); 29] = [
    ("up", "UpArrow"),
    ("down", "DownArrow"),
    ("left", "LeftArrow"),
    ("right", "RightArrow"),
    ("left ctrl", "LeftControl"),
    ("right ctrl", "RightControl"),
    ("left cmd", "LeftCommand"),
    ("right cmd", "RightCommand"),
    ("enter", "KeypadEnter"),
    ("equals", "KeypadEquals"),
    ("[.]", "KeypadPeriod"),
    ("[/]", "KeypadDivide"),
    ("[*]", "KeypadMultiply"),
    ("[-]", "KeypadMinus"),
    ("[+]", "KeypadPlus"),
    ("print screen", "Print"),
    ("-", "Minus"),
    ("=", "Equals"),
    ("+", "Plus"),
    ("[", "LeftBracket"),
    ("]", "RightBracket"),
    ("`", "BackQuote"),
    (";", "Semicolon"),
    ("'", "Quote"),
    ("\\", "Backslash"),
    (",", "Comma"),
    (".", "Period"),
    ("/", "Slash"),
    ("*", "Asterisk"),
];

fn check<'a>(cx: &Context<'a>, call: Invocation<'a>) -> Option<Fault<'a>> {
    let literal =
        call.argument(0).filter(|it| it.is(Kind::String) && call.name().starts_with("GetKey"))?;
    if !cx.call(call.node)?.owner()?.is("UnityEngine.Input") {
        return None;
    }
    let wanted = code_name(&cx.constant(literal)?.as_str()?.to_lowercase());
    let code = cx
        .program()
        .find_type(KEY_CODE)?
        .members()
        .find(|it| it.name().eq_ignore_ascii_case(&wanted));
    let code = code.map(|it| format!("{}.{}", cx.type_name(KEY_CODE, call.node), it.name()));
    let message = format!("The compiler cannot check the key's name, `{}`.", excerpt(literal));
    let suggestion = code.as_ref().map_or("Use a `KeyCode`.".into(), |it| format!("Use `{it}`."));
    let patch =
        code.map(|it| Patch::new(Safety::Review, "Use a KeyCode").replace(literal.span(), it));
    Some(Fault::new(literal, message, suggestion).with_fix(patch))
}

/// In any letter case.
fn code_name(key: &str) -> String {
    match (IRREGULAR.iter().find(|(name, _)| *name == key), key.as_bytes()) {
        (Some((_, code)), _) => (*code).to_owned(),
        (None, [b'0'..=b'9']) => format!("Alpha{key}"),
        (None, [b'[', digit @ b'0'..=b'9', b']']) => format!("Keypad{}", char::from(*digit)),
        (None, _) => key.replace(' ', ""),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn each_kind_of_name_gets_its_code() {
        let regular = [
            ("q", "Q"),
            ("7", "Alpha7"),
            ("[7]", "Keypad7"),
            ("Page Up", "PageUp"),
            ("joystick 2 button 10", "Joystick2Button10"),
        ];
        for (name, code) in regular.into_iter().chain([("enter", "KeypadEnter"), ("up", "UpArrow")])
        {
            let read = |key: String| format!("bool M => Input.GetKeyUp({key});");
            fixed(
                &RULE,
                Safety::Review,
                &read(format!("[|{name:?}|]")),
                &read(format!("KeyCode.{code}")),
            );
        }
    }

    #[test]
    fn every_irregular_name_has_a_code_that_exists() {
        let project = project("class A {}");
        let codes = project.program().find_type(KEY_CODE).unwrap();
        assert!(IRREGULAR.iter().all(|(_, code)| codes.members_named(code).next().is_some()));
    }

    #[test]
    fn an_unknown_name_has_no_fix_and_a_variable_no_finding() {
        assert_eq!(flagged(&RULE, r#"bool M => Input.GetKey([|"any"|]);"#)[0].fix, None);
        clean(&RULE, r#"bool M(string key) => Input.GetKey(key) || Input.GetButton("q");"#);
    }
}
