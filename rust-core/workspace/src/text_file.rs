//! Reading one of the user's files, and replacing it without losing anything.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use linesman_schema::{Decoded, Error, ErrorCode, Result, decode};
use tempfile::TempPath;

use crate::packages::{CACHE_IS_REBUILT, is_in_local_package, is_in_package_cache};
use crate::working_tree::read_file;
use crate::{byte_limit, paths, staging, unreadable, within_limit};

pub struct TextFile {
    path: String,
    /// With links followed, so that replacing the file keeps them.
    real: PathBuf,
    is_in_package_cache: bool,
    /// Where its next version is written first: outside `Assets`, so that a crash leaves nothing there.
    staging_folder: PathBuf,
    bytes: Vec<u8>,
    decoded: Decoded,
}

impl TextFile {
    /// Refuses a path that leaves `root`, unless it leads to a script that the project takes in
    /// through a link or a local package.
    pub fn open(root: &Path, path: &str) -> Result<Self> {
        let root = paths::absolute(root)?;
        let named = paths::resolve(&root, path);
        let outside = || {
            Error::new(ErrorCode::BadRequest, format!("{path} is outside {}.", root.display()))
                .with_hint("Use a path relative to the report's root.")
        };
        if !named.starts_with(&root) && !is_in_local_package(&root, &named) {
            return Err(outside());
        }
        let cannot_read = |error| unreadable(path, &error);
        let real = paths::real(&named).map_err(cannot_read)?;
        let real_root = paths::real(&root).map_err(cannot_read)?;
        if !real.starts_with(&real_root) && !paths::is_script(&real) {
            return Err(outside());
        }
        let bytes =
            within_limit(byte_limit(path), |limit| read_file(&real, limit)).map_err(cannot_read)?;
        let decoded = decode(&bytes).map_err(io::Error::other).map_err(cannot_read)?;
        let is_in_package_cache = is_in_package_cache(&named) || is_in_package_cache(&real);
        let staging_folder =
            [real_root.join("Library"), real_root].into_iter().find(|it| it.is_dir());
        let staging_folder = staging_folder.unwrap_or(root);
        Ok(Self {
            path: path.to_owned(),
            real,
            is_in_package_cache,
            staging_folder,
            bytes,
            decoded,
        })
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.decoded.text
    }

    /// Gives every file its new text, in the file's own encoding, or changes none of them.
    pub fn replace_all(changes: &[(&Self, &str)]) -> Result<()> {
        let encoded = changes.iter().map(|(file, text)| file.encode(text));
        let encoded = encoded.collect::<Result<Vec<_>>>()?;
        changes.iter().try_for_each(|(file, _)| file.check_writable())?;
        for (done, ((file, _), bytes)) in changes.iter().zip(encoded).enumerate() {
            if let Err(error) = file.check_unchanged().and_then(|()| file.replace(&bytes)) {
                for (file, _) in &changes[..done] {
                    file.replace(&file.bytes)?;
                }
                return Err(error);
            }
        }
        Ok(())
    }

    /// The bytes that the file would hold with this text.
    pub fn encode(&self, text: &str) -> Result<Vec<u8>> {
        let encoding = self.decoded.encoding;
        if encoding.encode(self.text()).as_ref() != Ok(&self.bytes) {
            let reason = format!("some of its bytes would not survive as {}", encoding.name());
            return Err(self.unwritable(reason).with_hint("Save it as UTF-8 and try again."));
        }
        let unencodable = |error| self.unwritable(error).with_hint("Save it as UTF-8 first.");
        encoding.encode(text).map_err(unencodable)
    }

    fn check_writable(&self) -> Result<()> {
        if self.is_in_package_cache {
            let hint = "Copy the package into the project's Packages folder to change it.";
            return Err(self.unwritable(CACHE_IS_REBUILT).with_hint(hint));
        }
        let metadata = fs::metadata(&self.real).map_err(|error| self.unwritable(error))?;
        if metadata.permissions().readonly() {
            let hint = "Check it out of version control, or make it writable.";
            return Err(self.unwritable("it is read-only").with_hint(hint));
        }
        // A rename needs only the folder's permission, and must not get round the file's.
        File::options()
            .write(true)
            .open(&self.real)
            .map(drop)
            .map_err(|error| self.unwritable(error))
    }

    /// A rename cannot cross from one drive to another, so the last resort is to write beside it.
    fn replace(&self, bytes: &[u8]) -> Result<()> {
        let through = |folder: &Path| {
            staging::remove_abandoned(folder);
            staging::commit(write_like(&fs::metadata(&self.real)?, folder, bytes)?, &self.real)
        };
        let beside = |_| through(self.real.parent().unwrap_or(&self.real));
        through(&self.staging_folder).or_else(beside).map_err(|error| {
            self.unwritable(format!("it cannot be replaced in its folder ({})", error.kind()))
        })
    }

