//! A second opinion on code that tree-sitter rejects. This grammar builds no tree and knows no
//! precedence. It accepts every version of C# and a little more, so what it rejects is an error.

use std::cell::Cell;

use peg::{Parse, ParseElem, ParseLiteral, RuleResult};

use super::lexer::Lexeme;
use super::tokens::Token;

/// Bounds the stack.
const MAX_NESTING: u32 = 200;

/// The first token that no reading of the code gets past.
pub(super) struct Rejection {
    /// The number of tokens, if the code ends too soon.
    pub index: usize,
    pub semicolon_would_fit: bool,
}

/// None also for code that nests too deeply to tell.
pub(super) fn rejection(tokens: &[Token<'_>]) -> Option<Rejection> {
    let input = Stream::new(tokens);
    let error = language::file(&input, &input).err().filter(|_| !input.is_too_deep.get())?;
    let semicolon_would_fit = error.expected.tokens().any(|it| it == "\";\"");
    Some(Rejection { index: error.location, semicolon_would_fit })
}

/// How many tokens the operand at the start has.
pub(super) fn operand_length(tokens: &[Token<'_>]) -> Option<usize> {
    let input = Stream::new(tokens);
    language::operand_end(&input, &input).ok()
}

struct Stream<'t> {
    tokens: &'t [Token<'t>],
    nesting: Cell<u32>,
    is_too_deep: Cell<bool>,
}

impl<'t> Stream<'t> {
    fn new(tokens: &'t [Token<'t>]) -> Self {
        Self { tokens, nesting: Cell::new(0), is_too_deep: Cell::new(false) }
    }

    fn enter(&self) -> Result<(), &'static str> {
        self.nesting.set(self.nesting.get() + 1);
        self.is_too_deep.set(self.is_too_deep.get() || self.nesting.get() > MAX_NESTING);
        require(!self.is_too_deep.get())
    }

    fn leave(&self) {
        self.nesting.set(self.nesting.get() - 1);
    }

    fn follows_no_gap(&self, index: usize) -> bool {
        self.tokens.get(index).is_some_and(|it| it.span.start == self.tokens[index - 1].span.end)
    }
}

fn require(condition: bool) -> Result<(), &'static str> {
    condition.then_some(()).ok_or("other code")
}

impl Parse for Stream<'_> {
    type PositionRepr = usize;

    fn start(&self) -> usize {
        0
    }

    fn is_eof(&self, position: usize) -> bool {
        position >= self.tokens.len()
    }

    fn position_repr(&self, position: usize) -> usize {
        position
    }
}

impl<'t> ParseElem<'_> for Stream<'t> {
    type Element = Token<'t>;

    fn parse_elem(&self, position: usize) -> RuleResult<Token<'t>> {
        let token = self.tokens.get(position);
        token.map_or(RuleResult::Failed, |&it| RuleResult::Matched(position + 1, it))
    }
}

impl ParseLiteral for Stream<'_> {
    fn parse_string_literal(&self, position: usize, literal: &str) -> RuleResult<()> {
        let token = self.tokens.get(position).filter(|it| it.text == literal);
        token.map_or(RuleResult::Failed, |_| RuleResult::Matched(position + 1, ()))
    }
}

