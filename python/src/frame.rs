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

/// A [`Column`] with its arrays borrowed.
enum Cells<'a> {
    Coded(&'a [i64], &'a [Option<PyBackedStr>]),
    Doubles(&'a [f64]),
    Singles(&'a [f32]),
    Integers(&'a [i64]),
}

impl Frame<'_> {
    /// The headings with the rows below them, and whether any cell is missing and so left blank.
    pub fn sheet(&self, name: &str) -> PyResult<(Sheet, bool)> {
        let Self(headings, columns) = self;
        let columns = columns.iter().map(Column::cells).collect::<PyResult<Vec<_>>>()?;
        let (mut sheet, mut has_gaps) = (Sheet::new(name), false);
        sheet.push_row(headings).map_err(raise)?;
        let mut buffers = vec![String::new(); columns.len()];
        for row in 0..columns.iter().map(Cells::len).min().unwrap_or(0) {
            let texts = columns.iter().zip(&mut buffers).map(|(cells, buffer)| cells.text(row, buffer));
            let texts = texts.inspect(|text| has_gaps |= text.is_none()).map(Option::unwrap_or_default);
            sheet.push_row(texts).map_err(raise)?;
        }
        Ok((sheet, has_gaps))
    }
}

impl Column<'_> {
    fn cells(&self) -> PyResult<Cells<'_>> {
        Ok(match self {
            Column::Coded(codes, texts) => Cells::Coded(codes.as_slice()?, texts),
            Column::Doubles(numbers) => Cells::Doubles(numbers.as_slice()?),
            Column::Singles(numbers) => Cells::Singles(numbers.as_slice()?),
            Column::Integers(numbers) => Cells::Integers(numbers.as_slice()?),
        })
    }
}

impl Cells<'_> {
    fn len(&self) -> usize {
        match self {
            Cells::Coded(numbers, _) | Cells::Integers(numbers) => numbers.len(),
            Cells::Doubles(numbers) => numbers.len(),
            Cells::Singles(numbers) => numbers.len(),
        }
    }

    /// The text of a row, unless it is missing. A number may be written into `buffer`.
    #[inline]
    fn text<'b>(&'b self, row: usize, buffer: &'b mut String) -> Option<&'b str> {
        let number: &dyn Display = match self {
            Cells::Coded(codes, texts) => return texts.get(codes[row] as usize)?.as_deref(),
            // Most integers are codes of one digit, which need no formatter.
            Cells::Integers(numbers) if (0..10).contains(&numbers[row]) => {
                return "0123456789".get(numbers[row] as usize..=numbers[row] as usize);
            }
            Cells::Integers(numbers) => &numbers[row],
            Cells::Doubles(numbers) => Some(&numbers[row]).filter(|number| !number.is_nan())?,
            Cells::Singles(numbers) => Some(&numbers[row]).filter(|number| !number.is_nan())?,
        };
        buffer.clear();
        write!(buffer, "{number}").ok()?;
        Some(buffer)
    }
}
