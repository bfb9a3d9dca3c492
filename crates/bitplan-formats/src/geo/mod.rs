//! Where a map lies on the Earth, and how distances on it are measured.

mod crs;
mod ground;
mod lattice;
mod space;

pub use crs::{Crs, CrsError};
pub use ground::Ground;
pub use lattice::Lattice;
pub use space::{Bounds, Space};
