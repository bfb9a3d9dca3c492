//! Units that stand already, from any tool's file, brought into the coordinates of a map.

use bitplan_core::Budget;

use super::headings::{CELL, LONLAT, XY};
use super::listing::{GEOMETRY, Listing};
use super::source::{Content, Role};
use super::{Map, MapOptions, Source};
use crate::Error;
use crate::geo::{Bounds, Crs, Ground, Space};

use crate::read::sheet::Records;

/// Converted coordinates that come within this many metres of a cell's centre meant that centre.
/// Seven decimals of a degree are no finer.
const ROUNDING: f64 = 0.01;

/// If a file's x and y come within this many metres of its longitude and latitude, they are in the
/// map's system. Libraries differ by a few metres in their shifts between datums.
const AGREEMENT: f64 = 10.0;

/// A map that starts this far from the origin is projected, and has no unit near the origin.
const FAR: f64 = 1e4;

/// The units of a `--fixed` or `--check` file.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// Where they stand, in the map's coordinates.
    pub positions: Vec<[f64; 2]>,
    /// Their groups, numbered as the map's are, if the file has the map's `--by` column.
    pub groups: Option<Vec<u32>>,
    /// The points of the map that the file says they stand on, if it does.
    pub indices: Option<Vec<usize>>,
}

impl Standing {
    /// Reads units by their longitude and latitude, x and y, row and column, or index.
    pub fn read(source: &Source, map: &Map, options: &MapOptions, budget: &Budget) -> Result<Self, Error> {
        let listing = match source.open(Role::Units, options, budget)? {
            Content::Positions(positions) => return Ok(Self { positions, ..Self::default() }),
            Content::Listing(listing) if listing.literal.is_some() && listing.sheet.height() == 1 => {
                return Ok(Self::default());
            }
            Content::Listing(listing) => listing,
            Content::Cells(..) | Content::Raster(_) => {
                let remedy = "give the units as points: CSV, a workbook, GeoJSON, or bitplan's JSON";
                return Err(Error::new(&source.name(), "this is a raster, not a list of units", remedy));
            }
        };
        let records = listing.sheet.records()?;
        let file = File { listing: &listing, records, map, options };
        let indices = file.indices();
        Ok(Self { positions: file.positions(indices.as_deref())?, groups: file.groups(), indices })
    }
}

struct File<'a> {
    listing: &'a Listing,
    records: Records<'a>,
    map: &'a Map,
    options: &'a MapOptions,
}

impl File<'_> {
    fn positions(&self, indices: Option<&[usize]>) -> Result<Vec<[f64; 2]>, Error> {
        let xy = XY.columns(&self.records, [&self.options.x, &self.options.y]);
        let lonlat = LONLAT.columns(&self.records, [&self.options.lon, &self.options.lat]);
        // Longitude and latitude beside a map that is in degrees itself are on the map's own datum.
        let degrees = self.map.space.crs().filter(|crs| crs.is_geographic() && xy.is_none()).cloned();
        let stated = match &self.listing.geometry {
            Some(crs) => Some((GEOMETRY, crs.clone().unwrap_or_else(Crs::wgs84))),
            None => lonlat.map(|columns| (columns, degrees.unwrap_or_else(Crs::wgs84))),
        };
        match (stated, self.map.space.crs(), xy) {
            (Some((columns, from)), Some(to), _) => {
                let converted = self.converted(columns, &from, to)?;
                let exact = xy.and_then(|xy| self.listing.pairs(&self.records, xy, false).ok());
                let agree =
                    |exact: &Vec<_>| exact.iter().zip(&converted).all(|(&a, &b)| within(AGREEMENT, to, a, b));
                Ok(exact.filter(agree).unwrap_or(converted))
            }
            (.., Some(xy)) => self.plain(xy),
            (Some(_), None, None) => {
                let cause = format!("these units are placed on the Earth, and {} is not", self.map.name);
                Err(self
                    .listing
                    .sheet
                    .error(cause, "name the map's system with --crs, or give the units' x and y"))
            }
            (None, _, None) => self.on_sites(indices),
        }
    }

    fn converted(&self, columns: [usize; 2], from: &Crs, to: &Crs) -> Result<Vec<[f64; 2]>, Error> {
        let bounds = self.map.ground.bounds();
        let convert = |(record, position): (usize, [f64; 2])| {
            let converted = from.convert(to, position).ok_or_else(|| {
                let cause = format!("unit {}, at {position:?}, is out of the reach of {to}", record + 1);
                self.listing.sheet.error(cause, "correct it, or take it out")
            })?;
            let converted = if to.is_geographic() { bounds.nearest_turn(converted) } else { converted };
            let Ground::Grid { lattice, .. } = &self.map.ground else { return Ok(converted) };
            let centre = lattice.centre(lattice.cell(converted));
            Ok(if within(ROUNDING, to, centre, converted) { centre } else { converted })
        };
        self.listing
            .pairs(&self.records, columns, from.is_geographic())?
            .into_iter()
            .enumerate()
            .map(convert)
            .collect()
    }

    /// x and y as they stand. Degrees among them would lie far from a projected map, and block nothing.
    fn plain(&self, columns: [usize; 2]) -> Result<Vec<[f64; 2]>, Error> {
        if let Space::Geographic(crs) = &self.map.space {
            return self.converted(columns, crs, crs);
        }
        let positions = self.listing.pairs(&self.records, columns, false)?;
        let far_off = self.map.ground.bounds().low.iter().any(|low| low.abs() > FAR);
        if far_off && Bounds::around(positions.iter().copied()).could_be_degrees() {
            let cause = format!("its x and y look like degrees, and lie far from {}", self.map.name);
            return Err(self
                .listing
                .sheet
                .error(cause, "head the columns lon and lat, or give the map's own x and y"));
        }
        Ok(positions)
    }

    fn on_sites(&self, indices: Option<&[usize]>) -> Result<Vec<[f64; 2]>, Error> {
        match (&self.map.ground, CELL.columns(&self.records, [&None; 2]), indices) {
            (Ground::Grid { lattice, .. }, Some(columns), _) => {
                let cells = self.listing.pairs(&self.records, columns, false)?;
                Ok(cells.into_iter().map(|cell| lattice.at(cell.map(|count| count + 0.5))).collect())
            }
            (Ground::Points(points), _, Some(indices)) => {
                Ok(indices.iter().map(|&index| points[index]).collect())
            }
            _ => {
                let remedy =
                    "head them so; row and col on a grid, or index among points, each from 0, will do too";
                Err(self.listing.lacks_coordinates(&self.records, remedy))
            }
        }
    }

    fn indices(&self) -> Option<Vec<usize>> {
        let Ground::Points(points) = &self.map.ground else { return None };
        let column = self.records.column("index").ok()?;
        let index =
            |record| self.records.text(record, column).parse().ok().filter(|&index| index < points.len());
        (0..self.records.height()).map(index).collect()
    }

    fn groups(&self) -> Option<Vec<u32>> {
        let column = self.records.column(self.options.by.as_ref()?).ok()?;
        Some(self.map.groups.as_ref()?.sort(&self.records, column).of_point)
    }
}

/// Whether two positions in a system are within about so many metres.
fn within(metres: f64, crs: &Crs, a: [f64; 2], b: [f64; 2]) -> bool {
    const METRES_PER_DEGREE: f64 = 111_000.0;
    let unit = if crs.is_geographic() { METRES_PER_DEGREE } else { crs.metres_per_unit() };
    (a[0] - b[0]).hypot(a[1] - b[1]) * unit <= metres
}
