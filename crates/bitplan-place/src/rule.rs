//! When two sites conflict.

/// A conflict between cells of a grid, by their difference in rows and columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rule {
    /// In one row or column, at most this many cells apart.
    Cross(u32),
    /// At most this many cells apart both ways.
    King(u32),
    /// A knight's move apart.
    Knight,
    /// Apart by one of these (row, column) offsets, or by its opposite.
    Offsets(Vec<[i32; 2]>),
}

/// A conflict between sites of which one is inside the other's ellipse. A site on the edge, to
/// within [`Spacing::TOLERANCE`], is outside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spacing {
    /// The least distance along the bearing: in the map's units on a plane, metres on the ellipsoid.
    pub along: f64,
    /// The least distance across the bearing.
    pub across: f64,
    /// Degrees clockwise from north, which on a plane is the direction of growing y.
    pub bearing: f64,
}

impl Spacing {
    /// The share of a spacing by which a pair may fall short of it.
    pub const TOLERANCE: f64 = 1e-9;

    /// The same least distance in every direction.
    pub fn circle(distance: f64) -> Self {
        Self { along: distance, across: distance, bearing: 0.0 }
    }
}
