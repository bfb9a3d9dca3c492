//! A placement problem as a reader hands it over. Conflicts are described, never listed.

use fixedbitset::FixedBitSet;

use crate::{Rule, Spacing};

/// Sites, what makes two of them conflict, and what is wanted.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// Where units may stand.
    pub sites: Sites,
    /// What each site is worth, in the order of [`Sites::ids`]; 1 each if absent. All are finite,
    /// and a site worth 0 or less is never used.
    pub values: Option<Vec<f64>>,
    /// Conflicts by cells, on a grid only. Rules and spacings all add up.
    pub rules: Vec<Rule>,
    /// Conflicts by distance.
    pub spacings: Vec<Spacing>,
    /// Units that stand already. They block sites, are not counted, and may conflict with each other.
    pub fixed: Vec<Unit>,
    /// What to maximise.
    pub goal: Goal,
}

/// What to maximise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    /// The total value.
    #[default]
    Most,
    /// The total value of at most this many units.
    AtMost(usize),
    /// The distance between the closest two of exactly this many units.
    Spread(usize),
}

/// Where units may stand. A site's id is `row * cols + col` on a grid, and its index among points.
#[derive(Clone, Debug, PartialEq)]
pub enum Sites {
    /// The centres of the free cells of a grid.
    Grid(Grid),
    /// Loose points.
    Points(Points),
}

/// A grid of free and blocked cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub cols: usize,
    /// Bit `row * cols + col` is set where the cell is free.
    pub free: FixedBitSet,
    /// Where the cells lie.
    pub frame: Frame,
}

/// Where the centres of a grid's cells lie.
#[derive(Clone, Debug, PartialEq)]
pub enum Frame {
    /// Evenly on a plane. Either step may be negative, and their sizes may differ.
    Plane {
        /// The x and y of the centre of the first cell.
        origin: [f64; 2],
        /// What a column adds to x, and a row to y.
        step: [f64; 2],
    },
    /// On parallels and evenly spaced meridians of the ellipsoid, which they may encircle.
    Ellipsoid {
        /// The longitude of the first column, in degrees.
        longitude: f64,
        /// What a column adds to it.
        step: f64,
        /// The latitude of each row, rising or falling throughout.
        latitudes: Vec<f64>,
    },
}

/// Loose points, of which several may share a position.
#[derive(Clone, Debug, PartialEq)]
pub struct Points {
    /// The x and y, or longitude and latitude, of each point.
    pub positions: Vec<[f64; 2]>,
    /// What the positions lie on.
    pub surface: Surface,
    /// A group for each point. If present, only points of one group conflict.
    pub groups: Option<Vec<u32>>,
}

/// What distances are measured on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// Positions are x and y, and distances are in the same unit.
    Plane,
    /// Positions are longitude and latitude in degrees, and distances are geodesic metres on WGS 84.
    Ellipsoid,
}

/// A unit that stands anywhere, on a site or not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    /// Where it stands, on the surface of the sites. Spacings go by this.
    pub position: [f64; 2],
    /// The row and column of its cell, which may be off the grid. Rules go by this.
    pub cell: Option<[i64; 2]>,
    /// Its group. A unit with none conflicts with every group.
    pub group: Option<u32>,
}

impl Problem {
    /// The most units on these sites, with no conflicts yet.
    pub fn new(sites: Sites) -> Self {
        Self { sites, values: None, rules: vec![], spacings: vec![], fixed: vec![], goal: Goal::Most }
    }
}

impl Sites {
    /// The ids of all sites, ascending.
    pub fn ids(&self) -> Box<dyn Iterator<Item = u32> + '_> {
        match self {
            Sites::Grid(grid) => Box::new(grid.free.ones().map(|id| id as u32)),
            Sites::Points(points) => Box::new(0..points.positions.len() as u32),
        }
    }

    /// The number of sites.
    pub fn count(&self) -> usize {
        match self {
            Sites::Grid(grid) => grid.free.count_ones(..),
            Sites::Points(points) => points.positions.len(),
        }
    }

    /// What distances between the sites are measured on.
    pub fn surface(&self) -> Surface {
        match self {
            Sites::Grid(Grid { frame: Frame::Plane { .. }, .. }) => Surface::Plane,
            Sites::Grid(_) => Surface::Ellipsoid,
            Sites::Points(points) => points.surface,
        }
    }

    /// A unit on the site with this id.
    pub fn unit(&self, id: u32) -> Unit {
        let id = id as usize;
        match self {
            Sites::Grid(grid) => {
                let (row, col) = (id / grid.cols, id % grid.cols);
                let cell = Some([row as i64, col as i64]);
                Unit { position: grid.frame.centre(row, col), cell, group: None }
            }
            Sites::Points(points) => {
                let group = points.groups.as_ref().map(|groups| groups[id]);
                Unit { position: points.positions[id], cell: None, group }
            }
        }
    }
}

impl Frame {
    /// The frame of a plain grid: x is the column and y is minus the row, so north is up.
    pub const PLAIN: Self = Frame::Plane { origin: [0.0, 0.0], step: [1.0, -1.0] };

    /// The position of a cell's centre.
    pub fn centre(&self, row: usize, col: usize) -> [f64; 2] {
        match self {
            Frame::Plane { origin, step } => {
                [origin[0] + col as f64 * step[0], origin[1] + row as f64 * step[1]]
            }
            Frame::Ellipsoid { longitude, step, latitudes } => {
                [longitude + col as f64 * step, latitudes[row]]
            }
        }
    }
}
