//! Branch and bound over sets of rows, for either objective.
//!
//! A search is exact when its *leeway* is [`EXACT`]. With less, taking a set's `k`th best split uses up
//! `k` of the leeway for everything below it: plans that it finds are real, but its failures prove
//! nothing. Leeway 0 is the greedy plan.

mod average;
mod cover;
mod effort;
mod endgame;
mod floors;
mod memo;
mod queue;
mod worst;

pub(crate) use average::{Average, Task};
use cover::Cover;
pub(crate) use effort::{Effort, Halt};
pub(crate) use floors::huffman;
use memo::Key;
pub(crate) use memo::Memo;
pub(crate) use queue::Claims;
use queue::Queue;
pub(crate) use worst::{Worst, greedy_split};

use crate::matrix::{Matrix, Rows, Tally};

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
    /// A set goes into the memo if it took this much work.
    pub worth_keeping: u64,
}

impl<'a> Shared<'a> {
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
}

/// Working space for each ply of a recursion, so that a step allocates nothing.
struct Stack<T> {
    spare: Vec<Box<T>>,
    ply: usize,
}

impl<T: Default> Stack<T> {
    fn new() -> Self {
        Self { spare: Vec::new(), ply: 0 }
    }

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

/// Starts the key of a set. A set is all that its leads have in common, so the leads that hold it name
/// it as well as its rows do: whichever is shorter serves.
#[inline(always)]
fn start_key(key: &mut Key, matrix: &Matrix, rows: &Rows, tally: &Tally, questions: u32, leeway: u32) {
    key.words.clear();
    if tally.closure.len() <= matrix.words() {
        key.words.extend_from_slice(&tally.closure);
    } else {
        key.words.resize(matrix.words(), 0);
        rows.words().iter().for_each(|word| key.words[word.at] = word.bits);
    }
    // Every question rules out a row, so a longer cap is no cap.
    key.words.push(u64::from(questions.min(tally.rows)) << 32 | u64::from(leeway));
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