peg::parser! {
    grammar language<'t>(input: &Stream<'t>) for Stream<'t> {
        /// Every cycle of rules goes through this one.
        rule nested(inner: rule<()>) =
            ({? input.enter() }) (inner() { input.leave() } / ({ input.leave() }) [_ if false])
        /// Any of these tokens, which spaces part.
        rule any(tokens: &'static str) = [token if tokens.split(' ').any(|it| it == token.text)]
        rule list(item: rule<()>) = item() ++ ","
        rule loose_list(item: rule<()>) = item() ** "," ","?
        rule identifier() = [token if token.is_identifier()]

        // Declarations

        pub(super) rule file() = (outer_declaration() / attributes() / statement())*
        rule outer_declaration() = nested(<
            "global"? "using" any("static unsafe")* (identifier() "=")? ty() ";"
            / "extern" "alias" identifier() ";"
            / "namespace" name() (";" / "{" outer_declaration()* "}" ";"?)
            / attributes()* modified(<type_declaration() {}>)
        >)
        rule attributes() = "[" ([_] ":")? list(<name() arguments()?>) ","? "]"
        rule modifier() = any("abstract const extern fixed internal new override private protected \
            public readonly ref sealed static unsafe virtual volatile")
        rule contextual_modifier() = any("async closed file partial required safe scoped")
        /// A contextual modifier may be a name instead.
        rule modified(declaration: rule<()>) =
            (modifier() / contextual_modifier() &(modifier() / contextual_modifier()))*
            (contextual_modifier() declaration() / declaration())

        #[cache]
        rule type_declaration() =
            "enum" identifier() (":" ty())? (enum_members() ";"? / ";")
            / "delegate" ty() identifier() signature() ";"
            / ("record" any("class struct")? / any("class struct interface union")) identifier()
                type_parameters()? parameters()? (":" list(<ty() arguments()?>))? constraints()*
                (members() / ";")
        rule enum_members() = "{" loose_list(<attributes()* identifier() ("=" expression())?>) "}"
        rule members() = "{" nested(<attributes()* modified(<member() {}>)>)* "}" ";"?
        rule member() =
            type_declaration()
            / "extension" type_parameters()? loose_parameters() constraints()* members()
            / "~"? identifier() parameters() (":" any("base this") arguments())? body()
            / any("implicit explicit") (name() ".")? "operator" "checked"? ty() parameters() body()
            / "event"? ty() (
                (name() ".")? "operator" "checked"? (!"(" [_])*<1,4> parameters() body()
                / (name() ".")? "this" "[" list(<parameter() {}>) "]" accessors()
                / declarators() ";"
                / (identifier() (type_arguments()? "." / "::"))* identifier()
                    (signature() body() / accessors())
            )
        rule accessors() =
            "{" (attributes()* (modifier() / "safe")* any("get set init add remove") body())* "}"
                ("=" initial_value() ";")?
            / "=>" expression() ";"
        rule body() = block() / "=>" expression() ";" / ";"
        rule signature() = type_parameters()? parameters() constraints()*
        rule type_parameters() = "<" list(<attributes()* any("in out")? identifier()>) ">"
        rule constraints() = "where" identifier() ":"
            list(<"new" "(" ")" / "allows" "ref" "struct" / any("class struct default") "?"? / ty() {}>)
        rule parameters() = "(" (parameter() / "__arglist") ** "," ")"
        rule parameter() = parameter_type() identifier() ("=" expression())?
        /// A lambda's need no types, and an extension's no name.
        rule loose_parameters() = "(" (parameter() / parameter_type()) ** "," ")"
        rule parameter_type() =
            attributes()* (any("this ref out in params readonly") / "scoped" &("ref" / "out" / "in" / ty()))*
            ty()
        rule declarators() = list(<identifier() ("[" expression() "]")? ("=" initial_value())?>)
        rule initial_value() = initializer() / expression()
        rule initializer() = "{" loose_list(<&[_] nested(<
            (identifier() / "[" list(<argument() {}>) "]") "=" initial_value() / initial_value() {}
        >)>) "}"

        // Types

        rule ty() = plain_type() ("?" / "*" / rank())*
        /// After `is` or `as`, a `?` may start a conditional expression.
        rule tested_type() = plain_type() ("?" (&rank() / !unary()) / "*" !unary() / rank())*
        #[cache]
        rule plain_type() = nested(<
            ("ref" "readonly"?)? (
                keyword_type()
                / name()
                / "(" ty() identifier()? "," list(<ty() identifier()?>) ")"
                / "delegate" "*" (identifier() ("[" list(<identifier() {}>) "]")?)?
                    "<" list(<any("in out")? ty()>) ">"
            )
        >)
        rule keyword_type() = any("bool byte char decimal double float int long object sbyte short \
            string uint ulong ushort void")
        rule name() = (identifier() "::")? (identifier() type_arguments()?) ++ "."
        rule type_arguments() = "<" (list(<ty() {}>) / ","*) ">"
        rule rank() = "[" ","* "]"

        // Statements

        #[cache]
        rule block() = "{" statement()* "}"
        rule statement() = nested(<
            (identifier() ":")* (
                embedded_statement()
                / ("await"? "using")? attributes()* modified(<
                    ty() (declarators() ";" / identifier() signature() body())
                >)
            )
        >)
        rule embedded_statement() = nested(<
            block() {}
            / ";"
            / ("if" condition() embedded_statement()) ++ "else" ("else" embedded_statement())?
            / any("while lock") condition() embedded_statement()
            / "do" embedded_statement() "while" condition() ";"
            / "for" "(" (variables() / expression() ** ",") ";" expression()? ";"
                expression() ** "," ")" embedded_statement()
            / "await"? "foreach" "(" ("scoped"? ty() identifier() &"in" / ty() identifier() &"in" / unary())
                "in" expression() ")" embedded_statement()
            / ("await"? "using" / "fixed") "(" (variables() &")" / expression()) ")" embedded_statement()
            / "switch" &"(" primary() "{" (
                ("case" pattern() ("when" expression())? / "default") ":" statement()*
            )* "}"
            / "try" block() &any("catch finally")
                ("catch" ("(" ty() identifier()? ")")? ("when" condition())? block())*
                ("finally" block())?
            / any("checked unchecked unsafe") block()
            / any("break continue") identifier()? ";"
            / "yield" ("break" / "return" expression()) ";"
            / (any("return throw") / "goto" "case"?) expression()? ";"
            / effect() ";"
        >)
        rule condition() = "(" expression() ")"
        rule variables() = ("scoped" ty() declarators()) / ty() declarators()
        /// Only an assignment, a call, a step, an `await` or a `new` can stand alone.
        rule effect() =
            &any("await new ++ --") expression()
            / unary() (assignment() expression() / end:position!() {?
                require(matches!(input.tokens[end - 1].text, ")" | "++" | "--" | "!"))
            })

        // Expressions

        #[cache]
        rule expression() = nested(<
            (lambda() / query()) {}
            / binary() (assignment() expression() / "?" expression() ":" expression())?
        >)
        rule assignment() = any("= += -= *= /= %= &= |= ^= <<= ??=") / ">"*<2,3> "="
        rule lambda() =
            attributes()* (any("async static") !"=>")* (identifier() &"=>" / loose_parameters() &"=>" / ty() loose_parameters())
            "=>" (block() / expression())
        rule query() =
            "from" range_variable() (
                "from" range_variable()
                / "join" range_variable() "on" expression() "equals" expression()
                / "let" identifier() "=" expression()
                / "orderby" list(<expression() any("ascending descending")?>)
                / "group" expression() "by" expression()
                / any("where select") expression()
                / "into" identifier()
            )+
        rule range_variable() = (identifier() &"in" / ty() identifier()) "in" expression()
        rule binary() = unary() (
            operator() (query() / unary())
            / ".." unary()?
            / "is" pattern()
            / "as" tested_type()
            / "with" initializer()
            / "switch" "{" loose_list(<pattern() ("when" guard())? "=>" expression()>) "}"
        )*
        /// An expression that a `=>` follows, and that so is no lambda.
        rule guard() = nested(<binary() ++ (assignment() / "?" expression() ":") {}>)
        rule operator() = arithmetic() / any("&& || ?? == != < <=") / ">" "="?
        rule arithmetic() = any("+ - * / % & | ^ <<") / ">"*<2,3>
        #[cache]
        rule unary() = nested(<
            any("+ - ! ~ ^ * & ++ -- ref throw")* (
                ".." unary()?
                / "await" unary()
                / "(" keyword_type() ")" unary()
                / "(" ty() ")" !connective() unary()
                / primary() suffix()*
            )
        >)
        #[no_eof]
        pub(super) rule operand_end() -> usize = unary() end:position!() { end }
        /// A word that joins two parts here, though it could be a name.
        rule connective() =
            any("ascending descending")
            / any("and by equals from group into join let on or orderby select when where with")
                (any("{ < <= >") / unary() / keyword_type())
        rule suffix() =
            ("?"? "." / "->" / "::") simple_name()
            / arguments()
            / indices()
            / "?" at:position!() indices() (!":" / {? require(input.follows_no_gap(at)) })
            / any("++ -- !")
        rule primary() =
            [token if token.lexeme == Lexeme::Number]
            / [token if token.lexeme == Lexeme::String] any("u8 U8")?
            / any("async static")* "delegate" parameters()? block()
            / "__refvalue" "(" expression() "," ty() ")"
            / simple_name()
            / any("typeof sizeof default") "(" ty() ")"
            / any("checked unchecked unsafe") condition()
            / any("this base null true false default")
            / keyword_type() &"."
            / any("new stackalloc") creation()
            / condition()
            / "(" tuple_element() "," list(<tuple_element() {}>) ")"
            / "[" loose_list(<expression() (":" expression())?>) "]"
        rule simple_name() = identifier() (type_arguments() (&"(" / !unary()))?
        rule creation() =
            (ty() (arguments() / indices() ("?"? rank())*) / arguments() !rank()) initializer()?
            / (rank() / ty())? initializer()
        rule arguments() = "(" argument() ** "," ")"
        rule indices() = "[" list(<argument() {}>) "]"
        rule argument() = (identifier() ":")? ("out" declared() / any("out in")? expression())
        rule tuple_element() = (identifier() ":")? (declared() / expression())
        rule declared() = ("scoped" ty() identifier() / ty() identifier()) &any(", ) ]")

        // Patterns

        rule pattern() = nested(<simple_pattern() ++ any("and or") {}>)
        rule simple_pattern() =
            ("not" &(unary() / plain_type() / any("{ [ ( < <= >")))* (
                (any("< <=") / ">" "="?) unary()
                / &("(" ty() ")" !connective() unary()) unary()
                / shape() designation()?
                / tested_type() (shape() / !any(". (")) designation()?
                / unary()
            ) (arithmetic() unary())*
        rule shape() =
            "(" subpattern() ** "," ")" properties()?
            / properties()
            / "[" loose_list(<".." pattern()? / pattern() {}>) "]"
        rule properties() = "{" loose_list(<subpattern() {}>) "}"
        rule subpattern() = (identifier() ++ "." ":")? pattern()
        rule designation() = !connective() identifier()
    }
}
