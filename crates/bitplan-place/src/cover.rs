//! A bound for any graph, from a fractional cover by cliques.
//!
//! A layout has at most one unit in a clique. So if cliques have prices, and those around each site
//! add up to its weight, no layout is worth more than all the prices. Any prices will do once each
//! site's shortfall is added, so floats only choose them, and the bound is summed in integers.
//!
//! Good prices come from annealed scaling: a site's share of a unit is `exp((weight - prices) / T)`,
//! each clique in turn is priced so that its shares sum to at most 1, and T falls. Cliques are not
//! listed in advance. They are grown greedily wherever the shares crowd.

use std::hash::BuildHasher;

use bitplan_core::Budget;
use fastrand::Rng;
use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::effort::Effort;
use crate::graph::Graph;
use crate::runs::{self, Intersection, Run, RunLists};
use crate::standing::{Finding, fineness};

/// The shares in one vector.
const LANES: usize = 8;

/// The largest exponent of a share, which keeps sums finite.
const LARGEST_EXPONENT: f32 = 20.0;

/// Temperatures, in units of the heaviest site. A round ends the colder the more sweeps it has, and
/// all but the first start only a few times above that.
const HOT: f32 = 0.2;
const COLDEST: f32 = 0.001;
const REHEAT: f32 = 4.0;
const MOST_STAGES: f32 = 12.0;

/// Prices move further than each clique alone asks for, because its neighbours will undo some of it.
const BOOST: f32 = 1.4;

/// How many cliques a stage tries to grow for each unit's worth of shares.
const SEEDS_PER_UNIT: f32 = 4.0;

/// A share, or an excess of shares, that is too small to matter.
const SLIGHT: f32 = 0.01;

/// The work of pricing a clique, of one of its runs, and of ranking a site that may join it.
const CLIQUE_WORK: usize = 20;
const RUN_WORK: usize = 3;
const SORT_WORK: usize = 15;

pub(crate) struct Cover {
    cliques: RunLists,
    /// In units of the heaviest site.
    prices: Vec<f32>,
    shares: Vec<f32>,
    temperature: f32,
}

impl Cover {
    pub fn new() -> Self {
        Self { cliques: RunLists::with_capacity(0), prices: vec![], shares: vec![], temperature: 0.0 }
    }

    /// Lowers the prices for about so much work, and returns what they prove.
    pub fn tighten(&mut self, graph: &Graph, work: u64, rng: &mut Rng, budget: &Budget) -> Finding {
        let sweeps = work as f32 / (graph.size() * RUN_WORK + 1) as f32;
        let stages = sweeps.sqrt().clamp(3.0, MOST_STAGES) as u64;
        let cold = (0.5 / sweeps).clamp(COLDEST, HOT / REHEAT);
        let hot = if self.prices.is_empty() { HOT } else { cold * REHEAT };
        for stage in (0..stages).take_while(|_| !budget.exhausted()) {
            self.set_temperature(graph, hot * (cold / hot).powf(stage as f32 / (stages - 1) as f32));
            self.scale_all(&mut Effort::new(budget, work / stages / 4));
            self.drop_idle();
            self.add_cliques(graph, rng, &mut Effort::unlimited(budget));
            self.scale_all(&mut Effort::new(budget, work / stages / 2));
        }
        self.shares = vec![];
        self.certify(graph)
    }

    fn set_temperature(&mut self, graph: &Graph, temperature: f32) {
        let heaviest = graph.heaviest() as f64;
        let paid = spread(&self.cliques, graph.len(), self.prices.iter().map(|&price| f64::from(price)));
        let share = |(&weight, paid): (&i64, f64)| {
            ((weight as f64 / heaviest - paid) as f32 / temperature).min(LARGEST_EXPONENT).exp()
        };
        self.shares = graph.weights.iter().zip(paid).map(share).chain([0.0; LANES]).collect();
        self.temperature = temperature;
    }

    /// Sweeps over the cliques at least once, and until the effort ends.
    fn scale_all(&mut self, effort: &mut Effort) {
        let work = CLIQUE_WORK * self.cliques.len() + RUN_WORK * self.cliques.size();
        while !self.prices.is_empty() {
            let boost = if effort.left() > 2 * work as u64 { BOOST } else { 1.0 };
            dispatch!(Level::new(), simd => for clique in 0..self.cliques.len() { self.scale(simd, clique, boost) });
            if effort.spend(work).is_none() {
                break;
            }
        }
    }

    /// Moves a clique's price `boost` times as far as makes its shares sum to 1, but not below 0.
    #[inline(always)]
    fn scale<S: Simd>(&mut self, simd: S, clique: usize, boost: f32) {
        let lanes = f32x8::from_fn(simd, |lane| lane as f32);
        let chunks = || {
            self.cliques[clique].iter().flat_map(|run| {
                (0..run.indices().len().div_ceil(LANES))
                    .map(move |chunk| (run.start as usize + chunk * LANES, run.end as usize))
            })
        };
        let mut sums = f32x8::splat(simd, 0.0);
        for (at, end) in chunks() {
            let inside = lanes.simd_lt((end - at) as i32 as f32);
            sums = inside.select(sums + f32x8::from_slice(simd, &self.shares[at..at + LANES]), sums);
        }
        let sum: f32 = sums.to_array().iter().sum();
        let price = &mut self.prices[clique];
        if *price == 0.0 && sum <= 1.0 {
            return;
        }
        let log = sum.ln().max(-LARGEST_EXPONENT);
        let rise = (log + (boost - 1.0) * log.clamp(-0.5, 0.5)).max(-*price / self.temperature);
        *price = (*price + rise * self.temperature).max(0.0);
        let factor = (-rise).exp();
        for (at, end) in chunks() {
            let shares = &mut self.shares[at..at + LANES];
            let before = f32x8::from_slice(simd, shares);
            lanes.simd_lt((end - at) as i32 as f32).select(before * factor, before).store_slice(shares);
        }
    }

