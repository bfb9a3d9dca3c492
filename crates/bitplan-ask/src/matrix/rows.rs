//! Sets of rows. Only the words that hold a row are kept, so a small set is cheap in any table.

use super::bits::{low_bits, positions};

/// 64 rows of a set, at least one of them present.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Word {
    pub at: usize,
    pub bits: u64,
}

/// A set of a matrix's rows, in ascending order.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rows(Vec<Word>);

impl Rows {
    /// The rows below `len`.
    pub fn all(len: usize) -> Self {
        Self((0..len.div_ceil(64)).map(|at| Word { at, bits: low_bits(len - at * 64) }).collect())
    }

    #[inline(always)]
    pub fn words(&self) -> &[Word] {
        &self.0
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.bits.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn has_at_most(&self, rows: usize) -> bool {
        self.0.len() <= rows && self.len() <= rows
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> + Clone {
        positions(self.0.iter().map(|word| (word.at, word.bits)))
    }

    #[inline(always)]
    pub fn descending(&self) -> impl Iterator<Item = usize> {
        positions(self.0.iter().rev().map(|word| (word.at, word.bits.reverse_bits())))
            .map(|mirrored| mirrored ^ 63)
    }

    /// The first and the last of the rows that are also in the words that `keep` gives.
    #[inline(always)]
    pub fn ends_within(&self, keep: impl Fn(usize) -> u64) -> Option<(usize, usize)> {
        let mut kept =
            self.0.iter().map(|word| (word.at * 64, word.bits & keep(word.at))).filter(|word| word.1 != 0);
        let first = kept.next()?;
        let last = kept.next_back().unwrap_or(first);
        Some((first.0 + first.1.trailing_zeros() as usize, last.0 + last.1.ilog2() as usize))
    }

    /// Becomes the rows of `from` that are also in the words that `keep` gives.
    #[inline(always)]
    pub fn select(&mut self, from: &Self, keep: impl Fn(usize) -> u64) {
        self.0.resize(from.0.len(), Word::default());
        let mut len = 0;
        for word in &from.0 {
            let bits = word.bits & keep(word.at);
            self.0[len] = Word { at: word.at, bits };
            len += usize::from(bits != 0);
        }
        self.0.truncate(len);
    }
}
