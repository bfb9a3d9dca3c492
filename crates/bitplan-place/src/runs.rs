//! Sets of sites as runs of consecutive numbers.
//!
//! Sites are numbered so that near ones are consecutive. The thousands of conflicts of a wide
//! spacing are then a few dozen runs, and are never listed one by one. A list of runs ascends, and
//! none of its runs is empty or touches the next.

use std::ops::{Index, Range};

use fixedbitset::FixedBitSet;

const WORD: u32 = usize::BITS;

/// The sites from `start` up to, but without, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Run {
    pub start: u32,
    pub end: u32,
}

impl Run {
    pub fn single(site: u32) -> Self {
        Self { start: site, end: site + 1 }
    }

    pub fn sites(self) -> Range<u32> {
        self.start..self.end
    }

    pub fn indices(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The members of `set` in this run, ascending.
    pub fn among(self, set: &FixedBitSet) -> impl Iterator<Item = u32> {
        let mut rest = self;
        std::iter::from_fn(move || rest.first_among(set).inspect(|site| rest.start = site + 1))
    }

    /// The same members, as runs.
    pub fn stretches_among(self, set: &FixedBitSet) -> impl Iterator<Item = Self> {
        let mut rest = self;
        std::iter::from_fn(move || {
            let start = rest.first_among(set)?;
            rest.start = Self { start, ..rest }.first_in(set, |word| !word).unwrap_or(rest.end);
            Some(Self { start, end: rest.start })
        })
    }

    /// The first member of `set` in this run.
    #[inline]
    pub fn first_among(self, set: &FixedBitSet) -> Option<u32> {
        self.first_in(set, |word| word)
    }

    /// Adds the whole run to `set`.
    #[inline]
    pub fn insert_into(self, set: &mut FixedBitSet) {
        self.change(set, |word, run| word | run);
    }

    /// Takes the whole run out of `set`.
    #[inline]
    pub fn remove_from(self, set: &mut FixedBitSet) {
        self.change(set, |word, run| word & !run);
    }

    /// The first site whose bit is set once the words of `set` have gone through `read`.
    #[inline]
    fn first_in(self, set: &FixedBitSet, read: impl Fn(usize) -> usize) -> Option<u32> {
        let mut site = self.start;
        while site < self.end {
            let rest = read(set.as_slice()[(site / WORD) as usize]) >> (site % WORD);
            if rest != 0 {
                return Some(site + rest.trailing_zeros()).filter(|&site| site < self.end);
            }
            site = (site / WORD + 1) * WORD;
        }
        None
    }

    /// Replaces each word of `set` by what `new` makes of it and of the run's bits in it.
    #[inline]
    fn change(self, set: &mut FixedBitSet, new: impl Fn(usize, usize) -> usize) {
        let mut site = self.start;
        while site < self.end {
            let count = (self.end - site).min(WORD - site % WORD);
            let word = &mut set.as_mut_slice()[(site / WORD) as usize];
            *word = new(*word, usize::MAX >> (WORD - count) << (site % WORD));
            site += count;
        }
    }
}

/// The sites of a list of runs, ascending.
pub(crate) fn sites(runs: &[Run]) -> impl Iterator<Item = u32> {
    runs.iter().flat_map(|run| run.sites())
}

/// The sites of a list of runs that are in `set`, ascending.
pub(crate) fn among(runs: &[Run], set: &FixedBitSet) -> impl Iterator<Item = u32> {
    runs.iter().flat_map(|run| run.among(set))
}

pub(crate) fn contains(runs: &[Run], site: u32) -> bool {
    runs.get(runs.partition_point(|run| run.end <= site)).is_some_and(|run| run.start <= site)
}

/// A set of sites that only shrinks.
#[derive(Default)]
pub(crate) struct Intersection {
    pub runs: Vec<Run>,
    spare: Vec<Run>,
}

impl Intersection {
    pub fn reset(&mut self, runs: &[Run]) {
        self.runs.clear();
        self.runs.extend_from_slice(runs);
    }

    /// Keeps only the sites that are in `others` too.
    pub fn keep(&mut self, others: &[Run]) {
        std::mem::swap(&mut self.runs, &mut self.spare);
        self.runs.clear();
        let (mut i, mut j) = (0, 0);
        while let (Some(a), Some(b)) = (self.spare.get(i), others.get(j)) {
            let both = Run { start: a.start.max(b.start), end: a.end.min(b.end) };
            if both.start < both.end {
                self.runs.push(both);
            }
            i += usize::from(a.end == both.end);
            j += usize::from(b.end == both.end);
        }
    }
}

/// Many lists of runs, end to end.
#[derive(Clone)]
pub(crate) struct RunLists {
    starts: Vec<u32>,
    runs: Vec<Run>,
}

impl RunLists {
    pub fn with_capacity(lists: usize) -> Self {
        let mut starts = Vec::with_capacity(lists + 1);
        starts.push(0);
        Self { starts, runs: Vec::with_capacity(lists) }
    }

    pub fn concat(all: Vec<Self>) -> Self {
        let size: usize = all.iter().map(Self::size).sum();
        let joined = all.into_iter().reduce(|mut joined, next| {
            joined.runs.reserve_exact(size - joined.size());
            joined.starts.extend(next.starts[1..].iter().map(|start| start + joined.runs.len() as u32));
            joined.runs.extend(next.runs);
            joined
        });
        joined.unwrap_or_else(|| Self::with_capacity(0))
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The number of runs in all lists.
    pub fn size(&self) -> usize {
        self.runs.len()
    }

    /// Adds a run, which may be empty or touch the one before, to the list that is being written.
    #[inline]
    pub fn push(&mut self, run: Run) {
        let open = self.starts[self.len()] as usize;
        match self.runs[open..].last_mut() {
            Some(last) if last.end == run.start => last.end = run.end,
            _ if run.start < run.end => self.runs.push(run),
            _ => {}
        }
    }

    /// Ends the list that is being written.
    pub fn close(&mut self) {
        self.starts.push(self.runs.len() as u32);
    }

    pub fn push_list(&mut self, runs: &[Run]) {
        self.runs.extend_from_slice(runs);
        self.close();
    }
}

impl Index<usize> for RunLists {
    type Output = [Run];

    #[inline]
    fn index(&self, list: usize) -> &[Run] {
        &self.runs[self.starts[list] as usize..self.starts[list + 1] as usize]
    }
}

/// How many members of a set come before a site, in constant time.
pub(crate) struct Ranks {
    first: u32,
    last: u32,
    /// For each 32 sites from `first` on: the members before them, and a bit for each member.
    words: Vec<[u32; 2]>,
}

impl Ranks {
    /// The ranks of `members`, which ascend and lie within `span`.
    pub fn new(span: Run, members: impl Iterator<Item = u32>) -> Self {
        let mut words = vec![[0; 2]; span.sites().len() / 32 + 1];
        for offset in members.map(|site| site - span.start) {
            words[offset as usize / 32][1] |= 1 << (offset % 32);
        }
        let mut before = 0;
        for word in &mut words {
            word[0] = before;
            before += u32::count_ones(word[1]);
        }
        Self { first: span.start, last: span.end, words }
    }

    #[inline]
    pub fn of(&self, site: u32) -> u32 {
        let offset = site.max(self.first).min(self.last) - self.first;
        let [before, members] = self.words[offset as usize / 32];
        before + (members & ((1 << (offset % 32)) - 1)).count_ones()
    }
}
