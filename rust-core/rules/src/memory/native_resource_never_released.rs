use super::leak::{Leak, is_new, keeper};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "native-resource-never-released",
    title: "Buffer, temporary texture or web request is not released",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        A `ComputeBuffer` or `GraphicsBuffer` needs `Release`, a texture from
        `RenderTexture.GetTemporary` needs `ReleaseTemporary`, and a `UnityWebRequest` needs `Dispose`.
        Each holds native memory until then.

        Scope: The finding is minor for a web request, which the garbage collector frees in the end.",
    flagged_example: "
        ComputeBuffer points;
        void OnEnable() { points = new ComputeBuffer(64, 12); }",
    clean_example: "
        ComputeBuffer points;
        void OnEnable() { points = new ComputeBuffer(64, 12); }
        void OnDisable() { points.Release(); }",
    check: on!(check),
};

const WEB_REQUEST: &str = "UnityEngine.Networking.UnityWebRequest";

fn check<'a>(cx: &Context<'a>, CallSite { node: made }: CallSite<'a>) -> Option<Fault<'a>> {
    let is_temporary = cx.refers_to(made, "UnityEngine.RenderTexture.GetTemporary");
    let is_maker = |it: Node<'a>| {
        it.is(Kind::New)
            || is_temporary
            || cx.used_member(it).is_some_and(|it| {
                it.is_static() && it.owner().namespace() == "UnityEngine.Networking"
            })
    };
    // A variable's type is quicker to tell than a call's.
    let is_direct = made.is(Kind::New)
        || is_temporary
        || made.receiver().is_some_and(|it| it.name() == "UnityWebRequest");
    let ty = cx.type_of(Some(made).filter(|_| is_direct).or(made.assigned_to())?);
    let suggestion = if is_temporary {
        "Give it back with `RenderTexture.ReleaseTemporary`."
    } else if ty.is(WEB_REQUEST) {
        "Declare it in a `using`."
    } else if ty.is("UnityEngine.ComputeBuffer") || ty.is("UnityEngine.GraphicsBuffer") {
        "Call `Release` when it is replaced or no longer needed."
    } else {
        return None;
    };
    let ownership = is_new(cx, made, is_maker).then(|| cx.ownership(made))?;
    let fault =
        Leak::of(cx, made, &ownership)?.fault(made, &ty.to_string(), "releases", suggestion);
    let is_slight = ty.is(WEB_REQUEST) || keeper(cx, &ownership).is_some_and(|it| it.is_static());
    Some(if is_slight { fault.lowered_to(Severity::Minor) } else { fault })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn case(code: &str) -> String {
        format!(
            "using System.Collections; using UnityEngine; using UnityEngine.Networking;
            class Subject : MonoBehaviour {{ ComputeBuffer data; {code} }}"
        )
    }

    #[test]
    fn each_resource_is_followed() {
        for code in [
            "void M(Texture from) { var it = [|RenderTexture.GetTemporary(8, 8)|]; Graphics.Blit(from, it); RenderTexture.active = it; }",
            "IEnumerator M() { var it = [|UnityWebRequest.Get(name)|]; yield return it.SendWebRequest(); print(it.error); }",
            "void Update() { data = [|new ComputeBuffer(8, 4)|]; } void OnDestroy() { data.Release(); }",
        ] {
            flagged(&RULE, &case(code));
        }
    }

    #[test]
    fn what_is_released_or_returned_is_clean() {
        for code in [
            "void M() { var it = RenderTexture.GetTemporary(8, 8); RenderTexture.ReleaseTemporary(it); }",
            "IEnumerator M() { using (var it = UnityWebRequest.Get(name)) yield return it.SendWebRequest(); }",
            "void Update() { data?.Release(); data = new ComputeBuffer(8, 4); }",
            "ComputeBuffer M() => new ComputeBuffer(8, 4);",
        ] {
            clean(&RULE, &case(code));
        }
    }
}
