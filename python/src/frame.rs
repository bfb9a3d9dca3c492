//! Data frames as sheets of text, so that they go through the cell rules that files do.

use std::fmt::{Display, Write};

use bitplan::Sheet;
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::error::raise;

/// A frame's headings and its columns, which are of one length.
#[derive(FromPyObject)]
pub struct Frame<'py>(Vec<PyBackedStr>, Vec<Column<'py>>);

#[derive(FromPyObject)]
enum Column<'py> {
    /// For each row an index into the texts. One that is out of range stands for a missing cell.
    Coded(PyReadonlyArray1<'py, i64>, Vec<Option<PyBackedStr>>),
    Doubles(PyReadonlyArray1<'py, f64>),
    /// Kept apart, since 0.1 in single precision is not 0.1 in double.
    Singles(PyReadonlyArray1<'py, f32>),
    Integers(PyReadonlyArray1<'py, i64>),
}

/// A column's length, and what appends the text of a row unless that is missing.
type Reader<'a> = (usize, Box<dyn Fn(usize, &mut String) -> Option<()> + 'a>);

impl Frame<'_> {
    /// The headings with the rows below them, and whether any cell is missing and so left blank.
    pub fn sheet(&self, name: &str) -> PyResult<(Sheet, bool)> {
        let Self(headings, columns) = self;
        let readers = columns.iter().map(Column::reader).collect::<PyResult<Vec<_>>>()?;
        let (mut sheet, mut has_gaps) = (Sheet::new(name), false);
        sheet.push_row(headings).map_err(raise)?;
        let mut texts = vec![String::new(); columns.len()];
        for row in 0..readers.iter().map(|&(length, _)| length).min().unwrap_or(0) {
            for (text, (_, read)) in texts.iter_mut().zip(&readers) {
                text.clear();
                has_gaps |= read(row, text).is_none();
            }
            sheet.push_row(&texts).map_err(raise)?;
        }
        Ok((sheet, has_gaps))
    }
}

impl Column<'_> {
    fn reader(&self) -> PyResult<Reader<'_>> {
        Ok(match self {
            Column::Coded(codes, texts) => {
                let codes = codes.as_slice()?;
                let read = |row: usize, text: &mut String| {
                    text.write_str(texts.get(codes[row] as usize)?.as_ref()?).ok()
                };
                (codes.len(), Box::new(read))
            }
            Column::Doubles(cells) => numbers(cells.as_slice()?, f64::is_nan),
            Column::Singles(cells) => numbers(cells.as_slice()?, f32::is_nan),
            Column::Integers(cells) => {
                // Most are codes of one digit, which need no formatter.
                let cells = cells.as_slice()?;
                let read = |row: usize, text: &mut String| match cells[row] {
                    digit @ 0..=9 => text.write_char(char::from(b'0' + digit as u8)).ok(),
                    number => write!(text, "{number}").ok(),
                };
                (cells.len(), Box::new(read))
            }
        })
    }
}

fn numbers<T: Copy + Display>(cells: &[T], is_missing: fn(T) -> bool) -> Reader<'_> {
    let read = move |row: usize, text: &mut String| {
        let cell = Some(cells[row]).filter(|&cell| !is_missing(cell))?;
        write!(text, "{cell}").ok()
    };
    (cells.len(), Box::new(read))
}
