//! The rules of the game, read straight from the table: the ways in which a column may be asked,
//! and where each row goes then. All else in the engine is derived from here.

use std::collections::BTreeSet;

use bitplan_core::Scale;

use crate::{Answer, Cell, Column, Inapplicable, Options, Table, Value};

/// The dearest question costs at most this many units, so sums along any path are exact in an `f64`.
const MOST_UNITS: u64 = 1 << 38;

/// One way to ask a column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Split {
    pub column: u32,
    pub cut: Cut,
}

/// How the answers of a column are dealt to leads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cut {
    /// A lead for each answer.
    Each,
    /// Lead 0 for the answers that these bits pick from the column's list, lead 1 for the rest.
    Group(u8),
    /// Lead 0 for the answers of this cell, lead 1 for the rest.
    Cell(u32),
    /// Lead 0 for at most `low`, lead 1 for above it, and "does not apply" down the given lead.
    Threshold { low: f64, inapplicable_lead: u8 },
}

impl Split {
    pub fn threshold(self) -> Option<f64> {
        if let Cut::Threshold { low, .. } = self.cut { Some(low) } else { None }
    }
}

/// A table with its options.
pub(crate) struct Rules<'a> {
    pub table: &'a Table,
    pub options: &'a Options,
    /// The unit of costs.
    pub scale: Scale,
    /// For each column, the cells that some row has, ascending.
    used_cells: Vec<Vec<u32>>,
    /// For each column, the answers that some row may give when there is no threshold, ascending.
    answers: Vec<Vec<Answer>>,
}

impl<'a> Rules<'a> {
    pub fn new(table: &'a Table, options: &'a Options) -> Self {
        let scale = Scale::fit(table.columns.iter().map(|column| column.question.cost), MOST_UNITS);
        let mut rules = Self { table, options, scale, used_cells: Vec::new(), answers: Vec::new() };
        for column in &table.columns {
            let mut used = vec![false; column.cells.len()];
            column.cell_of_row.iter().for_each(|&cell| used[cell as usize] = true);
            let used: Vec<u32> = (0..used.len() as u32).filter(|&cell| used[cell as usize]).collect();
            let mut answers = BTreeSet::new();
            for cell in used.iter().map(|&cell| &column.cells[cell as usize]) {
                answers.extend(cell.inapplicable.then_some(Answer::Inapplicable));
                choices(cell, column.question.answers.len(), |answer| _ = answers.insert(answer));
            }
            rules.used_cells.push(used);
            rules.answers.push(answers.into_iter().collect());
        }
        rules
    }

    /// In whole units, rounded down so that bounds stay true.
    pub fn cost(&self, split: Split) -> f64 {
        self.scale.down(self.table.columns[split.column as usize].question.cost) as f64
    }

