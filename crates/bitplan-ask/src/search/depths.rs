//! The least total depth that a plan's ends can have.

use fearless_simd::dispatch;

use crate::matrix::{CHUNK, Matrix, Tally};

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
///
/// While a question cannot halve the rows, it does best to take off all it can, for a row costs more
/// on the path than in a balanced plan beside it.
#[derive(Debug, Default)]
pub(super) struct Peeling(Vec<Peeled>);

/// The first so many questions of the path.
#[derive(Clone, Copy, Debug, Default)]
struct Peeled {
    /// With more rows than this at the start, none of them halves what is left.
    above: u32,
    rows: u32,
    /// The total depth of those rows.
    depth: u64,
}

impl Peeling {
    pub fn measure(&mut self, matrix: &Matrix, tally: &Tally) {
        self.0.clear();
        if tally.widest == 2 {
            dispatch!(matrix.level, _ => self.measure_on(tally));
        }
    }

    #[inline(always)]
    fn measure_on(&mut self, tally: &Tally) {
        let (chunks, _) = tally.largest.as_chunks::<CHUNK>();
        let (mut so_far, mut from) = (Peeled::default(), 1);
        loop {
            // Values below `from`, padding among them, wrap around to the top.
            let gaps = chunks
                .iter()
                .map(|chunk| chunk.iter().fold(u32::MAX, |gap, largest| gap.min(largest.wrapping_sub(from))));
            let largest = from.saturating_add(gaps.fold(u32::MAX, u32::min));
            let side = tally.rows.saturating_sub(largest);
            let splits = chunks
                .iter()
                .map(|chunk| chunk.iter().map(|&other| u32::from(other == largest)).sum::<u32>());
            for _ in 0..splits.sum::<u32>().max(1) {
                so_far.above = so_far.above.max(so_far.rows + 2 * side + 1);
                if side == 0 || so_far.above >= tally.rows {
                    return;
                }
                so_far.rows += side;
                so_far.depth += (self.0.len() as u64 + 1) * u64::from(side) + balanced(side, 2);
                self.0.push(so_far);
            }
            from = largest + 1;
        }
    }

    /// The least total depth of any `rows` of those measured, when no step has more than `arity` leads.
    #[inline(always)]
    pub fn depth(&self, rows: u32, arity: u32) -> u64 {
        if self.0.first().is_none_or(|first| first.above >= rows) {
            return balanced(rows, arity);
        }
        let last = self.0.iter().rposition(|peeled| peeled.above < rows).unwrap_or(0);
        let left = rows - self.0[last].rows;
        self.0[last].depth + (last as u64 + 1) * u64::from(left) + balanced(left, 2)
    }
}
