//! Random problems, and their answers by brute force.

use std::ops::Range;

use bitplan_core::Budget;
use fastrand::Rng;

use crate::check::{audit, verify};
use crate::graph::Graph;
use crate::ground::Ground;
use crate::{Frame, Goal, Grid, Points, Problem, Rule, Sites, Spacing, Surface, Unit};

/// About the length of a degree of latitude, in metres.
const DEGREE: f64 = 111_000.0;

fn between(rng: &mut Rng, range: Range<f64>) -> f64 {
    range.start + rng.f64() * (range.end - range.start)
}

pub fn rule(rng: &mut Rng) -> Rule {
    match rng.u32(..5) {
        0 | 1 => Rule::Cross(rng.u32(1..=3)),
        2 => Rule::King(rng.u32(1..=2)),
        3 => Rule::Knight,
        _ => Rule::Offsets((0..rng.u32(1..=5)).map(|_| [rng.i32(-2..=2), rng.i32(-3..=3)]).collect()),
    }
}

/// A circle, often with pairs of cells exactly on it, or an ellipse, of a few times `size`.
fn spacing(rng: &mut Rng, size: f64) -> Spacing {
    match rng.u32(..3) {
        0 => Spacing::circle(size * f64::from(rng.u32(2..=10)).sqrt()),
        1 => Spacing::circle(size * between(rng, 0.5..3.5)),
        _ => Spacing {
            along: size * between(rng, 1.0..5.0),
            across: size * between(rng, 0.3..2.0),
            bearing: between(rng, -360.0..360.0),
        },
    }
}

pub fn grid(rng: &mut Rng, rows: usize, cols: usize) -> Grid {
    let mut free = fixedbitset::FixedBitSet::with_capacity(rows * cols);
    let share = between(rng, 0.5..1.1);
    free.extend((0..rows * cols).filter(|_| rng.f64() < share));
    Grid { rows, cols, free, frame: Frame::PLAIN }
}

/// None, a few classes, cents or any fractions, of which some are worth nothing.
pub fn values(rng: &mut Rng, count: usize) -> Option<Vec<f64>> {
    let value: fn(&mut Rng) -> f64 = match rng.u32(..6) {
        0 => |rng| f64::from(rng.i32(0..=3)),
        1 => |rng| f64::from(rng.i32(-100..10_000)) / 100.0,
        2 => |rng| between(rng, -0.1..1.0).powi(3),
        _ => return None,
    };
    Some((0..count).map(|_| value(rng)).collect())
}

/// A plain grid under a rule or a spacing.
pub fn plain(rng: &mut Rng, rows: usize, cols: usize) -> Problem {
    let mut problem = Problem::new(Sites::Grid(grid(rng, rows, cols)));
    if rng.u32(..3) > 0 {
        problem.rules.push(rule(rng))
    } else {
        problem.spacings.push(spacing(rng, 1.0))
    }
    problem.values = values(rng, problem.sites.count());
    problem
}

/// Leaves a grid plain, or projects it, or lays it on the ellipsoid: at the date line, around a pole or all
/// round the Earth. Returns about the size of a cell.
fn may_put_on_the_earth(grid: &mut Grid, rng: &mut Rng) -> f64 {
    if rng.bool() {
        let step = *rng.choice(&[0.001, 0.1, 360.0 / grid.cols as f64, 25.0]).unwrap();
        let height = step.min(80.0 / grid.rows as f64);
        let (top, side) = (*rng.choice(&[90.0, 60.0, height]).unwrap(), if rng.bool() { 1.0 } else { -1.0 });
        let latitudes = (0..grid.rows).map(|row| side * (top - row as f64 * height)).collect();
        grid.frame = Frame::Ellipsoid { longitude: 180.0 - step, step, latitudes };
        between(rng, 0.5..1.0) * height * DEGREE
    } else if rng.bool() {
        let size = 29.999_999_999_999_996;
        let step = [size, size * rng.choice([-1.0, 1.0, -1.5]).unwrap()];
        grid.frame = Frame::Plane { origin: [5e5, 5.6e6], step };
        size
    } else {
        1.0
    }
}

/// A grid, perhaps on the Earth, under an ellipse whose axes are so many cells long, and perhaps a rule.
pub fn spaced(mut grid: Grid, cells: Range<f64>, rng: &mut Rng) -> Problem {
    let cell = may_put_on_the_earth(&mut grid, rng);
    let mut problem = Problem::new(Sites::Grid(grid));
    let [along, across] = [0; 2].map(|_| cell * between(rng, cells.clone()));
    problem.spacings.push(Spacing { along, across, bearing: 180.0 * rng.f64() });
    problem.rules.extend(rng.bool().then(|| rule(rng)));
    problem
}

