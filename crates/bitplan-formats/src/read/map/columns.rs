//! The columns of points besides their coordinates: those that are passed on, and the one of their groups.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::read::names;
use crate::read::sheet::Records;

/// A column of the input, passed on to the output with one cell for each unit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    /// Its heading.
    pub name: String,
    /// Its texts, as they were.
    pub cells: Vec<String>,
    /// Whether each text that is not blank is JSON as it stands, such as a number.
    pub is_literal: bool,
}

/// Points sorted into groups by their text in one column, whatever its case.
#[derive(Clone, Debug, Default)]
pub struct Groups {
    /// The number of each point's group.
    pub of_point: Vec<u32>,
    /// The number of each group, by its folded text.
    numbers: FxHashMap<String, u32>,
}

impl Column {
    /// The cells of the records with these indices. Unless the file says whether the column
    /// `is_literal`, it is if all its records hold numbers, chosen or not.
    pub(super) fn new(records: &Records, column: usize, indices: &[u32], is_literal: Option<bool>) -> Self {
        let texts = (0..records.height()).map(|record| records.text(record, column));
        Self {
            name: records.heading(column).to_owned(),
            cells: indices.iter().map(|&index| records.text(index as usize, column).to_owned()).collect(),
            is_literal: is_literal
                .unwrap_or_else(|| texts.filter(|text| !text.is_empty()).all(is_plain_number)),
        }
    }
}

impl Groups {
    /// The groups of other records, in which the texts that are known here keep their numbers.
    pub(super) fn sort(&self, records: &Records, column: usize) -> Self {
        let (column, mut numbers) = (records.distinct(column), self.numbers.clone());
        let number = |&(text, _): &(&str, usize)| {
            let next = numbers.len() as u32;
            *numbers.entry(names::fold(text)).or_insert(next)
        };
        let of_text: Vec<u32> = column.texts.iter().map(number).collect();
        Self { of_point: column.text_of_record.iter().map(|&text| of_text[text as usize]).collect(), numbers }
    }

    /// The number of groups.
    pub fn count(&self) -> usize {
        self.numbers.len()
    }
}

/// Whether JSON can hold a text as a number and lose nothing: not so `007`, or an id of twenty digits.
fn is_plain_number(text: &str) -> bool {
    let is_exact = text.len() <= f64::DIGITS as usize || text.contains('.');
    is_exact && serde_json::from_str::<f64>(text).is_ok()
}
