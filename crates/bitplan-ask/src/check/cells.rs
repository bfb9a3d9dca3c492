//! The checker's own reading of a column: what a cell may answer, and which cells are apart.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::{Answer, Cell, Column, Inapplicable, Row, Value};

/// A column under one meaning of "does not apply".
pub(super) struct Reading<'a> {
    pub column: &'a Column,
    skip: bool,
    /// Whether an unknown cell may answer "does not apply".
    unknown_may_not_apply: bool,
}

impl<'a> Reading<'a> {
    pub fn new(column: &'a Column, inapplicable: Inapplicable) -> Self {
        let skip = inapplicable == Inapplicable::Skip;
        let says_so = |&cell: &u32| column.cells[cell as usize].inapplicable;
        let possible = !skip && column.cells.iter().any(|cell| cell.inapplicable);
        Self { column, skip, unknown_may_not_apply: possible && column.cell_of_row.iter().any(says_so) }
    }

    /// Replaces `answers` with all that `cell` may give, in order.
    pub fn answers(&self, cell: &Cell, threshold: Option<f64>, answers: &mut Vec<Answer>) {
        answers.clear();
        let question = &self.column.question;
        match (&cell.value, threshold) {
            (None, _) => {}
            (Some(Value::Answers(some)), _) => answers.extend(some.iter().copied().map(Answer::Choice)),
            (Some(_), None) if question.is_measurement() => answers.push(Answer::Applies),
            (Some(_), None) => answers.extend((0..question.answers.len() as u32).map(Answer::Choice)),
            (Some(Value::Unknown), Some(_)) => answers.extend([Answer::AtMost, Answer::Above]),
            (Some(Value::Range(low, high)), Some(threshold)) => {
                answers.extend((*low <= threshold).then_some(Answer::AtMost));
                answers.extend((*high > threshold).then_some(Answer::Above));
            }
        }
        answers.extend(self.may_not_apply(cell).then_some(Answer::Inapplicable));
    }

    /// The different sets of answers that the table's rows hold, for a question with no threshold.
    pub fn answer_sets(&self) -> BTreeSet<Vec<Answer>> {
        let used: BTreeSet<u32> = self.column.cell_of_row.iter().copied().collect();
        let answers_of = |cell: u32| {
            let mut answers = Vec::new();
            self.answers(&self.column.cells[cell as usize], None, &mut answers);
            answers
        };
        used.into_iter().map(answers_of).collect()
    }

    /// Whether two of the `candidates`, of different objects, have no answer in common here.
    pub fn separates(&self, candidates: &[u32], rows: &[Row]) -> bool {
        let entry = |&row: &u32| (self.column.cell_of_row[row as usize], rows[row as usize].object);
        // Where a question is put, the first candidate is nearly always one of such a pair.
        let (first, owner) = entry(&candidates[0]);
        if candidates.iter().map(entry).any(|(cell, object)| object != owner && self.apart(first, cell)) {
            return true;
        }
        // For each cell met so far, the one object that has it, or `None` when several do.
        let mut owners: FxHashMap<u32, Option<u32>> = FxHashMap::default();
        candidates.iter().map(entry).any(|(cell, object)| {
            match owners.get(&cell) {
                None => owners.insert(cell, Some(object)),
                Some(&Some(owner)) if owner != object => owners.insert(cell, None),
                Some(_) => return false,
            };
            owners.iter().any(|(&other, &owner)| owner != Some(object) && self.apart(cell, other))
        })
    }

    fn may_not_apply(&self, cell: &Cell) -> bool {
        cell.inapplicable || (self.unknown_may_not_apply && cell.value == Some(Value::Unknown))
    }

    fn apart(&self, a: u32, b: u32) -> bool {
        let (a, b) = (&self.column.cells[a as usize], &self.column.cells[b as usize]);
        if (self.skip && (a.inapplicable || b.inapplicable))
            || (self.may_not_apply(a) && self.may_not_apply(b))
        {
            return false;
        }
        match (&a.value, &b.value) {
            (None, _) | (_, None) => true,
            (Some(Value::Answers(a)), Some(Value::Answers(b))) => !a.iter().any(|answer| b.contains(answer)),
            (Some(Value::Range(a_low, a_high)), Some(Value::Range(b_low, b_high))) => {
                a_high < b_low || b_high < a_low
            }
            _ => false,
        }
    }
}
