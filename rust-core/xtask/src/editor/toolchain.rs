//! Mono 6.12, whose Roslyn is exactly C# 9, and NUnit 2.6. Both install without root.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;
use xshell::{Cmd, Shell, cmd};

use crate::tools::{self, cache_folder};

const MONO_VERSION: &str = "6.12";
const NUNIT_CONSOLE: &str = "nunit-console.exe";
const NUNIT_PACKAGES: [&str; 6] = [
    "nunit-console",
    "libnunit-console-runner2.6.3-cil",
    "libnunit-core-interfaces2.6.3-cil",
    "libnunit-core2.6.3-cil",
    "libnunit-framework2.6.3-cil",
    "libnunit-util2.6.3-cil",
];

pub(crate) struct Mono {
    pub(super) program: PathBuf,
    /// The class libraries and the compiler.
    pub(crate) libraries: PathBuf,
}

impl Mono {
    pub(crate) fn find_or_install(sh: &Shell) -> Result<Self> {
        let prefix = cache_folder()?.join(format!("mono-{MONO_VERSION}"));
        let installed = prefix.join("bin/mono");
        let mut candidates = tools::find("mono").into_iter().chain([installed.clone()]);
        if let Some(mono) = candidates.find_map(|program| Self::at(sh, &program)) {
            return Ok(mono);
        }
        tools::conda_install(sh, &prefix, &format!("mono={MONO_VERSION}"))
            .and_then(|()| Self::at(sh, &installed).context("the installed Mono does not run"))
            .with_context(|| {
                format!(
                    "put Mono {MONO_VERSION}, with its csc, on PATH, or install micromamba, \
                     and run this again"
                )
            })
    }

    /// None for another version, and for a Mono without Roslyn, such as Debian's.
    fn at(sh: &Shell, program: &Path) -> Option<Self> {
        let program = dunce::canonicalize(program).ok()?;
        let libraries = program.ancestors().nth(2)?.join("lib/mono/4.5");
        let version = cmd!(sh, "{program} --version=number").read().ok()?;
        let is_usable = version.starts_with(MONO_VERSION) && libraries.join("csc.exe").is_file();
        is_usable.then_some(Self { program, libraries })
    }

    /// Cargo puts its build folder on the library path, where Mono would find a library that a
    /// test has removed. The locale decides how Mono reads a path that is not ASCII.
    pub(crate) fn run<'a>(&self, sh: &'a Shell, assembly: &Path) -> Cmd<'a> {
        sh.cmd(&self.program)
            .args([OsStr::new("--debug"), assembly.as_os_str()])
            .env_remove("LD_LIBRARY_PATH")
            .env_remove("DYLD_FALLBACK_LIBRARY_PATH")
            .env("LC_ALL", "C.UTF-8")
            .quiet()
    }
}

pub(super) struct NUnit {
    folder: PathBuf,
}

impl NUnit {
    pub(super) fn find_or_install(sh: &Shell) -> Result<Self> {
        let nunit = Self { folder: cache_folder()?.join("nunit-2.6") };
        if !nunit.console().is_file() {
            nunit.install(sh).with_context(|| {
                format!(
                    "put NUnit 2.6.4's {NUNIT_CONSOLE} and all of its .dll files in {}, \
                     and run this again",
                    nunit.folder.display()
                )
            })?;
        }
        Ok(nunit)
    }

    pub(super) fn console(&self) -> PathBuf {
        self.folder.join(NUNIT_CONSOLE)
    }

    pub(super) fn framework(&self) -> PathBuf {
        self.folder.join("nunit.framework.dll")
    }

    /// Unpacks Debian's packages: installing them would bring Debian's older Mono along.
    fn install(&self, sh: &Shell) -> Result<()> {
        ensure!(tools::find("apt-get").is_some(), "this system has no apt-get");
        let scratch = sh.create_temp_dir()?;
        let _inside = sh.push_dir(scratch.path());
        // Package lists of our own need no root, and a fresh machine may have none.
        let lists = sh.create_dir("lists")?;
        let options = [
            format!("-oDir::State::Lists={}", lists.display()),
            format!("-oDir::Cache={}", scratch.path().display()),
        ];
        let options = &options;
        cmd!(sh, "apt-get {options...} --quiet update").run()?;
        cmd!(sh, "apt-get {options...} --quiet download {NUNIT_PACKAGES...}").run()?;
        for package in sh.read_dir(".")?.iter().filter(|path| has_extension(path, "deb")) {
            cmd!(sh, "dpkg --extract {package} unpacked").quiet().run()?;
        }

        sh.create_dir(&self.folder)?;
        for entry in WalkDir::new(scratch.path().join("unpacked/usr/lib/cli")) {
            let entry = entry?;
            if has_extension(entry.path(), "dll") {
                fs::copy(entry.path(), self.folder.join(entry.file_name()))?;
            }
        }
        // Last, because it marks the installation as whole.
        sh.copy_file(Path::new("unpacked/usr/lib/nunit").join(NUNIT_CONSOLE), self.console())?;
        Ok(())
    }
}

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it == extension)
}
