//! Improvement by annealing, for any graph.
//!
//! The one move puts a unit on a site and evicts those in its way, so a unit slides, or two give way
//! to one. Each site's load is the weight of the units that block it. It is stamped on whole runs in
//! vector lanes, and a site whose load falls to nothing is filled at once. Loads only steer: who is
//! evicted is read from the units themselves, so the layout is valid after every move.

use fastrand::Rng;
use fearless_simd::{Level, dispatch, i16x16, prelude::*};
use fixedbitset::FixedBitSet;

use crate::effort::Effort;
use crate::graph::Graph;
use crate::runs;

/// The loads in one vector.
const LANES: usize = 16;

/// The heaviest site's worth, which leaves room in a load for many blockers.
const HEAVIEST: f64 = 2047.0;

/// The bid of a site that is taken, or past the end: it is never accepted.
const NO_BID: i16 = i16::MIN / 2;

/// Moves are drawn from this many sites at a time, which stay in the cache.
const WINDOW: usize = 1024;

/// The most that the site with the most conflicts is marked down by.
const MOST_PRESSURE: f64 = 0.4;

/// The temperature, in units' worth, at which a layout sets when a unit has `e` sites to choose from.
/// Annealing starts a quarter above it, ends a quarter below, and is quenched in its last tenth.
const SETTING: f32 = 0.28;

/// The work of drawing a move, and of stamping one run.
const DRAW_WORK: usize = 8;
const STAMP_WORK: usize = 3;

/// The layout, ascending, that `start` has become when it has been warmed and has cooled.
pub(crate) fn anneal(graph: &Graph, start: &[u32], rng: &mut Rng, effort: &mut Effort) -> Vec<u32> {
    let scale = HEAVIEST / graph.heaviest() as f64;
    // Sites that block fewer others are slightly preferred, which presses units outward and together.
    let most_blocked = graph.sites().map(|site| graph.degree(site)).fold(1, usize::max);
    let pressure = MOST_PRESSURE * rng.f64() / most_blocked as f64;
    let appeal = |site| graph.weight(site) as f64 * scale * (1.0 - pressure * graph.degree(site) as f64);
    let worth: Vec<_> = graph.sites().map(|site| (appeal(site) as i16).max(1)).collect();
    let mut field = Field {
        graph,
        bids: [&worth[..], &[NO_BID; LANES]].concat(),
        worth,
        load: vec![0; graph.len() + LANES],
        taken: FixedBitSet::with_capacity(graph.len()),
        holes: vec![],
    };
    dispatch!(Level::new(), simd => field.cool(simd, start, rng, effort));
    field.taken.ones().map(|site| site as u32).collect()
}

struct Field<'a> {
    graph: &'a Graph,
    worth: Vec<i16>,
    /// The worth of each site that a unit could move to.
    bids: Vec<i16>,
    load: Vec<i16>,
    taken: FixedBitSet,
    /// Sites whose load has fallen to nothing.
    holes: Vec<u32>,
}

