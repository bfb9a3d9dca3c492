//! Improvement by annealing, for any graph.
//!
//! The one move puts a unit on a site and evicts those in its way, so a unit slides, or two give way
//! to one. Each site's load is the weight of the units that block it. It is stamped on whole runs in
//! vector lanes, and a site whose load falls to nothing is filled at once. Loads only steer: who is
//! evicted is read from the units themselves, so the layout is valid after every move.

use bitplan_core::Budget;
use fastrand::Rng;
use fearless_simd::{Level, dispatch, i16x16, prelude::*};
use fixedbitset::FixedBitSet;

use crate::cut::combine;
use crate::effort::{Effort, share_out};
use crate::graph::Graph;
use crate::runs::{self, Run};

const LANES: usize = 16;

/// The heaviest site's weight in a load, which leaves room for many blockers in 16 bits.
const HEAVIEST: f64 = 2047.0;

/// Sites are drawn from this many at a time, which stay in the cache.
const WINDOW: u32 = 2048;

const DRAW_WORK: usize = 2;
const STAMP_WORK: usize = 4;

/// A graph of fewer sites is not cut into slabs: each thread anneals all of it.
const SLAB: usize = 20_000;

/// A layout at least as good as `layout`, after `work` on all threads together.
///
/// `appeal` is what each site seems to be worth, which may differ a little from its weight.
pub(crate) fn improve(
    graph: &Graph,
    appeal: &[f64],
    layout: &[u32],
    work: u64,
    rng: &mut Rng,
    budget: &Budget,
) -> Vec<u32> {
    let slabs = if graph.len() < 2 * SLAB { 1 } else { budget.threads().min(graph.len() / SLAB) };
    let found = if slabs == 1 {
        anneal(graph, appeal, layout, rng, &mut Effort::new(budget, work))
    } else {
        let side = graph.len() / slabs;
        let shift = rng.usize(..side / 8);
        let cut = |slab: usize| {
            if slab == 0 {
                0
            } else {
                (slab * side + shift + if slab == slabs { side } else { 0 }).min(graph.len()) as u32
            }
        };
        let jobs =
            (0..slabs).map(|slab| (Run { start: cut(slab), end: cut(slab + 1) }, rng.fork())).collect();
        let job = |(slab, mut rng): (Run, Rng)| {
            let units = &layout[layout.partition_point(|&unit| unit < slab.start)
                ..layout.partition_point(|&unit| unit < slab.end)];
            anneal_slab(graph, appeal, slab, units, &mut rng, &mut Effort::new(budget, work / slabs as u64))
                .unwrap_or_else(|| units.to_vec())
        };
        share_out(budget, work, jobs, job).concat()
    };
    combine(graph, |site| graph.weight(site), layout, &found, budget)
}

/// Anneals the sites of a slab that conflict with none outside it. The units on its rim stay.
fn anneal_slab(
    graph: &Graph,
    appeal: &[f64],
    slab: Run,
    units: &[u32],
    rng: &mut Rng,
    effort: &mut Effort,
) -> Option<Vec<u32>> {
    let is_inner =
        |site: &u32| graph.near(*site).iter().all(|run| slab.start <= run.start && run.end <= slab.end);
    let (inner, mut layout): (Vec<u32>, Vec<u32>) = units.iter().copied().partition(is_inner);
    let mut blocked = FixedBitSet::with_capacity(graph.len());
    layout.iter().flat_map(|&unit| graph.near(unit)).for_each(|run| run.insert_into(&mut blocked));
    let sites: Vec<_> = slab.sites().filter(|site| is_inner(site) && !blocked[*site as usize]).collect();
    let appeal: Vec<_> = sites.iter().map(|&site| appeal[site as usize]).collect();
    let start: Vec<_> = inner.iter().map(|unit| sites.partition_point(|site| site < unit) as u32).collect();
    let found = anneal(&graph.subset(&sites, effort.budget)?, &appeal, &start, rng, effort);
    layout.extend(found.iter().map(|&unit| sites[unit as usize]));
    layout.sort();
    Some(layout)
}

/// The layout, ascending, that `start` has become when it has cooled.
fn anneal(graph: &Graph, appeal: &[f64], start: &[u32], rng: &mut Rng, effort: &mut Effort) -> Vec<u32> {
    let scale = HEAVIEST / appeal.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let mut field = Field {
        graph,
        worth: appeal.iter().map(|appeal| ((appeal * scale) as i16).max(1)).collect(),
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
        let typical = start.iter().map(|&unit| f32::from(self.worth[unit as usize])).sum::<f32>()
            / start.len().max(1) as f32;
        let (hot, cold) = (0.2_f64 as f32 * typical, 0.1_f64 as f32 * typical);
        let (sites, total) = (self.graph.len() as u32, effort.left() as f32);
        for first in (0..sites).step_by(WINDOW as usize).cycle() {
            let left = effort.left() as f32 / total;
            let temperature = (cold + (hot - cold) * left) * (left * 20.0_f64 as f32).min(1.0);
            let window = WINDOW.min(sites - first);
            let mut stamps = 0;
            for _ in 0..window {
                let draw = rng.u64(..);
                let mut site = first + (((draw >> 32) * u64::from(window)) >> 32) as u32;
                let gain = self.worth[site as usize].wrapping_sub(self.load[site as usize]);
                if f32::from(gain) < temperature * rough_log(draw as u32) || self.taken[site as usize] {
                    continue;
                }
                loop {
                    stamps += self.put(simd, site);
                    let Some(hole) = self.next_hole(rng) else { break };
                    site = hole;
                }
            }
            effort.spend(DRAW_WORK * window as usize + STAMP_WORK * stamps)?;
        }
        None
    }

    /// Puts a unit on `site` and evicts those in its way. Returns the number of runs that it touched.
    #[inline(always)]
    fn put<S: Simd>(&mut self, simd: S, site: u32) -> usize {
        let near = self.graph.near(site);
        self.stamp::<S, false>(simd, site);
        let mut touched = 2 * near.len();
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
        let worth =
            i16x16::splat(simd, if LIFT { -self.worth[unit as usize] } else { self.worth[unit as usize] });
        let lanes = i16x16::from_fn(simd, |lane| lane as i16);
        for run in self.graph.near(unit) {
            let mut at = run.start as usize;
            loop {
                let inside = lanes.simd_lt((run.end as usize - at).min(LANES) as i16);
                let loads = &mut self.load[at..at + LANES];
                let before = i16x16::from_slice(simd, loads);
                let after = inside.select(before + worth, before);
                after.store_slice(loads);
                let mut holes = if LIFT { (after.simd_eq(0) & inside).to_bitmask() } else { 0 };
                while holes != 0 {
                    self.holes.push(at as u32 + holes.trailing_zeros());
                    holes &= holes - 1;
                }
                at += LANES;
                if at >= run.end as usize {
                    break;
                }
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
