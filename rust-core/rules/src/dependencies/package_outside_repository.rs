use super::manifest::{Manifest, Source};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "package-outside-repository",
    title: "Local package outside the repository",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        A `file:` package at an absolute path exists on one machine. Everyone else, and the build
        server, gets an error from the Package Manager on opening the project.

        Move the package into the repository, or publish it.

        Scope: A relative path that leaves the git repository is minor, since a team may agree to
        check two out side by side.",
    flagged_example: r#"
        //- Packages/manifest.json
        { "dependencies": { "com.studio.tween": "file:C:/Work/Tween" } }"#,
    clean_example: r#"
        //- Packages/manifest.json
        { "dependencies": { "com.studio.tween": "file:../Shared/Tween" } }"#,
    check: Check::Assets(check),
};

fn check<'a>(cx: &Context<'a>, asset: Asset<'a>) -> Vec<AssetFault<'a>> {
    let Some(manifest) = Manifest::of(asset) else { return vec![] };
    let fault = |Source { name, location, line }| {
        let path = location.strip_prefix("file:")?;
        let is_absolute = path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
        let (place, severity) = if is_absolute {
            ("at an absolute path, which other machines do not have", Severity::Major)
        } else if levels_above_project(path) > cx.assets().depth_in_repository()? {
            ("outside the repository, so a fresh clone lacks it", Severity::Minor)
        } else {
            return None;
        };
        let suggestion = "Move it into the repository, and give its path from `Packages`.";
        let fault = AssetFault::on_line(asset, line, format!("`{name}` is {place}."), suggestion);
        Some(fault.about(name).lowered_to(severity))
    };
    manifest.packages().filter_map(fault).collect()
}

/// The path starts from `Packages`.
fn levels_above_project(path: &str) -> usize {
    let steps = path.split(['/', '\\']).filter(|step| !matches!(*step, "" | "."));
    steps.take_while(|step| *step == "..").count().saturating_sub(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn absolute_paths_and_those_that_leave_the_repository_are_found() {
        let found = flagged(
            &RULE,
            r#"//- .git
            //- Packages/manifest.json
            { "dependencies": {
              [|"com.a": "file:/Users/me/a",|]
              [|"com.b": "file:D:\\Work\\b.tgz",|]
              [|"com.c": "file:../../c",|]
              "com.d": "file:../Shared/d",
              "com.e": "file:e.tgz" } }"#,
        );
        let severities = Vec::from_iter(found.iter().map(|it| it.severity));
        assert_eq!(severities, [Severity::Major, Severity::Major, Severity::Minor]);
    }

    #[test]
    fn a_path_above_the_project_may_be_in_a_monorepo() {
        clean(
            &RULE,
            r#"//- Packages/manifest.json
            { "dependencies": { "com.a": "file:../../Shared/a" } }"#,
        );
    }
}
