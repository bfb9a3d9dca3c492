//! Small random tables. Each feature is switched on for a table at a time, so that every mix occurs.

use fastrand::Rng;

use crate::tuning::Tuning;
use crate::{Cell, Column, Inapplicable, Objective, Options, Question, Row, Table, Value, YesNo};

/// A table with any of the features, and options for it.
pub fn mixed(rng: &mut Rng) -> (Table, Options) {
    let (rows, columns) = (rng.usize(1..=9), rng.usize(1..=5));
    let mut chance = |when_on: f64| if rng.u8(..3) == 0 { when_on } else { 0.0 };
    let odds = Odds {
        several: chance(0.2),
        unknown: chance(0.15),
        inapplicable: chance(0.15),
        measured: chance(0.4),
    };
    let objects = if rng.bool() { rows } else { rng.usize(1..=rows) };
    let row = |at| Row { object: (at % objects) as u32, weight: 1.0 };
    let mut table = Table {
        objects: (0..objects).map(|object| format!("o{object}")).collect(),
        rows: (0..rows).map(row).collect(),
        columns: (0..columns).map(|at| column(rng, at, rows, &odds)).collect(),
    };
    let options = Options {
        inapplicable: if rng.bool() { Inapplicable::Skip } else { Inapplicable::Answer },
        binary: rng.u8(..3) == 0,
        ..price(rng, &mut table, 4)
    };
    (table, options)
}

/// A yes/no table with few yeses, whose plans are deep.
pub fn sparse(rng: &mut Rng) -> (Table, Options) {
    let mut table = yes_no(rng).to_table();
    if rng.u8(..3) == 0 {
        let classes = rng.u32(2..=8).min(table.rows.len() as u32);
        table.rows.iter_mut().for_each(|row| row.object %= classes);
    }
    let odd = [Value::Unknown.into(), Cell::INAPPLICABLE, Value::Answers(vec![2]).into()];
    let odd_cells = if rng.u8(..3) == 0 { rng.usize(1..4) } else { 0 };
    for column in table.columns.iter_mut().take(odd_cells) {
        column.question.answers.push("maybe".into());
        column.cells.push(odd[rng.usize(..odd.len())].clone());
        column.cell_of_row[rng.usize(..table.rows.len())] = 2;
    }
    let options = Options { inapplicable: Inapplicable::Skip, ..price(rng, &mut table, 7) };
    (table, options)
}

pub fn yes_no(rng: &mut Rng) -> YesNo {
    let (questions, one_in) = (rng.usize(4..=8), rng.u8(2..=7));
    let row = |rng: &mut Rng| (0..questions).map(|bit| u64::from(rng.u8(..one_in) == 0) << bit).sum();
    let mut rows: Vec<u64> = (0..rng.usize(1..=28)).map(|_| row(rng)).collect();
    rows.sort_unstable();
    rows.dedup();
    rng.shuffle(&mut rows);
    YesNo::new(questions, rows).unwrap()
}

/// Sizes so small that rounds, threads, the memo and pieces all come into play.
pub fn tuning(rng: &mut Rng) -> Tuning {
    Tuning {
        first_round: 1 << rng.u32(6..16),
        threaded_work: 1 << rng.u32(6..14),
        worth_keeping: if rng.bool() { 0 } else { 1000 },
        ..Tuning::USUAL
    }
}

/// Perhaps gives the table costs and weights, and picks an objective, a cap and an opening.
fn price(rng: &mut Rng, table: &mut Table, longest_cap: u32) -> Options {
    let costs: [fn(&mut Rng) -> f64; 4] = [
        |_| 1.0,
        |rng| rng.u8(..4).into(),
        |rng| f64::from(rng.u16(1..900)) / 100.0,
        |rng| 1.4f64.powi(rng.i32(-4..4)),
    ];
    let cost = costs[rng.usize(..6).saturating_sub(2)];
    table.columns.iter_mut().for_each(|column| column.question.cost = cost(rng));
    let weights: [fn(&mut Rng) -> f64; 3] =
        [|_| 1.0, |rng| rng.u8(..3).into(), |rng| (12.0 * rng.f64()).exp()];
    let weight = weights[rng.usize(..4).saturating_sub(1)];
    table.rows.iter_mut().for_each(|row| row.weight = weight(rng));
    Options {
        objective: if rng.bool() { Objective::Worst } else { Objective::Average },
        max_questions: (rng.u8(..3) == 0).then(|| rng.u32(..=longest_cap)),
        first: (rng.u8(..5) == 0).then(|| rng.usize(..table.columns.len())),
        ..Options::default()
    }
}

/// How often a cell or a column is of each kind.
struct Odds {
    several: f64,
    unknown: f64,
    inapplicable: f64,
    measured: f64,
}

fn column(rng: &mut Rng, at: usize, rows: usize, odds: &Odds) -> Column {
    let answers = if rng.f64() < odds.measured { 0 } else { [2, 2, 2, 2, 3, 3, 4, 12][rng.usize(..8)] };
    let mut cell = |_| {
        let several = rng.f64() < odds.several;
        let value = if rng.f64() < odds.unknown {
            Value::Unknown
        } else if answers == 0 {
            let low = f64::from(rng.u8(..6));
            Value::Range(low, low + if several { rng.u8(1..3).into() } else { 0.0 })
        } else {
            let mut some: Vec<u32> = (0..if several { 3 } else { 1 }).map(|_| rng.u32(..answers)).collect();
            some.sort_unstable();
            some.dedup();
            Value::Answers(some)
        };
        let inapplicable = rng.f64() < odds.inapplicable;
        Cell { value: (!inapplicable || several).then_some(value), inapplicable }
    };
    Column {
        question: Question::new(format!("q{at}"), (0..answers).map(|answer| format!("a{answer}")).collect()),
        cells: (0..rows).map(&mut cell).collect(),
        cell_of_row: (0..rows as u32).collect(),
    }
}
