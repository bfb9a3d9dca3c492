//! Delimited text, workbooks and data frames, all as one grid of trimmed texts.
//!
//! A cell is an index into a pool of texts. Equal indices mean equal texts, and a text that repeats
//! nearly always keeps its index, so work that is done once per index is done about once per text.

mod delimited;
mod number;
mod packing;
mod pool;
mod records;
mod workbook;

use std::fmt;

use bitplan_core::Budget;
pub use number::{Notation, NumberError};
pub use records::{Distinct, Records};

use crate::read::MOST_CELLS;
use crate::read::memory::afford;
use crate::{Error, Input, Position};
use pool::Pool;

/// Rows of texts, each with its address in the file. Rows may differ in length; the rest is blank.
///
/// ```
/// use bitplan_formats::{Input, read::sheet::Sheet};
///
/// let sheet = Sheet::read(&Input::new("birds.csv", b"bird;length\nwren; 9,5\n".to_vec()), None)?;
/// assert_eq!(sheet.text(1, 1), "9,5");
/// let records = sheet.records()?;
/// assert_eq!(records.numbers(records.column("Length")?)?, [Some(9.5)]);
/// # Ok::<(), bitplan_formats::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sheet {
    name: String,
    pool: Pool,
    cells: Vec<u32>,
    rows: Vec<Row>,
    width: usize,
    /// What the file's separator tells of its numbers.
    notation: Notation,
}

/// A row's line in the file, and its part of [`Sheet::cells`], which ends on a text that is not blank.
#[derive(Clone, Copy, Debug)]
struct Row {
    line: usize,
    start: usize,
    len: usize,
}

impl Sheet {
    /// A sheet with no rows yet, which messages call `name`.
    pub fn new(name: impl Into<String>) -> Self {
        let (name, pool, notation) = (name.into(), Pool::new(), Notation::default());
        Self { name, pool, cells: Vec::new(), rows: Vec::new(), width: 0, notation }
    }

    /// Reads delimited text, or one sheet of a workbook: by default the first that holds anything.
    pub fn read(input: &Input, sheet: Option<&str>) -> Result<Self, Error> {
        Self::read_within(input, sheet, &Budget::default())
    }

    /// The same, unless that would take more memory than the budget has.
    pub(crate) fn read_within(input: &Input, sheet: Option<&str>, budget: &Budget) -> Result<Self, Error> {
        if Self::is_workbook(input) {
            packing::afford_unpacking(input, budget)?;
            return workbook::read(input, sheet);
        }
        if sheet.is_some() {
            return Err(input.error("this is no workbook, so it has no sheets", "leave out --sheet"));
        }
        afford(input.name(), delimited::estimate(input), budget)?;
        delimited::read(input)
    }

    /// Whether the input starts as xlsx, xlsb, xls and ods files do.
    pub fn is_workbook(input: &Input) -> bool {
        workbook::SIGNATURES.iter().any(|signature| input.bytes().starts_with(signature))
    }

    /// Adds a row below the others.
    pub fn push_row(&mut self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Result<(), Error> {
        self.start_row(self.rows.last().map_or(1, |row| row.line + 1));
        texts.into_iter().enumerate().try_for_each(|(column, text)| self.put(column, text.as_ref()))
    }

    fn start_row(&mut self, line: usize) {
        self.rows.push(Row { line, start: self.cells.len(), len: 0 });
    }

    /// Sets a cell of the last row.
    #[inline]
    fn put(&mut self, column: usize, text: &str) -> Result<(), Error> {
        let text = self.pool.add(text);
        if text == Pool::BLANK {
            return Ok(());
        }
        self.width = self.width.max(column + 1);
        if self.width.saturating_mul(self.rows.len()) > MOST_CELLS {
            let cause = format_args!("the sheet spans more than {MOST_CELLS} cells");
            return Err(self.error_at(self.rows.len() - 1, column, cause, "delete stray cells, or split it"));
        }
        let row = self.rows.last_mut().expect("a row has been started");
        if column == row.len {
            self.cells.push(text);
        } else {
            self.cells.resize(row.start + row.len.max(column + 1), Pool::BLANK);
            self.cells[row.start + column] = text;
        }
        row.len = self.cells.len() - row.start;
        Ok(())
    }

    /// About the memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        self.pool.bytes() + size_of_val(&*self.cells) + size_of_val(&*self.rows)
    }

    /// The name for messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of rows. Rows of blank cells count; empty lines and a workbook's empty rows do not.
    pub fn height(&self) -> usize {
        self.rows.len()
    }

    /// The number of columns, from the file's first to the last that holds anything.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The line of the file, or the row of the workbook, that a row is on, from 1.
    pub fn line(&self, row: usize) -> usize {
        self.rows[row].line
    }

    /// The text of a cell.
    pub fn text(&self, row: usize, column: usize) -> &str {
        self.pool.text(self.index(row, column))
    }

    /// The texts of a row, up to the last that is not blank.
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.indices(row).iter().map(|&index| self.pool.text(index))
    }

    /// How `texts`, which are taken from this sheet, write their numbers.
    pub fn notation<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> Notation {
        texts.into_iter().fold(self.notation, Notation::learn)
    }

    /// The rows below the header, which may have a title above it.
    pub fn records(&self) -> Result<Records<'_>, Error> {
        Records::new(self)
    }

    /// A fault in the whole sheet.
    pub fn error(&self, cause: impl fmt::Display, remedy: impl fmt::Display) -> Error {
        Error::new(&self.name, cause, remedy)
    }

    /// A fault in one cell.
    pub fn error_at(
        &self,
        row: usize,
        column: usize,
        cause: impl fmt::Display,
        remedy: impl fmt::Display,
    ) -> Error {
        self.error(cause, remedy).at(Position::Cell { line: self.line(row), column: column + 1 })
    }

    fn indices(&self, row: usize) -> &[u32] {
        let Row { start, len, .. } = self.rows[row];
        &self.cells[start..start + len]
    }

    fn index(&self, row: usize, column: usize) -> u32 {
        self.indices(row).get(column).copied().unwrap_or(Pool::BLANK)
    }
}
