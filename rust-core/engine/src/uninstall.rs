//! Leaving a project, and if asked the whole machine, as it was before Linesman.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use linesman_assistant::fix::Scratch;
use linesman_profile::Profile;
use linesman_review::on_workers;
use linesman_schema::{Cancel, Result, SCHEMA_VERSION, Uninstalled};
use linesman_workspace::staging::delete;
use linesman_workspace::{Root, RootKind, paths, snapshot_file};

use crate::hook;
use crate::versioning::project_around;

pub(crate) fn run(
    profile: &Profile,
    folder: &Path,
    personal: bool,
    cancel: &Cancel,
) -> Result<Uninstalled> {
    let mut removed = uninstall_from(&on_workers(|| project_around(folder, cancel))?)?;
    let shared = || profile.file().into_iter().chain(personal_folders()).collect::<Vec<_>>();
    if personal {
        removed.extend(profile.erase()?);
        removed.extend(delete(personal_folders())?);
    }
    let shown = |paths: Vec<PathBuf>| paths.iter().map(|it| it.display().to_string()).collect();
    Ok(Uninstalled { schema: SCHEMA_VERSION, removed: shown(removed), personal: shown(shared()) })
}

/// The log, the cache, past runs, the snapshot, the scratch copy and this clone's hook. Gives what was there.
fn uninstall_from(root: &Root) -> Result<Vec<PathBuf>> {
    let mut own = vec![snapshot_file(root)?];
    // A repository may link `Library` to any folder, and a `Linesman` in that is not ours.
    let library = paths::real(root.path.join("Library")).ok().filter(|it| it.ends_with("Library"));
    if root.kind == RootKind::Project {
        own.extend(library.map(|library| library.join("Linesman")));
        own.extend(Scratch::of(&root.path).ok().map(|scratch| scratch.home().to_owned()));
    }
    let mut removed = delete(own)?;
    removed.extend(hook::withdraw(&root.path)?);
    Ok(removed)
}

/// What all of this user's projects share: the hook's command line, and caches outside projects.
fn personal_folders() -> Vec<PathBuf> {
    let Ok(system) = etcetera::base_strategy::choose_native_strategy() else { return Vec::new() };
    let mut folders =
        [system.data_dir(), system.cache_dir()].map(|it| it.join("linesman")).to_vec();
    folders.dedup();
    folders.retain(|folder| folder.exists());
    folders
}
