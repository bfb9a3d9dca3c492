//! The first layout of a map: a greedy one or, where the map is narrow, the best.

use bitplan_core::Budget;
use fixedbitset::FixedBitSet;

use super::Map;
use super::crowding::SITE_BYTES;
use crate::effort::{Effort, beside_units, is_spent};
use crate::graph::{Conflicts, RUN_WORK};
use crate::lanes::Board;

/// Only about so many of the heaviest sites are sorted. Sorting more takes too long.
const MOST_SORTED: usize = 1_000_000;

/// A site and its weight, twice over, for the sample may be off by that much.
const SORTED_BYTES: u64 = 32;

/// A first layout sees after so many units whether the budget can take more.
const UNITS_PER_POLL: usize = 1 << 16;

/// A map is swept at once on vector lanes if that takes no more work than this for each site.
const NARROW_PACE: u64 = 2_000;

impl Map<'_> {
    /// Adds to `layout` every site that fits, the heaviest first, until it has `most` units or the
    /// budget ends. The units stay in the order in which they came.
    pub fn fill(&self, layout: &mut Vec<u32>, most: usize, budget: &Budget) -> Option<()> {
        let (mut left, mut effort) = (self.open.clone(), Effort::unlimited(budget));
        let mut block = |unit: u32, left: &mut FixedBitSet| {
            let mut runs = 0;
            self.ground.around(unit, |run| {
                run.remove_from(left);
                runs += 1;
            });
            effort.spend(RUN_WORK * runs)
        };
        layout.iter().try_for_each(|&unit| block(unit, &mut left))?;
        let (mut heavy, [mut rest]) = (self.heaviest_first(budget).into_iter(), self.extent());
        while layout.len() < most
            && let Some(site) = heavy
                .find(|&site| left[site as usize])
                .or_else(|| rest.first_among(&left).inspect(|site| rest.start = site + 1))
        {
            layout.push(site);
            block(site, &mut left)?;
            if layout.len().is_multiple_of(UNITS_PER_POLL) && is_spent(&beside_units(budget, layout.len())) {
                return None;
            }
        }
        Some(())
    }

    /// The sites that stand out by their weight, the heaviest first.
    fn heaviest_first(&self, budget: &Budget) -> Vec<u32> {
        let count = self.count();
        let mut sample: Vec<_> = self.sample(&self.extent(), count).into_iter().map(self.weight).collect();
        sample.sort_unstable_by_key(|weight| -weight);
        let Some(lightest) = sample.last() else { return vec![] };
        let mut most = count.min(MOST_SORTED);
        while most > 1 && !budget.affords(SORTED_BYTES * most as u64) {
            most /= 2;
        }
        if count > most && sample[0] == *lightest {
            return vec![];
        }
        let least = sample.get(sample.len() * most / count).unwrap_or(lightest);
        let heavy = self.sites().map(|site| (-(self.weight)(site), site)).filter(|site| site.0 < -least);
        let mut sites: Vec<_> = heavy.take(2 * most).collect();
        sites.sort_unstable();
        sites.into_iter().map(|site| site.1).collect()
    }

    /// The best layout, if the map is narrow enough for one sweep on vector lanes.
    pub fn solve_narrow(&self, budget: &Budget) -> Option<Vec<u32>> {
        if !self.ground.is_narrow() {
            return None;
        }
        let count = self.count() as u64;
        if !budget.affords(SITE_BYTES / 4 * count) {
            return None;
        }
        let mut sites = Vec::with_capacity(count as usize);
        sites.extend(self.sites());
        let weights: Vec<_> = sites.iter().map(|&site| (self.weight)(site)).collect();
        let layout = Board::new(self.ground, &sites, &weights)?.solve(NARROW_PACE * count, budget)?;
        Some(layout.into_iter().map(|unit| sites[unit as usize]).collect())
    }
}
