//! Points as the rows of a sheet, and where each of them is.

use std::sync::Arc;

use bitplan_core::list;

use super::headings::{LONLAT, XY};
use super::{Column, Groups, MapOptions};
use crate::geo::Crs;
use crate::read::names;
use crate::read::sheet::{Records, Sheet};
use crate::{Error, Position};

/// The columns into which the geometry of GeoJSON is put.
pub(super) const GEOMETRY: [usize; 2] = [0, 1];

/// Rows that are points, from a sheet or from JSON.
#[derive(Clone, Debug)]
pub(super) struct Listing {
    pub(super) sheet: Arc<Sheet>,
    /// From JSON: for each column, whether its texts are JSON themselves and not strings.
    pub(super) literal: Option<Vec<bool>>,
    /// From GeoJSON: the system that it states, if any.
    pub(super) geometry: Option<Option<Crs>>,
    /// The columns of the sites' coordinates, which are not passed on.
    coordinates: Option<[usize; 2]>,
}

/// The points of a listing as sites.
pub(super) struct Located {
    pub(super) positions: Vec<[f64; 2]>,
    pub(super) crs: Option<Crs>,
    pub(super) groups: Option<Groups>,
    /// The headings of their coordinates, unless those are a geometry.
    pub(super) headings: Option<[String; 2]>,
}

impl Listing {
    pub(super) fn new(sheet: Arc<Sheet>) -> Self {
        Self { sheet, literal: None, geometry: None, coordinates: None }
    }

    /// Takes the points as the sites of a map.
    pub(super) fn locate(&mut self, options: &MapOptions) -> Result<Located, Error> {
        let records = self.sheet.records()?;
        let (columns, crs) = self.choose(&records, options)?;
        self.refuse_total(&records)?;
        let positions = self.pairs(&records, columns, crs.as_ref().is_some_and(Crs::is_geographic))?;
        let by = options.by.as_ref().map(|heading| records.column(heading)).transpose()?;
        let groups = by.map(|column| Groups::default().sort(&records, column));
        let is_geometry = self.geometry.is_some() && columns == GEOMETRY;
        let headings = (!is_geometry).then(|| columns.map(|column| records.heading(column).to_owned()));
        self.coordinates = Some(columns);
        Ok(Located { positions, crs, groups, headings })
    }

    /// The columns of the coordinates, and their system. Of two pairs, the one that the options point
    /// to wins, and else longitude and latitude, whose meaning is certain.
    fn choose(&self, records: &Records, options: &MapOptions) -> Result<([usize; 2], Option<Crs>), Error> {
        let MapOptions { x, y, lon, lat, crs, .. } = options;
        for heading in [x, y, lon, lat].into_iter().flatten() {
            records.column(heading)?;
        }
        let (names_xy, names_lonlat) = (x.is_some() || y.is_some(), lon.is_some() || lat.is_some());
        if let Some(stated) = self.geometry.as_ref().filter(|_| !names_xy && !names_lonlat) {
            return Ok((GEOMETRY, stated.clone().or_else(|| crs.clone()).or_else(|| Some(Crs::wgs84()))));
        }
        let degrees = crs.clone().map_or(Some(Crs::wgs84()), |crs| crs.is_geographic().then_some(crs));
        let xy = XY.columns(records, [x, y]).filter(|_| !names_lonlat);
        match (xy, LONLAT.columns(records, [lon, lat]).filter(|_| !names_xy)) {
            (Some(xy), lonlat) if lonlat.is_none() || degrees.is_none() => Ok((xy, crs.clone())),
            (_, Some(lonlat)) => Ok((lonlat, degrees.or_else(|| Some(Crs::wgs84())))),
            _ => Err(self.lacks_coordinates(records, "name them with --x and --y, or --lon and --lat")),
        }
    }

    /// A sum of coordinates would be a site far from all others, and so always be chosen.
    fn refuse_total(&self, records: &Records) -> Result<(), Error> {
        let last = records.height() - 1;
        let label = records.text(last, 0);
        if names::is_total(label) && (0..last).all(|record| records.text(record, 0) != label) {
            return Err(self.placed(records.error_at(
                last,
                0,
                "this is a total, not a point",
                "take it out",
            )));
        }
        Ok(())
    }

    pub(super) fn lacks_coordinates(&self, records: &Records, remedy: &str) -> Error {
        let headings = list(records.headings());
        self.sheet.error(format!("no two columns are x and y, or lon and lat: they are {headings}"), remedy)
    }

    /// The numbers in two columns, which may have to be a longitude and a latitude.
    pub(super) fn pairs(
        &self,
        records: &Records,
        columns: [usize; 2],
        degrees: bool,
    ) -> Result<Vec<[f64; 2]>, Error> {
        let axis = |column: usize, most: f64, what: &str| {
            let numbers = self.numbers(records, column)?;
            let Some(record) = numbers.iter().position(|number| degrees && number.abs() > most) else {
                return Ok(numbers);
            };
            let cause = format!("{} is no {what}", numbers[record]);
            let remedy = "see whether the two are swapped; coordinates in other units need x, y and --crs";
            Err(self.placed(records.error_at(record, column, cause, remedy)))
        };
        let (first, second) = (axis(columns[0], 360.0, "longitude")?, axis(columns[1], 90.0, "latitude")?);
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

    /// The other columns of the points with these indices.
    pub(super) fn columns(&self, indices: &[u32]) -> Result<Vec<Column>, Error> {
        let records = self.sheet.records()?;
        let others = (0..records.width()).filter(|at| self.coordinates.is_none_or(|pair| !pair.contains(at)));
        let is_literal = |column: usize| self.literal.as_ref().map(|literal| literal[column]);
        Ok(others.map(|column| Column::new(&records, column, indices, is_literal(column))).collect())
    }

    /// JSON has no cells: a fault is in the point of that number.
    fn placed(&self, mut error: Error) -> Error {
        if let (Some(Position::Cell { line, .. }), Some(_)) = (&error.position, &self.literal) {
            error.cause = format!("point {}: {}", line - 1, error.cause).into();
            error.position = None;
        }
        error
    }
}
