//! The most valuable layout of at most so many units.
//!
//! Charge a price for each unit, and the limit can be forgotten: the best layout at that price, plus
//! the price of all the units allowed, is a bound. The price that is tried is the one at which the
//! known layouts on either side of the limit are worth the same. What is left of the gap is closed by
//! a sweep that counts units, over the few sites that are worth nearly the price.

use bitplan_core::{Budget, Status};
use fixedbitset::FixedBitSet;

use super::Best;
use crate::effort::{beside_units, is_spent};
use crate::map::Map;
use crate::solver::{Solver, USUAL_PACE};
use crate::sweep::{Quota, solve_within};
use crate::weights::Weights;

/// Prices are this many times as fine as weights.
const FINE: i64 = 64;

/// The most prices that one round tries.
const PRICES: usize = 8;

pub(crate) fn solve(map: &Map, weights: &Weights, units: usize, budget: &Budget) -> Best {
    let bound = weights.total.min(map.heaviest.saturating_mul(units as i64));
    // The market keeps a few layouts of up to twice the units, and a set of sites for each price.
    let budget = &beside_units(budget, 4 * units).holding(size_of_val(map.open.as_slice()) as u64);
    let mut market = Market {
        map,
        units,
        budget,
        best: Best { bound, ..Best::default() },
        values: vec![0],
        sides: Default::default(),
        tightest: None,
    };
    let mut greedy = vec![];
    map.fill(&mut greedy, 2 * units, budget);
    market.record(greedy);
    let mut pace = USUAL_PACE;
    let is_done = |best: &Best| {
        let outcome = weights.outcome(best.value, best.bound);
        budget.report(outcome);
        outcome.status() == Status::Optimal || is_spent(budget)
    };
    loop {
        let mut tried = vec![];
        while tried.len() < PRICES && !tried.contains(&market.price()) {
            if is_done(&market.best) {
                return market.best;
            }
            tried.push(market.price());
            market.try_price(market.price(), pace, weights.total);
        }
        market.mix();
        if market.best.value < market.best.bound {
            market.sweep(pace);
        }
        pace = pace.saturating_mul(4);
    }
}

struct Market<'a> {
    map: &'a Map<'a>,
    units: usize,
    budget: &'a Budget,
    best: Best,
    /// For each number of units, the greatest weight that a layout was seen to have.
    values: Vec<i64>,
    /// The latest priced layouts within the limit and past it.
    sides: [Vec<u32>; 2],
    /// The least bound that a price has given, in fine units, and that price.
    tightest: Option<(i64, i64)>,
}

impl Market<'_> {
    /// The slope, at the limit, of the upper hull of the known values by count.
    fn price(&self) -> i64 {
        let slope =
            |from: usize, to: usize| (self.values[to] - self.values[from]) as f64 / (to - from) as f64;
        let mut hull = vec![0];
        for count in 1..self.values.len() {
            while let [.., before, last] = hull[..]
                && slope(before, last) <= slope(last, count)
            {
                hull.pop();
            }
            hull.push(count);
        }
        let edge = hull.windows(2).find(|edge| edge[1] > self.units);
        edge.map_or(0, |edge| (slope(edge[0], edge[1]).max(0.0) * FINE as f64) as i64)
    }

    /// The sites that are worth more than a price.
    fn above(&self, price: i64) -> FixedBitSet {
        let mut open = FixedBitSet::with_capacity(self.map.open.len());
        open.extend(
            self.map.sites().filter(|&site| (self.map.weight)(site) * FINE > price).map(|site| site as usize),
        );
        open
    }

    fn try_price(&mut self, price: i64, pace: u64, total: i64) {
        let (map, budget) = (self.map, self.budget);
        let weight = |site| (map.weight)(site) * FINE - price;
        let priced = Map {
            ground: map.ground,
            open: self.above(price),
            weight: &weight,
            heaviest: map.heaviest * FINE - price,
        };
        let mut solver = Solver::new(priced, total * FINE, budget);
        while solver.value < solver.bound && solver.pace <= pace && !solver.is_spent() {
            solver.advance(0);
        }
        let bound = solver.bound + price * self.units as i64;
        self.tightest = self.tightest.into_iter().chain([(bound, price)]).min();
        self.best.bound = self.best.bound.min(bound / FINE);
        self.sides[usize::from(solver.layout.len() > self.units)] = solver.layout.clone();
        self.record(solver.layout);
    }

    /// Learns from a layout of any size, filled up to the limit or cut down to it.
    fn record(&mut self, mut layout: Vec<u32>) {
        if layout.len() <= self.units {
            self.map.fill(&mut layout, self.units + 1, self.budget);
        }
        layout.sort_by_cached_key(|&unit| -(self.map.weight)(unit));
        self.values.resize(self.values.len().max(layout.len() + 1), 0);
        let mut value = 0;
        for (known, &unit) in self.values[1..].iter_mut().zip(&layout) {
            value += (self.map.weight)(unit);
            *known = value.max(*known);
        }
        layout.truncate(self.units);
        let value = self.map.value(&layout);
        if value > self.best.value {
            (self.best.layout, self.best.value) = (layout, value);
        }
    }

    /// Moves from the layout within the limit towards the one past it, one place of difference at a
    /// time, the most rewarding first, for as long as the limit allows.
    fn mix(&mut self) -> Option<()> {
        let ([few, many], price) = (&self.sides, self.price());
        let mut sites = [&few[..], many].concat();
        sites.sort();
        sites.dedup();
        let graph = self.map.graph(sites, self.budget)?;
        let holds = |layout: &[u32], site: u32| layout.binary_search(&graph.ids[site as usize]).is_ok();
        let change = |site: u32| i64::from(holds(many, site)) - i64::from(holds(few, site));
        let mut places = graph.components(graph.all(), self.budget)?;
        places.sort_by_cached_key(|place| {
            -place.iter().map(|&site| change(site) * (graph.weight(site) * FINE - price)).sum::<i64>()
        });
        let (mut layout, mut spare) = (vec![], (self.units - few.len()) as i64);
        for place in places {
            let added: i64 = place.iter().map(|&site| change(site)).sum();
            let moves = added <= spare
                && place.iter().map(|&site| change(site) * graph.weight(site)).sum::<i64>() > 0;
            spare -= added * i64::from(moves);
            layout.extend(place.into_iter().filter(|&site| holds(if moves { many } else { few }, site)));
        }
        self.record(graph.to_ground(&layout));
        Some(())
    }

    /// Sweeps with the count of units in the state.
    fn sweep(&mut self, pace: u64) -> Option<()> {
        let (map, budget, (bound, price)) = (self.map, self.budget, self.tightest?);
        let quota = Quota { units: self.units.try_into().ok()?, price };
        // A unit worth less than the price takes the difference off the bound.
        let floor = (self.best.value + 1) * FINE - 1;
        let weight = |site| (map.weight)(site) * FINE - price;
        let open = self.above(price - (bound - floor));
        let hopeful =
            Map { ground: map.ground, open, weight: &weight, heaviest: map.heaviest * FINE - price };
        let budget = &hopeful.room_for_graph(budget)?;
        let graph = hopeful.graph(hopeful.sites().collect(), budget)?;
        let finding = solve_within(quota, &graph, map.ground, floor, pace, budget)?;
        self.best.bound = self.best.bound.min(finding.bound? / FINE);
        self.record(graph.to_ground(&finding.layout?));
        Some(())
    }
}
