//! Cancelling a review while the model is being asked.

use linesman_assistant::review::ModelReview;
use linesman_llm::testing::{Answer, Ending, Server};
use linesman_profile::Choice;
use linesman_schema::protocol::ReviewRequest;
use linesman_schema::{Cancel, ErrorCode, ModelUse};
use linesman_workspace::testing::Tree;
use parking_lot::Mutex;

#[test]
fn a_cancel_ends_the_review_and_leaves_the_rules_findings_with_the_host() {
    let door = "class Door : UnityEngine.MonoBehaviour { bool Is() => tag == \"Player\"; }";
    let tree = Tree::new(&[("Assets/Door.cs", door), ("Assets/Key.cs", "class Key { int id; }")]);
    let cancel = Cancel::default();
    let server = Server::answering({
        let cancel = cancel.clone();
        move |_| {
            cancel.cancel();
            Answer::events([]).ending(Ending::Stall)
        }
    });
    let config = linesman_llm::Config { concurrency: 1, ..server.config() };
    let review = ModelReview::new(Choice { config, language: None, token_budget: 99_999 }).unwrap();
    let request = ReviewRequest {
        directory: tree.at(""),
        model: ModelUse::Standard,
        no_cache: true,
        ..ReviewRequest::default()
    };

    let early = Mutex::new(Vec::new());
    let outcome = review.run(&request, &cancel, &|step| early.lock().extend(step.report));
    assert_eq!(outcome.unwrap_err().code, ErrorCode::Cancelled);
    assert_eq!(server.requests().len(), 1, "the second script is not sent");
    assert!(early.lock()[0].findings.iter().any(|it| it.rule == "tag-compared-as-string"));
}
