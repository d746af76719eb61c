//! The parts of C# constructs by name. Half-typed code can lack any of them.

use linesman_schema::Span;

use super::kind::{Kind, Operator, Role};
use super::lexer::is_word_character;
use super::node::Node;
use crate::Modifiers;

impl<'a> Node<'a> {
    #[inline]
    pub fn child(self, role: Role) -> Option<Self> {
        self.children_in(role).next()
    }

    #[inline]
    pub fn children_in(self, role: Role) -> impl Iterator<Item = Self> + use<'a> {
        self.children().filter(move |child| child.role() == role)
    }

    #[inline]
    pub fn children_of(self, kind: Kind) -> impl Iterator<Item = Self> + use<'a> {
        self.children().filter(move |child| child.is(kind))
    }

    #[inline]
    pub fn target(self) -> Option<Self> {
        self.child(Role::Target)
    }

    #[inline]
    pub fn value(self) -> Option<Self> {
        self.child(Role::Value)
    }

    #[inline]
    pub fn left(self) -> Option<Self> {
        self.child(Role::Left)
    }

    #[inline]
    pub fn right(self) -> Option<Self> {
        self.child(Role::Right)
    }

    pub fn condition(self) -> Option<Self> {
        self.child(Role::Condition)
    }

    pub fn body(self) -> Option<Self> {
        self.child(Role::Body)
    }

    /// The type as it is written on a declaration, cast or `new`.
    pub fn written_type(self) -> Option<Self> {
        self.whole_declaration().child(Role::Type)
    }

    /// The `int a, b;` around a declarator, and any other node itself.
    #[inline]
    pub fn whole_declaration(self) -> Self {
        if self.is(Kind::Declarator) { self.parent().unwrap_or(self) } else { self }
    }

    /// The identifier that this node declares or refers to: the `c` of `a.b.c<T>()`.
    pub fn name_node(self) -> Option<Self> {
        match self.kind() {
            Kind::Name => Some(self),
            Kind::Invocation => self.target().filter(|it| !it.is(Kind::Invocation))?.name_node(),
            Kind::Attribute => self.written_type()?.name_node(),
            // The `x` of `x => ...`.
            Kind::Parameter if self.children().next().is_none() => Some(self),
            _ => self.child(Role::Name),
        }
    }

    /// What `name` is to give.
    pub(super) fn find_name(self) -> Span {
        let Some(name) = self.name_node() else { return Span::default() };
        let mut text = name.text().trim_start_matches('@');
        let start = name.span().end - text.len() as u32;
        if text.ends_with('>') {
            text = text.split(|character| !is_word_character(character)).next().unwrap_or(text);
        }
        Span::new(start, start + text.len() as u32)
    }

    pub fn type_arguments(self) -> impl Iterator<Item = Self> + use<'a> {
        self.name_node().into_iter().flat_map(|name| name.children_in(Role::TypeArgument))
    }

    pub fn arguments(self) -> impl Iterator<Item = Self> + use<'a> {
        self.children_of(Kind::Argument)
    }

    /// The expression written at this position among the arguments.
    pub fn argument(self, position: usize) -> Option<Self> {
        self.arguments().nth(position)?.value()
    }

    pub fn parameters(self) -> impl Iterator<Item = Self> + use<'a> {
        self.children_of(Kind::Parameter)
    }

    pub fn statements(self) -> impl Iterator<Item = Self> + use<'a> {
        self.children().filter(|child| child.kind().is_statement() || child.is(Kind::Error))
    }

    pub fn attributes(self) -> impl Iterator<Item = Self> + use<'a> {
        let lists = self.whole_declaration().children_of(Kind::AttributeList);
        lists.flat_map(|list| list.children_of(Kind::Attribute))
    }

    /// The `field` of `[field: SerializeField]`, asked of the attribute.
    pub fn attribute_target(self) -> Option<&'a str> {
        let target = self.parent()?.children_of(Kind::AttributeTarget).next()?;
        Some(target.text().trim_end_matches(':').trim_end())
    }

    /// What a member is read from or a method is called on: the `a` of `a.b`, `a?.b`, `a[0]` and
    /// `a.b()`. None for a bare name.
    pub fn receiver(self) -> Option<Self> {
        match self.kind() {
            Kind::MemberAccess | Kind::ElementAccess => self.target(),
            Kind::Invocation => self
                .target()
                .filter(|callee| matches!(callee.kind(), Kind::MemberAccess | Kind::MemberBinding))?
                .receiver(),
            Kind::MemberBinding | Kind::ElementBinding => {
                let chain = self.self_and_ancestors().find(|node| node.role() != Role::Target)?;
                let access = chain.parent().filter(|it| it.is(Kind::ConditionalAccess))?;
                access.target()
            }
            _ => None,
        }
    }

    /// The invocation that calls this expression, if it is called.
    #[inline]
    pub fn invocation(self) -> Option<Self> {
        self.parent().filter(|parent| parent.is(Kind::Invocation) && self.role() == Role::Target)
    }

    /// Whether this expression is assigned, incremented, or passed by `ref` or `out`.
    pub fn is_written(self) -> bool {
        let Some(parent) = self.parent() else { return false };
        match parent.kind() {
            Kind::Assignment => self.role() == Role::Left,
            Kind::Prefix | Kind::Postfix => {
                matches!(parent.operator(), Operator::Increment | Operator::Decrement)
            }
            Kind::Argument if self.role() == Role::Value => {
                parent.modifiers().intersects(Modifiers::REF | Modifiers::OUT)
                    || parent.parent().is_some_and(|it| it.is(Kind::Tuple) && it.is_written())
            }
            _ => false,
        }
    }

    /// Whether this expression's value is used, as it is by all but `=` and `out`.
    pub fn is_read(self) -> bool {
        let is_replaced = |user: Self| match user.kind() {
            Kind::Assignment => user.operator() == Operator::Assign,
            kind => kind == Kind::Argument && !user.modifiers().contains(Modifiers::REF),
        };
        !self.is(Kind::Declarator)
            && (!self.is_written() || !self.parent().is_some_and(is_replaced))
    }

    /// The value that `=`, `??=` or an initializer gives to this target or declaration.
    pub fn assigned_value(self) -> Option<Self> {
        let value = if self.role() == Role::Left { self.parent()?.right() } else { self.value() };
        value.filter(|it| it.assigned_to() == Some(self))
    }

    /// The target or declaration that `=`, `??=` or an initializer gives this value to.
    pub fn assigned_to(self) -> Option<Self> {
        let user = self.parent()?;
        match (user.kind(), self.role(), user.operator()) {
            (Kind::Declarator | Kind::Property, Role::Value, _) => Some(user),
            (Kind::Assignment, Role::Right, Operator::Assign | Operator::Coalesce) => user.left(),
            _ => None,
        }
    }

    /// `&&`, `||` or `!`.
    pub fn is_logical(self) -> bool {
        match self.kind() {
            Kind::Binary => matches!(self.operator(), Operator::And | Operator::Or),
            kind => kind == Kind::Prefix && self.operator() == Operator::Not,
        }
    }

    /// Whether this expression is a condition, or an operand of `&&`, `||` or `!`.
    pub fn is_used_as_condition(self) -> bool {
        matches!(self.role(), Role::Condition | Role::When)
            || self.parent().is_some_and(Self::is_logical)
    }

    /// Whether the node has code of its own to run: a method, accessor, lambda and the like.
    #[inline]
    pub fn is_function(self) -> bool {
        match self.kind() {
            Kind::Method | Kind::Constructor | Kind::Destructor | Kind::Accessor => true,
            Kind::OperatorDeclaration | Kind::Conversion | Kind::LocalFunction | Kind::Lambda => {
                true
            }
            Kind::Property | Kind::Indexer => self.body().is_some(),
            _ => false,
        }
    }

    /// The innermost function around this node. None in a field's initializer.
    pub fn function(self) -> Option<Self> {
        self.ancestors().find(|node| node.is_function())
    }

    /// Whether this function has a `yield` of its own.
    pub fn is_iterator(self) -> bool {
        self.own_descendants().any(|node| node.is(Kind::Yield))
    }

    /// The innermost statement at or around this node, within its function.
    pub fn statement(self) -> Option<Self> {
        let inside = self.self_and_ancestors().take_while(|&it| it == self || !it.is_function());
        inside.into_iter().find(|node| node.kind().is_statement())
    }

    /// The loops that repeat this node, innermost first, within its function. A `for`'s
    /// initializer and a `foreach`'s source run once.
    pub fn loops(self) -> impl Iterator<Item = Self> + use<'a> {
        let inside =
            self.self_and_ancestors().take_while(move |&it| it == self || !it.is_function());
        let repeated = |it: &Self| matches!(it.role(), Role::Body | Role::Condition | Role::Update);
        inside.filter(repeated).filter_map(Self::parent).filter(|parent| parent.kind().is_loop())
    }

    /// The member's declaration at or around this node: a method, a property, a field's
    /// declarator. None between members.
    pub fn member_declaration(self) -> Option<Self> {
        let mut inner = None;
        for node in self.self_and_ancestors().take_while(|it| !it.kind().is_type_declaration()) {
            if node.parent().is_some_and(|parent| parent.kind().is_type_declaration()) {
                return match node.kind() {
                    Kind::Field | Kind::EventField => inner
                        .filter(|inner: &Self| inner.is(Kind::Declarator))
                        .or_else(|| node.children_of(Kind::Declarator).next()),
                    _ => node.member_kind().map(|_| node),
                };
            }
            inner = Some(node);
        }
        None
    }

    /// The type's declaration at or around this node.
    pub fn type_declaration(self) -> Option<Self> {
        self.self_and_ancestors().find(|node| node.kind().is_type_declaration())
    }

    /// The text of an expression, in parentheses unless it can stand before a `.` as it is.
    pub fn operand_text(self) -> String {
        use Kind as K;
        let kind = self.kind();
        let is_primary = kind.is_literal()
            || matches!(kind, K::Name | K::MemberAccess | K::ElementAccess | K::Invocation)
            || matches!(kind, K::This | K::Base | K::InterpolatedString | K::TypeOf | K::Tuple);
        if is_primary { self.text().to_owned() } else { format!("({})", self.text()) }
    }
}
