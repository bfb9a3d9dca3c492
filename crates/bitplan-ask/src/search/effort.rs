//! Work is counted, not timed, so that runs repeat. A unit is about a nanosecond, and the numbers that
//! callers spend are rough costs of their loops: they set the pace, and nothing that is true depends on them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bitplan_core::Budget;

use crate::Error;

/// The most work between two looks at the budget.
const POLL: u64 = 1 << 18;

/// Why a search gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// Its own allowance is spent, or another thread has the answer.
    Tired,
    /// It would recurse deeper than a stack is sure to hold.
    TooDeep,
    /// The budget has ended.
    Budget,
}

impl From<Halt> for Error {
    fn from(_: Halt) -> Self {
        Self::Stopped
    }
}

/// The work that one thread has done, and may still do.
pub(crate) struct Effort<'a> {
    budget: &'a Budget,
    /// Set when another thread has finished the same job.
    pub done: Option<&'a AtomicBool>,
    pub spent: u64,
    pub limit: u64,
    next_poll: u64,
}

impl<'a> Effort<'a> {
    /// Ends after `limit` units, or with the budget.
    pub fn new(budget: &'a Budget, limit: u64) -> Self {
        Self { budget, done: None, spent: 0, limit, next_poll: 0 }
    }

    /// Has no limit of its own, and finishes a small job even if the budget has ended.
    pub fn patient(budget: &'a Budget) -> Self {
        Self { next_poll: 4 * POLL, ..Self::new(budget, u64::MAX) }
    }

    /// Allows `more` units from now on.
    pub fn allow(&mut self, more: u64) {
        self.limit = self.spent.saturating_add(more);
        self.next_poll = self.next_poll.min(self.limit);
    }

    #[inline(always)]
    pub fn spend(&mut self, work: u64) -> Result<(), Halt> {
        self.spent += work;
        if self.spent < self.next_poll { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Halt> {
        if self.budget.exhausted() {
            return Err(Halt::Budget);
        }
        if self.spent >= self.limit || self.done.is_some_and(|done| done.load(Relaxed)) {
            return Err(Halt::Tired);
        }
        self.next_poll = self.limit.min(self.spent + self.spent.min(POLL));
        Ok(())
    }
}
