//! Plain operations on words and on slices of them.

/// A word with its lowest `count` bits set, or all 64.
#[inline(always)]
pub(crate) fn low_bits(count: usize) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

/// The positions of a word's set bits, ascending.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(bit)
    })
}

/// The positions of the set bits of several words, ascending.
#[inline(always)]
pub(crate) fn members(words: &[u64]) -> impl Iterator<Item = usize> {
    positions(words.iter().copied().enumerate())
}

/// The same for words that come with their places. It is quicker than a `flat_map`.
#[inline(always)]
pub(crate) fn positions(
    mut words: impl Iterator<Item = (usize, u64)> + Clone,
) -> impl Iterator<Item = usize> + Clone {
    let (mut at, mut bits) = (0, 0u64);
    std::iter::from_fn(
        #[inline(always)]
        move || {
            while bits == 0 {
                (at, bits) = words.next()?;
            }
            let bit = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(at * 64 + bit)
        },
    )
}

/// Whether a bit is set. Bits past the end are not.
#[inline(always)]
pub(crate) fn has(words: &[u64], bit: usize) -> bool {
    words.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
}

#[inline(always)]
pub(crate) fn insert(words: &mut [u64], bit: usize) {
    words[bit / 64] |= 1 << (bit % 64);
}

#[inline(always)]
pub(crate) fn remove(words: &mut [u64], bit: usize) {
    words[bit / 64] &= !(1 << (bit % 64));
}

#[inline(always)]
pub(crate) fn count(words: &[u64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}

#[inline(always)]
pub(crate) fn is_empty(words: &[u64]) -> bool {
    words.iter().all(|&word| word == 0)
}

#[inline(always)]
pub(crate) fn intersect(words: &mut [u64], other: &[u64]) {
    words.iter_mut().zip(other).for_each(|(word, other)| *word &= other);
}

#[inline(always)]
pub(crate) fn unite(words: &mut [u64], other: &[u64]) {
    words.iter_mut().zip(other).for_each(|(word, other)| *word |= other);
}

/// Mirrors a square of 64 by 64 bits in its diagonal, by swapping ever smaller corners.
#[inline(always)]
pub(crate) fn transpose(square: &mut [u64; 64]) {
    swap_corners::<32>(square);
    swap_corners::<16>(square);
    swap_corners::<8>(square);
    swap_corners::<4>(square);
    swap_corners::<2>(square);
    swap_corners::<1>(square);
}

#[inline(always)]
fn swap_corners<const SIDE: usize>(square: &mut [u64; 64]) {
    let low_halves = u64::MAX / ((1 << SIDE) + 1);
    for band in square.chunks_exact_mut(2 * SIDE) {
        let (upper, lower) = band.split_at_mut(SIDE);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            let differ = (*upper >> SIDE ^ *lower) & low_halves;
            *upper ^= differ << SIDE;
            *lower ^= differ;
        }
    }
}
