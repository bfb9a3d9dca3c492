//! Bands across the map that overlap, so that any two units in conflict are in one of them together.

use std::borrow::Cow;

use super::conflict::LEAST_RADIUS;
use crate::{Problem, Rule, Sites, Surface};

/// A band has at least so many units of its own, which then stay in the processor's cache.
const LEAST_UNITS: usize = if cfg!(test) { 2 } else { 1 << 12 };

/// The overlap is checked twice, so it is at most one part in so many of a band.
const OVERLAP_SHARE: usize = if cfg!(test) { 1 } else { 4 };

/// The sites in the order of their y, one way or the other. On a grid, ascending ones are.
pub(super) fn in_order<'a>(problem: &Problem, sites: &'a [u32]) -> Cow<'a, [u32]> {
    let mut sites = Cow::from(sites);
    if let Sites::Points(points) = &problem.sites {
        let y = |site: &u32| points.positions[*site as usize][1];
        sites.to_mut().sort_unstable_by(|a, b| y(a).total_cmp(&y(b)));
    }
    sites
}

/// The bands of sites that are [`in_order`].
pub(super) fn of<'a>(problem: &Problem, mut sites: &'a [u32]) -> Vec<&'a [u32]> {
    let rows = problem.rules.iter().map(rows_reached).max();
    let longest =
        problem.spacings.iter().map(|spacing| spacing.along.max(spacing.across)).fold(0.0, f64::max);
    let height = match problem.sites.surface() {
        Surface::Plane => longest,
        Surface::Ellipsoid => (longest / LEAST_RADIUS).to_degrees(),
    };
    let may_conflict = |a: u32, b: u32| {
        let (a, b) = (problem.sites.unit(a), problem.sites.unit(b));
        let rows_apart = a.cell.zip(b.cell).map(|(a, b)| a[0].abs_diff(b[0]));
        rows_apart.zip(rows).is_some_and(|(apart, rows)| apart <= rows)
            || (a.position[1] - b.position[1]).abs() <= height
    };
    // Each band meets all fixed units, so it has no fewer of its own.
    let (mut bands, mut own) = (vec![], LEAST_UNITS.max(problem.fixed.len()));
    while own < sites.len() {
        let overlap = sites[own..].partition_point(|&site| may_conflict(sites[own - 1], site));
        if OVERLAP_SHARE * overlap > own {
            own *= 2;
        } else {
            bands.push(&sites[..own + overlap]);
            sites = &sites[own..];
        }
    }
    bands.push(sites);
    bands
}

fn rows_reached(rule: &Rule) -> u64 {
    match rule {
        Rule::Cross(reach) | Rule::King(reach) => (*reach).into(),
        Rule::Knight => 2,
        Rule::Offsets(offsets) => {
            offsets.iter().map(|offset| offset[0].unsigned_abs()).max().unwrap_or(0).into()
        }
    }
}
