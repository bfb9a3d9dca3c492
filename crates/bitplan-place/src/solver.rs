//! The most valuable layout of a whole map, round by round. Every goal is built on this.
//!
//! From the start there is a valid layout and a true bound, and a round only improves them.

use bitplan_core::Budget;
use fastrand::Rng;

use crate::map::Map;
use crate::search::Search;
use crate::tiles;

/// The work for each site in the first round. On a large map it is lowered, as far as the least pace,
/// so that this round ends after about so much work.
pub(crate) const USUAL_PACE: u64 = 4_000;
const LEAST_PACE: u64 = 500;
const FIRST_ROUND: u64 = 300_000_000;

pub(crate) struct Solver<'a> {
    map: Map<'a>,
    budget: &'a Budget,
    /// Ascending.
    pub layout: Vec<u32>,
    pub value: i64,
    pub bound: i64,
    /// The work for each site in the next round.
    pub pace: u64,
    method: Option<Method>,
}

enum Method {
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
        let pace = (FIRST_ROUND / map.count().max(1) as u64).clamp(LEAST_PACE, USUAL_PACE);
        Self { value: map.value(&layout), map, budget, layout, bound, pace, method: None }
    }

    /// Does one round, of at least twice the last's work. Layouts worth at most `floor` are of no interest.
    pub fn advance(&mut self, floor: i64) {
        let Self { map, budget, .. } = self;
        self.method = self.method.take().or_else(|| {
            if !map.fits(budget) {
                return Some(Method::Tiled(Rng::with_seed(budget.seed())));
            }
            Search::new(map.graph(map.sites().collect(), budget)?, &self.layout, budget).map(Method::Whole)
        });
        match &mut self.method {
            Some(Method::Whole(search)) => {
                search.advance(self.pace, floor.max(self.value), map.ground, budget);
                self.bound = self.bound.min(search.bound());
                if search.value() > self.value {
                    self.layout = search.layout();
                }
            }
            Some(Method::Tiled(rng)) => {
                let bound = tiles::round(map, &mut self.layout, self.pace, rng, budget);
                self.bound = self.bound.min(bound.unwrap_or(i64::MAX));
                // Tiles are set up anew in each round, so there had better be few rounds.
                self.pace = self.pace.saturating_mul(2);
            }
            None => {}
        }
        self.value = map.value(&self.layout);
        self.pace = self.pace.saturating_mul(2);
    }
}
