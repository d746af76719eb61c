//! Reviews one project: whole, or as a change.

use linesman_analysis::Analysis;
use linesman_schema::Result;

use crate::outcome::Outcome;
use crate::project::{ProjectReview, compare};
use crate::{change, whole};

impl ProjectReview<'_> {
    /// The outcome's paths are relative to this project's root.
    pub(crate) fn run(&self) -> Result<(Outcome, Analysis)> {
        match &self.comparison {
            Some(comparison) => change::review(self, comparison),
            None => whole::review(self, &self.source),
        }
    }

    /// Like `run`, after files were written: a fix may have added one to the change.
    pub(crate) fn run_again(&self) -> Result<(Outcome, Analysis)> {
        match self.job.comparer() {
            Some(mut comparer) => {
                change::review(self, &compare(self.job, self.scope, &mut comparer)?)
            }
            None => self.run(),
        }
    }
}
