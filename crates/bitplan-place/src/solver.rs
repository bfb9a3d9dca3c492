//! The most valuable layout of a whole map, round by round. Every goal is built on this.
//!
//! From the start there is a valid layout and a true bound, and a round only improves them.

use std::time::Duration;

use bitplan_core::Budget;
use fastrand::Rng;

use crate::coarse::Coarse;
use crate::effort::{beside_units, is_spent};
use crate::map::Map;
use crate::search::Search;
use crate::tiles;

/// The work for each site in the first round. On a large map it is lowered, as far as the least pace,
/// so that this round ends after about so much work.
pub(crate) const USUAL_PACE: u64 = 4_000;
const LEAST_PACE: u64 = 500;
const FIRST_ROUND: u64 = 300_000_000;

/// The time that a search takes to end, for each of its sites.
const ENDING_TIME: Duration = Duration::from_nanos(30);

pub(crate) struct Solver<'a> {
    map: Map<'a>,
    /// Without what it takes to keep the layout and to hand it over.
    budget: Budget,
    /// Ascending.
    pub layout: Vec<u32>,
    pub value: i64,
    pub bound: i64,
    /// The work for each site in the next round.
    pub pace: u64,
    method: Option<Method>,
}

enum Method {
    Coarse(Coarse),
    Whole(Search),
    Tiled(Rng),
}

impl<'a> Solver<'a> {
    /// Finds a first layout and a first bound. `total` is at least the weight of all sites.
    pub fn new(map: Map<'a>, total: i64, budget: &Budget) -> Self {
        let (layout, bound) = if let Some(layout) = map.solve_narrow(budget) {
            let value = map.value(&layout);
            (layout, value)
        } else {
            let mut layout = vec![];
            map.fill(&mut layout, usize::MAX, budget);
            layout.sort();
            let bound = map.rough_bound(&beside_units(budget, layout.len()).overtime());
            (layout, bound.unwrap_or(total))
        };
        let value = map.value(&layout);
        let coarse = (value < bound).then(|| Coarse::new(&map, budget.seed())).flatten();
        let pace = coarse.as_ref().map_or_else(|| first_pace(&map), Coarse::pace);
        let budget = beside_units(budget, layout.len());
        Self { value, map, budget, layout, bound, pace, method: coarse.map(Method::Coarse) }
    }

    /// Whether the budget has no room for another round.
    pub fn is_spent(&self) -> bool {
        is_spent(&self.budget)
    }

    /// Does one round, of about twice the last's work or more. Layouts worth at most `floor` are of no interest.
    pub fn advance(&mut self, floor: i64) {
        let Self { map, budget, .. } = self;
        self.method = self.method.take().or_else(|| {
            let Some(room) = map.room_for_graph(budget) else {
                return Some(Method::Tiled(Rng::with_seed(budget.seed())));
            };
            *budget = room.sooner(ENDING_TIME * map.count() as u32);
            Search::new(map.graph(map.sites().collect(), budget)?, &self.layout, budget).map(Method::Whole)
        });
        let (pace, floor) = (self.pace, floor.max(self.value));
        self.pace = pace.saturating_mul(2);
        let bound = match &mut self.method {
            Some(Method::Coarse(coarse)) => {
                let bound = coarse.round(map, &mut self.layout, floor, budget);
                match coarse.is_done() {
                    true => (self.pace, self.method) = (first_pace(map).max(self.pace), None),
                    false => self.pace = coarse.pace(),
                }
                bound
            }
            Some(Method::Whole(search)) => {
                search.advance(pace, floor, map.ground, budget);
                if search.value() > self.value {
                    self.layout = search.layout();
                }
                Some(search.bound())
            }
            Some(Method::Tiled(rng)) => {
                // Tiles are set up anew in each round, so there had better be few rounds.
                self.pace = pace.saturating_mul(4);
                tiles::round(map, &mut self.layout, pace, rng, budget)
            }
            None => None,
        };
        self.bound = self.bound.min(bound.unwrap_or(i64::MAX));
        self.value = map.value(&self.layout);
    }
}

fn first_pace(map: &Map) -> u64 {
    (FIRST_ROUND / map.count().max(1) as u64).clamp(LEAST_PACE, USUAL_PACE)
}
