//! From rows of a table to a [`Matrix`], keeping what is needed to read a plan back.

mod labels;
mod leads;

use std::cmp::Reverse;

use bitplan_core::Budget;
use labels::Merged;
use leads::Leads;
use rustc_hash::FxHashMap;

use crate::matrix::bits::{count, insert, transpose};
use crate::matrix::{Layout, Matrix, Prices};
use crate::rules::{Rules, Split};
use crate::search::{Effort, huffman};
use crate::{Error, Objective};

/// While a matrix is made, its bits are held this many times over.
const COPIES: u64 = 4;

/// What a row takes beside its bits, in the lists that label, weigh and check it.
const BYTES_PER_ROW: u64 = 128;

/// Rows of a table, with the weight that each arrives with.
#[derive(Clone, Debug, Default)]
pub(crate) struct Part {
    pub rows: Vec<u32>,
    pub weights: Vec<f64>,
    /// The column that must be asked first.
    pub first: Option<usize>,
}

/// What a split of the matrix is in the table.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub split: Split,
    /// For each of its planes, the lead as [`Rules::lead`] numbers it.
    pub leads: Vec<usize>,
}

/// A part of a table, ready to search.
pub(crate) struct Compiled<'a> {
    pub rules: &'a Rules<'a>,
    pub part: &'a Part,
    pub matrix: Matrix,
    /// By row of the matrix.
    pub weights: Vec<f64>,
    /// Whether every row takes exactly one lead of each split, so that no weight is ever shared.
    pub sharp: bool,
    /// The weight of every row, if they weigh the same, keep their weight and are all rivals.
    pub even: Option<f64>,
    /// Whether the matrix has every split that can be of use.
    pub complete: bool,
    /// The least cost and the most leads of any split, thinned out or not.
    cheapest: f64,
    widest: u32,
    sources: Vec<Option<Source>>,
    merged: Merged,
}

impl<'a> Compiled<'a> {
    /// Thins out the columns that can be asked in many ways, if the rows times the splits would
    /// otherwise be over `most_cells`.
    pub fn new(rules: &'a Rules, part: &'a Part, most_cells: usize, budget: &Budget) -> Result<Self, Error> {
        let mut effort = Effort::patient(budget);
        let len = part.rows.len();
        let mut columns = Vec::new();
        for column in 0..rules.table.columns.len() as u32 {
            columns.push(rules.splits(column, &part.rows));
            effort.spend(if rules.table.columns[column as usize].question.is_measurement() {
                50 * len as u64
            } else {
                1
            })?;
        }
        let cheapest = columns
            .iter()
            .flat_map(|splits| splits.first())
            .map(|&split| rules.cost(split))
            .reduce(f64::min)
            .unwrap_or(0.0);
        let widest = columns.iter().flatten().map(|&split| rules.arity(split) as u32).fold(2, u32::max);
        let complete = thin(&mut columns, most_cells / len.max(1), part.first);
        let leads: usize = columns.iter().flatten().map(|&split| rules.arity(split) + 1).sum();
        let bytes = (COPIES * leads as u64 * 8 * (3 + len.div_ceil(64)) as u64) + BYTES_PER_ROW * len as u64;
        if !budget.affords(bytes) {
            return Err(Error::OutOfMemory { bytes });
        }
        let mut splits = Vec::new();
        for column in &columns {
            splits.extend(
                Leads::deal(rules, column, &part.rows)
                    .into_iter()
                    .filter_map(|mut leads| leads.settle(len).then_some(leads)),
            );
            effort.spend((len + len * column.len() / 16) as u64)?;
        }
        // Two-way leads share a row's weight by its answers, which the bits do not show.
        let bits_tell_all = !rules.options.binary
            || splits.iter().all(|split| split.leads.iter().map(|lead| count(lead)).sum::<usize>() == len);
        if bits_tell_all {
            drop_repeats(rules, &mut splits, part.first);
        }
        splits.sort_by_cached_key(|split| Reverse(split.arity()));

        let arities: Vec<usize> = splits.iter().map(Leads::arity).collect();
        let layout = Layout::new(&arities, splits.iter().any(|split| count(&split.blockers) > 0));
        let priced =
            layout.splits().zip(&splits).map(|(at, split)| (at, rules.cost(split.split), split.arity()));
        let prices = Prices::new(layout.end(), priced);
        let unmerged = by_row(&layout, &splits, len, &mut effort)?;
        let leads_of = |row: usize| &unmerged[row * layout.planes..][..layout.planes];
        let objects: Vec<u32> = part.rows.iter().map(|&row| rules.table.rows[row as usize].object).collect();
        let (merged, mut labels) = labels::label(leads_of, &objects, bits_tell_all);
        effort.spend(100 * len as u64)?;
        let members = (0..merged.len()).map(|row| merged.members(row));
        let by_row: Vec<u64> = members.clone().flat_map(|rows| leads_of(rows[0] as usize)).copied().collect();
        let weights: Vec<f64> =
            members.map(|rows| rows.iter().map(|&row| part.weights[row as usize]).sum()).collect();
        drop(unmerged);
        let sharp = labels::loosen(&mut labels, &layout, &by_row, bits_tell_all);

        let even = weights
            .first()
            .copied()
            .filter(|first| sharp && labels.ends.is_empty() && weights.iter().all(|other| other == first));

        let mut sources = vec![None; layout.end()];
        let mut opening = vec![0; layout.groups.len()];
        for (at, split) in layout.splits().zip(splits) {
            sources[at] =
                Some(Source { split: split.split, leads: split.taken().map(|lead| lead.0).collect() });
            if part.first == Some(split.split.column as usize) {
                insert(&mut opening, at);
            }
        }
        let mut matrix = Matrix::new(layout, prices, labels, by_row);
        matrix.opening = part.first.map(|_| opening);
        Ok(Self { rules, part, matrix, weights, sharp, even, complete, cheapest, widest, sources, merged })
    }

