//! A bound for a wide board, and layouts that come close to it.
//!
//! Strips overlap in seams, where each cell's worth is split between the two, so their best values
//! add up to a bound. Each pass shifts worth away from a strip that alone takes a cell. The split then
//! tells a strip what its neighbour needs, so solving the strips one against the next gives a layout
//! whose patterns fit together over long distances.

use bitplan_core::Budget;
use fastrand::Rng;

use super::board::{Board, jitter};
use super::kernel::best_rows;
use super::view::View;
use crate::standing::Finding;
use crate::threads::{both, share_out};

/// A layout is decoded after so many passes, and costs about two of them.
const DECODE_EVERY: u64 = 4;

/// The share of its worth by which a cell's stake moves at first. With more than a few passes, that
/// falls by the end in proportion to their number.
const FIRST_PACE: f32 = 0.07;
const FULL_PACE_PASSES: f32 = 3.0;

/// How much of a stake's last move its next repeats.
const INERTIA: f32 = 0.7;

/// A cell of a seam.
struct Shared {
    worth: f32,
    /// The first strip's part of the worth, and how that has been moving.
    stake: f32,
    drift: f32,
}

/// Overlapping strips of a view, with their parts of each cell's worth.
#[derive(Clone)]
struct Striping<'a> {
    view: &'a View,
    width: usize,
    /// How many columns apart the strips start.
    step: usize,
    strips: Vec<Vec<i16>>,
}

impl Board {
    /// Reports layouts, and at the end a bound, for about so much work.
    pub fn tighten(
        &self,
        work: u64,
        rng: &mut Rng,
        budget: &Budget,
        mut report: impl FnMut(Finding) + Send,
    ) -> Option<()> {
        let (blocks, passes) = self.plan(work / (DECODE_EVERY + 2) * DECODE_EVERY, budget)?;
        let view = &self.views[0];
        let width = view.widest(blocks);
        let step = width.checked_sub(view.reach).filter(|&step| step >= view.reach)?;
        let starts = (0..view.cols.saturating_sub(view.reach).max(1)).step_by(step);
        let strips =
            starts.map(|start| view.cut(&self.worth, start..view.cols.min(start + width), width)).collect();
        let mut striping = Striping { view, width, step, strips };
        let mut seams = striping.seams();
        let (mut least, mut pass) = (i64::MAX, 0);
        while pass < passes && !budget.exhausted() {
            let settled = (pass > passes / 4).then(|| striping.clone());
            let decode = || {
                settled
                    .and_then(|settled| settled.decode(self, rng, budget))
                    .map(|layout| report(layout.into()))
            };
            let shift = || {
                for _ in 0..DECODE_EVERY.min(passes - pass) {
                    let pace = FIRST_PACE
                        * (FULL_PACE_PASSES / passes as f32).min(1.0).powf(pass as f32 / passes as f32);
                    least = least
                        .min(striping.shift(&mut seams, pace, work / passes, budget).unwrap_or(i64::MAX));
                    pass += 1;
                }
            };
            both(budget, work / passes, decode, shift);
        }
        let bound = (least < i64::MAX).then(|| self.weight_of(least));
        report(Finding { layout: striping.decode(self, rng, budget), bound, ceilings: None });
        Some(())
    }
}

impl Striping<'_> {
    /// The rows and columns of a seam.
    fn seam_cells(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (rows, reach) = (self.view.rows, self.view.reach);
        (0..rows).flat_map(move |row| (0..reach).map(move |col| (row, col)))
    }

    /// The seams at the start, where a cell belongs more to the strip whose middle is nearer.
    fn seams(&self) -> Vec<Vec<Shared>> {
        let shared = |strip: &[i16], (row, col): (usize, usize)| {
            let (worth, reach) = (f32::from(strip[row * self.width + col]), self.view.reach);
            Shared { worth, stake: worth * (reach - col) as f32 / (reach + 1) as f32, drift: 0.0 }
        };
        self.strips[1..]
            .iter()
            .map(|strip| self.seam_cells().map(|cell| shared(strip, cell)).collect())
            .collect()
    }

    /// Solves all strips for their stakes, and moves the stakes by `pace` where strips disagree.
    /// Returns the sum of their best values.
    fn shift(&mut self, seams: &mut [Vec<Shared>], pace: f32, work: u64, budget: &Budget) -> Option<i64> {
        let (view, width, step, cells) =
            (self.view, self.width, self.step, self.seam_cells().collect::<Vec<_>>());
        let solved = share_out(budget, work, self.strips.iter_mut().enumerate().collect(), |(at, strip)| {
            for (&(row, col), shared) in cells.iter().zip(seams.get(at).into_iter().flatten()) {
                strip[row * width + step + col] = shared.stake as i16;
            }
            for (&(row, col), shared) in cells.iter().zip(seams.get(at.wrapping_sub(1)).into_iter().flatten())
            {
                strip[row * width + col] = shared.worth as i16 - shared.stake as i16;
            }
            best_rows::<i16>(&view.offsets, width, strip, budget)
        });
        let solved = solved.into_iter().collect::<Option<Vec<_>>>()?;
        share_out(budget, work, seams.iter_mut().zip(solved.windows(2)).collect(), |(seam, pair)| {
            for (&(row, col), shared) in cells.iter().zip(seam) {
                let disagreement =
                    (pair[1].rows[row] >> col & 1) as f32 - (pair[0].rows[row] >> (step + col) & 1) as f32;
                shared.drift = INERTIA * shared.drift + disagreement;
                shared.stake = (shared.stake + pace * shared.worth * shared.drift).clamp(0.0, shared.worth);
            }
        });
        Some(solved.iter().map(|strip| strip.value).sum())
    }

    /// Solves the strips from one side to the other, each against the units of those before it, and
    /// with only its own stakes in the seam ahead.
    fn decode(&self, board: &Board, rng: &mut Rng, budget: &Budget) -> Option<Vec<u32>> {
        let Self { view, width, step, .. } = *self;
        let (mut taken, backward) = (vec![false; board.worth.len()], rng.bool());
        for turn in 0..self.strips.len() {
            let (at, ahead) = if backward { (self.strips.len() - 1 - turn, 0) } else { (turn, step) };
            let cols = at * step..view.cols.min(at * step + width);
            let mut worth = view.cut(&board.worth, cols.clone(), width);
            self.seam_cells()
                .map(|(row, col)| row * width + ahead + col)
                .for_each(|cell| worth[cell] = self.strips[at][cell]);
            jitter(&mut worth, rng);
            view.block(&mut worth, width, &cols, &taken);
            view.paste(&mut taken, cols, &best_rows::<i16>(&view.offsets, width, &worth, budget)?.rows);
        }
        Some(board.layout(&taken))
    }
}
