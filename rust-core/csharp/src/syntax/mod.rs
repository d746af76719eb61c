//! From text to a compact tree. Nothing outside this module knows tree-sitter.

mod brackets;
mod casts;
mod chains;
mod code;
mod conditions;
mod highlight;
mod kind;
mod lexer;
mod limits;
mod lower;
mod mistakes;
mod navigate;
mod node;
mod parse;
mod preprocess;
mod recognizer;
mod recovery;
mod respell;
mod script;
mod signature;
mod tokens;
pub mod view;

pub use conditions::{Guard, GuardKind, NullTest};
pub use highlight::highlight;
pub use kind::{Kind, Operator, Role};
pub use limits::{Limits, Refusal};
pub use mistakes::Mistake;
pub use node::{FileId, Node, NodeId};
pub use script::{LazyScript, Script};

pub(crate) use lexer::is_word_character;
