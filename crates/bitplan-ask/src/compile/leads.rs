//! The rows that go down each lead of one column's splits, as bits.

use crate::matrix::Layout;
use crate::matrix::bits::{count, insert, low_bits, transpose, unite};
use crate::rules::{Cut, Rules, Split, span};
use crate::search::Effort;
use crate::{Answer, Cell, Error};

/// What a split does to a list of rows: bit `i` stands for the `i`th of them.
#[derive(Clone, Debug)]
pub(super) struct Leads {
    pub split: Split,
    /// The rows of each lead, in the order of [`Rules::lead`].
    pub leads: Vec<Vec<u64>>,
    /// The rows that keep the split from being put.
    pub blockers: Vec<u64>,
}

impl Leads {
    /// Deals `rows` to the leads of `splits`, which are all of one column, in the order that the rules give.
    pub fn deal(rules: &Rules, splits: &[Split], rows: &[u32]) -> Vec<Self> {
        let none = vec![0; rows.len().div_ceil(64)];
        let empty =
            |&split| Self { split, leads: vec![none.clone(); rules.arity(split)], blockers: none.clone() };
        let mut dealt: Vec<Self> = splits.iter().map(empty).collect();
        let (choices, thresholds) =
            dealt.split_at_mut(splits.partition_point(|split| !matches!(split.cut, Cut::Threshold { .. })));
        if !choices.is_empty() {
            deal_choices(rules, choices, rows);
        }
        if !thresholds.is_empty() {
            deal_thresholds(rules, thresholds, rows);
        }
        dealt
    }

    /// Puts blockers in every lead that another row takes. Returns whether every lead rules out a row.
    pub fn settle(&mut self, rows: usize) -> bool {
        for lead in &mut self.leads {
            if lead.iter().zip(&self.blockers).all(|(lead, blockers)| lead & !blockers == 0) {
                lead.clear();
            }
            unite(lead, &self.blockers);
        }
        let rules_out = |lead: &Vec<u64>| (0..).zip(lead).any(|(at, &word)| word != low_bits(rows - 64 * at));
        self.arity() > 1 && self.taken().all(|(_, lead)| rules_out(lead))
    }

    /// The leads that some row takes, with their numbers.
    pub fn taken(&self) -> impl Iterator<Item = (usize, &Vec<u64>)> {
        self.leads.iter().enumerate().filter(|(_, lead)| !lead.is_empty())
    }

    /// Whether each of the rows takes exactly one lead.
    pub fn is_sharp(&self, rows: usize) -> bool {
        self.leads.iter().map(|lead| count(lead)).sum::<usize>() == rows
    }

    pub fn arity(&self) -> usize {
        self.taken().count()
    }
}

fn deal_choices(rules: &Rules, splits: &mut [Leads], rows: &[u32]) {
    let column = &rules.table.columns[splits[0].split.column as usize];
    let words = rows.len().div_ceil(64);
    // A measurement has many cells, but only three kinds of them matter to "does it apply?".
    let kind = |cell: &Cell| {
        usize::from(cell.value.is_some()) + 2 * usize::from(rules.may_not_apply(splits[0].split.column, cell))
    };
    let measured = column.question.is_measurement();
    let mut kinds: Vec<Option<(&Cell, Vec<u64>)>> = vec![None; if measured { 4 } else { column.cells.len() }];
    for (at, &row) in rows.iter().enumerate() {
        let cell = column.cell_of_row[row as usize] as usize;
        let slot = &mut kinds[if measured { kind(&column.cells[cell]) } else { cell }];
        insert(&mut slot.get_or_insert_with(|| (&column.cells[cell], vec![0; words])).1, at);
    }
    for Leads { split, leads, blockers } in splits {
        for (cell, holders) in kinds.iter().flatten() {
            if rules.blocks(*split, cell) {
                unite(blockers, holders);
            }
            rules.each_answer(*split, cell, |answer| unite(&mut leads[rules.lead(*split, answer)], holders));
        }
    }
}

/// Marks each row only at the first threshold that it may be under and at the last that it may be
/// over, and then spreads the marks along the thresholds.
fn deal_thresholds(rules: &Rules, splits: &mut [Leads], rows: &[u32]) {
    let any = splits[0].split;
    let thresholds: Vec<f64> = splits.iter().filter_map(|leads| leads.split.threshold()).collect();
    let (mut inapplicable, mut blockers) = (splits[0].blockers.clone(), splits[0].blockers.clone());
    for (at, &row) in rows.iter().enumerate() {
        let cell = rules.cell(any.column, row);
        if rules.blocks(any, cell) {
            insert(&mut blockers, at);
        } else if rules.may_not_apply(any.column, cell) {
            insert(&mut inapplicable, at);
        }
        let Some((low, high)) = span(cell) else { continue };
        if let Some(first) = splits.get_mut(thresholds.partition_point(|&threshold| threshold < low)) {
            insert(&mut first.leads[0], at);
        }
        if let Some(last) = thresholds.partition_point(|&threshold| threshold < high).checked_sub(1) {
            insert(&mut splits[last].leads[1], at);
        }
    }
    for next in 1..splits.len() {
        let (done, rest) = splits.split_at_mut(next);
        unite(&mut rest[0].leads[0], &done[next - 1].leads[0]);
        let (rest, done) = splits.split_at_mut(thresholds.len() - next);
        unite(&mut rest[rest.len() - 1].leads[1], &done[0].leads[1]);
    }
    for leads in splits {
        unite(&mut leads.leads[rules.lead(leads.split, Answer::Inapplicable)], &inapplicable);
        leads.blockers.clone_from(&blockers);
    }
}

/// The leads of each row in turn, a word per plane.
pub(super) fn by_row(
    layout: &Layout,
    mut splits: &[Leads],
    len: usize,
    effort: &mut Effort,
) -> Result<Vec<u64>, Error> {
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
