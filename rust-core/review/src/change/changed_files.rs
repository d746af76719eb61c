//! Accounts for each changed file, and for the unread files that the change may have broken.

use std::collections::BTreeSet;

use linesman_csharp::{TypeDef, TypeKind};
use linesman_schema::protocol::ReviewRequest;
use linesman_schema::{FileStatus, Result};
use linesman_unity::Layout;
use linesman_unity::assets::{Asset, AssetKind, Guid};
use linesman_workspace::{Comparison, Difference, Discovery, Root, is_reviewable, paths};

use super::versions::Versions;
use crate::account::{Account, Gap, Status};
use crate::audit;
use crate::coverage::{Exclusion, Inclusion};
use crate::loaded::Loaded;
use crate::outcome::Outcome;
use crate::project::ProjectReview;

/// The scripts in the index are in the account already.
pub(super) fn account_for(
    review: &ProjectReview<'_>,
    comparison: &Comparison,
    parents: &[Versions<'_>],
    changed: &BTreeSet<&str>,
    outcome: &mut Outcome,
) {
    let Some(first) = parents.first() else { return };
    let (new, account) = (first.new, &mut outcome.account);
    let holds_change = |place: &str| {
        let mut namesakes = changed.range(place..).take_while(|file| file.starts_with(place));
        namesakes.any(|file| paths::is_within(file, place))
    };
    audit::skipped(new, holds_change, |it| *it != Inclusion::Context, account);

    let present =
        changed.iter().copied().filter(|path| first.files[path].difference.after().is_some());
    let (in_scope, elsewhere): (Vec<_>, Vec<_>) = present.partition(|it| review.scope.holds(it));
    outcome.elsewhere = Some(elsewhere.into_iter().map(String::from).collect());
    let mut assets = Vec::new();
    for &path in &in_scope {
        let asset = new.project.assets().get(path).filter(|_| !paths::is_script(path));
        assets.extend(asset.filter(|_| review.inclusion_of_asset(new, path).is_reviewed()));
    }
    for &asset in &assets {
        audit::asset(review, asset, account);
        if let Some(gap) = unknown_reference(parents, asset) {
            account.add_gap(asset.path(), gap);
        }
    }

    let differences =
        || parents.iter().flat_map(|it| it.files.values().map(move |file| (it, file.difference)));
    let may_break_any = differences().any(|(versions, it)| may_break_assets(review, versions, it));
    audit::unread_assets(review, new, |path| may_break_any || changed.contains(path), account);
    for versions in parents {
        old_versions(review, versions, &in_scope, account);
    }
    for path in comparison.unknown_submodules.iter().filter(|path| new.touches(path)) {
        let reason =
            "the submodule changed, but is not checked out or lacks one of the two commits";
        account.add_gap(path, Gap::Unread(reason.to_owned()));
    }
    for path in in_scope {
        if !account.files.contains_key(path) {
            account.file(path).status = status_of_rest(review, new, path);
        }
    }
}

/// For a changed file that is neither a script in the index nor an asset with objects.
fn status_of_rest(review: &ProjectReview<'_>, new: &Loaded, path: &str) -> Status {
    match review.inclusion_of_asset(new, path) {
        _ if paths::is_script(path) => Status::LeftOut(Exclusion::NotCompiled),
        _ if !is_reviewable(path) => Status::Unchecked,
        Inclusion::Excluded(why) => Status::LeftOut(why),
        _ if AssetKind::of_file(path).has_objects() => Status::Unchecked,
        _ => Status::Checked,
    }
}

/// Accounts for the changed files that are in none of the projects, when all were asked for.
pub(crate) fn account_for_elsewhere(
    request: &ReviewRequest,
    found: &Discovery,
    outcome: &mut Outcome,
) -> Result<()> {
    let Some(files) = outcome.elsewhere.take().filter(|_| request.paths.is_empty()) else {
        return Ok(());
    };
    let asked = Root::around(&paths::absolute(&request.directory)?).path;
    for path in files {
        let place = paths::resolve(&found.base, &path);
        if !place.starts_with(&asked) || outcome.account.files.contains_key(&path) {
            continue;
        }
        // Projects are looked for on disk, which may hold another branch or only a part of this one.
        let is_unitys = paths::is_script(&path) || AssetKind::of_file(&path).is_yaml();
        let record = outcome.account.file(&path);
        if is_unitys && !place.exists() {
            record.gaps.push(Gap::Unread("it is in no project of this checkout".to_owned()));
        } else if paths::is_script(&path) {
            record.status = Status::LeftOut(Exclusion::NotCompiled);
        } else {
            record.status = Status::Unchecked;
        }
    }
    Ok(())
}

/// What a change does to a file cannot be told without its old version.
fn old_versions(
    review: &ProjectReview<'_>,
    versions: &Versions<'_>,
    changed: &[&str],
    account: &mut Account,
) {
    let pairs = changed.iter().filter_map(|&path| Some((path, versions.old_path(path)?)));
    let (scripts, mut assets): (Vec<_>, Vec<_>) = pairs.partition(|it| paths::is_script(it.0));
    let old_assets = versions.old.project.assets();
    assets.retain(|(path, old)| {
        AssetKind::of_file(old).is_yaml()
            && review.inclusion_of_asset(versions.new, path).is_reviewed()
    });
    // Asking for a file is what puts it among the unread.
    assets.iter().filter_map(|(_, old)| old_assets.get(old)).for_each(|it| _ = it.head());
    let unread = if assets.is_empty() { Vec::new() } else { old_assets.unread() };
    let of_asset = |old| unread.iter().find(|it| it.0 == old).map(|(_, why)| audit::reason(why));
    let of_script = |old| versions.old.skipped.get(old)?.1.clone();
    for (path, old) in scripts.into_iter().chain(assets) {
        if let Some(reason) = of_script(old).or_else(|| of_asset(old)) {
            account.add_gap(path, Gap::Unread(format!("its old version is unknown: {reason}")));
        }
    }
}

/// Whether a scene or prefab that does not change could be the worse for this.
fn may_break_assets(
    review: &ProjectReview<'_>,
    versions: &Versions<'_>,
    difference: &Difference,
) -> bool {
    let Some(old) =
        difference.before().filter(|it| review.scope.holds(it) && versions.old.touches(it))
    else {
        return false;
    };
    let project = &versions.old.project;
    let may_be_stored = |ty: TypeDef<'_>| {
        ty.kind() == TypeKind::Enum || ty.has_unknown_base() || project.serializes_fields_of(ty)
    };
    match AssetKind::of_file(old) {
        _ if paths::is_script(old) => {
            audit::types_in(versions.old, old).into_iter().any(may_be_stored)
        }
        AssetKind::Prefab => true,
        AssetKind::Meta => project
            .assets()
            .guid_of(old.trim_end_matches(".meta"))
            .is_some_and(|it| versions.new.project.assets().find(it).is_none()),
        kind => Layout::reads(old) || kind.is_yaml() && difference.status == FileStatus::Deleted,
    }
}

/// A script or prefab that no asset used before, and that may be in a package or may be forgotten.
fn unknown_reference(parents: &[Versions<'_>], asset: Asset<'_>) -> Option<Gap> {
    let (assets, head) = (asset.assets(), asset.kind().has_objects().then(|| asset.head())?.ok()?);
    let is_unknown = |&guid: &Guid| {
        !guid.is_built_in()
            && assets.metas_declaring(guid).next().is_none()
            && !assets.is_missing(guid)
            && parents.iter().all(|it| it.old.project.assets().referring_to(guid).next().is_none())
    };
    let gap = head.scripts.iter().chain(&head.prefabs).any(is_unknown).then(|| assets.gap())??;
    Some(Gap::UnknownReference(gap.to_owned()))
}
