//! The rows of a MATRIX command. Nothing is allocated on the word of DIMENSIONS.

use std::collections::BTreeSet;

use bitplan_core::Budget;
use rustc_hash::FxHashMap;

use super::format::{Format, Header};
use super::scanner::{Scanner, Token};
use crate::Error;
use crate::read::table::matrix::{Character, Matrix};
use crate::read::table::{Reason, build};

/// What one entry of the matrix allows.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Coded {
    /// Positions among the format's symbols.
    states: Vec<u32>,
    /// The bits of a continuous character's value.
    number: Option<u64>,
    missing: bool,
    gap: bool,
}

/// The matrix as it is written: each taxon's entries, as indices into those that differ.
pub struct Rows {
    format: Format,
    is_continuous: bool,
    taxa: Vec<String>,
    rows: Vec<Vec<u32>>,
    coded: Vec<Coded>,
    by_text: FxHashMap<String, u32>,
}

impl Rows {
    pub fn read(scanner: &mut Scanner, header: &Header) -> Result<Self, Error> {
        let is_continuous = header.data_type() == "CONTINUOUS";
        let mut unusual = ["TRANSPOSE", "NOLABELS", "TOKENS"]
            .into_iter()
            .filter(|&key| !(is_continuous && key == "TOKENS"));
        if let Some(key) = unusual.find(|key| header.is_on(key)) {
            return Err(scanner.error(
                format_args!("a matrix in the {key} format is not read"),
                "export it with a taxon's name and symbols on each line",
            ));
        }
        let size = |key| header.setting(key).and_then(|size| size.parse::<usize>().ok());
        let width = size("NCHAR").ok_or_else(|| {
            scanner.error("the number of characters is not given", "add DIMENSIONS NCHAR=N;")
        })?;
        let (taxa, rows, coded, by_text) = Default::default();
        let mut matrix = Self { format: header.format(), is_continuous, taxa, rows, coded, by_text };
        let (interleaved, mut row_of_taxon) = (header.is_on("INTERLEAVE"), FxHashMap::default());
        loop {
            let taxon = match scanner.token()? {
                Token::Word(taxon) => taxon,
                Token::Mark(';') => break,
                Token::Mark(mark) => {
                    return Err(scanner.error(
                        format_args!("\"{mark}\" is no taxon's name"),
                        "check NCHAR, and put names in quotes",
                    ));
                }
            };
            let row = if interleaved {
                *row_of_taxon.entry(taxon.clone()).or_insert(matrix.rows.len())
            } else {
                matrix.rows.len()
            };
            if row == matrix.rows.len() {
                matrix.taxa.push(taxon);
                matrix.rows.push(Vec::new());
            }
            matrix.read_row(scanner, row, width, interleaved)?;
        }
        if let Some(row) = matrix.rows.iter().position(|row| row.len() != width) {
            let cause = format_args!(
                "{} has {} entries, but NCHAR is {width}",
                matrix.taxa[row],
                matrix.rows[row].len()
            );
            return Err(scanner.error(cause, "mend the row, or NCHAR"));
        }
        match size("NTAX").filter(|&taxa| taxa != matrix.rows.len()) {
            Some(taxa) => Err(scanner.error(
                format_args!("there are {} taxa, but NTAX is {taxa}", matrix.rows.len()),
                "mend the matrix, or NTAX",
            )),
            None => Ok(matrix),
        }
    }

    /// Reads entries until the row is full or, if the matrix is interleaved, the line ends.
    fn read_row(
        &mut self,
        scanner: &mut Scanner,
        row: usize,
        width: usize,
        interleaved: bool,
    ) -> Result<(), Error> {
        let mut text = String::new();
        loop {
            let at_blank = scanner.peek().is_some_and(char::is_whitespace);
            let (line_ended, column) = (scanner.skip()?, self.rows[row].len());
            if scanner.peek() == Some(';')
                || (interleaved && line_ended)
                || (column == width && (at_blank || line_ended))
            {
                return Ok(());
            }
            if column == width {
                return Err(scanner.error(
                    format_args!("{} has more entries than NCHAR, {width}", self.taxa[row]),
                    "mend the row, or NCHAR",
                ));
            }
            self.entry_text(scanner, &mut text)?;
            let first = self.rows[0]
                .get(column)
                .filter(|_| self.format.same.is_some_and(|same| text.chars().eq([same])));
            let entry =
                match first.or_else(|| self.by_text.get(&text)) {
                    Some(&entry) => entry,
                    None => {
                        let cause = format_args!(
                            "\"{text}\" is not a declared symbol, in character {} of {}",
                            column + 1,
                            self.taxa[row]
                        );
                        self.coded.push(self.decode(&text).ok_or_else(|| {
                            scanner.error(cause, "add it to SYMBOLS, or fill up a short row")
                        })?);
                        *self.by_text.entry(text.clone()).or_insert(self.coded.len() as u32 - 1)
                    }
                };
            self.rows[row].push(entry);
        }
    }

