//! Builds `tests/c` against the native library and runs it under valgrind.

mod host;
mod soak;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;
use xshell::{Shell, cmd};

use crate::cargo::{self, LIBRARY_NAME, Profile};
use crate::outcome::Outcome;
use crate::tools;

pub(crate) use self::host::Host;

const VALGRIND_OPTIONS: [&str; 5] = [
    "--error-exitcode=99",
    "--leak-check=full",
    // Threads still running at exit, and the statics they use, count as "possibly" lost.
    "--errors-for-leak-kinds=definite",
    "--show-leak-kinds=definite",
    // Otherwise a polling thread can starve the job that it waits for.
    "--fair-sched=yes",
];

/// Builds `tests/c/NAME.c` into `folder`, and gives the program's path.
pub(crate) fn build(sh: &Shell, name: &str, folder: &Path, profile: Profile) -> Result<PathBuf> {
    let compiler = tools::find_or_install(sh, "cc", "build-essential")?;
    let library = cargo::build_library(sh, profile)?;
    let library_folder = library.parent().context("the library is in no folder")?;
    let client = folder.join(name);
    cmd!(sh, "{compiler} -std=c11 -Wall -Wextra -Werror -pedantic -g -pthread -Ibindings")
        .args([&format!("tests/c/{name}.c"), "tests/c/client.c", "-o"])
        .arg(&client)
        .arg("-L")
        .arg(library_folder)
        .args(["-Xlinker", "-rpath", "-Xlinker"])
        .arg(library_folder)
        .arg(format!("-l{LIBRARY_NAME}"))
        .run()?;
    Ok(client)
}

pub(crate) fn test(sh: &Shell) -> Result<Outcome> {
    if cfg!(windows) {
        return Ok(Outcome::Skipped("the C client uses POSIX threads".to_owned()));
    }
    let scratch = sh.create_temp_dir()?;
    let (client, project) =
        (build(sh, "abi_test", scratch.path(), Profile::Debug)?, scratch.path().join("My 游戏"));
    copy_folder(sh, &sh.current_dir().join("tests/c/project"), &project)?;

    if cfg!(target_os = "linux") {
        let copy = scratch.path().join("soak");
        copy_folder(sh, &project, &copy)?;
        soak::run(sh, &copy)?;
    }

    match tools::find_or_install(sh, "valgrind", "valgrind") {
        Ok(valgrind) => {
            cmd!(sh, "{valgrind} {VALGRIND_OPTIONS...} {client} {project}").run()?;
            Ok(Outcome::Passed)
        }
        Err(why) if cfg!(target_os = "linux") && sh.var("CI").is_ok_and(|ci| ci == "true") => {
            Err(why)
        }
        Err(why) => {
            cmd!(sh, "{client} {project}").run()?;
            Ok(Outcome::Skipped(format!("the client passed, but not under valgrind: {why:#}")))
        }
    }
}

pub(crate) fn copy_folder(sh: &Shell, from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let bytes = sh.read_binary_file(entry.path())?;
            sh.write_file(to.join(entry.path().strip_prefix(from)?), bytes)?;
        }
    }
    Ok(())
}
