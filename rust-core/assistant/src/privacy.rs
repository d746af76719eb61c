//! What may leave the machine. A project's text reaches a prompt only through here.

use std::path::{Path, PathBuf};

use linesman_schema::{AllowedModels, Error, ErrorCode, ModelPolicy, Result, Settings};
use linesman_secrets::MASK;
pub use linesman_secrets::mask_secrets as mask;
use linesman_workspace::paths;
use linesman_workspace::settings::Patterns;

/// Whether text from a model repeats a mask, and so must never be written to a file.
pub fn has_mask(text: &str) -> bool {
    text.as_bytes().windows(2).any(|pair| pair == [MASK; 2])
}

/// A team's policy, applied to one project.
pub struct Privacy {
    allow: AllowedModels,
    /// In lower case, since most file systems ignore case. None if there are no patterns.
    never_send: Option<Patterns>,
    root: PathBuf,
}

impl Privacy {
    pub fn new(root: &Path, policy: &ModelPolicy) -> Result<Self> {
        let patterns: Vec<_> = policy.never_send.iter().map(|it| it.to_lowercase()).collect();
        Ok(Self {
            allow: policy.allow,
            never_send: (!patterns.is_empty()).then(|| Patterns::new(&patterns)).transpose()?,
            root: root.canonicalize().unwrap_or_else(|_| root.to_owned()),
        })
    }

    /// Refuses a model that the team has forbidden.
    pub fn check_model(&self, is_local: bool) -> Result<()> {
        let forbidden = match self.allow {
            AllowedModels::None => "every model",
            AllowedModels::Local if !is_local => "models that run on another machine",
            AllowedModels::Local | AllowedModels::Any => return Ok(()),
        };
        let message = format!("{} forbids {forbidden}.", Settings::FILE_NAME);
        Err(Error::new(ErrorCode::BadSettings, message))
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
    fn a_mask_moves_nothing() {
        let masked = mask("// 敌\r\nstring password = \"密码ab12\";\r\nint a;");
        assert_eq!(masked, "// 敌\r\nstring password = \"~~~~~~~~~~\";\r\nint a;");
        assert!(has_mask(&masked) && !has_mask("mask = ~layers;"));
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
