//! A table as the search sees it: for every lead of every split, the rows that go down it.
//!
//! The bits are held twice, by lead and by row. A row that blocks a split is put in all of its leads:
//! the split says nothing about that row.
//!
//! Rows that need not be told apart share a *label* and stand together, after those that have a label
//! to themselves. Two rows are *rivals* when their labels differ and some split has no lead for both.
//! Rows with different labels are rivals for sure unless one of them is *loose*.

pub(crate) mod bits;
mod layout;
mod prices;
mod rows;
mod tally;

use fearless_simd::{Level, dispatch};
pub(crate) use layout::{CHUNK, Layout};
pub(crate) use prices::{Prices, Room};
pub(crate) use rows::Rows;
pub(crate) use tally::Tally;

/// Which rows must be told apart.
#[derive(Clone, Debug, Default)]
pub(crate) struct Labels {
    /// The number of rows with a label to themselves.
    pub singles: usize,
    /// For each later row, the end of its label's rows.
    pub ends: Vec<u32>,
    /// The loose rows. Empty if there are none.
    pub loose: Vec<u64>,
}

impl Labels {
    /// The end of the rows that share this row's label, which also serves as its name.
    #[inline(always)]
    pub fn of(&self, row: usize) -> usize {
        row.checked_sub(self.singles).map_or(row + 1, |later| self.ends[later] as usize)
    }

    #[inline(always)]
    pub fn is_loose(&self, row: usize) -> bool {
        bits::has(&self.loose, row)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Matrix {
    pub layout: Layout,
    pub prices: Prices,
    pub labels: Labels,
    /// The splits that may open a plan, if not all.
    pub opening: Option<Vec<u64>>,
    /// Whether every row takes exactly one lead of each split, so that no weight is ever shared.
    pub sharp: bool,
    pub level: Level,
    /// For each row, a word per plane.
    by_row: Vec<u64>,
    /// For each plane, for each word of rows, a word per lane.
    by_lead: Vec<u64>,
}

impl Matrix {
    /// Takes the leads of each row in turn, a word per plane.
    pub fn new(layout: Layout, prices: Prices, labels: Labels, by_row: Vec<u64>, sharp: bool) -> Self {
        let mut matrix = Self {
            layout,
            prices,
            labels,
            opening: None,
            sharp,
            level: Level::new(),
            by_row,
            by_lead: Vec::new(),
        };
        matrix.by_lead = dispatch!(matrix.level, _ => matrix.transposed());
        matrix
    }

    #[inline(always)]
    fn transposed(&self) -> Vec<u64> {
        let mut by_lead = vec![0; self.layout.lanes * self.words()];
        for (at, rows) in self.by_row.chunks(64 * self.layout.planes.max(1)).enumerate() {
            for (index, group) in self.layout.groups.iter().enumerate() {
                for plane in group.planes.start..group.planes.end + usize::from(self.layout.blocks) {
                    let mut square = [0; 64];
                    for (word, row) in square.iter_mut().zip(rows.chunks_exact(self.layout.planes)) {
                        *word = row[plane];
                    }
                    bits::transpose(&mut square);
                    let start = self.start_of(64 * index, plane) + at * group.lanes();
                    by_lead[start..start + group.lanes()].copy_from_slice(&square[..group.lanes()]);
                }
            }
        }
        by_lead
    }

    /// The number of rows.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.labels.singles + self.labels.ends.len()
    }

    #[inline(always)]
    pub fn words(&self) -> usize {
        self.len().div_ceil(64)
    }

    pub fn bytes(&self) -> u64 {
        8 * (self.by_row.len() + self.by_lead.len()) as u64
    }

    /// The leads that a row goes down, a word per plane.
    #[inline(always)]
    pub fn leads_of(&self, row: usize) -> &[u64] {
        &self.by_row[row * self.layout.planes..][..self.layout.planes]
    }

    #[inline(always)]
    fn start_of(&self, split: usize, plane: usize) -> usize {
        let group = &self.layout.groups[split / 64];
        (group.lanes_before + (plane - group.planes.start) * group.lanes()) * self.words() + split % 64
    }

    /// The rows of one lead, word by word.
    #[inline(always)]
    pub fn lead(&self, split: usize, plane: usize) -> impl Fn(usize) -> u64 {
        let (words, lanes) =
            (&self.by_lead[self.start_of(split, plane)..], self.layout.groups[split / 64].lanes());
        move |at| words[at * lanes]
    }

    /// One of the `rows` that keeps a split from being put.
    #[inline(always)]
    pub fn blocker(&self, rows: &Rows, split: usize) -> Option<usize> {
        let blockers = self.layout.blocks.then(|| self.lead(split, self.layout.planes_of(split).end))?;
        rows.words()
            .iter()
            .find_map(|word| Some(word.at * 64 + bits::ones(word.bits & blockers(word.at)).next()?))
    }

    /// Whether the choice of a split for these rows is pinned. Only the start of a plan has all rows.
    #[inline(always)]
    pub fn is_pinned(&self, rows: &Rows) -> bool {
        self.opening.is_some() && rows.len() == self.len()
    }

    #[inline(always)]
    pub fn are_rivals(&self, a: usize, b: usize) -> bool {
        let labels = &self.labels;
        labels.of(a) != labels.of(b)
            && (!(labels.is_loose(a) || labels.is_loose(b))
                || self.layout.separates(self.leads_of(a), self.leads_of(b)))
    }

    /// Two rivals among the `rows`. A plan ends exactly where there are none.
    #[inline(always)]
    pub fn rivals(&self, rows: &Rows) -> Option<(usize, usize)> {
        let (first, last) = rows.ends_within(|_| u64::MAX)?;
        if last < self.labels.of(first) {
            None
        } else if self.labels.loose.is_empty() || self.are_rivals(first, last) {
            Some((first, last))
        } else {
            self.loose_rivals(rows)
        }
    }

    /// The same for those of the `rows` that are in a `lead`. They are listed, in `scratch`, only if need be.
    #[inline(always)]
    pub fn rivals_within(
        &self,
        rows: &Rows,
        lead: impl Fn(usize) -> u64,
        scratch: &mut Rows,
    ) -> Option<(usize, usize)> {
        if self.labels.loose.is_empty() {
            return rows.ends_within(lead).filter(|&(first, last)| last >= self.labels.of(first));
        }
        scratch.select(rows, lead);
        self.rivals(scratch)
    }

    fn loose_rivals(&self, rows: &Rows) -> Option<(usize, usize)> {
        let mut later = rows.iter().peekable();
        rows.iter().find_map(|a| {
            while later.next_if(|&b| b < self.labels.of(a)).is_some() {}
            later.clone().find(|&b| self.are_rivals(a, b)).map(|b| (a, b))
        })
    }
}
