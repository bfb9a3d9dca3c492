//! Units between the map's coordinates and the engine's.

use bitplan_formats::geo::Ground;
use bitplan_formats::read::map::Map;
use bitplan_formats::write::layout::Spot;
use bitplan_place::Unit;
use fixedbitset::{Block, FixedBitSet};

use crate::Error;

const BITS: usize = Block::BITS as usize;

/// A position on the engine's surface.
pub(super) fn measured(map: &Map, position: [f64; 2]) -> Result<[f64; 2], Error> {
    let off = || {
        map.error(
            format!("the position {position:?} is not on the Earth"),
            "see that the system is the right one",
        )
    };
    Ok(map.space.measured(position).ok_or_else(off)?)
}

/// Units that stand anywhere, as the engine and the checker take them.
pub(super) fn for_engine(
    map: &Map,
    positions: &[[f64; 2]],
    groups: Option<&[u32]>,
) -> Result<Vec<Unit>, Error> {
    let unit = |(at, &position): (usize, &[f64; 2])| {
        let cell =
            if let Ground::Grid { lattice, .. } = &map.ground { Some(lattice.cell(position)) } else { None };
        Ok(Unit { position: measured(map, position)?, cell, group: groups.map(|groups| groups[at]) })
    };
    positions.iter().enumerate().map(unit).collect()
}

/// What units are worth that stand on these sites, or on none. `values` has a number for each of the `free`
/// cells of a grid, or else for each point.
pub(super) fn worth(
    values: &[f64],
    free: Option<&FixedBitSet>,
    sites: impl Iterator<Item = Option<usize>>,
) -> Vec<f64> {
    let blocks = free.map_or(&[][..], FixedBitSet::as_slice).iter();
    let before: Vec<u32> =
        blocks.scan(0, |total, block| Some(std::mem::replace(total, *total + block.count_ones()))).collect();
    let place = |site: usize| {
        free.map_or(site, |free| before[site / BITS] as usize + free.count_ones(site / BITS * BITS..site))
    };
    sites.map(|site| site.map_or(0.0, |site| values[place(site)])).collect()
}

/// Where a unit stands, for the output.
pub(super) fn spot(position: [f64; 2], cell: Option<[i64; 2]>, point: Option<usize>) -> Spot {
    let cell = cell.map(|cell| cell.map(|count| count as i32));
    Spot { cell, index: point.map(|point| point as u32), position }
}
