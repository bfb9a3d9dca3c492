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
use crate::map::{Crowding, MOST_BYTES, Map};
use crate::runs::{self, Run};
use crate::search::Search;

/// A tile of this size is quick to set up, and little of its value lies on its border.
const TILE_BYTES: u64 = 100 << 20;

/// A tile is at least this many times as large as what one unit rules out, even if that leaves room
/// for only a sample of its sites.
const LEAST_UNITS: usize = 30;

/// Each thread gets so many tiles before their units are fitted in.
const TILES_IN_A_BATCH: usize = 8;

/// Improves `layout` with `pace` work for each site. Returns a bound, if there was time for one.
pub(crate) fn round(
    map: &Map,
    layout: &mut Vec<u32>,
    pace: u64,
    rng: &mut Rng,
    budget: &Budget,
) -> Option<i64> {
    let mut taken = FixedBitSet::with_capacity(map.open.len());
    taken.extend(layout.iter().map(|&unit| unit as usize));
    let tile_budget = &budget.per_thread();
    let room = tile_budget.memory().min(MOST_BYTES / budget.threads() as u64);

    // An average tile should have the usual size, and on a grid one whose cells are all free should still fit.
    let crowding @ Crowding { sites, reach, .. } = map.crowding(&map.extent());
    let bytes = crowding.bytes();
    let size = (TILE_BYTES / bytes * map.open.len() as u64 / sites.max(1)).min(room / bytes * 2 / 3);
    let tiles = map.ground.tiles((size as usize).max(LEAST_UNITS * reach), rng.f64());
    let tiles: Vec<_> = tiles.into_iter().flat_map(|tile| fitted(map, tile, tile_budget)).collect();

    let (mut bound, mut bounded) = (0, vec![]);
    for batch in tiles.chunks(TILES_IN_A_BATCH * budget.threads()) {
        let jobs = batch.iter().map(|tile| (tile, rng.fork())).collect();
        let found =
            budget.map(jobs, |(tile, mut rng)| search_tile(map, tile, &taken, pace, &mut rng, tile_budget));
        for (tile, found) in batch.iter().zip(found) {
            let Some((units, tile_bound)) = found else { continue };
            fit_in(map, tile, units, &mut taken, budget);
            if let Some(tile_bound) = tile_bound {
                bound += tile_bound;
                bounded.push(tile);
            }
        }
    }
    layout.clear();
    layout.extend(taken.into_ones().map(|unit| unit as u32));
    if bounded.len() < tiles.len() {
        let mut unbounded = Map { open: map.open.clone(), ..*map };
        bounded.into_iter().flatten().for_each(|run| run.remove_from(&mut unbounded.open));
        // Without a bound on the other tiles, those that gave one would count for nothing.
        bound += unbounded.rough_bound(&budget.overtime())?;
    }
    Some(bound)
}

/// A tile as it is or, where it is too crowded to fit, in halves for as long as these have room for enough units.
fn fitted(map: &Map, mut tile: Vec<Run>, budget: &Budget) -> Vec<Vec<Run>> {
    let crowding = map.crowding(&tile);
    let numbers: usize = tile.iter().map(|run| run.sites().len()).sum();
    if crowding.room(budget).is_some() || numbers < 2 * LEAST_UNITS * crowding.reach.max(1) {
        return vec![tile];
    }
    let second = match &mut tile[..] {
        [run] => {
            let middle = run.start.midpoint(run.end);
            vec![Run { start: middle, end: std::mem::replace(&mut run.end, middle) }]
        }
        _ => tile.split_off(tile.len() / 2),
    };
    [tile, second].into_iter().flat_map(|half| fitted(map, half, budget)).collect()
}

/// A layout of a tile by itself, and a bound unless its sites had to be sampled to fit.
fn search_tile(
    map: &Map,
    tile: &[Run],
    taken: &FixedBitSet,
    pace: u64,
    rng: &mut Rng,
    budget: &Budget,
) -> Option<(Vec<u32>, Option<i64>)> {
    if budget.exhausted() {
        return None;
    }
    let crowding = map.crowding(tile);
    let (room, sampled) = (crowding.room(budget), (budget.memory() / 2).min(TILE_BYTES));
    let (fits, share) = (room.is_some(), sampled as f64 / (crowding.sites * crowding.bytes()) as f64);
    let budget = &room.unwrap_or_else(|| budget.holding(sampled));
    let sites =
        runs::among(tile, &map.open).filter(|&site| fits || taken[site as usize] || rng.f64() < share);
    let hint: Vec<_> = runs::among(tile, taken).collect();
    let mut search = Search::new(map.graph(sites.collect(), budget)?, &hint, budget)?;
    search.advance_at_once(pace, 0, map.ground, budget);
    Some((search.layout(), fits.then(|| search.bound())))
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
