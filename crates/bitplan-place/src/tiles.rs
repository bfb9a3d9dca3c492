//! A map whose graph is too large to hold is searched tile by tile, and nothing is kept of a tile but
//! its units.
//!
//! Each tile is searched as if it were alone, so the tiles' bounds add up to one for the map. Its new
//! units that clear those around it are then combined with its old ones, so the layout stays valid
//! and never gets worse. The next round has its borders elsewhere.

use bitplan_core::Budget;
use fastrand::Rng;
use fixedbitset::FixedBitSet;

use crate::cut::combine;
use crate::graph::Conflicts;
use crate::runs::{self, Run};
use crate::search::Search;
use crate::solver::Map;

/// Tiles of this many runs take little time to set up, and little of their value lies on borders.
const TILE_RUNS: u64 = 8_000_000;

/// A tile is at least this many times as large as what one unit rules out, even if that leaves room
/// for only a sample of its sites.
const LEAST_UNITS: usize = 40;

/// Improves `layout` with `pace` work for each site. Returns a bound if every tile gave one.
pub(crate) fn round(
    map: &Map,
    layout: &mut Vec<u32>,
    pace: u64,
    rng: &mut Rng,
    budget: &Budget,
) -> Option<i64> {
    let mut taken = FixedBitSet::with_capacity(map.open.len());
    taken.extend(layout.iter().map(|&unit| unit as usize));
    let threads = budget.threads();
    let room = (budget.memory() / threads as u64).min(crate::solver::RUN_BYTES * TILE_RUNS);
    let crowding = map.crowding(&[Run { start: 0, end: map.open.len() as u32 }]);
    let size = (room as f64 / crowding.bytes as f64 * map.open.len() as f64 / 2.0) as usize;
    let tiles = map.ground.tiles(size.max(LEAST_UNITS * crowding.reach), rng.f64());
    let mut bound = Some(0);
    for batch in tiles.chunks(4 * threads) {
        let jobs = batch.iter().map(|tile| (tile, rng.fork())).collect();
        let found =
            budget.map(jobs, |(tile, mut rng)| search_tile(map, tile, &taken, room, pace, &mut rng, budget));
        for (tile, found) in batch.iter().zip(found) {
            bound = bound.zip(found.as_ref().and_then(|found| found.1)).map(|(sum, bound)| sum + bound);
            if let Some((units, _)) = found {
                fit_in(map, tile, units, &mut taken, budget);
            }
        }
    }
    *layout = taken.ones().map(|unit| unit as u32).collect();
    bound
}

/// A layout of a tile by itself, and a bound unless its sites had to be sampled to fit in `room`.
fn search_tile(
    map: &Map,
    tile: &[Run],
    taken: &FixedBitSet,
    room: u64,
    pace: u64,
    rng: &mut Rng,
    budget: &Budget,
) -> Option<(Vec<u32>, Option<i64>)> {
    if budget.exhausted() {
        return None;
    }
    let share = room as f64 / map.crowding(tile).bytes as f64;
    let sites = runs::among(tile, &map.open)
        .filter(|&site| share >= 1.0 || taken[site as usize] || rng.f64() < share);
    let hint: Vec<_> = runs::among(tile, taken).collect();
    let budget = &budget.clone().with_threads(1).with_memory(room);
    let mut search = Search::new(map.graph(sites.collect(), budget)?, &hint, budget)?;
    search.advance(pace, 0, map.ground, budget);
    Some((search.layout(), (share >= 1.0).then(|| search.bound())))
}

fn fit_in(map: &Map, tile: &[Run], mut units: Vec<u32>, taken: &mut FixedBitSet, budget: &Budget) {
    let old: Vec<_> = runs::among(tile, taken).collect();
    old.iter().for_each(|&unit| taken.remove(unit as usize));
    units.retain(|&unit| {
        let mut clear = true;
        map.ground.around(unit, |run| clear &= run.first_among(taken).is_none());
        clear
    });
    taken.extend(combine(map.ground, map.weight, &old, &units, budget).into_iter().map(|unit| unit as usize));
}
