//! Control flow within one function: its graph, the solver that runs over it, and the questions
//! about paths, order and conditions that they answer.

mod correlation;
mod dominators;
mod graph;
mod guards;
mod lowering;
mod order;
mod paths;
mod solver;
#[cfg(test)]
mod tests;

pub(crate) use graph::{Graph, Graphs, StepId};
pub(crate) use solver::Transfer;

pub use graph::Step;
pub use paths::Start;
pub use solver::Path;
