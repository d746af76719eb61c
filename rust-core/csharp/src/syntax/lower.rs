//! Turns tree-sitter's tree into ours: a flat array in source order, without punctuation,
//! parentheses or list wrappers. The walk uses a cursor, so depth costs no stack.

use linesman_schema::Span;
use once_cell::sync::Lazy;
use tree_sitter::{Language, Tree, TreeCursor};

use super::kind::{Kind, Operator, Role};
use super::limits::Refusal;
use super::node::{NO_PARENT, RawNode};
use super::tokens::is_reserved;
use crate::Modifiers;

/// Grammar nodes whose children join the parent, in this role unless they have their own.
/// Without one they take the wrapper's.
const WRAPPERS: &[(&str, Option<Role>)] = &[
    ("accessor_list", Some(Role::Item)),
    ("argument_list", Some(Role::Item)),
    ("arrow_expression_clause", Some(Role::Body)),
    ("attribute_argument_list", Some(Role::Item)),
    ("base_list", Some(Role::Base)),
    ("bracketed_argument_list", Some(Role::Item)),
    ("bracketed_parameter_list", Some(Role::Item)),
    ("catch_declaration", Some(Role::Item)),
    ("catch_filter_clause", Some(Role::When)),
    ("checked_expression", None),
    ("declaration_list", Some(Role::Item)),
    ("enum_member_declaration_list", Some(Role::Item)),
    ("global_statement", Some(Role::Item)),
    ("parameter_list", Some(Role::Item)),
    ("parenthesized_expression", None),
    ("parenthesized_pattern", None),
    ("positional_pattern_clause", Some(Role::Item)),
    ("primary_constructor_base_type", None),
    ("property_pattern_clause", Some(Role::Item)),
    ("ref_expression", None),
    ("ref_type", None),
    ("scoped_type", None),
    ("switch_body", Some(Role::Item)),
    ("type_argument_list", Some(Role::TypeArgument)),
    ("type_parameter_constraint", Some(Role::Type)),
    ("type_parameter_list", Some(Role::Item)),
    ("when_clause", Some(Role::When)),
];

const DROPPED: &[&str] = &[
    "comment",
    "constructor_constraint",
    "escape_sequence",
    "interpolation_brace",
    "interpolation_format_clause",
    "interpolation_quote",
    "interpolation_start",
    "string_content",
];

const FIELDS: &[(&str, Role)] = &[
    ("alias", Role::Target),
    ("alternative", Role::Else),
    ("body", Role::Body),
    ("condition", Role::Condition),
    ("consequence", Role::Then),
    ("expression", Role::Target),
    ("function", Role::Target),
    ("initializer", Role::Initializer),
    ("left", Role::Left),
    ("name", Role::Name),
    ("pattern", Role::Pattern),
    ("qualifier", Role::Target),
    ("returns", Role::Type),
    ("right", Role::Right),
    ("type", Role::Type),
    ("update", Role::Update),
    ("value", Role::Value),
];

#[derive(Clone, Copy)]
enum Action {
    Keep(Kind),
    Unwrap(Option<Role>),
    Drop,
    /// A `modifier` node, or a keyword that acts as one.
    Modifier,
    Operator(Operator),
    Colon,
    AccessorName,
}

struct Grammar {
    actions: Vec<Action>,
    roles: Vec<Option<Role>>,
    variable_declaration: u16,
}

pub(super) static LANGUAGE: Lazy<Language> = Lazy::new(|| tree_sitter_c_sharp::LANGUAGE.into());

static GRAMMAR: Lazy<Grammar> = Lazy::new(|| {
    let action = |id| {
        let name = LANGUAGE.node_kind_for_id(id).unwrap_or_default();
        if LANGUAGE.node_kind_is_named(id) { node_action(name) } else { token_action(name) }
    };
    let role = |id| {
        let name = LANGUAGE.field_name_for_id(id)?;
        FIELDS.iter().find(|(field, _)| *field == name).map(|&(_, role)| role)
    };
    Grammar {
        actions: (0..LANGUAGE.node_kind_count() as u16).map(action).collect(),
        roles: (0..=LANGUAGE.field_count() as u16).map(role).collect(),
        variable_declaration: LANGUAGE.id_for_node_kind("variable_declaration", true),
    }
});

