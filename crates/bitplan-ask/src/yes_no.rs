//! The cheap way in, for tables of yes/no answers in which every row is an object of its own.

use std::cell::Cell;

use bitplan_core::{Budget, Status};

use crate::matrix::bits::low_bits;
use crate::matrix::{Labels, Layout, Matrix, Prices, Room, Rows};
use crate::search::{EXACT, Effort, Memo, Scratch, Shared, Worst, likely_depth};
use crate::{Column, Error, Question, Row, Table, Value};

/// A table that takes more work than this is worth the set-up of [`solve`](crate::solve), with its threads.
const QUICK: u64 = 1 << 22;

/// A search this quick gains from the memo only where a set took this much work.
const WORTH_KEEPING: u64 = 1 << 14;

thread_local! {
    /// Small tables come in batches, and take no longer to solve than their working space to allocate.
    static SCRATCH: Cell<Scratch> = Cell::default();
}

/// Distinct objects, each a string of bits.
///
/// ```
/// use bitplan_ask::YesNo;
///
/// let table = YesNo::new(3, vec![0b000, 0b001, 0b010, 0b100])?;
/// assert_eq!(table.least_questions(&Default::default())?, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct YesNo {
    questions: usize,
    rows: Vec<u64>,
}

/// Two objects with the same answers, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("objects {} and {} are identical", .first + 1, .second + 1)]
pub struct Twins {
    /// The earlier one.
    pub first: usize,
    /// The first object that repeats an earlier one.
    pub second: usize,
}

impl YesNo {
    /// Takes [`words_per_row`](Self::words_per_row) words for each object. Its answer to question `q`
    /// is bit `q % 64` of word `q / 64`, and the bits past the last question are 0.
    pub fn new(questions: usize, rows: Vec<u64>) -> Result<Self, Twins> {
        let mut seen = rustc_hash::FxHashMap::with_capacity_and_hasher(rows.len(), Default::default());
        for (second, row) in rows.chunks_exact(Self::words_per_row(questions)).enumerate() {
            if let Some(first) = seen.insert(row, second) {
                return Err(Twins { first, second });
            }
        }
        Ok(Self { questions, rows })
    }

    /// The words that hold one object's answers.
    pub fn words_per_row(questions: usize) -> usize {
        questions.div_ceil(64).max(1)
    }

    /// The least number of questions that identifies any object: proved, or else [`Error::Stopped`].
    /// No plan is built; [`solve`](crate::solve) gives one for [`to_table`](Self::to_table).
    pub fn least_questions(&self, budget: &Budget) -> Result<u32, Error> {
        let matrix = self.matrix();
        let (rows, memo) = (Rows::all(matrix.len()), Memo::new(budget, matrix.bytes()));
        let shared = Shared::alone(&matrix, &memo, WORTH_KEEPING);
        let mut lower = matrix.len().next_power_of_two().ilog2();
        let mut upper = self.questions.min(matrix.len().saturating_sub(1)) as u32;
        let mut scratch = SCRATCH.take();
        let mut depth = likely_depth(&matrix, &rows, &mut scratch, lower, upper);
        let mut search = Worst::reusing(scratch, shared, Effort::patient(budget));
        search.effort.allow(QUICK);
        while lower < upper {
            match search.fit(&rows, Room { cost: depth.into(), ..Room::ANY }, EXACT) {
                Ok(Some(found)) => (upper, depth) = (found.value as u32, found.value as u32 - 1),
                Ok(None) => (lower, depth) = (depth + 1, depth + 1),
                Err(_) => return self.least_questions_at_length(budget),
            }
        }
        SCRATCH.set(search.scratch);
        Ok(upper)
    }

    fn least_questions_at_length(&self, budget: &Budget) -> Result<u32, Error> {
        let outcome = crate::solve(&self.to_table(), &Default::default(), budget)?.outcome;
        (outcome.status() == Status::Optimal).then_some(outcome.value as u32).ok_or(Error::Stopped)
    }

    fn matrix(&self) -> Matrix {
        let layout = Layout::new(&vec![2; self.questions], false);
        let prices = Prices::new(layout.end(), layout.splits().map(|split| (split, 1.0, 2)));
        let words = Self::words_per_row(self.questions);
        let mut by_row = vec![0; self.rows.len() / words * layout.planes];
        for (at, group) in layout.groups.iter().enumerate() {
            for (leads, row) in by_row.chunks_exact_mut(layout.planes).zip(self.rows.chunks_exact(words)) {
                leads[2 * at..][..2].copy_from_slice(&[row[at] ^ low_bits(group.len), row[at]]);
            }
        }
        Matrix::new(
            layout,
            prices,
            Labels { singles: self.rows.len() / words, ..Labels::default() },
            by_row,
            true,
        )
    }

    /// The same as a general table. Objects are named by their bits, and questions "feature 1" and so on.
    pub fn to_table(&self) -> Table {
        let rows = || self.rows.chunks_exact(Self::words_per_row(self.questions));
        let bit = |row: &[u64], question: usize| (row[question / 64] >> (question % 64) & 1) as u32;
        let name =
            |row| (0..self.questions).map(|question| ['0', '1'][bit(row, question) as usize]).collect();
        let column = |question| Column {
            question: Question::new(format!("feature {}", question + 1), vec!["no".into(), "yes".into()]),
            cells: (0..2).map(|answer| Value::Answers(vec![answer]).into()).collect(),
            cell_of_row: rows().map(|row| bit(row, question)).collect(),
        };
        Table {
            objects: rows().map(name).collect(),
            rows: (0..rows().len() as u32).map(|object| Row { object, weight: 1.0 }).collect(),
            columns: (0..self.questions).map(column).collect(),
        }
    }
}
