//! `cargo xtask package`: the Unity package, with native libraries and command lines in it.

mod archive;
mod binary;
mod check;
mod contents;
mod meta;
mod notices;
mod platform;
mod upm;

use std::path::{self, Path, PathBuf};

use anyhow::Result;
use xshell::Shell;

use crate::cargo::{self, Profile};
use crate::cross;
pub(crate) use binary::OLDEST_GLIBC;
pub(crate) use contents::Contents;
pub(crate) use platform::{Os, Platform};

/// The package's folder in the workspace.
pub(crate) const SOURCE: &str = "UnityPackage";
const NAME: &str = "com.linesman.editor";
const VERSION: &str = env!("CARGO_PKG_VERSION");
const CHANGELOG: &str = "CHANGELOG.md";
const LICENCE: &str = "LICENSE.md";
const NOTICES: &str = "Third Party Notices.md";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Cross-build for Windows, macOS and Linux, instead of building for this machine
    #[arg(long, group = "platforms")]
    all: bool,
    /// Take every platform's binaries from FOLDER/PLATFORM, as `cargo xtask binaries` leaves them
    #[arg(long, value_name = "FOLDER", group = "platforms")]
    binaries: Option<PathBuf>,
    /// Also commit the package to the `upm` branch of this local repository, and tag it
    #[arg(long, value_name = "REPOSITORY")]
    upm: Option<PathBuf>,
    /// Put this machine's binaries into UnityPackage itself, for a package that was added by path
    #[arg(long, conflicts_with_all = ["platforms", "upm"])]
    in_place: bool,
}

#[derive(clap::Args)]
pub(crate) struct CheckOptions {
    /// A package's tarball or folder
    package: PathBuf,
}

/// A platform, and the folder that holds its library and its command line.
type Built = (Platform, PathBuf);

pub(crate) fn run(sh: &Shell, options: &Options) -> Result<()> {
    let folder_of = |platform: Platform| match &options.binaries {
        Some(folder) => Ok(path::absolute(folder)?.join(platform.to_string())),
        None => cross::build(sh, platform),
    };
    let mut others = Vec::new();
    let contents = if options.all || options.binaries.is_some() {
        let platform = Platform::LINUX_ARM;
        let program = sh.read_binary_file(folder_of(platform)?.join(platform.cli_name()))?;
        binary::Binary::parse(&program, platform)?.check_portable()?;
        others.push((platform, program));
        let built = Platform::RELEASED.map(|platform| Ok((platform, folder_of(platform)?)));
        with_binaries(sh, &built.into_iter().collect::<Result<Vec<_>>>()?)?
    } else {
        assemble(sh, Profile::Release)?
    };
    if options.in_place {
        return contents.write_binaries(sh, Path::new(SOURCE));
    }

    let output = cargo::target_dir(sh)?.join("package");
    sh.remove_path(&output)?;
    for (name, bytes) in archive::downloads(&contents, &others)? {
        sh.write_file(output.join(&name), bytes)?;
        println!("{}", output.join(name).display());
    }
    if let Some(repository) = &options.upm {
        let tag = upm::commit(sh, &path::absolute(repository)?, &contents)?;
        println!("{}: the branch {} and the tag {tag}", repository.display(), upm::BRANCH);
    }
    Ok(())
}

/// Checks a package as it was downloaded or cloned.
pub(crate) fn check(options: &CheckOptions) -> Result<()> {
    let contents = Contents::open(&options.package)?;
    check::verify(&contents)?;
    let platforms: Vec<_> = contents.platforms().map(|platform| platform.to_string()).collect();
    println!("passed: {} files, for {}", contents.files().count(), platforms.join(", "));
    Ok(())
}

/// Everything that ships, with this machine's binaries, once it has passed the package check.
pub(crate) fn assemble(sh: &Shell, profile: Profile) -> Result<Contents> {
    with_binaries(sh, &[(Platform::host()?, cargo::build_products(sh, profile)?)])
}

fn with_binaries(sh: &Shell, built: &[Built]) -> Result<Contents> {
    let mut contents = Contents::read(sh)?;
    contents.add(CHANGELOG, sh.read_binary_file(CHANGELOG)?)?;
    contents.add(LICENCE, sh.read_binary_file("LICENSE")?)?;
    let platforms: Vec<_> = built.iter().map(|(platform, _)| *platform).collect();
    contents.add(NOTICES, notices::text(sh, &platforms)?.into_bytes())?;
    for (platform, folder) in built {
        let library = sh.read_binary_file(folder.join(platform.library_name()))?;
        contents.add(&platform.library_path(), library)?;
        contents
            .add(&platform.cli_path(), sh.read_binary_file(folder.join(platform.cli_name()))?)?;
    }
    check::verify(&contents)?;
    Ok(contents)
}
