//! Which of a project's files the tools may name.

use linesman_workspace::{Root, RootKind, paths};

use crate::privacy::Privacy;

const PROJECT_FOLDERS: [&str; 3] = ["Assets", "Packages", "ProjectSettings"];

#[derive(Clone, Copy)]
pub struct Bounds<'a> {
    pub root: &'a Root,
    pub privacy: &'a Privacy,
}

impl Bounds<'_> {
    /// The path as the project spells it. A refusal does not tell whether the file exists.
    pub fn admitted(self, path: &str) -> Result<String, String> {
        let root = &self.root.path;
        let path = paths::relative(root, &paths::resolve(root, &path.replace('\\', "/")));
        // Resolving a network path would already contact its host.
        if !paths::is_outside_root(&path) && self.is_inside(&path) && self.privacy.may_send(&path) {
            return Ok(path);
        }
        Err("That path is outside Assets/, Packages/ and ProjectSettings/, or is withheld.".into())
    }

    /// A bare package or folder has no `Assets`, so all of it is inside, but for hidden files.
    pub(super) fn is_inside(self, path: &str) -> bool {
        let real = self.privacy.real_path(path);
        let is_hidden = real.split('/').any(|name| name.starts_with('.'));
        let is_in_folders = match self.root.kind {
            RootKind::Project => PROJECT_FOLDERS.iter().any(|it| paths::is_within(&real, it)),
            RootKind::Package => true,
            RootKind::Folder | RootKind::Lone => {
                paths::is_script(&real) || self.root.path.join(&real).is_dir()
            }
        };
        is_in_folders && !is_hidden && !paths::is_outside_root(&real)
    }
}
