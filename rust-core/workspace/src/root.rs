//! The root of the project that a path belongs to.

use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Root {
    pub path: PathBuf,
    pub kind: RootKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RootKind {
    /// Holds `Assets`.
    Project,
    /// Holds `package.json`.
    Package,
    /// A git repository or a plain folder of scripts.
    Folder,
    /// The folder of scripts that are reviewed without their neighbours.
    Lone,
}

impl Root {
    /// The root at or above `folder`, which is the folder itself for want of any other.
    pub fn around(folder: &Path) -> Self {
        Self::above(folder).unwrap_or(Self { path: folder.to_owned(), kind: RootKind::Folder })
    }

    /// The outermost repository counts, since the project may be a submodule.
    pub(crate) fn depth_in_repository(&self) -> Option<usize> {
        let folders = self.path.ancestors().enumerate();
        folders.filter(|(_, it)| it.join(".git").exists()).map(|(depth, _)| depth).last()
    }

    pub fn above(folder: &Path) -> Option<Self> {
        let repository = git_root(folder);
        let package = || {
            let in_repository = |above: &&Path| repository.is_none_or(|git| above.starts_with(git));
            let mut candidates = folder.ancestors().take_while(in_repository);
            candidates.find(|above| above.join("package.json").is_file())
        };
        let project = folder.ancestors().find(|above| is_project_of(above, folder));
        let (path, kind) = (project.map(|path| (path, RootKind::Project)))
            .or_else(|| Some((package()?, RootKind::Package)))
            .or_else(|| Some((repository?, RootKind::Folder)))?;
        Some(Self { path: path.to_owned(), kind })
    }
}

pub fn git_root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| above.join(".git").exists())
}

/// Packages and asset folders have folders called `Assets` too, but Unity gives those a `.meta`.
pub(crate) fn has_project_marks(holds: impl Fn(&str) -> bool) -> bool {
    holds("Assets") && (holds("ProjectSettings") || !holds("Assets.meta"))
}

fn is_project_of(candidate: &Path, folder: &Path) -> bool {
    if !has_project_marks(|name| candidate.join(name).exists()) {
        return false;
    }
    // On its own, a stray `Assets` in the home folder must not claim everything beside it.
    let is_inside = |name| folder.starts_with(candidate.join(name));
    let is_claimed = folder == candidate || is_inside("Assets") || is_inside("Packages");
    let is_nested = candidate.iter().any(|name| name == "Assets");
    candidate.join("ProjectSettings").is_dir() || (is_claimed && !is_nested)
}

/// The way from the root of its git repository to a folder. Empty if it is in none.
pub fn path_in_repository(folder: &Path) -> String {
    git_root(folder).map(|top| crate::paths::relative(top, folder)).unwrap_or_default()
}
