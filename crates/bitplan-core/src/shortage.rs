//! The error of a job that does not fit its memory limit.

use std::fmt;

/// A need that grows is found out as soon as it passes the limit. Within one part in so many of that, the figure
/// says nothing of where it would end.
const BARELY_OVER: u64 = 20;

/// A job needs more memory than its budget has. It displays as the end of a sentence about the job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortage {
    /// The least that would do, in bytes.
    pub needed: u64,
    /// What the budget allows.
    pub limit: u64,
}

impl fmt::Display for Shortage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (needed, limit) = (self.needed.div_ceil(1_000_000), self.limit / 1_000_000);
        if needed <= limit + 1 + limit / BARELY_OVER {
            return write!(f, "takes more than the memory limit of {limit} MB");
        }
        write!(f, "takes at least {needed} MB, and the memory limit is {limit} MB")
    }
}

impl std::error::Error for Shortage {}
