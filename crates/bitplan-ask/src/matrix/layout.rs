//! Where each lead of each split has its bit.
//!
//! Splits stand in groups of up to 64, and a split's number is `64 * group + lane`. A group has one
//! *plane* for its splits' first leads, one for their second leads, and so on. A set of splits is thus
//! a word per group, and a set of leads a word per plane.

use std::ops::Range;

use super::bits::low_bits;

/// Lanes are counted this many at a time.
pub(crate) const CHUNK: usize = 16;

/// Up to 64 splits with about as many leads each.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    /// The number of splits.
    pub len: usize,
    /// The planes of their leads. The next plane holds their blockers, in a layout that has any.
    pub planes: Range<usize>,
    /// The lanes of all earlier planes.
    pub lanes_before: usize,
}

impl Group {
    /// The lanes of each of its planes: whole chunks.
    #[inline(always)]
    pub fn lanes(&self) -> usize {
        self.len.next_multiple_of(CHUNK)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub groups: Vec<Group>,
    pub planes: usize,
    /// The lanes of all planes.
    pub lanes: usize,
    /// Whether some row keeps some split from being put.
    pub blocks: bool,
}

impl Layout {
    /// Makes room for splits with these numbers of leads, which must not rise.
    pub fn new(mut arities: &[usize], blocks: bool) -> Self {
        let mut layout = Self { blocks, ..Self::default() };
        while let Some(&arity) = arities.first() {
            // A split with many leads would make a whole group pay for them.
            let len = arities.iter().take(64).take_while(|&&other| 4 * other > arity).count();
            let group =
                Group { len, planes: layout.planes..layout.planes + arity, lanes_before: layout.lanes };
            layout.planes += arity + usize::from(blocks);
            layout.lanes += (arity + usize::from(blocks)) * group.lanes();
            layout.groups.push(group);
            arities = &arities[len..];
        }
        layout
    }

    /// The numbers of the splits, in the order in which they were given.
    pub fn splits(&self) -> impl Iterator<Item = usize> {
        self.groups.iter().enumerate().flat_map(|(at, group)| 64 * at..64 * at + group.len)
    }

    /// Every split's number is below this.
    pub fn end(&self) -> usize {
        self.groups.last().map_or(0, |last| 64 * (self.groups.len() - 1) + last.lanes())
    }

    /// The planes of a split's leads. The last ones may be empty.
    #[inline(always)]
    pub fn planes_of(&self, split: usize) -> Range<usize> {
        self.groups[split / 64].planes.clone()
    }

    /// Whether some split has no lead in both sets.
    pub fn separates(&self, a: &[u64], b: &[u64]) -> bool {
        let shared =
            |group: &Group| group.planes.clone().fold(0, |shared, plane| shared | a[plane] & b[plane]);
        self.groups.iter().any(|group| shared(group) != low_bits(group.len))
    }
}
