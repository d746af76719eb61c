//! The branch that Package Manager installs from: the package at its root, binaries and all. It
//! shares no history with the source, and writing it touches neither the index nor the work tree.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::{Contents, NAME, Platform, VERSION};

pub(super) const BRANCH: &str = "upm";

/// Keeps `core.autocrlf` from changing any file on its way out.
const ATTRIBUTES: (&str, &[u8]) = (".gitattributes", b"* -text\n");

/// Adds a commit to the branch, so that projects that are pinned to an earlier one still resolve,
/// and gives its tag.
pub(super) fn commit(sh: &Shell, repository: &Path, contents: &Contents) -> Result<String> {
    let git = || cmd!(sh, "git -C {repository}").quiet();
    let branch = format!("refs/heads/{BRANCH}");
    let work_trees = git().args(["worktree", "list", "--porcelain"]).read()?;
    ensure!(
        !work_trees.lines().any(|line| line == format!("branch {branch}")),
        "{BRANCH} is checked out in {}; switch to another branch",
        repository.display()
    );
    let parent = git().args(["for-each-ref", "--format=%(objectname)", &branch]).read()?;

    let (tag, message) = (format!("{BRANCH}/v{VERSION}"), format!("Release {NAME} {VERSION}\n"));
    let mut script = Vec::new();
    writeln!(script, "commit {branch}\nmark :1\ncommitter Linesman <> now")?;
    write!(script, "data {}\n{message}", message.len())?;
    if !parent.is_empty() {
        writeln!(script, "from {parent}\ndeleteall")?;
    }
    for (path, bytes) in contents.files().chain([ATTRIBUTES]) {
        let mode = if Platform::is_cli(path) { 755 } else { 644 };
        writeln!(script, "M {mode} inline {path}\ndata {}", bytes.len())?;
        script.extend_from_slice(bytes);
        script.push(b'\n');
    }
    writeln!(script, "reset refs/tags/{tag}\nfrom :1")?;
    git().args(["fast-import", "--quiet", "--date-format=now"]).stdin(script).run()?;
    Ok(tag)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scratch::Scratch;

    #[test]
    fn each_release_replaces_the_branch_s_files_and_leaves_the_source_alone() {
        let sh = Shell::new().unwrap();
        let repository = Scratch::new(&sh).unwrap();
        let git = |arguments: &[&str]| repository.git(arguments).read().unwrap();
        git(&["commit", "--allow-empty", "--message", "Source"]);
        let source = git(&["rev-parse", "HEAD"]);

        commit(&sh, repository.path(), &Contents::of([("Old.cs", "")])).unwrap();
        let files = [("Binaries~/linux-x86_64/linesman", "\0\n"), ("A b.md", "text\r\n")];
        let tag = commit(&sh, repository.path(), &Contents::of(files)).unwrap();

        assert_eq!(
            git(&["ls-tree", "-r", "--format=%(objectmode) %(objectsize) %(path)", &tag]),
            "100644 8 .gitattributes\n100644 6 A b.md\n100755 2 Binaries~/linux-x86_64/linesman"
        );
        assert_eq!(git(&["rev-list", "--count", BRANCH]), "2");
        assert_eq!((git(&["rev-parse", "HEAD"]), git(&["status", "--short"])), (source, "".into()));

        git(&["switch", "--quiet", BRANCH]);
        let refusal = commit(&sh, repository.path(), &Contents::of(files)).unwrap_err();
        assert!(refusal.to_string().contains("is checked out"), "{refusal}");
    }
}
