//! Results in the formats that forges and browsers read.

pub mod annotations;
pub mod code_quality;
pub mod escape;
pub mod html;
pub mod markdown;
mod problems;
mod repository;
pub mod sarif;

pub use repository::RepositoryPaths;
