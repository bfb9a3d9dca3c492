//! The order in which a set's splits are tried, and how threads share them out.
//!
//! All threads run the same search. One that finds a split claimed by another puts it off, and by the
//! time it comes back the memo has the answer, or there is work to share further down.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Claims that fall in one slot are simply not made, so this need only be well above their number.
const SLOTS: usize = 1 << 12;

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
    /// No plan that starts with it is worth less.
    pub floor: f64,
    /// How many splits came before it.
    pub rank: u32,
    claim: Option<&'a AtomicU64>,
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.claim.inspect(|slot| slot.store(0, Relaxed));
    }
}

/// Splits by their floor, then by their score.
#[derive(Debug, Default)]
pub(super) struct Queue {
    /// Floor, score and split, packed so that they sort as integers. The best is taken from the end.
    waiting: Vec<u128>,
    taken: u32,
    /// Whether `waiting` is sorted. Often the first split is the only one tried.
    sorted: bool,
    put_off: Vec<(u128, u32)>,
}

impl Queue {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.waiting.clear();
        self.put_off.clear();
        (self.taken, self.sorted) = (0, false);
    }

    /// Neither `floor` nor `score` may be negative.
    #[inline(always)]
    pub fn push(&mut self, split: usize, floor: f64, score: f32) {
        self.waiting
            .push(u128::from(floor.to_bits()) << 64 | u128::from(score.to_bits()) << 32 | split as u128);
    }

    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    /// Moves a split to the front, if it is waiting.
    pub fn favour(&mut self, split: usize) {
        if let Some(entry) = self.waiting.iter_mut().find(|entry| **entry as u32 as usize == split) {
            (*entry, self.sorted) = (split as u128, false);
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
        let turn = |entry: u128, rank, claim| Turn {
            split: entry as u32 as usize,
            floor: f64::from_bits((entry >> 64) as u64),
            rank,
            claim,
        };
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
    fn pop(&mut self, wanted: impl Fn(usize) -> bool) -> Option<u128> {
        if self.taken == 0 {
            let best = *self.waiting.iter().min()?;
            let at = self.waiting.iter().position(|&entry| entry == best)?;
            return Some(self.waiting.swap_remove(at));
        }
        if !self.sorted {
            self.waiting.retain(|&entry| wanted(entry as u32 as usize));
            self.waiting.sort_unstable_by(|a, b| b.cmp(a));
            self.sorted = true;
        }
        std::iter::from_fn(|| self.waiting.pop()).find(|&entry| wanted(entry as u32 as usize))
    }
}