fn node_action(name: &str) -> Action {
    if let Some(&(_, role)) = WRAPPERS.iter().find(|(wrapper, _)| *wrapper == name) {
        Action::Unwrap(role)
    } else if DROPPED.contains(&name) {
        Action::Drop
    } else if name == "modifier" {
        Action::Modifier
    } else {
        let kind = Kind::ALL.iter().find(|kind| kind.grammar_names().contains(&name));
        Action::Keep(kind.copied().unwrap_or(Kind::Other))
    }
}

fn token_action(token: &str) -> Action {
    match token {
        "this" => Action::Keep(Kind::This),
        "base" => Action::Keep(Kind::Base),
        ":" => Action::Colon,
        "get" | "set" | "init" | "add" | "remove" => Action::AccessorName,
        "ref" | "out" | "in" | "params" | "static" | "global" | "using" => Action::Modifier,
        _ => Operator::from_token(token).map_or(Action::Drop, Action::Operator),
    }
}

/// The role of a child, given the grammar's field for it, if any.
fn role_in(parent: Kind, field: Option<Role>, child: Kind) -> Role {
    use Kind as K;
    match (parent, field) {
        (K::Attribute | K::Namespace, Some(Role::Name)) => Role::Type,
        (K::ConditionalAccess, Some(Role::Condition)) => Role::Target,
        (K::As | K::Is, Some(Role::Left | Role::Target)) => Role::Value,
        (K::As | K::Is, Some(Role::Right)) => Role::Type,
        (K::Foreach, Some(Role::Left)) if child == K::Name => Role::Name,
        (K::Foreach, Some(Role::Right)) => Role::Value,
        (K::Class, Some(Role::Type)) => Role::Base,
        (_, Some(role)) => role,
        (K::UsingDirective | K::ExplicitInterface, None) => Role::Type,
        (K::Lock | K::Scoped | K::Finally | K::Labeled | K::Lambda, None)
            if child.is_statement() && child != K::LocalDeclaration =>
        {
            Role::Body
        }
        (K::Labeled, None) if child == K::LocalDeclaration => Role::Body,
        (K::New | K::NewArray, None) if child == K::Initializer => Role::Initializer,
        (K::Using | K::Scoped | K::NotPattern, None) => Role::Value,
        (_, None) if child.is_pattern() && child != K::Subpattern => Role::Pattern,
        (_, None) if is_listed(child) => Role::Item,
        (_, None) => Role::Value,
    }
}

fn is_listed(kind: Kind) -> bool {
    use Kind as K;
    kind.is_statement()
        || kind.is_type_declaration()
        || matches!(kind, K::AttributeList | K::Argument | K::Declarator | K::SwitchArm)
        || matches!(kind, K::Error | K::Parameter | K::Constraint | K::ExplicitInterface)
        || matches!(kind, K::ConstructorInitializer | K::Catch | K::Finally | K::Designation)
}

/// A missing token may be one that the grammar hides, and then shows only on its parent. The walk
/// does not enter a literal.
fn is_faulty(node: tree_sitter::Node<'_>) -> bool {
    node.is_error()
        || (node.has_error() && node.kind().ends_with("_literal"))
        || (node.has_error() && !node.children(&mut node.walk()).any(|child| child.has_error()))
}

/// A grammar node that the cursor is inside.
#[derive(Clone, Copy)]
struct Frame {
    /// The lowered node that receives its children.
    parent: u32,
    /// Whether `parent` is this very node, as opposed to an ancestor of a wrapper.
    owns_parent: bool,
    /// The role that a wrapper hands down.
    role: Option<Role>,
    last_child: Option<u32>,
}

pub(super) struct Lowering<'a> {
    text: &'a str,
    max_depth: usize,
    nodes: &'a mut Vec<RawNode>,
    pub(super) errors: Vec<Span>,
    /// How many dots of `text` were inside names of the tree.
    pub(super) split_dots: usize,
}

impl<'a> Lowering<'a> {
    pub(super) fn new(text: &'a str, max_depth: usize, nodes: &'a mut Vec<RawNode>) -> Self {
        Self { text, max_depth, nodes, errors: Vec::new(), split_dots: 0 }
    }

