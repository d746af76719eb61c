//! Which models may be asked, and which files they may see.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use linesman_review::OpenProject;
use linesman_schema::{AllowedModels, Error, ErrorCode, ModelPolicy, Result, Settings};
use linesman_secrets::MASK;
pub use linesman_secrets::mask_secrets as mask;
use linesman_settings::Patterns;
use linesman_workspace::paths;

/// Whether text from a model repeats a mask, and so must never be written to a file.
pub fn has_mask(text: &str) -> bool {
    text.as_bytes().windows(2).any(|pair| pair == [MASK; 2])
}

/// A team's policy, applied to one project.
pub struct Privacy {
    allow: AllowedModels,
    /// In lower case, since most file systems ignore case. None if there are no patterns.
    never_send: Option<Patterns>,
    /// Those of its patterns that are not yet known to match a file, as they were written.
    unproven: Vec<(String, Patterns)>,
    root: PathBuf,
}

impl Privacy {
    pub fn new(root: &Path, policy: &ModelPolicy) -> Result<Self> {
        let patterns: Vec<_> = policy.never_send.iter().map(|it| it.to_lowercase()).collect();
        let withholding = policy.never_send.iter().filter(|it| !it.starts_with('!'));
        let alone = withholding.map(|it| Ok((it.clone(), Patterns::new(&[it.to_lowercase()])?)));
        Ok(Self {
            unproven: alone.collect::<Result<_>>()?,
            allow: policy.allow,
            never_send: (!patterns.is_empty()).then(|| Patterns::new(&patterns)).transpose()?,
            root: root.canonicalize().unwrap_or_else(|_| root.to_owned()),
        })
    }

    /// Its scripts may be in a commit that is not checked out, or outside its folder.
    pub fn of(open: &OpenProject) -> Result<Self> {
        let mut privacy = Self::new(&open.root.path, &open.settings.model)?;
        let program = open.project.program();
        let scripts = || program.files().map(|file| program.file(file).path.to_lowercase());
        privacy.unproven.retain(|(_, pattern)| !scripts().any(|path| pattern.match_file(&path)));
        Ok(privacy)
    }

    /// Comes before anything is sent.
    pub fn check_model(&self, is_local: bool) -> Result<()> {
        self.check_allowed(is_local).and_then(|()| self.check_patterns())
    }

    /// Refuses a model that the team has forbidden.
    pub fn check_allowed(&self, is_local: bool) -> Result<()> {
        let forbidden = match self.allow {
            AllowedModels::None => "every model",
            AllowedModels::Local if !is_local => "models that run on another machine",
            AllowedModels::Local | AllowedModels::Any => return Ok(()),
        };
        let message = format!("{} forbids {forbidden}.", Settings::FILE_NAME);
        Err(Error::new(ErrorCode::BadSettings, message))
    }

    /// If a pattern matches nothing, what it was written for may have moved, and would be sent.
    pub fn check_patterns(&self) -> Result<()> {
        let is_outside =
            |pattern: &str| pattern.starts_with("../") && self.root.join(pattern).exists();
        let mut left: Vec<_> = self.unproven.iter().filter(|it| !is_outside(&it.0)).collect();
        let mut files = self.files_on_disk();
        while let Some((pattern, _)) = left.first() {
            let Some(path) = files.next() else {
                let message = format!(
                    "The `never_send` pattern `{pattern}` matches no file, so nothing is sent to a model."
                );
                let hint = format!(
                    "Correct or remove it in {}. Patterns start at the project's root.",
                    Settings::FILE_NAME
                );
                return Err(Error::new(ErrorCode::BadSettings, message).with_hint(hint));
            };
            left.retain(|(_, pattern)| !pattern.match_file(&path));
        }
        Ok(())
    }

    /// In lower case. Without what a moved folder leaves behind: `.meta` files, and Unity's copies.
    fn files_on_disk(&self) -> impl Iterator<Item = String> {
        let mut walk = WalkBuilder::new(&self.root);
        walk.standard_filters(false).follow_links(true).filter_entry(|entry| {
            entry.depth() > 1
                || ![".git", "Library", "Temp"].iter().any(|it| entry.file_name() == *it)
        });
        let files =
            walk.build().flatten().filter(|it| it.file_type().is_some_and(|it| it.is_file()));
        let paths = files.map(|file| paths::relative(&self.root, file.path()).to_lowercase());
        paths.filter(|path| !path.ends_with(".meta"))
    }

