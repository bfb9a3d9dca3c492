//! Counts what every split does to a set of rows, sixteen splits at a time. Every search step starts
//! here.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, u32x16, u64x8};

use super::bits::{self, low_bits};
use super::layout::{CHUNK, Group};
use super::rows::Word;
use super::{Matrix, Rows};

/// Splits are ranked by the pairs in their hardest lead, plus this share of the pairs in all leads.
const SHARE_OF_ALL_PAIRS: f32 = 0.125;

/// The counts for one set of rows.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    pub rows: u32,
    pub labels: u32,
    pub loose: u32,
    /// The most leads that the rows take in any one live split.
    pub widest: u32,
    /// The splits whose every lead rules out a row. No other is of use to any subset either.
    pub live: Vec<u64>,
    pub live_splits: u32,
    /// The live splits that may be put now.
    pub askable: Vec<u64>,
    /// The leads that hold every row.
    pub closure: Vec<u64>,
    /// By split, the most labels in one lead.
    pub largest: Vec<u32>,
    /// The least of these among the live splits.
    pub least_largest: u32,
    /// By split, how much is left to do after it: lower is better.
    pub score: Vec<f32>,
    /// The score of a split that would leave the rows as they are.
    pub unsplit: f32,
    /// The work that the count took.
    pub work: u64,
    /// By lane, the rows of a lead and its pairs of rows with different labels.
    leads: Vec<[[u32; CHUNK]; 2]>,
    /// The set's words, cut where labels end, and the run of them for each label.
    pieces: Vec<Word>,
    runs: Vec<Range<usize>>,
}

impl Tally {
    pub fn count(&mut self, matrix: &Matrix, rows: &Rows) {
        dispatch!(matrix.level, simd => self.count_on(simd, matrix, rows));
    }

    /// The rows in a lead, and a measure of how hard they are: 0 if they have one label.
    #[inline(always)]
    pub fn lead(&self, matrix: &Matrix, split: usize, plane: usize) -> (u32, f32) {
        let group = &matrix.layout.groups[split / 64];
        let lane = group.lanes_before + (plane - group.planes.start) * group.lanes() + split % 64;
        let [rows, pairs] = &self.leads[lane / CHUNK];
        (rows[lane % CHUNK], f32::from_bits(pairs[lane % CHUNK]))
    }

    /// The share of the labels that is left in the larger lead of the most even split.
    pub fn shrink(&self) -> f64 {
        f64::from(self.least_largest) / f64::from(self.labels)
    }

    /// The rows hold at least this many mutual rivals, each of which needs an end of its own.
    pub fn rivals(&self) -> u32 {
        self.labels.saturating_sub(self.loose)
    }

    #[inline(always)]
    fn count_on<S: Simd>(&mut self, simd: S, matrix: &Matrix, rows: &Rows) {
        let layout = &matrix.layout;
        if self.leads.len() * CHUNK != layout.lanes
            || self.closure.len() != layout.planes
            || self.largest.len() != layout.end()
        {
            self.live = vec![0; layout.groups.len()];
            self.askable = self.live.clone();
            self.closure = vec![0; layout.planes];
            self.largest = vec![0; layout.end()];
            self.score = vec![0.0; layout.end()];
            self.leads = vec![[[0; CHUNK]; 2]; layout.lanes / CHUNK];
        }
        let singles = self.cut_by_label(matrix, rows);
        let (zero, all) = (u32x16::splat(simd, 0), u32x16::splat(simd, self.labels));
        let (mut widest, mut least_largest) = (zero, all);
        for (index, group) in layout.groups.iter().enumerate() {
            let (mut dead, mut blocked) = (0, 0);
            for lane in (0..group.len).step_by(CHUNK) {
                let (dead_here, taken) = self.count_chunk(simd, matrix, singles, index, lane);
                dead |= dead_here.to_bitmask() << lane;
                widest = widest.max(dead_here.select(zero, taken));
                let largest = u32x16::from_slice(simd, &self.largest[64 * index + lane..][..CHUNK]);
                least_largest = least_largest.min((dead_here | taken.simd_eq(0)).select(all, largest));
                if layout.blocks {
                    let blockers =
                        Lanes::new(matrix, group, group.planes.end, lane).count(simd, rows.words());
                    blocked |= blockers.simd_gt(0).to_bitmask() << lane;
                }
            }
            self.live[index] = !dead & low_bits(group.len);
            self.askable[index] = self.live[index] & !blocked;
        }
        if let Some(opening) = matrix.opening.as_ref().filter(|_| self.rows as usize == matrix.len()) {
            bits::intersect(&mut self.askable, opening);
        }
        (self.widest, self.live_splits) = (widest.reduce_max(), bits::count(&self.live) as u32);
        self.least_largest = least_largest.reduce_min();
        let steps = 3 + singles.len() + self.pieces.len() + 2 * self.runs.len();
        self.work = (20 + steps * self.leads.len() / 2) as u64;
    }

