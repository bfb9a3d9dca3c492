//! Maps: from a grid, a raster or a list of points to the [`Ground`] on which units may stand.
//!
//! `source` tells the formats apart and hands each to its reader. What comes back is one of three
//! things, and from there on a file and an array in memory go the same way.

mod ascii;
mod columns;
mod free;
mod geokeys;
mod geotiff;
mod headings;
mod json;
mod listing;
mod options;
mod picture;
mod raster;
mod sheet_grid;
mod source;
mod standing;
mod text_grid;
mod values;

use bitplan_core::Budget;
use fixedbitset::FixedBitSet;

pub use self::columns::{Column, Groups};
pub(crate) use self::json::FORMAT;
pub use self::options::MapOptions;
pub use self::raster::{Raster, Sample};
pub use self::source::Source;
pub use self::standing::Standing;

use self::listing::Listing;
use self::source::{Content, Role};
use crate::Error;
use crate::geo::{Crs, Ground, Lattice, Space};
use crate::read::memory::afford;
use crate::write::prose::counted;

/// The most points in a list.
pub const MOST_POINTS: usize = 5_000_000;

/// A map, read.
///
/// ```
/// use bitplan_core::Budget;
/// use bitplan_formats::Input;
/// use bitplan_formats::read::map::{Map, MapOptions};
///
/// let hall = Input::new("hall.csv", b"Seat;X;Y\nA1;0;0\nA2;0,5;0\n".to_vec());
/// let map = Map::read(&hall.into(), &MapOptions::default(), &Budget::default())?;
/// assert_eq!(map.account, "2 points, by the columns X and Y");
/// # Ok::<(), bitplan_formats::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Map {
    /// What messages call it.
    pub name: String,
    /// How it was read, in words.
    pub account: String,
    /// Where units may stand, in the map's own coordinates.
    pub ground: Ground,
    /// What those coordinates mean.
    pub space: Space,
    /// What each free cell, in reading order, or each point is worth.
    pub values: Option<Vec<f64>>,
    /// The points' groups.
    pub groups: Option<Groups>,
    listing: Option<Listing>,
}

impl Map {
    /// Reads a map and its values. What would not fit into the budget's memory is refused.
    pub fn read(source: &Source, options: &MapOptions, budget: &Budget) -> Result<Self, Error> {
        let name = source.name();
        let mut map = match source.open(Role::Map, options, budget)? {
            Content::Cells(lattice, free) => {
                Self::grid(name, [lattice.rows, lattice.cols], None, free, options)?
            }
            Content::Raster(raster) => Self::raster(source, &raster, options, budget)?,
            Content::Listing(mut listing) => {
                let found = listing.locate(options)?;
                let mut map = Self::points(name, found.positions, found.crs, options)?;
                map.account.extend(found.headings.map(|[x, y]| format!(", by the columns {x} and {y}")));
                Self { groups: found.groups, listing: Some(listing), ..map }
            }
            Content::Positions(positions) => Self::points(name, positions, None, options)?,
        };
        if options.by.is_some() && map.groups.is_none() {
            return Err(map.error("--by names a column of points, and this map has none", "leave out --by"));
        }
        if map.values.is_none() {
            map.values = options
                .values
                .as_ref()
                .map(|values| values::read(&map, values, options, budget))
                .transpose()?;
        }
        Ok(map)
    }

    /// The other columns of the points with these indices, to be passed on.
    pub fn columns(&self, indices: &[u32]) -> Result<Vec<Column>, Error> {
        self.listing.as_ref().map_or(Ok(vec![]), |listing| listing.columns(indices))
    }

    /// About the memory that it holds.
    pub fn bytes(&self) -> u64 {
        let ground = match &self.ground {
            Ground::Grid { free, .. } => size_of_val(free.as_slice()),
            Ground::Points(points) => size_of_val(&**points),
        };
        let values = self.values.as_deref().map_or(0, size_of_val);
        let groups = self.groups.as_ref().map_or(0, |groups| size_of_val(&*groups.of_point));
        (ground + values + groups + self.listing.as_ref().map_or(0, |listing| listing.sheet.bytes())) as u64
    }

