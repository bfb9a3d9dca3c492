//! Whether the splits of a spine have an order that leaves room for the rows that each rules out.
//!
//! The last split has the least room beside it, and rules out just the rows that no other does. So the
//! order is built from the last split backwards, and mostly fails at once or not at all.

use super::Spine;
use crate::matrix::bits::{low_bits, ones};
use crate::matrix::{Matrix, Room};

/// The steps that ordering may take at first, and for each step of choosing covers.
const FIRST_STEPS: u64 = 32;
const STEPS_PER_CHOICE: u64 = 4;

#[derive(Default)]
pub(super) struct Order {
    /// For some mutual rivals, which of the splits rule them out.
    rivals: Vec<u64>,
    steps_left: u64,
    work: u64,
}

impl Order {
    pub fn reset(&mut self) {
        self.steps_left = FIRST_STEPS;
    }

    pub fn earn(&mut self) {
        self.steps_left += STEPS_PER_CHOICE;
    }

    /// Takes the `room` after all the `splits`, and for each rival a bit for each split that rules it out.
    /// Returns the work too.
    #[inline(always)]
    pub fn find(
        &mut self,
        matrix: &Matrix,
        splits: &[usize],
        room: Room,
        rivals: impl Iterator<Item = u64>,
    ) -> (Spine, u64) {
        if !(1..64).contains(&splits.len()) {
            return (Spine::Unknown, 0);
        }
        self.rivals.clear();
        self.rivals.extend(rivals);
        self.work = (self.rivals.len() * splits.len()) as u64;
        (self.place_last(matrix, splits, low_bits(splits.len()), room), self.work)
    }

    /// Orders the `earlier` of the splits.
    fn place_last(&mut self, matrix: &Matrix, splits: &[usize], earlier: u64, room: Room) -> Spine {
        let Some(steps_left) = self.steps_left.checked_sub(1) else { return Spine::Unknown };
        self.steps_left = steps_left;
        self.work += 20 + self.rivals.len() as u64;
        let ends = matrix.prices.ends(matrix.prices.depth(room));
        let mut ruled_out = [0u32; 65];
        for by in self.rivals.iter().map(|by| by & earlier) {
            ruled_out[by.trailing_zeros() as usize] += u32::from(by & by.wrapping_sub(1) == 0);
        }
        let mut untried = earlier;
        while let Some(last) = ones(untried).min_by_key(|&last| ruled_out[last]) {
            untried ^= 1 << last;
            let split = splits[last];
            if ruled_out[last] > ends.saturating_mul(matrix.layout.planes_of(split).len() as u32 - 1) {
                continue;
            } else if earlier == 1 << last {
                return Spine::Starts(split);
            }
            match self.place_last(matrix, splits, earlier ^ 1 << last, room.before(matrix.prices.cost[split]))
            {
                Spine::Impossible => {}
                spine => return spine,
            }
        }
        Spine::Impossible
    }
}
