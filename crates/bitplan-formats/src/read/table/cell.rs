//! The alternatives in the cells of one column, before it is known whether they are words or numbers.

use std::cell::LazyCell;

use bitplan_ask::{Cell, Question, Value};
use rustc_hash::FxHashSet;

use crate::read::names::{NO, YES, fold};
use crate::read::sheet::{Notation, NumberError};

/// A text that means the same in every column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    Unknown,
    Inapplicable,
}

impl Special {
    pub fn of(text: &str) -> Option<Self> {
        let is = |word: &str| text.eq_ignore_ascii_case(word);
        if matches!(text, "" | "?" | "NA") || is("unknown") || is("variable") {
            Some(Self::Unknown)
        } else {
            (is("n/a") || is("not applicable")).then_some(Self::Inapplicable)
        }
    }
}

/// A column as a question, with a cell for each of its texts.
pub struct Parsed {
    pub question: Question,
    pub cells: Vec<Cell>,
    /// Each answer that has several spellings, as `red = Red = RED`.
    pub merged: Vec<String>,
}

/// What one cell allows.
#[derive(Debug, Default)]
pub struct Parts<'a> {
    /// The words or numbers.
    pub texts: Vec<&'a str>,
    unknown: bool,
    inapplicable: bool,
}

impl<'a> Parts<'a> {
    /// Splits each of a column's texts: always at `|` and `;`, and at `/`, `,` and `or` if one of the
    /// pieces is a whole cell of the column too.
    pub fn of_column(texts: impl Iterator<Item = &'a str> + Clone) -> Vec<Self> {
        let whole = LazyCell::new(|| {
            let plain = texts.clone().filter(|text| Special::of(text).is_none());
            plain.map(|text| meaning(fold(text))).collect::<FxHashSet<_>>()
        });
        let split = |text: &'a str| {
            let mut parts = Self::default();
            for part in text.split(['|', ';']).map(str::trim).filter(|part| !part.is_empty()) {
                let pieces = pieces(part)
                    .filter(|pieces| pieces.iter().any(|piece| whole.contains(&meaning(fold(piece)))));
                pieces.as_deref().unwrap_or(&[part]).iter().for_each(|piece| parts.add(piece));
            }
            parts.unknown |= parts.texts.is_empty() && !parts.inapplicable;
            parts
        };
        texts.clone().map(split).collect()
    }

    /// A text as it stands. Only a blank is unknown.
    pub fn verbatim(text: &'a str) -> Self {
        let unknown = text.is_empty();
        Self { texts: if unknown { Vec::new() } else { vec![text] }, unknown, inapplicable: false }
    }

    fn add(&mut self, text: &'a str) {
        match Special::of(text) {
            Some(Special::Unknown) => self.unknown = true,
            Some(Special::Inapplicable) => self.inapplicable = true,
            None => self.texts.push(text),
        }
    }

    /// The cell, given the `value` of its texts.
    pub fn cell(&self, value: Option<Value>) -> Cell {
        Cell {
            value: if self.unknown { Some(Value::Unknown) } else { value },
            inapplicable: self.inapplicable,
        }
    }
}

/// A folded text, with one spelling for yes and one for no.
pub fn meaning(folded: String) -> String {
    [YES, NO]
        .iter()
        .find(|spellings| spellings.contains(&&*folded))
        .map_or(folded, |spellings| spellings[0].into())
}

/// The pieces of `red/blue`, `red, blue` or `red or blue`. A number such as `1,5` has none.
fn pieces(text: &str) -> Option<Vec<&str>> {
    let is_list = text.contains(['/', ',']) || text.contains(" or ") || text.contains(" OR ");
    let is_number = |text: &str| Notation::default().parse(text.trim()) != Err(NumberError::Word);
    if !is_list || text.trim_matches(['[', ']']).split(['-', '–']).all(|end| end.is_empty() || is_number(end))
    {
        return None;
    }
    let listed = text.split(" or ").flat_map(|piece| piece.split(" OR ")).flat_map(|piece| piece.split(", "));
    let pieces = listed.map(str::trim).flat_map(|piece| {
        let keep_whole = Special::of(piece).is_some();
        piece.split(move |c| c == '/' && !keep_whole)
    });
    let pieces = pieces.flat_map(|piece| {
        let keep_whole = piece.split(['-', '–']).all(is_number);
        piece.split(move |c| c == ',' && !keep_whole)
    });
    Some(pieces.map(str::trim).filter(|piece| !piece.is_empty()).collect())
}
