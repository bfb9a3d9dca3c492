//! `--check`: finds the site that each unit of a given layout stands on, and has the checker audit it.

use bitplan_core::Budget;
use bitplan_formats::geo::{Bounds, Ground, Lattice, Space};
use bitplan_formats::read::map::{Map, Standing};
use bitplan_formats::write::layout::{Findings, UnitPair, Units, Verdict};
use bitplan_place::check::{self, Pair};
use bitplan_place::{Goal, Problem};
use fixedbitset::FixedBitSet;

use super::units;
use crate::Error;

/// All pairs in conflict are counted, and this many are named.
const MOST_PAIRS: usize = 100_000;

/// A unit stands on a point if it is within this share of the map's size, or this part of a degree.
/// It touches a cell if it is within this share of one.
const ROUNDING: f64 = 1e-6;

pub(super) fn audit(
    map: &Map,
    problem: &Problem,
    layout: &Standing,
    budget: &Budget,
) -> Result<(Verdict, Units), Error> {
    problem.validate().map_err(bitplan_place::Error::from)?;
    let sites: Vec<Option<usize>> = match &map.ground {
        Ground::Grid { lattice, free } => {
            layout.positions.iter().map(|&at| free_cell(lattice, free, at)).collect()
        }
        Ground::Points(points) => points_under(map, points, layout),
    };
    let mut standing = units::for_engine(map, &layout.positions, layout.groups.as_deref())?;
    for (unit, site) in standing.iter_mut().zip(&sites) {
        unit.group =
            unit.group.or(map.groups.as_ref().zip(*site).map(|(groups, point)| groups.of_point[point]));
    }
    let spot = |at: usize| {
        let cell = standing[at].cell;
        units::spot(layout.positions[at], cell, sites[at].filter(|_| cell.is_none()))
    };
    let free = if let Ground::Grid { free, .. } = &map.ground { Some(free) } else { None };
    let values = problem.values.as_ref().map(|values| units::worth(values, free, sites.iter().copied()));
    let total = values
        .as_ref()
        .map_or(sites.len() as f64, |values| values.iter().fold(0.0, |total, value| total + value));
    let units = Units::anywhere((0..sites.len()).map(spot).collect(), values, map.space.crs());

    let found = check::audit(problem, &standing, MOST_PAIRS, budget).ok_or_else(|| {
        Error::Infeasible("the layout has more pairs in conflict than there was time to count\nhelp: see that the spacing is in the map's unit, or raise --time-limit".to_owned())
    })?;
    let pair = |Pair { unit, other, fixed, distance }| UnitPair {
        unit,
        other,
        fixed,
        distance: distance / map.space.scale(),
    };
    let closest = found.closest.map(pair);
    let (value, allowed) = match problem.goal {
        Goal::Most => (total, None),
        Goal::AtMost(most) => (total, (units.len() > most).then_some(most)),
        Goal::Spread(count) => {
            (closest.map_or(0.0, |pair| pair.distance), (units.len() != count).then_some(count))
        }
    };
    let blocked = (0..sites.len()).filter(|&at| sites[at].is_none()).collect();
    let mut pairs: Vec<_> = found.listed.into_iter().map(pair).collect();
    pairs.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    let findings = Findings { value, conflicts: found.conflicts, pairs, blocked, closest, allowed };
    Ok((Verdict::Audited(findings), units))
}

/// The free cell that holds a position. A unit on the line between cells may have meant any of them.
fn free_cell(lattice: &Lattice, free: &FixedBitSet, position: [f64; 2]) -> Option<usize> {
    let [row, col] = lattice.locate(position);
    let nudged = [[0.0, 0.0], [-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]].map(|[down, right]| {
        [row + down * ROUNDING, col + right * ROUNDING].map(|count| count.floor() as i64)
    });
    nudged.into_iter().filter_map(|cell| lattice.id(cell)).find(|&id| free.contains(id))
}

/// The point that each unit stands on: the one that its file names, or else the nearest of its group.
fn points_under(map: &Map, points: &[[f64; 2]], layout: &Standing) -> Vec<Option<usize>> {
    let [width, height] = Bounds::around(points.iter().copied()).size();
    let size = if matches!(map.space, Space::Geographic(_)) { 1.0 } else { width.max(height) };
    let reach = (ROUNDING * size).max(f64::MIN_POSITIVE);
    let key = |position: [f64; 2]| position.map(|coordinate| (coordinate / reach).floor() as i64);
    let mut sorted: Vec<([i64; 2], usize)> = points.iter().map(|&point| key(point)).zip(0..).collect();
    sorted.sort_unstable();
    let under = |(unit, &[x, y]): (usize, &[f64; 2])| {
        let distance = |point: usize| (points[point][0] - x).hypot(points[point][1] - y);
        let groups = layout.groups.as_ref().zip(map.groups.as_ref());
        let fits = |&point: &usize| {
            distance(point) <= reach && groups.is_none_or(|(own, map)| own[unit] == map.of_point[point])
        };
        let [column, row] = key([x, y]);
        let near = (-1..=1).flat_map(|side| {
            let [first, last] = [-1, 1].map(|step| [column.saturating_add(side), row.saturating_add(step)]);
            let start = sorted.partition_point(|entry| entry.0 < first);
            sorted[start..].iter().take_while(move |entry| entry.0 <= last).map(|entry| entry.1)
        });
        let named = layout.indices.as_ref().map(|indices| indices[unit]).filter(fits);
        named.or_else(|| near.filter(fits).min_by(|&a, &b| distance(a).total_cmp(&distance(b))))
    };
    layout.positions.iter().enumerate().map(under).collect()
}
