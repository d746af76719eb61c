use super::guid_line;
use crate::prelude::*;
use crate::stored_evidence::MAX_EVIDENCE;

pub(super) static RULE: Rule = Rule {
    id: "duplicate-guid",
    title: "Two assets share a GUID",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        Copying an asset together with its `.meta` file, outside Unity, leaves two assets with one
        GUID. Unity gives one of them a new GUID. On a fresh checkout that may be the original, and
        every reference to it then leads to the copy.

        Delete the copy's `.meta` file, let Unity make a new one, and commit that.",
    flagged_example: "
        //- Assets/Hero.png
        //- Assets/Hero.png.meta
        guid: 9d4e7c21a0b84f53b6e2d8c1f7a30e95
        //- Assets/Villain.png
        //- Assets/Villain.png.meta
        guid: 9d4e7c21a0b84f53b6e2d8c1f7a30e95",
    clean_example: "
        //- Assets/Hero.png
        //- Assets/Hero.png.meta
        guid: 9d4e7c21a0b84f53b6e2d8c1f7a30e95
        //- Assets/Villain.png
        //- Assets/Villain.png.meta
        guid: 5a1c09e7b3d24f6688c1e0a7d94b2f31",
    check: Check::Assets(check),
};

fn check<'a>(cx: &Context<'a>, meta: Asset<'a>) -> Vec<AssetFault<'a>> {
    let guid = (meta.kind() == AssetKind::Meta).then(|| meta.guid()).flatten();
    let Some(guid) = guid else { return vec![] };
    let is_live = |meta: &Asset<'_>| meta.described().is_some() && meta.is_imported();
    // The package cache may still hold a package that the project has since embedded.
    let others = cx.assets().metas_declaring(guid).filter(|&it| it != meta && !it.is_installed());
    let others: Vec<_> = others.filter(is_live).collect();
    let had_it = |meta: Asset<'_>| {
        cx.before.is_some_and(|it| it.assets().get(meta.path()).and_then(Asset::guid) == Some(guid))
    };
    let Some(other) = others.first().and_then(|other| other.described()) else { return vec![] };
    if !is_live(&meta) || (had_it(meta) && !others.iter().all(|&other| had_it(other))) {
        return vec![];
    }
    let message = format!(
        "{} has the same GUID as {}, so references to one may lead to the other.",
        meta.stem(),
        other.path()
    );
    let suggestion = "Delete the copy's `.meta` file, and commit the new one that Unity makes.";
    let severity =
        if other.kind() == AssetKind::Folder { Severity::Minor } else { Severity::Major };
    let fault = AssetFault::on_line(meta, guid_line(meta), message, suggestion);
    let fault = others.iter().take(MAX_EVIDENCE).fold(fault, |fault, &other| {
        fault.with_file_evidence(other.path(), guid_line(other), "the same GUID")
    });
    vec![fault.lowered_to(severity).caused_by(&guid.to_string())]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_change_is_told_of_the_copy_and_not_of_the_original() {
        flagged(
            &RULE,
            "//- Assets/A.png
            //= after the change
            //- Assets/B.png
            //- Assets/B.png.meta
            [|guid: guid(Assets/A.png)|]",
        );
    }

    #[test]
    fn an_orphan_and_a_cached_package_are_no_rivals() {
        clean(
            &RULE,
            "//- Assets/A.png
            //- Assets/Old.png.meta
            guid: guid(Assets/A.png)
            //- Library/PackageCache/art@1/package.json
            //- Library/PackageCache/art@1/A.png
            //- Library/PackageCache/art@1/A.png.meta
            guid: guid(Assets/A.png)",
        );
    }
}
