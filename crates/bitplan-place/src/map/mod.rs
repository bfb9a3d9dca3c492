//! The sites of the ground that may be chosen, and what can be done with them without a graph.

mod area;
mod crowding;
mod first;
mod rough;

use bitplan_core::Budget;
use fixedbitset::FixedBitSet;

pub(crate) use self::crowding::{Crowding, MOST_BYTES};
use crate::graph::Graph;
use crate::ground::Ground;
use crate::runs::Run;

pub(crate) struct Map<'a> {
    pub ground: &'a Ground<'a>,
    /// The sites to choose from.
    pub open: FixedBitSet,
    /// What an open site is worth.
    pub weight: &'a (dyn Fn(u32) -> i64 + Sync),
    /// No site is worth more.
    pub heaviest: i64,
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
}
