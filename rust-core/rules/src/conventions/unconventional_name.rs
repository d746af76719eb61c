use linesman_csharp::Modifiers;

use super::naming::{Convention, Declared, rename};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "unconventional-name",
    title: "Name breaks the naming convention",
    category: Category::Style,
    severity: Severity::Minor,
    default: true,
    aliases: &["IDE1006"],
    fix: Some(Safety::Review),
    explanation: "
        Names are held to the `dotnet_naming_*` rules of the project's `.editorconfig`. Where it has
        none, they follow Unity's C# style guide: `PascalCase` for types, methods, properties,
        events, constants and public fields, `I` before an interface, and `camelCase` for other
        fields, locals and parameters. Fields may start with `_`, `m_` or `s_`, and constants with
        `k_`. Constants in capitals and serialized public fields in `camelCase` pass too.

        Scope: Names that are not the author's to choose are left alone: Unity's messages,
        overrides, interface implementations and extern members. The fix renames only locals and
        private fields that Unity does not serialize.",
    flagged_example: "
        int Hit_Count;
        void takeHit() { Hit_Count++; }",
    clean_example: "
        int hitCount;
        void TakeHit() { hitCount++; }",
    check: Check::Nodes(
        &[
            Kind::Class,
            Kind::Struct,
            Kind::Interface,
            Kind::Enum,
            Kind::Delegate,
            Kind::EnumMember,
            Kind::Method,
            Kind::Property,
            Kind::Event,
            Kind::Declarator,
            Kind::TypeParameter,
            Kind::Parameter,
            Kind::LocalFunction,
            Kind::Foreach,
            Kind::Catch,
            Kind::Declaration,
            Kind::TypePattern,
        ],
        check,
    ),
};

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    let name = node.name();
    // Discards, and the `_1` that stands for a name which starts with a digit.
    if !name.trim_start_matches('_').starts_with(char::is_alphabetic) {
        return None;
    }
    let declared = Declared::by(cx, node)?;
    let Convention { styles, authority } = Convention::of(&declared, cx.options);
    let usual = styles.first()?;
    if styles.iter().any(|style| style.accepts(name)) || is_imposed(cx, node) {
        return None;
    }
    let noun = declared.noun();
    let message = format!("The {noun} `{name}` is not in `{usual}`, which {authority} asks for.");
    let better = usual.apply(name);
    let mut advice =
        better.as_ref().map_or("Rename it".to_owned(), |it| format!("Rename it to `{it}`"));
    if declared.is_serialized && !node.is(Kind::Property) {
        advice +=
            &format!(", with `[FormerlySerializedAs(\"{name}\")]` so that assets keep its value");
    }
    let patch = better.and_then(|better| rename(cx, &declared, &better));
    Some(Fault::new(node.name_node()?, message, advice + ".").with_fix(patch))
}

