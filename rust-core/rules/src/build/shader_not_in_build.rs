use linesman_analysis::Reach;

use super::players::runs_in_any_player;
use crate::fault::shortened;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "shader-not-in-build",
    title: "Shader.Find names a shader that the build leaves out",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        In the Editor, `Shader.Find` sees every shader of the project. A build has only those that
        something includes, and for any other it returns null.

        Scope: A shader of the project is reported when it is not in a `Resources` folder, an asset
        bundle or the Graphics settings, and no asset that may be in a build uses it.",
    flagged_example: r#"
        //- Assets/Glow.shader
        Shader "Game/Glow" {}
        //- Assets/Halo.cs
        Material Make() => new Material(Shader.Find("Game/Glow"));"#,
    clean_example: r#"
        //- Assets/Resources/Glow.shader
        Shader "Game/Glow" {}
        //- Assets/Halo.cs
        Material Make() => new Material(Shader.Find("Game/Glow"));"#,
    check: Check::Nodes(&[Kind::Invocation], check),
};

fn check<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Fault<'a>> {
    if !cx.refers_to(call, "UnityEngine.Shader.Find") {
        return None;
    }
    let constant = cx.known_value(call.argument(0)?)?;
    let quoted = format!("\"{}\"", constant.as_str()?);
    let assets = cx.assets();
    let shaders: Vec<_> =
        assets.all().filter(|it| it.has_extension("shader") && !it.is_installed()).collect();
    let declares =
        |shader: &Asset<'a>| shader.text().is_ok_and(|text| opening(text, "Shader", &quoted));
    let named: Vec<_> = shaders.iter().copied().filter(declares).collect();
    let shader = *named.first()?;
    let borrows = |other: &Asset<'a>| {
        let start = quoted.trim_end_matches('"');
        other
            .text()
            .is_ok_and(|text| opening(text, "Fallback", &quoted) || opening(text, "UsePass", start))
    };
    if named.iter().any(|&it| may_be_included(cx, it))
        || shaders.iter().any(borrows)
        || !runs_in_any_player(cx, call)
        || !assets.are_all_readable()
        || cx.mentions("m_AlwaysIncludedShaders").next().is_some()
    {
        return None;
    }
    let message = format!(
        "Nothing includes the shader {} in a build, so `Shader.Find` returns null there.",
        shortened(&quoted)
    );
    let suggestion = "Keep the shader in a serialized field, move it to `Resources`, or add it to Always Included Shaders.";
    Some(Fault::new(call, message, suggestion).with_file_evidence(
        shader.path(),
        1,
        "No asset in use refers to this.",
    ))
}

/// Whether some line starts with this keyword, in any letter case, and goes on with `rest`.
fn opening(text: &str, keyword: &str, rest: &str) -> bool {
    text.lines().filter_map(|line| line.trim_start().split_at_checked(keyword.len())).any(
        |(start, after)| {
            start.eq_ignore_ascii_case(keyword) && after.trim_start().starts_with(rest)
        },
    )
}

fn may_be_included<'a>(cx: &Context<'a>, shader: Asset<'a>) -> bool {
    let users =
        |asset: Asset<'a>| asset.guid().into_iter().flat_map(|it| cx.assets().referring_to(it));
    // Whatever the build starts from, it has no material that nothing refers to.
    let may_be_used = |user: Asset<'a>| match cx.asset_reach(user) {
        Reach::Unreached => false,
        _ => !user.has_extension("mat") || user.guid().is_none() || users(user).next().is_some(),
    };
    shader.guid().is_none()
        || matches!(cx.asset_reach(shader), Reach::Reached(_))
        || users(shader).any(may_be_used)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn with(files: &str) -> String {
        format!(
            "//- Assets/Glow.shader\n// Soft.\nShader \"Game/Glow\"\n{{}}\n{files}\n//- Assets/Halo.cs\n\
             const string Glow = \"Game/Glow\"; object M() => [|Shader.Find(Glow)|] ?? Shader.Find(\"Standard\");"
        )
    }

    #[test]
    fn a_material_includes_it_only_if_it_is_included_itself() {
        let material = "\nMaterial:\n  m_Shader: <Assets/Glow.shader>";
        flagged(&RULE, &with(&format!("//- Assets/Glow.mat{material}")));
        clean(&RULE, &with(&format!("//- Assets/Resources/Glow.mat{material}")));
    }

    #[test]
    fn the_settings_and_other_shaders_include_it() {
        clean(
            &RULE,
            &with(
                "//- ProjectSettings/GraphicsSettings.asset\nGraphicsSettings:\n  m_AlwaysIncludedShaders: <Assets/Glow.shader>",
            ),
        );
        clean(&RULE, &with("//- Assets/Rich.shader\nShader \"Rich\" {\nFallBack \"Game/Glow\"\n}"));
    }
}
