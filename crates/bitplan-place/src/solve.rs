//! The engine's entry points: from a problem, by way of its goal, to a checked layout.

use bitplan_core::Budget;

use crate::goal::{Best, most, quota, spread};
use crate::ground::Ground;
use crate::map::Map;
use crate::weights::Weights;
use crate::{Error, Goal, Layout, Problem, check};

/// The best layout that the budget allows, checked, with a proven bound.
///
/// ```
/// use bitplan_core::{Budget, Status};
/// use bitplan_place::{Points, Problem, Sites, Spacing, Surface, solve};
///
/// let positions = vec![[0.0, 0.0], [2.0, 0.0], [4.0, 0.0]];
/// let mut problem = Problem::new(Sites::Points(Points { positions, surface: Surface::Plane, groups: None }));
/// problem.spacings.push(Spacing::circle(3.0));
/// let layout = solve(&problem, &Budget::default())?;
/// assert_eq!((layout.sites, layout.outcome.status()), (vec![0, 2], Status::Optimal));
/// # Ok::<(), bitplan_place::Error>(())
/// ```
///
/// # Errors
/// See [`Error`]. Only [`Goal::Spread`] can have no room.
pub fn solve(problem: &Problem, budget: &Budget) -> Result<Layout, Error> {
    problem.validate()?;
    let budget = &budget.holding(Ground::bytes(problem));
    budget.require(0)?;
    let most_units = match problem.goal {
        Goal::Most => usize::MAX,
        Goal::AtMost(units) => units,
        Goal::Spread(units) => return spread::solve(problem, units, budget),
    };
    let ground = &Ground::new(problem, &problem.spacings, budget).ok_or(Error::Stopped)?;
    let mut open = ground.open(&problem.fixed, budget).ok_or(Error::Stopped)?;
    let weights = &Weights::new(problem);
    weights.keep_worthwhile(ground, &mut open);
    let map = Map { ground, open, weight: &|site| weights.of(ground, site), heaviest: weights.heaviest };
    let Best { layout, value, bound } = if most_units >= map.open.count_ones(..) {
        most::solve(map, weights, weights.total, budget)
    } else if weights.are_equal() {
        most::solve(map, weights, most_units as i64, budget)
    } else {
        quota::solve(&map, weights, most_units, budget)
    };
    let (sites, true_value) = checked(problem, ground, layout, budget)?;
    Ok(Layout { sites, outcome: weights.confirmed(true_value, value, bound) })
}

/// Solves many problems at once, on all of the budget's threads. The results are in order.
///
/// ```
/// use bitplan_core::Budget;
/// use bitplan_place::{Frame, Grid, Problem, Rule, Sites, solve_all};
///
/// let plain = |cols| {
///     let grid = Grid { rows: 1, cols, free: (0..cols).collect(), frame: Frame::PLAIN };
///     Problem { rules: vec![Rule::Cross(2)], ..Problem::new(Sites::Grid(grid)) }
/// };
/// let layouts = solve_all(&[plain(3), plain(7)], &Budget::default());
/// assert_eq!(layouts.iter().flatten().map(|layout| layout.sites.len()).collect::<Vec<_>>(), [1, 3]);
/// ```
pub fn solve_all(problems: &[Problem], budget: &Budget) -> Vec<Result<Layout, Error>> {
    let budget = &budget.quiet();
    budget.map(problems.iter().collect(), |problem| solve(problem, budget))
}

/// The problem's ids for a layout on the ground, and the value that the checker finds for them.
pub(crate) fn checked(
    problem: &Problem,
    ground: &Ground,
    mut sites: Vec<u32>,
    budget: &Budget,
) -> Result<(Vec<u32>, f64), Error> {
    sites.iter_mut().for_each(|site| *site = ground.id(*site));
    sites.sort_unstable();
    let value =
        check::verify_on(problem, &sites, budget).map_err(|fault| Error::FailedCheck(fault.to_string()))?;
    Ok((sites, value))
}
