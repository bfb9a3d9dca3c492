//! Walks a contest file and packs its rows into bits.
//!
//! Nothing is allocated on the word of a header: a dataset grows as its rows are found. Lines are
//! counted only when a message needs one.

use std::fmt::Display;

use crate::{Error, Input};

/// What tells the two formats apart.
pub(super) struct Dialect {
    /// What the two numbers of a header are, for messages.
    pub header: &'static str,
    /// Whether the number of rows is the first of them.
    pub rows_first: bool,
    /// The cells that stand for a 0 and a 1, in upper case.
    pub cells: [u8; 2],
}

/// The rows under one header.
pub(super) struct Dataset {
    pub rows: usize,
    pub width: usize,
    /// Each row starts a new word, and its first cell is the lowest bit.
    pub words: Vec<u64>,
    /// The offset of the first row in the text.
    start: usize,
}

/// A position in a contest file.
pub(super) struct Scanner<'a> {
    input: &'a Input,
    text: &'a str,
    at: usize,
    dialect: &'a Dialect,
    /// For each byte: the bit that it stands for, or `NO_CELL`.
    bits: [u8; 256],
}

/// What a byte stands for that is neither of the two cells, 0 and 1.
const NO_CELL: u8 = 2;

/// Spaces, line ends, and the Ctrl-Z that ends old DOS files.
fn is_gap(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0x1a
}

impl<'a> Scanner<'a> {
    /// The start of `text`, which is the content of `input`.
    pub fn new(input: &'a Input, text: &'a str, dialect: &'a Dialect) -> Self {
        let mut bits = [NO_CELL; 256];
        for (bit, cell) in (0..).zip(dialect.cells) {
            bits[usize::from(cell)] = bit;
            bits[usize::from(cell.to_ascii_lowercase())] = bit;
        }
        Self { input, text, at: 0, dialect, bits }
    }

    /// The next dataset, or `None` at `0 0` or the end of the input.
    pub fn dataset(&mut self) -> Result<Option<Dataset>, Error> {
        let Some((rows, width)) = self.header()? else { return Ok(None) };
        let start = self.at;
        let room = rows.saturating_mul(width.div_ceil(64)).min((self.text.len() - start) / width.min(64));
        let mut words = Vec::with_capacity(room);
        let mut spaced = false;
        for row in 0..rows {
            let goes_on = self.skip_gaps();
            if self.solid_row(width, &mut words) {
                continue;
            }
            // Among objects that are written with spaces, `0 0` is an object.
            if !goes_on || (!spaced && self.line().trim_end() == "0 0") {
                let cause = format!("the header promises {rows} rows, but there are only {row}");
                return Err(self.fault(start, cause, "add the missing rows, or correct the header"));
            }
            words.truncate(row * width.div_ceil(64));
            self.spaced_row(width, &mut words)?;
            spaced = true;
        }
        Ok(Some(Dataset { rows, width, words, start }))
    }

    /// The line on which a row of a dataset stands.
    pub fn line_of(&self, dataset: &Dataset, row: usize) -> usize {
        let is_cell = |&at: &usize| self.bits[usize::from(self.text.as_bytes()[at])] != NO_CELL;
        let first_cell = (dataset.start..self.text.len()).filter(is_cell).nth(row * dataset.width);
        self.line_at(first_cell.unwrap_or(dataset.start))
    }

    /// The number of rows and their width.
    fn header(&mut self) -> Result<Option<(usize, usize)>, Error> {
        let header = self.dialect.header;
        let remedy = format_args!("a dataset is a line with {header}, and then just that many rows");
        let is_first = self.at == 0;
        if !self.skip_gaps() {
            return if is_first { Err(self.input.error("there are no datasets", remedy)) } else { Ok(None) };
        }
        let line = self.line();
        let mut numbers = line.split_ascii_whitespace().map(str::parse::<usize>);
        match (numbers.next(), numbers.next(), numbers.next()) {
            (Some(Ok(0)), Some(Ok(0)), None) => Ok(None),
            (Some(Ok(first @ 1..)), Some(Ok(second @ 1..)), None) => {
                self.at += line.len();
                Ok(Some(if self.dialect.rows_first { (first, second) } else { (second, first) }))
            }
            _ => Err(self.fault(
                self.at,
                format_args!("expected two sizes of 1 or more, found `{line:.40}`"),
                remedy,
            )),
        }
    }

    /// Reads a row that has no spaces in it, if one comes next: the usual case, and the quick one.
    fn solid_row(&mut self, width: usize, words: &mut Vec<u64>) -> bool {
        let Some((cells, after)) = self.text.as_bytes()[self.at..].split_at_checked(width) else {
            return false;
        };
        let found = after.first().is_none_or(|&byte| is_gap(byte)) && self.pack(cells, words);
        self.at += if found { width } else { 0 };
        found
    }

    /// Reads the rest of the line as a row, or says why it is none.
    fn spaced_row(&mut self, width: usize, words: &mut Vec<u64>) -> Result<(), Error> {
        let line = self.line();
        let cells: String = line.chars().filter(|cell| !cell.is_whitespace()).collect();
        let [zero, one] = self.dialect.cells.map(char::from);
        if let Some(strange) = cells.chars().find(|cell| ![zero, one].contains(&cell.to_ascii_uppercase())) {
            let remedy = format_args!(
                "a row holds only {one} and {zero}, and there are as many rows as the header says"
            );
            return Err(self.fault(self.at, format_args!("{strange:?} is not a cell"), remedy));
        }
        if cells.len() != width {
            let cause = format_args!("this row has {} cells, but the header promises {width}", cells.len());
            return Err(self.fault(self.at, cause, "correct the row or the header"));
        }
        self.pack(cells.as_bytes(), words);
        self.at += line.len();
        Ok(())
    }

    /// Appends the bits of `cells`, and says whether all were cells indeed.
    fn pack(&self, cells: &[u8], words: &mut Vec<u64>) -> bool {
        let mut seen = 0;
        words.extend(cells.chunks(64).map(|chunk| {
            let bits = chunk.iter().rev().map(|&cell| self.bits[usize::from(cell)]);
            bits.inspect(|bit| seen |= bit).fold(0, |word, bit| 2 * word + u64::from(bit & 1))
        }));
        seen < NO_CELL
    }

    /// Moves to the next word, and says whether there is one.
    fn skip_gaps(&mut self) -> bool {
        self.at += self.text.as_bytes()[self.at..].iter().take_while(|&&byte| is_gap(byte)).count();
        self.at < self.text.len()
    }

    /// The rest of the current line.
    fn line(&self) -> &'a str {
        self.text[self.at..].split(['\n', '\r', '\x1a']).next().unwrap_or_default()
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self.text[..offset].replace("\r\n", "\n").matches(['\n', '\r']).count()
    }

    fn fault(&self, offset: usize, cause: impl Display, remedy: impl Display) -> Error {
        self.input.error(cause, remedy).on_line(self.line_at(offset))
    }
}
