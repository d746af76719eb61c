//! What the parser takes on, and why it refuses a script.

use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Limits {
    pub max_bytes: usize,
    pub max_depth: usize,
    /// For all the configurations of one script together.
    pub time: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_bytes: 1024 * 1024, max_depth: 1000, time: Duration::from_secs(5) }
    }
}

/// Why a script has no tree.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("it is {} KB, over the limit of {} KB", .bytes.div_ceil(1024), .limit / 1024)]
    TooLarge { bytes: usize, limit: usize },
    #[error("its code nests more than {limit} levels deep")]
    TooDeep { limit: usize },
    #[error("parsing it took more than {} s", .limit.as_secs_f32())]
    TooSlow { limit: Duration },
    #[error("the review was cancelled")]
    Cancelled,
}
