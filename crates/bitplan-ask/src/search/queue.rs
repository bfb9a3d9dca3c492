//! The order in which a set's splits are tried, and how threads share them out.
//!
//! All threads run the same search. One that finds a split claimed by another puts it off, and by the
//! time it comes back the memo has the answer, or there is work to share further down.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Claims that fall in one slot are simply not made, so this need only be well above their number.
const SLOTS: usize = 1 << 12;

/// Often only the first few splits are tried, so these are picked out before the rest are sorted.
const PICKED_UNSORTED: u32 = 4;

/// Which splits of which sets some thread is working on. It only steers the order of the work.
pub(crate) struct Claims(Vec<AtomicU64>);

impl Claims {
    pub fn new() -> Self {
        Self((0..SLOTS).map(|_| AtomicU64::new(0)).collect())
    }
}

/// A split to try.
pub(super) struct Turn<'a> {
    pub split: usize,

    /// How many splits came before it.
    pub rank: u32,
    claim: Option<&'a AtomicU64>,
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.claim.inspect(|slot| slot.store(0, Relaxed));
    }
}

/// Splits, lowest score first.
#[derive(Debug, Default)]
pub(super) struct Queue {
    /// Score and split, packed so that they sort as integers.
    waiting: Vec<u64>,
    taken: u32,
    /// Whether `waiting` is sorted, with the best at its end.
    sorted: bool,
    put_off: Vec<(u64, u32)>,
}

impl Queue {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.waiting.clear();
        self.put_off.clear();
        (self.taken, self.sorted) = (0, false);
    }

    /// The score must not be negative.
    #[inline(always)]
    pub fn push(&mut self, split: usize, score: f32) {
        self.waiting.push(u64::from(score.to_bits()) << 32 | split as u64);
    }

    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    /// Moves a split to the front, if it is waiting.
    pub fn favour(&mut self, split: usize) {
        if let Some(entry) = self.waiting.iter_mut().find(|entry| **entry as u32 as usize == split) {
            (*entry, self.sorted) = (split as u64, false);
        }
    }

    /// The next split that is `wanted` and whose rank is within `leeway`. `claims` come with the hash of the set.
    #[inline(always)]
    pub fn next<'a>(
        &mut self,
        leeway: u32,
        claims: Option<(&'a Claims, u64)>,
        wanted: impl Fn(usize) -> bool,
    ) -> Option<Turn<'a>> {
        let turn = |entry: u64, rank, claim| Turn { split: entry as u32 as usize, rank, claim };
        while self.taken <= leeway
            && let Some(entry) = self.pop(&wanted)
        {
            let rank = self.taken;
            self.taken += 1;
            let Some((claims, set)) = claims else { return Some(turn(entry, rank, None)) };
            let mark = set.wrapping_add(u64::from(entry as u32)) | 1 << 63;
            let slot = &claims.0[mark as usize % SLOTS];
            match slot.compare_exchange(0, mark, Relaxed, Relaxed) {
                Err(other) if other == mark => self.put_off.push((entry, rank)),
                claimed => return Some(turn(entry, rank, claimed.ok().map(|_| slot))),
            }
        }
        self.put_off.retain(|&(entry, _)| wanted(entry as u32 as usize));
        (!self.put_off.is_empty())
            .then(|| self.put_off.remove(0))
            .map(|(entry, rank)| turn(entry, rank, None))
    }

    /// Drops the waiting splits, but not those that were put off.
    pub fn close(&mut self) {
        self.waiting.clear();
    }

    #[inline(always)]
    fn pop(&mut self, wanted: impl Fn(usize) -> bool) -> Option<u64> {
        loop {
            let entry = if self.sorted {
                self.waiting.pop()?
            } else if self.taken < PICKED_UNSORTED {
                let best = *self.waiting.iter().min()?;
                self.waiting.swap_remove(self.waiting.iter().position(|&entry| entry == best)?)
            } else {
                self.waiting.retain(|&entry| wanted(entry as u32 as usize));
                self.waiting.sort_unstable_by(|a, b| b.cmp(a));
                self.sorted = true;
                continue;
            };
            if wanted(entry as u32 as usize) {
                return Some(entry);
            }
            self.waiting.retain(|&entry| wanted(entry as u32 as usize));
        }
    }
}
