//! What a solver may spend, and how it is told to stop.
//!
//! Once [`Budget::exhausted`] has said yes it keeps saying yes, so a solver can unwind at leisure.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Outcome, Shortage, machine};

/// Any machine can spare this many bytes, so smaller needs are granted without asking it.
const SMALL_MEMORY: u64 = 32 << 20;

/// A job may end half a second late. Part of that is for finishing what would otherwise be lost.
const OVERTIME: Duration = Duration::from_millis(250);

/// A switch that stops a solver from another thread.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<OnceLock<Instant>>);

impl Stop {
    /// Asks the solver to return the best result so far. Returns whether it had been asked before.
    pub fn request(&self) -> bool {
        self.0.set(Instant::now()).is_err()
    }

    /// Whether [`request`](Self::request) has been called.
    pub fn requested(&self) -> bool {
        self.0.get().is_some()
    }
}

/// The time, memory and threads that a solver may use. Clones share one clock and one [`Stop`].
///
/// The default has no time limit, all cores, and half of the memory that the process may use.
///
/// ```
/// use std::time::Duration;
/// use bitplan_core::Budget;
///
/// let budget = Budget::default().with_time(Duration::from_secs(5)).with_threads(1);
/// assert!(!budget.exhausted());
/// budget.stop().request();
/// assert!(budget.exhausted());
/// ```
#[derive(Clone, Default)]
pub struct Budget {
    deadline: Option<Instant>,
    /// How long after its deadline, or a stop, the budget ends.
    overtime: Duration,
    polls_left: Option<Arc<AtomicU64>>,
    memory: Option<u64>,
    held: u64,
    threads: Option<usize>,
    seed: u64,
    stop: Stop,
    progress: Option<Arc<dyn Fn(Outcome) + Send + Sync>>,
    pool: Arc<OnceLock<ThreadPool>>,
}

impl Budget {
    /// Ends `time` from now, unless the budget ends sooner already.
    pub fn with_time(mut self, time: Duration) -> Self {
        self.deadline = self.deadline.into_iter().chain(Instant::now().checked_add(time)).min();
        self
    }

    /// Ends after `polls` calls of [`exhausted`](Self::exhausted): a stop that repeats, for tests.
    pub fn with_polls(mut self, polls: u64) -> Self {
        self.polls_left = Some(Arc::new(AtomicU64::new(polls)));
        self
    }

    /// Allows the solver this many bytes.
    pub fn with_memory(mut self, bytes: u64) -> Self {
        (self.memory, self.held) = (Some(bytes), 0);
        self
    }

