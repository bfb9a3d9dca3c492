//! Some sites of a grid as a dense rectangle, cut into strips for the kernel.

use bitplan_core::Budget;
use fastrand::Rng;

use super::kernel::{self, Solved};
use super::lane::{BLOCK, Lane};
use super::table::MOST_PATTERNS;
use super::view::View;
use crate::effort::Effort;
use crate::ground::Ground;
use crate::threads::share_out;

/// A rule with more offsets, or sites that fill less of their rectangle, are left to other methods.
const MOST_OFFSETS: i64 = 200;
const MOST_CELLS_PER_SITE: usize = 8;

/// The heaviest site's worth, which leaves room above it for noise.
const TOP: i64 = (i16::MOST_WORTH - NOISE) as i64;
const NOISE: i16 = 40;

/// Strips are widened only while the work pays for this many passes over them.
const WANTED_PASSES: u64 = 45;

const MOST_BLOCKS: usize = MOST_PATTERNS / BLOCK;

pub(crate) struct Board {
    /// Each site's place in `worth`.
    cells: Vec<u32>,
    /// Each cell's weight times `scale`, rounded up.
    pub(super) worth: Vec<i16>,
    /// A numerator and a denominator.
    scale: [i64; 2],
    /// The ways in which strips can lie, the one with the longer strips first.
    pub(super) views: Vec<View>,
}

impl Board {
    /// The board of `sites` of the ground, which ascend, if the kernel can sweep them.
    pub fn new(ground: &Ground, sites: &[u32], weights: &[i64]) -> Option<Self> {
        let (width, stencil) = ground.stencil()?;
        if stencil.iter().map(|span| span.last + 1 - span.first).sum::<i64>() > MOST_OFFSETS {
            return None;
        }
        let places: Vec<_> = sites.iter().map(|site| [site / width as u32, site % width as u32]).collect();
        let (top, left) = (places.first()?[0], places.iter().map(|place| place[1]).min()?);
        let (rows, cols) =
            (places.last()?[0] + 1 - top, places.iter().map(|place| place[1]).max()? + 1 - left);
        let offsets =
            stencil.iter().flat_map(|span| (span.first..=span.last).map(|col| [span.row as i32, col as i32]));
        let offsets = offsets.filter(|&[row, col]| {
            [row, col] != [0, 0] && row.unsigned_abs() < rows && col.unsigned_abs() < cols
        });
        let (rows, cols) = (rows as usize, cols as usize);
        let upright = View::new([rows, cols], [cols, 1], offsets.clone().collect());
        let lying = View::new([cols, rows], [1, cols], offsets.map(|[row, col]| [col, row]).collect());
        let views: Vec<_> =
            if rows >= cols { [upright, lying] } else { [lying, upright] }.into_iter().flatten().collect();
        if views.is_empty() || rows * cols > MOST_CELLS_PER_SITE * sites.len() {
            return None;
        }

        let cells: Vec<_> = places.iter().map(|[row, col]| (row - top) * cols as u32 + col - left).collect();
        let heaviest = *weights.iter().max()?;
        let scale = if heaviest <= TOP { [TOP / heaviest, 1] } else { [TOP, heaviest] };
        let mut worth = vec![0; rows * cols];
        for (&cell, weight) in cells.iter().zip(weights) {
            let scaled = (weight * scale[0]) as u64;
            worth[cell as usize] =
                if scale[1] == 1 { scaled } else { scaled.div_ceil(heaviest as u64) } as i16;
        }
        Some(Self { cells, worth, scale, views })
    }

