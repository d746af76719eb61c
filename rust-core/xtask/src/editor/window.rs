//! Drawings of the Editor window: the package's own elements and style sheet, laid out with Yoga.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use super::{TestOptions, run_tests};
use crate::cargo::{self, Profile};
use crate::tools;

const PAINTER: &str = "tests/window";
const INSTALL: [&str; 4] = ["ci", "--engine-strict", "--no-audit", "--no-fund"];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Draw only a right-click review of this script, asset or folder of a Unity project
    asset: Option<PathBuf>,
}

pub(crate) fn draw(sh: &Shell, options: &Options) -> Result<()> {
    let pictures = sh.create_dir(cargo::target_dir(sh)?.join("window"))?;
    let mut settings = vec![("LINESMAN_PICTURES", pictures.clone())];
    let fixture = if let Some(asset) = &options.asset {
        let path = dunce::canonicalize(asset);
        let path = path.with_context(|| format!("there is no {}", asset.display()))?;
        settings.push(("LINESMAN_DRAWN_ASSET", path));
        "RightClickDrawing"
    } else {
        sh.remove_path(&pictures)?;
        sh.create_dir(&pictures)?;
        "LayoutTests"
    };
    npm(sh, &INSTALL)?;
    let only = TestOptions { unity: None, editor_test: Some(fixture.into()) };
    let outcome = run_tests(sh, &cargo::build_library(sh, Profile::Debug)?, &only, &settings);
    eprintln!("The drawings are in {}", pictures.display());
    outcome
}

/// Installs the painter, which the layout's tests run, and lints it.
pub(super) fn lint(sh: &Shell) -> Result<()> {
    npm(sh, &INSTALL)?;
    npm(sh, &["run", "lint"])
}

fn npm(sh: &Shell, arguments: &[&str]) -> Result<()> {
    let npm = tools::find_or_install(sh, "npm", "npm")?;
    let _folder = sh.push_dir(PAINTER);
    cmd!(sh, "{npm} {arguments...}").run().context("the painter takes Node.js 20")
}
