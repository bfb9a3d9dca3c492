//! Some sites of the ground, with their weights and their conflicts stored as runs.
//!
//! A graph numbers its sites from 0 in the ground's order, so a run of the ground stays one run in
//! any subset. Conflicts are symmetric, and every site is among its own.

use bitplan_core::Budget;
use fixedbitset::FixedBitSet;

use crate::effort::Effort;
use crate::runs::{self, Ranks, Run, RunLists};
use crate::threads::{is_worth_threads, share_out};

/// The work of finding and storing one run.
pub(crate) const RUN_WORK: usize = 8;

/// Conflicts are found for so many sites at a time, at no less than this work for each.
const CHUNK: usize = 50_000;
const SITE_WORK: usize = 30;

/// Something that can say what a site conflicts with.
pub(crate) trait Conflicts: Sync {
    /// Visits, ascending, the runs of `site` itself and of all that conflict with it.
    fn around(&self, site: u32, visit: impl FnMut(Run));
}

pub(crate) struct Graph {
    /// Each site's number on the ground, ascending.
    pub ids: Vec<u32>,
    /// What each site is worth.
    pub weights: Vec<i64>,
    conflicts: RunLists,
}

impl Graph {
    /// The graph of `sites` of the ground, which ascend. `None` if the budget ends first.
    pub fn new(
        ground: &impl Conflicts,
        sites: Vec<u32>,
        weight: impl Fn(u32) -> i64,
        budget: &Budget,
    ) -> Option<Self> {
        let conflicts = restrict(ground, &sites, budget)?;
        Some(Self { weights: sites.iter().map(|&site| weight(site)).collect(), ids: sites, conflicts })
    }

    /// The graph of some of these sites, which ascend. `None` if the budget ends first.
    pub fn subset(&self, sites: &[u32], budget: &Budget) -> Option<Self> {
        Some(Self {
            conflicts: restrict(self, sites, budget)?,
            ids: self.to_ground(sites),
            weights: sites.iter().map(|&site| self.weights[site as usize]).collect(),
        })
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn sites(&self) -> std::ops::Range<u32> {
        0..self.len() as u32
    }

    /// The number of runs of all sites.
    pub fn size(&self) -> usize {
        self.conflicts.size()
    }

    /// The work of a round at this pace. A small graph gets a little more: it is the likeliest to finish.
    pub fn work(&self, pace: u64) -> u64 {
        pace.saturating_mul(self.len() as u64 + 100).min(u64::MAX >> 8)
    }

    /// A site and all that conflict with it.
    #[inline]
    pub fn near(&self, site: u32) -> &[Run] {
        &self.conflicts[site as usize]
    }

    /// The sites that conflict with a site, one by one.
    pub fn neighbours(&self, site: u32) -> impl Iterator<Item = u32> {
        runs::sites(self.near(site)).filter(move |&other| other != site)
    }

    /// The number of sites that conflict with a site.
    pub fn degree(&self, site: u32) -> usize {
        self.near(site).iter().map(|run| run.sites().len()).sum::<usize>() - 1
    }

    /// The number of conflicts, each counted from both ends.
    pub fn edges(&self) -> usize {
        self.sites().map(|site| self.degree(site)).sum()
    }

    pub fn weight(&self, site: u32) -> i64 {
        self.weights[site as usize]
    }

    pub fn heaviest(&self) -> i64 {
        self.weights.iter().fold(1, |most, weight| weight.abs().max(most))
    }

    pub fn value(&self, layout: &[u32]) -> i64 {
        layout.iter().map(|&site| self.weight(site)).sum()
    }

    pub fn to_ground(&self, sites: &[u32]) -> Vec<u32> {
        sites.iter().map(|&site| self.ids[site as usize]).collect()
    }

    /// A set of all sites.
    pub fn all(&self) -> FixedBitSet {
        let mut all = FixedBitSet::with_capacity(self.len());
        all.insert_range(..);
        all
    }

    /// The layout, ascending, that takes each of `sites` in turn unless an earlier one blocks it.
    pub fn first_fit(&self, sites: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut blocked = FixedBitSet::with_capacity(self.len());
        let fits = |&site: &u32| {
            let free = !blocked[site as usize];
            if free {
                self.near(site).iter().for_each(|run| run.insert_into(&mut blocked));
            }
            free
        };
        let mut layout: Vec<_> = sites.filter(fits).collect();
        layout.sort();
        layout
    }

    /// The connected graphs into which `sites` fall. `None` if the budget ends first.
    pub fn split(self, sites: FixedBitSet, budget: &Budget) -> Option<Vec<Self>> {
        let components = self.components(sites, budget)?;
        if components.first().is_some_and(|sites| sites.len() == self.len()) {
            return Some(vec![self]);
        }
        let work = (RUN_WORK * self.size()) as u64;
        let subset = |sites: Vec<u32>| {
            (!is_worth_threads(work) || !budget.exhausted()).then(|| self.subset(&sites, budget))?
        };
        share_out(budget, work, components, subset).into_iter().collect()
    }

    /// The connected sets into which `sites` fall, each ascending. `None` if the budget ends first.
    pub fn components(&self, mut sites: FixedBitSet, budget: &Budget) -> Option<Vec<Vec<u32>>> {
        let (mut components, mut effort) = (Vec::<Vec<u32>>::new(), Effort::unlimited(budget));
        let (mut labels, mut stack) = (vec![0; self.len()], vec![]);
        for first in sites.clone().into_ones() {
            if sites[first] {
                sites.remove(first);
                labels[first] = components.len() as u32;
                stack.push(first as u32);
                components.push(vec![]);
            }
            while let Some(site) = stack.pop() {
                for run in self.near(site) {
                    while let Some(other) = run.first_among(&sites) {
                        sites.remove(other as usize);
                        labels[other as usize] = labels[first];
                        stack.push(other);
                    }
                }
                effort.spend(RUN_WORK * self.near(site).len())?;
            }
            components[labels[first] as usize].push(first as u32);
        }
        Some(components)
    }
}

impl Conflicts for Graph {
    #[inline]
    fn around(&self, site: u32, visit: impl FnMut(Run)) {
        self.near(site).iter().copied().for_each(visit);
    }
}

/// The conflicts among `sites`, which are numbered anew from 0.
fn restrict(source: &impl Conflicts, sites: &[u32], budget: &Budget) -> Option<RunLists> {
    let span =
        Run { start: sites.first().map_or(0, |&site| site), end: sites.last().map_or(0, |site| site + 1) };
    let ranks = Ranks::new(span, sites.iter().copied());
    let chunks =
        share_out(budget, (SITE_WORK * sites.len()) as u64, sites.chunks(CHUNK).collect(), |sites| {
            let (mut lists, mut effort) = (RunLists::with_capacity(sites.len()), Effort::unlimited(budget));
            for &site in sites {
                let mut visited = 0;
                source.around(site, |run| {
                    lists.push(Run { start: ranks.of(run.start), end: ranks.of(run.end) });
                    visited += 1;
                });
                lists.close();
                effort.spend(RUN_WORK * visited)?;
            }
            Some(lists)
        });
    Some(RunLists::concat(chunks.into_iter().collect::<Option<_>>()?))
}
