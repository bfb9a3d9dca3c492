//! Points as the rows of a sheet: which columns say where they are, and what the others hold.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::MapOptions;
use crate::geo::Crs;
use crate::read::names;
use crate::read::sheet::{Records, Sheet};
use crate::{Error, Position};

/// The usual headings of a pair of columns, as [`bare`] leaves them, the likeliest first.
pub(super) type Headings = [&'static str; 2];
pub(super) const XY: Headings = [
    "x easting east pointx xcoord coordx xcoordinate utmx xm",
    "y northing north pointy ycoord coordy ycoordinate utmy ym",
];
pub(super) const LONLAT: Headings = [
    "lon longitude decimallongitude long lng londd longdd longitudedd",
    "lat latitude decimallatitude latdd latitudedd",
];

const TOTALS: [&str; 4] = ["total", "totals", "sum", "grandtotal"];

/// Rows that are points, from a sheet or from JSON.
#[derive(Clone, Debug)]
pub(super) struct Listing {
    pub(super) sheet: Arc<Sheet>,
    /// From JSON: for each column, whether its texts are JSON themselves and not strings.
    pub(super) literal: Option<Vec<bool>>,
    /// From GeoJSON, whose geometry is the first two columns: the system that it states, if any.
    pub(super) geometry: Option<Option<Crs>>,
    /// Columns that are not passed on.
    hidden: Vec<usize>,
}

/// The positions of a listing's points.
pub(super) struct Located {
    pub(super) positions: Vec<[f64; 2]>,
    pub(super) crs: Option<Crs>,
    pub(super) columns: [usize; 2],
    /// Where they were found, to end a sentence.
    pub(super) account: String,
}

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
#[derive(Clone, Debug)]
pub struct Groups {
    /// The number of each point's group.
    pub of_point: Vec<u32>,
    /// The number of each group, by its folded text.
    pub(super) numbers: FxHashMap<String, u32>,
}

impl Groups {
    /// The number of groups.
    pub fn count(&self) -> usize {
        self.numbers.len()
    }
}

/// Whether a row holds the usual headings of both coordinates.
pub(super) fn names_coordinates<'a>(row: impl Iterator<Item = &'a str> + Clone) -> bool {
    [XY, LONLAT].iter().any(|pair| pair.iter().all(|usual| find(usual, row.clone()).is_some()))
}

fn find<'a>(usual: &str, headings: impl Iterator<Item = &'a str>) -> Option<usize> {
    let headings: Vec<String> = headings.map(bare).collect();
    usual.split(' ').find_map(|name| headings.iter().position(|heading| heading == name))
}