    /// Appends the tree to the nodes.
    pub(super) fn lower(mut self, tree: &Tree) -> Result<Self, Refusal> {
        let root = self.push(Kind::File, Role::Item, Span::from(0..self.text.len()), NO_PARENT);
        let mut stack =
            vec![Frame { parent: root, owns_parent: true, role: None, last_child: None }];
        let check_errors = tree.root_node().has_error();
        let mut cursor = tree.walk();
        if tree.root_node().is_error() {
            self.errors.push(tree.root_node().byte_range().into());
        }
        let mut more = cursor.goto_first_child();
        while more {
            let node = cursor.node();
            if check_errors && is_faulty(node) {
                self.errors.push(node.byte_range().into());
            }
            let Some(frame) = stack.last_mut() else { break };
            if let Some(inner) = self.visit(&cursor, node, frame)
                && cursor.goto_first_child()
            {
                stack.push(inner);
                if stack.len() > self.max_depth {
                    return Err(Refusal::TooDeep { limit: self.max_depth });
                }
                continue;
            }
            while more && !cursor.goto_next_sibling() {
                if let Some(finished) = stack.pop().filter(|frame| frame.owns_parent) {
                    self.close(finished.parent);
                }
                more = cursor.goto_parent() && !stack.is_empty();
            }
        }
        Ok(self)
    }

    /// Lowers one node, and returns the frame for its children if they matter.
    fn visit(
        &mut self,
        cursor: &TreeCursor<'_>,
        node: tree_sitter::Node<'_>,
        frame: &mut Frame,
    ) -> Option<Frame> {
        let id = node.kind_id();
        let parent = self.nodes[frame.parent as usize].kind();
        let field = || cursor.field_id().and_then(|field| GRAMMAR.roles[usize::from(field.get())]);
        let action = GRAMMAR.actions.get(usize::from(id)).unwrap_or(&Action::Keep(Kind::Error));
        let wrapper = Frame { owns_parent: false, last_child: None, ..*frame };
        match *action {
            Action::Unwrap(role) => {
                return Some(Frame { role: role.or_else(field).or(frame.role), ..wrapper });
            }
            Action::Keep(_)
                if id == GRAMMAR.variable_declaration
                    && matches!(
                        parent,
                        Kind::Field | Kind::EventField | Kind::LocalDeclaration
                    ) =>
            {
                return Some(wrapper);
            }
            // A generic name is one node, and an indexer's `this` is no expression.
            Action::Keep(Kind::Name) if parent == Kind::Name && frame.owns_parent => {}
            Action::Keep(Kind::This) if parent == Kind::Indexer && frame.owns_parent => {}
            // The attributes of a `params` parameter, which would pass for the method's.
            Action::Keep(Kind::AttributeList) if !frame.owns_parent => {}
            Action::Keep(kind) => {
                let field = match frame.role {
                    Some(Role::Item) | None => field().or(frame.role),
                    handed_down => handed_down,
                };
                return self.keep(
                    kind,
                    role_in(parent, field, kind),
                    node.byte_range().into(),
                    frame,
                );
            }
            Action::AccessorName if parent == Kind::Accessor => {
                self.push(Kind::Name, Role::Name, node.byte_range().into(), frame.parent);
            }
            Action::Modifier => self.modifier(node.byte_range().into(), frame),
            Action::Operator(operator) if frame.owns_parent => self.operator(operator, frame),
            Action::Colon
                if matches!(parent, Kind::Subpattern | Kind::Labeled | Kind::Constraint) =>
            {
                self.make_last_child_the_name(frame);
            }
            Action::Drop | Action::Colon | Action::AccessorName | Action::Operator(_) => {}
        }
        None
    }

