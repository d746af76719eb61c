//! JSON over HTTP, with paging, rate limits and retries.

use std::fmt;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use linesman_http::{
    block_on, cannot_start, client_builder, is_untrusted, root_cause, secret_header,
};
use linesman_schema::{Cancel, Error, ErrorCode, ForgeKind};
use reqwest::header::{HeaderMap, HeaderValue};
use reqwest::{Certificate, ClientBuilder, Method, StatusCode};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::site::{Credential, Site};

const TIMEOUT: Duration = Duration::from_secs(60);
const MAX_RETRIES: u32 = 3;
/// What GitHub asks for when a limit names no time.
const DEFAULT_WAIT: Duration = Duration::from_secs(60);
const LONGEST_WAIT: Duration = Duration::from_secs(300);
const MAX_PAGES: u32 = 100;
const MAX_MESSAGE_CHARACTERS: usize = 300;

pub type Result<T> = std::result::Result<T, ForgeError>;

#[derive(Debug)]
pub struct ForgeError {
    /// Only if the forge answered, and would answer the same again.
    pub(crate) status: Option<u16>,
    error: Error,
}

impl ForgeError {
    pub fn is_forbidden(&self) -> bool {
        self.status == Some(403)
    }

    pub fn is_refusal(&self) -> bool {
        self.status.is_some()
    }

    /// A post that fails so may have been made all the same.
    pub fn is_transient(&self) -> bool {
        self.error.code == ErrorCode::ForgeUnavailable
    }

    pub(crate) fn transient(message: String) -> Self {
        Error::new(ErrorCode::ForgeUnavailable, message).into()
    }
}

impl From<Error> for ForgeError {
    fn from(error: Error) -> Self {
        Self { status: None, error }
    }
}

impl From<ForgeError> for Error {
    fn from(error: ForgeError) -> Self {
        error.error
    }
}

impl fmt::Display for ForgeError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(formatter)
    }
}

pub(crate) struct Api {
    name: &'static str,
    base: String,
    http: reqwest::Client,
    cancel: Cancel,
}

struct Reply {
    status: StatusCode,
    headers: HeaderMap,
    body: Vec<u8>,
}

impl Api {
    pub(crate) fn new(site: &Site, cancel: &Cancel) -> Result<Self> {
        let headers = headers(site)?;
        let http = client(site, |builder| builder.default_headers(headers).timeout(TIMEOUT))?;
        Ok(Self {
            name: site.kind.name(),
            base: site.api.to_string(),
            http,
            cancel: cancel.clone(),
        })
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T> {
        self.decode(&self.send(&Method::GET, route, None)?)
    }

    /// Counts the pages itself, so that no link can lead the token elsewhere.
    pub(crate) fn list<T: DeserializeOwned>(&self, route: &str) -> Result<Vec<T>> {
        let mut items = Vec::new();
        for page in 1..=MAX_PAGES {
            let reply =
                self.send(&Method::GET, &format!("{route}?per_page=100&page={page}"), None)?;
            items.extend(self.decode::<Vec<T>>(&reply)?);
            if !reply.header("link").is_some_and(|links| links.contains("rel=\"next\"")) {
                return Ok(items);
            }
        }
        Err(Error::new(ErrorCode::Forge, format!("{route} has over {MAX_PAGES} pages.")).into())
    }

    pub(crate) fn post(&self, route: &str, body: &Value) -> Result<()> {
        self.send(&Method::POST, route, Some(body)).map(drop)
    }

    pub(crate) fn put(&self, route: &str, body: &Value) -> Result<()> {
        self.send(&Method::PUT, route, Some(body)).map(drop)
    }

    /// A write is repeated only after a rate limit, which is certain to have left it undone.
    fn send(&self, method: &Method, route: &str, body: Option<&Value>) -> Result<Reply> {
        let mut retries = 0;
        loop {
            let backoff = (method == Method::GET).then(|| Duration::from_millis(500 << retries));
            let (error, pause) = match self.exchange(method, route, body)? {
                Ok(reply) if reply.status.is_success() => return Ok(reply),
                Ok(reply) => {
                    let what = format!("{} answered {method} {route} with", self.name);
                    let message = format!("{what} {}: {}", reply.status.as_u16(), reply.words());
                    match reply.rate_limit() {
                        Some(wait) => (
                            format!("{message} It asks for a wait of {} s.", wait.as_secs()),
                            Some(wait),
                        ),
                        None if reply.status.is_server_error() => (message, backoff),
                        None => return Err(refusal(reply.status, message)),
                    }
                }
                Err(error) => {
                    let message = format!("Cannot reach {}: {}.", self.base, root_cause(&error));
                    if is_untrusted(&error) {
                        let hint = "Add the forge's certificate authority to the system's, or on Linux name its PEM file in SSL_CERT_FILE.";
                        return Err(Error::new(ErrorCode::Forge, message).with_hint(hint).into());
                    }
                    (message, backoff)
                }
            };
            tracing::info!(error, retries, "a request to the forge failed");
            match pause.filter(|pause| retries < MAX_RETRIES && *pause <= LONGEST_WAIT) {
                Some(pause) => wait(pause, &self.cancel)?,
                None => return Err(ForgeError::transient(error)),
            }
            retries += 1;
        }
    }

    fn exchange(
        &self,
        method: &Method,
        route: &str,
        body: Option<&Value>,
    ) -> Result<reqwest::Result<Reply>> {
        self.cancel.check()?;
        let mut request = self.http.request(method.clone(), format!("{}{route}", self.base));
        let mut cancel = self.cancel.clone();
        if let Some(body) = body {
            request = request.header("content-type", "application/json").body(body.to_string());
            // An abandoned write could land after the next review has looked for it.
            cancel = Cancel::default();
        }
        let exchange = async {
            let response = request.send().await?;
            let (status, headers) = (response.status(), response.headers().clone());
            Ok(Reply { status, headers, body: response.bytes().await?.into() })
        };
        Ok(block_on(&cancel, exchange)?)
    }

    fn decode<T: DeserializeOwned>(&self, reply: &Reply) -> Result<T> {
        serde_json::from_slice(&reply.body).map_err(|error| {
            let message = format!("{} does not answer as {} does: {error}.", self.base, self.name);
            Error::new(ErrorCode::Forge, message).with_hint("Check the forge's address.").into()
        })
    }
}

impl Reply {
    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// How long to wait, if this is one. GitHub gives them as 403 too.
    fn rate_limit(&self) -> Option<Duration> {
        let seconds = |name| self.header(name)?.parse().ok().map(Duration::from_secs);
        let until_reset = || {
            let is_spent = self.header("x-ratelimit-remaining") == Some("0");
            let reset = SystemTime::UNIX_EPOCH.checked_add(seconds("x-ratelimit-reset")?)?;
            let left = reset.duration_since(SystemTime::now()).unwrap_or_default();
            is_spent.then_some(left + Duration::from_secs(1))
        };
        let named = seconds("retry-after").or_else(until_reset);
        match self.status.as_u16() {
            403 if !self.words().contains("rate limit") => named,
            403 | 429 => named.or(Some(DEFAULT_WAIT)),
            _ => None,
        }
    }

