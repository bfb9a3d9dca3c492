//! Tables with many words of rows or of splits. They are too large for the general brute force, so each
//! cell has one answer, and a simpler search is the judge.

use std::collections::HashMap;

use bitplan_core::{Budget, Outcome};
use fastrand::Rng;
use proptest::test_runner::Config;

use super::generate;
use crate::solve::solve_tuned;
use crate::{Column, Objective, Options, Question, Row, Table, Value};

/// A case here takes about as long as this many small ones.
const SMALL_CASES: u64 = 32;

/// `objects` are given to the rows at random. Up to `questions / 8` columns have three answers.
fn table(rng: &mut Rng, rows: usize, objects: u32, questions: usize) -> Table {
    let (one_in, with_three) = (rng.u32(2..=4), if rng.bool() { 0 } else { questions / 8 });
    let column = |at: usize| {
        let answers = if at < with_three { 3 } else { 2 };
        Column {
            question: Question::new(
                format!("q{at}"),
                (0..answers).map(|answer| format!("a{answer}")).collect(),
            ),
            cells: (0..answers).map(|answer| Value::Answers(vec![answer]).into()).collect(),
            cell_of_row: (0..rows)
                .map(|_| if rng.u32(..one_in) == 0 { rng.u32(1..answers) } else { 0 })
                .collect(),
        }
    };
    Table {
        columns: (0..questions).map(column).collect(),
        objects: (0..objects).map(|object| format!("o{object}")).collect(),
        rows: (0..rows).map(|_| Row { object: rng.u32(..objects), weight: 1.0 }).collect(),
    }
}

/// The leads of each column that splits the rows. There are none if the rows are of one object.
fn splits<'a>(table: &'a Table, rows: &'a [usize]) -> impl Iterator<Item = [Vec<usize>; 3]> + 'a {
    let several = rows.iter().any(|&row| table.rows[row].object != table.rows[rows[0]].object);
    let deal = |column: &Column| {
        [0, 1, 2].map(|cell| rows.iter().copied().filter(|&row| column.cell_of_row[row] == cell).collect())
    };
    let splits = table.columns.iter().take_while(move |_| several).map(deal);
    splits.filter(|leads: &[Vec<usize>; 3]| leads.iter().all(|lead| lead.len() < rows.len()))
}

fn fits(table: &Table, rows: &[usize], depth: u32) -> bool {
    let mut splits = splits(table, rows).peekable();
    splits.peek().is_none()
        || (depth > 0 && splits.any(|leads| leads.iter().all(|lead| fits(table, lead, depth - 1))))
}

/// The least worst depth and, perhaps of another plan, the least total depth.
fn best(table: &Table, rows: &[usize], memo: &mut HashMap<Vec<usize>, (usize, usize)>) -> (usize, usize) {
    if let Some(&known) = memo.get(rows) {
        return known;
    }
    let values = splits(table, rows).map(|leads| {
        let below = leads.map(|lead| best(table, &lead, memo));
        below.iter().fold((1, rows.len()), |so_far, lead| (so_far.0.max(1 + lead.0), so_far.1 + lead.1))
    });
    let least = values.reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))).unwrap_or((0, 0));
    memo.insert(rows.to_vec(), least);
    least
}

fn assert_optimum(rng: &mut Rng, table: &Table, objective: Objective, optimum: f64) {
    let budget = Budget::default().with_threads(rng.usize(1..=2));
    let solution =
        solve_tuned(table, &Options { objective, ..Options::default() }, &budget, &generate::tuning(rng));
    let Outcome { value, bound } = solution.unwrap().outcome;
    assert!((value - optimum).abs() < 1e-9 && value == bound, "{value} and {bound} for {optimum}");
}

fn seeds() -> impl Iterator<Item = Rng> {
    (0..u64::from(Config::default().cases).div_ceil(SMALL_CASES)).map(Rng::with_seed)
}

#[test]
fn many_questions() {
    for mut rng in seeds().chain(seeds().map(|mut rng| rng.fork())) {
        let rng = &mut rng;
        let questions = [24, 70, 140][rng.usize(..3)];
        let (rows, objects) = (rng.usize(10..=26 - questions / 16), rng.u32(2..=4));
        let table = table(rng, rows, objects, questions);
        let all: Vec<usize> = (0..rows).collect();
        let depth = (0..).find(|&depth| fits(&table, &all, depth)).unwrap();
        assert_optimum(rng, &table, Objective::Worst, depth.into());
    }
}

#[test]
fn many_rows() {
    for mut rng in seeds().step_by(4) {
        let rng = &mut rng;
        let objects = [3, 100_000][rng.usize(..2)];
        let table = table(rng, 1500, objects, 10);
        let (worst, total) = best(&table, &(0..1500).collect::<Vec<_>>(), &mut HashMap::new());
        assert_optimum(rng, &table, Objective::Worst, worst as f64);
        assert_optimum(rng, &table, Objective::Average, total as f64 / 1500.0);
    }
}
