//! The order in which a set's splits are tried.

use super::claims::{Claim, Claims};

/// Often only the first few splits are tried, so these are picked out before the rest are sorted.
const PICKED_UNSORTED: u32 = 4;

/// A split to try.
pub(super) struct Turn<'a> {
    pub split: usize,
    /// How many splits came before it.
    pub rank: u32,
    _claim: Claim<'a>,
}

/// Splits, lowest score first.
#[derive(Debug, Default)]
pub(super) struct Queue {
    /// Score and split, packed so that they sort as integers.
    waiting: Vec<u64>,
    /// Whether `waiting` is sorted, with the best at its end.
    sorted: bool,
    taken: u32,
    /// The splits that other threads had claimed, with their ranks.
    put_off: Vec<(usize, u32)>,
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

    /// The splits that are waiting, not counting those put off.
    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// Moves a split to the front, if it is waiting.
    pub fn favour(&mut self, split: usize) {
        if let Some(entry) = self.waiting.iter_mut().find(|entry| split_of(**entry) == split) {
            (*entry, self.sorted) = (split as u64, false);
        }
    }

    /// Drops the waiting splits, but not those that were put off.
    pub fn close(&mut self) {
        self.waiting.clear();
    }

    /// The next split that is `wanted` and whose rank is within `leeway`. `claims` come with the set's hash.
    #[inline(always)]
    pub fn next<'a>(
        &mut self,
        leeway: u32,
        claims: Option<(&'a Claims, u64)>,
        wanted: impl Fn(usize) -> bool,
    ) -> Option<Turn<'a>> {
        while self.taken <= leeway
            && let Some(split) = self.pop()
        {
            if !wanted(split) {
                self.waiting.retain(|&entry| wanted(split_of(entry)));
                continue;
            }
            let rank = self.taken;
            self.taken += 1;
            match claims
                .map_or(Some(Claim::default()), |(claims, set)| claims.claim(set.wrapping_add(split as u64)))
            {
                Some(claim) => return Some(Turn { split, rank, _claim: claim }),
                None => self.put_off.push((split, rank)),
            }
        }
        self.put_off.retain(|&(split, _)| wanted(split));
        let (split, rank) = (!self.put_off.is_empty()).then(|| self.put_off.remove(0))?;
        Some(Turn { split, rank, _claim: Claim::default() })
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<usize> {
        if self.taken < PICKED_UNSORTED {
            let best = *self.waiting.iter().min()?;
            return Some(split_of(
                self.waiting.swap_remove(self.waiting.iter().position(|&entry| entry == best)?),
            ));
        }
        if !std::mem::replace(&mut self.sorted, true) {
            self.waiting.sort_unstable_by(|a, b| b.cmp(a));
        }
        self.waiting.pop().map(split_of)
    }
}

fn split_of(entry: u64) -> usize {
    entry as u32 as usize
}
