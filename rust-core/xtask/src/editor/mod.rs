//! The Editor package, built and run on Mono against the real library.

pub(crate) mod compiler;
pub(crate) mod double;
pub(crate) mod toolchain;
mod unity;
pub(crate) mod window;

use std::path::{self, Path, PathBuf};
use std::{env, slice};

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, Shell, cmd};

use self::compiler::{Compiler, TEST_FRAMEWORK};
use self::toolchain::{Mono, NUnit};
use self::unity::UnityApi;
use crate::cargo::{self, Profile};
use crate::package::{self, Contents, Platform};

const CORE_ASSEMBLY: &str = "Linesman.Core.dll";

#[derive(clap::Args)]
pub(crate) struct TestOptions {
    /// Also compile the package against this Unity Editor (its executable or folder)
    #[arg(long, value_name = "PATH")]
    unity: Option<PathBuf>,
    /// Run only this C# fixture or test, such as FixTests
    #[arg(long, value_name = "NAME")]
    editor_test: Option<String>,
}

#[derive(clap::Args)]
pub(crate) struct ReviewOptions {
    /// A Unity project's folder
    project: PathBuf,
    /// Use an optimised library
    #[arg(long)]
    release: bool,
    /// Use this finished package's C# and library: its tarball or its folder
    #[arg(long, value_name = "PATH", conflicts_with = "release")]
    package: Option<PathBuf>,
}

pub(crate) fn test(sh: &Shell, library: &Path, options: &TestOptions) -> Result<()> {
    window::lint(sh)?;
    run_tests(sh, library, options, &[])
}

/// The tests find `settings` in their environment.
fn run_tests(
    sh: &Shell,
    library: &Path,
    options: &TestOptions,
    settings: &[(&str, PathBuf)],
) -> Result<()> {
    let mono = Mono::find_or_install(sh)?;
    let nunit = NUnit::find_or_install(sh)?;
    let target = cargo::target_dir(sh)?.join("editor");
    if let Some(editor) = &options.unity {
        let unity = UnityApi::installed(editor)?;
        eprintln!("Against {}:", editor.display());
        Compiler::new(sh, &mono, target.join("unity"))?
            .build_package(&unity, &nunit.framework())?;
        eprintln!("Against the stand-in:");
    }

    let compiler = Compiler::new(sh, &mono, target.join("tests"))?;
    let stand_in = compiler.build("StandIn.dll", "tests/editor/StandIn", &[], &[])?;
    let framework = compiler.build(
        &format!("{TEST_FRAMEWORK}.dll"),
        "tests/editor/TestFramework",
        slice::from_ref(&stand_in),
        &[],
    )?;
    let unity = UnityApi::stand_in(stand_in.clone(), framework);
    let mut references = compiler.build_package(&unity, &nunit.framework())?;
    references.extend([stand_in, nunit.framework()]);
    let tests = compiler.build("Linesman.MonoTests.dll", "tests/editor/Tests", &references, &[])?;
    build_client(sh, &compiler, library)?;
    sh.copy_file(nunit.framework(), &compiler.output)?;
    sh.copy_file(cargo::build_cli(sh, Profile::Debug)?, &compiler.output)?;

    let name = library.file_name().context("the library has no file name")?;
    let outdated = sh.create_dir(compiler.output.join("outdated"))?.join(name);
    let source = "tests/editor/OutdatedLibrary/lib.rs";
    cmd!(sh, "rustc --edition 2024 --crate-type cdylib -Dwarnings {source} -o {outdated}")
        .quiet()
        .run()?;

    let only = options.editor_test.iter().map(|name| format!("-run=Linesman.MonoTests.{name}"));
    let results = compiler.output.join("results.xml");
    away_from_user(mono.run(sh, &nunit.console()), &compiler.output.join("home"))
        .args(["-nologo", "-noshadow"])
        .arg(format!("-result={}", results.display()))
        .args(only)
        .arg(tests)
        .env("LINESMAN_REPOSITORY", sh.current_dir())
        .env(double::VARIABLE, double::build(sh)?)
        .env("LINESMAN_MONO", &mono.program)
        .envs(settings.iter().cloned())
        .run()
        .ok()
        .context("C# tests failed")?;
    // NUnit counts a run of no tests as a pass.
    ensure!(sh.read_file(results)?.contains("<test-case "), "no C# test ran");
    Ok(())
}

/// The tests install a hook and choose a model, and must find no settings of whoever runs them.
fn away_from_user<'a>(command: Cmd<'a>, home: &Path) -> Cmd<'a> {
    let names = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    let personal = names.filter(|name| {
        name.starts_with("LINESMAN_") || name.starts_with("GIT_") || name.ends_with("_API_KEY")
    });
    let folders = [
        "HOME",
        "APPDATA",
        "XDG_CONFIG_HOME",
        "LOCALAPPDATA",
        "XDG_CACHE_HOME",
        "XDG_DATA_HOME",
        "LINESMAN_CONFIG_DIR",
    ];
    personal
        .fold(command, Cmd::env_remove)
        .envs(folders.map(|name| (name, home)))
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env("LINESMAN_KEYCHAIN", "memory")
}

/// Prints a project's findings as the Editor's own C# code gets them.
pub(crate) fn review(sh: &Shell, options: &ReviewOptions) -> Result<()> {
    let project = path::absolute(&options.project)?;
    let unpacked = sh.create_temp_dir()?;
    let (source, library) = if let Some(package) = &options.package {
        Contents::open(package)?.write(sh, unpacked.path())?;
        (unpacked.path(), unpacked.path().join(Platform::host()?.library_path()))
    } else {
        let profile = if options.release { Profile::Release } else { Profile::Debug };
        (Path::new(package::SOURCE), cargo::build_library(sh, profile)?)
    };
    let mono = Mono::find_or_install(sh)?;
    let compiler = Compiler::new(sh, &mono, cargo::target_dir(sh)?.join("editor/client"))?;
    compiler.build(CORE_ASSEMBLY, source.join("Editor/Core"), &[], &[])?;
    let client = build_client(sh, &compiler, &library)?;
    mono.run(sh, &client).arg(project).run().ok().context("the review failed")
}

/// The folder of the client and the tests also stands for the package that holds their library.
fn build_client(sh: &Shell, compiler: &Compiler, library: &Path) -> Result<PathBuf> {
    let installed = compiler.output.join(Platform::host()?.library_path());
    sh.copy_file(library, sh.create_dir(installed.with_file_name(""))?)?;
    let core = compiler.output.join(CORE_ASSEMBLY);
    compiler.build("Linesman.ReviewClient.exe", "tests/editor/ReviewClient", &[core], &[])
}
