//! How threads share out one search.
//!
//! All run the same search. One that finds a branch claimed by another puts it off, and by the time it
//! comes back the memo has the answer, or there is work to share further down. Claims only steer the
//! order of the work, so nothing that is true depends on them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Claims that fall in one slot are simply not recorded, so this need only be well above their number.
const SLOTS: usize = 1 << 12;

/// The branches that some thread is working on, by their hashes.
pub(crate) struct Claims(Vec<AtomicU64>);

/// Leave to work on a branch, given up when it is dropped.
#[derive(Default)]
pub(super) struct Claim<'a>(Option<&'a AtomicU64>);

impl Claims {
    pub fn new() -> Self {
        Self((0..SLOTS).map(|_| AtomicU64::new(0)).collect())
    }

    /// `None` if another thread has the branch.
    pub(super) fn claim(&self, branch: u64) -> Option<Claim<'_>> {
        let (mark, slot) = (branch | 1 << 63, &self.0[branch as usize % SLOTS]);
        match slot.compare_exchange(0, mark, Relaxed, Relaxed) {
            Ok(_) => Some(Claim(Some(slot))),
            Err(other) => (other != mark).then(Claim::default),
        }
    }
}

impl Drop for Claim<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.inspect(|slot| slot.store(0, Relaxed));
    }
}
