//! Tells in a finding what ends or switches an object.

use linesman_analysis::{Cause, Lifetime};

use crate::fault::{Fault, excerpt};

impl<'a> Fault<'a> {
    pub(crate) fn with_lifetime(self, lifetime: Lifetime<'a>) -> Self {
        match lifetime {
            Lifetime::Destroyed(cause) => self.with_cause(cause, "destroys it"),
            Lifetime::Unloaded(call) => {
                self.with_evidence(call, format!("`{}` unloads its scene.", excerpt(call)))
            }
            Lifetime::Lasting | Lifetime::Unknown => self,
        }
    }

    /// `effect` follows the code in a sentence, as in "switches it off".
    pub(crate) fn with_cause(self, cause: Cause<'a>, effect: &str) -> Self {
        let fault = self.with_evidence(cause.code, format!("`{}` {effect}.", excerpt(cause.code)));
        let Some(object) = cause.object else { return fault };
        let note = format!("That reaches it on {}.", object.path());
        fault.with_file_evidence(object.asset().path(), object.line(), note)
    }
}
