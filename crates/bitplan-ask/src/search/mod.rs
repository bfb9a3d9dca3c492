//! Branch and bound over sets of rows, for either objective.
//!
//! A search is exact when its *leeway* is [`EXACT`]. With less, taking a set's `k`th best split uses up
//! `k` of the leeway for everything below it: plans that it finds are real, but its failures prove
//! nothing. Leeway 0 is the greedy plan.

mod average;
mod claims;
mod cover;
mod depths;
mod effort;
mod endgame;
mod floors;
mod memo;
mod queue;
mod shortlist;
mod sieve;
mod worst;

pub(crate) use average::{Average, Task};
pub(crate) use claims::Claims;
pub(crate) use depths::huffman;
pub(crate) use effort::{Effort, Halt};
use memo::Key;
pub(crate) use memo::Memo;
use queue::Queue;
pub(crate) use worst::{Scratch, Worst, likely_depth};

use crate::matrix::bits::members;
use crate::matrix::{Matrix, Tally};

/// The leeway of an exact search.
pub(crate) const EXACT: u32 = u32::MAX;

/// A search recurses at most this deep, which the smallest usual stack holds with room to spare.
const MOST_PLIES: usize = 600;

/// Threads share out the splits of sets this near to the start.
const SHARED_PLIES: usize = 6;

/// What the threads of one search have in common.
#[derive(Clone, Copy)]
pub(crate) struct Shared<'a> {
    pub matrix: &'a Matrix,
    pub memo: &'a Memo<'a>,
    pub claims: Option<&'a Claims>,
    /// A set's worst case goes into the memo if it took this much work.
    pub worth_keeping: u64,
    /// Whether the search is long enough for the cover bound to keep its own progress in the memo.
    pub long: bool,
}

impl<'a> Shared<'a> {
    /// For a short search on one thread.
    pub fn alone(matrix: &'a Matrix, memo: &'a Memo, worth_keeping: u64) -> Self {
        Self { matrix, memo, claims: None, worth_keeping, long: false }
    }

    fn claims_at(&self, ply: usize, key: &Key) -> Option<(&'a Claims, u64)> {
        self.claims.filter(|_| ply <= SHARED_PLIES).map(|claims| (claims, key.hash))
    }
}

/// A plan's value, and how it starts. With no split, the rows need none or any askable one will do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Found {
    pub value: f64,
    pub split: Option<usize>,
}

impl Found {
    const END: Self = Self { value: 0.0, split: None };

    /// No plan, but a value that none is under.
    fn bound(value: f64) -> Self {
        Self { value, split: None }
    }
}

/// Working space for each ply of a recursion, so that a step allocates nothing.
#[derive(Default)]
struct Stack<T> {
    spare: Vec<Box<T>>,
    ply: usize,
}

impl<T: Default> Stack<T> {
    #[inline(always)]
    fn enter(&mut self) -> Result<Box<T>, Halt> {
        if self.ply == MOST_PLIES {
            return Err(Halt::TooDeep);
        }
        self.ply += 1;
        Ok(self.spare.pop().unwrap_or_default())
    }

    #[inline(always)]
    fn leave(&mut self, frame: Box<T>) {
        self.ply -= 1;
        self.spare.push(frame);
    }
}

/// What is left of a leeway after taking the split of this rank.
fn leeway_after(leeway: u32, rank: u32) -> u32 {
    if leeway == EXACT { EXACT } else { leeway - rank }
}

/// The askable split that looks best for the rows that were counted.
pub(crate) fn greedy_split(matrix: &Matrix, tally: &Tally) -> Option<usize> {
    members(&tally.askable).min_by_key(|&split| score(matrix, tally, split).to_bits())
}

/// Lower is better: what a split leaves to do or, where costs differ, the price of its progress.
#[inline(always)]
fn score(matrix: &Matrix, tally: &Tally, split: usize) -> f32 {
    if matrix.prices.are_equal() {
        return tally.score[split];
    }
    price_of_progress(matrix, split, (tally.unsplit + 1.0) / (tally.score[split] + 1.0))
}

/// For a split that makes what is left to do so many times smaller. A free one is still ranked by that.
#[inline(always)]
fn price_of_progress(matrix: &Matrix, split: usize, factor: f32) -> f32 {
    (matrix.prices.cost[split] as f32 + f32::EPSILON) / factor.ln().max(f32::EPSILON)
}

/// The most ends that a plan of this depth has for the rows that were counted.
#[inline(always)]
fn most_ends(matrix: &Matrix, tally: &Tally, depth: u32) -> u32 {
    let ends = matrix.prices.ends(depth);
    if tally.widest == 2 {
        ends.min(1 << depth.min(31))
    } else {
        ends.min(tally.widest.saturating_pow(depth))
    }
}

/// The most labels that a lead may have, if the rows that were counted are to end within `depth`.
#[inline(always)]
fn most_labels(matrix: &Matrix, tally: &Tally, depth: u32) -> u32 {
    most_ends(matrix, tally, depth - 1).saturating_add(tally.loose)
}