    /// Allows the solver this many threads, and at least one.
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads.max(1));
        self.pool = Arc::default();
        self
    }

    /// Seeds the solver's random choices.
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Calls `progress`, from any thread, when the value or the bound has improved.
    pub fn with_progress(mut self, progress: impl Fn(Outcome) + Send + Sync + 'static) -> Self {
        self.progress = Some(Arc::new(progress));
        self
    }

    /// The same budget with no progress calls, for a sub-problem whose figures are not the user's.
    pub fn quiet(&self) -> Self {
        Self { progress: None, ..self.clone() }
    }

    /// What is left for an inner step while the caller holds `bytes` more.
    pub fn holding(&self, bytes: u64) -> Self {
        Self { held: self.held.saturating_add(bytes), ..self.clone() }
    }

    /// The same budget, ending so much sooner.
    pub fn sooner(&self, time: Duration) -> Self {
        let deadline = self.deadline.map(|deadline| deadline.checked_sub(time).unwrap_or_else(Instant::now));
        Self { deadline, ..self.clone() }
    }

    /// The same budget, ending a moment later: for a step without which the work so far would be lost.
    pub fn overtime(&self) -> Self {
        Self { overtime: OVERTIME, polls_left: None, ..self.clone() }
    }

    /// The budget of one of the jobs of a [`map`](Self::map): one thread, and its share of the memory.
    pub fn per_thread(&self) -> Self {
        self.clone().with_threads(1).with_memory(self.memory() / self.threads() as u64)
    }

    /// Whether the solver should return now. It reads the clock: poll every millisecond or so.
    pub fn exhausted(&self) -> bool {
        let spend = |left: &Arc<AtomicU64>| left.fetch_update(Relaxed, Relaxed, |n| n.checked_sub(1));
        let is_past = |end: &Instant| Instant::now().checked_duration_since(*end) >= Some(self.overtime);
        self.stop.0.get().is_some_and(is_past)
            || self.polls_left.as_ref().is_some_and(|left| spend(left).is_err())
            || self.deadline.as_ref().is_some_and(is_past)
    }

    /// The time that is left, if there is a limit.
    pub fn remaining(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// The bytes that the solver may still use. Prefer [`affords`](Self::affords) on the path of a small
    /// problem: the default has to be asked of the system.
    pub fn memory(&self) -> u64 {
        self.memory_limit().saturating_sub(self.held)
    }

    /// The bytes that may be used in all, those that are [held](Self::holding) included.
    pub fn memory_limit(&self) -> u64 {
        self.memory.unwrap_or_else(|| *machine::MEMORY)
    }

    /// Whether there is room for so many bytes beside those that are held.
    pub fn affords(&self, bytes: u64) -> bool {
        self.require(bytes).is_ok()
    }

    /// The same, for bytes without which the job cannot be done.
    pub fn require(&self, bytes: u64) -> Result<(), Shortage> {
        let needed = self.held.saturating_add(bytes);
        if (self.memory.is_none() && needed <= SMALL_MEMORY) || needed <= self.memory_limit() {
            return Ok(());
        }
        Err(Shortage { needed, limit: self.memory_limit() })
    }

    /// The threads that the solver may use.
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(|| *machine::CORES)
    }

    /// The seed for random choices.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The switch that ends this budget.
    pub fn stop(&self) -> &Stop {
        &self.stop
    }

    /// Tells the caller of a better value or bound.
    pub fn report(&self, outcome: Outcome) {
        if let Some(progress) = &self.progress {
            progress(outcome);
        }
    }

    /// Applies `job` to every item on the budget's threads, and returns the results in order.
    /// With one thread or one item it runs on the calling thread and starts no other.
    pub fn map<T: Send, R: Send>(&self, items: Vec<T>, job: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
        if items.len() < 2 || self.threads() == 1 {
            return items.into_iter().map(job).collect();
        }
        self.pool().install(|| items.into_par_iter().with_max_len(1).map(job).collect())
    }

    /// Does two jobs, at the same time if the budget has more than one thread.
    pub fn join<A: Send, B: Send>(
        &self,
        a: impl FnOnce() -> A + Send,
        b: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        if self.threads() == 1 { (a(), b()) } else { self.pool().join(a, b) }
    }

    fn pool(&self) -> &ThreadPool {
        let start = || ThreadPoolBuilder::new().num_threads(self.threads()).build();
        self.pool.get_or_init(|| start().expect("the system lets us start threads"))
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("remaining", &self.remaining())
            .field("memory", &self.memory)
            .field("threads", &self.threads)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clones_share_their_polls_and_stay_exhausted() {
        let budget = Budget::default().with_polls(2);
        let answers =
            [budget.exhausted(), budget.clone().exhausted(), budget.exhausted(), budget.exhausted()];
        assert_eq!(answers, [false, false, true, true]);
    }

    #[test]
    fn a_time_limit_can_only_shrink() {
        assert!(Budget::default().with_time(Duration::ZERO).with_time(Duration::MAX).exhausted());
    }

    #[test]
    fn overtime_outlasts_a_stop_for_a_moment() {
        let budget = Budget::default();
        budget.stop().request();
        let start = *budget.stop().0.get().unwrap();
        while !budget.overtime().exhausted() {
            std::thread::sleep(OVERTIME / 10);
        }
        assert!(budget.stop().requested() && start.elapsed() >= OVERTIME);
    }

    #[test]
    fn what_is_held_counts_against_the_limit() {
        let budget = Budget::default().with_memory(100).with_threads(2).holding(30).holding(10);
        assert_eq!(budget.require(61), Err(Shortage { needed: 101, limit: 100 }));
        assert_eq!((budget.memory(), budget.per_thread().memory()), (60, 30));
    }

    #[test]
    fn map_keeps_the_order_on_any_number_of_threads() {
        for threads in [1, 3] {
            let doubled = Budget::default().with_threads(threads).map((0..100).collect(), |n| 2 * n);
            assert_eq!(doubled, (0..200).step_by(2).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_given_memory_limit_holds_for_small_needs_too() {
        assert!(!Budget::default().with_memory(100).affords(101));
        assert!(Budget::default().affords(2 * SMALL_MEMORY));
    }
}