    /// A fault in the map.
    pub fn error(&self, cause: impl std::fmt::Display, remedy: impl std::fmt::Display) -> Error {
        Error::new(&self.name, cause, remedy)
    }

    fn raster(
        source: &Source,
        raster: &Raster,
        options: &MapOptions,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let size = [raster.rows, raster.cols];
        let place = raster.lattice()?.map(|lattice| (lattice, raster.crs.clone()));
        afford(&raster.name, (raster.rows * raster.cols / 8) as f64, budget)?;
        let is_own_values =
            options.values_band.is_none() && options.values.as_ref().is_some_and(|values| values.is(source));
        let free = match &options.free {
            Some(classes) => free::named(raster, classes)?,
            None if is_own_values => free::with_data(raster)?,
            None => free::marked(raster)?,
        };
        let values = is_own_values.then(|| values::of_free_cells(raster, &free, budget)).transpose()?;
        let none_free = options.free.is_some() && free.is_clear();
        let mut map = Self::grid(source.name(), size, place, free, options)?;
        if none_free {
            map.account += &format!(" (it holds {})", free::contents(raster)?);
        }
        Ok(Self { values, ..map })
    }

    fn grid(
        name: String,
        [rows, cols]: [usize; 2],
        place: Option<(Lattice, Option<Crs>)>,
        free: FixedBitSet,
        options: &MapOptions,
    ) -> Result<Self, Error> {
        let (lattice, space) = match place {
            Some((lattice, crs)) => {
                (lattice, Space::new(options.system(&name, crs)?, options.whole.unwrap_or(lattice.bounds())))
            }
            None if options.crs.is_none() => (Lattice::plain(rows, cols), Space::Cells),
            None => {
                let remedy = "leave out --crs, or give a GeoTIFF or an ESRI ASCII grid";
                return Err(Error::new(&name, "the grid has no coordinates for --crs to apply to", remedy));
            }
        };
        let mut account = format!("{} of {}", counted(rows, "row"), counted(cols, "cell"));
        if space != Space::Cells {
            let [width, height] = lattice.step.map(|step| bitplan_core::Figure(step.abs()));
            account += &format!(", each {width} by {height}");
        }
        account += &format!(", {} free", free.count_ones(..));
        let ground = Ground::Grid { lattice, free };
        Ok(Self { name, account, ground, space, values: None, groups: None, listing: None })
    }

    fn points(
        name: String,
        positions: Vec<[f64; 2]>,
        crs: Option<Crs>,
        options: &MapOptions,
    ) -> Result<Self, Error> {
        if positions.len() > MOST_POINTS {
            let cause = format!("{} points are past the limit of {MOST_POINTS}", positions.len());
            return Err(Error::new(&name, cause, "split them by region or by group"));
        }
        if options.free.is_some() {
            return Err(Error::new(&name, "--free picks cells, and these are points", "leave out --free"));
        }
        let (account, ground) = (counted(positions.len(), "point"), Ground::Points(positions));
        let space = Space::new(options.system(&name, crs)?, ground.bounds());
        Ok(Self { name, account, ground, space, values: None, groups: None, listing: None })
    }
}

/// The index of the band that the user chose, counting from 1, or of the only one.
fn choose_band(name: &str, chosen: Option<usize>, bands: usize) -> Result<usize, Error> {
    match chosen.or((bands == 1).then_some(1)) {
        Some(band) if (1..=bands).contains(&band) => Ok(band - 1),
        _ => {
            let remedy = format!("choose from 1 to {bands} with --band, or for values with --values-band");
            Err(Error::new(
                name,
                format!("the raster has {bands} band{}", if bands == 1 { "" } else { "s" }),
                remedy,
            ))
        }
    }
}
