//! A column whose cells are numbers and ranges.

use bitplan_ask::Question;
use rustc_hash::FxHashSet;

use super::build;
use super::cell::{Parsed, Parts};
use crate::read::sheet::{NumberError, Sheet};

/// Up to this many different whole numbers are codes or counts, and are read as answers.
const MOST_CODES: usize = 8;

/// A text that does not belong in a measurement.
pub struct Stray {
    /// Which of the column's texts holds it.
    pub text: usize,
    pub cause: String,
    pub remedy: &'static str,
}

type Range = Result<(f64, f64), NumberError>;

/// Reads a measurement. Unless it is `declared` to be one,
/// the result is `None` for a column that is mostly words, or a few whole numbers.
pub fn read(heading: &str, column: &[Parts], sheet: &Sheet, declared: bool) -> Result<Option<Parsed>, Stray> {
    let texts: Vec<(usize, &str)> = column
        .iter()
        .enumerate()
        .flat_map(|(at, parts)| parts.texts.iter().map(move |&text| (at, text)))
        .collect();
    let unit = shared_unit(texts.iter().map(|&(_, text)| text));
    let ends: Vec<_> =
        texts.iter().map(|(_, text)| range_ends(text[..text.len() - unit.len()].trim_end())).collect();
    let notation = sheet.notation(ends.iter().flatten().copied());
    let range = |&[low, high]: &[&str; 2]| {
        let first = notation.parse(low)?;
        Ok((first, if low == high { first } else { notation.parse(high)? }))
    };
    let ranges: Vec<Range> = ends.iter().map(range).collect();
    let dates = texts.iter().filter(|(_, text)| is_date(text)).count();
    if texts.is_empty() || !(declared || is_measured(&ranges, dates)) {
        return Ok(None);
    }

    let stray = |at: usize, fault: &str, remedy| {
        let (text, cause) = (texts[at].0, format!("\"{}\" under \"{heading}\" {fault}", texts[at].1));
        Stray { text, cause, remedy }
    };
    for (at, range) in ranges.iter().enumerate() {
        let (fault, remedy) = match range {
            Ok((low, high)) if low <= high => continue,
            Ok(_) => (
                "is a range that runs backwards".into(),
                "put its smaller end first, or name the column with --categorical",
            ),
            Err(_) if is_date(texts[at].1) => (
                "is a date among numbers".into(),
                "if a spreadsheet made it of a range, format the cell as text and type the range again",
            ),
            Err(NumberError::Word) => (
                "stands among numbers, but is not one".into(),
                "write a number, a range such as 3-5, ? or n/a; or name the column with --categorical or --ignore",
            ),
            Err(error) => (error.to_string(), error.remedy()),
        };
        return Err(stray(at, &fault, remedy));
    }
    if let Some(at) = list_of_codes(&texts).filter(|_| !declared) {
        return Err(stray(
            at,
            "could be one number or two answers",
            "write 1|2 for two answers, or name the column with --numeric",
        ));
    }
    let mut ranges = ranges.into_iter().flatten();
    let cells =
        column.iter().map(|parts| parts.cell(build::span(ranges.by_ref().take(parts.texts.len())))).collect();
    let unit = (!unit.is_empty()).then(|| unit.to_owned());
    let question = Question { unit, ..Question::new(heading, Vec::new()) };
    Ok(Some(Parsed { question, cells, merged: Vec::new() }))
}

/// Whether at least half are numbers or `dates`, with a range, a fraction or many values among the numbers.
fn is_measured(ranges: &[Range], dates: usize) -> bool {
    let numbers = || ranges.iter().filter(|range| **range != Err(NumberError::Word));
    let mut codes = FxHashSet::default();
    let is_code = |range: &Range| {
        range.is_ok_and(|(low, high)| {
            codes.insert(low.to_bits());
            low == high && low.fract() == 0.0 && codes.len() <= MOST_CODES
        })
    };
    2 * (numbers().count() + dates) >= ranges.len() && !numbers().all(is_code)
}

/// Whether a text is a date as workbooks give them. Spreadsheets make one of a range such as `3-5`.
fn is_date(text: &str) -> bool {
    text.len() == 10
        && text.split('-').map(|part| part.parse::<u16>().map(|_| part.len())).eq([4, 2, 2].map(Ok))
}

/// The first text such as `1,2`, if the column has only a few digits and pairs of those same digits.
fn list_of_codes(texts: &[(usize, &str)]) -> Option<usize> {
    let codes: FxHashSet<_> =
        texts.iter().map(|&(_, text)| text).take_while(|text| text.len() <= 3).collect();
    let is_code = |text: &str| text.len() == 1 && codes.contains(text);
    let all_codes = texts.iter().all(|(_, text)| text.split(',').all(is_code));
    texts.iter().position(|(_, text)| all_codes && text.contains(','))
}

/// What follows the number in every one of the texts, such as `mm` or `%`; or nothing.
fn shared_unit<'a>(texts: impl Iterator<Item = &'a str>) -> &'a str {
    let mut units = texts.map(|text| {
        let number = text.trim_end_matches(|c: char| c.is_alphabetic() || "%°".contains(c));
        &text[number.len()..]
    });
    units.next().filter(|&first| !first.is_empty() && units.all(|unit| unit == first)).unwrap_or("")
}

/// The two ends of `3-5`, `3–5`, `3 to 5` or `[3-5]`. Any other text is both.
pub fn range_ends(text: &str) -> [&str; 2] {
    let text = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or(text);
    // A dash at the start or after an `e` is a sign.
    let mut dashes = text.match_indices(['-', '–', '—']);
    let dash = dashes.find(|&(at, _)| at > 0 && !text[..at].ends_with(['e', 'E']));
    let halves = text.split_once(" to ").or(dash.map(|(at, dash)| (&text[..at], &text[at + dash.len()..])));
    <[&str; 2]>::from(halves.unwrap_or((text, text))).map(str::trim)
}