    /// A best layout, if the board is one strip that takes at most `work`, and its weights are exact.
    pub fn solve(&self, work: u64, budget: &Budget) -> Option<Vec<u32>> {
        let view = &self.views[0];
        let blocks = (1..=MOST_BLOCKS).find(|&blocks| view.widest(blocks) >= view.cols)?;
        let effort = Effort::unlimited(budget);
        if self.scale[1] != 1
            || (view.rows * kernel::row_work(blocks)) as u64 > work
            || !effort.affords(kernel::memory(blocks, view.rows))
        {
            return None;
        }
        let mut worth = view.cut(&self.worth, 0..view.cols, view.cols);
        // With no noise to make room for, small weights fit in half the bits.
        let Solved { rows, .. } = if blocks > 1 && TOP / self.scale[0] <= i8::MOST_WORTH.into() {
            worth.iter_mut().for_each(|cell| *cell /= self.scale[0] as i16);
            kernel::best_rows::<i8>(&view.offsets, view.cols, &worth, budget)?
        } else {
            kernel::best_rows::<i16>(&view.offsets, view.cols, &worth, budget)?
        };
        let mut taken = vec![false; self.worth.len()];
        view.paste(&mut taken, 0..view.cols, &rows);
        Some(self.layout(&taken))
    }

    /// Frees strips and solves each against the rest, in passes that alternate their direction. Noise
    /// on the weights breaks ties, so the layout drifts until it finds room.
    pub fn improve(&self, layout: &[u32], work: u64, rng: &mut Rng, budget: &Budget) -> Vec<u32> {
        let (blocks, passes) = self.plan(work, budget).unwrap_or_default();
        let mut taken = vec![false; self.worth.len()];
        layout.iter().for_each(|&unit| taken[self.cells[unit as usize] as usize] = true);
        for view in self.views.iter().cycle().take(passes as usize).take_while(|_| !budget.exhausted()) {
            let width = view.widest(blocks);
            let period = width + view.reach;
            let shift = rng.usize(..period);
            let strips = (0..view.cols + shift).step_by(period).map(|start| {
                start.saturating_sub(shift)..(start + width).saturating_sub(shift).min(view.cols)
            });
            let jobs = strips.filter(|cols| !cols.is_empty()).map(|cols| (cols, rng.fork())).collect();
            let solved = share_out(budget, work / passes, jobs, |(cols, mut rng)| {
                let mut worth = view.cut(&self.worth, cols.clone(), width);
                jitter(&mut worth, &mut rng);
                view.block(&mut worth, width, &cols, &taken);
                Some((kernel::best_rows::<i16>(&view.offsets, width, &worth, budget)?.rows, cols))
            });
            solved.into_iter().flatten().for_each(|(rows, cols)| view.paste(&mut taken, cols, &rows));
        }
        self.layout(&taken)
    }

    /// A bound on the weight of a layout that has at most this worth.
    pub(super) fn weight_of(&self, worth: i64) -> i64 {
        (i128::from(worth) * i128::from(self.scale[1]) / i128::from(self.scale[0])) as i64
    }

    /// The most blocks with which `work` pays for the wanted passes, and how many it does pay for.
    pub(super) fn plan(&self, work: u64, budget: &Budget) -> Option<(usize, u64)> {
        let view = &self.views[0];
        let passes = |blocks| {
            let strips = view.cols.div_ceil(view.widest(blocks));
            work / (strips * view.rows * kernel::row_work(blocks) * kernel::sweeps(blocks, view.rows)) as u64
        };
        let fits = |&blocks: &usize| Effort::unlimited(budget).affords(kernel::memory(blocks, view.rows));
        let blocks = (1..=MOST_BLOCKS)
            .take_while(|&blocks| blocks == 1 || passes(blocks) >= WANTED_PASSES)
            .filter(fits)
            .min_by_key(|&blocks| std::cmp::Reverse(view.widest(blocks)))?;
        Some((blocks, passes(blocks).max(2)))
    }

    pub(super) fn layout(&self, taken: &[bool]) -> Vec<u32> {
        // With no branch, which would be mispredicted for every other site.
        let (mut layout, mut count) = (vec![0; self.cells.len()], 0);
        for (site, &cell) in self.cells.iter().enumerate() {
            layout[count] = site as u32;
            count += usize::from(taken[cell as usize]);
        }
        layout.truncate(count);
        layout
    }
}

/// Adds a little noise to the worth of each cell that has any.
pub(super) fn jitter(worth: &mut [i16], rng: &mut Rng) {
    for cells in worth.chunks_mut(8) {
        for (cell, byte) in cells.iter_mut().zip(rng.u64(..).to_le_bytes()) {
            *cell += i16::from(*cell > 0) * ((i16::from(byte) * NOISE) >> 8);
        }
    }
}
