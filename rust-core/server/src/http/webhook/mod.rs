//! `/webhook`: a delivery only says which pull request to look at. All else comes from the forge.

mod event;
mod proof;
mod queue;
mod worker;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::body::to_bytes;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::routing::post;
use axum::{Json, Router};
use linesman_engine::Engine;
use linesman_schema::{ApiKey, Error, ErrorCode, ForgeAccess, Result, SCHEMA_VERSION};
use serde_json::{Value, json};
use tokio::time::timeout;

use self::queue::Queue;
use super::Refusal;

/// Far more than a pull request's event takes. It has to be read before it can be verified.
const MAX_BODY_BYTES: usize = 2 << 20;
const BODY_TIME: Duration = Duration::from_secs(10);
const SHORTEST_SECRET: usize = 16;

pub struct WebhookOptions {
    pub forges: Vec<WebhookForge>,
    /// Holds the queue and the clones.
    pub folder: PathBuf,
    /// Pull requests that may wait for a review.
    pub backlog: usize,
}

#[derive(Clone)]
pub struct WebhookForge {
    pub access: ForgeAccess,
    pub secret: ApiKey,
    /// Each is `OWNER/NAME`, or `OWNER/*` for all below that.
    pub repositories: Vec<String>,
}

impl WebhookForge {
    fn check(&self) -> Result<()> {
        if self.secret.expose().len() < SHORTEST_SECRET {
            let message =
                format!("A webhook's secret takes at least {SHORTEST_SECRET} characters.");
            return Err(Error::new(ErrorCode::BadSettings, message));
        }
        self.repositories.iter().try_for_each(|name| {
            let example = name.strip_suffix("/*").map_or(name.clone(), |it| format!("{it}/any"));
            Engine::check_repository(&self.access, &example)
        })
    }

    /// `repository` is in lower case.
    fn allows(&self, repository: &str) -> bool {
        let mut allowed = self.repositories.iter().map(|it| it.to_lowercase());
        let matches = |it: String| {
            it.strip_suffix('*').map_or(it == repository, |owner| repository.starts_with(owner))
        };
        allowed.any(matches) && Engine::check_repository(&self.access, repository).is_ok()
    }
}

pub(super) struct Webhooks {
    forges: Vec<WebhookForge>,
    queue: Queue,
    clones: PathBuf,
}

impl Webhooks {
    /// Its workers go on at once with what an earlier server left.
    pub(super) fn start(options: &WebhookOptions, workers: u16) -> Result<Arc<Self>> {
        options.forges.iter().try_for_each(WebhookForge::check)?;
        let queue = Queue::open(&options.folder.join("queue"), options.backlog)?;
        let (forges, clones) = (options.forges.clone(), options.folder.join("clones"));
        let webhooks = Arc::new(Self { forges, queue, clones });
        (0..workers).try_for_each(|_| worker::spawn(Arc::clone(&webhooks)))?;
        Ok(webhooks)
    }

    pub(super) fn routes(self: &Arc<Self>) -> Router {
        self.forges.iter().fold(Router::new(), |router, forge| {
            let path = format!("/webhook/{}", forge.access.kind.as_str());
            let (webhooks, forge) = (Arc::clone(self), forge.clone());
            router.route(&path, post(move |request: Request| webhooks.receive(forge, request)))
        })
    }

    /// Cancels the reviews that are under way. They stay in the queue.
    pub(super) fn stop(&self, patience: Duration) {
        self.queue.close(patience);
    }

    async fn receive(
        self: Arc<Self>,
        forge: WebhookForge,
        request: Request,
    ) -> std::result::Result<(StatusCode, Json<Value>), Refusal> {
        let (head, body) = request.into_parts();
        let body = timeout(BODY_TIME, to_bytes(body, MAX_BODY_BYTES))
            .await
            .map_err(|_| {
                Refusal::new(StatusCode::REQUEST_TIMEOUT, "The body took too long to arrive.")
            })?
            .map_err(|_| {
                Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, "A webhook takes 2 MB at most.")
            })?;
        let kind = forge.access.kind;
        if !proof::holds(kind, forge.secret.expose(), &head.headers, &body) {
            let message = "The webhook's signature or token is missing or wrong.";
            return Err(Error::new(ErrorCode::Unauthorized, message).into());
        }
        let answer = |status, word: &str, reason: Option<&str>| {
            Ok((status, Json(json!({"schema": SCHEMA_VERSION, "status": word, "reason": reason}))))
        };
        // GitLab turns a webhook off after a few errors, and one hook may serve a whole group.
        let Some((pull, commit)) = event::read(kind, &head.headers, &body)? else {
            return answer(StatusCode::OK, "ignored", Some("The event brings nothing to review."));
        };
        if !forge.allows(&pull.repository) {
            tracing::warn!(repository = pull.repository, "not allowed");
            return answer(StatusCode::OK, "ignored", Some("The repository is not allowed."));
        }
        let added = tokio::task::spawn_blocking(move || self.queue.add(pull, commit)).await;
        added.map_err(|_| crate::bug())??;
        answer(StatusCode::ACCEPTED, "queued", None)
    }
}
