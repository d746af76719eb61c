//! What works on this machine and what does not. It writes nothing, and sends no code.

use std::env::consts::{ARCH, OS};
use std::path::Path;

use linesman_profile::Profile;
use linesman_review::on_workers;
use linesman_runner::{Editor, EditorSearch};
use linesman_schema::CheckStatus::{self, Failed, Off, Warning};
use linesman_schema::{Cancel, Check, Diagnosis, ErrorCode, HookAction, Result, SCHEMA_VERSION};
use linesman_workspace::{Root, RootKind, WorkingTree, baseline, git_version, has_git, read_text};

use crate::connection;
use crate::hook::manage_hook;
use crate::settings::existing_folder;
use crate::versioning::project_around;

/// A status, what was found, and what to do about it.
type Outcome = (CheckStatus, String, Option<String>);

pub(crate) fn run(profile: &Profile, folder: &Path, cancel: &Cancel) -> Result<Diagnosis> {
    let folder = existing_folder(folder)?;
    let root = on_workers(|| project_around(&folder, cancel));
    let checks = [
        ("project", root.clone().and_then(|root| project(&root))),
        ("git", git(&folder)),
        ("unity", unity(profile, root.ok())),
        ("model", model(profile, cancel)),
        ("hook", hook(&folder)),
    ];
    cancel.check()?;
    let checks = checks.map(|(name, outcome)| {
        let (status, message, hint) = outcome.unwrap_or_else(|it| (Failed, it.message, it.hint));
        Check { name: name.to_owned(), status, message, hint }
    });
    Ok(Diagnosis {
        schema: SCHEMA_VERSION,
        version: env!("CARGO_PKG_VERSION").to_owned(),
        platform: format!("{OS}-{ARCH}"),
        healthy: checks.iter().all(|check| check.status != Failed),
        checks: checks.into(),
    })
}

fn fine(message: String) -> Result<Outcome> {
    Ok((CheckStatus::Ok, message, None))
}

fn advice(status: CheckStatus, message: impl Into<String>, hint: &str) -> Result<Outcome> {
    Ok((status, message.into(), Some(hint.to_owned())))
}

fn project(root: &Root) -> Result<Outcome> {
    let (files, path) = (WorkingTree::new(&root.path), root.path.display());
    linesman_settings::load(&files)?;
    baseline::load(&files, &root.path)?;
    let has = |name| root.path.join(name).exists();
    let is_text = |settings: String| settings.contains("m_SerializationMode: 2");
    match root.kind {
        RootKind::Package => fine(format!("{path} is a package.")),
        RootKind::Folder | RootKind::Lone => advice(
            Warning,
            format!("{path} is in no Unity project or package."),
            "Run this in a project's folder. Scripts elsewhere are reviewed without their assets.",
        ),
        RootKind::Project
            if has("ProjectSettings/EditorSettings.asset")
                && !read_text(&files, "ProjectSettings/EditorSettings.asset")
                    .is_ok_and(is_text) =>
        {
            advice(
                Warning,
                format!("{path} may keep its assets in binary, which cannot be reviewed."),
                "In Project Settings > Editor, set Asset Serialization to Force Text.",
            )
        }
        RootKind::Project if has("Packages/manifest.json") && !has("Library/PackageCache") => {
            advice(
                Warning,
                format!("{path} has no package cache, so its packages' own types are unknown."),
                "Open the project in Unity once.",
            )
        }
        RootKind::Project => fine(format!("{path} is a Unity project.")),
    }
}

fn git(folder: &Path) -> Result<Outcome> {
    match git_version(folder)? {
        Some(version) => fine(format!("The repository can be read, with {version}.")),
        None => advice(
            Off,
            "This is not in a git repository.",
            "To review changes without git, save a `linesman snapshot` first.",
        ),
    }
}

fn unity(profile: &Profile, root: Option<Root>) -> Result<Outcome> {
    let Some(root) = root.filter(|root| root.kind == RootKind::Project) else {
        return Ok((Off, "Batch mode needs a Unity project.".to_owned(), None));
    };
    profile.sandbox()?;
    match EditorSearch::new(profile.unity()?).find(&root.path, false) {
        Ok(Editor { program, wanted_version }) => {
            fine(format!("Batch mode runs {} as Unity {wanted_version}.", program.display()))
        }
        Err(error) if error.code == ErrorCode::BadSettings => Err(error),
        // Reviews need no Editor.
        Err(error) => Ok((Off, error.message, error.hint)),
    }
}

fn model(profile: &Profile, cancel: &Cancel) -> Result<Outcome> {
    if profile.choice()?.is_none() {
        let hint = "To add one, see `linesman model set --help`.";
        return advice(Off, "No model is chosen. The rules need none.", hint);
    }
    let connection = connection::test(profile, cancel)?;
    let destination = connection.destination;
    fine(format!("{} answered in {} ms. {}", destination.model, connection.ms, destination.notice))
}

fn hook(folder: &Path) -> Result<Outcome> {
    if !has_git(folder) {
        return Ok((Off, "The hook needs a git repository.".to_owned(), None));
    }
    let status = manage_hook(folder, &HookAction::Status)?;
    match (status.installed, status.notes.join(" ")) {
        (true, notes) if notes.is_empty() => fine(format!("{} reviews each commit.", status.path)),
        (false, notes) if notes.is_empty() => {
            advice(Off, "Commits are not reviewed.", "Run `linesman hook install`.")
        }
        (true, notes) => Ok((Warning, notes, None)),
        (false, notes) => advice(Failed, notes, "Run `linesman hook install`."),
    }
}
