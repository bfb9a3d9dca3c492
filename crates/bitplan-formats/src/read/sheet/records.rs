//! A sheet as headings and the records below them, without its title, empty rows and empty columns.

use std::fmt::Display;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Notation, Pool, Sheet};
use crate::Error;
use crate::read::names;

/// The header is looked for among this many rows.
const TOP: usize = 30;

/// At least one record, and the headings of its columns. Both count from 0.
#[derive(Clone, Debug)]
pub struct Records<'a> {
    sheet: &'a Sheet,
    /// The sheet's rows for the header and then each record; its columns when transposed.
    records: Vec<usize>,
    /// The sheet's columns; its rows when transposed.
    columns: Vec<usize>,
    transposed: bool,
    title: Vec<usize>,
}

/// A column as its texts, nearly each once, and the text of each record.
#[derive(Clone, Debug)]
pub struct Distinct<'a> {
    /// The texts in order of appearance, each with the first record that has it.
    pub texts: Vec<(&'a str, usize)>,
    /// For each record, an index into `texts`.
    pub text_of_record: Vec<u32>,
}

impl<'a> Distinct<'a> {
    /// Takes each record's index into the pool.
    fn new(pool: &'a Pool, mut text_of_record: Vec<u32>) -> Self {
        let (mut texts, mut seen) = (Vec::new(), FxHashMap::default());
        // Most columns have few texts, which then need no hashing.
        let mut recent = [None; 64];
        for (record, text) in text_of_record.iter_mut().enumerate() {
            let (index, slot) = (*text, &mut recent[*text as usize % 64]);
            *text = match *slot {
                Some((known, text)) if known == index => text,
                _ => *seen.entry(index).or_insert_with(|| {
                    texts.push((pool.text(index), record));
                    texts.len() as u32 - 1
                }),
            };
            *slot = Some((index, *text));
        }
        Self { texts, text_of_record }
    }
}

impl<'a> Records<'a> {
    pub(super) fn new(sheet: &'a Sheet) -> Result<Self, Error> {
        let mut title: Vec<_> = (0..sheet.height()).filter(|&row| sheet.row(row).len() > 0).collect();
        let records = title.split_off(title_rows(sheet, &title[..title.len().min(TOP)]));
        if records.len() < 2 {
            let cause = if records.is_empty() { "it is empty" } else { "there are no rows below the header" };
            return Err(sheet.error(cause, "give a row of headings, and at least one row below it"));
        }
        let width = sheet.row(records[0]).len();
        if let Some(&row) = records.iter().find(|&&row| sheet.row(row).len() > width) {
            let (cells, header) = (sheet.row(row).len(), sheet.line(records[0]));
            let cause =
                format_args!("this row has {cells} cells, but the header on line {header} has {width}");
            let remedy = "add the missing heading, or put quotes around a cell that holds the separator";
            return Err(sheet.error_at(row, cells - 1, cause, remedy));
        }
        let used = |&column: &usize| records.iter().any(|&row| sheet.index(row, column) != Pool::BLANK);
        let columns = (0..width).filter(used).collect();
        Ok(Self { sheet, records, columns, transposed: false, title })
    }

    /// The same cells with the first column as the header, and each other column as a record.
    pub fn transposed(self) -> Result<Self, Error> {
        if self.width() < 2 {
            return Err(self.sheet.error("there is only one column", "leave out --transpose"));
        }
        Ok(Self { records: self.columns, columns: self.records, transposed: !self.transposed, ..self })
    }

