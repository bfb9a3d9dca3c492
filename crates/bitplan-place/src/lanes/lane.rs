//! The numbers that a vector holds: 32 of 16 bits or, where cells are worth little, 64 of 8.

use fearless_simd::{SimdIntElement, i8x64, i16x32, prelude::*};

/// Sizes are counted in blocks of so many patterns: those of one vector of 16-bit numbers.
pub(super) const BLOCK: usize = 32;

/// The number in one lane.
pub(super) trait Lane: SimdIntElement + Into<i16> + 'static {
    /// The lanes of a vector.
    const COUNT: usize;
    const MAX: i16;
    /// The most that a cell may be worth: three rows of eight units fit in a lane.
    const MOST_WORTH: i16 = Self::MAX / 24;
    type Array: Copy + AsRef<[Self]> + AsMut<[Self]>;
    type Vector<S: Simd>: SimdInt<S, Element = Self, Array = Self::Array>;

    /// The lane for a number that fits.
    fn of(number: i16) -> Self;
    fn in_all(self) -> Lanes<Self>;
}

/// A number for each pattern of one vector.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Lanes<L: Lane>(pub L::Array);

macro_rules! lane {
    ($number:ty, $vector:ident) => {
        impl Lane for $number {
            const COUNT: usize = 64 / size_of::<Self>();
            const MAX: i16 = <$number>::MAX as i16;
            type Array = [Self; Self::COUNT];
            type Vector<S: Simd> = $vector<S>;

            #[inline(always)]
            fn of(number: i16) -> Self {
                number as Self
            }

            fn in_all(self) -> Lanes<Self> {
                Lanes([self; Self::COUNT])
            }
        }
    };
}

lane!(i8, i8x64);
lane!(i16, i16x32);

impl<L: Lane> Lanes<L> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> L::Vector<S> {
        L::Vector::load_array_ref(simd, &self.0)
    }

    pub fn first(&self) -> i16 {
        self.0.as_ref()[0].into()
    }
}

/// Turns a square of lanes over its diagonal, by a perfect shuffle for each bit of its side. They are done on
/// eight rows at a time, or four, so that these stay in registers.
#[inline(always)]
pub(super) fn transpose<S: Simd, L: Lane>(
    simd: S,
    from: &[Lanes<L>],
    between: &mut [Lanes<L>],
    to: &mut [Lanes<L>],
) {
    shuffle_all::<S, L, 8>(simd, from, between);
    if L::COUNT == BLOCK {
        shuffle_all::<S, L, 4>(simd, between, to)
    } else {
        shuffle_all::<S, L, 8>(simd, between, to)
    }
}

/// As many shuffles of the whole square as `ROWS` has bits.
#[inline(always)]
fn shuffle_all<S: Simd, L: Lane, const ROWS: usize>(simd: S, from: &[Lanes<L>], to: &mut [Lanes<L>]) {
    let (from, to, groups) = (&from[..L::COUNT], &mut to[..L::COUNT], L::COUNT / ROWS);
    for first in 0..groups {
        let mut rows: [_; ROWS] = std::array::from_fn(|row| from[first + groups * row].load(simd));
        for _ in 0..ROWS.ilog2() {
            let before = rows;
            for row in 0..ROWS / 2 {
                (rows[2 * row], rows[2 * row + 1]) = before[row].interleave(before[row + ROWS / 2]);
            }
        }
        for (row, lanes) in rows.into_iter().enumerate() {
            lanes.store_array(&mut to[ROWS * first + row].0);
        }
    }
}
