//! Trying the chosen model with a greeting, which holds no code.

use std::time::Instant;

use linesman_llm::{Budget, Client, Config, Conversation, Fault};
use linesman_profile::Profile;
use linesman_schema::{Cancel, Connection, Error, ErrorCode, Result, SCHEMA_VERSION};

const MAX_TOKENS: u64 = 1_000;
const MAX_OUTPUT_TOKENS: u32 = 64;

pub(crate) fn test(profile: &Profile, cancel: &Cancel) -> Result<Connection> {
    let choice = profile.choice()?.ok_or_else(|| {
        Error::new(ErrorCode::BadSettings, "No model is chosen.")
            .with_hint("Choose a provider first.")
    })?;
    let client = Client::new(Config { max_output_tokens: MAX_OUTPUT_TOKENS, ..choice.config })?;
    let (mut greeting, started) =
        (Conversation::new("Answer in one word.", "Say OK."), Instant::now());
    match client.turn(&mut greeting, &[], &Budget::new(MAX_TOKENS).with_requests(2), cancel) {
        // A reasoning model may spend so small a limit on thinking. It has answered all the same.
        Err(error) if error.fault != Fault::Unusable => Err(error.into()),
        _ => Ok(Connection {
            schema: SCHEMA_VERSION,
            destination: client.config().destination(),
            ms: started.elapsed().as_millis() as u32,
        }),
    }
}
