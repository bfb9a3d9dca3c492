//! A sheet in which each cell is a cell of the map: numbers, or the characters of a text grid.

use std::ops::Range;

use super::source::Content;
use super::{Raster, text_grid};
use crate::Error;
use crate::read::sheet::Sheet;

/// Besides a blank, these stand for nodata.
const MISSING: [&str; 5] = ["NA", "NaN", "N/A", "#N/A", "null"];

pub(super) fn read(sheet: &Sheet, is_workbook: bool, free: Option<&str>) -> Result<Content, Error> {
    let (rows, first_column) = body(sheet)?;
    let filled: Vec<usize> = rows.clone().filter(|&row| sheet.row(row).len() > first_column).collect();
    let blanks = |row: usize| sheet.row(row).skip(first_column).take_while(|text| text.is_empty()).count();
    let margin = first_column + filled.iter().map(|&row| blanks(row)).min().unwrap_or(0);
    let width = filled.iter().map(|&row| sheet.row(row).len()).max().unwrap_or(margin);

    // Where blanks are cells, an empty row or column is an aisle. Elsewhere it is only space.
    let has_blanks = filled.iter().any(|&row| sheet.row(row).skip(margin).any(str::is_empty));
    let columns = if has_blanks { first_column } else { margin }..width;
    let mut grid: Vec<Option<usize>> = Vec::new();
    let mut previous = None;
    for &row in &filled {
        let at = if is_workbook { sheet.line(row) } else { row };
        let gap = previous.replace(at).map_or(row - rows.start, |previous| at - previous - 1);
        grid.extend(std::iter::repeat_n(None, if has_blanks { gap } else { 0 }).chain([Some(row)]));
    }
    super::raster::check_size(sheet.name(), [grid.len(), columns.len()])?;
    let texts =
        |row: Option<usize>| columns.clone().map(move |column| row.map_or("", |row| sheet.text(row, column)));
    let cells = || filled.iter().flat_map(|&row| sheet.row(row).skip(margin));

    if cells().all(|text| text.chars().nth(1).is_none())
        && 2 * cells().filter(|text| is_letter(text)).count()
            > cells().filter(|text| !text.is_empty()).count()
    {
        let line = |&row: &Option<usize>| {
            let cells: String = texts(row).map(|text| if text.is_empty() { "#" } else { text }).collect();
            (row.map_or(0, |row| sheet.line(row)), cells)
        };
        let lines: Vec<_> = grid.iter().map(line).collect();
        let (lattice, free) =
            text_grid::read(sheet.name(), lines.iter().map(|(at, text)| (*at, &text[..])), free)?;
        return Ok(Content::Cells(lattice, free));
    }
    if let Some(&row) = filled.iter().find(|&&row| !has_blanks && sheet.row(row).len() < width) {
        let cause = format!(
            "this row has {} numbers, and another has {}",
            sheet.row(row).len() - margin,
            columns.len()
        );
        return Err(sheet
            .error(cause, "make all rows equally long, with NA for nodata")
            .on_line(sheet.line(row)));
    }
    let notation = sheet.notation(cells());
    let mut samples = Vec::with_capacity(grid.len() * columns.len());
    for &row in &grid {
        for (column, text) in columns.clone().zip(texts(row)) {
            samples.push(notation.parse(text).or_else(|error| {
                let cause = format_args!("\"{text:.40}\" {error}");
                spelled(text).ok_or_else(|| sheet.error_at(row.unwrap_or(0), column, cause, error.remedy()))
            })?);
        }
    }
    Raster::new(sheet.name(), [grid.len(), columns.len()], samples).map(Content::Raster)
}

/// The rows below any title and column labels, and the first column after any row labels.
fn body(sheet: &Sheet) -> Result<(Range<usize>, usize), Error> {
    let is_word = |text: &str| {
        text.chars().nth(1).is_some()
            && spelled(text).is_none()
            && text.contains(char::is_alphabetic)
            && text.parse::<f64>().is_err()
    };
    let mut first = 0;
    for row in 0..sheet.height() {
        let texts: Vec<&str> = sheet.row(row).collect();
        let words = texts.iter().filter(|text| is_word(text)).count();
        let filled = texts.iter().filter(|text| !text.is_empty()).count();
        match texts[..] {
            [] => {}
            ["", ref labels @ ..] if labels.len() > 2 && are_labels(labels) => {
                return Ok((row + 1..sheet.height(), 1));
            }
            ref labels if labels[0].parse::<f64>().is_err() && are_labels(labels) => {
                return Ok((row + 1..sheet.height(), 0));
            }
            _ if words == 0 || (words == 1 && 2 * filled > sheet.width().max(2)) => break,
            _ if 2 * filled <= sheet.width().max(2) => first = row + 1,
            _ => {
                let cause = format!(
                    "no heading is x, y, lon or lat: they are {}",
                    crate::read::names::list(texts.iter().copied())
                );
                let remedy = "name the points' columns with --x and --y, or --lon and --lat; a sheet of numbers needs no headings";
                return Err(sheet.error(cause, remedy).on_line(sheet.line(row)));
            }
        }
    }
    Ok((first..sheet.height(), 0))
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

fn is_letter(text: &str) -> bool {
    text.starts_with(|cell: char| !cell.is_ascii_digit())
}

/// The sample that a word stands for.
fn spelled(text: &str) -> Option<f64> {
    let is = |word: &str| text.eq_ignore_ascii_case(word);
    let truth =
        [("true", 1.0), ("false", 0.0)].into_iter().find(|(word, _)| is(word)).map(|(_, sample)| sample);
    truth.or((text.is_empty() || MISSING.into_iter().any(is)).then_some(f64::NAN))
}
