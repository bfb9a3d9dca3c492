//! The places of a map on which units may stand.

use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};

use super::{Bounds, Lattice};

/// Where units may stand, in the map's own coordinates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ground {
    /// On the free cells of a grid.
    Grid {
        /// Where the cells lie.
        lattice: Lattice,
        /// A bit for each cell in reading order, set if it is free.
        #[serde(with = "blocks")]
        free: FixedBitSet,
    },
    /// On these points.
    Points(Vec<[f64; 2]>),
}

impl Ground {
    /// The box around the whole map.
    pub fn bounds(&self) -> Bounds {
        match self {
            Ground::Grid { lattice, .. } => lattice.bounds(),
            Ground::Points(positions) => Bounds::around(positions.iter().copied()),
        }
    }
}

/// A set as its length and its blocks. The form that the set's own crate writes cannot be read from JSON.
mod blocks {
    use fixedbitset::{Block, FixedBitSet};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub(super) fn serialize<S: Serializer>(set: &FixedBitSet, serializer: S) -> Result<S::Ok, S::Error> {
        (set.len(), set.as_slice()).serialize(serializer)
    }

    pub(super) fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<FixedBitSet, D::Error> {
        let (length, blocks) = <(usize, Vec<Block>)>::deserialize(deserializer)?;
        Ok(FixedBitSet::with_capacity_and_blocks(length, blocks))
    }
}
