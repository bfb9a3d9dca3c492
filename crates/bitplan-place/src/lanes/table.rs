//! The patterns of units that fit in one row of a strip, and which of them may follow which.

use rustc_hash::FxHashMap;

use super::lane::{BLOCK, Lane, Lanes};

/// With at most this many patterns a row holds at most 8 units, on which the range of a lane relies.
pub(super) const MOST_PATTERNS: usize = 9 * BLOCK;

/// The offsets, along a strip and across it, from a cell to those that conflict with it.
pub(super) type Offsets = [[i32; 2]];

pub(super) struct Join {
    pub slot: u16,
    pub of: [u16; 2],
    /// More than that of any join that this one waits for.
    depth: u16,
}

pub(super) struct Table<L: Lane> {
    pub width: usize,
    /// A bit for each unit. The first pattern is empty.
    pub patterns: Vec<u32>,
    /// For each pattern: an earlier one, and the column that it lacks.
    pub growth: Vec<[u16; 2]>,
    /// For each pattern, the cells that it rules out two rows back.
    pub shadows: Vec<u32>,
    /// The number of [`Lanes`] that hold all patterns.
    pub blocks: usize,
    /// Block by block, for each pattern: the greatest number in the lanes of those that may precede
    /// it, and the least in the others.
    pub limits: Vec<Lanes<L>>,
    /// The first slots hold a number for each pattern. Each join fills a slot with the greater of
    /// two others, so that maxima over sets of patterns share their work.
    pub joins: Vec<Join>,
    /// For each pattern, the slot with the maximum over all that may lie two rows back.
    pub sources: Vec<u16>,
}

/// The cells that a pattern rules out, so many rows back.
fn shadow(offsets: &Offsets, pattern: u32, back: i32) -> u32 {
    let shifted = |across: i32| {
        if across < 0 {
            pattern.unbounded_shr(across.unsigned_abs())
        } else {
            pattern.unbounded_shl(across as u32)
        }
    };
    offsets.iter().filter(|offset| offset[0] == -back).fold(0, |cells, offset| cells | shifted(offset[1]))
}

/// The patterns of the widest row, of up to `width` cells, that has at most `most` of them. Each
/// comes with its entry of [`Table::growth`].
fn patterns(offsets: &Offsets, width: usize, most: usize) -> (usize, Vec<(u32, [u16; 2])>) {
    let mut patterns = vec![(0, [0, 0])];
    let width = width.min(u32::BITS as usize);
    for col in 0..width {
        let (count, beside) = (patterns.len(), shadow(offsets, 1 << col, 0));
        for at in 0..count {
            if patterns[at].0 & beside == 0 {
                patterns.push((patterns[at].0 | 1 << col, [at as u16, col as u16]));
            }
        }
        if patterns.len() > most {
            patterns.truncate(count);
            return (col, patterns);
        }
    }
    (width, patterns)
}

/// The widest strip whose patterns fit in so many blocks.
pub(super) fn widest(offsets: &Offsets, blocks: usize) -> usize {
    patterns(offsets, usize::MAX, blocks * BLOCK).0
}

impl<L: Lane> Table<L> {
    pub fn new(offsets: &Offsets, width: usize) -> Self {
        let (width, found) = patterns(offsets, width, MOST_PATTERNS);
        let (patterns, growth): (Vec<u32>, Vec<_>) = found.into_iter().unzip();
        let blocks = patterns.len().div_ceil(L::COUNT);
        let (least, greatest) = (L::of(-L::MAX - 1), L::of(L::MAX));
        let mut limits = vec![least.in_all(); blocks * patterns.len()];
        for (at, &pattern) in patterns.iter().enumerate() {
            let ruled_out = shadow(offsets, pattern, 1);
            for (block, earlier) in patterns.chunks(L::COUNT).enumerate() {
                for (limit, earlier) in limits[block * patterns.len() + at].0.as_mut().iter_mut().zip(earlier)
                {
                    *limit = if earlier & ruled_out == 0 { greatest } else { least };
                }
            }
        }
        let shadows: Vec<_> = patterns.iter().map(|&pattern| shadow(offsets, pattern, 2)).collect();
        let mut joiner = Joiner {
            beside: (0..width).map(|col| shadow(offsets, 1 << col, 0)).collect(),
            slots: patterns.iter().enumerate().map(|(at, &pattern)| ([pattern, 0], at as u16)).collect(),
            first: blocks * L::COUNT,
            joins: vec![],
        };
        let row = u32::MAX.unbounded_shr(u32::BITS - width as u32);
        let mut sources: Vec<_> = shadows.iter().map(|shadow| joiner.slot(0, row & !shadow)).collect();
        // Joins that do not wait for each other overlap in the processor.
        joiner.joins.sort_by_key(|join| join.depth);
        joiner.reuse_slots(&mut sources);
        Self { width, patterns, growth, shadows, blocks, limits, joins: joiner.joins, sources }
    }
}

struct Joiner {
    beside: Vec<u32>,
    slots: FxHashMap<[u32; 2], u16>,
    first: usize,
    joins: Vec<Join>,
}

impl Joiner {
    /// Lets each join write over a slot that has been read for the last time, so that all of them
    /// stay in the first cache.
    fn reuse_slots(&mut self, sources: &mut [u16]) {
        let count = self.first + self.joins.len();
        let mut reads = vec![0; count];
        let read = self.joins.iter().flat_map(|join| &join.of).chain(&*sources);
        read.for_each(|&slot| reads[usize::from(slot)] += 1);
        let mut moved: Vec<_> = (0..count as u16).collect();
        let mut unused: Vec<_> = (self.first as u16..count as u16).rev().collect();
        for join in &mut self.joins {
            for slot in &mut join.of {
                let old = usize::from(*slot);
                *slot = moved[old];
                reads[old] -= 1;
                unused.extend((reads[old] == 0).then_some(*slot));
            }
            let old = usize::from(join.slot);
            join.slot = unused.pop().expect("there is a slot for every join");
            moved[old] = join.slot;
        }
        sources.iter_mut().for_each(|source| *source = moved[usize::from(*source)]);
    }

    /// The slot of the maximum over the patterns that add any of the `open` cells to `pattern`.
    fn slot(&mut self, pattern: u32, open: u32) -> u16 {
        if let Some(&slot) = self.slots.get(&[pattern, open]) {
            return slot;
        }
        let col = open.trailing_zeros();
        let rest = open & !(1 << col);
        let of = [self.slot(pattern, rest), self.slot(pattern | 1 << col, rest & !self.beside[col as usize])];
        let slot = (self.first + self.joins.len()) as u16;
        self.joins.push(Join { slot, of, depth: open.count_ones() as u16 });
        self.slots.insert([pattern, open], slot);
        slot
    }
}
