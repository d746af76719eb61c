//! Which of a project's scripts are reviewed, and why the others are not.

use linesman_schema::{Result, Settings};
use linesman_settings::Patterns;
use linesman_unity::{Project, has_generated_name};
use linesman_workspace::{Origin, Scope, paths};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Inclusion {
    /// The user named the script itself, so nothing excludes it.
    Named,
    /// Found in a folder. Its header may yet show that it is generated.
    Found,
    /// Found in a folder, and listed in `include`.
    Included,
    Excluded(Exclusion),
    /// Indexed, so that other scripts are understood.
    Context,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Exclusion {
    Team,
    Vendored(String),
    Generated,
    Streamed,
    /// In a local package beside a project that is reviewed whole.
    OutsideRoot,
    /// Changed, and in no folder that Unity compiles.
    NotCompiled,
}

impl Inclusion {
    pub(crate) fn is_reviewed(&self) -> bool {
        matches!(self, Self::Named | Self::Found | Self::Included)
    }
}

pub(crate) struct Coverage<'a> {
    scope: &'a Scope,
    /// The folder that named scripts count as found in, if they do.
    as_folder: Option<String>,
    exclude: Patterns,
    include: Patterns,
}

impl<'a> Coverage<'a> {
    pub(crate) fn new(
        scope: &'a Scope,
        settings: &Settings,
        as_folder: Option<String>,
    ) -> Result<Self> {
        let (exclude, include) =
            (Patterns::new(&settings.exclude)?, Patterns::new(&settings.include)?);
        Ok(Self { scope, as_folder, exclude, include })
    }

    pub(crate) fn of(&self, path: &str, origin: &Origin) -> Inclusion {
        let is_named = self.scope.files.contains(path);
        if is_named && self.as_folder.is_none() {
            return Inclusion::Named;
        }
        let around = self.scope.folders.iter().filter(|folder| paths::is_within(path, folder));
        match around.map(String::as_str).max_by_key(|folder| folder.len()) {
            Some(folder) => self.in_folder(folder, path, origin),
            None if is_named => {
                let folder = self.as_folder.as_deref().filter(|it| paths::is_within(path, it));
                self.in_folder(folder.unwrap_or_default(), path, origin)
            }
            None if paths::is_outside_root(path) && self.scope.folders.contains("") => {
                Inclusion::Excluded(Exclusion::OutsideRoot)
            }
            None => Inclusion::Context,
        }
    }

    /// Whether a file would be reviewed with the whole project, whatever is in scope now.
    pub(crate) fn is_teams(&self, path: &str, project: &Project) -> bool {
        let path = path.strip_suffix(".meta").unwrap_or(path);
        let origin = Origin::of(path, project);
        self.of(path, &origin).is_reviewed() || self.in_folder("", path, &origin).is_reviewed()
    }

    /// An exclusion that covers all of the named `folder` is overruled: the user asked for it.
    fn in_folder(&self, folder: &str, path: &str, origin: &Origin) -> Inclusion {
        let is_apart = *origin != Origin::by_place(folder);
        let is_included = self.include.match_file(path);
        let exclusion = match origin {
            Origin::Installed if is_apart => return Inclusion::Context,
            _ if self.exclude.match_file(path) && !self.exclude.match_folder(folder) => {
                Exclusion::Team
            }
            _ if is_included => return Inclusion::Included,
            Origin::Vendored(library) if !paths::is_within(folder, library) => {
                Exclusion::Vendored(library.clone())
            }
            Origin::Streamed if is_apart => Exclusion::Streamed,
            _ if has_generated_name(path) => Exclusion::Generated,
            _ => return Inclusion::Found,
        };
        Inclusion::Excluded(exclusion)
    }
}
