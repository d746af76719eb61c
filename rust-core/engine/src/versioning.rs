//! The requests about what a project's changes are compared with.

use std::path::Path;

use linesman_review::on_workers;
use linesman_schema::{Cancel, Result, SCHEMA_VERSION, Versioning};
use linesman_workspace::{Root, Snapshot, has_git, settings_root, state_files};

use crate::settings::existing_folder;

pub(crate) fn describe(folder: &Path, cancel: &Cancel) -> Result<Versioning> {
    on_workers(|| Ok(versioning(&project_around(folder, cancel)?)))
}

pub(crate) fn save_snapshot(folder: &Path, cancel: &Cancel) -> Result<Versioning> {
    on_workers(|| {
        let root = project_around(folder, cancel)?;
        Snapshot::save(&root, cancel).map(|()| versioning(&root))
    })
}

pub(crate) fn project_around(folder: &Path, cancel: &Cancel) -> Result<Root> {
    Ok(Root::around(&settings_root(&existing_folder(folder)?, cancel)?))
}

fn versioning(root: &Root) -> Versioning {
    Versioning {
        schema: SCHEMA_VERSION,
        has_git: has_git(&root.path),
        snapshot: Snapshot::describe(root),
        watched: state_files(&root.path).iter().map(|path| path.display().to_string()).collect(),
    }
}