/// A heading in lower case, without punctuation and without a unit in brackets.
fn bare(heading: &str) -> String {
    let name = heading.split(['(', '[']).next().unwrap_or_default();
    name.chars().filter(|sign| sign.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Listing {
    pub(super) fn new(sheet: Arc<Sheet>) -> Self {
        Self { sheet, literal: None, geometry: None, hidden: vec![] }
    }

    pub(super) fn without(self, columns: [usize; 2]) -> Self {
        Self { hidden: columns.to_vec(), ..self }
    }

    /// The points as the sites of a map. Of two pairs of columns, the one that the options point to wins,
    /// and else longitude and latitude, whose meaning is certain.
    pub(super) fn positions(&self, options: &MapOptions) -> Result<Located, Error> {
        let records = self.sheet.records()?;
        let named = |usual: Headings, given: [&Option<String>; 2]| {
            let column = |axis: usize| match given[axis] {
                Some(heading) => records.column(heading).map(Some),
                None => Ok(find(usual[axis], records.headings())),
            };
            Ok::<_, Error>(column(0)?.zip(column(1)?).map(<[usize; 2]>::from))
        };
        let (xy, lonlat) =
            (named(XY, [&options.x, &options.y])?, named(LONLAT, [&options.lon, &options.lat])?);
        let is_named = [&options.x, &options.y, &options.lon, &options.lat].iter().any(|name| name.is_some());
        let projected = options.crs.as_ref().is_some_and(|crs| !crs.is_geographic());
        let (columns, crs) = match (&self.geometry, xy, lonlat) {
            (Some(stated), ..) if !is_named => {
                ([0, 1], stated.clone().or(options.crs.clone()).or(Some(Crs::wgs84())))
            }
            (_, Some(xy), None) => (xy, options.crs.clone()),
            (_, Some(xy), _) if projected || options.x.is_some() || options.y.is_some() => {
                (xy, options.crs.clone())
            }
            (.., Some(lonlat)) => {
                (lonlat, options.crs.clone().filter(Crs::is_geographic).or(Some(Crs::wgs84())))
            }
            _ => {
                return Err(
                    self.lacks_coordinates(&records, "name them with --x and --y, or --lon and --lat")
                );
            }
        };
        let positions = self.pairs(&records, columns, crs.as_ref().is_some_and(Crs::is_geographic))?;
        let last = records.height() - 1;
        let is_total = |&column: &usize| TOTALS.contains(&bare(records.text(last, column)).as_str());
        // A sum of coordinates would be a site far from all others, and so always be chosen.
        if let Some(column) =
            (0..records.width().min(2)).find(is_total).filter(|&column| !is_usual(&records, column))
        {
            return Err(self.placed(records.error_at(
                last,
                column,
                "the last row is a total, not a point",
                "take it out",
            )));
        }
        let [x, y] = columns.map(|column| records.heading(column));
        let account = if self.geometry.is_some() && !is_named {
            String::new()
        } else {
            format!(", by the columns {x} and {y}")
        };
        Ok(Located { positions, crs, columns, account })
    }

    pub(super) fn lacks_coordinates(&self, records: &Records, remedy: &str) -> Error {
        let cause = format!(
            "no two columns are x and y, or lon and lat: they are {}",
            names::list(records.headings())
        );
        self.sheet.error(cause, remedy)
    }

    /// The two columns with these usual headings.
    pub(super) fn usual(records: &Records, usual: Headings) -> Option<[usize; 2]> {
        Some([find(usual[0], records.headings())?, find(usual[1], records.headings())?])
    }

    /// The numbers in two columns, which may have to be a longitude and a latitude.
    pub(super) fn pairs(
        &self,
        records: &Records,
        columns: [usize; 2],
        degrees: bool,
    ) -> Result<Vec<[f64; 2]>, Error> {
        let (first, second) = (self.numbers(records, columns[0])?, self.numbers(records, columns[1])?);
        for (numbers, column, most, what) in
            [(&first, columns[0], 360.0, "longitude"), (&second, columns[1], 90.0, "latitude")]
        {
            if let Some(record) = numbers.iter().position(|number| degrees && number.abs() > most) {
                let remedy =
                    "see whether the two are swapped; coordinates that are no degrees need x, y and --crs";
                return Err(self.placed(records.error_at(
                    record,
                    column,
                    format!("{} is no {what}", numbers[record]),
                    remedy,
                )));
            }
        }
        Ok(first.into_iter().zip(second).map(Into::into).collect())
    }

    /// A column that has a number in every row.
    pub(super) fn numbers(&self, records: &Records, column: usize) -> Result<Vec<f64>, Error> {
        let numbers = records.numbers(column).map_err(|error| self.placed(error))?;
        let blank = |record| {
            let cause = format!("there is no number under \"{}\"", records.heading(column));
            self.placed(records.error_at(record, column, cause, "fill it in, or take the point out"))
        };
        numbers.into_iter().enumerate().map(|(record, number)| number.ok_or_else(|| blank(record))).collect()
    }

    pub(super) fn groups(&self, heading: &str) -> Result<Groups, Error> {
        let records = self.sheet.records()?;
        let (column, mut numbers) = (records.distinct(records.column(heading)?), FxHashMap::default());
        let mut number = |text: &str| {
            let next = numbers.len() as u32;
            *numbers.entry(names::fold(text)).or_insert(next)
        };
        let of_text: Vec<u32> = column.texts.iter().map(|(text, _)| number(text)).collect();
        Ok(Groups {
            of_point: column.text_of_record.iter().map(|&text| of_text[text as usize]).collect(),
            numbers,
        })
    }

    pub(super) fn columns(&self, indices: &[u32]) -> Result<Vec<Column>, Error> {
        let records = self.sheet.records()?;
        let column = |column: usize| {
            let is_number = |text: &str| text.is_empty() || is_plain_number(text);
            let all_numbers = || (0..records.height()).all(|record| is_number(records.text(record, column)));
            Column {
                name: records.heading(column).to_owned(),
                cells: indices.iter().map(|&index| records.text(index as usize, column).to_owned()).collect(),
                is_literal: self.literal.as_ref().map_or_else(all_numbers, |literal| literal[column]),
            }
        };
        Ok((0..records.width()).filter(|column| !self.hidden.contains(column)).map(column).collect())
    }

    /// JSON has no cells: a fault is in the point of that number.
    fn placed(&self, error: Error) -> Error {
        match error.position {
            Some(Position::Cell { line, .. }) if self.literal.is_some() => Error {
                position: None,
                cause: format!("point {}: {}", line - 1, error.cause).into(),
                ..error
            },
            _ => error,
        }
    }
}

/// Whether the last text of a column also stands higher up.
fn is_usual(records: &Records, column: usize) -> bool {
    let last = records.height() - 1;
    (0..last).any(|record| records.text(record, column) == records.text(last, column))
}

/// Whether JSON can hold a text as a number and lose nothing: not so `007`, or an id of twenty digits.
fn is_plain_number(text: &str) -> bool {
    (text.len() < 16 || text.contains('.')) && serde_json::from_str::<f64>(text).is_ok()
}
