//! The requests that read and write `linesman.toml`.

use std::path::{Path, PathBuf};

use linesman_review::on_workers;
use linesman_schema::protocol::{CategorySetting, RuleSetting, SettingsChange, SettingsView};
use linesman_schema::{Cancel, Error, ErrorCode, Result, SCHEMA_VERSION, Settings};
use linesman_workspace::{WorkingTree, paths, settings_root};

pub(crate) fn change(root: &Path, changes: &[SettingsChange]) -> Result<SettingsView> {
    let root = existing_folder(root)?;
    if !changes.is_empty() {
        linesman_settings::change(&root, changes)?;
    }
    view(&root)
}

pub(crate) fn init(folder: &Path, cancel: &Cancel) -> Result<SettingsView> {
    let root = on_workers(|| settings_root(&existing_folder(folder)?, cancel))?;
    linesman_settings::init(&root)?;
    view(&root)
}

pub(crate) fn existing_folder(path: &Path) -> Result<PathBuf> {
    let folder = paths::absolute(path)?;
    if folder.is_dir() {
        return Ok(folder);
    }
    Err(Error::new(ErrorCode::NotFound, format!("{} is not a folder.", folder.display())))
}

fn view(root: &Path) -> Result<SettingsView> {
    let Settings { exclude, rules, categories, .. } =
        linesman_settings::load(&WorkingTree::new(root))?;
    let path = root.join(Settings::FILE_NAME);
    let categories = categories.into_iter();
    Ok(SettingsView {
        schema: SCHEMA_VERSION,
        path: path.to_string_lossy().into_owned(),
        exists: path.exists(),
        exclude,
        rules: rules.into_iter().map(|(rule, level)| RuleSetting { rule, level }).collect(),
        categories: categories
            .map(|(category, enabled)| CategorySetting { category, enabled })
            .collect(),
    })
}
