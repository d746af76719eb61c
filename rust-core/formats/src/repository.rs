use std::path::Path;

/// Turns a result's paths into those that a forge knows, which start at the git root.
pub struct RepositoryPaths {
    root: String,
}

impl RepositoryPaths {
    /// Takes the result's `root_in_repository`.
    pub fn new(root_in_repository: &str) -> Self {
        Self { root: root_in_repository.to_owned() }
    }

    pub fn of(&self, path: &str) -> String {
        let (mut folder, mut rest) = (self.root.as_str(), path);
        while let Some(above) = rest.strip_prefix("../").filter(|_| !folder.is_empty()) {
            (folder, rest) = (folder.rsplit_once('/').map_or("", |(parent, _)| parent), above);
        }
        match (folder, rest) {
            _ if Path::new(path).has_root() => path.to_owned(),
            ("", whole) | (whole, "") => whole.to_owned(),
            _ => format!("{folder}/{rest}"),
        }
    }
}

#[test]
fn paths_start_at_the_git_root() {
    let paths = RepositoryPaths::new("Games/Moth");
    let cases = ["Assets/A.cs", "../Kit/B.cs", "../../../C.cs", ""];
    assert_eq!(
        cases.map(|it| paths.of(it)),
        ["Games/Moth/Assets/A.cs", "Games/Kit/B.cs", "../C.cs", "Games/Moth"]
    );
}