impl Field<'_> {
    #[inline(always)]
    fn cool<S: Simd>(&mut self, simd: S, start: &[u32], rng: &mut Rng, effort: &mut Effort) -> Option<()> {
        for &unit in start {
            self.taken.insert(unit as usize);
            self.stamp::<S, false>(simd, unit);
        }
        let (sites, total) = (self.graph.len(), effort.left() as f32);
        let typical =
            start.iter().map(|&unit| f32::from(self.worth[unit as usize])).sum::<f32>() / start.len() as f32;
        // The more places a unit has to choose from, the colder it must be for the layout to set.
        let setting = typical * SETTING / (sites as f32 / start.len() as f32).ln().max(1.0);
        for first in (0..sites).step_by(WINDOW).cycle() {
            let left = effort.left() as f32 / total;
            let temperature = setting * (0.75 + left / 2.0) * (left * 10.0).min(1.0);
            let window = WINDOW.min(sites - first);
            let (draws, mut stamps) = (window.div_ceil(LANES), 0);
            for _ in 0..draws {
                let Some(mut site) = self.draw(simd, first + rng.usize(..window), temperature, rng) else {
                    continue;
                };
                loop {
                    stamps += self.put(simd, site);
                    let Some(hole) = self.next_hole(rng) else { break };
                    site = hole;
                }
            }
            effort.spend(DRAW_WORK * draws + STAMP_WORK * stamps)?;
        }
        None
    }

    /// One of the sites from `first` on whose move would lose no more than a random allowance.
    #[inline(always)]
    fn draw<S: Simd>(&self, simd: S, first: usize, temperature: f32, rng: &mut Rng) -> Option<u32> {
        let [bids, loads] =
            [&self.bids, &self.load].map(|numbers| i16x16::from_slice(simd, &numbers[first..first + LANES]));
        let random = rng.u64(..);
        let accepted =
            (bids - loads).simd_ge((temperature * rough_log(random as u32)) as i16).to_bitmask() as u16;
        let turn = (random >> 32) as u32 % LANES as u32;
        let site = first + (accepted.rotate_right(turn).trailing_zeros() + turn) as usize % LANES;
        (accepted != 0 && self.bids[site] > 0).then_some(site as u32)
    }

    /// Puts a unit on `site` and evicts those in its way. Returns the number of runs that it touched.
    #[inline(always)]
    fn put<S: Simd>(&mut self, simd: S, site: u32) -> usize {
        let near = self.graph.near(site);
        let mut touched = 2 * near.len();
        self.stamp::<S, false>(simd, site);
        for run in near {
            while let Some(unit) = run.first_among(&self.taken) {
                self.taken.remove(unit as usize);
                self.stamp::<S, true>(simd, unit);
                touched += near.len();
            }
        }
        self.taken.insert(site as usize);
        touched
    }

    /// Adds a unit's worth to the load of all that it blocks, or lifts it and notes the holes.
    #[inline(always)]
    fn stamp<S: Simd, const LIFT: bool>(&mut self, simd: S, unit: u32) {
        let worth = self.worth[unit as usize];
        self.bids[unit as usize] = if LIFT { worth } else { NO_BID };
        let (change, lanes) = (
            i16x16::splat(simd, if LIFT { -worth } else { worth }),
            i16x16::from_fn(simd, |lane| lane as i16),
        );
        for run in self.graph.near(unit) {
            let (mut at, end) = (run.start as usize, run.end as usize);
            while at < end {
                let inside = lanes.simd_lt((end - at).min(LANES) as i16);
                let loads = &mut self.load[at..at + LANES];
                let before = i16x16::from_slice(simd, loads);
                let after = inside.select(before + change, before);
                after.store_slice(loads);
                let mut holes = if LIFT { (after.simd_eq(0) & inside).to_bitmask() } else { 0 };
                while holes != 0 {
                    self.holes.push(at as u32 + holes.trailing_zeros());
                    holes &= holes - 1;
                }
                at += LANES;
            }
        }
    }

    /// A random site that nothing blocks, if there is one.
    #[inline(always)]
    fn next_hole(&mut self, rng: &mut Rng) -> Option<u32> {
        while !self.holes.is_empty() {
            let hole = self.holes.swap_remove(rng.usize(..self.holes.len()));
            if self.load[hole as usize] == 0
                && runs::among(self.graph.near(hole), &self.taken).next().is_none()
            {
                return Some(hole);
            }
        }
        None
    }
}

/// About the natural logarithm of `draw / 2^32`: the bits of a float are nearly its logarithm.
#[inline(always)]
fn rough_log(draw: u32) -> f32 {
    const PER_BIT: f32 = std::f32::consts::LN_2 / (1 << 23) as f32;
    ((draw as f32).to_bits() as i32 - (u32::MAX as f32).to_bits() as i32) as f32 * PER_BIT
}
