use linesman_analysis::{UseKind, is_singleton};

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "addressable-never-released",
    title: "Addressable asset is never released",
    category: Category::Correctness,
    severity: Severity::Minor,
    default: false,
    aliases: &[],
    fix: None,
    explanation: "
        Addressables counts each load, and keeps the asset and its whole bundle in memory until each is
        matched by a release. Destroying the component that loaded it releases nothing.

        Scope: Singletons, static code and methods that return what they load are not reported.",
    flagged_example: "
        using UnityEngine;
        using UnityEngine.AddressableAssets;

        class Portrait : MonoBehaviour
        {
            void Start() { Addressables.LoadAssetAsync<Sprite>(\"Hero\").Completed += load => print(load.Result); }
        }",
    clean_example: "
        using UnityEngine;
        using UnityEngine.AddressableAssets;
        using UnityEngine.ResourceManagement.AsyncOperations;

        class Portrait : MonoBehaviour
        {
            AsyncOperationHandle<Sprite> load;
            void Start() { load = Addressables.LoadAssetAsync<Sprite>(\"Hero\"); }
            void OnDestroy() { Addressables.Release(load); }
        }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, load: Invocation<'a>) -> Option<Fault<'a>> {
    let addressables = matches!(load.name(), "LoadAssetAsync" | "LoadAssetsAsync")
        .then(|| cx.used_member(load.node))??
        .owner();
    if addressables.namespace() != "UnityEngine.AddressableAssets" || !cx.is_game_code(load.node) {
        return None;
    }
    let class = cx
        .component_around(load.node)
        .filter(|&it| !is_singleton(it) && !cx.survives_scenes(it))?;
    let method = cx.program().enclosing_member(load.node).filter(|it| !it.is_static())?;
    let returns_nothing =
        method.ty().arguments().is_empty() && !method.ty().derives_from("UnityEngine.Object");
    let is_handed_on = cx.uses_of_value(load.node).iter().any(|used| match used.kind {
        UseKind::Held(variable) => {
            cx.storage(variable).is_some_and(|it| !it.is_private() || it.is_static())
        }
        kind => !matches!(kind, UseKind::Receiver(_) | UseKind::Operand),
    });
    // The asset itself, or its reference, can be released in place of the handle.
    let releases = ["Release", "ReleaseAsset", "ReleaseInstance", "ReleaseHandleOnCompletion"];
    let mut files = class.self_and_base_classes().chain(class.subtypes()).flat_map(|it| it.files());
    if !returns_nothing
        || is_handed_on
        || files
            .any(|file| releases.iter().any(|it| cx.program().file(file).outline.may_mention(it)))
    {
        return None;
    }
    let message =
        format!("`{}` never releases this asset, so its bundle stays in memory.", class.name());
    Some(Fault::new(load, message, "Keep the handle, and release it in `OnDestroy`."))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn case(code: &str) -> String {
        format!(
            "using UnityEngine; using UnityEngine.AddressableAssets;
            class Subject : MonoBehaviour {{ public AssetReference art; {code} }}"
        )
    }

    #[test]
    fn a_reference_loads_too() {
        let code = "async void Start() { print(await [|art.LoadAssetAsync<Sprite>()|].Task); }";
        flagged(&RULE, &case(code));
    }

    #[test]
    fn a_release_or_another_owner_is_clean() {
        for code in [
            "void Start() { art.LoadAssetAsync<Sprite>(); } void OnDestroy() { art.ReleaseAsset(); }",
            "void Start() { UnknownCache.Keep(art.LoadAssetAsync<Sprite>()); }",
            "Sprite Load() => art.LoadAssetAsync<Sprite>().WaitForCompletion();",
            "static Subject one; void Start() { art.LoadAssetAsync<Sprite>(); }",
        ] {
            clean(&RULE, &case(code));
        }
    }
}
