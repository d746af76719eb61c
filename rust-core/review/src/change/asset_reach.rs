//! The scripts that a change to assets can affect, and the assets that any change can.

use std::collections::{BTreeSet, HashSet};

use linesman_schema::FileStatus;
use linesman_unity::assets::{Asset, AssetKind, Guid, Head};
use linesman_unity::{Project, Timing};
use linesman_workspace::{Difference, paths};

use super::declarations::touches;
use super::versions::{FileVersions, Versions};

/// Paths on either side. None means every script.
pub(super) fn affected_scripts<'a>(versions: &Versions<'a>) -> Option<BTreeSet<&'a str>> {
    let mut scripts = BTreeSet::new();
    for difference in versions.files.values().map(|file| file.difference) {
        let sides = [(versions.old, difference.before()), (versions.new, difference.after())];
        for (side, path) in sides.into_iter().filter_map(|(side, path)| Some((side, path?))) {
            if may_be_named_in_code(path, difference) {
                return None;
            }
            if AssetKind::of_file(path).has_objects() {
                let asset = side.project.assets().get(path);
                if asset.is_some_and(may_be_input_settings) {
                    return None;
                }
                scripts.extend(asset.into_iter().flat_map(|it| scripts_in(&side.project, it)));
            }
        }
    }
    Some(scripts)
}

/// They decide where any script may read a button.
fn may_be_input_settings(asset: Asset<'_>) -> bool {
    asset.kind() == AssetKind::Data && asset.head().is_ok_and(|it| it.may_name("m_UpdateMode"))
}

/// Any script can name a tag, an animator's parameter, a scene or a resource in a string.
fn may_be_named_in_code(path: &str, difference: &Difference) -> bool {
    let is_loaded_by_name =
        path.contains("/Resources/") || AssetKind::of_file(path) == AssetKind::Scene;
    paths::is_within(path, "ProjectSettings")
        || path.ends_with(".controller")
        || path.ends_with(".overrideController")
        || (is_loaded_by_name
            && !matches!(difference.status, FileStatus::Modified | FileStatus::Added))
}

/// The files of the classes that an asset or its nested prefabs use, and of their bases.
fn scripts_in<'a>(project: &'a Project, asset: Asset<'a>) -> Vec<&'a str> {
    let classes = asset.scripts().into_iter().filter_map(|guid| project.class_of_script(guid));
    let files = classes.flat_map(|it| it.self_and_base_classes()).flat_map(|it| it.files());
    files.map(|file| project.program().file(file).path.as_str()).collect()
}

/// The files on the new side that are not checked as scripts. None means all. `stored_names` are
/// those of the changed code that an asset could hold.
pub(super) fn affected_assets<'a>(
    versions: &Versions<'a>,
    stored_names: &BTreeSet<String>,
) -> Option<BTreeSet<&'a str>> {
    if versions.paths().any(|path| paths::is_within(path, "ProjectSettings")) {
        return None;
    }
    let (old, new) = (versions.old.project.assets(), versions.new.project.assets());
    let (mut found, mut guids) = (BTreeSet::new(), Vec::new());
    let is_edited_script =
        |it: &&Difference| it.status == FileStatus::Modified && paths::is_script(&it.path);
    let others =
        versions.files.values().map(|file| file.difference).filter(|it| !is_edited_script(it));
    for path in others.flat_map(|it| [it.before(), it.after()]).flatten() {
        let described = path.strip_suffix(".meta").unwrap_or(path);
        let with_folders = paths::folders_of(described).chain([described]);
        let with_metas = with_folders.flat_map(|it| [new.get(it), new.get(&format!("{it}.meta"))]);
        found.extend(with_metas.flatten().map(Asset::path));
        guids.extend([old, new].into_iter().filter_map(|side| side.guid_of(described)));
        // A clip's events go to the components of whichever object plays it.
        let holders = [old, new].into_iter().filter_map(|side| side.get(path));
        holders.for_each(|holder| add_data_of(holder, &mut found));
    }
    if !stored_names.is_empty() {
        let holds_one = |asset: &Asset<'_>| {
            let holds =
                |head: &Head, name: &String| head.may_name(name) || head.methods.contains(name);
            asset.head().is_ok_and(|head| stored_names.iter().any(|name| holds(head, name)))
        };
        let own = new.all().filter(|it| it.kind().is_yaml() && !it.is_installed());
        found.extend(own.filter(holds_one).map(Asset::path));
    }

    let (old_code, new_code) = (&versions.old.project, &versions.new.project);
    for path in versions.paths() {
        if AssetKind::of_file(path) == AssetKind::Scene {
            found.extend(new.build_scenes().map(|list| list.path));
        } else if old_code.script_content(path) != new_code.script_content(path) {
            guids.extend(new.guid_of(path));
        }
    }

    for script in versions.files.values().flat_map(|file| scripts_started_anew(versions, file)) {
        found.extend(new.using_script(script).into_iter().map(Asset::path));
    }

    // Whatever nests a prefab shares its faults.
    let mut seen = HashSet::new();
    while let Some(guid) = guids.pop() {
        if seen.insert(guid) {
            let users = new.referring_to(guid).inspect(|user| guids.extend(user.guid()));
            found.extend(users.chain(new.metas_declaring(guid)).map(Asset::path));
        }
    }
    Some(found)
}

/// The scripts whose saved objects may lack something that an edited `Start`, `Update` or the like
/// now relies on.
fn scripts_started_anew(versions: &Versions<'_>, file: &FileVersions<'_>) -> Vec<Guid> {
    let (Some(lines), path) = (&file.lines, &file.difference.path) else { return Vec::new() };
    let edits_message = |project: &Project, script, lines| {
        let methods = project.class_in(path).into_iter().flat_map(|class| class.members());
        let mut messages = methods.filter(|&it| {
            let timing = project.message(it).map(|message| message.timing);
            matches!(timing, Some(Timing::Setup | Timing::Frame | Timing::PhysicsStep))
        });
        messages
            .any(|it| it.declarations().any(|it| Some(it.file()) == script && touches(lines, it)))
    };
    let (old, new) = (&versions.old.project, &versions.new.project);
    let is_edited =
        edits_message(new, file.new, &lines.added) || edits_message(old, file.old, &lines.removed);
    let class = new.class_in(path).filter(|_| is_edited);
    class.map(|class| new.scripts_deriving_from(class)).unwrap_or_default()
}

/// Adds the controllers, clips and other data that an asset refers to, at any distance.
fn add_data_of<'a>(asset: Asset<'a>, found: &mut BTreeSet<&'a str>) {
    let mut pending = vec![asset];
    let mut seen = HashSet::new();
    while let Some(holder) = pending.pop() {
        let head = holder.kind().has_objects().then(|| holder.head().ok()).flatten();
        let unseen = head.iter().flat_map(|head| &head.references).filter(|&&it| seen.insert(it));
        for used in unseen.filter_map(|&guid| asset.assets().find(guid)) {
            pending.push(used);
            let is_hierarchy = matches!(used.kind(), AssetKind::Scene | AssetKind::Prefab);
            if !is_hierarchy {
                found.extend([Some(used), used.meta()].into_iter().flatten().map(Asset::path));
            }
        }
    }
}
