use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "misspelt-define",
    title: "Misspelt symbol in #if",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &["UNT0043"],
    fix: Some(Safety::Review),
    explanation: "
        A symbol that nothing defines is simply false, so a slip in an `#if` switches code off, or
        on, without a word from the compiler. Unity's version symbols need both numbers:
        `UNITY_2021_OR_NEWER` is never defined.

        Scope: A symbol is left alone if the Player settings, a response file, an assembly
        definition or a script defines it. A near miss of one of the project's own symbols is a
        minor finding.",
    flagged_example: "
        int lives;
        #if UNITY_ANDRIOD
        int touches;
        #endif",
    clean_example: "
        int lives;
        #if UNITY_ANDROID
        int touches;
        #endif",
    check: Check::Nodes(&[Kind::File], check),
};

/// What Unity defines, or once did, for platforms and tools that no build of ours stands for.
const OTHER_SYMBOLS: &str = "UNITY_TVOS UNITY_VISIONOS UNITY_WSA UNITY_WINRT UNITY_METRO UNITY_UWP \
    UNITY_WII UNITY_WIIU UNITY_SWITCH UNITY_PSM UNITY_XBOXONE UNITY_GAMECORE UNITY_LUMIN UNITY_QNX \
    UNITY_TIZEN UNITY_STADIA UNITY_WEBPLAYER UNITY_FLASH UNITY_NACL UNITY_ADS UNITY_ANALYTICS UNITY_DOTS UNITY_XR \
    UNITY_EMBEDDED_LINUX UNITY_FACEBOOK UNITY_CLOUD_BUILD UNITY_WEBGL_API UNITY_ANDROID_API UNITY_IAP \
    PLATFORM_TVOS ENABLE_IL2CPP ENABLE_MONO ENABLE_DOTNET ENABLE_WINMD_SUPPORT ENABLE_VR ENABLE_AR \
    ENABLE_INPUT_SYSTEM ENABLE_LEGACY_INPUT_MANAGER WINDOWS_UWP NETFX_CORE NET_STANDARD NETSTANDARD \
    NET_STANDARD_2_0 NET_STANDARD_2_1 NETSTANDARD2_0 NETSTANDARD2_1";

/// Names that people expect Unity to define, each with the one that it does.
const GUESSES: [(&str, &str); 10] = [
    ("UNITY_EDITOR_WINDOWS", "UNITY_EDITOR_WIN"),
    ("UNITY_EDITOR_MAC", "UNITY_EDITOR_OSX"),
    ("UNITY_EDITOR_MACOS", "UNITY_EDITOR_OSX"),
    ("UNITY_STANDALONE_WINDOWS", "UNITY_STANDALONE_WIN"),
    ("UNITY_STANDALONE_MAC", "UNITY_STANDALONE_OSX"),
    ("UNITY_STANDALONE_MACOS", "UNITY_STANDALONE_OSX"),
    ("UNITY_WINDOWS", "UNITY_STANDALONE_WIN"),
    ("UNITY_OSX", "UNITY_STANDALONE_OSX"),
    ("UNITY_LINUX", "UNITY_STANDALONE_LINUX"),
    ("UNITY_DEVELOPMENT_BUILD", "DEVELOPMENT_BUILD"),
];

/// Shorter symbols are too often one letter apart by design.
const MIN_LENGTH: usize = 8;

fn check<'a>(cx: &Context<'a>, root: Node<'a>) -> Option<Fault<'a>> {
    if !root.script().has_conditions() || cx.program().roots(root.file()).next() != Some(root) {
        return None;
    }
    let text = root.script().text();
    let mut symbols: Vec<_> = words_after(root, &["if", "elif"]).collect();
    symbols.sort_by_key(|span| &text[span.range()]);
    let groups = symbols.chunk_by(|a, b| text[a.range()] == text[b.range()]);
    let mut slips: Vec<_> = groups
        .filter_map(|spans| Some((spans, meant(cx, root, &text[spans[0].range()])?)))
        .collect();
    slips.sort_by_key(|(spans, _)| spans[0]);
    let (spans, meant) = slips.first()?;
    let names =
        Vec::from_iter(slips.iter().map(|(spans, _)| format!("`{}`", &text[spans[0].range()])));
    let message = format!("Nothing defines {}, so it is always false.", names.join(" or "));
    let edits =
        slips.iter().flat_map(|(spans, meant)| spans.iter().map(move |&span| (span, meant)));
    let patch = edits
        .fold(Patch::new(Safety::Review, format!("Change to {meant}")), |patch, (span, meant)| {
            patch.replace(span, meant)
        });
    let fault = Fault::new(root, message, format!("Did you mean `{meant}`?"))
        .spanning(spans[0])
        .with_fix(patch);
    let is_unitys =
        meant.starts_with("UNITY_") || meant.starts_with("ENABLE_") || meant == "DEVELOPMENT_BUILD";
    Some(if is_unitys { fault } else { fault.lowered_to(Severity::Minor) })
}

/// The identifiers in the directives that start with one of these keywords.
fn words_after<'a>(root: Node<'a>, keywords: &'a [&str]) -> impl Iterator<Item = Span> + 'a {
    let text = root.script().text();
    root.script().directives().iter().flat_map(move |directive| {
        let line = text[directive.range()].split("//").next().unwrap_or_default();
        let mut start = directive.start as usize;
        let words =
            line.split_inclusive(|c: char| c != '_' && !c.is_alphanumeric()).map(move |piece| {
                let word = piece.trim_end_matches(|c: char| c != '_' && !c.is_alphanumeric());
                start += piece.len();
                Span::from(start - piece.len()..start - piece.len() + word.len())
            });
        let mut words = words.filter(|it| it.start != it.end);
        let is_wanted = words.next().is_some_and(|it| keywords.contains(&&text[it.range()]));
        words.filter(move |_| is_wanted)
    })
}

