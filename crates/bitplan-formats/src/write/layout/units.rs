//! The units of a layout. There may be tens of millions, so each is worked out only when it is wanted.

use std::ops::Deref;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::geo::{Crs, Lattice};

/// Longitudes and latitudes that we work out are given to this part of a degree: a tenth of a millimetre.
const FINEST: f64 = 1e9;

/// One unit of a layout.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlacedUnit {
    /// On a grid, the row and the column of its cell, from 0 in the file's order.
    pub cell: Option<[i32; 2]>,
    /// Among points, the index of its data row, from 0.
    pub index: Option<u32>,
    /// Its x and y, in the map's system.
    pub position: [f64; 2],
    /// Its longitude and latitude on WGS 84, where the map's system is known.
    pub lonlat: Option<[f64; 2]>,
    /// What it is worth.
    pub value: f64,
}

/// Where a unit stands: the first three fields of a [`PlacedUnit`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Spot {
    /// Its cell, on a grid.
    pub cell: Option<[i32; 2]>,
    /// Its data row, among points.
    pub index: Option<u32>,
    /// Its x and y.
    pub position: [f64; 2],
}

/// The units of a layout, which can be used as a slice of [`PlacedUnit`].
///
/// That slice is made on first use. [`len`](Self::len) and [`stream`](Self::stream) do without it, and
/// so suit millions of units better.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Units {
    spots: Spots,
    /// 1 each, if absent.
    values: Option<Vec<f64>>,
    crs: Option<Crs>,
    #[serde(skip)]
    slice: OnceLock<Vec<PlacedUnit>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Spots {
    Grid { lattice: Lattice, parts: usize, ids: Vec<u32> },
    Anywhere(Vec<Spot>),
}

impl Units {
    /// Units on the cells with these ids, of a lattice that is [`subdivided`](Lattice::subdivided) into `parts`.
    pub fn on_grid(
        lattice: Lattice,
        parts: usize,
        ids: Vec<u32>,
        values: Option<Vec<f64>>,
        crs: Option<&Crs>,
    ) -> Self {
        let spots = Spots::Grid { lattice: lattice.subdivided(parts), parts, ids };
        Self { spots, values, crs: crs.cloned(), slice: OnceLock::new() }
    }

    /// Units that stand anywhere. Without `values` each is worth 1.
    pub fn anywhere(spots: Vec<Spot>, values: Option<Vec<f64>>, crs: Option<&Crs>) -> Self {
        Self { spots: Spots::Anywhere(spots), values, crs: crs.cloned(), slice: OnceLock::new() }
    }

    /// The number of units.
    pub fn len(&self) -> usize {
        match &self.spots {
            Spots::Grid { ids, .. } => ids.len(),
            Spots::Anywhere(spots) => spots.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The units in order, each made as it is reached.
    pub fn stream(&self) -> impl ExactSizeIterator<Item = PlacedUnit> {
        (0..self.len()).map(|at| {
            let Spot { cell, index, position } = self.spot(at);
            let lonlat = self.crs.as_ref().and_then(|crs| crs.lonlat(position));
            let tidy = |lonlat: [f64; 2]| lonlat.map(|degrees| (degrees * FINEST).round() / FINEST);
            let lonlat = lonlat.map(|lonlat| if lonlat == position { lonlat } else { tidy(lonlat) });
            PlacedUnit {
                cell,
                index,
                position,
                lonlat,
                value: self.values.as_ref().map_or(1.0, |values| values[at]),
            }
        })
    }

    /// Where they stand, which is quicker to say.
    pub fn spots(&self) -> impl ExactSizeIterator<Item = Spot> + Clone {
        (0..self.len()).map(|at| self.spot(at))
    }

    /// Changes the index of each unit that is on a point.
    pub fn renumber(&mut self, new: impl Fn(u32) -> u32) {
        self.slice.take();
        if let Spots::Anywhere(spots) = &mut self.spots {
            spots.iter_mut().for_each(|spot| spot.index = spot.index.map(&new));
        }
    }

    pub(super) fn spot(&self, at: usize) -> Spot {
        match &self.spots {
            Spots::Grid { lattice, parts, ids } => {
                let part = lattice.cell_of(ids[at] as usize);
                let cell = Some(part.map(|count| count as i32 / *parts as i32));
                Spot { cell, index: None, position: lattice.centre(part) }
            }
            Spots::Anywhere(spots) => spots[at],
        }
    }
}

impl Deref for Units {
    type Target = [PlacedUnit];

    fn deref(&self) -> &[PlacedUnit] {
        self.slice.get_or_init(|| self.stream().collect())
    }
}

impl<'a> IntoIterator for &'a Units {
    type Item = &'a PlacedUnit;
    type IntoIter = std::slice::Iter<'a, PlacedUnit>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl PartialEq for Units {
    fn eq(&self, other: &Self) -> bool {
        self.stream().eq(other.stream())
    }
}