    /// Forgets the cliques that have no price, and puts the rest in the order of their sites.
    fn drop_idle(&mut self) {
        let mut kept: Vec<_> =
            (0..self.prices.len()).filter(|&clique| self.prices[clique] > 1e-3 * self.temperature).collect();
        kept.sort_by_cached_key(|&clique| self.cliques[clique][0].start);
        let mut cliques = RunLists::with_capacity(kept.len());
        kept.iter().for_each(|&clique| cliques.push_list(&self.cliques[clique]));
        self.prices = kept.iter().map(|&clique| self.prices[clique]).collect();
        self.cliques = cliques;
    }

    /// Grows a clique from sites drawn by their shares, and keeps those that hold more than a unit.
    fn add_cliques(&mut self, graph: &Graph, rng: &mut Rng, effort: &mut Effort) -> Option<()> {
        let fingerprint = |runs: &[Run]| FxBuildHasher.hash_one(runs);
        let mut known: FxHashSet<_> =
            (0..self.cliques.len()).map(|clique| fingerprint(&self.cliques[clique])).collect();
        let (mut clique, mut ranked) = (Intersection::default(), vec![]);
        for seed in graph.sites() {
            if self.shares[seed as usize] * SEEDS_PER_UNIT <= rng.f32() {
                continue;
            }
            clique.reset(graph.near(seed));
            // Sites with hardly any share cannot decide whether the clique is wanted, so they join later.
            let slight = SLIGHT * self.shares[seed as usize];
            let mut grow = |clique: &mut Intersection, early: bool| {
                ranked.clear();
                let shares = runs::sites(&clique.runs).map(|site| (self.shares[site as usize], site));
                ranked.extend(shares.filter(|share| (share.0 > slight) == early).map(|(share, site)| {
                    u64::from((share * (1.0 + rng.f32())).to_bits()) << 32 | u64::from(site)
                }));
                ranked.sort_unstable();
                let mut work = SORT_WORK * ranked.len() + graph.degree(seed);
                for site in ranked.iter().rev().map(|&rank| rank as u32) {
                    if runs::contains(&clique.runs, site) {
                        clique.keep(graph.near(site));
                        work += 2 * RUN_WORK * graph.near(site).len();
                    }
                }
                effort.spend(work)
            };
            grow(&mut clique, true)?;
            if runs::sites(&clique.runs).map(|site| self.shares[site as usize]).sum::<f32>() > 1.0 + SLIGHT {
                grow(&mut clique, false)?;
                if known.insert(fingerprint(&clique.runs)) {
                    self.cliques.push_list(&clique.runs);
                    self.prices.push(0.0);
                    dispatch!(Level::new(), simd => self.scale(simd, self.prices.len() - 1, 1.0));
                }
            }
        }
        Some(())
    }

    /// The bound that the prices prove. A layout loses whatever its units are overpaid, which gives
    /// each site a ceiling.
    fn certify(&self, graph: &Graph) -> Finding {
        let fine = fineness(graph.heaviest());
        let unit = (graph.heaviest() * fine) as f64;
        let prices = self.prices.iter().map(|&price| (f64::from(price.min(1.0)) * unit) as i64);
        let mut surplus = spread(&self.cliques, graph.len(), prices.clone());
        let mut total = 0;
        for (surplus, weight) in surplus.iter_mut().zip(&graph.weights) {
            total += (weight * fine - *surplus).max(0);
            *surplus = (*surplus - weight * fine).max(0);
        }
        for (clique, price) in prices.enumerate() {
            let runs = &self.cliques[clique];
            let spare = runs
                .iter()
                .flat_map(|run| &surplus[run.indices()])
                .fold(price, |least, &surplus| least.min(surplus));
            runs.iter()
                .for_each(|run| surplus[run.indices()].iter_mut().for_each(|surplus| *surplus -= spare));
            total += price - spare;
        }
        let ceilings = surplus.iter().map(|surplus| (total - surplus) / fine).collect();
        Finding { layout: None, bound: Some(total / fine), ceilings: Some(ceilings) }
    }
}

/// For each site, the sum of the prices of the cliques that hold it.
fn spread<T: Copy + Default + std::ops::AddAssign + std::ops::SubAssign>(
    cliques: &RunLists,
    sites: usize,
    prices: impl Iterator<Item = T>,
) -> Vec<T> {
    let mut steps = vec![T::default(); sites + 1];
    for (clique, price) in prices.enumerate() {
        for run in &cliques[clique] {
            steps[run.start as usize] += price;
            steps[run.end as usize] -= price;
        }
    }
    steps.pop();
    for site in 1..sites {
        let before = steps[site - 1];
        steps[site] += before;
    }
    steps
}
