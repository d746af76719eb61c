//! What is remembered of a project between reviews: the kinds of finding that its user accepted and
//! dismissed, and the model's latest findings.

use std::cmp::Reverse;

use linesman_schema::{
    Error, ErrorCode, Feedback, Finding, Memory, ModelKind, Reaction, RememberedKind, Result,
    SCHEMA_VERSION,
};
use linesman_settings::finding_id;
use linesman_workspace::{Root, Store};

const STORE: &str = "feedback";
const KINDS: &str = "kinds";
/// Of each sort, in a prompt.
const MAX_KINDS: usize = 5;

/// Records the reactions, if any, and gives all that is remembered.
pub fn remember(root: &Root, reactions: &[Feedback]) -> Result<Memory> {
    let unwritable =
        |error| Error::new(ErrorCode::Unwritable, format!("Cannot keep the feedback: {error}."));
    let store = Store::open(root, STORE).map_err(unwritable)?;
    let mut kinds = load(&store);
    for Feedback { rule, reaction } in reactions {
        let rule = finding_id(rule)?;
        let at = kinds.binary_search_by(|kind| kind.rule.as_str().cmp(rule)).unwrap_or_else(|at| {
            kinds.insert(at, RememberedKind { rule: rule.to_owned(), accepted: 0, dismissed: 0 });
            at
        });
        match reaction {
            Reaction::Accept => kinds[at].accepted += 1,
            Reaction::Dismiss => kinds[at].dismissed += 1,
            Reaction::Forget => _ = kinds.remove(at),
        }
    }
    if !reactions.is_empty() {
        store.put(KINDS, serde_json::json!(kinds).to_string().as_bytes()).map_err(unwritable)?;
    }
    Ok(Memory { schema: SCHEMA_VERSION, kinds })
}

/// For a prompt. Only our own titles get into it.
pub(super) fn history(root: &Root) -> String {
    let kinds = Store::existing(root, STORE).map(|store| load(&store)).unwrap_or_default();
    let sentence = |start: &str, lead: fn(&RememberedKind) -> i64| {
        let mut leading: Vec<_> = kinds.iter().filter(|kind| lead(kind) > 0).collect();
        leading.sort_by_key(|kind| Reverse(lead(kind)));
        let names = leading.iter().filter_map(|kind| {
            let built_in = || linesman_rules::find(&kind.rule).map(|rule| rule.title);
            ModelKind::find(&kind.rule).map(ModelKind::name).or_else(built_in)
        });
        let names: Vec<_> = names.take(MAX_KINDS).collect();
        if names.is_empty() { String::new() } else { format!("{start}: {}.\n", names.join("; ")) }
    };
    let accepted = "This team most often accepts these kinds of finding, so look for them";
    let dismissed = "It dismisses these, so report one only if it is certain and serious";
    sentence(accepted, |it| i64::from(it.accepted) - i64::from(it.dismissed))
        + &sentence(dismissed, |it| i64::from(it.dismissed) - i64::from(it.accepted))
}

/// Keeps findings beside the replies, so that a baseline or a fix can take one without asking the model.
pub(super) fn keep_findings(store: &Store, findings: &[Finding]) {
    for finding in findings {
        _ = store.put(&finding.fingerprint, serde_json::json!(finding).to_string().as_bytes());
    }
}

/// A finding that the model reported lately.
pub fn reported_finding(root: &Root, fingerprint: &str) -> Option<Finding> {
    serde_json::from_slice(&Store::existing(root, super::REPLIES)?.get(fingerprint)?).ok()
}

fn load(store: &Store) -> Vec<RememberedKind> {
    store.get(KINDS).and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}
