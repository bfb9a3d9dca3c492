//! The last two questions of a path, without counting anything.
//!
//! With no question left, two rivals are a core. With one more, try any split that no core so far has
//! refuted: it either works or yields a new core. Cores this small refute most splits at a stroke.

use super::Found;
use super::sieve::Sieve;
use crate::matrix::bits::{count, intersect, low_bits, members};
use crate::matrix::{Matrix, Rows};

/// The most questions that the endgame takes on.
pub(super) const DEPTH: u32 = 2;

/// The sieve makes for large cores, so it is used only when a core has refuted less than one in
/// `SLOW_PROGRESS` of the splits, and more than a few are left.
const SLOW_PROGRESS: usize = 6;
const FEW_SPLITS: usize = 12;

#[derive(Default)]
struct Frame {
    alive: Vec<u64>,
    /// The core of the latest failure one question down.
    core: Vec<u64>,
    child: Rows,
}

#[derive(Default)]
pub(super) struct Endgame {
    frames: [Frame; DEPTH as usize],
    sieve: Sieve,
}

impl Endgame {
    /// A plan of at most `depth` questions, whatever they cost, and the work that it took. If there is
    /// none, `core` is set.
    pub fn solve(
        &mut self,
        matrix: &Matrix,
        rows: &Rows,
        depth: u32,
        core: &mut [u64],
    ) -> (Option<Found>, u64) {
        for frame in &mut self.frames {
            frame.alive.resize(matrix.layout.groups.len(), 0);
            frame.core.resize(matrix.layout.planes, 0);
        }
        let (frames, mut work) = (&mut self.frames[..depth as usize], 0);
        // Up to 128 yes/no splits are the usual case, and a known shape makes for much quicker loops.
        let found = match (matrix.layout.groups.len(), matrix.layout.planes) {
            (1, 2) => Play::<1> { matrix, work: &mut work, sieve: &mut self.sieve }.solve(rows, frames, core),
            (2, 4) => Play::<2> { matrix, work: &mut work, sieve: &mut self.sieve }.solve(rows, frames, core),
            _ => Play::<0> { matrix, work: &mut work, sieve: &mut self.sieve }.solve(rows, frames, core),
        };
        (found, work)
    }
}

/// `PAIRS` is the number of groups if each has just two planes, and else 0.
struct Play<'a, const PAIRS: usize> {
    matrix: &'a Matrix,
    work: &'a mut u64,
    sieve: &'a mut Sieve,
}

impl<const PAIRS: usize> Play<'_, PAIRS> {
    /// Each of the `frames` allows one question. Shorter plans are tried first, and their core refutes
    /// every split that would rule out no row.
    fn solve(&mut self, rows: &Rows, frames: &mut [Frame], core: &mut [u64]) -> Option<Found> {
        let matrix = self.matrix;
        let [frame, last] = frames else {
            return match frames.first_mut() {
                Some(last) => self.last(rows, last, core),
                None => self.end(matrix.rivals(rows), core),
            };
        };
        if let Some(found) = self.last(rows, last, core) {
            return Some(found);
        }
        self.ask(
            rows,
            frame,
            core,
            matrix.labels.loose.is_empty(),
            #[inline(always)]
            |play, Frame { child, core, .. }, split, plane| {
                *play.work += rows.words().len() as u64;
                child.select(rows, matrix.lead(split, plane));
                play.last(child, last, core)
            },
        )
    }

    #[inline(always)]
    fn last(&mut self, rows: &Rows, frame: &mut Frame, core: &mut [u64]) -> Option<Found> {
        let matrix = self.matrix;
        if let Some(found) = self.end(matrix.rivals(rows), core) {
            return Some(found);
        }
        self.ask(
            rows,
            frame,
            core,
            false,
            #[inline(always)]
            |play, Frame { child, core, .. }, split, plane| {
                play.end(matrix.rivals_within(rows, matrix.lead(split, plane), child), core)
            },
        )
    }

    #[inline(always)]
    fn end(&mut self, rivals: Option<(usize, usize)>, core: &mut [u64]) -> Option<Found> {
        let planes = self.planes();
        *self.work += 6 + planes as u64;
        let Some((a, b)) = rivals else { return Some(Found::END) };
        let (a, b) = (&self.matrix.leads_of(a)[..planes], &self.matrix.leads_of(b)[..planes]);
        (0..planes).for_each(|plane| core[plane] = a[plane] & b[plane]);
        None
    }

    /// Finds a split for whose every lead `below` has a plan. `core` comes in as that of a shorter attempt.
    #[inline(always)]
    fn ask(
        &mut self,
        rows: &Rows,
        frame: &mut Frame,
        core: &mut [u64],
        mut may_sift: bool,
        mut below: impl FnMut(&mut Self, &mut Frame, usize, usize) -> Option<Found>,
    ) -> Option<Found> {
        let (matrix, groups, core) = (self.matrix, self.groups(), &mut core[..self.planes()]);
        (0..groups)
            .for_each(|at| frame.alive[at] = low_bits(matrix.layout.groups[at].len) & !self.owners(at, core));
        let mut before = usize::MAX;
        'splits: loop {
            if may_sift {
                let left = count(&frame.alive[..groups]);
                if left > FEW_SPLITS && before - left < left / SLOW_PROGRESS {
                    *self.work += self.sieve.sift(matrix, rows, &mut frame.alive, core);
                    may_sift = false;
                }
                before = left;
            }
            let split = members(&frame.alive[..groups]).next()?;
            if PAIRS == 0
                && let Some(blocker) = matrix.blocker(rows, split)
            {
                let leads = matrix.leads_of(blocker);
                (0..groups).for_each(|at| frame.alive[at] &= !leads[matrix.layout.groups[at].planes.end]);
                intersect(core, leads);
                continue;
            }
            let mut dearest = 0.0f64;
            for plane in self.planes_of(split / 64) {
                let Some(found) = below(self, frame, split, plane) else {
                    (0..groups).for_each(|at| frame.alive[at] &= !self.owners(at, &frame.core));
                    intersect(core, &frame.core[..self.planes()]);
                    continue 'splits;
                };
                dearest = if found.value > dearest { found.value } else { dearest };
            }
            return Some(Found { value: matrix.prices.cost[split] + dearest, split: Some(split) });
        }
    }

    /// The splits of a group that have one of these leads.
    #[inline(always)]
    fn owners(&self, group: usize, leads: &[u64]) -> u64 {
        self.planes_of(group).fold(0, |owners, plane| owners | leads[plane])
    }

    #[inline(always)]
    fn groups(&self) -> usize {
        if PAIRS > 0 { PAIRS } else { self.matrix.layout.groups.len() }
    }

    #[inline(always)]
    fn planes(&self) -> usize {
        if PAIRS > 0 { 2 * PAIRS } else { self.matrix.layout.planes }
    }

    #[inline(always)]
    fn planes_of(&self, group: usize) -> std::ops::Range<usize> {
        if PAIRS > 0 { 2 * group..2 * group + 2 } else { self.matrix.layout.planes_of(64 * group) }
    }
}
