//! Checks that `--fix` does a project no harm.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use linesman_schema::decode;
use walkdir::WalkDir;
use xshell::Shell;

use super::review;
use crate::roslyn::{Diagnostic, Roslyn};
use crate::scratch::Scratch;

const FIX: [&str; 3] = ["--fix", "--select", "all"];
/// The Editor, and a player.
const SYMBOLS: [&str; 2] = ["UNITY_EDITOR;UNITY_STANDALONE", "UNITY_STANDALONE"];

pub(crate) struct Trial<'a> {
    pub sh: &'a Shell,
    pub cli: &'a Path,
    pub roslyn: &'a Roslyn<'a>,
    pub engine: &'a Path,
}

pub(crate) struct Outcome {
    pub fixes: u32,
    /// What Roslyn still reports. Without its packages, a real project has many.
    pub diagnostics: usize,
}

impl Trial<'_> {
    pub(crate) fn check(&self, name: &str, project: &Path) -> Result<Outcome> {
        let Self { sh, cli, .. } = *self;
        let scratch = Scratch::new(sh)?;
        let copy = scratch.path();
        copy_project(sh, project, copy)?;
        // With this, git takes every file's bytes as they are.
        sh.write_file(copy.join(".git/info/attributes"), "* -text -filter -working-tree-encoding")?;
        scratch.git(&["add", "--force", "*.cs"]).run()?;

        let fixes = review(sh, cli, copy, &FIX)?.stats.fixed;
        scratch.git(&["--no-pager", "diff", "--unified=1"]).run()?;
        let changed = scratch.git(&["diff", "--name-only", "-z"]).read()?;
        let changed: Vec<_> = changed.split_terminator('\0').collect();
        for path in &changed {
            let [before, after] = [project, copy].map(|root| sh.read_binary_file(root.join(path)));
            check_file(&before?, &after?).with_context(|| format!("{name}/{path}"))?;
        }
        let diagnostics = self.compile(project, copy).with_context(|| name.to_owned())?;

        scratch.git(&["add", "--update"]).run()?;
        let fixed_again = review(sh, cli, copy, &FIX)?.stats.fixed;
        let is_settled = fixed_again == 0 && scratch.git(&["diff", "--quiet"]).run().is_ok();
        ensure!(is_settled, "a second `--fix` changed {name}");
        let files = changed.len();
        println!(
            "{name}: {fixes} fixes in {files} files; none of {diagnostics} diagnostics is new"
        );
        Ok(Outcome { fixes, diagnostics })
    }

    /// Fails if the fixed copy has an error or a warning that the project has not.
    fn compile(&self, project: &Path, copy: &Path) -> Result<usize> {
        let mut left = 0;
        for symbols in SYMBOLS {
            let found = self.roslyn.compile(self.engine, symbols, &[project, copy])?;
            for (path, after) in &found {
                let Ok(path) = path.strip_prefix(copy) else { continue };
                let before = found.get(&project.join(path)).map_or(&[][..], Vec::as_slice);
                let new = added(before, after);
                ensure!(new.is_empty(), "with {symbols}, {} gains {new:#?}", path.display());
                left += after.len();
            }
        }
        Ok(left)
    }
}

fn added<'d>(before: &[Diagnostic], after: &'d [Diagnostic]) -> Vec<&'d Diagnostic> {
    let count = |all: &[Diagnostic], one| all.iter().filter(|it| *it == one).count();
    after.iter().filter(|&it| count(after, it) > count(before, it)).collect()
}

fn copy_project(sh: &Shell, project: &Path, copy: &Path) -> Result<()> {
    for entry in WalkDir::new(project).into_iter().filter_entry(|it| it.file_name() != ".git") {
        let entry = entry?;
        let target = copy.join(entry.path().strip_prefix(project)?);
        if entry.file_type().is_dir() {
            sh.create_dir(target)?;
        } else if entry.file_type().is_file() {
            sh.copy_file(entry.path(), target)?;
        }
    }
    Ok(())
}

fn check_file(before: &[u8], after: &[u8]) -> Result<()> {
    let (before, after) = (decode(before)?, decode(after)?);
    ensure!(before.encoding == after.encoding, "the fixes changed its encoding");
    ensure!(line_ends(&before.text) == line_ends(&after.text), "the fixes changed its line ends");
    Ok(())
}

/// Whether it has CRLF, and whether it has a bare LF.
fn line_ends(text: &str) -> (bool, bool) {
    let crlf = text.matches("\r\n").count();
    (crlf > 0, text.matches('\n').count() > crlf)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_harm_is_named() {
        let before = "\u{feff}class A {\r\n int x;\r\n}\r\n";
        let harm = |after: String| {
            check_file(before.as_bytes(), after.as_bytes()).err().map(|it| it.to_string())
        };
        assert_eq!(harm(before.replace("x;", "x;\r\n int y;")), None);
        assert!(harm(before.replace('\u{feff}', "")).unwrap().contains("encoding"));
        assert!(harm(before.replace("x;", "x;\n int y;")).unwrap().contains("line ends"));
    }

    #[test]
    fn one_more_of_a_known_diagnostic_is_new() {
        let one = Diagnostic { code: "CS0103".into(), message: String::new() };
        let two = [one.clone(), one];
        assert!(added(&two, &two[..1]).is_empty() && !added(&two[..1], &two).is_empty());
    }
}