    /// About the memory that it holds.
    pub fn bytes(&self) -> u64 {
        self.matrix.bytes() + BYTES_PER_ROW * self.part.rows.len() as u64
    }

    /// A first bound on any plan: mutual rivals need an end each.
    pub fn floor(&self, objective: Objective) -> f64 {
        let labels = &self.matrix.labels;
        let firm: Vec<usize> = (0..self.matrix.len()).filter(|&row| !labels.is_loose(row)).collect();
        let mass = |rows: &[usize]| rows.iter().map(|&row| self.weights[row]).sum();
        let mut masses: Vec<f64> = firm.chunk_by(|&a, &b| labels.of(a) == labels.of(b)).map(mass).collect();
        self.cheapest
            * match objective {
                Objective::Worst => (masses.len().max(1) - 1)
                    .checked_ilog(self.widest as usize)
                    .map_or(0.0, |log| f64::from(log + 1)),
                Objective::Average => huffman(&mut masses, self.widest),
            }
    }

    pub fn source(&self, split: usize) -> &Source {
        self.sources[split].as_ref().expect("only padding lanes have no source")
    }

    /// The places in the part of the rows that a row of the matrix stands for.
    pub fn members(&self, row: usize) -> &[u32] {
        self.merged.members(row)
    }

    /// The rows of the table that a row of the matrix stands for.
    pub fn table_rows(&self, row: usize) -> impl Iterator<Item = u32> {
        self.members(row).iter().map(|&member| self.part.rows[member as usize])
    }

    /// The share of a row's weight that goes down one of its leads.
    #[inline(always)]
    pub fn share(&self, row: usize, split: usize, plane: usize) -> f64 {
        if self.sharp {
            return 1.0;
        }
        let planes = self.matrix.layout.planes_of(split);
        let taken = self.matrix.leads_of(row)[planes.clone()]
            .iter()
            .map(|word| word >> (split % 64) & 1)
            .sum::<u64>();
        if taken == 1 {
            1.0
        } else if self.rules.options.binary {
            let source = self.source(split);
            self.rules.share(
                source.split,
                self.part.rows[self.members(row)[0] as usize],
                source.leads[plane - planes.start],
            )
        } else {
            1.0 / taken as f64
        }
    }
}

/// Keeps evenly spaced splits of the columns with the most, if there are over `most` in all, and
/// at least a few of each column. Returns whether all were kept.
fn thin(columns: &mut [Vec<Split>], most: usize, first: Option<usize>) -> bool {
    const FEW: usize = 3;
    // Once no proof is possible, fewer splits do nearly as well.
    const THINNING: usize = 8;
    let total = |each: usize| columns.iter().map(|splits| splits.len().min(each)).sum::<usize>();
    let all = columns.iter().map(Vec::len).max().unwrap_or(0);
    let mut each = all;
    let most = if total(all) > most { most / THINNING } else { most };
    while each > FEW && total(each) > most {
        each = FEW.max(each * 3 / 4);
    }
    for (_, splits) in
        columns.iter_mut().enumerate().filter(|(at, splits)| splits.len() > each && first != Some(*at))
    {
        *splits = (1..=each).map(|at| splits[at * splits.len() / (each + 1)]).collect();
    }
    each == all
}

/// Of splits that do the same to every row, keeps the cheapest, and any of the pinned column.
fn drop_repeats(rules: &Rules, splits: &mut Vec<Leads>, first: Option<usize>) {
    let mut best = FxHashMap::default();
    let mut keep = vec![true; splits.len()];
    for (at, split) in
        splits.iter().enumerate().filter(|(_, split)| first != Some(split.split.column as usize))
    {
        let mut leads: Vec<_> = split.taken().map(|lead| lead.1).collect();
        leads.sort_unstable();
        let kept: &mut usize = best.entry((leads, &split.blockers)).or_insert(at);
        if rules.cost(split.split) < rules.cost(splits[*kept].split) {
            keep[std::mem::replace(kept, at)] = false;
        }
        keep[at] = *kept == at;
    }
    let mut keep = keep.into_iter();
    splits.retain(|_| keep.next() == Some(true));
}

/// The leads of each row in turn, a word per plane.
fn by_row(layout: &Layout, mut splits: &[Leads], len: usize, effort: &mut Effort) -> Result<Vec<u64>, Error> {
    let mut by_row = vec![0; len * layout.planes];
    for group in &layout.groups {
        let lanes = splits.split_off(..group.len).expect("the layout was made for these splits");
        let mut taken: Vec<_> = lanes.iter().map(Leads::taken).collect();
        for plane in group.planes.start..group.planes.end + usize::from(layout.blocks) {
            let leads: Vec<Option<&Vec<u64>>> = match group.planes.contains(&plane) {
                true => taken.iter_mut().map(|leads| Some(leads.next()?.1)).collect(),
                false => lanes.iter().map(|split| Some(&split.blockers)).collect(),
            };
            for (at, rows) in by_row.chunks_mut(64 * layout.planes).enumerate() {
                let mut square = [0; 64];
                square
                    .iter_mut()
                    .zip(&leads)
                    .for_each(|(word, lead)| *word = lead.map_or(0, |lead| lead[at]));
                transpose(&mut square);
                rows.chunks_exact_mut(layout.planes).zip(square).for_each(|(row, word)| row[plane] = word);
            }
            effort.spend(8 * len as u64)?;
        }
    }
    Ok(by_row)
}
