//! From a sheet, or from a taxonomist's files, to a [`Table`] and an [`Account`] of how it was read.

mod account;
mod build;
mod cell;
mod costs;
mod delta;
mod matrix;
mod measurement;
mod nexus;
mod options;
mod roles;
mod sdd;
mod spreadsheet;
mod words;

use std::path::{Path, PathBuf};

pub use account::{Account, LeftOut, Reason};
use bitplan_ask::{Table, Value};
use bitplan_core::Budget;
pub(crate) use cell::Special;
pub(crate) use measurement::range_ends;
pub use options::{Blank, TableOptions};

use crate::read::memory::afford;
use crate::read::sheet::Sheet;
use crate::{Error, Input};

/// A format is told by this many bytes at the start of a file.
const OPENING: usize = 512;

/// Where a table comes from.
#[derive(Clone, Debug)]
pub enum TableSource {
    /// A file, a DELTA folder, or `-` for standard input.
    Path(PathBuf),
    /// The content of a file.
    Input(Input),
    /// Texts in memory, the headings first.
    Sheet(Sheet),
}

impl<P: AsRef<Path>> From<P> for TableSource {
    fn from(path: P) -> Self {
        Self::Path(path.as_ref().to_owned())
    }
}

impl From<Input> for TableSource {
    fn from(input: Input) -> Self {
        Self::Input(input)
    }
}

impl From<Sheet> for TableSource {
    fn from(sheet: Sheet) -> Self {
        Self::Sheet(sheet)
    }
}

/// A table, and what else its reading gave.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// The table.
    pub table: Table,
    /// How it was read.
    pub account: Account,
    /// The files that were read, which no output may replace.
    pub inputs: Vec<PathBuf>,
}

/// Reads a table in any format, unless it plainly needs more memory than the budget has.
///
/// ```
/// use bitplan_formats::{Input, read::table};
///
/// let input = Input::new("birds.csv", b"bird,colour,length\nwren,brown,9-10\njay,pink|blue,34\n".to_vec());
/// let table = table::read(input.into(), &Default::default(), &Default::default())?.table;
/// assert_eq!(table.columns[0].question.answers, ["brown", "pink", "blue"]);
/// assert!(table.columns[1].question.is_measurement());
/// # Ok::<(), bitplan_formats::Error>(())
/// ```
pub fn read(source: TableSource, options: &TableOptions, budget: &Budget) -> Result<Reading, Error> {
    let mut reading = match source {
        TableSource::Sheet(sheet) => spreadsheet::read(&sheet, options, budget)?,
        TableSource::Input(input) => read_input(input, None, options, budget)?,
        TableSource::Path(folder) if folder.is_dir() => delta::read_folder(&folder, options, budget)?,
        TableSource::Path(path) => {
            let bytes = path.metadata().map_or(0, |about| about.len());
            afford(&path.display().to_string(), bytes as f64, budget)?;
            let mut reading = read_input(Input::open(&path)?, path.parent(), options, budget)?;
            // Standard input may be a file too, which this name then leads to.
            reading.inputs.push(if path == Path::new("-") { "/dev/stdin".into() } else { path });
            reading
        }
    };
    match &options.costs {
        Some(TableSource::Sheet(sheet)) => costs::apply(sheet, &mut reading)?,
        Some(TableSource::Input(input)) => costs::apply(&Sheet::read(input, None)?, &mut reading)?,
        Some(TableSource::Path(path)) => {
            costs::apply(&Sheet::read(&Input::open(path)?, None)?, &mut reading)?;
            reading.inputs.push(path.clone());
        }
        None => {}
    }
    if let Some(percent) = options.tolerance {
        widen(&mut reading, percent)?;
    }
    reading.account.count(&reading.table);
    Ok(reading)
}

/// `folder` is where the files are that DELTA directives name.
fn read_input(
    input: Input,
    folder: Option<&Path>,
    options: &TableOptions,
    budget: &Budget,
) -> Result<Reading, Error> {
    let opening = Input::new("", input.bytes().iter().copied().take(OPENING).collect());
    let (opening, extension) = (opening.text(), input.extension());
    let opens_with = |mark: &str| {
        opening.trim_start().get(..mark.len()).is_some_and(|text| text.eq_ignore_ascii_case(mark))
    };
    if opens_with("#NEXUS") || ["nex", "nexus"].contains(&&*extension) {
        nexus::read(&input, budget)?.into_reading(options)
    } else if opens_with("<?xml") || opens_with("<Datasets") || ["xml", "sdd"].contains(&&*extension) {
        sdd::read(&input, budget)?.into_reading(options)
    } else if delta::opens(&opening) && !["csv", "tsv"].contains(&&*extension) {
        delta::read_directives(input, folder, options, budget)
    } else if extension == "json" {
        Err(input
            .error("a table cannot be read from JSON", "give a saved plan to --check, or to `bitplan play`"))
    } else {
        let sheet = Sheet::read_within(&input, options.sheet.as_deref(), budget)?;
        drop(input);
        spreadsheet::read(&sheet, options, budget)
    }
}

/// Moves both ends of every range outward by `percent` of themselves.
fn widen(reading: &mut Reading, percent: f64) -> Result<(), Error> {
    if !(0.0..f64::INFINITY).contains(&percent) {
        let cause = format_args!("its measurements cannot be widened by {percent}%");
        return Err(Error::new(&reading.account.source, cause, "give a --tolerance of 0 or more"));
    }
    // In hundredths, so that 10% on 100 and on 110 give exactly 110 and 99.
    let moved =
        |end: f64, way: f64| ((end * 100.0 + way * end.abs() * percent) / 100.0).clamp(f64::MIN, f64::MAX);
    for cell in reading.table.columns.iter_mut().flat_map(|column| &mut column.cells) {
        if let Some(Value::Range(low, high)) = &mut cell.value {
            (*low, *high) = (low.min(moved(*low, -1.0)), high.max(moved(*high, 1.0)));
        }
    }
    Ok(())
}
