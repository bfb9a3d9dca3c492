//! The engine's entry points.

use bitplan_core::{Budget, Outcome};
use geographiclib_rs::{Geodesic, InverseGeodesic};
use rustc_hash::FxHashMap;

use crate::{Error, Goal, Layout, Problem, Rule, Spacing, Surface, Unit};

const MOST_STATES: usize = 20_000;

/// The best layout that the budget allows, checked, with a proven bound.
///
/// # Errors
/// See [`Error`]. Only [`Goal::Spread`] can have no room, or be stopped with nothing.
pub fn solve(problem: &Problem, budget: &Budget) -> Result<Layout, Error> {
    problem.validate()?;
    let surface = problem.sites.surface();
    let value = |index: usize| problem.values.as_ref().map_or(1.0, |values| values[index]);
    let mut sites: Vec<_> =
        problem.sites.ids().enumerate().map(|(i, id)| (id, problem.sites.unit(id), value(i))).collect();
    sites.retain(|site| site.2 > 0.0 && !problem.fixed.iter().any(|unit| conflict(problem, unit, &site.1)));
    if let Goal::Spread(units) = problem.goal {
        let mut chosen: Vec<(u32, Unit)> = vec![];
        let mut value = f64::INFINITY;
        for _ in 0..units {
            let clearance = |unit: &Unit| {
                chosen.iter().map(|other| course(surface, &other.1, unit).0).fold(f64::MAX, f64::min)
            };
            let farthest =
                (0..sites.len()).max_by(|&a, &b| clearance(&sites[a].1).total_cmp(&clearance(&sites[b].1)));
            let site = sites.swap_remove(farthest.ok_or(Error::NoRoom { units, room: chosen.len() })?);
            value = value.min(clearance(&site.1));
            chosen.push((site.0, site.1));
        }
        let mut sites: Vec<_> = chosen.iter().map(|site| site.0).collect();
        sites.sort();
        return Ok(Layout { sites, outcome: Outcome { value, bound: 2.0 * value } });
    }
    let most = if let Goal::AtMost(units) = problem.goal { units } else { usize::MAX };
    let mut states = vec![((vec![], 0), (0.0, vec![]))];
    let mut exact = true;
    for (i, site) in sites.iter().enumerate() {
        let ahead: Vec<_> =
            (i + 1..sites.len()).filter(|&j| conflict(problem, &site.1, &sites[j].1)).collect();
        let mut next = FxHashMap::<(Vec<usize>, usize), (f64, Vec<u32>)>::default();
        let mut keep = |state, best: (f64, Vec<u32>)| {
            if next.get(&state).is_none_or(|kept| kept.0 < best.0) {
                next.insert(state, best);
            }
        };
        for ((mut out, count), (value, chosen)) in states {
            if out.first() == Some(&i) {
                out.remove(0);
            } else if count < most {
                let mut more = [&out[..], &ahead].concat();
                more.sort();
                more.dedup();
                keep(
                    (more, count + usize::from(most < usize::MAX)),
                    (value + site.2, [&chosen[..], &[site.0]].concat()),
                );
            }
            keep((out, count), (value, chosen));
        }
        states = next.into_iter().collect();
        let width = if budget.exhausted() { 1 } else { MOST_STATES };
        if states.len() > width {
            states.sort_by(|a, b| b.1.0.total_cmp(&a.1.0));
            states.truncate(width);
            exact = false;
        }
    }
    let (value, chosen) =
        states.into_iter().map(|state| state.1).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    let bound = if exact { value } else { sites.iter().map(|site| site.2).sum() };
    Ok(Layout { sites: chosen, outcome: Outcome { value, bound } })
}

/// Solves many problems at once, on all of the budget's threads. The results are in order.
pub fn solve_all(problems: &[Problem], budget: &Budget) -> Vec<Result<Layout, Error>> {
    budget.map(problems.iter().collect(), |problem| solve(problem, &budget.quiet()))
}

fn course(surface: Surface, a: &Unit, b: &Unit) -> (f64, [f64; 2]) {
    let ([ax, ay], [bx, by]) = (a.position, b.position);
    if surface == Surface::Plane {
        return ((bx - ax).hypot(by - ay), [(bx - ax).atan2(by - ay).to_degrees(); 2]);
    }
    let (distance, start, end, _): (f64, f64, f64, f64) = Geodesic::wgs84().inverse(ay, ax, by, bx);
    (distance, [start, end])
}

fn conflict(problem: &Problem, a: &Unit, b: &Unit) -> bool {
    let by_rule = a.cell.zip(b.cell).is_some_and(|(a, b)| {
        let (rows, cols) = (b[0] - a[0], b[1] - a[1]);
        let reach = rows.abs().max(cols.abs());
        problem.rules.iter().any(|rule| {
            reach == 0
                || match rule {
                    Rule::Cross(k) => rows * cols == 0 && reach <= i64::from(*k),
                    Rule::King(k) => reach <= i64::from(*k),
                    Rule::Knight => (rows * cols).abs() == 2,
                    Rule::Offsets(all) => {
                        all.iter().any(|o| [[rows, cols], [-rows, -cols]].contains(&o.map(i64::from)))
                    }
                }
        })
    });
    let by_spacing = |spacing: &Spacing| {
        let (distance, bearings) = course(problem.sites.surface(), a, b);
        bearings.iter().any(|bearing| {
            let (sin, cos) = (bearing - spacing.bearing).to_radians().sin_cos();
            distance * (cos / spacing.along).hypot(sin / spacing.across) < 1.0 - Spacing::TOLERANCE
        })
    };
    a.group.zip(b.group).is_none_or(|(a, b)| a == b) && (by_rule || problem.spacings.iter().any(by_spacing))
}
