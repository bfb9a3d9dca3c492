//! Jobs go to other threads only if they are worth the wait, so a small problem starts none.

use bitplan_core::Budget;

/// Less work than this is done before a thread could start.
const WORTH_THREADS: u64 = 3_000_000;

pub(crate) fn is_worth_threads(work: u64) -> bool {
    work >= WORTH_THREADS
}

/// Maps `items` in order, on all threads if they are `work` enough in all.
pub(crate) fn share_out<T: Send, R: Send>(
    budget: &Budget,
    work: u64,
    items: Vec<T>,
    job: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    if is_worth_threads(work) { budget.map(items, job) } else { items.into_iter().map(job).collect() }
}

/// Does two jobs, at the same time if they are `work` enough and there are threads for it.
pub(crate) fn both<A: Send, B: Send>(
    budget: &Budget,
    work: u64,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_worth_threads(work) { budget.join(a, b) } else { (a(), b()) }
}
