//! What the sites are worth: a raster on the map's grid, or a column of its points.

use bitplan_core::Budget;
use fixedbitset::FixedBitSet;

use super::source::{Content, Role};
use super::{Map, MapOptions, Raster, Source};
use crate::Error;
use crate::geo::{Ground, Lattice, Space};
use crate::read::memory::afford;

/// A value for each free cell or point of the map.
pub(super) fn read(
    map: &Map,
    source: &Source,
    options: &MapOptions,
    budget: &Budget,
) -> Result<Vec<f64>, Error> {
    if let (Some(listing), Some(heading)) = (&map.listing, source.path()) {
        let records = listing.sheet.records()?;
        return listing.numbers(&records, records.column(&heading.to_string_lossy())?);
    }
    let fault = |cause: String, remedy| Error::new(&source.name(), cause, remedy);
    let Content::Raster(raster) = source.open(Role::Values, options, budget)? else {
        return Err(fault("this is no raster of numbers".to_owned(), "give a raster or a sheet of numbers"));
    };
    match &map.ground {
        Ground::Points(points) if raster.rows * raster.cols == points.len() => {
            of_free_cells(&raster, &(0..points.len()).collect(), budget)
        }
        Ground::Points(points) => {
            let cause = format!("there are {} values for {} points", raster.rows * raster.cols, points.len());
            Err(fault(cause, "give one for each point"))
        }
        Ground::Grid { lattice, free } => {
            // A grid with no coordinates of its own lies wherever the other one does.
            let placed = raster.lattice()?.filter(|_| map.space != Space::Cells);
            let theirs = placed.unwrap_or(Lattice { rows: raster.rows, cols: raster.cols, ..*lattice });
            if lattice.matches(&theirs) {
                return of_free_cells(&raster, free, budget);
            }
            let describe = |grid: &Lattice| {
                let Lattice { rows, cols, corner: [x, y], step: [width, height] } = grid;
                let place = placed.map(|_| format!(" of {width} by {height} from {x}, {y}"));
                format!("{rows} rows of {cols} cells{}", place.unwrap_or_default())
            };
            let cause =
                format!("the values have {}, but {} has {}", describe(&theirs), map.name, describe(lattice));
            Err(fault(cause, "give values on the map's own grid; gdalwarp can resample them"))
        }
    }
}

/// The samples of the free cells. Nodata is worth nothing.
pub(super) fn of_free_cells(raster: &Raster, free: &FixedBitSet, budget: &Budget) -> Result<Vec<f64>, Error> {
    let count = free.count_ones(..);
    afford(&raster.name, (count * size_of::<f64>()) as f64, budget)?;
    let (mut values, mut wanted, mut start) = (Vec::with_capacity(count), free.ones().peekable(), 0);
    raster.scan(|chunk| {
        while let Some(cell) = wanted.next_if(|&cell| cell < start + chunk.len()) {
            // This also turns NaN into 0.
            values.push(chunk[cell - start].max(0.0));
        }
        start += chunk.len();
    })?;
    match free.ones().zip(&values).find(|(_, value)| value.is_infinite()) {
        None => Ok(values),
        Some((cell, _)) => {
            let cause =
                format!("the value in row {}, column {} is infinite", cell / raster.cols, cell % raster.cols);
            Err(Error::new(&raster.name, cause, "make it nodata, or a finite number"))
        }
    }
}