    /// What an error says. A proxy's page says nothing.
    fn words(&self) -> String {
        let json: Value = serde_json::from_slice(&self.body).unwrap_or_default();
        let parts = ["message", "errors", "error"].into_iter().filter_map(|key| json.get(key));
        let parts: Vec<_> =
            parts.map(|it| it.as_str().map_or(it.to_string(), String::from)).collect();
        let said: String = parts.join(" ").chars().take(MAX_MESSAGE_CHARACTERS).collect();
        let said =
            if said.is_empty() { self.status.canonical_reason().unwrap_or("") } else { &said };
        format!("{}.", said.trim_end_matches('.'))
    }
}

fn refusal(status: StatusCode, message: String) -> ForgeError {
    let hint = match status.as_u16() {
        401 => Some("The token is missing, wrong or has expired."),
        404 => Some("Check the repository, the number, and that the token can see them."),
        300..=399 => Some("The repository or the forge has moved. Use its new name."),
        _ => None,
    };
    let error = Error { code: ErrorCode::Forge, message, hint: hint.map(String::from) };
    ForgeError { status: Some(status.as_u16()), error }
}

/// One that trusts the site's certificates, and carries no credential unless `configure` adds it.
pub(crate) fn client(
    site: &Site,
    configure: impl FnOnce(ClientBuilder) -> ClientBuilder,
) -> Result<reqwest::Client> {
    let mut builder = configure(client_builder(&site.api));
    if let Some(file) = &site.certificates {
        builder = builder.tls_certs_merge(certificates(file)?);
    }
    Ok(builder.build().map_err(|error| Error::new(ErrorCode::Forge, cannot_start(&error)))?)
}

fn certificates(file: &Path) -> Result<Vec<Certificate>> {
    let unreadable = |cause: String| {
        Error::new(ErrorCode::Unreadable, format!("Cannot read {}: {cause}.", file.display()))
    };
    let pem = std::fs::read(file).map_err(|error| unreadable(error.to_string()))?;
    Ok(Certificate::from_pem_bundle(&pem).map_err(|error| unreadable(root_cause(&error)))?)
}

fn headers(site: &Site) -> Result<HeaderMap> {
    let mut headers = HeaderMap::new();
    if site.kind == ForgeKind::Github {
        headers.insert("accept", HeaderValue::from_static("application/vnd.github+json"));
        headers.insert("x-github-api-version", HeaderValue::from_static("2022-11-28"));
    }
    let (name, scheme, token) = match (&site.credential, site.kind) {
        (Credential::None, _) => return Ok(headers),
        (Credential::Token(token), ForgeKind::Github) => ("authorization", "Bearer ", token),
        (Credential::Token(token), ForgeKind::Gitlab) => ("private-token", "", token),
        (Credential::GitlabJob(token), _) => ("job-token", "", token),
    };
    let value = secret_header(&format!("{scheme}{}", token.expose())).ok_or_else(|| {
        Error::new(ErrorCode::BadRequest, "The forge's token holds a character that no token has.")
    })?;
    headers.insert(name, value);
    Ok(headers)
}

/// Sleeps until the time is up or the job is cancelled.
pub fn wait(time: Duration, cancel: &Cancel) -> Result<()> {
    let started = Instant::now();
    while started.elapsed() < time && !cancel.is_cancelled() {
        std::thread::sleep(Duration::from_millis(20));
    }
    Ok(cancel.check()?)
}
