//! What is wrong with a file, where, and what to do about it.

use std::{fmt, io};

/// A file that cannot be read or written. It prints as `FILE, line 3: cause`, and the remedy below.
#[derive(Debug, thiserror::Error)]
#[error("{file}{}: {cause}\nhelp: {remedy}", position.as_ref().map_or(String::new(), |at| format!(", {at}")))]
pub struct Error {
    /// The file, as the user named it.
    pub file: Box<str>,
    /// Where in the file, unless the fault is in the whole.
    pub position: Option<Position>,
    /// What is wrong.
    pub cause: Box<str>,
    /// What to do about it.
    pub remedy: Box<str>,
    /// The kind of failure, if it was the system that refused.
    pub io: Option<io::ErrorKind>,
}

/// A place in a file. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Position {
    /// A line of text.
    Line(usize),
    /// A cell of a sheet or a grid.
    Cell {
        /// Its line, or its row in a workbook.
        line: usize,
        /// Its column.
        column: usize,
    },
}

impl Error {
    /// A fault in a whole file. Both texts start in lower case and have no full stop.
    pub fn new(file: &str, cause: impl fmt::Display, remedy: impl fmt::Display) -> Self {
        let (cause, remedy) = (cause.to_string().into(), remedy.to_string().into());
        Self { file: file.into(), position: None, cause, remedy, io: None }
    }

    /// The system's refusal to read or write a file.
    pub fn io(file: &str, error: &io::Error, remedy: &str) -> Self {
        Self { io: Some(error.kind()), ..Self::new(file, error, remedy) }
    }

    /// The same fault, at a position.
    pub fn at(self, position: Position) -> Self {
        Self { position: Some(position), ..self }
    }

    /// The same fault, on a line.
    pub fn on_line(self, line: usize) -> Self {
        self.at(Position::Line(line))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Position::Line(line) => write!(f, "line {line}"),
            Position::Cell { line, column } => write!(f, "line {line}, cell {}{line}", letters(column)),
        }
    }
}

/// A column as spreadsheets name it: A to Z, then AA.
fn letters(column: usize) -> String {
    let Some(before) = column.checked_sub(1) else { return String::new() };
    format!("{}{}", letters(before / 26), char::from(b'A' + (before % 26) as u8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_has_file_cell_cause_and_remedy() {
        let error = Error::new("t.csv", "not a number", "fix it").at(Position::Cell { line: 4, column: 28 });
        assert_eq!(error.to_string(), "t.csv, line 4, cell AB4: not a number\nhelp: fix it");
    }
}
