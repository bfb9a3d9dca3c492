//! Reductions: sites that can be dropped or settled without losing every best layout.
//!
//! They only remove sites and lower weights, so what is left is still a piece of the map, and the
//! methods that need geometry still apply to it.
//!
//! A reduction reads and changes only a site and its neighbours. So threads each take a stretch of the
//! sites, and leave those with a neighbour outside it for a last pass over all.

use bitplan_core::Budget;
use fixedbitset::FixedBitSet;

use crate::effort::Effort;
use crate::graph::Graph;
use crate::runs::{self, Intersection, Run};

/// The work of comparing one run with another site's.
const COMPARE_WORK: usize = 6;

/// Where sites are dear to examine and few go, reducing is given up after so much work in vain. A
/// cheap examination is not counted, and a removal makes up for many.
const PATIENCE: usize = 50_000_000;
const CHEAP: usize = 600;
const WORTH_OF_A_REMOVAL: usize = 20;

/// A graph of so many runs is worth threads. Stretches differ in their work, so each thread gets several.
/// Tests have small graphs.
const THREADED_RUNS: usize = if cfg!(test) { 0 } else { 500_000 };
const STRETCHES_PER_THREAD: usize = if cfg!(test) { 1 } else { 4 };

/// What the reductions settled. Any layout of the sites that they left grows by exactly `gain`.
#[derive(Default)]
pub(crate) struct Settled {
    pub gain: i64,
    /// Sites of the ground in the order of settling, each with the end of its rivals. A site is
    /// taken unless one of its rivals is.
    sites: Vec<(u32, usize)>,
    rivals: Vec<u32>,
}

impl Settled {
    /// Adds what was settled later, or elsewhere.
    pub fn append(&mut self, other: Self) {
        self.gain += other.gain;
        self.sites.extend(other.sites.iter().map(|&(site, end)| (site, self.rivals.len() + end)));
        self.rivals.extend(other.rivals);
    }

    /// Adds the settled sites to a layout, on the ground, of the sites that were left.
    pub fn complete(&self, layout: &mut Vec<u32>) {
        let mut taken = rustc_hash::FxHashSet::default();
        if !self.rivals.is_empty() {
            taken.extend(layout.iter().copied());
        }
        for (at, &(site, end)) in self.sites.iter().enumerate().rev() {
            let start = at.checked_sub(1).map_or(0, |before| self.sites[before].1);
            if !self.rivals[start..end].iter().any(|rival| taken.contains(rival)) {
                layout.push(site);
                if start > 0 {
                    taken.insert(site);
                }
            }
        }
    }
}

/// Reduces until little changes or the budget ends. Returns the sites that are left, whose weights
/// in `graph` may have fallen.
pub(crate) fn reduce(graph: &mut Graph, budget: &Budget) -> (FixedBitSet, Settled) {
    let (all, mut weights) = (graph.all(), std::mem::take(&mut graph.weights));
    let (mut left, mut stale, mut settled) = (all.clone(), all.clone(), Settled::default());
    if (THREADED_RUNS..).contains(&graph.size()) && budget.threads() > 1 {
        let length = graph.len().div_ceil(STRETCHES_PER_THREAD * budget.threads()).max(1);
        let stretches = (0..).step_by(length).zip(weights.chunks_mut(length)).collect();
        let reduced = budget.map(stretches, |(first, weights)| {
            let mut reducer =
                Reducer::new(graph, first, weights, all.clone(), FixedBitSet::with_capacity(all.len()));
            reducer.own.insert_into(&mut reducer.stale);
            reducer.run(budget)
        });
        stale.clear();
        for (own_left, own_stale, own_settled) in reduced {
            left &= own_left;
            stale |= own_stale;
            settled.append(own_settled);
        }
    }
    let (left, _, last) = Reducer::new(graph, 0, &mut weights, left, stale).run(budget);
    settled.append(last);
    graph.weights = weights;
    (left, settled)
}

struct Reducer<'a> {
    /// Its weights are not read.
    graph: &'a Graph,
    /// The sites that may be changed, and their weights.
    own: Run,
    weights: &'a mut [i64],
    left: FixedBitSet,
    /// The sites around which something has changed since they were examined.
    stale: FixedBitSet,
    /// How many sites the last examination removed.
    removed: usize,
    settled: Settled,
    common: Intersection,
}

impl<'a> Reducer<'a> {
    fn new(
        graph: &'a Graph,
        first: u32,
        weights: &'a mut [i64],
        left: FixedBitSet,
        stale: FixedBitSet,
    ) -> Self {
        let (own, (settled, common)) =
            (Run { start: first, end: first + weights.len() as u32 }, Default::default());
        Self { graph, own, weights, left, stale, removed: 0, settled, common }
    }

