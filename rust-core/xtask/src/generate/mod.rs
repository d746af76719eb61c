//! `cargo xtask generate`: the committed files that are derived from others.

mod abi;
mod rule_reference;
mod schemas;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use xshell::Shell;

use crate::package;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Write nothing, and fail if a file is out of date
    #[arg(long)]
    pub(crate) check: bool,
    /// The parts to generate; all of them if none is named
    pub(crate) parts: Vec<Part>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Part {
    /// The C header and the C# imports
    Abi,
    /// The JSON Schemas
    Schemas,
    /// The Unity package's missing .meta files
    Metas,
    /// The rule reference
    Rules,
}

/// Text by path from the workspace's root. None for a file that should not exist.
type Wanted = BTreeMap<String, Option<String>>;

pub(crate) fn run(sh: &Shell, options: &Options) -> Result<()> {
    let parts = if options.parts.is_empty() { Part::value_variants() } else { &options.parts };
    let mut outdated = Vec::new();
    for part in parts {
        for (path, text) in part.wanted(sh)? {
            if sh.read_file(&path).ok() == text {
                continue;
            }
            match text {
                _ if options.check => outdated.push(path),
                Some(text) => {
                    sh.write_file(&path, text)?;
                    eprintln!("wrote {path}");
                }
                None => {
                    sh.remove_path(&path)?;
                    eprintln!("removed {path}");
                }
            }
        }
    }
    ensure!(
        outdated.is_empty(),
        "these files are out of date; run `cargo xtask generate`:\n  {}",
        outdated.join("\n  ")
    );
    Ok(())
}

impl Part {
    fn wanted(self, sh: &Shell) -> Result<Wanted> {
        match self {
            Self::Abi => abi::files(sh),
            Self::Schemas => schemas::files(sh),
            Self::Rules => rule_reference::files(sh),
            Self::Metas => Ok(package::Contents::read(sh)?
                .missing_metas()?
                .into_iter()
                .map(|(path, text)| (format!("{}/{path}", package::SOURCE), Some(text)))
                .collect()),
        }
    }
}

#[cfg(test)]
mod tests {
    use xshell::TempDir;

    use super::*;
    use crate::cargo::workspace_root;

    const FFI_SOURCE: &str = "rust-core/ffi/src/lib.rs";

    /// A copy of the ABI's source, with everything but the rule reference freshly generated.
    struct Workspace {
        sh: Shell,
        _folder: TempDir,
    }

    impl Workspace {
        fn new() -> Self {
            let sh = Shell::new().unwrap();
            let folder = sh.create_temp_dir().unwrap();
            sh.change_dir(folder.path());
            for path in [FFI_SOURCE, "rust-core/ffi/cbindgen.toml"] {
                sh.write_file(path, sh.read_file(workspace_root().join(path)).unwrap()).unwrap();
            }
            let workspace = Self { sh, _folder: folder };
            workspace.generate(false).unwrap();
            workspace.generate(true).unwrap();
            workspace
        }

        fn generate(&self, check: bool) -> Result<()> {
            run(&self.sh, &Options { check, parts: vec![Part::Abi, Part::Schemas, Part::Metas] })
        }

        /// What a check complains of, after showing that it wrote nothing and generating mends it.
        fn drift(&self) -> Vec<String> {
            let complaint = self.generate(true).unwrap_err().to_string();
            assert_eq!(self.generate(true).unwrap_err().to_string(), complaint);
            self.generate(false).unwrap();
            self.generate(true).unwrap();
            complaint.lines().skip(1).map(|line| line.trim().to_owned()).collect()
        }
    }

    #[test]
    fn a_changed_export_is_drift_in_the_header_and_the_imports() {
        let workspace = Workspace::new();
        let source = workspace.sh.read_file(FFI_SOURCE).unwrap();
        let changed = source.replace("linesman_cancel(job: u64)", "linesman_cancel(job: u32)");
        workspace.sh.write_file(FFI_SOURCE, changed).unwrap();
        assert_eq!(workspace.drift(), [abi::IMPORTS, abi::HEADER]);
        let imports = workspace.sh.read_file(abi::IMPORTS).unwrap();
        assert!(imports.contains("delegate int LinesmanCancel(uint job);"), "{imports}");
    }

    #[test]
    fn an_edited_missing_or_leftover_schema_is_drift() {
        let workspace = Workspace::new();
        let paths = ["event", "leftover", "request"];
        let paths = paths.map(|name| format!("bindings/schemas/{name}.schema.json"));
        workspace.sh.write_file(&paths[0], "{}").unwrap();
        workspace.sh.write_file(&paths[1], "{}").unwrap();
        workspace.sh.remove_path(&paths[2]).unwrap();
        assert_eq!(workspace.drift(), paths);
    }

    #[test]
    fn a_missing_meta_is_drift_and_an_existing_one_is_left_alone() {
        let workspace = Workspace::new();
        let (meta, by_unity) = ("UnityPackage/Editor.meta", "as Unity wrote it");
        workspace.sh.write_file(meta, by_unity).unwrap();
        workspace.sh.write_file("UnityPackage/Editor/New.cs", "").unwrap();
        assert_eq!(workspace.drift(), ["UnityPackage/Editor/New.cs.meta"]);
        assert_eq!(workspace.sh.read_file(meta).unwrap(), by_unity);
    }

    #[test]
    fn an_export_that_csharp_cannot_marshal_safely_is_refused() {
        let workspace = Workspace::new();
        let source = "#[unsafe(no_mangle)] pub extern \"C\" fn linesman_ready() -> bool { true }";
        workspace.sh.write_file(FFI_SOURCE, source).unwrap();
        let error = format!("{:#}", workspace.generate(false).unwrap_err());
        assert!(error.contains("linesman_ready") && error.contains("Bool"), "{error}");
    }
}
