//! Tells in a finding by which calls the game reaches the fault.

use linesman_analysis::{CallPath, Edge, EdgeKind, FramePath};
use linesman_csharp::{Kind, Node};
use linesman_schema::Severity;
use linesman_unity::Timing;

use crate::fault::{Fault, excerpt};

/// For a sentence that says what the code does: "on every frame".
pub(crate) fn how_often(chain: &FramePath<'_>) -> String {
    let unit = unit(chain);
    match chain.condition {
        None => format!("on every {unit}"),
        Some(_) => format!("on every {unit} that reaches it"),
    }
}

impl<'a, Place> Fault<'a, Place> {
    /// Each call of the path, as evidence.
    pub(crate) fn with_calls(self, path: &CallPath<'a>) -> Self {
        path.edges.iter().fold(self, |fault, edge| fault.with_evidence(edge.site, describe(edge)))
    }
}

impl<'a> Fault<'a> {
    /// The root and each call from it, as evidence.
    pub(crate) fn with_chain(mut self, chain: &FramePath<'a>) -> Self {
        self.place.root = Some(chain.root);
        let unit = unit(chain);
        let start = if chain.root.kind().is_loop() {
            format!("This loop in `{}` repeats on every {unit}.", function_name(chain.root))
        } else if chain.root.is_function() {
            format!("Unity calls `{}` on every {unit}.", function_name(chain.root))
        } else {
            format!("Unity raises `{}` on every {unit}.", excerpt(chain.root))
        };
        let fault = self.with_evidence(chain.root, start);
        chain.calls.iter().fold(fault, |fault, &call| fault.with_evidence(call, running(call)))
    }

    /// Lies at the last step before the path leaves its first script. The others are evidence.
    pub(crate) fn along(path: &CallPath<'a>, message: impl Into<String>, suggestion: &str) -> Self {
        let first = path.start();
        let site = path.steps().take_while(|it| it.file() == first.file()).last().unwrap_or(first);
        let others = path.steps().filter(|&step| step != site);
        others.fold(Self::new(site, message, suggestion), |it, step| {
            it.with_evidence(step, running(step))
        })
    }

    /// For a cost, which is less certain behind a condition.
    pub(crate) fn with_cost_chain(self, chain: &FramePath<'a>) -> Self {
        let fault = self.with_chain(chain);
        let Some(condition) = chain.condition else { return fault };
        let note = format!("How often it runs depends on `{}`.", excerpt(condition));
        fault.with_evidence(condition, note).lowered_to(Severity::Minor)
    }
}

pub(crate) fn describe(edge: &Edge<'_>) -> String {
    let (caller, callee) = (function_name(edge.site), function_name(edge.callee));
    match edge.kind {
        EdgeKind::THREAD => {
            format!("`{caller}` gives `{}` to a worker thread.", excerpt(edge.site))
        }
        EdgeKind::CALLBACK => {
            format!("`{caller}` hands on `{}` to be run later.", excerpt(edge.site))
        }
        EdgeKind::EVENT | EdgeKind::LISTENER | EdgeKind::VIRTUAL => {
            format!("`{caller}` runs `{}`, which can lead to `{callee}`.", shown(edge.site))
        }
        _ => running(edge.site),
    }
}

fn running(site: Node<'_>) -> String {
    format!("`{}` runs `{}`.", function_name(site), shown(site))
}

/// With its receiver, also after a `?.`.
fn shown(site: Node<'_>) -> String {
    let access =
        site.parent().filter(|it| it.is(Kind::ConditionalAccess) && it.value() == Some(site));
    excerpt(access.unwrap_or(site))
}

pub(crate) fn function_name(inside: Node<'_>) -> String {
    let name = |declaration: Option<Node<'_>>| declaration.map_or("", Node::name).to_owned();
    format!("{}.{}", name(inside.type_declaration()), name(inside.member_declaration()))
}

fn unit(chain: &FramePath<'_>) -> &'static str {
    if chain.timing == Timing::PhysicsStep { "physics step" } else { "frame" }
}
