//! The sites of the ground that may be chosen, and what can be done with them without a graph.

use bitplan_core::Budget;
use fixedbitset::FixedBitSet;

use crate::area::Shape;
use crate::effort::{Effort, beside_units, is_spent};
use crate::graph::{Conflicts, Graph, RUN_WORK};
use crate::ground::Ground;
use crate::lanes::Board;
use crate::runs::{self, Run};

/// The memory that a search needs for each site, and for each of its runs.
const SITE_BYTES: u64 = 120;
const RUN_BYTES: u64 = 24;

/// A search needs one part in so many more, for the methods that take what there is.
const SPARE_SHARE: u64 = 4;

/// A larger search takes too long to set up, whatever the memory.
pub(crate) const MOST_BYTES: u64 = 3 << 30;

/// How many sites are looked at for an estimate.
const SAMPLE: usize = 200;

/// Only about so many of the heaviest sites are sorted. Sorting more takes too long.
const MOST_SORTED: usize = 1_000_000;

/// A site and its weight, twice over, for the sample may be off by that much.
const SORTED_BYTES: u64 = 32;

/// A first layout sees after so many units whether the budget can take more.
const UNITS_PER_POLL: usize = 1 << 16;

/// A map is swept at once on vector lanes if that takes no more work than this for each site.
const NARROW_PACE: u64 = 2_000;

pub(crate) struct Map<'a> {
    pub ground: &'a Ground<'a>,
    /// The sites to choose from.
    pub open: FixedBitSet,
    /// What an open site is worth.
    pub weight: &'a (dyn Fn(u32) -> i64 + Sync),
    /// No site is worth more.
    pub heaviest: i64,
}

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
    pub fn sites(&self) -> impl Iterator<Item = u32> {
        self.open.ones().map(|site| site as u32)
    }

    pub fn count(&self) -> usize {
        self.open.count_ones(..)
    }

    /// All numbers of the ground.
    pub fn extent(&self) -> [Run; 1] {
        [Run { start: 0, end: self.open.len() as u32 }]
    }

    pub fn value(&self, layout: &[u32]) -> i64 {
        layout.iter().map(|&site| (self.weight)(site)).sum()
    }

    pub fn graph(&self, sites: Vec<u32>, budget: &Budget) -> Option<Graph> {
        Graph::new(self.ground, sites, self.weight, budget)
    }

    /// What is left of the budget while all sites are searched as one graph, if they can be.
    pub fn room_for_graph(&self, budget: &Budget) -> Option<Budget> {
        self.crowding(&self.extent()).room(budget)
    }

    pub fn crowding(&self, within: &[Run]) -> Crowding {
        let sites: usize = within.iter().map(|run| self.open.count_ones(run.indices())).sum();
        let (sample, mut runs, mut reach) = (self.sample(within), 0, 0);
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

    /// Some sites, evenly from all that are `within` these runs.
    fn sample(&self, within: &[Run]) -> Vec<u32> {
        const PIECE: u32 = 1024;
        let pieces = |run: &Run| {
            run.sites().step_by(PIECE as usize).map({
                let end = run.end;
                move |start| Run { start, end: end.min(start + PIECE) }
            })
        };
        let step = within.iter().map(|run| self.open.count_ones(run.indices())).sum::<usize>() / SAMPLE + 1;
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

    /// Adds to `layout` every site that fits, the heaviest first, until it has `most` units or the
    /// budget ends. The units stay in the order in which they came.
    pub fn fill(&self, layout: &mut Vec<u32>, most: usize, budget: &Budget) -> Option<()> {
        let (mut left, mut effort) = (self.open.clone(), Effort::unlimited(budget));
        let mut block = |unit: u32, left: &mut FixedBitSet| {
            let mut runs = 0;
            self.ground.around(unit, |run| {
                run.remove_from(left);
                runs += 1;
            });
            effort.spend(RUN_WORK * runs)
        };
        layout.iter().try_for_each(|&unit| block(unit, &mut left))?;
        let (mut heavy, [mut rest]) = (self.heaviest_first(budget).into_iter(), self.extent());
        while layout.len() < most
            && let Some(site) = heavy
                .find(|&site| left[site as usize])
                .or_else(|| rest.first_among(&left).inspect(|site| rest.start = site + 1))
        {
            layout.push(site);
            block(site, &mut left)?;
            if layout.len().is_multiple_of(UNITS_PER_POLL) && is_spent(&beside_units(budget, layout.len())) {
                return None;
            }
        }
        Some(())
    }

    /// The sites that stand out by their weight, the heaviest first.
    fn heaviest_first(&self, budget: &Budget) -> Vec<u32> {
        let mut sample: Vec<_> = self.sample(&self.extent()).into_iter().map(self.weight).collect();
        sample.sort_unstable_by_key(|weight| -weight);
        let (count, Some(lightest)) = (self.count(), sample.last()) else { return vec![] };
        let mut most = count.min(MOST_SORTED);
        while most > 1 && !budget.affords(SORTED_BYTES * most as u64) {
            most /= 2;
        }
        if count > most && sample[0] == *lightest {
            return vec![];
        }
        let least = sample.get(sample.len() * most / count).unwrap_or(lightest);
        let heavy = self.sites().map(|site| (-(self.weight)(site), site)).filter(|site| site.0 < -least);
        let mut sites: Vec<_> = heavy.take(2 * most).collect();
        sites.sort_unstable();
        sites.into_iter().map(|site| site.1).collect()
    }

    /// The lesser of two quick bounds: by blocks, and by area.
    pub fn rough_bound(&self, budget: &Budget) -> Option<i64> {
        let effort = &mut Effort::unlimited(budget);
        self.bound_by_blocks(effort).into_iter().chain(self.bound_by_area(effort)).min()
    }

    /// The sum of the heaviest weights of plain blocks whose sites all conflict.
    fn bound_by_blocks(&self, effort: &mut Effort) -> Option<i64> {
        let mut bound = 0;
        self.ground.cliques(effort, |block| {
            let mut weights = block.flat_map(|run| run.among(&self.open)).map(self.weight);
            let mut most = 0;
            while most < self.heaviest
                && let Some(weight) = weights.next()
            {
                most = most.max(weight);
            }
            bound += most;
        })?;
        Some(bound)
    }

    /// It is worth finding only if its shape is larger than a block.
    pub fn bound_by_area(&self, effort: &mut Effort) -> Option<i64> {
        let (cols, stencil) = (self.ground.cols()?, self.ground.sure_stencil(effort)?);
        let shape = Shape::within(&stencil).filter(|shape| shape.cells() > self.ground.block_cells())?;
        (shape.most_units(&self.open, cols, effort)? as i64).checked_mul(self.heaviest)
    }

    /// The best layout, if the map is narrow enough for one sweep on vector lanes.
    pub fn solve_narrow(&self, budget: &Budget) -> Option<Vec<u32>> {
        let count = self.count() as u64;
        if !self.ground.is_narrow() || !budget.affords(SITE_BYTES / 4 * count) {
            return None;
        }
        let mut sites = Vec::with_capacity(count as usize);
        sites.extend(self.sites());
        let weights: Vec<_> = sites.iter().map(|&site| (self.weight)(site)).collect();
        let layout = Board::new(self.ground, &sites, &weights)?.solve(NARROW_PACE * count, budget)?;
        Some(layout.into_iter().map(|unit| sites[unit as usize]).collect())
    }
}
