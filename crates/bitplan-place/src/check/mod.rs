//! The checker: [`verify`] passes a layout before anyone sees it, and [`audit`] lists the faults of
//! units that stand anywhere. It shares no code with the search.
//!
//! `conflict` says whether two units conflict. `near` finds the pairs worth asking about, so that
//! the work grows with the number of units and not with its square. `bands` cuts a large layout into
//! pieces, so that it is never held whole as [`Unit`]s.

mod bands;
mod conflict;
mod near;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use self::conflict::{Constraint, distance, same_group};
use bitplan_core::Budget;

use crate::{Goal, Problem, Sites, Surface, Unit};

/// An audit looks at its budget after this many conflicts. Nothing else in it takes long.
const CONFLICTS_PER_POLL: u64 = 1 << 16;

/// Why some sites are not a layout for a problem.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// This id repeats or breaks the ascending order.
    #[error("site {0} is repeated or out of order")]
    Unordered(u32),
    /// This id is blocked, off the map, or worth nothing.
    #[error("site {0} may not be used")]
    Unusable(u32),
    /// These two sites conflict.
    #[error("sites {0} and {1} conflict")]
    Conflict(u32, u32),
    /// This site conflicts with a fixed unit.
    #[error("site {0} conflicts with a fixed unit")]
    Blocked(u32),
    /// The goal does not allow this many units.
    #[error("the goal does not allow {0} units")]
    Count(usize),
}

/// Two units, by their indices, and how far apart they stand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    /// One of the units under audit.
    pub unit: usize,
    /// A later one, or a fixed one.
    pub other: usize,
    /// Whether `other` is an index into [`Problem::fixed`].
    pub fixed: bool,
    /// In the map's units on a plane, in metres on the ellipsoid.
    pub distance: f64,
}

/// What [`audit`] found.
#[derive(Clone, Debug, PartialEq)]
pub struct Audit {
    /// How many pairs conflict.
    pub conflicts: u64,
    /// As many of those pairs as were asked for, in the order of their indices.
    pub listed: Vec<Pair>,
    /// The closest two units of one group, of which one may be fixed.
    pub closest: Option<Pair>,
}

/// The true value of the layout on `sites`, which ascend: their number, their total value, or under
/// [`Goal::Spread`] the distance of the [closest](Audit::closest) pair, infinite if there is none.
///
/// ```
/// use bitplan_place::check::{Fault, verify};
/// use bitplan_place::{Points, Problem, Sites, Spacing, Surface};
///
/// let positions = vec![[0.0, 0.0], [1.0, 0.0], [3.0, 4.0]];
/// let mut problem = Problem::new(Sites::Points(Points { positions, surface: Surface::Plane, groups: None }));
/// problem.spacings.push(Spacing::circle(5.0));
/// assert_eq!(verify(&problem, &[0, 2]), Ok(2.0));
/// assert_eq!(verify(&problem, &[1, 2]), Err(Fault::Conflict(1, 2)));
/// ```
pub fn verify(problem: &Problem, sites: &[u32]) -> Result<f64, Fault> {
    verify_on(problem, sites, &Budget::default().with_threads(1))
}

/// The same, on the threads of a budget. Its end does not stop it.
pub(crate) fn verify_on(problem: &Problem, sites: &[u32], budget: &Budget) -> Result<f64, Fault> {
    let total = total_value(problem, sites)?;
    let units = |sites: &[u32]| sites.iter().map(|&id| problem.sites.unit(id)).collect::<Vec<_>>();
    let first_fault = |band: &[u32]| {
        let fault = |unit: usize, other: usize, fixed| match fixed {
            true => Fault::Blocked(band[unit]),
            false => Fault::Conflict(band[unit].min(band[other]), band[unit].max(band[other])),
        };
        each_conflict(problem, &units(band), |unit, other, fixed| {
            ControlFlow::Break(fault(unit, other, fixed))
        })
    };
    let in_order = bands::in_order(problem, sites);
    let faults = budget.map(bands::of(problem, &in_order), first_fault);
    faults.into_iter().find_map(ControlFlow::break_value).map_or(Ok(()), Err)?;
    match problem.goal {
        Goal::Most => Ok(total),
        Goal::AtMost(most) if sites.len() <= most => Ok(total),
        Goal::Spread(count) if sites.len() == count => {
            Ok(closest(problem, &units(sites)).map_or(f64::INFINITY, |pair| pair.distance))
        }
        Goal::AtMost(_) | Goal::Spread(_) => Err(Fault::Count(sites.len())),
    }
}

