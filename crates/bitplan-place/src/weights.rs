//! The values of sites as whole numbers, rounded up so that a bound on them bounds the values.

use bitplan_core::{Outcome, Scale};
use fixedbitset::FixedBitSet;

use crate::ground::Ground;
use crate::runs::{Ranks, Run};
use crate::{Problem, Sites};

/// The most that one site, and all sites, may weigh. This leaves room for the finer units of bounds.
const HEAVIEST: u64 = 1 << 40;
const MOST_IN_ALL: u64 = 1 << 52;

pub(crate) struct Weights<'a> {
    values: Option<&'a [f64]>,
    /// On a grid, the place of each free cell among the values.
    ranks: Option<Ranks>,
    scale: Scale,
    /// At least the weight of all sites.
    pub total: i64,
    pub heaviest: i64,
}

impl<'a> Weights<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let count = problem.sites.count();
        let Some(values) = problem.values.as_deref() else {
            return Self { values: None, ranks: None, scale: Scale::ONE, total: count as i64, heaviest: 1 };
        };
        let positive = values.iter().copied().filter(|&value| value > 0.0);
        let scale = Scale::fit(positive.clone(), HEAVIEST.min(MOST_IN_ALL / count.max(1) as u64));
        let ranks = match &problem.sites {
            Sites::Grid(grid) => {
                Some(Ranks::new(Run { start: 0, end: grid.free.len() as u32 }, problem.sites.ids()))
            }
            Sites::Points(_) => None,
        };
        let weights = positive.map(|value| scale.up(value).max(1) as i64);
        let (total, heaviest) =
            weights.fold((0, 0), |(total, most), weight| (total + weight, weight.max(most)));
        Self { values: Some(values), ranks, scale, total, heaviest }
    }

    /// Whether every site that is worth anything weighs 1.
    pub fn are_equal(&self) -> bool {
        self.heaviest <= 1
    }

    /// The weight of a site of the ground: 0 if it is worth 0 or less, and otherwise at least 1.
    #[inline]
    pub fn of(&self, ground: &Ground, site: u32) -> i64 {
        let Some(values) = self.values else { return 1 };
        let value =
            values[self.ranks.as_ref().map_or_else(|| ground.id(site), |ranks| ranks.of(site)) as usize];
        if value > 0.0 { self.scale.up(value).max(1) as i64 } else { 0 }
    }

    /// Takes the worthless sites out of `open`.
    pub fn keep_worthwhile(&self, ground: &Ground, open: &mut FixedBitSet) {
        if self.values.is_some() {
            open.clone()
                .ones()
                .filter(|&site| self.of(ground, site as u32) == 0)
                .for_each(|site| open.remove(site));
        }
    }

    /// A weight and a bound on it, in the problem's terms.
    pub fn outcome(&self, weight: i64, bound: i64) -> Outcome {
        Outcome { value: self.scale.real(weight as u64), bound: self.scale.real(bound as u64) }
    }

    /// The outcome of a layout of this weight whose true value the checker has found.
    pub fn confirmed(&self, value: f64, weight: i64, bound: i64) -> Outcome {
        let proved = weight == bound && self.scale.is_exact();
        Outcome { value, bound: if proved { value } else { self.scale.real(bound as u64).max(value) } }
    }
}
