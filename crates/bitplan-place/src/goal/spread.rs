//! So many units, with the closest two as far apart as can be.
//!
//! A spacing either has room for the units, which gives a layout, or is proved not to, which gives a
//! bound. Rounds of growing effort bisect between the two. A spacing that a round cannot decide
//! splits its range: below it layouts are sought, and above it proofs.

use bitplan_core::{Budget, Outcome, Status};

use crate::ground::Ground;
use crate::solver::{Map, Solver};
use crate::weights::Weights;
use crate::{Error, Frame, Layout, Problem, Sites, Spacing, Surface};

/// A spacing this much above a distance forbids it, despite the tolerance of spacings.
const JUST_ABOVE: f64 = 1.0 + 4.0 * Spacing::TOLERANCE;

/// No geodesic is longer, in metres.
const HALF_A_MERIDIAN: f64 = 20_004_000.0;

/// An undecided range is halved until it is this share of the gap.
const NARROWEST: f64 = 0.1;

pub(crate) fn solve(problem: &Problem, units: usize, budget: &Budget) -> Result<Layout, Error> {
    let mut spread = Spread { problem, weights: Weights::new(problem), units, budget, pace: u64::MAX };
    let mut best = match spread.decide(None)? {
        Verdict::Fits(sites, value) => {
            Layout { sites, outcome: Outcome { value, bound: diameter(problem).max(value) } }
        }
        Verdict::Room(room) => return Err(Error::NoRoom { units, room }),
        Verdict::Open => return Err(Error::Stopped),
    };
    spread.pace = 0;
    loop {
        // The least and the greatest spacing that this round has left undecided.
        let mut open = None::<[f64; 2]>;
        let mut tried_next = false;
        loop {
            let Outcome { value, bound } = best.outcome;
            budget.report(best.outcome);
            if value == bound || best.outcome.status() == Status::Optimal || budget.exhausted() {
                return Ok(best);
            }
            open = open
                .filter(|&[low, high]| value < high && low < bound)
                .map(|[low, high]| [low.max(value), high.min(bound)]);
            let [low, high] = open.unwrap_or([bound, value]);
            let spacing = if low - value > NARROWEST * (bound - value)
                && (tried_next || value == 0.0 || bound > 1.05 * value)
            {
                value.midpoint(low)
            } else if !std::mem::replace(&mut tried_next, true) {
                (value * JUST_ABOVE).max(f64::MIN_POSITIVE.sqrt())
            } else if bound - high > NARROWEST * (bound - value) {
                high.midpoint(bound)
            } else {
                break;
            };
            match spread.decide(Some(spacing))? {
                Verdict::Fits(sites, found) if found > value => {
                    best = Layout { sites, outcome: Outcome { value: found, bound: bound.max(found) } };
                    tried_next = false;
                }
                Verdict::Room(_) => {
                    best.outcome.bound = if spacing <= (value * JUST_ABOVE).max(f64::MIN_POSITIVE.sqrt()) {
                        value
                    } else {
                        spacing
                    }
                }
                Verdict::Fits(..) | Verdict::Open => {
                    open =
                        Some(open.map_or([spacing; 2], |[low, high]| [low.min(spacing), high.max(spacing)]))
                }
            }
        }
        spread.pace = spread.pace.saturating_mul(4).max(2_000);
    }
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
    /// Whether the units fit under the problem's own conflicts and this spacing.
    fn decide(&self, spacing: Option<f64>) -> Result<Verdict, Error> {
        let Self { problem, weights, units, budget, .. } = self;
        let spacings: Vec<_> = problem.spacings.iter().copied().chain(spacing.map(Spacing::circle)).collect();
        let Some(ground) = Ground::new(problem, &spacings, budget) else { return Ok(Verdict::Open) };
        let Some(mut open) = ground.open(&problem.fixed, budget) else { return Ok(Verdict::Open) };
        weights.keep_worthwhile(&ground, &mut open);
        let total = open.count_ones(..) as i64;
        let (mut solver, wanted) =
            (Solver::new(Map { ground: &ground, open, weight: &|_| 1 }, total, budget), *units as i64);
        while (solver.value + 1..=solver.bound).contains(&wanted)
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
        let (sites, value) = crate::solve::checked(problem, &ground, &solver.layout[..*units])?;
        Ok(Verdict::Fits(sites, value))
    }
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
        all.clone().fold(f64::MIN, f64::max) - all.fold(f64::MAX, f64::min)
    });
    width.hypot(height)
}
