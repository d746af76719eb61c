//! Which files a patch may edit.

use linesman_explain::ProjectIndex;
use linesman_schema::FrameOwner;
use linesman_workspace::paths;

use super::Setting;

/// Why a patch may not touch a file.
pub(super) enum Bar {
    /// It is outside the project, no script, someone else's, or never sent.
    Foreign,
    Test,
}

pub(super) fn bar(
    path: &str,
    allows_tests: bool,
    index: &ProjectIndex,
    setting: &Setting<'_>,
) -> Option<Bar> {
    let owner = index.owner(path).filter(|it| *it != FrameOwner::Library);
    if owner.is_none() || paths::is_outside_root(path) || !setting.privacy.may_send(path) {
        return Some(Bar::Foreign);
    }
    let real = setting.privacy.real_path(path);
    if paths::is_outside_root(&real) {
        return Some(Bar::Foreign);
    }
    let is_test = [owner, index.owner(&real)].contains(&Some(FrameOwner::Test));
    (is_test && !allows_tests).then_some(Bar::Test)
}

/// As the project's own lists spell it. The disk is not touched.
pub(super) fn normal(path: &str, setting: &Setting<'_>) -> String {
    paths::relative(setting.root, &paths::resolve(setting.root, &path.replace('\\', "/")))
}
