//! What a project calls itself and its makers.

use rustc_hash::FxHashSet;

use super::documents::{Package, licence_holders};
use crate::assets::AssetFiles;
use crate::layout::PROJECT_SETTINGS;

/// Words that many makers' names share, so that they identify none.
const COMMON_WORDS: &str = "all and assets authors com company contributors core defaultcompany \
    dev entertainment foundation free game games git github gitlab http https inc interactive \
    license limited llc ltd net org plugins project reserved rights scripts software studio studios \
    team technologies the tools unity www";

#[derive(Default)]
pub(super) struct Team {
    /// Each [`plain`].
    names: FxHashSet<String>,
    keys: FxHashSet<String>,
    is_unity: bool,
}

impl Team {
    /// From the player settings, the root folder's name, its `package.json` and its licence.
    pub(super) fn of(files: &dyn AssetFiles) -> Self {
        let settings = files.read(PROJECT_SETTINGS).unwrap_or_default();
        let stated = |key| settings.lines().find_map(|line| line.strip_prefix(key));
        let company = stated("  companyName:");
        let package = Package::read(files, "");
        let is_unity = company
            .is_some_and(|it| ["unity", "unitytechnologies"].contains(&&*plain(it)))
            || package.as_ref().is_some_and(Package::is_by_unity);

        let given = [company, stated("  productName:"), files.root_name()];
        let mut names: Vec<_> = given.into_iter().flatten().map(String::from).collect();
        names.extend(package.into_iter().flat_map(|package| package.names));
        let repository = "../".repeat(files.depth_in_repository().unwrap_or(0));
        for name in ["LICENSE", "LICENSE.md", "LICENSE.txt"] {
            let texts = [name, &format!("{repository}{name}")].map(|path| files.read(path));
            names.extend(texts.iter().flatten().flat_map(|text| licence_holders(text)));
        }
        Self {
            keys: names.iter().flat_map(|name| keys(name)).collect(),
            names: names.iter().map(|name| plain(name)).collect(),
            is_unity,
        }
    }

    pub(super) fn is_unity(&self) -> bool {
        self.is_unity
    }

    /// Whether this [`plain`] name is one of its own. A library is not third-party code at home.
    pub(super) fn is_called(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Whether an author, a package's id or an address may mean the team.
    pub(super) fn is_named_in(&self, text: &str) -> bool {
        keys(text).iter().any(|key| self.keys.contains(key))
    }
}

/// What two spellings of a name have in common: its telling words, each pair of neighbouring words
/// and the whole. "Lantern Works Ltd" and `com.lanternworks.ui` share `lanternworks`.
pub(super) fn keys(text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    let words: Vec<_> =
        text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let joined = [1, 2, words.len().max(3)].into_iter().flat_map(|length| words.windows(length));
    let is_common = |word: &&str| COMMON_WORDS.split(' ').any(|common| common == *word);
    let telling = joined.filter(|words| !words.iter().all(is_common)).map(<[_]>::concat);
    telling.filter(|key| key.len() > 2 && key.contains(char::is_alphabetic)).collect()
}

/// A name without case, spaces or punctuation.
pub(super) fn plain(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
