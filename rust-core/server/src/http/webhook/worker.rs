//! Takes pull requests from the queue, and decides when one is done with.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use linesman_engine::Engine;
use linesman_schema::protocol::{Request, Response};
use linesman_schema::{
    Delivery, Error, ErrorCode, ModelUse, PullReview, PullReviewRequest, Result,
};

use super::Webhooks;
use super::queue::{Pull, Turn};

const FIRST_DELAY: Duration = Duration::from_secs(5);
const LONGEST_DELAY: Duration = Duration::from_secs(15 * 60);
/// For what may never come: a pipeline, or a commit that has left its merge queue.
const MAX_HOPEFUL_TURNS: u32 = 6;

pub(super) fn spawn(webhooks: Arc<Webhooks>) -> Result<()> {
    let work = move || {
        let engine = Engine::default();
        while let Some(turn) = webhooks.queue.next() {
            let Pull { forge, repository, number, .. } = &turn.pull;
            let _span =
                tracing::info_span!("pull", forge = forge.as_str(), repository, number).entered();
            let result = catch_unwind(AssertUnwindSafe(|| review(&engine, &webhooks, &turn)));
            let result = result.unwrap_or_else(|_| Err(crate::bug()));
            let again = next_try(&turn, &result);
            webhooks.queue.finish(&turn.pull, again);
            let again_in_s = again.map(|it| it.as_secs());
            match result {
                Ok(PullReview { delivery, head, notes, .. }) => {
                    tracing::info!(
                        ?delivery,
                        head,
                        notes = notes.join(" "),
                        again_in_s,
                        "reviewed"
                    );
                }
                Err(error) => tracing::warn!(%error, again_in_s, "not reviewed"),
            }
        }
    };
    let started = thread::Builder::new().stack_size(Engine::STACK_SIZE).spawn(work);
    started.map(drop).map_err(|error| {
        Error::new(ErrorCode::Internal, format!("Cannot start a worker: {error}."))
    })
}

fn review(engine: &Engine, webhooks: &Webhooks, turn: &Turn) -> Result<PullReview> {
    let Pull { forge: kind, repository, number, candidate } = &turn.pull;
    // It may have been queued under other settings.
    let forge = webhooks.forges.iter().find(|it| it.access.kind == *kind && it.allows(repository));
    let forge =
        forge.ok_or(Error::new(ErrorCode::BadSettings, "The repository is no longer allowed."))?;
    let request = Request::PullReview(PullReviewRequest {
        forge: forge.access.clone(),
        repository: repository.clone(),
        number: *number,
        candidate: candidate.clone(),
        job_url: None,
        directory: webhooks.clones.join(format!(
            "{}+{}.clone",
            kind.as_str(),
            repository.replace('/', "+")
        )),
        owns_directory: true,
        test_results: Vec::new(),
        model: ModelUse::Standard,
        afresh: false,
        dry_run: false,
    });
    match engine.run(request, &turn.cancel, &drop)? {
        Response::PullReview(result) => Ok(*result),
        _ => Err(crate::bug()),
    }
}

fn next_try(turn: &Turn, result: &Result<PullReview>) -> Option<Duration> {
    let delay = (FIRST_DELAY * 2_u32.pow(turn.earlier_turns.min(10))).min(LONGEST_DELAY);
    let has_hope = turn.earlier_turns < MAX_HOPEFUL_TURNS;
    let is_undone = match result {
        Ok(result) if result.awaits_pipeline => has_hope,
        Err(_) if turn.pull.candidate.is_some() && !has_hope => false,
        Ok(result) if result.delivery == Delivery::Superseded => true,
        // A webhook can come before the API knows of its push.
        Ok(result) => {
            turn.earlier_turns == 0
                && ![result.head.as_str(), ""].contains(&turn.announced.as_str())
        }
        Err(error) => matches!(error.code, ErrorCode::ForgeUnavailable | ErrorCode::Cancelled),
    };
    is_undone.then_some(delay)
}
