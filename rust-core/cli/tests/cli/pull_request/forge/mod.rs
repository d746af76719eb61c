//! GitHub or GitLab on a loopback port, with a real repository behind it.

mod git;
mod github;
mod gitlab;
mod openapi;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard};

use axum::body::Bytes;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use linesman_schema::ForgeKind;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::Game;

pub(super) const REPOSITORY: &str = "studio/game";
pub(super) const TOKEN: &str = "token-of-the-reviewer";
pub(super) const JOB_TOKEN: &str = "token-of-the-job";
pub(super) const REVIEWER: u64 = 7;
pub(super) const AUTHOR: u64 = 8;

#[derive(Clone)]
pub(super) struct Pull {
    pub head: String,
    pub author: u64,
    pub is_open: bool,
}

/// A review or a note if it has no path, and else a comment in the diff.
#[derive(Clone, Debug, Default)]
pub(super) struct Post {
    pub pull: u64,
    pub author: u64,
    pub body: String,
    pub path: Option<String>,
    pub lines: (u64, u64),
    pub commit: String,
    /// A review's, or `resolved`.
    pub state: String,
}

pub(super) struct Call {
    pub method: String,
    pub path: String,
    query: BTreeMap<String, String>,
    headers: HeaderMap,
    body: Value,
}

pub(super) struct Reply {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: Value,
}

type Hook = Box<dyn FnMut(&Call, &mut State) -> Option<Reply> + Send>;

#[derive(Default)]
pub(super) struct State {
    pub pulls: BTreeMap<u64, Pull>,
    /// A post's id is its index.
    pub posts: Vec<Post>,
    /// Each with its commit, state and description.
    pub statuses: Vec<[String; 3]>,
    /// Where each status links to.
    pub links: Vec<String>,
    /// GitLab's `head_pipeline`, in place of one for the head.
    pub pipeline: Option<Value>,
    pub approved: BTreeSet<u64>,
    /// The token is that of Actions, which has no user.
    pub is_app: bool,
    pub is_read_only: bool,
    /// Files whose diff is too large to show.
    pub collapsed: Vec<&'static str>,
    /// Every call to the API or to git, as `METHOD PATH STATUS`.
    pub calls: Vec<String>,
    /// May answer a call in the forge's place.
    pub before: Option<Hook>,
    /// May replace the answer to a call that has had its effect.
    pub after: Option<Hook>,
}

pub(super) struct Forge {
    pub kind: ForgeKind,
    pub url: String,
    shared: Arc<Shared>,
    _runtime: Runtime,
}

struct Shared {
    kind: ForgeKind,
    origin: Arc<Game>,
    state: Mutex<State>,
}

impl Forge {
    pub(super) fn start(kind: ForgeKind, origin: &Arc<Game>) -> Self {
        let shared = Arc::new(Shared { kind, origin: Arc::clone(origin), state: Mutex::default() });
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let served = Arc::clone(&shared);
        let handler = move |method: Method, uri: Uri, headers: HeaderMap, body: Bytes| {
            let shared = Arc::clone(&served);
            let answer = move || shared.answer(&method, &uri, headers, &body);
            async move { tokio::task::spawn_blocking(answer).await.unwrap() }
        };
        let service = TowerToHyperService::new(axum::Router::new().fallback(handler));
        runtime.spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(
                    http1::Builder::new().serve_connection(TokioIo::new(stream), service.clone()),
                );
            }
        });
        Self { kind, url, shared, _runtime: runtime }
    }

    /// A request that breaks the forge's description panics, and so poisons this lock.
    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.shared.state.lock().expect("only well-formed requests")
    }
}

impl Shared {
    fn answer(&self, method: &Method, uri: &Uri, headers: HeaderMap, body: &[u8]) -> Response {
        if let Some(route) = uri.path().strip_prefix(&format!("/{REPOSITORY}.git")) {
            self.state.lock().unwrap().calls.push(format!("git {route}"));
            return git::serve(&self.origin, method, (route, uri.query()), &headers, body);
        }
        let pairs = uri.query().into_iter().flat_map(|query| query.split('&'));
        let call = Call {
            method: method.to_string(),
            path: uri.path().to_owned(),
            query: pairs
                .filter_map(|it| it.split_once('='))
                .map(|(a, b)| (a.into(), b.into()))
                .collect(),
            headers,
            body: serde_json::from_slice(body).unwrap_or_default(),
        };
        let state = &mut *self.state.lock().unwrap();
        let reply = run_hook(|it| &mut it.before, &call, state).unwrap_or_else(|| {
            let reply = match self.kind {
                ForgeKind::Github => github::answer(&call, state, &self.origin),
                ForgeKind::Gitlab => gitlab::answer(&call, state, &self.origin),
            };
            run_hook(|it| &mut it.after, &call, state).unwrap_or(reply)
        });
        state.calls.push(format!("{} {} {}", call.method, call.path, reply.status));
        let status = StatusCode::from_u16(reply.status).unwrap();
        (status, axum::response::AppendHeaders(reply.headers), reply.body.to_string())
            .into_response()
    }
}

fn run_hook(
    slot: fn(&mut State) -> &mut Option<Hook>,
    call: &Call,
    state: &mut State,
) -> Option<Reply> {
    let mut hook = slot(state).take()?;
    let reply = hook(call, state);
    *slot(state) = Some(hook);
    reply
}

impl State {
    pub(super) fn writes(&self) -> usize {
        let is_write = |call: &&String| call.starts_with("POST ") || call.starts_with("PUT ");
        self.calls.iter().filter(is_write).filter(|call| call.contains(" 20")).count()
    }

    /// With their ids.
    fn posts_on(&self, pull: u64) -> impl Iterator<Item = (usize, &Post)> {
        self.posts.iter().enumerate().filter(move |(_, post)| post.pull == pull)
    }
}

impl Call {
    fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    fn page(&self, items: Vec<Value>) -> Reply {
        let number = |name: &str, default: usize| {
            self.query.get(name).map_or(default, |it| it.parse().unwrap())
        };
        let (size, page) = (number("per_page", 20).min(100), number("page", 1));
        let shown = items.iter().skip((page - 1) * size).take(size).cloned().collect();
        let next = format!("<{}?page={}>; rel=\"next\"", self.path, page + 1);
        let headers = Vec::from_iter((page * size < items.len()).then_some(("link", next)));
        Reply { status: 200, headers, body: shown }
    }
}

impl Reply {
    fn new(status: u16, body: Value) -> Self {
        Self { status, headers: Vec::new(), body }
    }

    pub(super) fn error(status: u16, message: &str) -> Self {
        Self::new(status, json!({ "message": message }))
    }

    pub(super) fn with(mut self, header: &'static str, value: &str) -> Self {
        self.headers.push((header, value.to_owned()));
        self
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
