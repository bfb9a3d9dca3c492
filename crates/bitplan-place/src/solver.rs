//! The most valuable layout of a whole map, round by round. Every goal is built on this.
//!
//! From the start there is a valid layout and a true bound, and a round only improves them.

use bitplan_core::Budget;
use fastrand::Rng;
use fixedbitset::FixedBitSet;

use crate::effort::Effort;
use crate::graph::{Conflicts, Graph, RUN_WORK};
use crate::ground::Ground;
use crate::lanes::Board;
use crate::runs::{self, Run};
use crate::search::Search;
use crate::tiles;

/// The memory that a search needs for each site, and for each of its runs.
const SITE_BYTES: u64 = 120;
pub(crate) const RUN_BYTES: u64 = 24;

/// A larger graph takes too long to set up, whatever the memory.
const MOST_BYTES: u64 = 3 << 30;

/// How many sites are looked at to estimate the size of a graph.
const SAMPLE: usize = 200;

/// Up to this many sites the first layout takes the heaviest first. Sorting more takes too long.
const MOST_SORTED: usize = 2_000_000;

/// A map is swept at once on vector lanes if that takes no more work than this for each site.
const NARROW_PACE: u64 = 2_000;

/// The sites to choose from, and what they are worth: more than 0.
pub(crate) struct Map<'a> {
    pub ground: &'a Ground<'a>,
    pub open: FixedBitSet,
    pub weight: &'a (dyn Fn(u32) -> i64 + Sync),
}

/// An estimate of how crowded some sites are.
pub(crate) struct Crowding {
    /// The memory that a search of them needs.
    pub bytes: u64,
    /// How many numbers of the ground one of them rules out.
    pub reach: usize,
}

impl Crowding {
    /// Whether the sites can be searched as one graph.
    pub fn fits(&self, budget: &Budget) -> bool {
        self.bytes <= MOST_BYTES && budget.affords(self.bytes)
    }
}

impl Map<'_> {
    pub fn sites(&self) -> impl Iterator<Item = u32> {
        self.open.ones().map(|site| site as u32)
    }

    pub fn value(&self, layout: &[u32]) -> i64 {
        layout.iter().map(|&site| (self.weight)(site)).sum()
    }

    pub fn graph(&self, sites: Vec<u32>, budget: &Budget) -> Option<Graph> {
        Graph::new(self.ground, sites, self.weight, budget)
    }

    pub fn crowding(&self, within: &[Run]) -> Crowding {
        let count: usize = within.iter().map(|run| self.open.count_ones(run.indices())).sum();
        let (mut sampled, mut runs, mut reach) = (0, 0, 0);
        for site in runs::among(within, &self.open).step_by(count / SAMPLE + 1) {
            let mut end = u32::MAX;
            self.ground.around(site, |run| {
                runs += u64::from(std::mem::replace(&mut end, run.end) != run.start);
                reach += run.sites().len();
            });
            sampled += 1;
        }
        let sampled = sampled.max(1);
        Crowding {
            bytes: count as u64 * (SITE_BYTES + RUN_BYTES * runs / sampled as u64),
            reach: reach / sampled,
        }
    }

    /// Adds to `layout` every site that fits, the heaviest first, until it has `most` units or the
    /// budget ends. The units stay in the order in which they came.
    pub fn fill(&self, layout: &mut Vec<u32>, most: usize, budget: &Budget) -> Option<()> {
        let (mut blocked, mut effort) =
            (FixedBitSet::with_capacity(self.open.len()), Effort::unlimited(budget));
        let mut block = |unit: u32, blocked: &mut FixedBitSet| {
            let mut runs = 0;
            self.ground.around(unit, |run| {
                run.insert_into(blocked);
                runs += 1;
            });
            effort.spend(RUN_WORK * runs)
        };
        layout.iter().try_for_each(|&unit| block(unit, &mut blocked))?;
        let mut sorted = vec![];
        if self.open.count_ones(..) <= MOST_SORTED {
            sorted.extend(self.sites().map(|site| (-(self.weight)(site), site)));
            sorted.sort_unstable();
        }
        for site in sorted.iter().map(|site| site.1).chain(self.sites()) {
            if layout.len() < most && !blocked[site as usize] {
                layout.push(site);
                block(site, &mut blocked)?;
            }
        }
        Some(())
    }

    /// The sum of the heaviest weights of plain blocks whose sites all conflict.
    fn rough_bound(&self, budget: &Budget) -> Option<i64> {
        let mut bound = 0;
        self.ground.cliques(&mut Effort::unlimited(budget), |block| {
            bound += block.flat_map(|run| run.among(&self.open)).map(self.weight).max().unwrap_or(0);
        })?;
        Some(bound)
    }

    /// The best layout, if the map is narrow enough for one sweep on vector lanes.
    fn solve_narrow(&self, budget: &Budget) -> Option<Vec<u32>> {
        let count = self.open.count_ones(..);
        if !self.ground.is_narrow() || !budget.affords(32 * count as u64) {
            return None;
        }
        let sites: Vec<_> = self.sites().collect();
        let weights: Vec<_> = sites.iter().map(|&site| (self.weight)(site)).collect();
        let layout = Board::new(self.ground, &sites, &weights)?.solve(NARROW_PACE * count as u64, budget)?;
        Some(layout.into_iter().map(|unit| sites[unit as usize]).collect())
    }
}

pub(crate) struct Solver<'a> {
    map: Map<'a>,
    budget: &'a Budget,
    /// Ascending.
    pub layout: Vec<u32>,
    pub value: i64,
    pub bound: i64,
    /// The work for each site in the next round.
    pub pace: u64,
    stage: Stage,
}

enum Stage {
    Fresh,
    Whole(Search),
    Tiled(Rng),
}

impl<'a> Solver<'a> {
    /// Finds a first layout and a first bound. `total` is at least the weight of all sites.
    pub fn new(map: Map<'a>, total: i64, budget: &'a Budget) -> Self {
        let (layout, bound) = if let Some(layout) = map.solve_narrow(budget) {
            let value = map.value(&layout);
            (layout, value)
        } else {
            let mut layout = vec![];
            map.fill(&mut layout, usize::MAX, budget);
            layout.sort();
            (layout, map.rough_bound(budget).unwrap_or(total))
        };
        Self {
            value: map.value(&layout),
            map,
            budget,
            layout,
            bound,
            pace: 2000.0_f64 as u64,
            stage: Stage::Fresh,
        }
    }

    /// Does one round. Layouts worth at most `floor` are of no interest.
    pub fn advance(&mut self, floor: i64) -> Option<()> {
        let Self { map, budget, .. } = self;
        if let Stage::Fresh = self.stage {
            self.stage = if map.crowding(&[Run { start: 0, end: map.open.len() as u32 }]).fits(budget) {
                Stage::Whole(Search::new(map.graph(map.sites().collect(), budget)?, &self.layout, budget)?)
            } else {
                Stage::Tiled(Rng::with_seed(budget.seed()))
            };
        }
        match &mut self.stage {
            Stage::Fresh => {}
            Stage::Whole(search) => {
                search.advance(self.pace, floor.max(self.value), map.ground, budget);
                self.bound = self.bound.min(search.bound());
                if search.value() > self.value {
                    self.layout = search.layout();
                }
            }
            Stage::Tiled(rng) => {
                self.bound = self
                    .bound
                    .min(tiles::round(map, &mut self.layout, self.pace, rng, budget).unwrap_or(i64::MAX));
            }
        }
        self.value = map.value(&self.layout);
        self.pace = (self.pace as f64 * 2.0_f64) as u64;
        Some(())
    }
}
