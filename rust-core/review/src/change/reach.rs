//! The scripts in which a change can introduce a finding.
//!
//! Rules look from a script at the declarations that it uses, at the uses of its own, at its class's
//! family, and at the calls that lead to it from `Update`. This follows those ways backwards from
//! what changed. Where it cannot tell, it answers with every script, and `cargo xtask replay
//! --oracle` shows whether a new rule looks further.

use std::collections::{BTreeSet, HashSet};

use linesman_analysis::{Analysis, Analyzer, EdgeKind};
use linesman_csharp::{FileId, Kind, Member, MemberKind, Node, Role, Symbol, TypeDef};
use linesman_schema::Span;
use linesman_unity::{Project, Timing};
use rayon::prelude::*;

use super::declarations::{self, Altered, Declaration, touches};
use super::versions::{FileVersions, Versions};

/// With more changed scripts than this, working out their reach costs more than it saves.
const MAX_CHANGED_SCRIPTS: usize = 100;
/// A class that calls this outlives its scene, which matters to all who use the class.
const KEEPS_ALIVE: &str = "DontDestroyOnLoad";

pub(super) struct CodeReach<'a> {
    /// Paths on either side.
    pub scripts: BTreeSet<&'a str>,
    /// The names by which an asset could hold what changed. None if any asset could.
    pub stored_names: Option<BTreeSet<String>>,
}

/// None means every script and every asset.
pub(super) fn of_scripts<'a>(versions: &Versions<'a>) -> Option<CodeReach<'a>> {
    let is_script = |file: &&FileVersions<'_>| file.old.or(file.new).is_some();
    let scripts: Vec<_> = versions.files.values().filter(is_script).collect();
    let assembly = |project: &'a Project, file| &project.assembly_of(file).name;
    let has_other_assembly = |file: &&FileVersions<'_>| {
        file.old.zip(file.new).is_some_and(|(old, new)| {
            assembly(&versions.old.project, old) != assembly(&versions.new.project, new)
        })
    };
    if scripts.len() > MAX_CHANGED_SCRIPTS || scripts.iter().any(has_other_assembly) {
        return None;
    }
    let old = scripts.iter().flat_map(|file| file.old);
    let old: Vec<_> = old.flat_map(|file| Declaration::all_in(versions.old, file)).collect();
    let new = scripts.iter().flat_map(|file| file.new);
    let new: Vec<_> = new.flat_map(|file| Declaration::all_in(versions.new, file)).collect();
    if declarations::has_other_bases(&old, &new) {
        return None;
    }
    let [old, new] = declarations::altered(old, new);

    let lines = |file: FileId, is_new: bool| {
        let versions = scripts.iter().find(|it| Some(file) == if is_new { it.new } else { it.old });
        let diff = versions.and_then(|it| it.lines.as_ref());
        diff.map_or(&[][..], |diff| if is_new { &diff.added } else { &diff.removed })
    };
    let sides = [(&versions.old.project, &old, false), (&versions.new.project, &new, true)];
    // Each share walks the call graph anew, so there are few of them.
    let shares = sides.into_iter().flat_map(|(project, altered, is_new)| {
        let size = altered.len().div_ceil(4 * rayon::current_num_threads()).max(1);
        altered.chunks(size).map(move |share| (project, share, is_new))
    });
    let follow = |(project, altered, is_new): (&'a Analysis, &[Altered<'a>], bool)| {
        let mut reach = Reach::new(project);
        for it in altered {
            // The new side answers for the users of what both sides declare.
            if is_new || it.has_new_face {
                reach.add_declaration(it);
            }
            reach.add_uses_in(it, lines(it.declaration.node.file(), is_new));
        }
        if is_new {
            reach.follow_frames();
        }
        let paths = reach.files.into_iter().map(|it| project.program().file(it).path.as_str());
        (Vec::from_iter(paths), reach.stored_names)
    };
    let shares = Vec::from_iter(shares).into_par_iter().with_max_len(1);
    let (reached, stored_names): (Vec<_>, Vec<_>) = shares.map(follow).unzip();
    // Assets hold a type by its GUID or its shape, under any name.
    let loses_type = old.iter().any(|it| it.declaration.is_type());
    Some(CodeReach {
        scripts: versions.paths().chain(reached.concat()).collect(),
        stored_names: (!loses_type).then(|| stored_names.into_iter().flatten().collect()),
    })
}

/// The reach of a change on one of its sides.
struct Reach<'a> {
    project: &'a Project,
    code: Analyzer<'a>,
    files: HashSet<FileId>,
    stored_names: BTreeSet<String>,
    /// Code whose calls may now run at another pace.
    repaced: Vec<Node<'a>>,
}

impl<'a> Reach<'a> {
    fn new(project: &'a Analysis) -> Self {
        let code = project.analyzer();
        Self {
            project,
            code,
            files: HashSet::new(),
            stored_names: BTreeSet::new(),
            repaced: Vec::new(),
        }
    }

