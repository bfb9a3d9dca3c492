//! The options that say how to read a map.

use super::Source;
use crate::Error;
use crate::geo::{Bounds, Crs};

/// How to read a map. The default suits a mask, a text grid, and points under the usual headings.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Reading the map")]
pub struct MapOptions {
    /// The free cells: values of a raster, as in 12,18-21 or '>=50', or characters of a text grid
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true)]
    pub free: Option<String>,
    /// Maximise the total of these values: a raster on the same grid, or a column of the points
    #[arg(long, value_name = "FILE|COLUMN")]
    pub values: Option<Source>,
    /// Let points conflict only if they agree in this column, as in thinning by species
    #[arg(long, value_name = "COLUMN")]
    pub by: Option<String>,
    /// The coordinate system of a map that does not name its own
    #[arg(long, value_name = "EPSG:N")]
    pub crs: Option<Crs>,
    /// The band of the raster, counted from 1
    #[arg(long, value_name = "N")]
    pub band: Option<usize>,
    /// The band of the --values raster
    #[arg(long, value_name = "N", requires = "values")]
    pub values_band: Option<usize>,
    /// The sheet of the workbook [default: the first]
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// The column of the points' x, if its heading is not a usual one
    #[arg(long, value_name = "COLUMN")]
    pub x: Option<String>,
    /// The column of their y
    #[arg(long, value_name = "COLUMN")]
    pub y: Option<String>,
    /// The column of their longitude
    #[arg(long, value_name = "COLUMN")]
    pub lon: Option<String>,
    /// The column of their latitude
    #[arg(long, value_name = "COLUMN")]
    pub lat: Option<String>,
    /// If the raster is a tile, the box around the whole map, so that all tiles measure distances alike.
    #[arg(skip)]
    pub whole: Option<Bounds>,
}

impl MapOptions {
    /// The system of a map whose file states this one. A code may stand in for one that is spelled out.
    pub(super) fn system(&self, name: &str, stated: Option<Crs>) -> Result<Option<Crs>, Error> {
        match (stated, &self.crs) {
            (Some(stated), Some(given)) if stated != *given && stated.has_code() => {
                let cause = format!("the map is in {stated}, but --crs says {given}");
                Err(Error::new(name, cause, "leave out --crs, which is for maps that name no system"))
            }
            (stated, given) => Ok(given.clone().or(stated)),
        }
    }
}
