//! Estimates, from a sample of the sites, of what their graph would take.

use bitplan_core::Budget;

use super::Map;
use crate::graph::Conflicts;
use crate::runs::{self, Run};

/// The memory that a search needs for each site, and for each of its runs.
pub(super) const SITE_BYTES: u64 = 120;
const RUN_BYTES: u64 = 24;

/// A search needs one part in so many more, for the methods that take what there is.
const SPARE_SHARE: u64 = 4;

/// A larger search takes too long to set up, whatever the memory.
pub(crate) const MOST_BYTES: u64 = 3 << 30;

/// How many sites are looked at for an estimate.
const SAMPLE: usize = 200;

/// The sample is found by counting the sites among so many numbers at a time.
const PIECE: u32 = 1024;

/// An estimate of how crowded some sites are.
#[derive(Clone, Copy)]
pub(crate) struct Crowding {
    pub sites: u64,
    /// The runs that each conflicts with.
    pub runs: u64,
    /// How many numbers of the ground each rules out.
    pub reach: usize,
}

impl Crowding {
    /// The memory that a search needs for each site.
    pub fn bytes(&self) -> u64 {
        SITE_BYTES + RUN_BYTES * self.runs
    }

    /// What is left of the budget beside a search of these sites, if it fits.
    pub fn room(&self, budget: &Budget) -> Option<Budget> {
        let bytes = self.sites * self.bytes();
        (bytes <= MOST_BYTES && budget.affords(bytes + bytes / SPARE_SHARE)).then(|| budget.holding(bytes))
    }
}

impl Map<'_> {
    /// What is left of the budget while all sites are searched as one graph, if they can be.
    pub fn room_for_graph(&self, budget: &Budget) -> Option<Budget> {
        self.crowding(&self.extent()).room(budget)
    }

    pub fn crowding(&self, within: &[Run]) -> Crowding {
        let sites: usize = within.iter().map(|run| self.open.count_ones(run.indices())).sum();
        let (sample, mut runs, mut reach) = (self.sample(within, sites), 0, 0);
        for &site in &sample {
            let mut end = u32::MAX;
            self.ground.around(site, |run| {
                runs += u64::from(std::mem::replace(&mut end, run.end) != run.start);
                reach += run.sites().len();
            });
        }
        let sampled = sample.len().max(1);
        Crowding { sites: sites as u64, runs: runs.div_ceil(sampled as u64), reach: reach / sampled }
    }

    /// Some sites, evenly from all the `sites` that there are `within` these runs.
    pub(super) fn sample(&self, within: &[Run], sites: usize) -> Vec<u32> {
        let pieces = |run: &Run| {
            run.sites().step_by(PIECE as usize).map({
                let end = run.end;
                move |start| Run { start, end: end.min(start + PIECE) }
            })
        };
        let step = sites / SAMPLE + 1;
        let (mut sample, mut to_skip) = (vec![], 0);
        for piece in within.iter().flat_map(pieces) {
            let count = self.open.count_ones(piece.indices());
            if to_skip < count {
                sample.extend(runs::among(&[piece], &self.open).skip(to_skip).step_by(step));
                to_skip += (count - to_skip).next_multiple_of(step);
            }
            to_skip -= count;
        }
        sample
    }
}
