//! What every reader does to finish a table.

use std::ops::RangeInclusive;

use bitplan_ask::{Cell, Column, Question, Row, Table, Value};
use bitplan_core::Budget;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Error;
use crate::read::MOST_CELLS;
use crate::read::memory::afford;
use crate::read::names::Index;

/// A reader holds each cell twice: as it is in the file, and as it is in the table.
const BYTES_PER_CELL: f64 = 2.0 * size_of::<u32>() as f64;

/// The costs and weights that are taken. Sums of them stay finite.
pub const AMOUNTS: RangeInclusive<f64> = 0.0..=1e100;

/// Refuses a table that is too large, before its cells are allocated.
pub fn afford_cells(file: &str, rows: usize, columns: usize, budget: &Budget) -> Result<(), Error> {
    if rows.saturating_mul(columns) > MOST_CELLS {
        let cause = format_args!("{rows} rows by {columns} columns are more than {MOST_CELLS} cells");
        return Err(Error::new(file, cause, "make the table smaller"));
    }
    afford(file, (rows * columns) as f64 * BYTES_PER_CELL, budget)
}

/// For each row, whether its name is none of the `omitted`. Some row must be left.
pub fn rows_kept(file: &str, names: &[&str], omitted: &[String]) -> Result<Vec<bool>, Error> {
    let index = Index::new("object", names.iter().copied());
    let found =
        omitted.iter().map(|name| Ok(names[index.find(name).map_err(|missing| missing.in_file(file))?]));
    let omitted = found.collect::<Result<FxHashSet<_>, Error>>()?;
    let kept: Vec<_> = names.iter().map(|name| !omitted.contains(name)).collect();
    if kept.contains(&true) {
        Ok(kept)
    } else {
        Err(Error::new(file, "no object is left", "leave out fewer"))
    }
}

/// A table with these rows, each of weight 1, and no columns yet. Rows of one name are one object.
pub fn rows<'a>(names: impl IntoIterator<Item = &'a str>) -> Table {
    let (mut table, mut objects) = (Table::default(), FxHashMap::default());
    for name in names {
        let object = *objects.entry(name).or_insert_with(|| {
            table.objects.push(name.to_owned());
            table.objects.len() as u32 - 1
        });
        table.rows.push(Row { object, weight: 1.0 });
    }
    table
}

/// A column in which equal `cells` have become one.
pub fn column(question: Question, cells: Vec<Cell>, mut cell_of_row: Vec<u32>) -> Column {
    let (mut distinct, mut seen) = (Vec::new(), FxHashMap::default());
    let merge = |cell| {
        *seen.entry(identity(cell)).or_insert_with(|| {
            distinct.push(Cell::clone(cell));
            distinct.len() as u32 - 1
        })
    };
    let merged: Vec<u32> = cells.iter().map(merge).collect();
    if distinct.len() < cells.len() {
        cell_of_row.iter_mut().for_each(|cell| *cell = merged[*cell as usize]);
    }
    Column { question, cells: distinct, cell_of_row }
}

/// A cell in a form that can be hashed.
fn identity(cell: &Cell) -> (bool, Option<&[u32]>, Option<[u64; 2]>) {
    match &cell.value {
        None => (true, None, None),
        Some(Value::Unknown) => (cell.inapplicable, Some(&[]), None),
        Some(Value::Answers(answers)) => (cell.inapplicable, Some(answers), None),
        Some(Value::Range(low, high)) => (cell.inapplicable, None, Some([low.to_bits(), high.to_bits()])),
    }
}

/// Any of these answers, in any order and with repeats. `None` if there are none.
pub fn any_of(answers: impl IntoIterator<Item = u32>) -> Option<Value> {
    let mut answers: Vec<_> = answers.into_iter().collect();
    answers.sort_unstable();
    answers.dedup();
    (!answers.is_empty()).then_some(Value::Answers(answers))
}

/// The range that spans these. To "at most t?" it gives the same answers as they do together.
pub fn span(ranges: impl IntoIterator<Item = (f64, f64)>) -> Option<Value> {
    ranges.into_iter().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).map(|(low, high)| Value::Range(low, high))
}
