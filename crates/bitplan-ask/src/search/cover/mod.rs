//! The cover bound. Fix one lead of every split: any plan has a path, its *spine*, that takes only
//! those. By its end the spine has ruled out all but some rows with no rivals among them, so its splits
//! are a set cover. They must also have an order in which the rows that each one rules out are few
//! enough for the room that is then left. If no set of splits does both, no plan exists.
//!
//! Any fixed leads give a true bound. This file chooses them, and when the bound is worth its work.

mod choose;
mod order;

use choose::Chooser;

use super::{Effort, Halt, Key, Shared, most_ends};
use crate::matrix::bits::{members, unite};
use crate::matrix::{Matrix, Room, Rows, Tally};

/// Shallower searches are quicker than the bound.
const LEAST_DEPTH: u32 = 4;

/// At each depth, the bound is dropped once it has missed this many times more than its hits make up
/// for, and is then tried only once in so many times.
const PATIENCE: i32 = 32;
const MISSES_PER_HIT: i32 = 8;

/// With room for this many ends per row, the bound may take half of a search's work. With less it gets
/// far less, for then the search itself refutes sooner.
const EVEN_SPARE: f64 = 10.0;

/// With room for fewer ends per row than this, the bound waits `RELUCTANCE` times as long.
const LEAST_SPARE: u32 = 3;
const RELUCTANCE: u64 = 3;

/// About what the bound costs when it is quick.
const WORK_PER_ROW: u64 = 40;

/// A set of rows that has been counted, and the room that its plan has.
#[derive(Clone, Copy)]
pub(super) struct Case<'a> {
    pub matrix: &'a Matrix,
    pub rows: &'a Rows,
    pub tally: &'a Tally,
    pub room: Room,
    /// Where a long attempt may keep its progress and share its work, under the set's key.
    pub shared: Option<(Shared<'a>, &'a Key)>,
}

/// The work to spend on the set's splits before trying the bound. That is none if mutual rivals would
/// still be several after `depth` splits like the most even one.
#[inline(always)]
pub(super) fn wait(matrix: &Matrix, tally: &Tally, depth: u32) -> u64 {
    let work = WORK_PER_ROW * u64::from(tally.rows);
    if depth < LEAST_DEPTH {
        u64::MAX
    } else if tally.labels == tally.rows && f64::from(tally.rows) * tally.shrink().powi(depth as i32) > 2.0 {
        0
    } else if most_ends(matrix, tally, depth) / LEAST_SPARE < tally.rows {
        RELUCTANCE * work
    } else {
        work
    }
}

pub(super) enum Spine {
    Impossible,
    /// A spine that passes both tests starts with this split.
    Starts(usize),
    Unknown,
}

#[derive(Default)]
pub(super) struct Cover {
    chooser: Chooser,
    fixed: Vec<u64>,
    /// The fixed leads of the latest impossible spine, and the leads that led to its set.
    refuter: Vec<u64>,
    /// By depth, the misses that hits have not made up for.
    misses: Vec<i32>,
    /// The work of all calls so far.
    spent: u64,
}

impl Cover {
    /// Forgets how the bound has fared.
    pub fn reset(&mut self) {
        self.misses.clear();
        self.spent = 0;
    }

    /// To be called on coming to a set, so that only the sets below it suggest leads.
    pub fn forget_refuter(&mut self) {
        self.refuter.clear();
    }

    pub fn has_refuter(&self) -> bool {
        !self.refuter.is_empty()
    }

    /// Fixes the leads that refuted a set below, for they often refute this one too, and otherwise the
    /// hardest. The hardest alone are tried only when the bound is `due`.
    pub fn spine(&mut self, case: Case, due: bool, effort: &mut Effort) -> Result<Spine, Halt> {
        let (start, depth) = (effort.spent, case.matrix.prices.depth(case.room));
        let spare =
            f64::from(most_ends(case.matrix, case.tally, depth)) / f64::from(case.tally.rows) / EVEN_SPARE;
        let share = (effort.limit as f64 / (1.0 + 1.0 / (spare * spare))) as u64;
        if self.spent >= share {
            self.refuter.clear();
            return Ok(Spine::Unknown);
        }
        self.fix_hardest(case);
        if !(self.follow_refuter(case) || due) || !self.pays(depth) {
            return Ok(Spine::Unknown);
        }
        let spine =
            self.chooser.spine(case, &self.fixed, effort, start.saturating_add(share - self.spent))?;
        self.spent += effort.spent - start;
        if let Spine::Impossible = spine {
            self.refuter.clone_from(&self.fixed);
            unite(&mut self.refuter, &case.tally.closure);
            self.misses[depth as usize] =
                (self.misses[depth as usize] - MISSES_PER_HIT).max(-PATIENCE * PATIENCE);
        }
        Ok(spine)
    }

    /// Counts a miss in advance, and says whether the bound has been hitting often enough at this depth.
    fn pays(&mut self, depth: u32) -> bool {
        self.misses.resize(self.misses.len().max(depth as usize + 1), 0);
        let misses = &mut self.misses[depth as usize];
        *misses = if *misses < 2 * PATIENCE { *misses + 1 } else { PATIENCE };
        *misses <= PATIENCE
    }

    fn fix_hardest(&mut self, Case { matrix, tally, .. }: Case) {
        self.fixed.clear();
        self.fixed.resize(matrix.layout.planes, 0);
        for split in members(&tally.live) {
            let hardness = |&plane: &usize| {
                let (rows, pairs) = tally.lead(matrix, split, plane);
                u64::from(pairs.to_bits()) << 32 | u64::from(rows)
            };
            if let Some(plane) = matrix.layout.planes_of(split).max_by_key(hardness) {
                self.fixed[plane] |= 1 << (split % 64);
            }
        }
    }

    /// Returns whether any of the fixed leads changed.
    fn follow_refuter(&mut self, Case { matrix, tally, .. }: Case) -> bool {
        if self.refuter.is_empty() {
            return false;
        }
        let mut changed = 0;
        for (group, &live) in matrix.layout.groups.iter().zip(&tally.live) {
            let mut unnamed = live;
            for plane in group.planes.clone() {
                self.refuter[plane] &= unnamed;
                unnamed &= !self.refuter[plane];
            }
            for plane in group.planes.clone() {
                changed |= self.refuter[plane] & !self.fixed[plane];
                self.fixed[plane] = self.fixed[plane] & unnamed | self.refuter[plane];
            }
        }
        self.refuter.clear();
        changed != 0
    }
}
