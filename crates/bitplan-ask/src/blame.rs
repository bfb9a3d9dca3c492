//! Names the objects that are the reason why no plan exists.

use crate::compile::{Compiled, Part};
use crate::goal::Goal;
use crate::matrix::{Rows, Tally};
use crate::search::{EXACT, Effort, Memo, Worst};
use crate::{Error, policy};

/// The work that may go into naming fewer objects.
const MOST_WORK: u64 = 1 << 27;

/// One try may take one part in so many of the work that is left.
const SHARE_OF_A_TRY: u64 = 8;

/// About the work of compiling a column, and a cell.
const WORK_PER_COLUMN: usize = 400;
const WORK_PER_CELL: usize = 8;

/// For `rows` that have rivals, and no split that may be put.
pub(crate) fn nothing_applies(goal: Goal, rows: &Rows) -> Error {
    let rows = rows.iter().flat_map(|row| goal.compiled.table_rows(row)).collect();
    Error::NothingApplies { objects: fewest(Goal { cap: u32::MAX, ..goal }, rows, None) }
}

/// For a matrix that has no plan within the cap.
pub(crate) fn too_few_questions(goal: Goal) -> Error {
    let Part { rows, first, .. } = goal.compiled.part;
    Error::TooFewQuestions {
        max_questions: goal.cap,
        pinned: first.is_some(),
        objects: fewest(goal, rows.clone(), *first),
    }
}

/// Fails if the pinned opening cannot be put.
pub(crate) fn check_opening(compiled: &Compiled) -> Result<(), Error> {
    let Compiled { rules, part, .. } = compiled;
    let Some(first) = part.first.filter(|_| !can_open(compiled)) else { return Ok(()) };
    let column = &rules.table.columns[first];
    let skipped =
        part.rows.iter().copied().filter(|&row| rules.skips() && column.cell(row as usize).inapplicable);
    Err(Error::UnusableFirst { question: column.question.name.clone(), objects: rules.names(skipped) })
}

fn can_open(compiled: &Compiled) -> bool {
    let (matrix, rows) = (&compiled.matrix, Rows::all(compiled.matrix.len()));
    matrix.rivals(&rows).is_some() && policy::likeliest(matrix, &rows, &mut Tally::default()).is_some()
}

/// Drops ever shorter runs of `rows`, as long as the rest are quickly proved to have no plan either.
fn fewest(goal: Goal, mut rows: Vec<u32>, first: Option<usize>) -> Vec<String> {
    let mut work_left = MOST_WORK;
    let mut run = rows.len();
    while run > 1 {
        run = run.div_ceil(2);
        let mut start = 0;
        while start < rows.len() && work_left > 0 {
            let rest = [&rows[..start], &rows[rows.len().min(start + run)..]].concat();
            let part = Part { weights: vec![1.0; rest.len()], rows: rest, first };
            if has_no_plan(goal, &part, &mut work_left) {
                rows = part.rows;
            } else {
                start += run;
            }
        }
    }
    goal.compiled.rules.names(rows.into_iter())
}

fn has_no_plan(goal: Goal, part: &Part, work_left: &mut u64) -> bool {
    let rules = goal.compiled.rules;
    *work_left = work_left.saturating_sub(
        ((WORK_PER_COLUMN + WORK_PER_CELL * part.rows.len()) * rules.table.columns.len()) as u64,
    );
    let Ok(compiled) = Compiled::new(rules, part, Some(goal.tuning.most_cells), goal.budget) else {
        return false;
    };
    if !compiled.complete || check_opening(&compiled).is_err() {
        return false;
    }
    let memo = Memo::new(goal.budget, goal.compiled.bytes() + compiled.bytes());
    let shared = Goal { compiled: &compiled, ..goal }.alone(&memo);
    let mut search = Worst::new(shared, Effort::new(goal.budget, *work_left / SHARE_OF_A_TRY));
    let found = search.fit(&Rows::all(compiled.matrix.len()), goal.room(), EXACT);
    *work_left = if found.is_err() && goal.budget.exhausted() {
        0
    } else {
        work_left.saturating_sub(search.effort.spent)
    };
    matches!(found, Ok(None))
}
