//! The HTTP client and runtime that models and forges share.

mod endpoint;

use std::iter::successors;
use std::time::Duration;

use linesman_schema::{Cancel, Error, ErrorCode, Result};
use once_cell::sync::OnceCell;
use reqwest::header::HeaderValue;
use reqwest::redirect::Policy;
use tokio::runtime::{Builder, Runtime};
use tokio::time::sleep;

pub use endpoint::Endpoint;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const CANCEL_CHECK: Duration = Duration::from_millis(20);

/// Runs on the process's one runtime, which the first request starts. Cancelling drops the work,
/// and so closes its connection.
pub fn block_on<T>(cancel: &Cancel, work: impl Future<Output = T>) -> Result<T> {
    static RUNTIME: OnceCell<Runtime> = OnceCell::new();
    let start = || {
        let mut builder = Builder::new_multi_thread();
        builder.worker_threads(1).thread_name("linesman-http").enable_io().enable_time().build()
    };
    let runtime = RUNTIME.get_or_try_init(start);
    let runtime = runtime.map_err(|error| Error::new(ErrorCode::Internal, cannot_start(&error)))?;
    let cancelled = async {
        loop {
            match cancel.check() {
                Ok(()) => sleep(CANCEL_CHECK).await,
                Err(cancelled) => return cancelled,
            }
        }
    };
    runtime.block_on(async {
        tokio::select! {
            biased;
            cancelled = cancelled => Err(cancelled),
            done = work => Ok(done),
        }
    })
}

#[expect(deprecated, reason = "ring has no post-quantum key exchange, but it cross-builds")]
pub fn cryptography() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// It follows no redirect, so a key goes to `endpoint` alone.
pub fn client_builder(endpoint: &Endpoint) -> reqwest::ClientBuilder {
    // It fails only when it has been done before.
    _ = cryptography().install_default();
    let mut builder = reqwest::Client::builder()
        .user_agent(concat!("linesman/", env!("CARGO_PKG_VERSION")))
        .redirect(Policy::none())
        .connect_timeout(CONNECT_TIMEOUT);
    if endpoint.is_loopback() {
        // Through a proxy, code meant for this machine would leave it.
        builder = builder.no_proxy();
        if endpoint.origin().starts_with("http:") {
            // A machine with no certificates at all can still use its own model.
            builder = builder.tls_certs_only([]);
        }
    }
    builder
}

/// A header's value that no log shows. None if it holds a character that no header can.
pub fn secret_header(value: &str) -> Option<HeaderValue> {
    let mut value = HeaderValue::try_from(value).ok()?;
    value.set_sensitive(true);
    Some(value)
}

pub fn cannot_start(error: &(dyn std::error::Error + 'static)) -> String {
    format!("Cannot start the HTTP client: {}.", root_cause(error))
}

/// Whether the server's certificate was refused, which no retry mends.
pub fn is_untrusted(error: &reqwest::Error) -> bool {
    root_cause(error).contains("certificate")
}

pub fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    successors(Some(error), |error| (*error).source()).last().unwrap_or(error).to_string()
}
