//! What the two rules about API versions share.

use linesman_csharp::{FileId, Member};
use linesman_unity::{Facts, UnityVersion};

use crate::prelude::*;

/// The table says nothing of older versions.
const FIRST_KNOWN: UnityVersion = UnityVersion::new(2017, 1);

/// The project's version, if it states one that the table covers.
pub(super) fn known_version(cx: &Context<'_>) -> Option<UnityVersion> {
    cx.project.layout().stated_version().filter(|&it| it >= FIRST_KNOWN)
}

/// The oldest version that the package around a script claims to support.
pub(super) fn package_minimum(cx: &Context<'_>, file: FileId) -> Option<UnityVersion> {
    let path = &cx.program().file(file).path;
    let mut manifests =
        path.rmatch_indices('/').map(|(end, _)| format!("{}/package.json", &path[..end]));
    let manifest = manifests.find_map(|it| cx.assets().get(&it))?.text().ok()?;
    UnityVersion::parse(
        serde_json::from_str::<serde_json::Value>(manifest).ok()?["unity"].as_str()?,
    )
}

/// The expression that a name ends. None where the name is being declared.
pub(super) fn used_by(name: Node<'_>) -> Option<Node<'_>> {
    if name.role() != Role::Name {
        return Some(name);
    }
    name.parent().filter(|it| matches!(it.kind(), Kind::MemberAccess | Kind::MemberBinding))
}

/// A use of one of Unity's types or members that is obsolete in the project's version.
pub(super) struct Outdated<'a> {
    pub label: String,
    pub facts: Facts,
    member: Option<Member<'a>>,
}

impl<'a> Outdated<'a> {
    /// With several possible overloads, `applies` must hold for all.
    pub(super) fn at(
        cx: &Context<'a>,
        used: Node<'a>,
        applies: impl Fn(Facts) -> bool,
    ) -> Option<Self> {
        let symbol = cx.symbol(used.invocation().unwrap_or(used));
        let (label, facts, member, owner) = if let Symbol::Type(ty) = &symbol {
            let ty = ty.definition().filter(|it| it.name() == used.name())?;
            (ty.name().to_owned(), cx.project.type_facts(ty).filter(|&it| applies(it))?, None, ty)
        } else {
            let &member = symbol.members().first()?;
            let all = symbol
                .members()
                .iter()
                .all(|&it| cx.project.member_facts(it).is_some_and(&applies));
            (
                member.to_string(),
                cx.project.member_facts(member).filter(|_| all)?,
                Some(member),
                member.owner(),
            )
        };
        owner.namespace().starts_with("Unity").then_some(Self { label, facts, member })
    }

    pub(super) fn advice(&self) -> String {
        match self.facts.renamed.or(self.facts.instead) {
            Some(other) => format!("Use `{other}` instead."),
            None => "Use what the compiler's message names instead.".into(),
        }
    }

    /// Safe unless the new name came during this very release, whose early patches may lack it.
    pub(super) fn rename(&self, cx: &Context<'a>, name: Node<'a>) -> Option<Patch> {
        let (old, new_name) = (self.member?, self.facts.renamed?);
        let is_twin = |it: &Member<'a>| {
            it.ty() == old.ty()
                && it.parameters().map(|it| it.ty).eq(old.parameters().map(|it| it.ty))
        };
        let new = cx.project.member_facts(old.owner().members_named(new_name).find(is_twin)?)?;
        let version = cx.project.version();
        // What changed within the project's release line may have come in a later patch than its own.
        let line = UnityVersion::new(version.major, version.minor);
        let is_settled = new.since.is_none_or(|it| it < line && self.facts.obsolete != Some(line));
        let safety = if is_settled { Safety::Safe } else { Safety::Review };
        let patch = Patch::new(safety, format!("Rename to {new_name}"))
            .replace(name.span(), new_name)
            .naming(cx, used_by(name)?, new_name);
        (!new.is_obsolete_in(version)).then_some(patch)
    }
}

#[cfg(test)]
pub(super) fn in_version(version: &str, script: &str) -> String {
    format!(
        "//- ProjectSettings/ProjectVersion.txt\nm_EditorVersion: {version}\n//- Assets/Subject.cs\n{script}"
    )
}
