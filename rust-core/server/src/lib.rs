//! The engine over HTTP, and over the Model Context Protocol.

pub mod http;
pub mod mcp;
mod workers;

use std::time::Duration;

use linesman_engine::Engine;
use linesman_schema::{Cancel, Error, ErrorCode, Result};

/// Runs a server to its end.
fn block_on(server: impl Future<Output = Result<()>>) -> Result<()> {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime =
        builder.enable_all().thread_stack_size(Engine::STACK_SIZE).build().map_err(|error| {
            Error::new(ErrorCode::Internal, format!("Cannot start the server: {error}."))
        })?;
    let outcome = runtime.block_on(server);
    // A read of standard input cannot be interrupted.
    runtime.shutdown_background();
    outcome
}

/// Polls, since a signal handler can only set a flag.
async fn until(stop: &Cancel) {
    while !stop.is_cancelled() {
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

fn bug() -> Error {
    Error::new(ErrorCode::Internal, "A bug in Linesman stopped the job.")
        .with_hint("Please report it, with the server's log.")
}
