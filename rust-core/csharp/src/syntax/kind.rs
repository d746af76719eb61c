//! The vocabulary of the lowered tree, and its mapping from the grammar.

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident = $($grammar:literal)|+,)*) => {
        /// What a node is. The comments list the children, by role or by kind.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum Kind {
            $($(#[$doc])* $kind,)*
        }

        impl Kind {
            pub const ALL: &[Kind] = &[$(Kind::$kind,)*];

            pub(super) fn grammar_names(self) -> &'static [&'static str] {
                match self {
                    $(Kind::$kind => &[$($grammar),+],)*
                }
            }
        }
    };
}

kinds! {
    /// Syntax that no analysis needs by name. Its children are kept.
    Other = "query_expression",
    /// Text that did not parse. It has no children.
    Error = "ERROR",
    /// The root of one configuration.
    File = "compilation_unit",
    /// `Name` for an alias, `Type` for what is imported.
    UsingDirective = "using_directive",
    /// `Type` for its name, then its declarations.
    Namespace = "namespace_declaration" | "file_scoped_namespace_declaration",

    /// `Name`, `Base`s, type parameters, constraints and members, as for the next three.
    Class = "class_declaration" | "record_declaration",
    Struct = "struct_declaration",
    Interface = "interface_declaration",
    Enum = "enum_declaration",
    Delegate = "delegate_declaration",

    /// `Type` and declarators, as for `EventField`.
    Field = "field_declaration",
    EventField = "event_field_declaration",
    /// `Name` and `Value`. Its type, modifiers and attributes are read from its parent.
    Declarator = "variable_declarator",
    EnumMember = "enum_member_declaration",
    /// `Type`, `Name`, then accessors or an expression `Body`; `Value` is the initializer.
    Property = "property_declaration",
    /// An event with accessors.
    Event = "event_declaration",
    Indexer = "indexer_declaration",
    /// `Name` (`get`, `set`, `init`, `add`, `remove`) and `Body`.
    Accessor = "accessor_declaration",
    /// `Type`, `Name`, parameters and `Body`, which is a block or an expression.
    Method = "method_declaration",
    Constructor = "constructor_declaration",
    /// `: base(...)` or `: this(...)`.
    ConstructorInitializer = "constructor_initializer",
    Destructor = "destructor_declaration",
    OperatorDeclaration = "operator_declaration",
    Conversion = "conversion_operator_declaration",
    /// The `IEnemy.` of an explicit implementation.
    ExplicitInterface = "explicit_interface_specifier",
    /// `Type`, `Name` and the default `Value`.
    Parameter = "parameter" | "implicit_parameter",
    TypeParameter = "type_parameter",
    /// `where Name : Type, Type`.
    Constraint = "type_parameter_constraints_clause",
    /// One pair of brackets.
    AttributeList = "attribute_list" | "global_attribute",
    /// The `field:` of an attribute list.
    AttributeTarget = "attribute_target_specifier",
    /// `Type` and arguments.
    Attribute = "attribute",

    Block = "block",
    /// `Value`.
    ExpressionStatement = "expression_statement",
    /// `Type` and declarators. Also the `Initializer` of a `for` and the `Value` of a `using`.
    LocalDeclaration = "local_declaration_statement" | "variable_declaration",
    LocalFunction = "local_function_statement",
    /// `Condition`, `Then` and `Else`.
    If = "if_statement",
    /// `Value` and sections.
    Switch = "switch_statement",
    /// One label (`Pattern`, none for `default`), `When` and statements. Stacked labels are
    /// sections without statements.
    SwitchSection = "switch_section",
    /// `Condition` and `Body`, as for `Do`.
    While = "while_statement",
    Do = "do_statement",
    /// `Initializer`s, `Condition`, `Update`s and `Body`.
    For = "for_statement",
    /// `Type` and `Name` (or `Left`, when deconstructing), `Value` and `Body`.
    Foreach = "foreach_statement",
    Return = "return_statement",
    /// `yield return Value`, or `yield break` without one.
    Yield = "yield_statement",
    Break = "break_statement",
    Continue = "continue_statement",
    Goto = "goto_statement",
    Labeled = "labeled_statement",
    Throw = "throw_statement",
    /// `Body`, catches and a finally.
    Try = "try_statement",
    /// `Type`, `Name`, `When` and `Body`.
    Catch = "catch_clause",
    Finally = "finally_clause",
    /// `Value` and `Body`, as for `Lock`.
    Using = "using_statement",
    Lock = "lock_statement",
    /// `checked`, `unchecked`, `unsafe` or `fixed`, around a `Body`.
    Scoped = "checked_statement" | "unsafe_statement" | "fixed_statement",
    Empty = "empty_statement",

    /// An identifier, with any `TypeArgument`s.
    Name = "identifier" | "generic_name",
    /// `Target.Name`, in expressions and in the names of types alike.
    MemberAccess = "member_access_expression" | "qualified_name",
    /// `Target::Name`.
    AliasAccess = "alias_qualified_name",
    /// `Target[arguments]`.
    ElementAccess = "element_access_expression",
    /// `Target?Value`, where the value starts with a binding.
    ConditionalAccess = "conditional_access_expression",
    /// The `.Name` after a `?`.
    MemberBinding = "member_binding_expression",
    /// The `[arguments]` after a `?`, or in an object initializer.
    ElementBinding = "element_binding_expression",
    /// `Target(arguments)`.
    Invocation = "invocation_expression",
    /// `Name` if it has one, and `Value`. `ref`, `out` and `in` are its modifiers.
    Argument = "argument" | "attribute_argument",
    /// `Type` (none for `new(...)`), arguments and `Initializer`.
    New = "object_creation_expression" | "implicit_object_creation_expression",
    /// `Type` (none for `new[]`) and `Initializer`.
    NewArray = "array_creation_expression" | "implicit_array_creation_expression",
    NewAnonymous = "anonymous_object_creation_expression",
    /// The braces of an object, collection or array initializer.
    Initializer = "initializer_expression",
    /// `Left`, an operator and `Right`, as for `Binary`.
    Assignment = "assignment_expression",
    Binary = "binary_expression",
    /// An operator and `Value`, as for `Postfix`.
    Prefix = "prefix_unary_expression",
    Postfix = "postfix_unary_expression",
    /// `Condition ? Then : Else`.
    Conditional = "conditional_expression",
    /// `Type` and `Value`, as for `As`.
    Cast = "cast_expression",
    As = "as_expression",
    /// `Value`, then `Type` or `Pattern`.
    Is = "is_expression" | "is_pattern_expression",
    Await = "await_expression",
    /// Parameters and `Body`. Anonymous methods too.
    Lambda = "lambda_expression" | "anonymous_method_expression",
    /// `Value` and arms.
    SwitchExpression = "switch_expression",
    /// `Pattern`, `When` and `Value`.
    SwitchArm = "switch_expression_arm",
    ThrowExpression = "throw_expression",
    /// Arguments.
    Tuple = "tuple_expression",
    /// The `Type Name` of `out var hit` or of a deconstruction.
    Declaration = "declaration_expression",
    /// The `(a, b)` of `var (a, b)`.
    Designation = "parenthesized_variable_designation",
    /// A clause of a query that declares `Name`.
    QueryVariable = "from_clause" | "let_clause" | "join_clause" | "join_into_clause",
    TypeOf = "typeof_expression",
    Default = "default_expression",
    This = "this",
    Base = "base",
    Null = "null_literal",
    Bool = "boolean_literal",
    Integer = "integer_literal",
    Real = "real_literal",
    Char = "character_literal",
    String = "string_literal" | "verbatim_string_literal" | "raw_string_literal",
    /// Interpolations.
    InterpolatedString = "interpolated_string_expression",
    Interpolation = "interpolation",

    /// `Value`: a constant, or a type, since syntax cannot tell the two apart.
    ConstantPattern = "constant_pattern",
    /// `Type` and perhaps a `Name`: `Enemy enemy`, or `var x` with no type.
    TypePattern = "declaration_pattern" | "type_pattern" | "var_pattern",
    /// `Type`, subpatterns and `Name`, each optional: `{ }`, `Enemy { Dead: true } enemy`.
    RecursivePattern = "recursive_pattern",
    Subpattern = "subpattern",
    NotPattern = "negated_pattern",
    /// `Left` and `Right`, as for `OrPattern`.
    AndPattern = "and_pattern",
    OrPattern = "or_pattern",
    RelationalPattern = "relational_pattern",
    Discard = "discard",

    /// `int`, `string`, `void`.
    KeywordType = "predefined_type",
    Var = "implicit_type",
    /// `Type` and a rank.
    ArrayType = "array_type",
    /// The brackets of an array type, with any sizes.
    ArrayRank = "array_rank_specifier",
    NullableType = "nullable_type",
    PointerType = "pointer_type" | "function_pointer_type",
    TupleType = "tuple_type",
    TupleElement = "tuple_element",
}

