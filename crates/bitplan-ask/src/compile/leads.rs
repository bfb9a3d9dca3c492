//! The rows that go down each lead of one column's splits, as bits.

use fearless_simd::{Level, dispatch};

use crate::matrix::Layout;
use crate::matrix::bits::{count, insert, is_empty, low_bits, transpose, unite};
use crate::rules::{Cut, Rules, Split, span};
use crate::search::Effort;
use crate::{Answer, Cell, Error};

/// What a split does to a list of rows: bit `i` stands for the `i`th of them.
#[derive(Clone, Debug)]
pub(super) struct Leads {
    pub split: Split,
    /// The number of leads that some row takes.
    pub arity: usize,
    /// The words of one set of rows.
    words: usize,
    /// The rows that keep the split from being put, then those of each lead in the order of [`Rules::lead`].
    bits: Vec<u64>,
}

impl Leads {
    /// Deals `rows` to the leads of `splits`, which are all of one column, in the order that the rules give.
    /// Keeps the splits whose every lead rules out a row.
    pub fn deal(rules: &Rules, splits: &[Split], rows: &[u32]) -> Vec<Self> {
        let words = rows.len().div_ceil(64).max(1);
        let empty = |&split| Self { split, arity: 0, words, bits: vec![0; (1 + rules.arity(split)) * words] };
        let mut dealt: Vec<Self> = splits.iter().map(empty).collect();
        let (choices, thresholds) =
            dealt.split_at_mut(splits.partition_point(|split| !matches!(split.cut, Cut::Threshold { .. })));
        if !choices.is_empty() {
            deal_choices(rules, choices, rows);
        }
        if !thresholds.is_empty() {
            deal_thresholds(rules, thresholds, rows);
        }
        dealt.retain_mut(|leads| leads.settle(rows.len()));
        dealt
    }

    /// Puts blockers in every lead that another row takes. Returns whether every lead rules out a row.
    fn settle(&mut self, rows: usize) -> bool {
        let (blockers, leads) = self.bits.split_at_mut(self.words);
        for lead in leads.chunks_exact_mut(self.words) {
            if lead.iter().zip(&*blockers).all(|(lead, blockers)| lead & !blockers == 0) {
                lead.fill(0);
                continue;
            }
            unite(lead, blockers);
            if (0..).zip(&*lead).all(|(at, &word)| word == low_bits(rows - 64 * at)) {
                return false;
            }
            self.arity += 1;
        }
        self.arity > 1
    }

    pub fn blockers(&self) -> &[u64] {
        &self.bits[..self.words]
    }

    /// The leads that some row takes.
    pub fn taken(&self) -> impl Iterator<Item = &[u64]> + Clone {
        self.leads().filter(|lead| !is_empty(lead))
    }

    /// The numbers of the others.
    pub fn untaken(&self) -> impl Iterator<Item = usize> {
        self.leads().enumerate().filter(|(_, lead)| is_empty(lead)).map(|(number, _)| number)
    }

    /// Whether each of the rows takes exactly one lead.
    pub fn is_sharp(&self, rows: usize) -> bool {
        count(&self.bits[self.words..]) == rows
    }

    fn leads(&self) -> impl Iterator<Item = &[u64]> + Clone {
        self.bits.chunks_exact(self.words).skip(1)
    }

    fn lead_mut(&mut self, lead: usize) -> &mut [u64] {
        &mut self.bits[(1 + lead) * self.words..][..self.words]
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
    for leads in splits {
        let split = leads.split;
        for (cell, holders) in kinds.iter().flatten() {
            if rules.blocks(split, cell) {
                unite(&mut leads.bits, holders);
            }
            rules
                .each_answer(split, cell, |answer| unite(leads.lead_mut(rules.lead(split, answer)), holders));
        }
    }
}

/// Marks each row only at the first threshold that it may be under and at the last that it may be
/// over, and then spreads the marks along the thresholds.
fn deal_thresholds(rules: &Rules, splits: &mut [Leads], rows: &[u32]) {
    let any = splits[0].split;
    let thresholds: Vec<f64> = splits.iter().filter_map(|leads| leads.split.threshold()).collect();
    let (mut inapplicable, mut blockers) = (vec![0; splits[0].words], vec![0; splits[0].words]);
    let cells: Vec<&Cell> = rows.iter().map(|&row| rules.cell(any.column, row)).collect();
    let spans: Vec<_> = cells.iter().copied().map(span).collect();
    for (at, (cell, span)) in cells.into_iter().zip(spans).enumerate() {
        if rules.blocks(any, cell) {
            insert(&mut blockers, at);
        } else if rules.may_not_apply(any.column, cell) {
            insert(&mut inapplicable, at);
        }
        let Some((low, high)) = span else { continue };
        let below = |end: f64| thresholds.partition_point(|&threshold| threshold < end);
        let first = below(low);
        if let Some(leads) = splits.get_mut(first) {
            insert(leads.lead_mut(0), at);
        }
        if let Some(last) = if high == low { first } else { below(high) }.checked_sub(1) {
            insert(splits[last].lead_mut(1), at);
        }
    }
    for next in 1..splits.len() {
        let (done, rest) = splits.split_at_mut(next);
        unite(rest[0].lead_mut(0), done[next - 1].lead_mut(0));
        let (rest, done) = splits.split_at_mut(thresholds.len() - next);
        unite(rest[rest.len() - 1].lead_mut(1), done[0].lead_mut(1));
    }
    for leads in splits {
        unite(leads.lead_mut(rules.lead(leads.split, Answer::Inapplicable)), &inapplicable);
        unite(&mut leads.bits, &blockers);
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
            let leads: Vec<Option<&[u64]>> = match group.planes.contains(&plane) {
                true => taken.iter_mut().map(Iterator::next).collect(),
                false => lanes.iter().map(|split| Some(split.blockers())).collect(),
            };
            dispatch!(Level::new(), _ => for (at, rows) in by_row.chunks_mut(64 * layout.planes).enumerate() {
                let mut square = [0; 64];
                square.iter_mut().zip(&leads).for_each(|(word, lead)| *word = lead.map_or(0, |lead| lead[at]));
                transpose(&mut square);
                rows.chunks_exact_mut(layout.planes).zip(square).for_each(|(row, word)| row[plane] = word);
            });
            effort.spend(8 * len as u64)?;
        }
    }
    Ok(by_row)
}
