//! Which deliveries call for a review.

use axum::http::HeaderMap;
use linesman_schema::{Candidate, Error, ErrorCode, ForgeKind, Result};
use serde_json::Value;

use super::queue::Pull;

/// The pull request, and the commit that it is said to be at.
pub(super) fn read(
    kind: ForgeKind,
    headers: &HeaderMap,
    body: &[u8],
) -> Result<Option<(Pull, String)>> {
    let bad = |message: &str| Error::new(ErrorCode::BadRequest, message);
    let event: Value = serde_json::from_slice(body).map_err(|_| {
        bad("The body is not JSON.")
            .with_hint("Set the webhook's content type to application/json.")
    })?;
    let is_github_event = |name| headers.get("x-github-event").is_some_and(|it| it == name);
    let mut candidate = None;
    let (is_wanted, repository, number, commit) = match kind {
        ForgeKind::Github if is_github_event("merge_group") => {
            candidate = Candidate::of_merge_group(|field| event["merge_group"][field].as_str());
            (
                event["action"] == "checks_requested",
                &event["repository"]["full_name"],
                &Value::Null,
                &Value::Null,
            )
        }
        // A merge request's new pipeline takes the place of the one that holds the status.
        ForgeKind::Gitlab if event["object_kind"] == "pipeline" => {
            let (status, number) =
                (&event["object_attributes"]["status"], &event["merge_request"]["iid"]);
            let is_own = event["merge_request"]["target_project_id"] == event["project"]["id"];
            let is_wanted =
                number.is_u64() && is_own && (status == "pending" || status == "running");
            (is_wanted, &event["project"]["path_with_namespace"], number, &Value::Null)
        }
        ForgeKind::Github => {
            let is_wanted = match event["action"].as_str() {
                _ if !is_github_event("pull_request") => false,
                Some("opened" | "synchronize" | "reopened" | "ready_for_review") => true,
                Some("edited") => event["changes"]["base"].is_object(),
                _ => false,
            };
            let pull = &event["pull_request"];
            (is_wanted, &event["repository"]["full_name"], &pull["number"], &pull["head"]["sha"])
        }
        ForgeKind::Gitlab => {
            let request = &event["object_attributes"];
            let is_wanted = match request["action"].as_str() {
                _ if event["object_kind"] != "merge_request" => false,
                Some("open" | "reopen") => true,
                Some("update") => {
                    request["oldrev"].is_string() || event["changes"]["target_branch"].is_object()
                }
                _ => false,
            };
            (
                is_wanted,
                &event["project"]["path_with_namespace"],
                &request["iid"],
                &request["last_commit"]["id"],
            )
        }
    };
    if !is_wanted {
        return Ok(None);
    }
    let number = number.as_u64();
    let named = repository.as_str().filter(|_| number.is_some() || candidate.is_some());
    let repository = named.ok_or_else(|| bad("The event names no pull request."))?;
    // Both forges ignore case, so that would be one repository in two clones.
    let pull = Pull { forge: kind, repository: repository.to_lowercase(), number, candidate };
    Ok(Some((pull, commit.as_str().unwrap_or_default().to_owned())))
}