    fn keep(&mut self, kind: Kind, role: Role, span: Span, frame: &mut Frame) -> Option<Frame> {
        let is_plain_name = kind == Kind::Name && !self.text[span.range()].ends_with('>');
        let index = if is_plain_name && role != Role::Name {
            self.push_chain(role, span, frame.parent)
        } else {
            self.push(kind, role, span, frame.parent)
        };
        frame.last_child = Some(index);
        // The name ends a `params` parameter, for which the grammar has no node.
        let parent = &mut self.nodes[frame.parent as usize];
        if role == Role::Name && parent.kind() == Kind::Parameter && !frame.owns_parent {
            parent.end = span.end;
            let parameter = std::mem::replace(&mut frame.parent, parent.parent);
            self.close(parameter);
        }
        let is_leaf = kind.is_literal()
            || matches!(kind, Kind::Error | Kind::Var | Kind::KeywordType | Kind::AttributeTarget)
            || is_plain_name;
        (!is_leaf).then_some(Frame {
            parent: index,
            owns_parent: true,
            role: None,
            last_child: None,
        })
    }

    /// A name, or the member accesses that were [joined](super::chains) into one.
    fn push_chain(&mut self, role: Role, span: Span, parent: u32) -> u32 {
        let Some(dot) = self.text[span.range()].bytes().rposition(|byte| byte == b'.') else {
            return self.push(Kind::Name, role, span, parent);
        };
        let (access, dot) =
            (self.push(Kind::MemberAccess, role, span, parent), span.start + dot as u32);
        self.push_chain(Role::Target, Span::new(span.start, dot), access);
        self.push(Kind::Name, Role::Name, Span::new(dot + 1, span.end), access);
        self.close(access);
        self.split_dots += 1;
        access
    }

    fn modifier(&mut self, span: Span, frame: &mut Frame) {
        let modifier = Modifiers::from_keyword(&self.text[span.range()]);
        if modifier == Modifiers::PARAMS && !frame.owns_parent {
            frame.parent = self.push(Kind::Parameter, Role::Item, span, frame.parent);
        } else if !frame.owns_parent {
            return;
        }
        self.nodes[frame.parent as usize].modifiers |= modifier.bits();
    }

    fn operator(&mut self, operator: Operator, frame: &Frame) {
        let parent = &mut self.nodes[frame.parent as usize];
        match parent.kind() {
            Kind::Assignment | Kind::Binary | Kind::Prefix | Kind::Postfix => {
                parent.operator = operator as u8;
            }
            Kind::RelationalPattern | Kind::OperatorDeclaration => parent.operator = operator as u8,
            Kind::NewAnonymous | Kind::Other if operator == Operator::Assign => {
                self.make_last_child_the_name(frame);
            }
            _ => {}
        }
    }

    fn make_last_child_the_name(&mut self, frame: &Frame) {
        if let Some(child) = frame.last_child {
            self.nodes[child as usize].role = Role::Name as u8;
        }
    }

    fn push(&mut self, kind: Kind, role: Role, span: Span, parent: u32) -> u32 {
        // The grammar takes a keyword for a name wherever the keyword makes no sense.
        if kind == Kind::Name && is_reserved(&self.text[span.range()]) {
            self.errors.push(span);
        }
        let index = self.nodes.len() as u32;
        self.nodes.push(RawNode::leaf(kind, role, span, parent, index));
        index
    }

    fn close(&mut self, index: u32) {
        self.nodes[index as usize].after = self.nodes.len() as u32;
        if self.is_untyped_parameter(index as usize) {
            let RawNode { start, end, .. } = self.nodes[index as usize];
            self.errors.push(Span::new(start, end));
        }
    }

    /// The grammar lets any function leave out a type, as only a lambda may.
    fn is_untyped_parameter(&self, index: usize) -> bool {
        let node = &self.nodes[index];
        node.kind() == Kind::Parameter
            && matches!(
                self.nodes[node.parent as usize].kind(),
                Kind::Method | Kind::Constructor | Kind::LocalFunction
            )
            && self.nodes[index + 1..].iter().all(|it| it.role != Role::Type as u8)
            && &self.text[node.start as usize..node.end as usize] != "__arglist"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_that_we_map_is_in_the_grammar() {
        let kinds = Kind::ALL.iter().flat_map(|kind| kind.grammar_names());
        for name in kinds.chain(WRAPPERS.iter().map(|(name, _)| name)).chain(DROPPED) {
            let known = |named| LANGUAGE.id_for_node_kind(name, named) != 0;
            assert!(known(true) || known(false), "{name}");
        }
        for (field, _) in FIELDS {
            assert!(LANGUAGE.field_id_for_name(field).is_some(), "{field}");
        }
    }
}