    fn add_declaration(&mut self, altered: &Altered<'a>) {
        let Declaration { node, owner, .. } = altered.declaration;
        self.add_family(owner);
        if altered.declaration.is_type() {
            self.add_users_of_type(owner);
            if node.is(Kind::Enum) {
                owner.members().for_each(|value| self.add_mentions(value.name()));
            }
            return;
        }
        let declared = [node].into_iter().chain(node.children_of(Kind::Declarator));
        for member in declared.filter_map(|it| self.project.program().enclosing_member(it)) {
            self.add_users(member);
            if altered.has_new_face {
                self.add_stored(member);
            }
            if altered.has_new_face && self.project.message(member).is_none() {
                // It may be named in a string, or have shadowed or been shadowed by a namesake.
                self.add_mentions(member.name());
            }
        }
        self.repaced.push(node);
    }

    fn add_uses_in(&mut self, altered: &Altered<'a>, lines: &[Span]) {
        let Declaration { node, owner, .. } = altered.declaration;
        if altered.declaration.is_type() {
            return;
        }
        let is_altered = |it: &Node<'_>| altered.has_new_face || touches(lines, *it);
        node.descendants().filter(is_altered).for_each(|used| self.add_use(used));
        if node.descendants().any(|it| it.is(Kind::Name) && it.name() == KEEPS_ALIVE) {
            self.add_users_of_type(owner);
        }
    }

    /// Something that changed code names has one use more, or one less.
    fn add_use(&mut self, node: Node<'a>) {
        if node.is(Kind::String) {
            let text = node.text().trim_matches(['@', '"']);
            // Such as the name in `FormerlySerializedAs`.
            let is_in_attribute = node.ancestors().any(|it| it.is(Kind::Attribute));
            self.stored_names.extend(is_in_attribute.then(|| text.to_owned()));
            return self.add_mentions(text);
        }
        if !matches!(node.kind(), Kind::Name | Kind::MemberAccess | Kind::MemberBinding) {
            return;
        }
        let symbol = self.code.symbol(node);
        if let Symbol::Type(ty) = &symbol {
            self.files.extend(ty.definition().into_iter().flat_map(TypeDef::files));
        }
        for &member in symbol.members().iter().filter(|it| it.owner().assembly().is_some()) {
            let implementations = member.overrides().into_iter().chain([member]);
            self.files.extend(implementations.flat_map(|it| it.owner().files()));
            if node.is_written() {
                self.add_users(member);
            }
            // What an asset leaves empty matters only to code that uses it.
            let holds_object = || member.ty().derives_from("UnityEngine.Object");
            if self.project.is_serialized(member) == Some(true) && holds_object() {
                self.add_stored(member);
            }
        }
    }

    fn add_stored(&mut self, member: Member<'a>) {
        let name = member.name();
        if member.kind() == MemberKind::Property {
            self.stored_names.extend([format!("set_{name}"), format!("<{name}>k__BackingField")]);
        }
        self.stored_names.insert(name.to_owned());
    }

    fn add_users(&mut self, member: Member<'a>) {
        let is_value = matches!(member.kind(), MemberKind::Field | MemberKind::Property);
        for used in self.code.references(member) {
            self.files.insert(used.file());
            // A value in a condition decides how often the code behind it runs.
            let is_tested = is_value && is_in_condition(used);
            self.repaced.extend(used.member_declaration().filter(|_| is_tested));
        }
    }

    fn add_family(&mut self, class: TypeDef<'a>) {
        self.files
            .extend(class.self_and_base_classes().chain(class.subtypes()).flat_map(TypeDef::files));
    }

    fn add_users_of_type(&mut self, ty: TypeDef<'a>) {
        [ty].into_iter().chain(ty.subtypes()).for_each(|it| self.add_mentions(it.name()));
    }

    fn add_mentions(&mut self, name: &str) {
        self.files.extend(self.project.program().files_mentioning(name));
    }

    /// Follows the calls that run on every frame or physics step, down to their last callee.
    fn follow_frames(&mut self) {
        let code = &self.code;
        let mut seen = HashSet::new();
        while let Some(declaration) = self.repaced.pop() {
            if !seen.insert(declaration.id()) {
                continue;
            }
            let edges = declaration.descendants().flat_map(|it| code.calls_at(it, EdgeKind::all()));
            for edge in edges {
                // A function that is handed over repeats if whatever raises it does.
                let site = if edge.kind == EdgeKind::CALLBACK {
                    edge.callee.body()
                } else {
                    Some(edge.site)
                };
                let repeats = |site| {
                    code.per_frame(site).is_some()
                        || code.runs_from(site, Timing::PhysicsStep).is_some()
                };
                if site.is_some_and(repeats) {
                    self.files.insert(edge.callee.file());
                    self.repaced.push(edge.callee);
                }
            }
        }
    }
}

fn is_in_condition(node: Node<'_>) -> bool {
    let mut within = node.self_and_ancestors().take_while(|it| !it.kind().is_statement());
    within.any(|it| it.role() == Role::Condition)
}
