//! Effort is counted in work done, never read from a clock, so a run repeats exactly. A unit of work
//! is about a nanosecond.

use std::time::Duration;

use bitplan_core::Budget;

/// The work between two looks at the budget. Tests look often, to stop in every place.
const POLL: u64 = if cfg!(test) { 1_000 } else { 500_000 };

/// One job's memory below which nobody is asked: the question would cost more than the job.
const SMALL_JOB: u64 = 1 << 20;

/// What a unit takes until its layout has been collected, checked and handed over.
const UNIT_TIME: Duration = Duration::from_nanos(60);
const UNIT_BYTES: u64 = 16;

/// The work that a job may still do.
pub(crate) struct Effort<'a> {
    pub budget: &'a Budget,
    left: u64,
    unpolled: u64,
}

impl<'a> Effort<'a> {
    pub fn new(budget: &'a Budget, work: u64) -> Self {
        Self { budget, left: work, unpolled: 0 }
    }

    /// For a job that only the budget may end.
    pub fn unlimited(budget: &'a Budget) -> Self {
        Self::new(budget, u64::MAX)
    }

    pub fn left(&self) -> u64 {
        self.left
    }

    /// Books some work. `None`, from then on, when the effort or the budget is used up.
    #[inline]
    pub fn spend(&mut self, work: usize) -> Option<()> {
        self.left = self.left.saturating_sub(work as u64);
        self.unpolled += work as u64;
        if self.unpolled >= POLL {
            self.unpolled = 0;
            if self.budget.exhausted() {
                self.left = 0;
            }
        }
        (self.left > 0).then_some(())
    }

    /// Whether one job may hold this many bytes. Half of the memory is for the jobs that run at
    /// once, and half for what outlasts them.
    pub fn affords(&self, bytes: usize) -> bool {
        bytes as u64 <= SMALL_JOB || self.budget.affords(2 * bytes as u64 * self.budget.threads() as u64)
    }
}

/// What is left of a budget beside a layout of so many units.
pub(crate) fn beside_units(budget: &Budget, units: usize) -> Budget {
    budget.sooner(UNIT_TIME * units as u32).holding(UNIT_BYTES * units as u64)
}

/// Whether a budget has no time left, or no memory.
pub(crate) fn is_spent(budget: &Budget) -> bool {
    budget.exhausted() || !budget.affords(0)
}