    /// The sheet that the records are in.
    pub fn sheet(&self) -> &'a Sheet {
        self.sheet
    }

    /// The sheet's rows above the header that are not empty.
    pub fn title_rows(&self) -> &[usize] {
        &self.title
    }

    /// The number of records.
    pub fn height(&self) -> usize {
        self.records.len() - 1
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// Keeps the records for which `keep` is true, and numbers them afresh.
    pub fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        let mut numbers = [None].into_iter().chain((0..).map(Some));
        self.records.retain(|_| numbers.next().flatten().is_none_or(&keep));
    }

    /// The heading of a column, which may be blank or the same as another.
    pub fn heading(&self, column: usize) -> &'a str {
        self.sheet.pool.text(self.index(0, column))
    }

    /// All headings, in order.
    pub fn headings(&self) -> impl Iterator<Item = &'a str> + Clone {
        (0..self.width()).map(|column| self.heading(column))
    }

    /// The column with this heading, in any case. The error suggests the likeliest one.
    pub fn column(&self, heading: &str) -> Result<usize, Error> {
        names::find("column", heading, self.headings()).map_err(|missing| missing.in_file(self.sheet.name()))
    }

    /// The text of a cell.
    pub fn text(&self, record: usize, column: usize) -> &'a str {
        self.sheet.pool.text(self.index(record + 1, column))
    }

    /// A column by its texts, for work that is the same wherever a text stands.
    pub fn distinct(&self, column: usize) -> Distinct<'a> {
        self.distinct_in(&[column]).next().expect("there is one for each column")
    }

    /// The same for some columns. In a tall sheet, those that are near each other are far quicker to read together.
    pub fn distinct_in(&self, columns: &[usize]) -> impl Iterator<Item = Distinct<'a>> + use<'a> {
        let mut indices: Vec<Vec<u32>> = columns.iter().map(|_| Vec::with_capacity(self.height())).collect();
        for row in 1..=self.height() {
            indices
                .iter_mut()
                .zip(columns)
                .for_each(|(indices, &column)| indices.push(self.index(row, column)));
        }
        let pool = &self.sheet.pool;
        indices.into_iter().map(|indices| Distinct::new(pool, indices))
    }

    /// A column of finite numbers, with `None` for a blank. Any other text is an error.
    pub fn numbers(&self, column: usize) -> Result<Vec<Option<f64>>, Error> {
        let texts = (0..self.height()).map(|record| self.text(record, column));
        let notation = self.sheet.notation(texts.clone());
        let number = |(record, text): (usize, &str)| {
            (!text.is_empty()).then(|| notation.parse(text)).transpose().map_err(|error| {
                let cause = format_args!("\"{text}\" under \"{}\" {error}", self.heading(column));
                self.error_at(record, column, cause, error.remedy())
            })
        };
        texts.enumerate().map(number).collect()
    }

    /// A fault in a cell.
    pub fn error_at(&self, record: usize, column: usize, cause: impl Display, remedy: impl Display) -> Error {
        let (row, column) = self.address(record + 1, column);
        self.sheet.error_at(row, column, cause, remedy)
    }

    /// A fault in a heading.
    pub fn error_in_heading(&self, column: usize, cause: impl Display, remedy: impl Display) -> Error {
        let (row, column) = self.address(0, column);
        self.sheet.error_at(row, column, cause, remedy)
    }

    /// The sheet's row and column of a cell. Here the header is row 0.
    fn address(&self, row: usize, column: usize) -> (usize, usize) {
        let (row, column) = (self.records[row], self.columns[column]);
        if self.transposed { (column, row) } else { (row, column) }
    }

    #[inline]
    fn index(&self, row: usize, column: usize) -> u32 {
        let (row, column) = self.address(row, column);
        self.sheet.index(row, column)
    }
}

/// How many of the `top` rows, none of them empty, stand above the header.
///
/// A lone text is a title. A row with a few texts is one only if what follows is plainly a wider table
/// with its own header, so that a header which is too short is reported and not skipped.
fn title_rows(sheet: &Sheet, top: &[usize]) -> usize {
    let texts = |row: usize| sheet.row(row).filter(|text| !text.is_empty());
    let length = |row: usize| sheet.row(row).len();
    let (fullest, longest) =
        top.iter().fold((0, 0), |most, &row| (texts(row).count().max(most.0), length(row).max(most.1)));
    let lone = top.iter().take_while(|&&row| texts(row).count() == 1 && length(row) < longest).count();
    let sparse = top.iter().take_while(|&&row| 2 * texts(row).count() <= fullest).count();
    let Some((&header, below)) = top[sparse..].split_first().filter(|_| sparse > lone) else { return lone };
    let mut seen = FxHashSet::default();
    let names_columns =
        texts(header).all(|text| seen.insert(text) && Notation::default().parse(text).is_err());
    let above = top[..sparse].iter().map(|&row| texts(row).count()).max().unwrap_or(0);
    let wider = below.iter().filter(|&&row| length(row) > above).count();
    if names_columns && 2 * wider > below.len() { sparse } else { lone }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Input;

    fn headings(text: &str) -> Result<String, String> {
        let sheet = Sheet::read(&Input::new("t.csv", text.into()), None).unwrap();
        let records = sheet.records().map_err(|error| error.to_string())?;
        Ok(records.headings().collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn the_header_is_found_below_a_title_and_beside_empty_columns() {
        for above in ["", "Birds\n\n", "Birds,,,\n,,,\n", "Birds, 2024\n", "# a\n# b\n", ",Body,,Song\n"] {
            assert_eq!(headings(&format!("{above}name,a,b,c\nx,1,2,3\n")).unwrap(), "name a b c", "{above}");
        }
        assert_eq!(headings(",name,,a,\n,x,,1,\n").unwrap(), "name a");
        assert_eq!(headings(",a\nx,1\ny,2\n").unwrap(), " a");
    }

    #[test]
    fn a_short_header_is_not_taken_for_a_title() {
        assert!(headings("x,y\n1,5,2,6\n3,1,4,2\n").unwrap_err().contains("line 2, cell D2"));
        assert!(headings("name,a\nx,no\ny,no,b,c\nz,no\n").unwrap_err().contains("line 3"));
        assert!(headings("name,a\n,\n").unwrap_err().contains("no rows"));
    }

    #[test]
    fn a_transposed_cell_keeps_its_address() {
        let sheet = Sheet::read(&Input::new("t.csv", b"name,x,y\nsize,1,big\n".to_vec()), None).unwrap();
        let records = sheet.records().unwrap().transposed().unwrap();
        assert!(records.numbers(1).unwrap_err().to_string().contains("cell C2: \"big\" under \"size\""));
        assert!(records.column("sise").unwrap_err().remedy.contains("did you mean \"size\""));
    }
}