/// Whether Unity, a base type or native code decides the name.
fn is_imposed<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let named = node.parent().filter(|_| node.is(Kind::Parameter)).unwrap_or(node);
    if named.modifiers().intersects(Modifiers::EXTERN | Modifiers::NEW) {
        return true;
    }
    let Some(member) = cx.member(named).filter(|_| named.member_declaration() == Some(named))
    else {
        return false;
    };
    let mut attributes = member.owner().declarations().flat_map(Node::attributes);
    let mirrors_native_struct =
        node.is(Kind::Declarator) && attributes.any(|it| it.name() == "StructLayout");
    let is_message = named == node && cx.project.message_named_like(member).is_some();
    is_message || mirrors_native_struct || cx.overrides_or_implements(member)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    /// Each rule is its name, severity, symbols and style, the last two as `key = value` lists.
    fn configured(rules: &[(&str, &str, &str, &str)], members: &str) -> String {
        let mut case = "//- .editorconfig\n".to_owned();
        for (name, severity, symbols, style) in rules {
            let (key, rule) = (name.to_lowercase(), "dotnet_naming_rule");
            case += &format!("{rule}.{key}.symbols = {name}\n{rule}.{key}.style = {name}\n");
            case += &format!("{rule}.{key}.severity = {severity}\n");
            for (section, properties) in [("symbols", symbols), ("style", style)] {
                for property in properties.split(';') {
                    case += &format!("dotnet_naming_{section}.{key}.{}\n", property.trim());
                }
            }
        }
        format!("{case}//- Assets/Subject.cs\n{members}")
    }

    const FIELDS: (&str, &str, &str, &str) = (
        "AllFields",
        "warning",
        "applicable_kinds = field; applicable_accessibilities = private, protected",
        "capitalization = camel_case; required_prefix = _",
    );

    #[test]
    fn every_kind_of_name_is_held_to_the_guide() {
        let found = flagged(
            &RULE,
            "interface [|Item|] { int [|count|] { get; } }
            enum Mode { [|fast_run|], Level_1 }
            class [|my_door|]<[|t|]> { public event Action [|opened|]; void [|open|](int [|Speed|]) {} }",
        );
        let advice: Vec<_> =
            found.iter().filter_map(|it| it.suggestion.split('`').nth(1)).collect();
        assert_eq!(advice, ["IItem", "Count", "FastRun", "MyDoor", "T", "Opened", "Open", "speed"]);
        assert!(found.iter().all(|finding| finding.fix.is_none()));
    }

    #[test]
    fn the_guides_choices_are_all_accepted() {
        clean(
            &RULE,
            "
            int a, _b, m_C, m_d, 生命;
            static int s_E, s_f, g;
            const int H = 1, k_I = 2, MAX_J = 3;
            static readonly int K = 1, k_L = 2;
            public int M, n;
            void Door_Opened(int @class) { const int Max = 1; Func<int, int> f = _ => Max; }",
        );
    }

    #[test]
    fn locals_and_private_fields_are_renamed_in_every_configuration() {
        let case = |field: &str, local: &str, marks: [&str; 2]| {
            let [open, close] = marks;
            format!(
                "int {open}{field}{close};\nvoid M() {{ var {open}{local}{close} = this.{field};\n\
                 #if UNITY_EDITOR\n{local}++;\n#else\n{field} = {local};\n#endif\n}}"
            )
        };
        let (before, after) =
            (case("Hit_Count", "Sum", ["[|", "|]"]), case("hitCount", "sum", ["", ""]));
        fixed(&RULE, Safety::Review, &before, &after);
    }

    #[test]
    fn no_rename_loses_a_value_or_changes_a_meaning() {
        let found = flagged(
            &RULE,
            "
            [SerializeField] int [|Speed|];
            int [|Size|], [|Class|], [|Named|], [|Shown|];
            object M(int size) { print(nameof(Named)); return new { Shown }; }",
        );
        assert!(found.iter().all(|finding| finding.fix.is_none()));
        assert!(found[0].suggestion.contains("[FormerlySerializedAs(\"Speed\")]"));
    }

    #[test]
    fn names_that_others_decide_are_left_alone() {
        flagged(
            &RULE,
            "interface IDoor { void [|open|](int [|Speed|]); }
            class Door : UnknownBase, IDoor {
                public void open(int Speed) {}
                public override int size => 1;
                static extern int sdl_init(int Flags);
            }",
        );
        clean(
            &RULE,
            "class Step : UnityEditor.Build.IOrderedCallback { public int callbackOrder => 0; }",
        );
        let methods = ("m", "warning", "applicable_kinds = method", "capitalization = camel_case");
        flagged(&RULE, &configured(&[methods], "void Update() {} void [|Tick|]() {}"));
    }

    #[test]
    fn the_most_specific_rule_of_the_editorconfig_wins() {
        let constants = (
            "constants",
            "error",
            "applicable_kinds = field; required_modifiers = const",
            "capitalization = all_upper; word_separator = _",
        );
        let case = |members| configured(&[FIELDS, constants], members);
        fixed(
            &RULE,
            Safety::Review,
            &case("int [|m_Speed|], _size; const int [|maxHp|] = 1; public int Any; void any() {}"),
            &case("int _speed, _size; const int MAX_HP = 1; public int Any; void any() {}"),
        );
    }

    #[test]
    fn a_rule_that_is_off_exempts_its_symbols() {
        let serialized = (
            "serialized",
            "none",
            "resharper_applicable_kinds = unity_serialised_field",
            "capitalization = pascal_case",
        );
        flagged(
            &RULE,
            &configured(&[FIELDS, serialized], "[SerializeField] int speed; int [|size|];"),
        );
    }
}
