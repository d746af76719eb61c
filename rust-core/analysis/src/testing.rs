//! Small projects for tests.

use linesman_csharp::{Kind, Node};

use crate::Analysis;

/// Takes root-relative paths with their text.
pub(crate) fn project(files: &[(&str, &str)]) -> Analysis {
    Analysis::new(linesman_unity::testing::project(files))
}

/// The calls of `Probe`, by which a test marks the places that it asks about.
pub(crate) fn probes(project: &Analysis) -> Vec<Node<'_>> {
    let program = project.program();
    let nodes = program.files().flat_map(|it| program.roots(it)).flat_map(Node::descendants);
    nodes.filter(|it| it.is(Kind::Invocation) && it.name() == "Probe").collect()
}
