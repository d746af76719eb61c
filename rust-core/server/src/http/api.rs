//! `/v1`: text in, and the command line's JSON out.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{FromRequest, Request, State};
use axum::http::StatusCode;
use axum::routing::{MethodRouter, post};
use axum::{Json, Router};
use linesman_engine::Engine;
use linesman_schema::protocol::{self, Response, ReviewRequest};
use linesman_schema::{
    Answer, AskRequest, Cancel, Category, Error, ErrorCode, ExplainRequest, Explanation, ModelUse,
    NamedText, Report, Result,
};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::scratch::{self, File, Scratch};
use super::{Options, Refusal};
use crate::workers::Workers;

const BODY_TIME: Duration = Duration::from_secs(30);

/// The body of a request, and all that its route and its description are made from.
pub(super) trait Call: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &str;
    const SUMMARY: &str;
    type Reply: Serialize + JsonSchema + Send + 'static;

    fn answer(self, engine: &Engine, cancel: &Cancel) -> Result<Self::Reply>;

    fn path() -> String {
        format!("/v1/{}", Self::NAME)
    }
}

/// Needs `text`, `files` or both.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ReviewBody {
    /// One C# script, which the result calls `Assets/Script.cs`.
    text: Option<String>,
    /// C# scripts, reviewed together as one project.
    files: Vec<File>,
    /// Rule ids to run instead of the default ones, or `all`.
    select: Vec<String>,
    /// Report this category only.
    focus: Option<Category>,
    /// Use the built-in rules only, even if the server has a model.
    no_model: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct AskBody {
    /// A question, a snippet of C#, or both. At most 256 KB.
    text: String,
    /// Use the built-in rules only, even if the server has a model.
    #[serde(default)]
    no_model: bool,
}

/// Needs `text`, `files` or both. Together they describe one run.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ExplainBody {
    /// NUnit XML, an Editor log, compiler errors or an exception.
    text: Option<String>,
    /// Several of those.
    files: Vec<File>,
    /// Use the built-in rules only, even if the server has a model.
    no_model: bool,
}

impl Call for ReviewBody {
    const NAME: &str = "review";
    const SUMMARY: &str = "Review C# scripts";
    type Reply = Report;

    fn answer(self, engine: &Engine, cancel: &Cancel) -> Result<Report> {
        let unsaved = scratch::scripts(all_files(self.text, "Assets/Script.cs", self.files)?)?;
        let scratch = Scratch::new()?;
        let request = protocol::Request::Review(ReviewRequest {
            directory: scratch.root(),
            paths: unsaved.iter().map(|file| file.path.clone()).collect(),
            unsaved,
            select: self.select,
            focus: self.focus,
            no_cache: true,
            model: if self.no_model { ModelUse::Off } else { ModelUse::Standard },
            ..ReviewRequest::default()
        });
        let Response::Review(mut report) = engine.run(request, cancel, &drop)? else {
            return Err(crate::bug());
        };
        Scratch::forget(&mut report);
        Ok(*report)
    }
}

impl Call for AskBody {
    const NAME: &str = "ask";
    const SUMMARY: &str = "Ask about Unity or C#, or have a snippet reviewed";
    type Reply = Answer;

    fn answer(self, engine: &Engine, cancel: &Cancel) -> Result<Answer> {
        let scratch = Scratch::new()?;
        let request = protocol::Request::Ask(AskRequest {
            directory: scratch.root(),
            text: self.text,
            files: Vec::new(),
            no_model: self.no_model,
            no_tools: true,
        });
        let Response::Answer(mut answer) = engine.run(request, cancel, &drop)? else {
            return Err(crate::bug());
        };
        answer.review.iter_mut().for_each(Scratch::forget);
        Ok(*answer)
    }
}

impl Call for ExplainBody {
    const NAME: &str = "explain";
    const SUMMARY: &str = "Say why tests failed, from Unity's results or an Editor log";
    type Reply = Explanation;

    fn answer(self, engine: &Engine, cancel: &Cancel) -> Result<Explanation> {
        let files = all_files(self.text, "text", self.files)?.into_iter();
        // With no file and no project, the engine reads nothing.
        let request = protocol::Request::Explain(ExplainRequest {
            texts: files.map(|File { path, text }| NamedText { name: path, text }).collect(),
            no_model: self.no_model,
            ..ExplainRequest::default()
        });
        let Response::Explanation(explanation) = engine.run(request, cancel, &drop)? else {
            return Err(crate::bug());
        };
        Ok(*explanation)
    }
}

fn all_files(text: Option<String>, name: &str, mut files: Vec<File>) -> Result<Vec<File>> {
    files.extend(text.map(|text| File { path: name.to_owned(), text }));
    if files.is_empty() {
        return Err(Error::new(ErrorCode::BadRequest, "The body has neither `text` nor `files`."));
    }
    Ok(files)
}

struct Api {
    engine: Engine,
    workers: Workers,
    /// One for each request that is being read, waiting or worked on.
    places: Semaphore,
}

pub(super) fn routes(engine: Engine, workers: Workers, options: &Options) -> Router {
    let places = Semaphore::new(usize::from(options.workers) + usize::from(options.queue));
    let routes: [(_, MethodRouter<_>); 3] = [
        (ReviewBody::path(), post(handle::<ReviewBody>)),
        (AskBody::path(), post(handle::<AskBody>)),
        (ExplainBody::path(), post(handle::<ExplainBody>)),
    ];
    let router = routes.into_iter().fold(Router::new(), |all, (path, one)| all.route(&path, one));
    router.with_state(Arc::new(Api { engine, workers, places }))
}

async fn handle<C: Call>(
    State(api): State<Arc<Api>>,
    request: Request,
) -> std::result::Result<Json<C::Reply>, Refusal> {
    // Before the body is read, so that the queue bounds memory too.
    let _place = api.places.try_acquire().map_err(|_| {
        Error::new(ErrorCode::Busy, "The queue is full.").with_hint("Try again shortly.")
    })?;
    let late = |_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "The body took too long to arrive.");
    let Json(call) =
        timeout(BODY_TIME, Json::<C>::from_request(request, &())).await.map_err(late)??;
    let shared = Arc::clone(&api);
    Ok(Json(api.workers.run(move |cancel| call.answer(&shared.engine, cancel)).await?))
}
