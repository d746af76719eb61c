//! Typed views of syntax: a construct with its parts by name.
//!
//! `node.view::<If>()` is `None` for another kind of node, and for half-typed code that lacks a part
//! which the grammar requires. A view dereferences to its [`Node`].

use std::ops::Deref;

use super::kind::{Kind, Operator, Role};
use super::node::Node;

pub trait View<'a>: Copy + Into<Node<'a>> {
    /// The kinds of node that it can be a view of.
    const KINDS: &'static [Kind];

    fn of(node: Node<'a>) -> Option<Self>;
}

impl<'a> Node<'a> {
    #[inline]
    pub fn view<V: View<'a>>(self) -> Option<V> {
        V::of(self)
    }

    #[inline]
    pub fn parent_view<V: View<'a>>(self) -> Option<V> {
        V::of(self.parent()?)
    }

    /// The innermost such construct around this node.
    pub fn enclosing<V: View<'a>>(self) -> Option<V> {
        self.ancestors().find_map(V::of)
    }

    pub fn child_views<V: View<'a>>(self) -> impl Iterator<Item = V> + use<'a, V> {
        self.children().filter_map(V::of)
    }

    /// Each such construct among [`Node::descendants`].
    pub fn views<V: View<'a>>(self) -> impl Iterator<Item = V> + use<'a, V> {
        self.descendants().filter_map(V::of)
    }

    /// Each such construct among [`Node::own_descendants`].
    pub fn own_views<V: View<'a>>(self) -> impl Iterator<Item = V> + use<'a, V> {
        self.own_descendants().filter_map(V::of)
    }
}

