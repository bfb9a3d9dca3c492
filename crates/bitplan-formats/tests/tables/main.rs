//! Tables in every format, and the keys that are written from them.

mod damage;
mod keys;
mod sheets;
mod taxonomic;

use std::path::{Path, PathBuf};

use bitplan_ask::{Column, Value};
use bitplan_core::Budget;
use bitplan_formats::read::table::{self, Reading, TableOptions, TableSource};
use clap::Parser;

#[derive(Parser)]
#[command(no_binary_name = true)]
struct Flags {
    #[command(flatten)]
    options: TableOptions,
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tables/fixtures").join(name)
}

/// A reading under the command line's flags, or its message.
fn read(source: impl Into<TableSource>, flags: &str) -> Result<Reading, String> {
    let options = Flags::parse_from(flags.split_whitespace()).options;
    table::read(source.into(), &options, &Budget::default()).map_err(|error| error.to_string())
}

/// Each column as `name = cell, cell`, with its cells spelled plainly and `..` in a measurement.
fn columns(reading: &Reading) -> Vec<String> {
    let cell = |column: &Column, row| {
        let (cell, answers) = (column.cell(row), &column.question.answers);
        let mut parts = match &cell.value {
            None => Vec::new(),
            Some(Value::Unknown) => vec!["?".to_owned()],
            Some(Value::Answers(some)) => some.iter().map(|&at| answers[at as usize].clone()).collect(),
            Some(Value::Range(low, high)) => vec![format!("{low}..{high}")],
        };
        parts.extend(cell.inapplicable.then(|| "n/a".to_owned()));
        parts.join("|")
    };
    let cells =
        |column| (0..reading.table.rows.len()).map(|row| cell(column, row)).collect::<Vec<_>>().join(", ");
    reading
        .table
        .columns
        .iter()
        .map(|column| format!("{} = {}", column.question.name, cells(column)))
        .collect()
}
