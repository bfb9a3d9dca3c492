//! Units between the map's coordinates and the engine's.

use bitplan_formats::geo::Ground;
use bitplan_formats::read::map::Map;
use bitplan_formats::write::layout::PlacedUnit;
use bitplan_place::Unit;
use fixedbitset::Block;

use crate::Error;

const BITS: usize = Block::BITS as usize;

/// Longitudes and latitudes that we work out are given to this part of a degree: a tenth of a millimetre.
const FINEST: f64 = 1e9;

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

/// Looks up what the sites of a map are worth.
pub(super) struct Worth<'a> {
    map: &'a Map,
    /// On a grid with values: for each block of cells, how many free ones come before it.
    before: Vec<u32>,
}

impl<'a> Worth<'a> {
    pub(super) fn new(map: &'a Map) -> Self {
        let blocks = match (&map.ground, &map.values) {
            (Ground::Grid { free, .. }, Some(_)) => free.as_slice(),
            _ => &[],
        };
        let before =
            blocks.iter().scan(0, |total, block| Some(std::mem::replace(total, *total + block.count_ones())));
        Self { map, before: before.collect() }
    }

    /// A unit for the output. `site` is the free cell or the point that it stands on, if any.
    pub(super) fn unit(&self, position: [f64; 2], cell: Option<[i64; 2]>, site: Option<usize>) -> PlacedUnit {
        let value = match (&self.map.values, &self.map.ground, site) {
            (None, ..) => 1.0,
            (_, _, None) => 0.0,
            (Some(values), Ground::Points(_), Some(point)) => values[point],
            (Some(values), Ground::Grid { free, .. }, Some(id)) => {
                values[self.before[id / BITS] as usize + free.count_ones(id / BITS * BITS..id)]
            }
        };
        let index = site.filter(|_| cell.is_none()).map(|point| point as u32);
        PlacedUnit { index, ..placed(self.map, position, cell, value) }
    }
}

/// A unit for the output that is on none of the map's points.
pub(super) fn placed(map: &Map, position: [f64; 2], cell: Option<[i64; 2]>, value: f64) -> PlacedUnit {
    let lonlat = map.space.crs().and_then(|crs| crs.lonlat(position));
    let tidy = |lonlat: [f64; 2]| lonlat.map(|degrees| (degrees * FINEST).round() / FINEST);
    PlacedUnit {
        cell: cell.map(|cell| cell.map(|count| count as i32)),
        index: None,
        position,
        lonlat: lonlat.map(|lonlat| if lonlat == position { lonlat } else { tidy(lonlat) }),
        value,
    }
}