/// Each part is `name: Type = how to get it from the node`, where `?` refuses the node.
macro_rules! views {
    (|$node:ident| $(
        $(#[$doc:meta])*
        $view:ident($($kind:ident)|+) {
            $($(#[$part_doc:meta])* $part:ident: $type:ty = $get:expr,)*
        }
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $view<'a> {
            pub node: Node<'a>,
            $($(#[$part_doc])* pub $part: $type,)*
        }

        impl<'a> View<'a> for $view<'a> {
            const KINDS: &'static [Kind] = &[$(Kind::$kind),+];

            #[inline]
            fn of($node: Node<'a>) -> Option<Self> {
                if !matches!($node.kind(), $(Kind::$kind)|+) {
                    return None;
                }
                Some(Self { $($part: $get,)* node: $node })
            }
        }

        impl<'a> Deref for $view<'a> {
            type Target = Node<'a>;

            #[inline]
            fn deref(&self) -> &Node<'a> {
                &self.node
            }
        }

        impl<'a> From<$view<'a>> for Node<'a> {
            #[inline]
            fn from(view: $view<'a>) -> Self {
                view.node
            }
        }
    )*};
}

views! { |node|
    /// The root of a script, in one configuration.
    CompilationUnit(File) {}
    TypeDeclaration(Class | Struct | Interface | Enum) {
        identifier: Node<'a> = node.name_node()?,
    }
    ClassDeclaration(Class) {
        identifier: Node<'a> = node.name_node()?,
    }
    /// Anything with code of its own to run.
    Function(
        Method | Constructor | Destructor | Accessor | OperatorDeclaration | Conversion
            | LocalFunction | Lambda | Property | Indexer
    ) {
        /// A block or an expression.
        body: Node<'a> = node.body()?,
    }
    MethodDeclaration(Method) {
        identifier: Node<'a> = node.name_node()?,
        return_type: Node<'a> = node.written_type()?,
        /// None if it is abstract, partial or extern.
        body: Option<Node<'a>> = node.body(),
    }
    /// A whole field declaration, with all its variables, or a property.
    FieldOrProperty(Field | Property) {
        declared_type: Node<'a> = node.written_type()?,
    }
    PropertyDeclaration(Property) {
        identifier: Node<'a> = node.name_node()?,
        declared_type: Node<'a> = node.written_type()?,
        initializer: Option<Node<'a>> = node.value(),
    }
    /// One variable of a field, event or local declaration: the `b = 2` of `int a, b = 2;`.
    Declarator(Declarator) {
        identifier: Node<'a> = node.name_node()?,
        /// The whole `int a, b = 2;`.
        declaration: Node<'a> = node.parent()?,
        declared_type: Node<'a> = node.written_type()?,
        initializer: Option<Node<'a>> = node.value(),
    }
    Parameter(Parameter) {}
    Attribute(Attribute) {
        attribute_type: Node<'a> = node.written_type()?,
        /// The declaration that it is written on.
        owner: Node<'a> = node.parent()?.parent()?,
    }

    /// The statements between braces, or under one label of a `switch`.
    Block(Block | SwitchSection) {}
    ExpressionStatement(ExpressionStatement) {
        expression: Node<'a> = node.value()?,
    }
    /// A statement that computes a value, and may store it.
    SimpleStatement(ExpressionStatement | LocalDeclaration) {}
    If(If) {
        condition: Node<'a> = node.condition()?,
        then: Node<'a> = node.child(Role::Then)?,
        otherwise: Option<Node<'a>> = node.child(Role::Else),
    }
    /// A `switch` statement or expression.
    Switch(Switch | SwitchExpression) {
        subject: Node<'a> = node.value()?,
    }
    Loop(While | Do | For | Foreach) {
        condition: Option<Node<'a>> = node.condition(),
        body: Node<'a> = node.body()?,
    }
    /// `while` or `do`.
    While(While | Do) {
        condition: Node<'a> = node.condition()?,
        body: Node<'a> = node.body()?,
    }
    For(For) {
        condition: Option<Node<'a>> = node.condition(),
        body: Node<'a> = node.body()?,
    }
    Foreach(Foreach) {
        /// A name, or the tuple that each item is taken apart into.
        variable: Node<'a> = node.name_node().or_else(|| node.left())?,
        collection: Node<'a> = node.value()?,
        body: Node<'a> = node.body()?,
    }
    Return(Return) {
        value: Option<Node<'a>> = node.value(),
    }
    /// `yield return`, and not `yield break`.
    YieldReturn(Yield) {
        value: Node<'a> = node.value()?,
    }
    /// A `throw` statement or expression.
    Throw(Throw | ThrowExpression) {
        exception: Option<Node<'a>> = node.value(),
    }
    Try(Try) {
        body: Node<'a> = node.body()?,
        finally: Option<Node<'a>> = node.children_of(Kind::Finally).next().and_then(Node::body),
    }
    Catch(Catch) {
        exception_type: Option<Node<'a>> = node.written_type(),
        filter: Option<Node<'a>> = node.child(Role::When),
        body: Node<'a> = node.body()?,
    }
    /// `using (resource) body`.
    Using(Using) {
        resource: Node<'a> = node.value()?,
        body: Node<'a> = node.body()?,
    }

    Identifier(Name) {}
    /// `receiver.member`, or the `.member` of `receiver?.member`.
    MemberAccess(MemberAccess | MemberBinding) {
        receiver: Node<'a> = node.receiver()?,
        member: Node<'a> = node.name_node()?,
    }
    /// `receiver[index]`, or the `[index]` of `receiver?[index]`.
    ElementAccess(ElementAccess | ElementBinding) {
        receiver: Node<'a> = node.receiver()?,
        /// The first, if there are several.
        index: Node<'a> = node.argument(0)?,
    }
    /// `receiver?.access`.
    ConditionalAccess(ConditionalAccess) {
        receiver: Node<'a> = node.target()?,
        access: Node<'a> = node.value()?,
    }
    /// `callee(arguments)`. [`Node::receiver`] gives the `a` of `a.b()`.
    Invocation(Invocation) {
        callee: Node<'a> = node.target()?,
    }
    /// `new T(arguments) { initializer }`.
    New(New) {
        /// None for `new(...)`.
        created_type: Option<Node<'a>> = node.written_type(),
        initializer: Option<Node<'a>> = node.child(Role::Initializer),
    }
    /// An invocation or a `new`.
    CallSite(Invocation | New) {}
    Argument(Argument) {
        value: Node<'a> = node.value()?,
        /// The invocation, `new`, indexing, attribute or tuple that it is in.
        owner: Node<'a> = node.parent()?,
    }
    /// An invocation or an assignment.
    Action(Invocation | Assignment) {}
    /// Plain or compound.
    Assignment(Assignment) {
        left: Node<'a> = node.left()?,
        /// `Assign`, or what a compound assignment applies: `Add` for `+=`.
        operator: Operator = node.operator(),
        right: Node<'a> = node.right()?,
    }
    Binary(Binary) {
        left: Node<'a> = node.left()?,
        operator: Operator = node.operator(),
        right: Node<'a> = node.right()?,
    }
    /// An operator before or after its operand.
    Unary(Prefix | Postfix) {
        operator: Operator = node.operator(),
        operand: Node<'a> = node.value()?,
    }
    /// `condition ? then : otherwise`.
    Conditional(Conditional) {
        condition: Node<'a> = node.condition()?,
        then: Node<'a> = node.child(Role::Then)?,
        otherwise: Node<'a> = node.child(Role::Else)?,
    }
    /// `(T)operand` or `operand as T`.
    Cast(Cast | As) {
        target_type: Node<'a> = node.written_type()?,
        operand: Node<'a> = node.value()?,
    }
    Is(Is) {
        operand: Node<'a> = node.value()?,
        /// A pattern or a type.
        test: Node<'a> = node.child(Role::Pattern).or_else(|| node.written_type())?,
    }
    Await(Await) {
        operand: Node<'a> = node.value()?,
    }
    /// Anonymous methods too.
    Lambda(Lambda) {
        body: Node<'a> = node.body()?,
    }
    TypeOf(TypeOf) {
        operand_type: Node<'a> = node.written_type()?,
    }
    NullLiteral(Null) {}
    StringLiteral(String) {}
    InterpolatedString(InterpolatedString) {}
}

impl<'a> TypeDeclaration<'a> {
    /// The base class and interfaces, as written.
    pub fn bases(self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.node.children_in(Role::Base)
    }
}

impl Declarator<'_> {
    pub fn is_field(self) -> bool {
        self.declaration.is(Kind::Field)
    }

    pub fn is_local(self) -> bool {
        self.declaration.is(Kind::LocalDeclaration)
    }
}

impl<'a> For<'a> {
    pub fn initializers(self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.node.children_in(Role::Initializer)
    }

    pub fn updates(self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.node.children_in(Role::Update)
    }
}

impl Assignment<'_> {
    /// `=`, as opposed to `+=` and the like.
    pub fn is_plain(self) -> bool {
        self.operator == Operator::Assign
    }
}

impl<'a> Binary<'a> {
    /// The operands in both orders, for an operator where the order does not matter.
    pub fn both_ways(self) -> [(Node<'a>, Node<'a>); 2] {
        [(self.left, self.right), (self.right, self.left)]
    }

    /// The operand that is not `operand`.
    pub fn other(self, operand: Node<'a>) -> Node<'a> {
        if operand == self.left { self.right } else { self.left }
    }
}
