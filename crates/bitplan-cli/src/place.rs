//! `bitplan place`.

use std::path::PathBuf;

use bitplan::{Error, Limits, PlaceJob, PlaceOptions};
use clap::Args;

use crate::job::{self, Format, Output};
use crate::terminal;

#[derive(Args)]
#[command(about = ABOUT, after_help = EXAMPLES)]
pub struct Place {
    /// A text grid; a raster (GeoTIFF, ESRI ASCII, PNG, a sheet of numbers); or points (CSV, a workbook,
    /// GeoJSON). Use - for standard input
    #[arg(value_name = "MAP")]
    source: PathBuf,
    #[command(flatten)]
    options: PlaceOptions,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    limits: Limits,
}

pub const ABOUT: &str = "Place the most units on a map, with no two too close";

const EXAMPLES: &str = "\
Examples:
  The most guns on a text grid, none within two cells of another in a row or column:
    bitplan place field.txt --rule cross:2
  Turbines on two classes of land, 900 m apart along the wind and 450 m across it, for QGIS:
    bitplan place land.tif --free 2,3 --spacing 900x450 --bearing 240 -o turbines.geojson
  The best 20 sites, beside the units that stand already:
    bitplan place yield.tif --values yield.tif --spacing 600 --units 20 --fixed standing.csv
  Records thinned to 10 km within each species:
    bitplan place records.csv --spacing 10000 --by species -o thinned.csv
  Twelve seats as far apart as can be, as a picture:
    bitplan place hall.csv --units 12 --spread -o seats.svg
  Another tool's layout, audited:
    bitplan place land.tif --free 2,3 --spacing 600 --check theirs.csv

-o writes .csv, .geojson, .json, .txt, .svg and .png.";

impl Place {
    pub fn run(self) -> Result<(), Error> {
        let placement = job::supervise(&self.limits, |budget| {
            let job = PlaceJob::read(&self.source.into(), &self.options, budget)?;
            self.output.outputs.iter().try_for_each(|path| job.check_output(path))?;
            job.run(budget)
        })?;
        // A failure to write one output does not lose the others.
        let printed = match self.output.format {
            Format::Text => terminal::print(&placement),
            Format::Json => terminal::stream(|out| placement.write_json(out)),
        };
        let saved = self.output.outputs.iter().map(|path| Ok(placement.save(path)?));
        saved.fold(printed, Result::and)?;
        match placement.findings() {
            Some(findings) if !findings.is_sound() => {
                Err(Error::Infeasible("the layout has faults".to_owned()))
            }
            _ => Ok(()),
        }
    }
}
