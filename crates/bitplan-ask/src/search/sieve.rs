//! Refutes many splits at once as the first of the last two questions.
//!
//! The last question of a lead must separate every pair of rivals in it. So for each lead of every
//! split, a lane holds the splits that separate all the pairs seen there so far. A split fails when one
//! of its lanes is empty.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, mask64x8, u64x8};

use crate::matrix::bits::{intersect, low_bits};
use crate::matrix::{Matrix, Rows};

/// Pairs are drawn from this many rows at each end of a set, each with this many partners.
const SAMPLE: usize = 12;
const PARTNERS: usize = 5;

#[derive(Default)]
pub(super) struct Sieve {
    /// For each pair, the leads of one plane that hold both rows.
    together: Vec<u64>,
    /// For each group of splits, for each pair, the splits that separate it.
    apart: Vec<u64>,
}

impl Sieve {
    /// Takes the splits that fail from `alive`, adds the rows that show it to `core`, and returns the work.
    /// No row may be loose.
    pub fn sift(&mut self, matrix: &Matrix, rows: &Rows, alive: &mut [u64], core: &mut [u64]) -> u64 {
        dispatch!(matrix.level, simd => self.sift_on(simd, matrix, rows, alive, core))
    }

    #[inline(always)]
    fn sift_on<S: Simd>(
        &mut self,
        simd: S,
        matrix: &Matrix,
        rows: &Rows,
        alive: &mut [u64],
        core: &mut [u64],
    ) -> u64 {
        let (mut front, mut back) = ([0; SAMPLE], [0; SAMPLE]);
        let len = front.iter_mut().zip(rows.iter()).map(|(slot, row)| *slot = row).count();
        back.iter_mut().zip(rows.descending()).for_each(|(slot, row)| *slot = row);
        let mut pairs = [(&[][..], &[][..]); SAMPLE * PARTNERS];
        let mut count = 0;
        for (at, &a) in front[..len].iter().enumerate() {
            intersect(core, matrix.leads_of(a));
            intersect(core, matrix.leads_of(back[at]));
            let (end, mut partner) = (matrix.labels.of(a), at);
            for _ in 0..PARTNERS {
                pairs[count] = (matrix.leads_of(a), matrix.leads_of(back[partner]));
                count += usize::from(back[partner] >= end);
                partner = if partner + 1 == len { 0 } else { partner + 1 };
            }
        }
        let pairs = &pairs[..count];

        let groups = &matrix.layout.groups;
        self.apart.resize(groups.len() * count, 0);
        self.together.resize(count, 0);
        for (at, group) in groups.iter().enumerate() {
            for (apart, (a, b)) in self.apart[at * count..].iter_mut().zip(pairs) {
                *apart = group
                    .planes
                    .clone()
                    .fold(low_bits(group.len), |apart, plane| apart & !(a[plane] & b[plane]));
            }
        }
        for (group, alive) in groups.iter().zip(alive) {
            for plane in group.planes.clone() {
                self.together
                    .iter_mut()
                    .zip(pairs)
                    .for_each(|(together, (a, b))| *together = a[plane] & b[plane]);
                let mut open = 0;
                for at in 0..groups.len() {
                    if *alive & !open == 0 {
                        break;
                    }
                    let mut lanes = [u64x8::splat(simd, u64::MAX); 8];
                    for (&together, &apart) in self.together.iter().zip(&self.apart[at * count..]) {
                        for (eighth, lanes) in lanes.iter_mut().enumerate() {
                            *lanes = mask64x8::from_bitmask(simd, together >> (8 * eighth))
                                .select(*lanes & apart, *lanes);
                        }
                    }
                    for (eighth, lanes) in lanes.iter().enumerate() {
                        open |= lanes.simd_gt(0).to_bitmask() << (8 * eighth);
                    }
                }
                *alive &= open;
            }
        }
        (100 + 2 * count * groups.len() * matrix.layout.planes) as u64
    }
}