    fn check_unchanged(&self) -> Result<()> {
        if read_file(&self.real, self.bytes.len() as u64 + 1).is_ok_and(|bytes| bytes == self.bytes)
        {
            return Ok(());
        }
        Err(self.changed())
    }

    /// The error for a file that no longer holds the text that an edit was made for.
    pub fn changed(&self) -> Error {
        Error::new(ErrorCode::FileChanged, format!("{} has changed since the review.", self.path))
            .with_hint("Review it again.")
    }

    fn unwritable(&self, reason: impl std::fmt::Display) -> Error {
        Error::new(ErrorCode::Unwritable, format!("{} was not changed: {reason}.", self.path))
    }
}

fn write_like(original: &Metadata, folder: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let mut staged = staging::create(folder)?;
    staged.write_all(bytes)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, as when a container fixes a mounted project.
        _ = fchown(staged.as_file(), Some(original.uid()), Some(original.gid()));
    }
    staged.as_file().set_permissions(original.permissions())?;
    staged.as_file().sync_all()?;
    Ok(staged.into_temp_path())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Tree;

    fn replace(tree: &Tree, path: &str, text: &str) -> Result<()> {
        TextFile::replace_all(&[(&TextFile::open(&tree.at(""), path)?, text)])
    }

    #[test]
    fn one_file_that_changed_meanwhile_leaves_them_all_as_they_were() {
        let tree = Tree::new(&[("A.cs", "a"), ("B.cs", "b")]);
        let [a, b] = ["A.cs", "B.cs"].map(|path| TextFile::open(&tree.at(""), path).unwrap());
        tree.write("B.cs", "typed meanwhile");
        let error = TextFile::replace_all(&[(&a, "new"), (&b, "new")]).unwrap_err();
        assert_eq!(error.code, ErrorCode::FileChanged);
        assert_eq!([tree.read("A.cs"), tree.read("B.cs")], ["a", "typed meanwhile"]);
        assert_eq!(fs::read_dir(tree.at("")).unwrap().count(), 2);
    }

    #[test]
    fn nothing_temporary_is_made_in_assets_and_what_a_crash_left_is_deleted() {
        let left = "Library/.linesman-a1b2c3";
        let tree = Tree::new(&[("Assets/A.cs", "old"), (left, "half")]);
        let file = File::options().write(true).open(tree.at(left)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
        drop(file);
        replace(&tree, "Assets/A.cs", "new").unwrap();
        assert_eq!(tree.read("Assets/A.cs"), "new");
        let count = |folder| fs::read_dir(tree.at(folder)).unwrap().count();
        assert_eq!(["Assets", "Library"].map(count), [1, 0]);
    }

    #[test]
    fn bytes_that_are_invalid_in_their_encoding_are_never_rewritten() {
        let tree = Tree::new(&[]);
        let bytes = b"\xef\xbb\xbf// caf\xe9";
        tree.write("A.cs", bytes);
        assert!(replace(&tree, "A.cs", "new").unwrap_err().message.contains("would not survive"));
        assert_eq!(fs::read(tree.at("A.cs")).unwrap(), bytes);
    }

    #[cfg(unix)]
    #[test]
    fn links_and_permissions_are_kept() {
        use std::os::unix::fs::PermissionsExt;
        let tree = Tree::new(&[("Real.cs", "old")]);
        tree.link("Link.cs", "Real.cs");
        fs::set_permissions(tree.at("Real.cs"), fs::Permissions::from_mode(0o754)).unwrap();
        replace(&tree, "Link.cs", "new").unwrap();
        assert!(tree.at("Link.cs").is_symlink());
        assert_eq!(tree.read("Real.cs"), "new");
        assert_eq!(fs::metadata(tree.at("Real.cs")).unwrap().permissions().mode() & 0o777, 0o754);
    }

    #[test]
    fn paths_leave_the_root_only_for_scripts_of_local_packages() {
        let tree = Tree::new(&[
            ("game/Packages/manifest.json", r#"{"dependencies": {"a.b": "file:../../core"}}"#),
            ("core/package.json", "{}"),
            ("core/A.cs", "a"),
            ("other/B.cs", "b"),
        ]);
        let open = |path: &str| TextFile::open(&tree.at("game"), path).map(|file| file.bytes);
        assert_eq!(open("../core/A.cs").unwrap(), b"a");
        let absolute = tree.at("other/B.cs").display().to_string();
        for path in ["../other/B.cs", "Assets/../../other/B.cs", "../core/package.json", &absolute]
        {
            assert_eq!(open(path).unwrap_err().code, ErrorCode::BadRequest, "{path}");
        }
        #[cfg(unix)]
        {
            tree.link("game/Notes.cs", "core/package.json");
            assert_eq!(open("Notes.cs").unwrap_err().code, ErrorCode::BadRequest);
        }
    }
}