fn meant<'a>(cx: &Context<'a>, root: Node<'a>, symbol: &str) -> Option<String> {
    let defines = &cx.project.assembly_of(root.file()).defines;
    let known = || defines.symbols().chain(OTHER_SYMBOLS.split(' '));
    if symbol.len() < MIN_LENGTH
        || !defines.defining(symbol).is_empty()
        || known().any(|it| it == symbol)
    {
        return None;
    }
    let guessed = GUESSES.iter().find(|(guess, _)| *guess == symbol).map(|&(_, real)| real);
    let meant = version_symbol(symbol)
        .or_else(|| Some(guessed.or_else(|| known().find(|it| is_slip(symbol, it)))?.into()))?;
    (meant != symbol && !is_defined_elsewhere(cx, root, symbol)).then_some(meant)
}

/// The right spelling of a symbol that tests for a version or a later one.
fn version_symbol(symbol: &str) -> Option<String> {
    let (numbers, ending) = symbol.strip_prefix("UNITY_")?.split_once("_OR_")?;
    let numbers: Vec<u32> = numbers.split('_').map(|it| it.parse().ok()).collect::<Option<_>>()?;
    let (major, minor) = match numbers[..] {
        [5] => (5, 3),
        [6 | 6000] => (6000, 0),
        [6, minor] => (6000, minor),
        [year @ 2017..=2023] => (year, 1),
        [major, minor] if ending != "OLDER" => (major, minor),
        _ => return None,
    };
    (!ending.starts_with(['O', 'E', 'B']) && ending != "LOWER")
        .then(|| format!("UNITY_{major}_{minor}_OR_NEWER"))
}

fn is_slip(symbol: &str, known: &str) -> bool {
    let digits = |name: &str| name.matches(char::is_numeric).collect::<String>();
    // A mark before or after a symbol is how people switch a block off.
    let is_switched_off = symbol.ends_with(known)
        || symbol.strip_prefix(known).is_some_and(|it| matches!(it, "_" | "X" | "x"));
    symbol.len().abs_diff(known.len()) <= 1
        && !is_switched_off
        && strsim::osa_distance(&symbol.to_uppercase(), &known.to_uppercase()) <= 1
        && digits(symbol) == digits(known)
}

fn is_defined_elsewhere<'a>(cx: &Context<'a>, root: Node<'a>, symbol: &str) -> bool {
    let text = root.script().text();
    let definition = cx.project.assembly_of(root.file()).definition.as_deref();
    let quoted = format!("\"{symbol}\"");
    words_after(root, &["define", "undef"]).any(|it| &text[it.range()] == symbol)
        || text.contains(&format!("#define {symbol}"))
        || definition
            .is_some_and(|path| cx.assets().text(path).is_ok_and(|it| it.contains(&quoted)))
        || cx.project.layout().assemblies().iter().any(|it| !it.defines.defining(symbol).is_empty())
        || cx
            .mentions(symbol)
            .any(|it| it.is(Kind::String) && !it.ancestors().any(|it| it.is(Kind::Attribute)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn under(condition: &str) -> String {
        format!("int a;\n#if {condition}\nint b;\n#endif")
    }

    #[test]
    fn slips_guesses_and_malformed_versions_are_corrected() {
        for (before, after) in [
            (
                "UNITY_EDITOR || ![|UNITTY_STANDALONE_OSX|] // why",
                "UNITY_EDITOR || !UNITY_STANDALONE_OSX // why",
            ),
            ("false\n#elif ([|UNITY_iOS|])", "false\n#elif (UNITY_IOS)"),
            ("[|UNITY_EDITOR_MAC|] || UNITY_WEBLG", "UNITY_EDITOR_OSX || UNITY_WEBGL"),
            ("[|UNITY_2021_OR_NEWER|]", "UNITY_2021_1_OR_NEWER"),
            ("[|UNITY_2019_3_OR_LATER|]", "UNITY_2019_3_OR_NEWER"),
        ] {
            fixed(&RULE, Safety::Review, &under(before), &under(after));
        }
    }

    #[test]
    fn a_projects_own_symbols_count() {
        let case = |symbol| {
            format!(
                "//- Assets/csc.rsp\n-define:CLOUD_SAVES;LEVEL_PACK_1\n//- Assets/A.cs\n{}",
                under(symbol)
            )
        };
        assert_eq!(flagged(&RULE, &case("[|CLOUD_SAVE|]"))[0].severity, Severity::Minor);
        clean(&RULE, &case("CLOUD_SAVES || LEVEL_PACK_2"));
    }

    #[test]
    fn other_platforms_versions_and_deliberate_symbols_are_left_alone() {
        clean(
            &RULE,
            &under(
                "UNITY_TVOS || UNITY_PS5 || UNITY_6000_9_OR_NEWER || UNITY_EDITOR_ || STEAM_BUILD",
            ),
        );
        clean(&RULE, "#define UNITY_EDITR\nusing System;\n#if UNITY_EDITR\nclass A {}\n#endif");
    }
}
