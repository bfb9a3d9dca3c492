//! Which splits go into a matrix: all that can be of use, or fewer where they would be too many.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use bitplan_core::Budget;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::leads::Leads;
use super::{BYTES_PER_ROW, Part};
use crate::Error;
use crate::rules::{Rules, Split};
use crate::search::Effort;

/// While a matrix is made, its bits are held this many times over.
const COPIES: usize = 4;

/// Thinning keeps at least this many splits of a column.
const FEW: usize = 3;

/// Once no proof is possible, this many times fewer splits do nearly as well.
const THINNING: usize = 8;

/// The ways to ask each column.
pub(super) struct Ways {
    columns: Vec<Vec<Split>>,
}

impl Ways {
    pub fn list(rules: &Rules, part: &Part, effort: &mut Effort) -> Result<Self, Error> {
        let mut columns = Vec::new();
        for (at, column) in (0..).zip(&rules.table.columns) {
            columns.push(rules.splits(at, &part.rows));
            // A measurement's ends have been sorted.
            effort.spend(if column.question.is_measurement() { 50 * part.rows.len() as u64 } else { 50 })?;
        }
        Ok(Self { columns })
    }

    pub fn splits(&self) -> impl Iterator<Item = Split> {
        self.columns.iter().flatten().copied()
    }

    /// The memory that making a matrix of so many rows takes.
    pub fn bytes(&self, rules: &Rules, rows: usize) -> u64 {
        let lists: usize = self.splits().map(|split| rules.arity(split) + 1).sum();
        (COPIES * lists * (size_of::<Vec<u64>>() + rows.div_ceil(8))) as u64 + BYTES_PER_ROW * rows as u64
    }

    /// If there are over `most` splits, keeps evenly spaced ones of the columns with the most, and all of
    /// the `first`. Returns whether all were kept.
    pub fn thin(&mut self, most: usize, first: Option<usize>) -> bool {
        let total = |each: usize| self.columns.iter().map(|splits| splits.len().min(each)).sum::<usize>();
        let all = self.columns.iter().map(Vec::len).max().unwrap_or(0);
        if total(all) <= most || all <= FEW {
            return true;
        }
        let mut each = all;
        while each > FEW && total(each) > most / THINNING {
            each = FEW.max(each * 3 / 4);
        }
        for (at, splits) in self.columns.iter_mut().enumerate() {
            if splits.len() > each && first != Some(at) {
                *splits = (1..=each).map(|step| splits[step * splits.len() / (each + 1)]).collect();
            }
        }
        false
    }

    /// Deals the rows to the leads of each split. Gives those that rule something out, widest first.
    pub fn deal(
        self,
        rules: &Rules,
        part: &Part,
        budget: &Budget,
        effort: &mut Effort,
    ) -> Result<Vec<Leads>, Error> {
        let len = part.rows.len();
        budget.require(self.bytes(rules, len))?;
        let mut dealt = Vec::new();
        for splits in self.columns {
            dealt.append(&mut Leads::deal(rules, &splits, &part.rows));
            effort.spend((len + len * splits.len() / 16) as u64)?;
        }
        dealt.sort_by_key(|leads| Reverse(leads.arity));
        Ok(dealt)
    }
}

/// Of splits that do the same to every row, keeps the cheapest, and all of the `first` column.
pub(super) fn drop_repeats(rules: &Rules, splits: &mut Vec<Leads>, first: Option<usize>) {
    let mut cheapest = HashTable::with_capacity(splits.len());
    let mut keep = vec![true; splits.len()];
    // Neither depends on the order of the leads.
    let hash =
        |split: &Leads| split.taken().fold(0, |sum, lead| FxBuildHasher.hash_one(lead).wrapping_add(sum));
    let are_alike = |a: &Leads, b: &Leads| {
        let [a_leads, b_leads] = [a, b].map(|split| {
            let mut leads: Vec<_> = split.taken().collect();
            leads.sort_unstable();
            leads
        });
        a.blockers() == b.blockers() && a_leads == b_leads
    };
    for (at, split) in splits.iter().enumerate() {
        if first == Some(split.split.column as usize) {
            continue;
        }
        let entry = cheapest.entry(
            hash(split),
            |&other| are_alike(split, &splits[other]),
            |&other| hash(&splits[other]),
        );
        let kept: &mut usize = entry.or_insert(at).into_mut();
        if rules.cost(split.split) < rules.cost(splits[*kept].split) {
            keep[std::mem::replace(kept, at)] = false;
        }
        keep[at] = *kept == at;
    }
    let mut keep = keep.into_iter();
    splits.retain(|_| keep.next() == Some(true));
}
