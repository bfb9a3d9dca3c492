//! How a table was read, so that its author can see a misreading at a glance.

use std::fmt;

use bitplan_ask::{Table, Value};
use bitplan_core::list;
use serde::{Deserialize, Serialize};

use crate::read::names::{NO, YES, fold};
use crate::write::prose::{counted, printable};

/// A row is named if at least this share of its cells is unknown.
const NEARLY_ALL: f64 = 0.8;

/// What a table holds, and what was decided in reading it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    /// The file, as the user named it.
    pub source: String,
    /// The title that the file gives itself.
    pub title: Option<String>,
    /// The number of objects.
    pub objects: usize,
    /// The number of rows.
    pub rows: usize,
    /// The questions that are answered by yes or no.
    pub yes_no: usize,
    /// The questions with other answers.
    pub choices: usize,
    /// The questions that are measured.
    pub measurements: usize,
    /// The cells that allow any answer.
    pub unknown_cells: usize,
    /// The cells that allow several answers, or a range.
    pub variable_cells: usize,
    /// The cells that say only "does not apply".
    pub inapplicable_cells: usize,
    /// The columns that are not questions.
    pub left_out: Vec<LeftOut>,
    /// The rest, each a sentence without its full stop.
    pub notes: Vec<String>,
}

/// A column that is not a question.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeftOut {
    /// Its heading.
    pub name: String,
    /// Why.
    pub reason: Reason,
}

/// Why a column is not a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// It has too many different texts to be a question.
    Notes,
    /// It only numbers the rows.
    RowNumbers,
    /// No cell gives an answer.
    NoAnswers,
    /// Its format declares it to be text.
    Text,
    /// The user or a directive left it out.
    Ignored,
}

impl Account {
    pub(super) fn leave_out(&mut self, name: &str, reason: Reason) {
        self.left_out.push(LeftOut { name: name.to_owned(), reason });
    }

    /// Notes some names after an opening, unless there are none.
    pub(super) fn note(&mut self, opening: &str, names: impl IntoIterator<Item = impl ToString>) {
        let names = list(names);
        if !names.is_empty() {
            self.notes.push(format!("{opening}: {names}"));
        }
    }

    /// Fills in the figures.
    pub(super) fn count(&mut self, table: &Table) {
        (self.objects, self.rows) = (table.objects.len(), table.rows.len());
        let mut unknown_in_row = vec![0; table.rows.len()];
        for column in &table.columns {
            match &column.question.answers[..] {
                [] => self.measurements += 1,
                [yes, no] if YES.contains(&&*fold(yes)) && NO.contains(&&*fold(no)) => self.yes_no += 1,
                _ => self.choices += 1,
            }
            let is_plain = |value: &Value| match value {
                Value::Unknown => false,
                Value::Answers(answers) => answers.len() == 1,
                Value::Range(low, high) => low == high,
            };
            let plain: Vec<_> = column
                .cells
                .iter()
                .map(|cell| !cell.inapplicable && cell.value.as_ref().is_some_and(is_plain))
                .collect();
            if !plain.contains(&false) {
                continue;
            }
            for (row, &cell) in
                column.cell_of_row.iter().enumerate().filter(|(_, cell)| !plain[**cell as usize])
            {
                match column.cells[cell as usize].value {
                    None => self.inapplicable_cells += 1,
                    Some(Value::Unknown) => unknown_in_row[row] += 1,
                    Some(_) => self.variable_cells += 1,
                }
            }
        }
        self.unknown_cells = unknown_in_row.iter().sum();
        let many = (NEARLY_ALL * table.columns.len() as f64).max(1.0);
        let vague = table.rows.iter().zip(unknown_in_row).filter(|&(_, unknown)| unknown as f64 >= many);
        self.note("Nearly all unknown", vague.map(|(row, _)| &table.objects[row.object as usize]));
    }

    /// A line for each reason that columns were left out for, then the notes.
    pub fn remarks(&self) -> Vec<String> {
        let mut left_out: Vec<_> = self.left_out.iter().collect();
        left_out.sort_by_key(|column| column.reason);
        let reasons = left_out.chunk_by(|a, b| a.reason == b.reason).map(|columns| {
            let why = match columns[0].reason {
                Reason::Notes => "as notes (--categorical keeps one)",
                Reason::RowNumbers => "as row numbers (--numeric keeps one)",
                Reason::NoAnswers => "for having no answers",
                Reason::Text => "as text",
                Reason::Ignored => "on request",
            };
            format!("Left out {why}: {}", list(columns.iter().map(|column| format!("\"{}\"", column.name))))
        });
        reasons.chain(self.notes.iter().cloned()).map(|remark| printable(&remark)).collect()
    }
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tally = |kinds: [(usize, &str); 3]| {
            list(kinds.iter().filter(|kind| kind.0 > 0).map(|(n, kind)| format!("{n} {kind}")))
        };
        write!(f, "Read {}: {}", printable(&self.source), counted(self.objects, "object"))?;
        if self.rows != self.objects {
            write!(f, " in {}", counted(self.rows, "row"))?;
        }
        write!(f, ", {}", counted(self.yes_no + self.choices + self.measurements, "question"))?;
        let kinds = tally([
            (self.yes_no, "yes/no"),
            (self.choices, "multiple-choice"),
            (self.measurements, "measured"),
        ]);
        if !kinds.is_empty() {
            write!(f, " ({kinds})")?;
        }
        let cells = tally([
            (self.unknown_cells, "unknown"),
            (self.variable_cells, "variable"),
            (self.inapplicable_cells, "not applicable"),
        ]);
        if !cells.is_empty() {
            write!(f, "\nCells: {cells}")?;
        }
        self.remarks().iter().try_for_each(|remark| write!(f, "\n{remark}"))
    }
}
