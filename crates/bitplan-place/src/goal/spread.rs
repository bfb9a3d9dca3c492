//! So many units, with the closest two as far apart as can be.
//!
//! A spacing either has room for the units, which gives a layout, or is proved not to, which gives a
//! bound. Rounds of growing effort bisect between the two. A spacing that a round cannot decide
//! splits its range: below it layouts are sought, and above it proofs.

use bitplan_core::{Budget, Outcome, Status};

use crate::ground::Ground;
use crate::map::Map;
use crate::solve::checked;
use crate::solver::{Solver, USUAL_PACE};
use crate::weights::Weights;
use crate::{Error, Frame, Layout, Points, Problem, Sites, Spacing, Surface};

/// No geodesic is longer, in metres.
const HALF_A_MERIDIAN: f64 = 20_004_000.0;

/// A round halves a range until it is this share of the gap.
const NARROWEST: f64 = 0.1;

/// From this gap down it is worth asking whether the layout in hand is the best.
const SMALL_GAP: f64 = 0.05;

pub(crate) fn solve(problem: &Problem, units: usize, budget: &Budget) -> Result<Layout, Error> {
    let mut spread = Spread { problem, weights: Weights::new(problem), units, budget, pace: u64::MAX };
    let diameter = diameter(problem);
    // Units that are all of different groups have no closest pair, so nothing is better.
    if let Sites::Points(Points { groups: Some(_), .. }) = problem.sites {
        match spread.decide(Some(2.0 * diameter + 1.0))? {
            Verdict::Fits(sites, value) => {
                return Ok(Layout { sites, outcome: Outcome { value, bound: value } });
            }
            Verdict::Room(_) => {}
            Verdict::Open => return Err(Error::Stopped),
        }
    }
    let mut best = match spread.decide(None)? {
        Verdict::Fits(sites, value) => {
            Layout { sites, outcome: Outcome { value, bound: diameter.max(value) } }
        }
        Verdict::Room(room) => return Err(Error::NoRoom { units, room }),
        Verdict::Open => return Err(Error::Stopped),
    };
    spread.pace = 0;
    while !spread.is_done(&best) {
        spread.bisect(&mut best)?;
        spread.pace = spread.pace.saturating_mul(4).max(USUAL_PACE);
    }
    Ok(best)
}

struct Spread<'a> {
    problem: &'a Problem,
    weights: Weights<'a>,
    units: usize,
    budget: &'a Budget,
    /// The solver's rounds go on up to this pace.
    pace: u64,
}

enum Verdict {
    /// A checked layout, and the distance of its closest pair.
    Fits(Vec<u32>, f64),
    /// There is room for only so many units.
    Room(usize),
    Open,
}

impl Spread<'_> {
    fn is_done(&self, best: &Layout) -> bool {
        self.budget.report(best.outcome);
        best.outcome.status() == Status::Optimal || self.budget.exhausted()
    }

    /// Narrows the gap as far as the pace allows.
    fn bisect(&self, best: &mut Layout) -> Result<(), Error> {
        let mut undecided: Vec<f64> = vec![];
        while !self.is_done(best) {
            let Outcome { value, bound } = best.outcome;
            undecided.retain(|&spacing| value < spacing && spacing < bound);
            let low = undecided.iter().copied().fold(bound, f64::min);
            let high = undecided.iter().copied().fold(value, f64::max);
            let is_wide = |range: f64| range > NARROWEST * (bound - value);
            let next = just_above(value);
            let asks_next =
                next < low && (value == 0.0 || best.outcome.gap() < SMALL_GAP || !is_wide(low - value));
            let spacing = match () {
                () if asks_next => next,
                () if is_wide(low - value) => value.midpoint(low),
                () if is_wide(bound - high) => high.midpoint(bound),
                () => break,
            };
            match self.decide(Some(spacing))? {
                Verdict::Fits(sites, found) if found > value => {
                    *best = Layout { sites, outcome: Outcome { value: found, bound: bound.max(found) } };
                }
                Verdict::Room(_) => best.outcome.bound = if spacing <= next { value } else { spacing },
                Verdict::Fits(..) | Verdict::Open => undecided.push(spacing),
            }
        }
        Ok(())
    }

    /// Whether the units fit under the problem's own conflicts and this spacing.
    fn decide(&self, spacing: Option<f64>) -> Result<Verdict, Error> {
        let Self { problem, weights, units, budget, .. } = self;
        let spacings: Vec<_> = problem.spacings.iter().copied().chain(spacing.map(Spacing::circle)).collect();
        let Some(ground) = Ground::new(problem, &spacings, budget) else { return Ok(Verdict::Open) };
        let Some(mut open) = ground.open(&problem.fixed, budget) else { return Ok(Verdict::Open) };
        weights.keep_worthwhile(&ground, &mut open);
        let mut solver =
            Solver::new(Map { ground: &ground, open, weight: &|_| 1 }, problem.sites.count() as i64, budget);
        let wanted = i64::try_from(*units).unwrap_or(i64::MAX);
        while solver.value < wanted
            && wanted <= solver.bound
            && solver.pace <= self.pace
            && !budget.exhausted()
        {
            solver.advance(wanted - 1);
        }
        if solver.value < wanted {
            return Ok(if solver.bound < wanted {
                Verdict::Room(solver.bound as usize)
            } else {
                Verdict::Open
            });
        }
        let (sites, value) = checked(problem, &ground, &solver.layout[..*units])?;
        Ok(Verdict::Fits(sites, value))
    }
}

/// The least spacing that forbids this distance, despite the tolerance of spacings.
fn just_above(distance: f64) -> f64 {
    (distance * (1.0 + 4.0 * Spacing::TOLERANCE)).max(f64::MIN_POSITIVE.sqrt().sqrt())
}

/// A distance that no pair of sites or fixed units exceeds.
fn diameter(problem: &Problem) -> f64 {
    let corners = match &problem.sites {
        Sites::Grid(grid) if matches!(grid.frame, Frame::Plane { .. }) => {
            &[grid.frame.centre(0, 0), grid.frame.centre(grid.rows, grid.cols)][..]
        }
        Sites::Points(points) if points.surface == Surface::Plane => &points.positions,
        _ => return HALF_A_MERIDIAN,
    };
    let [width, height] = [0, 1].map(|axis| {
        let all = corners
            .iter()
            .chain(problem.fixed.iter().map(|unit| &unit.position))
            .map(|position| position[axis]);
        (all.clone().fold(f64::MIN, f64::max) - all.fold(f64::MAX, f64::min)).max(0.0)
    });
    width.hypot(height)
}
