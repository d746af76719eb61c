use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "pixels-set-as-floats",
    title: "Pixels set as floating-point colours",
    category: Category::Performance,
    severity: Severity::Minor,
    default: false,
    aliases: &["UNT0017"],
    fix: None,
    explanation: "
        `SetPixels` takes 16 bytes for each pixel and converts them to the texture's format. For a
        texture with 8 bits a channel, `SetPixels32` does the same with a quarter of the memory. An
        HDR texture needs `SetPixels`.",
    flagged_example: "
        void Fill(Texture2D texture, Color[] pixels) => texture.SetPixels(pixels);",
    clean_example: "
        void Fill(Texture2D texture, Color32[] pixels) => texture.SetPixels32(pixels);",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, call: Invocation<'a>) -> Option<Fault<'a>> {
    if call.name() != "SetPixels" {
        return None;
    }
    let texture =
        cx.call(call.node)?.owner().filter(|it| it.derives_from("UnityEngine.Texture"))?;
    texture.members_named("SetPixels32").next()?;
    let message = "`SetPixels` takes four floats for each pixel.";
    Some(Fault::new(call, message, "Use `SetPixels32` if 8 bits a channel are enough."))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn only_textures_that_have_the_other_form_are_reported() {
        flagged(&RULE, "void M(Texture3D cube, Color[] all) => [|cube.SetPixels(all)|];");
        clean(
            &RULE,
            "void M(Cubemap sky, Color[] all) => sky.SetPixels(all, CubemapFace.PositiveX);",
        );
        clean(&RULE, "void SetPixels(Color[] all) => SetPixels(all);");
    }
}
