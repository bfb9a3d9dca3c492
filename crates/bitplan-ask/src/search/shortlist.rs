//! The splits that a search for the average looks at. Their floors are dear, so a search that proves
//! nothing takes only the likelier ones.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, mask32x16};

use super::{Task, price_of_progress, score};
use crate::matrix::bits::members;
use crate::matrix::{CHUNK, Matrix, Tally};

/// A search looks at so many splits for each that its leeway lets it try.
const FOR_EACH_TRY: usize = 12;

#[derive(Default)]
pub(super) struct Shortlist {
    pub splits: Vec<usize>,
    /// By split, how well it spreads the weight. Lower is better.
    ranks: Vec<f32>,
    shares: Vec<(usize, f32)>,
}

impl Shortlist {
    /// Picks among the askable splits that are `allowed`, for rows that weigh `mass` in all. Returns the work.
    pub fn pick(
        &mut self,
        matrix: &Matrix,
        task: &Task,
        tally: &Tally,
        mass: f64,
        allowed: impl Fn(&usize) -> bool,
    ) -> u64 {
        self.splits.clear();
        self.splits.extend(members(&tally.askable).filter(allowed));
        let most = (task.leeway as usize).saturating_add(1).saturating_mul(FOR_EACH_TRY);
        if self.splits.len() <= most {
            return 0;
        }
        // Half of them split the rows best, and the others their weight, if the rows are all rivals.
        let by_rows = if tally.labels == tally.rows && mass > 0.0 { most / 2 } else { most };
        self.splits.select_nth_unstable_by_key(by_rows, |&split| score(matrix, tally, split).to_bits());
        if by_rows < most {
            self.shares.clear();
            self.shares.extend(task.rows.iter().map(|row| (row, (task.weights[row] / mass) as f32)));
            dispatch!(matrix.level, simd => self.weigh(simd, matrix));
            for &split in &self.splits[by_rows..] {
                self.ranks[split] = price_of_progress(matrix, split, self.ranks[split].recip());
            }
            self.splits[by_rows..]
                .select_nth_unstable_by_key(most - by_rows, |&split| self.ranks[split].to_bits());
        }
        self.splits.truncate(most);
        (20 * tally.live_splits as usize + tally.rows as usize * matrix.layout.lanes / CHUNK) as u64
    }

    /// Sets each rank to the sum of the squares of the leads' shares. A row counts whole in each lead that it takes.
    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S, matrix: &Matrix) {
        self.ranks.resize(matrix.layout.end(), 0.0);
        for (index, group) in matrix.layout.groups.iter().enumerate() {
            for lane in (0..group.len).step_by(CHUNK) {
                let mut squares = f32x16::splat(simd, 0.0);
                for plane in group.planes.clone() {
                    let mut sums = f32x16::splat(simd, 0.0);
                    for &(row, share) in &self.shares {
                        let takes = mask32x16::from_bitmask(simd, matrix.leads_of(row)[plane] >> lane);
                        sums = takes.select(sums + share, sums);
                    }
                    squares += sums * sums;
                }
                squares.store_slice(&mut self.ranks[64 * index + lane..][..CHUNK]);
            }
        }
    }
}
