//! The API of Unity, .NET and common packages, read from the table in `api/`.

mod facts;
mod history;
pub(crate) mod syntax;
#[cfg(test)]
mod tests;
mod traits;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use linesman_csharp::{Library, LibraryType, MemberDecl, Modifiers, Name};
use memchr::{memchr, memchr_iter, memrchr};
use once_cell::sync::OnceCell;
use rustc_hash::FxHashMap;

pub use self::facts::Facts;
pub use self::history::{Versioned, versions_of};
pub use self::traits::Traits;
use crate::UnityVersion;

const FILES: [&str; 11] = [
    include_str!("../../api/dotnet.txt"),
    include_str!("../../api/dotnet-collections.txt"),
    include_str!("../../api/engine.txt"),
    include_str!("../../api/engine-graphics.txt"),
    include_str!("../../api/engine-modules.txt"),
    include_str!("../../api/engine-physics.txt"),
    include_str!("../../api/editor.txt"),
    include_str!("../../api/ui.txt"),
    include_str!("../../api/input-system.txt"),
    include_str!("../../api/networking.txt"),
    include_str!("../../api/packages.txt"),
];

const USINGS: [&str; 9] = [
    "UnityEngine",
    "System",
    "System.Collections.Generic",
    "System.Collections",
    "UnityEngine.Events",
    "UnityEngine.Rendering",
    "Unity.Collections",
    "System.Threading",
    "System.Threading.Tasks",
];

/// The table as one version of Unity has it. Only the types' headers are read up front.
pub(crate) struct Api {
    version: UnityVersion,
    types: Vec<LibraryType>,
    /// For each of `types`, its facts and the lines of its members.
    details: Vec<(Facts, &'static str)>,
    traits_by_name: OnceCell<FxHashMap<Name, Traits>>,
}

impl Api {
    /// The Editor reviews many times in one process, so each release's table is read once.
    pub(crate) fn of(version: UnityVersion) -> Arc<Self> {
        static READ: Mutex<BTreeMap<UnityVersion, Arc<Api>>> = Mutex::new(BTreeMap::new());
        let release = UnityVersion::new(version.major, version.minor);
        let mut read = READ.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(read.entry(release).or_insert_with(|| Arc::new(Self::new(release))))
    }

    fn new(version: UnityVersion) -> Self {
        let (types, details, traits_by_name) = Default::default();
        let mut api = Self { version, types, details, traits_by_name };
        for file in FILES {
            api.read(file);
        }
        api
    }

    /// The facts of `types()[index]`.
    pub(crate) fn type_facts(&self, index: usize) -> Facts {
        self.details[index].0
    }

    /// In the order of `members(index)`.
    pub(crate) fn members_with_facts(
        &self,
        index: usize,
    ) -> impl Iterator<Item = (MemberDecl, Facts)> {
        let (owner_facts, lines) = self.details[index];
        let owner = &self.types[index].declaration.name;
        let lines = lines.lines().filter_map(|line| member_line(line, owner));
        lines.filter(|(_, facts)| facts.exists_in(self.version)).flat_map(
            move |(members, facts)| {
                members.into_iter().map(move |member| (member, facts.within(owner_facts)))
            },
        )
    }

    /// The names of the members that only the Editor has, in types that players have too.
    pub(crate) fn editor_only_member_names(&self) -> impl Iterator<Item = Name> {
        let lines = self.details.iter().flat_map(|(_, members)| lines_with_facts(members));
        let marked = lines.filter(|line| line.contains("@editor"));
        marked.filter_map(|line| syntax::member(syntax::split_facts(line).0)).map(|it| it.name)
    }

    fn read(&mut self, file: &'static str) {
        let (mut namespace, mut namespace_facts) = ("", Facts::default());
        // The latest type at each depth, down to the first that this version lacks.
        let mut enclosing: Vec<usize> = Vec::new();
        for (header, members) in entries(file) {
            let (text, facts) = syntax::split_facts(header);
            let Some(facts) = Facts::parse(facts) else { continue };
            if let Some(name) = text.strip_prefix("namespace ") {
                (namespace, namespace_facts) = (name, facts);
                continue;
            }
            let (depth, text) = split_depth(text);
            enclosing.truncate(depth);
            if enclosing.len() < depth || !facts.exists_in(self.version) {
                continue;
            }
            let Some(mut declaration) = syntax::type_header(text) else { continue };
            let outer = enclosing.last().copied();
            declaration.outer = outer.map(|index| index as u32);
            if declaration.modifiers.contains(Modifiers::STATIC) {
                let names = &mut declaration.extension_methods;
                names.extend(members.lines().filter_map(syntax::extension_method).map(Into::into));
                names.dedup();
            }
            let outer_facts = outer.map_or(namespace_facts, |index| self.type_facts(index));
            let outer_facts = Facts { traits: Traits::empty(), ..outer_facts };
            enclosing.push(self.types.len());
            self.types.push(LibraryType { namespace: namespace.into(), declaration });
            self.details.push((facts.within(outer_facts), members));
        }
    }
}

impl Library for Api {
    fn types(&self) -> &[LibraryType] {
        &self.types
    }

    fn members(&self, index: usize) -> Vec<MemberDecl> {
        self.members_with_facts(index).map(|(member, _)| member).collect()
    }

    fn usings(&self) -> &[&str] {
        &USINGS
    }
}

/// Each line that is neither indented, blank nor a comment, with the indented lines under it.
pub(crate) fn entries(file: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = file;
    let entries = std::iter::from_fn(move || {
        let (header, body) = rest.split_once('\n')?;
        let line_starts = memchr_iter(b'\n', body.as_bytes()).map(|end| end + 1);
        let end = [0].into_iter().chain(line_starts).find(|&at| !body[at..].starts_with('\t'))?;
        let members;
        (members, rest) = body.split_at(end);
        Some((header.trim_end(), members))
    });
    entries.filter(|(header, _)| !header.is_empty() && !header.starts_with('#'))
}

/// Few have any, so the others are not even split.
fn lines_with_facts(lines: &str) -> impl Iterator<Item = &str> {
    let mut rest = lines;
    std::iter::from_fn(move || {
        let mark = memchr(b'@', rest.as_bytes())?;
        let start = memrchr(b'\n', &rest.as_bytes()[..mark]).map_or(0, |end| end + 1);
        let end = memchr(b'\n', &rest.as_bytes()[mark..]).map_or(rest.len(), |end| mark + end);
        let line = rest[start..end].trim_end();
        rest = &rest[end..];
        Some(line)
    })
}

/// How deeply a type is nested, and the rest of its header.
fn split_depth(header: &str) -> (usize, &str) {
    let text = header.trim_start_matches(['>', ' ']);
    ((header.len() - text.len()) / "> ".len(), text)
}

fn member_line(line: &'static str, owner: &str) -> Option<(Vec<MemberDecl>, Facts)> {
    let (text, facts) = syntax::split_facts(line);
    let members = match text.strip_prefix("values ") {
        Some(values) => syntax::enum_values(values, owner)?,
        None => vec![syntax::member(text)?],
    };
    Some((members, Facts::parse(facts)?))
}