    pub fn cell(&self, column: u32, row: u32) -> &'a Cell {
        self.table.columns[column as usize].cell(row as usize)
    }

    /// The objects of some rows, ascending, each once.
    pub fn objects(&self, rows: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut objects: Vec<u32> = rows.map(|row| self.table.rows[row as usize].object).collect();
        objects.sort_unstable();
        objects.dedup();
        objects.shrink_to_fit();
        objects
    }

    pub fn names(&self, rows: impl Iterator<Item = u32>) -> Vec<String> {
        self.objects(rows).into_iter().map(|object| self.table.objects[object as usize].clone()).collect()
    }

    pub fn skips(&self) -> bool {
        self.options.inapplicable == Inapplicable::Skip
    }

    /// Whether "does not apply" is one of the column's answers.
    fn answers_inapplicable(&self, column: u32) -> bool {
        !self.skips() && self.answers[column as usize].last() == Some(&Answer::Inapplicable)
    }

    /// Whether a cell may answer "does not apply".
    pub fn may_not_apply(&self, column: u32, cell: &Cell) -> bool {
        cell.inapplicable || (matches!(cell.value, Some(Value::Unknown)) && self.answers_inapplicable(column))
    }

    /// Whether a split may not be put while a row with this cell is a candidate.
    pub fn blocks(&self, split: Split, cell: &Cell) -> bool {
        let two_way_threshold = self.options.binary && matches!(split.cut, Cut::Threshold { .. });
        (self.skips() && cell.inapplicable) || (two_way_threshold && cell.value.is_none())
    }

    /// Calls `give` with each answer that `cell` may give to `split`, ascending.
    pub fn each_answer(&self, split: Split, cell: &Cell, mut give: impl FnMut(Answer)) {
        match (split.cut, span(cell)) {
            (Cut::Threshold { low: threshold, .. }, Some((low, high))) => {
                let sides = [(low <= threshold, Answer::AtMost), (high > threshold, Answer::Above)];
                sides.into_iter().filter(|side| side.0).for_each(|side| give(side.1));
            }
            _ => choices(cell, self.table.columns[split.column as usize].question.answers.len(), &mut give),
        }
        if self.may_not_apply(split.column, cell) {
            give(Answer::Inapplicable);
        }
    }

    /// The answers that some row may give to a column when there is no threshold, ascending.
    pub fn answers(&self, column: u32) -> &[Answer] {
        &self.answers[column as usize]
    }

    /// The number of leads of a split, counting those that no candidate takes.
    pub fn arity(&self, split: Split) -> usize {
        match split.cut {
            Cut::Each => self.answers[split.column as usize].len(),
            Cut::Threshold { inapplicable_lead: 2, .. } => 3,
            _ => 2,
        }
    }

    /// The lead that takes an answer.
    pub fn lead(&self, split: Split, answer: Answer) -> usize {
        let position = || self.answers[split.column as usize].partition_point(|&other| other < answer);
        match (split.cut, answer) {
            (Cut::Each, _) => position(),
            (Cut::Group(group), _) => usize::from(group >> position() & 1 == 0),
            (Cut::Cell(cell), _) => {
                let (cell, mut held) =
                    (&self.table.columns[split.column as usize].cells[cell as usize], false);
                self.each_answer(split, cell, |own| held |= own == answer);
                usize::from(!held)
            }
            (Cut::Threshold { inapplicable_lead, .. }, Answer::Inapplicable) => inapplicable_lead.into(),
            (Cut::Threshold { .. }, _) => usize::from(answer == Answer::Above),
        }
    }

    /// The share of a row's weight that goes down the lead that `is_meant`: each of its answers takes as much.
    pub fn share(&self, split: Split, row: u32, is_meant: impl Fn(usize) -> bool) -> f64 {
        let (mut here, mut all) = (0.0, 0.0);
        self.each_answer(split, self.cell(split.column, row), |answer| {
            here += f64::from(is_meant(self.lead(split, answer)));
            all += 1.0;
        });
        here / all
    }

    /// The ways to ask a column that can be of use to `rows`, or to some of them. Thresholds ascend.
    pub fn splits(&self, column: u32, rows: &[u32]) -> Vec<Split> {
        let answers = self.answers[column as usize].len();
        let cuts = if self.table.columns[column as usize].question.is_measurement() {
            self.measurement_cuts(column, rows)
        } else if answers < 2 {
            Vec::new()
        } else if !self.options.binary || answers == 2 {
            vec![Cut::Each]
        } else if answers <= Options::MOST_ANSWERS_TO_GROUP {
            (1..1 << (answers - 1)).map(Cut::Group).collect()
        } else {
            self.used_cells[column as usize].iter().copied().map(Cut::Cell).collect()
        };
        cuts.into_iter().map(|cut| Split { column, cut }).collect()
    }

    fn measurement_cuts(&self, column: u32, rows: &[u32]) -> Vec<Cut> {
        let Column { cells, cell_of_row, .. } = &self.table.columns[column as usize];
        let used: Vec<u32> = match rows.len() == cell_of_row.len() {
            true => self.used_cells[column as usize].clone(),
            false => rows.iter().map(|&row| cell_of_row[row as usize]).collect(),
        };
        let cells = || used.iter().map(|&cell| &cells[cell as usize]);
        let spans = || cells().filter(|cell| !(self.skips() && cell.inapplicable)).filter_map(span);
        let mut ends: Vec<f64> =
            spans().flat_map(|(low, high)| [low, high]).filter(|end| end.is_finite()).collect();
        ends.dedup();
        let inapplicable = self.answers_inapplicable(column);
        let third_lead = inapplicable && !self.options.binary;
        if !(third_lead && cells().any(|cell| cell.value.is_none())) {
            // Each side must rule out a row, so some range lies wholly on either side.
            let least_high = spans().map(|(_, high)| high).fold(f64::INFINITY, f64::min);
            let greatest_low = spans().map(|(low, _)| low).fold(f64::NEG_INFINITY, f64::max);
            ends.retain(|&end| least_high <= end && end < greatest_low);
        }
        ends.sort_unstable_by(f64::total_cmp);
        ends.dedup();
        let either = |cell: &Cell| cell.value.is_some() && self.may_not_apply(column, cell);
        let leads = match (third_lead, inapplicable && cells().any(either)) {
            (true, _) => 2..3,
            (false, true) => 0..2,
            (false, false) => 0..1,
        };
        let at = |low| leads.clone().map(move |inapplicable_lead| Cut::Threshold { low, inapplicable_lead });
        let own_step = (inapplicable && self.options.binary).then_some(Cut::Each);
        own_step.into_iter().chain(ends.into_iter().flat_map(at)).collect()
    }
}

/// The ends of a measurement's cell. An unknown one has none.
pub(crate) fn span(cell: &Cell) -> Option<(f64, f64)> {
    match cell.value {
        Some(Value::Range(low, high)) => Some((low, high)),
        Some(Value::Unknown) => Some((f64::NEG_INFINITY, f64::INFINITY)),
        _ => None,
    }
}

/// Calls `give` with what a cell may answer when its question, which has `count` answers, applies
/// and has no threshold.
fn choices(cell: &Cell, count: usize, mut give: impl FnMut(Answer)) {
    match &cell.value {
        None => {}
        Some(Value::Answers(answers)) => answers.iter().copied().map(Answer::Choice).for_each(give),
        Some(_) if count == 0 => give(Answer::Applies),
        Some(_) => (0..count as u32).map(Answer::Choice).for_each(give),
    }
}