    /// Returns the sites that are left, those that are still to be examined, and what was settled.
    fn run(mut self, budget: &Budget) -> (FixedBitSet, FixedBitSet, Settled) {
        let (own, mut effort) = (self.own, Effort::unlimited(budget));
        let (mut rest, mut patience, mut put_off) = (own, PATIENCE, vec![]);
        while let Some(site) = rest.first_among(&self.stale).or_else(|| own.first_among(&self.stale)) {
            rest.start = site + 1;
            self.stale.remove(site as usize);
            let near = self.graph.near(site);
            let is_inside = own.start <= near[0].start && near[near.len() - 1].end <= own.end;
            put_off.extend((!is_inside).then_some(site as usize));
            let work =
                if is_inside && self.left[site as usize] { COMPARE_WORK * self.examine(site) } else { 1 };
            patience += CHEAP + std::mem::take(&mut self.removed) * WORTH_OF_A_REMOVAL * work;
            patience = patience.saturating_sub(work);
            if effort.spend(work).is_none() || patience == 0 {
                break;
            }
        }
        self.stale.extend(put_off);
        (self.left, self.stale, self.settled)
    }

    fn weight(&self, site: u32) -> i64 {
        self.weights[(site - self.own.start) as usize]
    }

    /// Tries every reduction around `site`. Returns the number of runs that it compared.
    fn examine(&mut self, site: u32) -> usize {
        let weight = self.weight(site);
        let (covering, comparisons) = self.covering(site);
        // A neighbour that blocks all that this site blocks, and is worth no more, can give way to it.
        let (dominated, heavier): (Vec<_>, Vec<_>) =
            covering.iter().partition(|&&other| self.weight(other) <= weight);
        dominated.iter().for_each(|&other| self.remove(other));

        let neighbours = || runs::among(self.graph.near(site), &self.left).filter(|&other| other != site);
        if neighbours().nth(heavier.len()).is_none() {
            // The neighbours all conflict with each other, so a full layout has this site or exactly one
            // of them. Its weight is certain, and they compete for the rest of theirs.
            for &other in &heavier {
                self.weights[(other - self.own.start) as usize] -= weight;
                self.touch(other);
            }
            self.settle(site, &heavier);
        } else if neighbours()
            .try_fold(weight, |rest, other| Some(rest - self.weight(other)).filter(|&rest| rest >= 0))
            .is_some()
        {
            // Worth as much as all its neighbours together, it can replace whichever are chosen.
            neighbours().collect::<Vec<_>>().into_iter().for_each(|other| self.remove(other));
            self.settle(site, &[]);
        }
        comparisons * self.graph.near(site).len()
    }

    /// The neighbours that conflict with every other neighbour of `site`, and how many were compared.
    /// A neighbour that fails names a witness, and the witness rules out most of the others at once.
    fn covering(&mut self, site: u32) -> (Vec<u32>, usize) {
        let Self { graph, left, common, .. } = self;
        let near = graph.near(site);
        common.reset(near);
        let first = |run: &Run| run.first_among(left);
        let outermost =
            [near.iter().find_map(first), near.iter().rev().find_map(first), first(&near[near.len() / 2])];
        outermost.into_iter().flatten().for_each(|witness| common.keep(graph.near(witness)));

        let (mut covering, mut comparisons, mut from) = (vec![], outermost.len(), 0);
        while let Some(other) =
            common.runs.iter().find_map(|run| first(&Run { start: run.start.max(from), ..*run }))
        {
            from = other + 1;
            comparisons += 1;
            match first_outside(near, graph.near(other), left) {
                Some(witness) => common.keep(graph.near(witness)),
                None if other != site => covering.push(other),
                None => {}
            }
        }
        (covering, comparisons)
    }

    fn settle(&mut self, site: u32, rivals: &[u32]) {
        self.settled.gain += self.weight(site);
        let settled = &mut self.settled;
        settled.rivals.extend(self.graph.to_ground(rivals));
        settled.sites.push((self.graph.ids[site as usize], settled.rivals.len()));
        self.remove(site);
    }

    fn remove(&mut self, site: u32) {
        self.left.remove(site as usize);
        self.removed += 1;
        self.touch(site);
    }

    fn touch(&mut self, site: u32) {
        self.graph.near(site).iter().for_each(|run| run.insert_into(&mut self.stale));
    }
}

/// The first member of `set` that is in `runs` and not in `others`.
fn first_outside(runs: &[Run], others: &[Run], set: &FixedBitSet) -> Option<u32> {
    let mut others = others.iter().peekable();
    for &(mut run) in runs {
        while let Some(site) = run.first_among(set) {
            while others.next_if(|other| other.end <= site).is_some() {}
            match others.peek() {
                Some(other) if other.start <= site => run.start = other.end,
                _ => return Some(site),
            }
        }
    }
    None
}
