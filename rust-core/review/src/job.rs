use std::sync::{Mutex, PoisonError};

use linesman_schema::protocol::{Progress, ReviewRequest};
use linesman_schema::{Cancel, Result};
use linesman_workspace::Comparer;
use rayon::prelude::*;

use crate::selection::Selection;

/// What all the parts of one review share.
pub(crate) struct Job<'a> {
    pub request: &'a ReviewRequest,
    pub selection: Selection,
    pub cancel: &'a Cancel,
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

impl Job<'_> {
    /// None unless a change is reviewed.
    pub(crate) fn comparer(&self) -> Option<Comparer<'_>> {
        Some(Comparer::new(self.request.change.as_ref()?, &self.request.directory))
    }

    pub(crate) fn start(&self, step: &str, total: usize) {
        self.report(step, 0, total);
    }

    /// Maps `items` in parallel and in order, as one step that reports progress and can be cancelled.
    pub(crate) fn each<I: Sync, T: Send>(
        &self,
        step: &str,
        items: &[I],
        work: impl Fn(&I) -> T + Sync,
    ) -> Result<Vec<T>> {
        self.start(step, items.len());
        let done = Mutex::new(0);
        // Scripts differ a thousandfold in cost, so none waits behind another in a batch.
        let results = items.par_iter().with_max_len(1).map(|item| {
            self.cancel.check()?;
            let result = work(item);
            let mut done = done.lock().unwrap_or_else(PoisonError::into_inner);
            *done += 1;
            self.report(step, *done, items.len());
            Ok(result)
        });
        let results = results.collect();
        self.cancel.check().and(results)
    }

    fn report(&self, step: &str, done: usize, total: usize) {
        (self.progress)(Progress::new(step, done, total));
    }
}
