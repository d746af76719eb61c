//! Runs the parser inside limits. Unguarded, it can take gigabytes and minutes on one script.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::time::Instant;

use linesman_schema::{Cancel, Span};
use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::brackets::mend_stray_brace;
use super::casts::{blank_misread_casts, restore_parentheses};
use super::chains::MOST_JOINED_DOTS;
use super::code::Code;
use super::limits::{Limits, Refusal};
use super::lower::{LANGUAGE, Lowering};
use super::node::RawNode;
use super::preprocess::Trivia;
use super::recovery::mend_declarations;
use super::respell::{bind_conditional_indices, respell};
use super::script::{Configuration, Head, Script};
use crate::Defines;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&LANGUAGE).expect("the grammar is built for this tree-sitter");
        parser
    });
}

impl Script {
    /// Parses once for each group of builds that see the same code.
    pub fn parse(
        text: String,
        defines: &Defines,
        limits: &Limits,
        cancel: &Cancel,
    ) -> Result<Self, Refusal> {
        // Offsets are 32 bits wide, whatever the settings allow.
        let limit = limits.max_bytes.min(i32::MAX as usize);
        if text.len() > limit {
            return Err(Refusal::TooLarge { bytes: text.len(), limit });
        }
        let started = Instant::now();
        let keep_going = || match () {
            () if cancel.is_cancelled() => Err(Refusal::Cancelled),
            () if started.elapsed() >= limits.time => Err(Refusal::TooSlow { limit: limits.time }),
            () => Ok(()),
        };
        let mut trivia = Trivia::scan(&text, defines);
        let (mut nodes, mut configurations) = (Vec::new(), Vec::new());
        for builds in trivia.configurations(defines.builds) {
            let (root, mut masked) = (nodes.len(), trivia.mask(&text, builds));
            let mut code = Code::new(&masked);
            if !code.has_paired_braces() {
                trivia.errors.extend(mend_stray_brace(&mut masked));
                code = Code::new(&masked);
            }
            trivia.errors.extend(add_tree(code, &mut nodes, limits.max_depth, &keep_going)?);
            nodes[root].end = text.len() as u32;
            configurations.push(Configuration { builds, root: root as u32 });
        }
        nodes.shrink_to_fit();
        trivia.errors.sort_unstable();
        trivia.errors.dedup();
        Ok(Self::new(Head { text, trivia, configurations }, nodes).with_names())
    }
}

/// Appends one configuration's tree, and returns its syntax errors.
fn add_tree(
    mut code: Code,
    nodes: &mut Vec<RawNode>,
    max_depth: usize,
    keep_going: &dyn Fn() -> Result<(), Refusal>,
) -> Result<Vec<Span>, Refusal> {
    let root = nodes.len();
    let supplied_braces = code.close_open_braces();
    let lower = |text: &str, nodes: &mut Vec<RawNode>| {
        let tree = run_parser(text.as_bytes(), keep_going)?;
        Ok(Lowering::new(text, max_depth, nodes).lower(&tree)?.errors)
    };
    let lower_again = |text: &str, nodes: &mut Vec<RawNode>| {
        nodes.truncate(root);
        lower(text, nodes)
    };
    // The quick way counts only if it is flawless, and every joined name is split again.
    let lower_joined = |code: &Code, nodes: &mut Vec<RawNode>| {
        nodes.truncate(root);
        let tree = run_parser(&code.chains.join(&code.text), keep_going)?;
        let lowering = Lowering::new(&code.text, max_depth.saturating_sub(MOST_JOINED_DOTS), nodes);
        let is_whole =
            |it: Lowering<'_>| it.errors.is_empty() && it.split_dots == code.chains.joined_dots();
        let is_whole = lowering.lower(&tree).is_ok_and(is_whole);
        if is_whole { Ok(Vec::new()) } else { lower_again(&code.text, nodes) }
    };
    let (mut errors, mut mended) = (lower_joined(&code, nodes)?, Vec::new());
    if !errors.is_empty() && respell(&mut code) {
        errors = lower_again(&code.text, nodes)?;
    }
    if !errors.is_empty() {
        mended = mend_declarations(&mut code.text, |member| lower(member, &mut Vec::new()))?;
        errors = lower_again(&code.text, nodes)?;
    }
    if errors.is_empty()
        && mended.is_empty()
        && bind_conditional_indices(&nodes[root..], root, &mut code)
    {
        errors = lower_again(&code.text, nodes)?;
    }
    let misread = blank_misread_casts(&nodes[root..], &mut code.text);
    if !misread.is_empty() {
        let is_sound = errors.is_empty() && mended.is_empty();
        errors =
            if is_sound { lower_joined(&code, nodes) } else { lower_again(&code.text, nodes) }?;
        restore_parentheses(&mut nodes[root..], &misread);
    }
    for node in &mut nodes[root..] {
        Span { start: node.start, end: node.end } =
            code.span_in_script(Span::new(node.start, node.end));
    }
    Ok(errors
        .into_iter()
        .chain(mended)
        .chain(supplied_braces)
        .map(|it| code.span_in_script(it))
        .collect())
}

fn run_parser(code: &[u8], keep_going: &dyn Fn() -> Result<(), Refusal>) -> Result<Tree, Refusal> {
    keep_going()?;
    let mut refusal = Refusal::Cancelled;
    let mut progress = |_: &ParseState| match keep_going() {
        Ok(()) => ControlFlow::Continue(()),
        Err(reason) => {
            refusal = reason;
            ControlFlow::Break(())
        }
    };
    let tree = PARSER.with_borrow_mut(|parser| {
        let options = ParseOptions::new().progress_callback(&mut progress);
        let mut read = |offset, _| code.get(offset..).unwrap_or_default();
        let tree = parser.parse_with_options(&mut read, None, Some(options));
        // An interrupted parse would otherwise keep its memory and resume on the next script.
        parser.reset();
        tree
    });
    tree.ok_or(refusal)
}