    /// Whether a model may see this file, or even its name. Of what is linked from outside the
    /// project, it may see only scripts.
    pub fn may_send(&self, path: &str) -> bool {
        let real = self.real_path(path);
        let is_foreign = paths::is_outside_root(&real) && !paths::is_script(&real);
        !is_foreign && !self.is_listed(path) && !self.is_listed(&real)
    }

    /// Whether any file is kept back, so that text which may quote other files must be too.
    pub fn withholds_files(&self) -> bool {
        self.never_send.is_some()
    }

    /// Relative to the root, with links and `..` resolved.
    pub fn real_path(&self, path: &str) -> String {
        let named = paths::resolve(&self.root, path);
        paths::relative(&self.root, &named.canonicalize().unwrap_or(named))
    }

    fn is_listed(&self, path: &str) -> bool {
        let path = path.to_lowercase();
        let described = path.strip_suffix(".meta").unwrap_or(&path);
        self.never_send.as_ref().is_some_and(|it| it.match_file(&path) || it.match_file(described))
    }
}

#[cfg(test)]
mod tests {
    use linesman_workspace::testing::Tree;

    use super::*;

    fn withholding(tree: &Tree, pattern: &str) -> Privacy {
        let policy = ModelPolicy { never_send: vec![pattern.into()], ..ModelPolicy::default() };
        Privacy::new(&tree.at(""), &policy).unwrap()
    }

    #[test]
    fn a_mask_is_told_from_an_operator() {
        assert!(has_mask(&mask("password = \"hunter2000\";")) && !has_mask("mask = ~layers;"));
    }

    #[test]
    fn a_pattern_that_matches_no_file_refuses_every_model() {
        let tree = Tree::empty_files(&["Assets/Scripts/Vault/A.cs", "Assets/Vault/Old.cs.meta"]);
        for pattern in ["vault/", "Assets/*/Vault", "*.cs", "!Assets/Gone.cs"] {
            assert_eq!(withholding(&tree, pattern).check_model(true), Ok(()), "{pattern}");
        }
        for pattern in ["Assets/Vault/", "Game/Assets/Scripts/"] {
            let refusal = withholding(&tree, pattern).check_model(true).unwrap_err();
            assert!(refusal.message.contains(&format!("`{pattern}` matches no file")), "{refusal}");
        }
    }

    #[test]
    fn a_listed_file_is_withheld_however_it_is_spelt() {
        let tree = Tree::empty_files(&["Assets/Vault/A.cs", "Assets/B.cs"]);
        let privacy = withholding(&tree, "Assets/Vault/A.cs");
        for path in ["assets/VAULT/a.cs", "Assets/X/../Vault/A.cs", "Assets/Vault/A.cs.meta"] {
            assert!(!privacy.may_send(path), "{path}");
        }
        assert!(privacy.may_send("Assets/B.cs"));
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_judged_by_where_it_leads() {
        let tree = Tree::empty_files(&["Game/Assets/Vault/A.cs", "notes.txt", "Shared.cs"]);
        tree.link("Game/Assets/Open", "Game/Assets/Vault");
        tree.link("Game/Assets/Notes.cs", "notes.txt");
        tree.link("Game/Assets/Shared.cs", "Shared.cs");
        let policy = ModelPolicy { never_send: vec!["Vault/".into()], ..ModelPolicy::default() };
        let privacy = Privacy::new(&tree.at("Game"), &policy).unwrap();
        assert!(!privacy.may_send("Assets/Open/A.cs") && !privacy.may_send("Assets/Notes.cs"));
        assert!(privacy.may_send("Assets/Shared.cs"));
    }

    #[test]
    fn a_team_can_forbid_hosted_models_or_all() {
        let allowed = AllowedModels::ALL.map(|allow| {
            let privacy =
                Privacy::new(Path::new("."), &ModelPolicy { allow, ..Default::default() });
            [true, false].map(|is_local| privacy.as_ref().unwrap().check_model(is_local).is_ok())
        });
        assert_eq!(allowed, [[true, true], [true, false], [false, false]]);
    }
}
