//! What the index cannot know.

use std::collections::BTreeMap;
use std::path::Path;

use ignore::Match;
use ignore::gitignore::GitignoreBuilder;
use serde_json::Value;

use super::{AssetKind, Assets, Guid, PACKAGE_CACHE};
use crate::UnityVersion;
use crate::layout::folders_above;

/// Until then, UI and networking were DLLs in the Editor's own folder.
const ALL_IN_PACKAGES_SINCE: UnityVersion = UnityVersion::new(2019, 2);
const NAMED_IN_A_NOTE: usize = 3;

impl Assets {
    /// Whether a GUID certainly belongs to nothing. One whose `.meta` file is there without its
    /// asset is not missing, since version control may ignore that asset.
    pub fn is_missing(&self, guid: Guid) -> bool {
        !guid.is_built_in() && self.metas_declaring(guid).next().is_none() && self.is_whole()
    }

    /// Whether every file that Unity would have is listed, with those of every package.
    pub fn is_whole(&self) -> bool {
        let find = || {
            let listed = self.listed().gap.clone();
            listed.or_else(|| self.absent_package()).or_else(|| self.other_gap())
        };
        self.gap.get_or_init(find).is_none()
    }

    /// Whether every scene, prefab and asset outside the package cache can be read. If not,
    /// "nothing uses it" is unknown.
    pub fn are_all_readable(&self) -> bool {
        self.with_objects().all(|asset| asset.head().is_ok())
    }

    /// Whether most files have their `.meta` file. An export or a bare set of scripts has none.
    pub fn keeps_metas(&self) -> bool {
        *self.meta_habit.get_or_init(|| {
            let own = || self.all().filter(|it| !it.is_installed() && it.is_imported());
            let metas = own().filter(|it| it.kind() == AssetKind::Meta).count();
            metas > 0 && 2 * metas >= own().count() - metas
        })
    }

    /// The line of a `.gitignore` file that keeps a file or folder out of git.
    pub fn ignored_by(&self, path: &str) -> Option<String> {
        // A local package can lie anywhere.
        let folders = folders_above(path).filter(|_| !Path::new(path).has_root());
        let mut verdicts = folders.filter_map(|folder| {
            let patterns =
                self.text(format!("{folder}/.gitignore").trim_start_matches('/')).ok()?;
            let mut builder = GitignoreBuilder::new("");
            // Like git, pass over a pattern that is not valid.
            patterns.lines().for_each(|it| _ = builder.add_line(None, it));
            let inside = path[folder.len()..].trim_start_matches('/');
            match builder.build().ok()?.matched_path_or_any_parents(inside, true) {
                Match::Ignore(pattern) if folder.is_empty() => {
                    Some(Some(pattern.original().into()))
                }
                Match::Ignore(pattern) => Some(Some(format!("{folder}/{}", pattern.original()))),
                Match::Whitelist(_) => Some(None),
                Match::None => None,
            }
        });
        verdicts.next()?
    }

    fn absent_package(&self) -> Option<String> {
        let manifest = self.text("Packages/manifest.json").ok()?;
        let Ok(manifest) = serde_json::from_str::<Value>(&manifest) else {
            return Some("the package manifest is not valid JSON".into());
        };
        let cached = self.within(PACKAGE_CACHE.trim_end_matches('/'));
        let cached = cached.map(|it| &it.path()[PACKAGE_CACHE.len()..]);
        let cached: Vec<_> = cached.filter(|name| !name.contains('/')).collect();
        let is_here = |name: &str, version: &str| {
            name.starts_with("com.unity.modules.")
                || (version.starts_with("file:") && !version.ends_with(".tgz"))
                || cached.iter().any(|folder| folder.split('@').next() == Some(name))
                || self.get(&format!("Packages/{name}")).is_some()
        };
        let mut packages = manifest["dependencies"].as_object()?.iter();
        let (name, _) = packages.find(|(name, it)| !is_here(name, it.as_str().unwrap_or("")))?;
        Some(match cached[..] {
            [] => "the package cache is absent".into(),
            _ => format!("{name} is not in the package cache"),
        })
    }

    fn other_gap(&self) -> Option<String> {
        if self.version.is_none_or(|version| version < ALL_IN_PACKAGES_SINCE) {
            return Some("the project may be from before Unity 2019.2".into());
        }
        let modules = self.text(".gitmodules").unwrap_or_default();
        let settings = modules.lines().filter_map(|line| line.split_once('='));
        let paths = settings.filter(|(key, _)| key.trim() == "path").map(|(_, path)| path.trim());
        let mut paths = paths.filter(|it| it.starts_with("Assets/") || it.starts_with("Packages/"));
        if let Some(path) = paths.find(|path| self.within(path).next().is_none()) {
            return Some(format!("the submodule {path} is not checked out"));
        }
        if !self.keeps_metas() {
            return Some("most files have no `.meta` file".into());
        }
        let metas = || self.all().filter(|it| it.kind() == AssetKind::Meta);
        let patterns = self.text(".gitignore").unwrap_or_default();
        let is_ignored = |name| patterns.split(['/', '\r', '\n']).any(|part| part == name);
        if let Some(meta) = metas().find(|it| it.described().is_none() && is_ignored(it.stem())) {
            return Some(format!("{} is ignored by git and is not here", meta.stem()));
        }
        let unclear = metas().find(|meta| meta.head().map_or(true, |head| head.has_conflict))?;
        Some(format!("the GUID in {} cannot be read", unclear.path()))
    }

    /// What the questions so far have found unknown, in a sentence or two.
    pub fn note(&self) -> Option<String> {
        let unread = self.unread.lock();
        let mut by_reason = BTreeMap::<_, Vec<_>>::new();
        unread.iter().for_each(|(path, why)| by_reason.entry(why).or_default().push(path.as_str()));
        let groups = by_reason.iter().map(|(why, paths)| match paths.len() {
            ..=NAMED_IN_A_NOTE => format!("{} ({why})", paths.join(", ")),
            all => format!("{} and {} more ({why})", paths[0], all - 1),
        });
        let groups = groups.collect::<Vec<_>>().join("; ");
        let unread = (!groups.is_empty())
            .then(|| format!("These assets were not read, so their content is unknown: {groups}."));
        let gap = self.gap.get().and_then(Option::as_ref).map(|gap| {
            format!("An asset that cannot be found is not taken to be missing, because {gap}.")
        });
        unread.into_iter().chain(gap).reduce(|first, second| format!("{first} {second}"))
    }
}
