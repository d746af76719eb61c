//! Building C# as Unity does: C# 9, and one assembly for each asmdef. Warnings are errors.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use walkdir::WalkDir;
use xshell::Shell;

use super::toolchain::{Mono, has_extension};
use super::unity::UnityApi;
use crate::package;

pub(super) const TEST_FRAMEWORK: &str = "UnityEditor.TestRunner";

const CLASS_LIBRARIES: [&str; 7] = [
    "mscorlib.dll",
    "System.dll",
    "System.Core.dll",
    "System.Runtime.Serialization.dll",
    "System.Xml.dll",
    "System.Xml.Linq.dll",
    "Facades/netstandard.dll",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Asmdef {
    name: String,
    references: Vec<String>,
    precompiled_references: Vec<String>,
    #[serde(default)]
    no_engine_references: bool,
    /// All of ours are about the Test Framework, and an assembly with any needs it.
    #[serde(default)]
    version_defines: Vec<VersionDefine>,
}

#[derive(Deserialize)]
struct VersionDefine {
    define: String,
}

pub(crate) struct Compiler<'a> {
    sh: &'a Shell,
    mono: &'a Mono,
    pub(super) output: PathBuf,
}

impl<'a> Compiler<'a> {
    /// Empties `output`, so that nothing of an earlier build can be tested by mistake.
    pub(crate) fn new(sh: &'a Shell, mono: &'a Mono, output: PathBuf) -> Result<Self> {
        sh.remove_path(&output)?;
        sh.create_dir(&output)?;
        Ok(Self { sh, mono, output })
    }

    /// Compiles every script under `folder` into `file`, a .dll or an .exe, and gives its path.
    pub(crate) fn build(
        &self,
        file: &str,
        folder: impl AsRef<Path>,
        references: &[PathBuf],
        defines: &[String],
    ) -> Result<PathBuf> {
        eprintln!("   Compiling {file}");
        let built = self.output.join(file);
        let target = if file.ends_with(".exe") { "exe" } else { "library" };
        let class_libraries = CLASS_LIBRARIES.map(|name| self.mono.libraries.join(name));
        let references = class_libraries.iter().chain(references);
        let scripts = files_in(&self.sh.current_dir().join(folder), "cs")?;

        // An Editor's assemblies are too many for a command line on Windows.
        let mut arguments = format!("-target:{target}\n-out:\"{}\"\n", built.display());
        arguments.extend(defines.iter().map(|define| format!("-define:{define}\n")));
        arguments.extend(references.map(|path| format!("-reference:\"{}\"\n", path.display())));
        arguments.extend(scripts.iter().map(|path| format!("\"{}\"\n", path.display())));
        let response_file = built.with_extension("rsp");
        self.sh.write_file(&response_file, arguments)?;

        self.mono
            .run(self.sh, &self.mono.libraries.join("csc.exe"))
            .args(["-nologo", "-noconfig", "-nostdlib", "-debug:portable", "-codepage:65001"])
            .args(["-langversion:9", "-warn:5", "-warnaserror"])
            .arg(format!("@{}", response_file.display()))
            .run()
            .with_context(|| format!("{file} does not compile"))?;
        Ok(built)
    }

    /// Builds the package's assemblies, each seeing only what its asmdef names, and gives them.
    pub(super) fn build_package(&self, unity: &UnityApi, nunit: &Path) -> Result<Vec<PathBuf>> {
        let mut waiting = BTreeMap::new();
        for path in files_in(&self.sh.current_dir().join(package::SOURCE), "asmdef")? {
            let asmdef: Asmdef = serde_json::from_str(&self.sh.read_file(&path)?)
                .with_context(|| format!("in {}", path.display()))?;
            if asmdef.version_defines.is_empty() || unity.test_framework.is_some() {
                waiting.insert(asmdef.name.clone(), (asmdef, path.with_file_name("")));
            }
        }

        let mut built = BTreeMap::new();
        built.extend(unity.test_framework.clone().map(|path| (TEST_FRAMEWORK.to_owned(), path)));
        while !waiting.is_empty() {
            let is_ready =
                |asmdef: &Asmdef| !asmdef.references.iter().any(|it| waiting.contains_key(it));
            let next = waiting.values().find(|(asmdef, _)| is_ready(asmdef));
            let (asmdef, folder) = next.context("the asmdefs refer to each other in a circle")?;

            // Like Unity, pass over a name that no asmdef has.
            let named = asmdef.references.iter().filter_map(|name| built.get(name));
            let mut references: Vec<_> = named.cloned().collect();
            if !asmdef.no_engine_references {
                references.extend_from_slice(&unity.assemblies);
            }
            if asmdef.precompiled_references.iter().any(|name| nunit.ends_with(name)) {
                references.push(nunit.to_owned());
            }
            let name = asmdef.name.clone();
            let mut defines = unity.defines.clone();
            defines.extend(asmdef.version_defines.iter().map(|it| it.define.clone()));
            let assembly = self.build(&format!("{name}.dll"), folder, &references, &defines)?;
            waiting.remove(&name);
            built.insert(name, assembly);
        }
        Ok(built.into_values().collect())
    }
}

pub(crate) fn files_in(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        files.extend(Some(entry?.into_path()).filter(|path| has_extension(path, extension)));
    }
    Ok(files)
}
