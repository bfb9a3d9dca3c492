//! A layout with all that is needed to show it, and its writers, one a format.

mod drawing;
mod json;
mod picture;
mod shade;
mod summary;
mod table;
mod units;
mod view;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use bitplan_core::Outcome;
use serde::{Deserialize, Serialize};

pub use self::units::{PlacedUnit, Spot, Units};
use super::file;
use super::png::png;
use super::prose::printable;
use crate::Error;
use crate::geo::{Ground, Space};
use crate::read::map::Column;

/// Units on a map, solved for or audited. It displays as a summary for people.
///
/// Serde keeps its whole state, in a form that may change between releases;
/// [`LayoutFormat::Json`] is the form to keep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// How good the layout is.
    pub verdict: Verdict,
    /// Its units: in the order of the map if solved, and of their file if audited.
    pub units: Units,
    /// The other columns of the units' points.
    pub columns: Vec<Column>,
    /// The map, and what was asked.
    pub setting: Setting,
}

/// What is known of a layout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    /// It was solved for, and has passed the checker.
    Solved {
        /// The number of units, their total value, or the distance of the closest two.
        value: f64,
        /// No layout has a greater value.
        bound: f64,
    },
    /// It was given to be checked.
    Audited(Findings),
}

/// What the audit of a layout found. Units are named by their indices.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// The number of units, their total value, or the distance of the closest two.
    pub value: f64,
    /// How many pairs conflict.
    pub conflicts: u64,
    /// Those pairs, or the first 100,000 found, the closest first.
    pub pairs: Vec<UnitPair>,
    /// The units on blocked ground, off the map, or on none of its points.
    pub blocked: Vec<usize>,
    /// The closest two units, of which one may be fixed.
    pub closest: Option<UnitPair>,
    /// The number of units that was asked for, if the layout does not keep to it.
    pub allowed: Option<usize>,
}

/// Two units, and how far apart they are in the map's unit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnitPair {
    /// One unit.
    pub unit: usize,
    /// The other.
    pub other: usize,
    /// Whether the other is an index among the fixed units.
    pub fixed: bool,
    /// Their distance.
    pub distance: f64,
}

/// The map that a layout stands on, and what was asked of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    /// The map's name.
    pub name: String,
    /// How the map was read, in words.
    pub account: String,
    /// Where units may stand.
    pub ground: Ground,
    /// The map's system, and the unit of its lengths.
    pub space: Space,
    /// What `value` and `bound` are.
    pub objective: Objective,
    /// The rules, as they are typed.
    pub rules: Vec<String>,
    /// The spacings.
    pub spacings: Vec<Ellipse>,
    /// Each cell holds this many by this many sites.
    pub subdivide: usize,
    /// The x and y of the units that stood already.
    pub fixed: Vec<[f64; 2]>,
    /// What else was asked, as labelled lines for the summary.
    pub remarks: Vec<[String; 2]>,
    /// The files that were read, and are never written over.
    pub inputs: Vec<PathBuf>,
}

/// What a layout's value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    /// The number of units.
    Count,
    /// The total of their values.
    Total,
    /// The distance of the closest two.
    Spread,
}

/// A spacing, in the map's unit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ellipse {
    /// The least distance along the bearing.
    pub along: f64,
    /// The least distance across it.
    pub across: f64,
    /// Degrees clockwise from north.
    pub bearing: f64,
}

/// A kind of file that a layout can be written as. It parses from its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayoutFormat {
    /// A row for each unit.
    Csv,
    /// Points in WGS 84.
    GeoJson,
    /// The result for programs, which `--check` and `--fixed` read back.
    Json,
    /// The summary, with the whole grid or every point.
    Text,
    /// A picture.
    Svg,
    /// The same picture, in pixels.
    Png,
}

impl Placement {
    /// The value and the bound, unless the layout was only audited.
    pub fn outcome(&self) -> Option<Outcome> {
        if let Verdict::Solved { value, bound } = self.verdict {
            Some(Outcome { value, bound })
        } else {
            None
        }
    }

    /// What the audit found, if there was one.
    pub fn findings(&self) -> Option<&Findings> {
        if let Verdict::Audited(findings) = &self.verdict { Some(findings) } else { None }
    }

    /// The layout as the content of a file. All formats but PNG are UTF-8.
    pub fn render(&self, format: LayoutFormat) -> Result<Vec<u8>, Error> {
        format.check(&self.setting.name, &self.setting.space)?;
        Ok(file::in_memory(|out| self.write(format, out)))
    }

    /// Writes a file of the kind that its extension names, whole or not at all, and never over an input.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let format = LayoutFormat::of(path.as_ref())?;
        format.check(&self.setting.name, &self.setting.space)?;
        file::save(path.as_ref(), &self.setting.inputs, |out| self.write(format, out))
    }

    /// Writes [`LayoutFormat::Json`] piece by piece, without holding it whole.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write(LayoutFormat::Json, out)
    }

    fn write(&self, format: LayoutFormat, out: &mut dyn Write) -> io::Result<()> {
        file::buffered(out, |out| match format {
            LayoutFormat::Csv => table::csv(self, out),
            LayoutFormat::GeoJson => json::geojson(self, out),
            LayoutFormat::Json => json::saved(self, out),
            LayoutFormat::Text => write!(out, "{}", summary::in_full(self)),
            LayoutFormat::Svg => out.write_all(picture::svg(self).as_bytes()),
            LayoutFormat::Png => out.write_all(&png(&picture::svg(self))),
        })
    }
}

impl Findings {
    /// Whether the layout has no fault.
    pub fn is_sound(&self) -> bool {
        self.conflicts == 0 && self.blocked.is_empty() && self.allowed.is_none()
    }
}

impl LayoutFormat {
    /// The format that a path's extension names.
    pub fn of(path: &Path) -> Result<Self, Error> {
        file::format_of(path)
    }

    /// Whether a layout of the map `name`, in this space, can be written so.
    pub fn check(self, name: &str, space: &Space) -> Result<(), Error> {
        if self == LayoutFormat::GeoJson && space.crs().is_none() {
            let cause = "GeoJSON needs longitude and latitude, and the map's system is not known";
            return Err(Error::new(name, cause, "name the system with --crs, or write a .csv file"));
        }
        Ok(())
    }
}

impl FromStr for LayoutFormat {
    type Err = Error;

    fn from_str(extension: &str) -> Result<Self, Error> {
        Ok(match extension.to_lowercase().as_str() {
            "csv" => Self::Csv,
            "geojson" => Self::GeoJson,
            "json" => Self::Json,
            "txt" => Self::Text,
            "svg" => Self::Svg,
            "png" => Self::Png,
            _ => {
                let remedy = "use .csv, .geojson, .json, .txt, .svg or .png";
                return Err(Error::new(extension, "a layout cannot be written as this kind of file", remedy));
            }
        })
    }
}
