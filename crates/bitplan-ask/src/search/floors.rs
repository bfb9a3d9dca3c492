//! Lower bounds on the total depth of a plan's ends.

use fearless_simd::dispatch;

use crate::matrix::{Matrix, Tally};

/// The least total depth of `ends` ends when no step has more than `arity` leads.
#[inline(always)]
pub(super) fn balanced(ends: u32, arity: u32) -> u64 {
    let (ends, arity) = (u64::from(ends.max(1)), u64::from(arity));
    if arity == 2 {
        let full = ends.next_power_of_two();
        return ends * u64::from(full.trailing_zeros()) + ends - full;
    }
    let (mut depth, mut full) = (0, 1);
    while full < ends {
        (depth, full) = (depth + 1, full * arity);
    }
    ends * depth - (full - ends) / (arity - 1)
}

/// The least weighted depth of ends with these weights, by Huffman's method. Overwrites the weights.
pub(crate) fn huffman(weights: &mut [f64], arity: u32) -> f64 {
    let (len, arity) = (weights.len(), arity as usize);
    if len <= arity {
        return if len < 2 { 0.0 } else { weights.iter().sum() };
    }
    weights.sort_unstable_by_key(|weight| weight.to_bits());
    // Merged weights come out in order too, and are kept where ends have been used up.
    let (mut next_end, mut next_merged, mut merged) = (0, 0, 0);
    let (mut take, mut total) = ((len - 2) % (arity - 1) + 2, 0.0);
    while next_end < len || merged - next_merged > 1 {
        let mut sum = 0.0;
        for _ in 0..take {
            let end = next_merged == merged || (next_end < len && weights[next_end] <= weights[next_merged]);
            let next = if end { &mut next_end } else { &mut next_merged };
            sum += weights[*next];
            *next += 1;
        }
        weights[merged] = sum;
        (merged, take, total) = (merged + 1, arity, total + sum);
    }
    total
}

/// For yes/no splits and rows that are all rivals: the most rows that the first, second, third ...
/// question can take off the path that follows each split's larger lead.
#[derive(Debug, Default)]
pub(super) struct Peeling(Vec<u32>);

impl Peeling {
    /// Lists the smaller leads' sizes, greatest first, until one could halve what is left.
    pub fn measure(&mut self, matrix: &Matrix, tally: &Tally) {
        dispatch!(matrix.level, _ => self.measure_on(tally));
    }

    #[inline(always)]
    fn measure_on(&mut self, tally: &Tally) {
        self.0.clear();
        let (mut left, mut from) = (tally.rows, 1);
        loop {
            // Values below `from`, padding among them, wrap around to the top.
            let gap = tally.largest.iter().fold(u32::MAX, |gap, largest| gap.min(largest.wrapping_sub(from)));
            let largest = from.saturating_add(gap);
            let peeled = tally.rows.saturating_sub(largest);
            if peeled == 0 || 2 * peeled + 1 >= left {
                return;
            }
            for _ in 0..tally.largest.iter().map(|&other| u32::from(other == largest)).sum() {
                if 2 * peeled + 1 >= left {
                    return;
                }
                self.0.push(peeled);
                left -= peeled;
            }
            from = largest + 1;
        }
    }

    /// The least total depth of any `rows` of those measured. While a step cannot halve the rows, it does
    /// best to take off all it can, for a row costs more on the path than beside it.
    #[inline(always)]
    pub fn floor(&self, mut rows: u32) -> u64 {
        let mut total = 0;
        for &peeled in &self.0 {
            if 2 * peeled + 1 >= rows {
                break;
            }
            total += u64::from(rows) + balanced(peeled, 2);
            rows -= peeled;
        }
        total + balanced(rows, 2)
    }
}