impl Kind {
    fn is_between(self, first: Kind, last: Kind) -> bool {
        (first as u8..=last as u8).contains(&(self as u8))
    }

    pub fn is_type_declaration(self) -> bool {
        self.is_between(Self::Class, Self::Delegate)
    }

    pub fn is_statement(self) -> bool {
        self.is_between(Self::Block, Self::Empty)
            && !matches!(self, Self::SwitchSection | Self::Catch | Self::Finally)
    }

    pub fn is_loop(self) -> bool {
        self.is_between(Self::While, Self::Foreach)
    }

    pub fn is_literal(self) -> bool {
        self.is_between(Self::Null, Self::String)
    }

    pub fn is_pattern(self) -> bool {
        self.is_between(Self::ConstantPattern, Self::Discard)
    }
}

macro_rules! byte_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        impl $name {
            pub(super) const ALL: &[$name] = &[$($name::$variant,)*];
        }
    };
}

byte_enum! {
    /// What a node is to its parent.
    Role {
        /// One of a list that is told apart by kind: a member, statement, parameter or argument.
        Item,
        Name,
        Type,
        TypeArgument,
        Base,
        Body,
        Condition,
        Then,
        Else,
        Left,
        Right,
        Target,
        Value,
        Initializer,
        Update,
        Pattern,
        /// The condition after `when`.
        When,
    }
}

byte_enum! {
    /// A compound assignment has the operator that it applies: `+=` is `Add`.
    Operator {
        None,
        Assign,
        Add,
        Subtract,
        Multiply,
        Divide,
        Remainder,
        BitAnd,
        BitOr,
        BitXor,
        BitNot,
        ShiftLeft,
        ShiftRight,
        And,
        Or,
        /// After its operand, the null-forgiving `!`.
        Not,
        Coalesce,
        Equal,
        NotEqual,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
        Increment,
        Decrement,
    }
}

impl Operator {
    pub(super) fn from_token(token: &str) -> Option<Self> {
        let exact = |token| Self::ALL[1..].iter().copied().find(|it| it.token() == token);
        exact(token).or_else(|| exact(token.strip_suffix('=')?))
    }

    pub fn token(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Assign => "=",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::BitXor => "^",
            Self::BitNot => "~",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::And => "&&",
            Self::Or => "||",
            Self::Not => "!",
            Self::Coalesce => "??",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Increment => "++",
            Self::Decrement => "--",
        }
    }

    pub fn is_comparison(self) -> bool {
        (Self::Equal as u8..=Self::GreaterOrEqual as u8).contains(&(self as u8))
    }
}
