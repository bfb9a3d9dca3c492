//! From rows of a table to a [`Matrix`], keeping what is needed to read a plan back.

mod labels;
mod leads;
mod ways;

use bitplan_core::Budget;
use labels::Merged;
use ways::Ways;

use crate::matrix::bits::{insert, is_empty};
use crate::matrix::{Layout, Matrix, Prices};
use crate::rules::{Rules, Split};
use crate::search::{Effort, huffman};
use crate::{Error, Objective};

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
    /// The leads, as [`Rules::lead`] numbers them, that no row takes. The others have a plane each, in order.
    untaken: Vec<usize>,
}

impl Source {
    /// Which of the split's planes a lead has, if any.
    pub fn plane(&self, lead: usize) -> Option<usize> {
        Some(lead - self.untaken.binary_search(&lead).err()?)
    }
}

/// A part of a table, ready to search.
pub(crate) struct Compiled<'a> {
    pub rules: &'a Rules<'a>,
    pub part: &'a Part,
    pub matrix: Matrix,
    /// By row of the matrix.
    pub weights: Vec<f64>,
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
    /// otherwise be over `most_cells`, or not fit the memory. With no `most_cells` all splits are kept.
    pub fn new(
        rules: &'a Rules,
        part: &'a Part,
        most_cells: Option<usize>,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let mut effort = Effort::patient(budget);
        let (len, mut ways) = (part.rows.len(), Ways::list(rules, part, &mut effort)?);
        let cheapest = ways.splits().map(|split| rules.cost(split)).reduce(f64::min).unwrap_or(0.0);
        let widest = ways.splits().map(|split| rules.arity(split) as u32).fold(2, u32::max);
        let bytes = ways.bytes(rules, len);
        let affordable = match budget.affords(bytes) {
            true => usize::MAX,
            false => (ways.splits().count() as f64 * budget.memory() as f64 / bytes as f64) as usize,
        };
        let complete = most_cells.is_none_or(|most| ways.thin(affordable.min(most / len.max(1)), part.first));
        let mut splits = ways.deal(rules, part, budget, &mut effort)?;
        // Two-way leads share a row's weight by its answers, which the bits do not show.
        let bits_tell_all = !rules.options.binary || splits.iter().all(|split| split.is_sharp(len));
        if bits_tell_all {
            ways::drop_repeats(rules, &mut splits, part.first);
        }

        let arities: Vec<usize> = splits.iter().map(|split| split.arity).collect();
        let layout = Layout::new(&arities, splits.iter().any(|split| !is_empty(split.blockers())));
        let priced =
            layout.splits().zip(&splits).map(|(at, split)| (at, rules.cost(split.split), split.arity));
        let prices = Prices::new(layout.end(), priced);
        let unmerged = leads::by_row(&layout, &splits, len, &mut effort)?;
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

        let same_weight = weights.first().copied().filter(|first| weights.iter().all(|other| other == first));
        let even = same_weight.filter(|_| sharp && labels.ends.is_empty());

        let mut sources = vec![None; layout.end()];
        let mut opening = vec![0; layout.groups.len()];
        for (at, split) in layout.splits().zip(splits) {
            sources[at] = Some(Source { split: split.split, untaken: split.untaken().collect() });
            if part.first == Some(split.split.column as usize) {
                insert(&mut opening, at);
            }
        }
        let mut matrix = Matrix::new(layout, prices, labels, by_row, sharp);
        matrix.opening = part.first.map(|_| opening);
        Ok(Self { rules, part, matrix, weights, even, complete, cheapest, widest, sources, merged })
    }

    /// About the memory that it holds.
    pub fn bytes(&self) -> u64 {
        self.matrix.bytes() + BYTES_PER_ROW * self.part.rows.len() as u64
    }

    /// A first bound on any plan: mutual rivals need an end each.
    pub fn floor(&self, objective: Objective) -> f64 {
        let labels = &self.matrix.labels;
        // A split that was thinned out may part a row of several objects, and each part may then end
        // with the other rows of its object.
        let stays_whole = |row: usize| self.complete || self.rules.objects(self.table_rows(row)).len() == 1;
        let firm: Vec<usize> =
            (0..self.matrix.len()).filter(|&row| !labels.is_loose(row) && stays_whole(row)).collect();
        let mass = |rows: &[usize]| rows.iter().map(|&row| self.weights[row]).sum();
        let mut masses: Vec<f64> = firm.chunk_by(|&a, &b| labels.of(a) == labels.of(b)).map(mass).collect();
        let depth = match objective {
            Objective::Worst => (0..)
                .find(|&depth| self.widest.saturating_pow(depth) as usize >= masses.len())
                .map_or(0.0, f64::from),
            Objective::Average => huffman(&mut masses, self.widest),
        };
        self.cheapest * depth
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
        if self.matrix.sharp {
            return 1.0;
        }
        let (planes, leads) = (self.matrix.layout.planes_of(split), self.matrix.leads_of(row));
        let taken: u64 = planes.clone().map(|plane| leads[plane] >> (split % 64) & 1).sum();
        if taken == 1 || !self.rules.options.binary {
            return 1.0 / taken as f64;
        }
        let (source, row) = (self.source(split), self.part.rows[self.members(row)[0] as usize]);
        self.rules.share(source.split, row, |lead| source.plane(lead) == Some(plane - planes.start))
    }
}