    /// Counts the set itself, and cuts it into runs. Returns the words of the rows that are in none.
    #[inline(always)]
    fn cut_by_label<'a>(&mut self, matrix: &Matrix, rows: &'a Rows) -> &'a [Word] {
        let labels = &matrix.labels;
        self.rows = rows.len() as u32;
        self.labels = self.rows;
        self.loose = match labels.loose.is_empty() {
            true => 0,
            false => rows.words().iter().map(|word| (word.bits & labels.loose[word.at]).count_ones()).sum(),
        };
        self.pieces.clear();
        self.runs.clear();
        let pairs_among = |rows: u32| f64::from(rows) * (f64::from(rows) - 1.0) / 2.0;
        self.unsplit = pairs_among(self.rows) as f32 * (1.0 + SHARE_OF_ALL_PAIRS);
        if labels.ends.is_empty() {
            return rows.words();
        }
        // The first run is that of the singles, and may be empty.
        let (mut start, mut end) = (0, labels.singles);
        for &Word { at, mut bits } in rows.words() {
            while bits != 0 {
                let row = at * 64 + bits.trailing_zeros() as usize;
                if row >= end {
                    self.runs.push(start..self.pieces.len());
                    (start, end) = (self.pieces.len(), labels.of(row));
                }
                let piece = bits & low_bits(end - at * 64);
                self.pieces.push(Word { at, bits: piece });
                bits ^= piece;
            }
        }
        self.runs.push(start..self.pieces.len());
        let len =
            |run: &Range<usize>| self.pieces[run.clone()].iter().map(|word| word.bits.count_ones()).sum();
        self.labels = len(&self.runs[0]) + self.runs.len() as u32 - 1;
        let alike: f64 = self.runs[1..].iter().map(|run| pairs_among(len(run))).sum();
        self.unsplit = (pairs_among(self.rows) - alike) as f32 * (1.0 + SHARE_OF_ALL_PAIRS);
        &[]
    }

    /// Counts all leads of sixteen splits. Returns which have a lead with every row, and how many
    /// leads of each are taken.
    #[inline(always)]
    fn count_chunk<S: Simd>(
        &mut self,
        simd: S,
        matrix: &Matrix,
        singles: &[Word],
        index: usize,
        lane: usize,
    ) -> (<u32x16<S> as SimdBase<S>>::Mask, u32x16<S>) {
        let group = &matrix.layout.groups[index];
        let (singles, runs) = match self.runs.split_first() {
            Some((first, runs)) => (&self.pieces[first.clone()], runs),
            None => (singles, &[][..]),
        };
        let (zero, one) = (u32x16::splat(simd, 0), u32x16::splat(simd, 1));
        let (mut most_rows, mut largest, mut taken) = (zero, zero, zero);
        let (mut most_pairs, mut all_pairs) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
        // Lanes past the last split hold no row.
        let is_split = u32x16::from_fn(simd, |at| at as u32).simd_lt((group.len - lane) as u32);
        let mut singles_left = is_split.select(u32x16::splat(simd, self.labels - runs.len() as u32), zero);
        let mut slot = (group.lanes_before + lane) / CHUNK;
        for plane in group.planes.clone() {
            let lanes = Lanes::new(matrix, group, plane, lane);
            // Where each row takes one lead, the last has those that are left.
            let is_rest = matrix.sharp && plane + 1 == group.planes.end;
            let mut rows = if is_rest { singles_left } else { lanes.count(simd, singles) };
            singles_left -= rows;
            let mut labels = rows;
            let mut so_far: f32x16<S> = rows.to_float();
            let mut pairs = (so_far * so_far - so_far) * 0.5;
            for run in runs {
                let more = lanes.count(simd, &self.pieces[run.clone()]);
                let float: f32x16<S> = more.to_float();
                (rows, labels) = (rows + more, labels + more.min(one));
                (pairs, so_far) = (pairs + so_far * float, so_far + float);
            }
            (most_rows, largest, taken) = (most_rows.max(rows), largest.max(labels), taken + rows.min(one));
            (most_pairs, all_pairs) = (most_pairs.max(pairs), all_pairs + pairs);
            self.leads[slot] = [rows.to_array(), pairs.to_bits().to_array()];
            slot += group.lanes() / CHUNK;
            let earlier = if lane == 0 { 0 } else { self.closure[plane] };
            self.closure[plane] = earlier | rows.simd_eq(self.rows).to_bitmask() << lane;
        }
        let splits = 64 * index + lane..64 * index + lane + CHUNK;
        largest.store_slice(&mut self.largest[splits.clone()]);
        (most_pairs + all_pairs * SHARE_OF_ALL_PAIRS).store_slice(&mut self.score[splits]);
        (most_rows.simd_eq(self.rows), taken)
    }
}

/// One lead each of sixteen splits.
struct Lanes<'a> {
    words: &'a [u64],
    stride: usize,
}

impl<'a> Lanes<'a> {
    #[inline(always)]
    fn new(matrix: &'a Matrix, group: &Group, plane: usize, lane: usize) -> Self {
        let before = group.lanes_before + (plane - group.planes.start) * group.lanes();
        Self { words: &matrix.by_lead[before * matrix.words() + lane..], stride: group.lanes() }
    }

    #[inline(always)]
    fn count<S: Simd>(&self, simd: S, set: &[Word]) -> u32x16<S> {
        let (mut low, mut high) = (u64x8::splat(simd, 0), u64x8::splat(simd, 0));
        for word in set {
            let (first, second) = self.words[word.at * self.stride..][..CHUNK].split_at(CHUNK / 2);
            low += (u64x8::from_slice(simd, first) & word.bits).count_ones();
            high += (u64x8::from_slice(simd, second) & word.bits).count_ones();
        }
        simd.narrow_u64x8(low, high)
    }
}