/// Any kind of sites and conflicts, with up to `most` sites.
pub fn any(rng: &mut Rng, most: usize) -> Problem {
    let rows = rng.usize(1..=most.isqrt() + 2);
    let mut grid = {
        let cols = rng.usize(most / rows / 2..most / rows) + 1;
        grid(rng, rows, cols)
    };
    let size = may_put_on_the_earth(&mut grid, rng);
    let (frame, cols) = (grid.frame.clone(), grid.cols);
    let surface = if matches!(frame, Frame::Plane { .. }) { Surface::Plane } else { Surface::Ellipsoid };
    let somewhere = |rng: &mut Rng| {
        let [a, b] = [0; 2].map(|_| frame.centre(rng.usize(..rows), rng.usize(..cols)));
        let share = if rng.bool() { 0.0 } else { rng.f64() };
        [0, 1].map(|axis| a[axis] + share * (b[axis] - a[axis]))
    };

    let is_grid = rng.u32(..3) > 0;
    let mut problem = Problem::new(if is_grid {
        Sites::Grid(grid)
    } else {
        let positions: Vec<_> = (0..rng.usize(..=most)).map(|_| somewhere(rng)).collect();
        let groups = rng.bool().then(|| positions.iter().map(|_| rng.u32(..2)).collect());
        Sites::Points(Points { positions, surface, groups })
    });
    for _ in 0..rng.u32(1..=2) {
        if is_grid && rng.bool() {
            problem.rules.push(rule(rng))
        } else {
            problem.spacings.push(spacing(rng, size))
        }
    }
    for _ in 0..rng.i32(-3..=2) {
        let cell = is_grid.then(|| [rows, cols].map(|side| rng.i64(-2..side as i64 + 2)));
        problem.fixed.push(Unit { position: somewhere(rng), cell, group: rng.bool().then(|| rng.u32(..2)) });
    }
    problem.values = values(rng, problem.sites.count());
    problem
}

/// Whether the checker finds two sites in conflict.
pub fn conflict(problem: &Problem, a: u32, b: u32) -> bool {
    let found = audit(problem, &[a, b].map(|id| problem.sites.unit(id)), usize::MAX, &Budget::default());
    found.unwrap().listed.iter().any(|pair| !pair.fixed)
}

/// The best value that the checker gives any layout, if there is one.
pub fn optimum(problem: &Problem) -> Option<f64> {
    let most = Problem { goal: Goal::Most, ..problem.clone() };
    let (ids, values): (Vec<_>, Vec<_>) =
        problem.sites.ids().filter_map(|id| Some((id, verify(&most, &[id]).ok()?))).unzip();
    let conflicts: Vec<_> =
        ids.iter().map(|&a| (0..ids.len()).filter(|&b| conflict(problem, a, ids[b])).collect()).collect();
    let mut best = None::<f64>;
    each_layout(&conflicts, &mut vec![], &mut |layout| {
        let value = match problem.goal {
            Goal::Spread(units) if units == layout.len() => {
                verify(problem, &layout.iter().map(|&at| ids[at]).collect::<Vec<_>>()).ok()
            }
            Goal::Spread(_) => None,
            Goal::AtMost(units) if units < layout.len() => None,
            _ => Some(layout.iter().map(|&at| values[at]).sum()),
        };
        best = best.into_iter().chain(value).reduce(f64::max);
    });
    best
}

fn each_layout(conflicts: &[Vec<usize>], layout: &mut Vec<usize>, visit: &mut impl FnMut(&[usize])) {
    visit(layout);
    for site in layout.last().map_or(0, |last| last + 1)..conflicts.len() {
        if !conflicts[site].iter().any(|other| layout.contains(other)) {
            layout.push(site);
            each_layout(conflicts, layout, visit);
            layout.pop();
        }
    }
}

/// The ground of a problem, and the graph of all its sites with random weights.
pub fn graph<'a>(problem: &'a Problem, rng: &mut Rng) -> (Ground<'a>, Graph) {
    let budget = Budget::default();
    let ground = Ground::new(problem, &problem.spacings, &budget).unwrap();
    let sites = ground.open(&[], &budget).unwrap().ones().map(|site| site as u32).collect();
    let mut graph = Graph::new(&ground, sites, |_| 1, &budget).unwrap();
    let heaviest = rng.choice([1, 1, 3, 100, 1 << 40]).unwrap();
    graph.weights.fill_with(|| rng.i64(1..=heaviest));
    (ground, graph)
}

/// The best value of a layout of `sites`, of which there are at most 64, by branching on each.
pub fn best_value(graph: &Graph, sites: impl Iterator<Item = u32>) -> i64 {
    fn best(graph: &Graph, open: u64, known: &mut rustc_hash::FxHashMap<u64, i64>) -> i64 {
        if let Some(&value) = known.get(&open) {
            return value;
        }
        let (site, rest) = (open.trailing_zeros(), open & (open - 1));
        let beyond = graph.neighbours(site).fold(rest, |open, other| open & !(1 << other));
        let value = best(graph, rest, known).max(graph.weight(site) + best(graph, beyond, known));
        known.insert(open, value);
        value
    }
    best(graph, sites.fold(0, |open, site| open | 1 << site), &mut [(0, 0)].into_iter().collect())
}