    /// Replaces `text` with the next number, symbol, or symbols in brackets.
    fn entry_text(&self, scanner: &mut Scanner, text: &mut String) -> Result<(), Error> {
        text.clear();
        if self.is_continuous {
            text.push_str(scanner.token()?.word().unwrap_or("("));
            return Ok(());
        }
        match scanner.character()? {
            '(' | '{' => loop {
                match scanner.character()? {
                    ')' | '}' => break,
                    symbol => {
                        text.extend(Some(symbol).filter(|&symbol| symbol != ',' && !symbol.is_whitespace()))
                    }
                }
            },
            symbol => text.push(symbol),
        }
        if !self.format.respects_case {
            text.make_ascii_uppercase();
        }
        Ok(())
    }

    fn decode(&self, text: &str) -> Option<Coded> {
        let (format, mut coded) = (&self.format, Coded::default());
        if let Some(number) =
            text.parse().ok().filter(|number: &f64| self.is_continuous && number.is_finite())
        {
            return Some(Coded { number: Some(number.to_bits()), ..coded });
        }
        let meaning = |symbol: char| format.codes.get(&symbol).cloned().unwrap_or_else(|| symbol.into());
        for symbol in text.chars().map(meaning).collect::<String>().chars() {
            match symbol {
                _ if symbol == format.missing => coded.missing = true,
                _ if symbol == format.gap => coded.gap = true,
                _ => coded
                    .states
                    .push(format.symbols.iter().position(|&known| known == symbol && !self.is_continuous)?
                        as u32),
            }
        }
        Some(coded)
    }

    pub fn into_matrix(self, source: &str, header: &Header, budget: &Budget) -> Result<Matrix, Error> {
        let width = self.rows.first().map_or(0, Vec::len);
        let (characters, symbols): (Vec<_>, Vec<_>) =
            (0..width).map(|column| self.character(column, header)).unzip();
        let mut matrix = Matrix::new(source, self.taxa, characters, budget)?;
        for (column, (character, symbols)) in matrix.characters.iter_mut().zip(symbols).enumerate() {
            let mut entries = FxHashMap::default();
            for (item, row) in self.rows.iter().enumerate() {
                character.entries[item] = *entries.entry(row[column]).or_insert_with(|| {
                    let coded = &self.coded[row[column] as usize];
                    let states = build::any_of(
                        coded.states.iter().map(|state| symbols.partition_point(|s| s < state) as u32),
                    );
                    let number =
                        build::span(coded.number.map(|bits| (f64::from_bits(bits), f64::from_bits(bits))));
                    character.entry(states.or(number).filter(|_| !coded.missing), coded.gap && !coded.missing)
                });
            }
        }
        Ok(matrix)
    }

    /// A character, and the symbols of its states: those that have a label, and those that occur.
    fn character(&self, column: usize, header: &Header) -> (Character, Vec<u32>) {
        let labels =
            header.states.get(&(column + 1)).filter(|_| !self.is_continuous).map_or(&[][..], Vec::as_slice);
        let labelled = (0..).zip(labels).filter_map(|(state, label)| (!label.is_empty()).then_some(state));
        let occurring =
            self.rows.iter().flat_map(|row| self.coded[row[column] as usize].states.iter().copied());
        let mut symbols = BTreeSet::new();
        symbols.extend(labelled.chain(occurring));
        let label = |&state: &u32| {
            let label = labels.get(state as usize).filter(|label| !label.is_empty());
            label.cloned().unwrap_or_else(|| self.format.symbols[state as usize].into())
        };
        let name = header.names.get(&(column + 1)).map_or("", String::as_str);
        let mut character = Character::new(column + 1, name, symbols.iter().map(label).collect());
        character.left_out = (symbols.is_empty() && !self.is_continuous).then_some(Reason::NoAnswers);
        (character, symbols.into_iter().collect())
    }
}