/// Counts the conflicts of `units` with each other and with the problem's fixed units, and lists up
/// to `most_listed` of them. The units need not stand on sites.
/// There is no audit if the budget ends among a great many conflicts.
///
/// ```
/// use bitplan_place::check::audit;
/// use bitplan_place::{Points, Problem, Sites, Spacing, Surface, Unit};
///
/// let nowhere = Points { positions: vec![], surface: Surface::Plane, groups: None };
/// let mut problem = Problem::new(Sites::Points(nowhere));
/// problem.spacings.push(Spacing::circle(5.0));
/// let units = [0.0, 3.0, 7.0].map(|x| Unit { position: [x, 0.0], cell: None, group: None });
/// let found = audit(&problem, &units, 10, &Default::default()).unwrap();
/// assert_eq!((found.conflicts, found.closest.unwrap().distance), (2, 3.0));
/// ```
pub fn audit(problem: &Problem, units: &[Unit], most_listed: usize, budget: &Budget) -> Option<Audit> {
    let (mut conflicts, mut listed) = (0, Vec::new());
    let counted = each_conflict(problem, units, |unit, other, fixed| {
        conflicts += 1;
        if listed.len() < most_listed {
            let partner = if fixed { &problem.fixed[other] } else { &units[other] };
            let distance = distance(problem.sites.surface(), &units[unit], partner);
            listed.push(Pair { unit, other, fixed, distance });
        }
        if conflicts % CONFLICTS_PER_POLL == 0 && budget.exhausted() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    counted.continue_value()?;
    listed.sort_unstable_by_key(|pair| (pair.unit, pair.fixed, pair.other));
    Some(Audit { conflicts, listed, closest: closest(problem, units) })
}

/// What the sites are worth together, if each is usable and they ascend.
fn total_value(problem: &Problem, sites: &[u32]) -> Result<f64, Fault> {
    let (mut total, mut next, mut rank) = (0.0, 0, 0);
    for &site in sites {
        let id = site as usize;
        if id < next {
            return Err(Fault::Unordered(site));
        }
        rank += match &problem.sites {
            Sites::Grid(grid) if grid.free.contains(id) && problem.values.is_none() => 0,
            Sites::Grid(grid) if grid.free.contains(id) => grid.free.count_ones(next..id),
            Sites::Points(points) if id < points.positions.len() => id - next,
            _ => return Err(Fault::Unusable(site)),
        };
        let value = problem.values.as_ref().map_or(1.0, |values| values[rank]);
        if value <= 0.0 {
            return Err(Fault::Unusable(site));
        }
        (total, next, rank) = (total + value, id + 1, rank + 1);
    }
    Ok(total)
}

/// Visits each pair in conflict once, as the first three fields of a [`Pair`].
fn each_conflict<B>(
    problem: &Problem,
    units: &[Unit],
    mut visit: impl FnMut(usize, usize, bool) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let surface = problem.sites.surface();
    let spacings = problem.spacings.iter().map(|&spacing| Constraint::Spacing(spacing, surface));
    let constraints: Vec<_> = problem.rules.iter().map(Constraint::Rule).chain(spacings).collect();
    for (at, constraint) in constraints.iter().enumerate() {
        for fixed in [None, Some(&problem.fixed[..])] {
            near::pairs(constraint, units, fixed, |unit, other| {
                let (a, b) = (&units[unit], &fixed.unwrap_or(units)[other]);
                let visited = || constraints[..at].iter().any(|earlier| earlier.forbids(a, b));
                if constraint.forbids(a, b) && !visited() {
                    visit(unit, other, fixed.is_some())?;
                }
                ControlFlow::Continue(())
            })?;
        }
    }
    ControlFlow::Continue(())
}

fn closest(problem: &Problem, units: &[Unit]) -> Option<Pair> {
    [None, Some(&problem.fixed[..])]
        .into_iter()
        .filter_map(|fixed| closest_with(problem.sites.surface(), units, fixed))
        .min_by(|a, b| a.distance.total_cmp(&b.distance))
}

/// Rabin's method: few pairs are closer than the best of as many random ones as there are units.
fn closest_with(surface: Surface, units: &[Unit], fixed: Option<&[Unit]>) -> Option<Pair> {
    let others = fixed.unwrap_or(units);
    if units.is_empty() || others.is_empty() {
        return None;
    }
    let improve = |best: &mut Option<Pair>, unit: usize, other: usize| {
        let (a, b) = (&units[unit], &others[other]);
        let least = best.map_or(f64::INFINITY, |pair| pair.distance);
        if (fixed.is_some() || unit < other) && same_group(a, b) && conflict::chord(surface, a, b) <= least {
            let distance = distance(surface, a, b);
            if distance < least {
                *best = Some(Pair { unit, other, fixed: fixed.is_some(), distance });
            }
        }
    };
    let (mut best, mut random) = (None, fastrand::Rng::with_seed(0));
    for _ in 0..units.len() + others.len() {
        improve(&mut best, random.usize(..units.len()), random.usize(..others.len()));
    }
    let reach = crate::Spacing::circle(best.map_or(f64::MAX, |pair| pair.distance));
    let _ = near::pairs(&Constraint::Spacing(reach, surface), units, fixed, |unit, other| {
        improve(&mut best, unit, other);
        match best {
            Some(Pair { distance: 0.0, .. }) => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    });
    best
}
