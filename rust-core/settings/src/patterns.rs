use ignore::gitignore::{Gitignore, GitignoreBuilder};
use linesman_schema::{Error, ErrorCode, Result};
use linesman_workspace::paths;

/// A list of patterns in gitignore syntax, relative to the project's root.
pub struct Patterns(Gitignore);

impl Patterns {
    pub fn new(patterns: &[impl AsRef<str>]) -> Result<Self> {
        let bad = |error| Error::new(ErrorCode::BadSettings, format!("Bad pattern: {error}."));
        let mut builder = GitignoreBuilder::new(".");
        for pattern in patterns.iter().map(AsRef::as_ref) {
            // Typed for Windows, it would be valid and silently match nothing.
            if pattern.split('\\').skip(1).any(|rest| rest.starts_with(char::is_alphanumeric)) {
                let message = format!("The pattern `{pattern}` has `\\` between folders.");
                return Err(Error::new(ErrorCode::BadSettings, message)
                    .with_hint("Write `/`, on Windows too."));
            }
            let anchored = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/'));
            builder.add_line(None, anchored.unwrap_or(pattern)).map_err(bad)?;
        }
        builder.build().map(Self).map_err(bad)
    }

    pub fn match_file(&self, path: &str) -> bool {
        self.matches(path, false)
    }

    pub fn match_folder(&self, path: &str) -> bool {
        !path.is_empty() && self.matches(path, true)
    }

    fn matches(&self, path: &str, is_folder: bool) -> bool {
        !std::path::Path::new(path).has_root()
            && self.0.matched_path_or_any_parents(path, is_folder).is_ignore()
    }

    /// The pattern that matches `path` and nothing beside it.
    pub(crate) fn literal(path: &str) -> Result<String> {
        let path = path.trim_end_matches('/');
        if path.is_empty() || paths::is_outside_root(path) {
            let message = format!("`{path}` is not a file or folder inside the project.");
            return Err(Error::new(ErrorCode::BadRequest, message));
        }
        let mut pattern = String::from("/");
        for character in path.chars() {
            if "\\*?[]{}".contains(character) {
                pattern.push('\\');
            }
            pattern.push(character);
        }
        Ok(pattern)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_work_as_in_gitignore() {
        let patterns = ["Legacy/", "./Assets/Old", "*.Test.cs", "!Keep.Test.cs"];
        let patterns = Patterns::new(&patterns).unwrap();
        for path in ["Assets/AI/Legacy/A.cs", "Assets/Old/B.cs", "Assets/C.Test.cs"] {
            assert!(patterns.match_file(path), "{path}");
        }
        for path in ["Assets/Older/A.cs", "Assets/Keep.Test.cs", "../Assets/Old/A.cs"] {
            assert!(!patterns.match_file(path), "{path}");
        }
    }

    #[test]
    fn a_literal_pattern_matches_its_own_path_only() {
        let patterns = Patterns::new(&[Patterns::literal("Assets/[AI] {v2}/").unwrap()]).unwrap();
        assert!(patterns.match_file("Assets/[AI] {v2}/Brain.cs"));
        assert!(!patterns.match_file("Assets/A v2/Brain.cs"));
    }
}
