//! A map whose graph is too large to hold is searched tile by tile, and nothing is kept of a tile but
//! its units.
//!
//! Each tile is searched as if it were alone, so the tiles' bounds add up to one for the map. Its new
//! units that clear those around it are then combined with its old ones, so the layout stays valid
//! and never gets worse. The next round has its borders elsewhere.

use std::time::Duration;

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

/// The time for a rough bound on the tiles that gave none. It is granted even after a stop, or those
/// that did give one would count for nothing.
const GRACE: Duration = Duration::from_millis(300);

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
    let room = budget.memory().min(MOST_BYTES) / budget.threads() as u64;
    let tile_budget = &budget.clone().with_threads(1).with_memory(room);

    // An average tile should have the usual size, and one whose cells are all free must still fit.
    let Crowding { sites, bytes, reach } = map.crowding(&map.extent());
    let size = (TILE_BYTES / bytes * map.open.len() as u64 / sites.max(1)).min(room / bytes * 2 / 3);
    let tiles = map.ground.tiles((size as usize).max(LEAST_UNITS * reach), rng.f64());

    let (mut bound, mut unbounded) = (0, Map { open: map.open.clone(), ..*map });
    for batch in tiles.chunks(TILES_IN_A_BATCH * budget.threads()) {
        let jobs = batch.iter().map(|tile| (tile, rng.fork())).collect();
        let found =
            budget.map(jobs, |(tile, mut rng)| search_tile(map, tile, &taken, pace, &mut rng, tile_budget));
        for (tile, found) in batch.iter().zip(found) {
            let Some((units, tile_bound)) = found else { continue };
            fit_in(map, tile, units, &mut taken, budget);
            if let Some(tile_bound) = tile_bound {
                bound += tile_bound;
                tile.iter().for_each(|run| unbounded.open.remove_range(run.indices()));
            }
        }
    }
    layout.clear();
    layout.extend(taken.ones().map(|unit| unit as u32));
    if !unbounded.open.is_clear() {
        bound += unbounded.rough_bound(&Budget::default().with_time(GRACE))?;
    }
    Some(bound)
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
    let Crowding { sites, bytes, .. } = map.crowding(tile);
    let fits = budget.affords(sites * bytes);
    let share = budget.memory().min(TILE_BYTES) as f64 / (sites * bytes) as f64;
    let sites =
        runs::among(tile, &map.open).filter(|&site| fits || taken[site as usize] || rng.f64() < share);
    let hint: Vec<_> = runs::among(tile, taken).collect();
    let mut search = Search::new(map.graph(sites.collect(), budget)?, &hint, budget)?;
    // A part learns in one round which methods suit it, so a single round would not use them.
    for pace in [pace / 4, pace / 2, pace] {
        search.advance(pace, 0, map.ground, budget);
    }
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
