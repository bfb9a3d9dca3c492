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

/// The error of a distance, as a share of the coordinates that it is worked out from.
const NOISE: f64 = 32.0 * f64::EPSILON;

/// A spacing that only keeps units off one spot, and whose square is still a number.
const LEAST_SPACING: f64 = 1e-100;

/// A round halves a range until it is this share of the gap.
const NARROWEST: f64 = 0.1;

/// From this gap down it is worth asking whether the layout in hand is the best.
const SMALL_GAP: f64 = 0.05;

pub(crate) fn solve(problem: &Problem, units: usize, budget: &Budget) -> Result<Layout, Error> {
    let (diameter, largest) = extent(problem);
    let noise = (NOISE * largest).max(LEAST_SPACING);
    let mut spread = Spread { problem, weights: Weights::new(problem), units, budget, noise, pace: u64::MAX };
    // Units that are all of different groups have no closest pair, so nothing is better.
    if let Sites::Points(Points { groups: Some(_), .. }) = problem.sites {
        match spread.decide(Some(2.0 * diameter + 1.0))? {
            Verdict::Fits(sites, value) => {
                return Ok(Layout { sites, outcome: Outcome { value, bound: value } });
            }
            Verdict::Room(_) => {}
            Verdict::Open(_) => return Err(Error::Stopped),
        }
    }
    let mut best = match spread.decide(None)? {
        Verdict::Fits(sites, value) => {
            Layout { sites, outcome: Outcome { value, bound: diameter.max(value) } }
        }
        Verdict::Room(room) => return Err(Error::NoRoom { units, room }),
        Verdict::Open(_) => return Err(Error::Stopped),
    };
    spread.pace = 0;
    while !spread.is_done(&best) {
        let next = spread.bisect(&mut best)?;
        spread.pace = spread.pace.saturating_mul(4).max(next.unwrap_or(USUAL_PACE));
    }
    Ok(best)
}

struct Spread<'a> {
    problem: &'a Problem,
    weights: Weights<'a>,
    units: usize,
    budget: &'a Budget,
    /// Distances that differ by less than this cannot be told apart.
    noise: f64,
    /// The solver's rounds go on up to this pace.
    pace: u64,
}

enum Verdict {
    /// A checked layout, and the distance of its closest pair.
    Fits(Vec<u32>, f64),
    /// There is room for only so many units.
    Room(usize),
    /// Undecided, with the pace that the next round would have.
    Open(u64),
}

impl Spread<'_> {
    fn is_done(&self, best: &Layout) -> bool {
        self.budget.report(best.outcome);
        best.outcome.status() == Status::Optimal || self.budget.exhausted()
    }

    /// Narrows the gap as far as the pace allows. Returns the least pace at which more could be done.
    fn bisect(&self, best: &mut Layout) -> Result<Option<u64>, Error> {
        let (mut undecided, mut paces): (Vec<f64>, Vec<u64>) = (vec![], vec![]);
        while !self.is_done(best) {
            let Outcome { value, bound } = best.outcome;
            undecided.retain(|&spacing| value < spacing);
            let low = undecided.iter().copied().fold(bound, f64::min);
            let high = undecided.iter().copied().filter(|&spacing| spacing < bound).fold(value, f64::max);
            let is_wide = |range: f64| range > NARROWEST * (bound - value);
            // The least spacing that surely forbids the closest pair in hand.
            let next = value * (1.0 + 2.0 * Spacing::TOLERANCE) + self.noise;
            let asks_next = undecided.iter().all(|&spacing| next < spacing)
                && (value == 0.0 || best.outcome.gap() < SMALL_GAP || !is_wide(low - value));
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
                Verdict::Fits(..) => undecided.push(spacing),
                Verdict::Open(pace) => {
                    undecided.push(spacing);
                    paces.push(pace);
                }
            }
        }
        Ok(paces.into_iter().min())
    }

    /// Whether the units fit under the problem's own conflicts and this spacing.
    fn decide(&self, spacing: Option<f64>) -> Result<Verdict, Error> {
        let Self { problem, weights, units, budget, .. } = self;
        let spacings: Vec<_> = problem.spacings.iter().copied().chain(spacing.map(Spacing::circle)).collect();
        let Some(ground) = Ground::new(problem, &spacings, budget) else {
            return Ok(Verdict::Open(self.pace));
        };
        let Some(mut open) = ground.open(&problem.fixed, budget) else { return Ok(Verdict::Open(self.pace)) };
        weights.keep_worthwhile(&ground, &mut open);
        let map = Map { ground: &ground, open, weight: &|_| 1, heaviest: 1 };
        let mut solver = Solver::new(map, problem.sites.count() as i64, budget);
        let wanted = i64::try_from(*units).unwrap_or(i64::MAX);
        while solver.value < wanted
            && wanted <= solver.bound
            && solver.pace <= self.pace
            && !solver.is_spent()
        {
            solver.advance(wanted - 1);
        }
        if solver.value < wanted {
            return Ok(if solver.bound < wanted {
                Verdict::Room(solver.bound as usize)
            } else {
                Verdict::Open(solver.pace)
            });
        }
        let (sites, value) = checked(problem, &ground, solver.layout[..*units].to_vec(), budget)?;
        Ok(Verdict::Fits(sites, value))
    }
}

/// A distance that no pair of sites or fixed units exceeds, and the size of the largest coordinate.
fn extent(problem: &Problem) -> (f64, f64) {
    let corners = match &problem.sites {
        Sites::Grid(grid) if matches!(grid.frame, Frame::Plane { .. }) => {
            &[grid.frame.centre(0, 0), grid.frame.centre(grid.rows, grid.cols)][..]
        }
        Sites::Points(points) if points.surface == Surface::Plane => &points.positions,
        _ => return (HALF_A_MERIDIAN, HALF_A_MERIDIAN),
    };
    let all = corners.iter().chain(problem.fixed.iter().map(|unit| &unit.position));
    let [width, height] = [0, 1].map(|axis| {
        let along = all.clone().map(|position| position[axis]);
        (along.clone().fold(f64::MIN, f64::max) - along.fold(f64::MAX, f64::min)).max(0.0)
    });
    (width.hypot(height), all.flatten().fold(0.0, |largest, at| at.abs().max(largest)))
}
