//! A sheet in which each cell is a cell of the map: numbers, or the characters of a text grid.

use std::ops::Range;

use bitplan_core::list;

use super::raster::check_size;
use super::source::Content;
use super::{Raster, text_grid};
use crate::Error;
use crate::read::sheet::Sheet;

/// Besides a blank, these stand for nodata.
const MISSING: [&str; 5] = ["NA", "NaN", "N/A", "#N/A", "null"];

/// The part of a sheet that is the grid.
struct Area<'a> {
    sheet: &'a Sheet,
    /// The sheet's row for each row of the grid, unless that is empty.
    rows: Vec<Option<usize>>,
    columns: Range<usize>,
    /// Whether blanks stand between the cells, and so are cells themselves.
    has_blanks: bool,
}

pub(super) fn read(sheet: &Sheet, is_workbook: bool, free: Option<&str>) -> Result<Content, Error> {
    let area = Area::new(sheet, is_workbook)?;
    if area.rows.is_empty() && is_workbook {
        return Err(
            sheet.error("this sheet holds neither points nor a grid", "choose another with --sheet NAME")
        );
    }
    check_size(sheet.name(), [area.rows.len(), area.columns.len()])?;
    let (mut characters, mut others) = (0, 0);
    for text in area.texts().filter(|text| !text.is_empty()) {
        let is_character =
            text.chars().nth(1).is_none() && !text.starts_with(|sign: char| sign.is_ascii_digit());
        *(if is_character { &mut characters } else { &mut others }) += 1;
    }
    if characters > others { area.characters(free) } else { area.numbers().map(Content::Raster) }
}

impl<'a> Area<'a> {
    /// Where blanks are cells, an empty row or column is an aisle. Elsewhere it is only space.
    fn new(sheet: &'a Sheet, is_workbook: bool) -> Result<Self, Error> {
        let [top, left] = corner(sheet)?;
        let filled: Vec<usize> = (top..sheet.height()).filter(|&row| sheet.row(row).len() > left).collect();
        let blanks = |&row: &usize| sheet.row(row).skip(left).take_while(|text| text.is_empty()).count();
        let margin = left + filled.iter().map(blanks).min().unwrap_or(0);
        let right = filled.iter().map(|&row| sheet.row(row).len()).max().unwrap_or(margin);
        let has_blanks = filled.iter().any(|&row| sheet.row(row).skip(margin).any(str::is_empty));
        let (mut rows, mut previous) = (Vec::new(), None);
        for row in filled {
            // The empty rows of a workbook are not in the sheet.
            let at = if is_workbook { sheet.line(row) } else { row };
            let gap = previous.replace(at).map_or(row - top, |previous| at - previous - 1);
            rows.extend(std::iter::repeat_n(None, if has_blanks { gap } else { 0 }).chain([Some(row)]));
        }
        Ok(Self { sheet, rows, columns: if has_blanks { left } else { margin }..right, has_blanks })
    }

    fn row(&self, row: Option<usize>) -> impl Iterator<Item = &'a str> {
        self.columns.clone().map(move |column| row.map_or("", |row| self.sheet.text(row, column)))
    }

    fn texts(&self) -> impl Iterator<Item = &'a str> {
        self.rows.iter().flat_map(|&row| self.row(row))
    }

    fn characters(&self, free: Option<&str>) -> Result<Content, Error> {
        let line = |(at, &row): (usize, &Option<usize>)| {
            let is_size = at == 0 && self.row(row).all(|text| text.bytes().all(|sign| sign.is_ascii_digit()));
            let cells: Vec<_> =
                self.row(row).map(|text| if text.is_empty() && !is_size { "#" } else { text }).collect();
            (row.map_or(0, |row| self.sheet.line(row)), cells.join(" "))
        };
        let lines: Vec<_> = self.rows.iter().enumerate().map(line).collect();
        let lines = lines.iter().map(|(line, text)| (*line, text.as_str()));
        text_grid::read(self.sheet.name(), lines, free).map(|(lattice, free)| Content::Cells(lattice, free))
    }

    fn numbers(&self) -> Result<Raster, Error> {
        let Self { sheet, rows, columns, has_blanks } = self;
        if let Some(&row) =
            rows.iter().flatten().find(|&&row| !has_blanks && sheet.row(row).len() < columns.end)
        {
            let found = sheet.row(row).len() - columns.start;
            let cause = format!("this row has {found} numbers, and another has {}", columns.len());
            return Err(sheet
                .error(cause, "make all rows equally long, with NA for nodata")
                .on_line(sheet.line(row)));
        }
        let notation = sheet.notation(self.texts());
        let mut samples = Vec::with_capacity(rows.len() * columns.len());
        for &row in rows {
            for (column, text) in columns.clone().zip(self.row(row)) {
                samples.push(notation.parse(text).or_else(|error| {
                    let cause = format_args!("\"{text:.40}\" {error}");
                    spelled(text)
                        .ok_or_else(|| sheet.error_at(row.unwrap_or(0), column, cause, error.remedy()))
                })?);
            }
        }
        Raster::new(sheet.name(), [rows.len(), columns.len()], samples)
    }
}

/// The first row below any title and column labels, and the first column after any row labels.
fn corner(sheet: &Sheet) -> Result<[usize; 2], Error> {
    let is_word = |text: &str| {
        let is_sample = spelled(text).is_some() || text.parse::<f64>().is_ok();
        text.len() > 1 && text.contains(char::is_alphabetic) && !is_sample
    };
    let mut top = 0;
    for row in (0..sheet.height()).filter(|&row| sheet.row(row).len() > 0) {
        let texts: Vec<&str> = sheet.row(row).collect();
        let words = texts.iter().filter(|text| is_word(text)).count();
        let is_sparse = 2 * texts.iter().filter(|text| !text.is_empty()).count() <= sheet.width().max(2);
        if texts[0].is_empty() && texts.len() > 3 && are_labels(&texts[1..]) {
            return Ok([row + 1, 1]);
        } else if texts[0].parse::<f64>().is_err() && are_labels(&texts) {
            return Ok([row + 1, 0]);
        } else if words == 0 || (words == 1 && !is_sparse) {
            break;
        } else if !is_sparse && sheet.row(sheet.height() - 1).len() <= texts.len() {
            let cause = format!("no headings are x and y, or lon and lat: they are {}", list(texts));
            let remedy =
                "name the points' columns with --x and --y, or --lon and --lat; a grid needs no headings";
            return Err(sheet.error(cause, remedy).on_line(sheet.line(row)));
        }
        top = row + 1;
    }
    Ok([top, 0])
}

/// Whether texts only count the columns, as `0 1 2`, `V1 V2 V3` and `A B C` do.
fn are_labels(texts: &[&str]) -> bool {
    let number = |text: &str| match text.as_bytes() {
        [letter @ b'A'..=b'Z'] => Some(usize::from(letter - b'A')),
        _ => text.trim_start_matches(|sign: char| !sign.is_ascii_digit()).parse().ok(),
    };
    // Letters run out after Z.
    let counts_from = |start| (start..).zip(texts).take(26).all(|(count, text)| number(text) == Some(count));
    texts.len() > 1 && (counts_from(0) || counts_from(1))
}

/// The sample that a word stands for.
fn spelled(text: &str) -> Option<f64> {
    let is = |word: &str| text.eq_ignore_ascii_case(word);
    let truth = [("true", 1.0), ("false", 0.0)].into_iter().find(|(word, _)| is(word));
    truth.map(|(_, sample)| sample).or((text.is_empty() || MISSING.into_iter().any(is)).then_some(f64::NAN))
}
