//! The headings under which coordinates are usually found.

use crate::read::sheet::Records;

/// The usual headings of a pair of columns, as [`bare`] leaves them, the likeliest first.
#[derive(Clone, Copy)]
pub(super) struct Headings([&'static str; 2]);

pub(super) const XY: Headings = Headings([
    "x easting east pointx xcoord coordx xcoordinate utmx xm",
    "y northing north pointy ycoord coordy ycoordinate utmy ym",
]);
pub(super) const LONLAT: Headings = Headings([
    "lon longitude decimallongitude long lng londd longdd longitudedd",
    "lat latitude decimallatitude latdd latitudedd",
]);
pub(super) const CELL: Headings = Headings(["row", "col column"]);

impl Headings {
    /// The two columns. Each is the one that the user named, if the records have that, or a usual one.
    pub(super) fn columns(self, records: &Records, named: [&Option<String>; 2]) -> Option<[usize; 2]> {
        let column = |axis: usize| {
            let named = named[axis].as_ref().and_then(|heading| records.column(heading).ok());
            named.or_else(|| self.find(axis, records.headings()))
        };
        Some([column(0)?, column(1)?])
    }

    fn find<'a>(self, axis: usize, row: impl Iterator<Item = &'a str>) -> Option<usize> {
        let headings: Vec<String> = row.map(bare).collect();
        self.0[axis].split(' ').find_map(|usual| headings.iter().position(|heading| heading == usual))
    }
}

/// Whether a row holds the usual headings of both coordinates.
pub(super) fn name_coordinates<'a>(row: impl Iterator<Item = &'a str> + Clone) -> bool {
    [XY, LONLAT].iter().any(|pair| (0..2).all(|axis| pair.find(axis, row.clone()).is_some()))
}

/// A heading in lower case, without punctuation and without a unit in brackets.
pub(super) fn bare(heading: &str) -> String {
    let name = heading.split(['(', '[']).next().unwrap_or_default();
    name.chars().filter(|sign| sign.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
