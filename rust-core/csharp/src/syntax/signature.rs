//! Reads declarations out of the tree as plain data.

use super::kind::{Kind, Role};
use super::node::Node;
use crate::{
    MemberDecl, MemberKind, Modifiers, Name, ParameterDecl, Segment, TypeDecl, TypeKind,
    TypeParameterDecl, TypeRef,
};

/// Real types nest a few levels. A deeper one is unknown, which bounds every walk over a type.
const MAX_TYPE_DEPTH: u32 = 24;

impl Node<'_> {
    /// This node read as the name of a type.
    pub(crate) fn type_ref(self) -> TypeRef {
        self.type_ref_within(MAX_TYPE_DEPTH).unwrap_or(TypeRef::Unknown)
    }

    fn type_ref_within(self, depth: u32) -> Option<TypeRef> {
        let depth = depth.checked_sub(1)?;
        let inner = |node: Self| node.written_type()?.type_ref_within(depth);
        let segment = || {
            let arguments = self.type_arguments().map(|it| it.type_ref_within(depth));
            let arguments = arguments.map(|it| it.unwrap_or(TypeRef::Unknown)).collect();
            Segment { name: self.name().into(), arguments }
        };
        match self.kind() {
            Kind::KeywordType => TypeRef::keyword(self.text()),
            Kind::Name => Some(TypeRef::Named { global: false, path: vec![segment()] }),
            Kind::MemberAccess => {
                let TypeRef::Named { global, mut path } = self.target()?.type_ref_within(depth)?
                else {
                    return None;
                };
                path.push(segment());
                Some(TypeRef::Named { global, path })
            }
            Kind::AliasAccess if self.target()?.text() == "global" => {
                Some(TypeRef::Named { global: true, path: vec![segment()] })
            }
            Kind::ArrayType => self.array_ref(depth),
            Kind::NullableType => Some(TypeRef::Nullable(Box::new(inner(self)?))),
            Kind::TupleType => {
                let elements = self.children().map(|it| Some((it.name().into(), inner(it)?)));
                elements.collect::<Option<_>>().map(TypeRef::Tuple)
            }
            _ => None,
        }
    }

    /// `int[][,]` is a vector of matrices, although its tree has the last brackets outermost.
    fn array_ref(self, depth: u32) -> Option<TypeRef> {
        let levels = std::iter::successors(Some(self), |level| level.written_type());
        let levels: Vec<_> = levels.take_while(|level| level.is(Kind::ArrayType)).collect();
        let depth = depth.checked_sub(levels.len() as u32)?;
        let element = levels.last()?.written_type()?.type_ref_within(depth)?;
        levels.iter().try_fold(element, |element, level| {
            let brackets = level.children_of(Kind::ArrayRank).next()?;
            let rank = match brackets.children().count() {
                0 => brackets.text().matches(',').count() + 1,
                sizes => sizes,
            };
            Some(TypeRef::Array { element: Box::new(element), rank: rank.try_into().ok()? })
        })
    }

    fn written_type_ref(self) -> TypeRef {
        self.written_type().map_or(TypeRef::Unknown, Self::type_ref)
    }

    pub(crate) fn type_parameter_decls(self) -> Vec<TypeParameterDecl> {
        let parameters = self.children_of(Kind::TypeParameter).map(|parameter| {
            let clauses = self.children_of(Kind::Constraint);
            let clauses = clauses.filter(|clause| clause.name() == parameter.name());
            let constraints = clauses.flat_map(|clause| {
                let mut words = clause.text().split([':', ',']).map(str::trim);
                let is_struct = words.any(|it| matches!(it, "struct" | "unmanaged"));
                let written = clause.children_in(Role::Type).map(Self::type_ref);
                is_struct.then(|| TypeRef::system("ValueType")).into_iter().chain(written)
            });
            let constraints = constraints.collect();
            TypeParameterDecl { name: parameter.name().into(), constraints }
        });
        parameters.collect()
    }

    pub(crate) fn type_decl(self, outer: Option<u32>) -> Option<TypeDecl> {
        let kind = match self.kind() {
            Kind::Class => TypeKind::Class,
            Kind::Struct => TypeKind::Struct,
            Kind::Interface => TypeKind::Interface,
            Kind::Enum => TypeKind::Enum,
            Kind::Delegate => TypeKind::Delegate,
            _ => return None,
        };
        // What follows an enum's colon is its storage, not a base.
        let bases = self.children_in(Role::Base).filter(|_| kind != TypeKind::Enum);
        let extends = |method: &Self| {
            method.parameters().next().is_some_and(|it| it.modifiers().contains(Modifiers::THIS))
        };
        let extensions = self.children_of(Kind::Method).filter(extends);
        Some(TypeDecl {
            name: self.name().into(),
            kind,
            modifiers: self.modifiers(),
            type_parameters: self.type_parameter_decls(),
            bases: bases.map(Self::type_ref).collect(),
            outer,
            extension_methods: extensions.map(|method| method.name().into()).collect(),
        })
    }

    pub(super) fn member_kind(self) -> Option<MemberKind> {
        Some(match self.whole_declaration().kind() {
            Kind::Field | Kind::EnumMember => MemberKind::Field,
            Kind::Property => MemberKind::Property,
            Kind::EventField | Kind::Event => MemberKind::Event,
            Kind::Method | Kind::Delegate => MemberKind::Method,
            Kind::Constructor => MemberKind::Constructor,
            Kind::Indexer => MemberKind::Indexer,
            Kind::OperatorDeclaration => MemberKind::Operator,
            Kind::Conversion => MemberKind::Conversion,
            Kind::Destructor => MemberKind::Method,
            _ => return None,
        })
    }

    /// The members of this type's declaration, each with the node that declares it.
    pub(crate) fn member_decls(self) -> Vec<(Self, MemberDecl)> {
        if self.is(Kind::Delegate) {
            return self.member_decl(self).map(|invoke| (self, invoke)).into_iter().collect();
        }
        let mut members = Vec::new();
        for child in self.children().filter(|child| !child.is(Kind::Delegate)) {
            let mut add = |node: Self| members.extend(node.member_decl(self).map(|it| (node, it)));
            match child.kind() {
                Kind::Field | Kind::EventField => child.children_of(Kind::Declarator).for_each(add),
                _ => add(child),
            }
        }
        members
    }

    fn member_decl(self, owner: Self) -> Option<MemberDecl> {
        // A record's parameters are its properties.
        let is_positional = self.is(Kind::Parameter);
        let kind = if is_positional { MemberKind::Property } else { self.member_kind()? };
        let mut modifiers = self.modifiers();
        if modifiers.contains(Modifiers::CONST) || self.is(Kind::EnumMember) {
            modifiers |= Modifiers::CONST | Modifiers::STATIC;
        }
        if is_positional || matches!(owner.kind(), Kind::Interface | Kind::Enum | Kind::Delegate) {
            modifiers = (modifiers - Modifiers::ACCESS) | Modifiers::PUBLIC;
        } else if !modifiers.intersects(Modifiers::ACCESS) {
            modifiers |= Modifiers::PRIVATE;
        }
        let is_delegate = self.is(Kind::Delegate);
        let parameters = self.parameters().map(|parameter| ParameterDecl {
            name: parameter.name().into(),
            ty: parameter.written_type_ref(),
            modifiers: parameter.modifiers(),
            optional: parameter.value().is_some(),
        });
        Some(MemberDecl {
            name: self.member_name(),
            kind,
            modifiers,
            ty: self.written_type_ref(),
            type_parameters: if is_delegate { Vec::new() } else { self.type_parameter_decls() },
            parameters: parameters.collect(),
            constant: None,
        })
    }

    fn member_name(self) -> Name {
        // Its qualified name keeps an explicit implementation out of ordinary lookups.
        if let Some(interface) = self.children_of(Kind::ExplicitInterface).next() {
            return compact_str::format_compact!("{}{}", interface.text(), self.name());
        }
        Name::from(match self.kind() {
            Kind::Delegate => "Invoke",
            Kind::Constructor => ".ctor",
            Kind::Destructor => "Finalize",
            Kind::Indexer => "this[]",
            Kind::OperatorDeclaration => self.operator().token(),
            Kind::Conversion => {
                let head_end = self.written_type().map_or(self.span().end, |it| it.span().start);
                let head = &self.text()[..(head_end - self.span().start) as usize];
                if head.contains("implicit") { "implicit" } else { "explicit" }
            }
            _ => self.name(),
        })
    }
}
