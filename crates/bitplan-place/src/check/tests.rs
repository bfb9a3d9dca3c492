use fastrand::Rng;
use fixedbitset::FixedBitSet;

use super::*;
use crate::{Frame, Grid, Points, Rule, Spacing};

fn open_grid(rows: usize, cols: usize, frame: Frame) -> Problem {
    let mut free = FixedBitSet::with_capacity(rows * cols);
    free.insert_range(..);
    Problem::new(Sites::Grid(Grid { rows, cols, free, frame }))
}

fn on_ellipsoid(positions: Vec<[f64; 2]>) -> Problem {
    Problem::new(Sites::Points(Points { positions, surface: Surface::Ellipsoid, groups: None }))
}

/// Units around the origin of a plane, or around the date line near the pole, under mixed constraints.
fn random_case(random: &mut Rng) -> (Problem, Vec<Unit>) {
    let (flat, grouped) = (random.bool(), random.bool());
    let mut problem = if flat { open_grid(1, 1, Frame::PLAIN) } else { on_ellipsoid(vec![]) };
    let mut unit = || {
        let (row, col) = (random.i64(-6..6), random.i64(-6..6));
        let (x, y) = (col as f64, row as f64);
        let position = if flat { [x, -y] } else { [(360.0 + 20.0 * x) % 360.0 - 180.0, 89.5 + y / 10.0] };
        let group = Some(random.u32(..3)).filter(|_| grouped && random.u8(..40) > 0);
        Unit { position, cell: flat.then_some([row, col]), group }
    };
    let units = (0..20).map(|_| unit()).collect();
    problem.fixed = (0..3).map(|_| unit()).collect();
    let offsets = Rule::Offsets((0..3).map(|_| [random.i32(-3..4), random.i32(-3..4)]).collect());
    let rules = [Rule::Cross(random.u32(1..20)), Rule::King(random.u32(1..3)), Rule::Knight, offsets];
    problem.rules = rules.into_iter().filter(|_| flat && random.bool()).collect();
    for _ in 0..random.u8(..3) {
        let [along, across] = [0; 2].map(|_| f64::from(random.u8(1..6)) * if flat { 1.0 } else { 1e4 });
        problem.spacings.push(Spacing { along, across, bearing: 360.0 * random.f64() });
    }
    (problem, units)
}

#[test]
fn an_audit_finds_what_trying_every_pair_does() {
    let (mut random, mut conflicts) = (Rng::with_seed(1), 0);
    for _ in 0..200 {
        let (problem, units) = random_case(&mut random);
        let surface = problem.sites.surface();
        let (mut expected, mut least) = (vec![], f64::INFINITY);
        for (unit, a) in units.iter().enumerate() {
            let later = units.iter().enumerate().skip(unit + 1).map(|other| (other, false));
            for ((other, b), fixed) in
                later.chain(problem.fixed.iter().enumerate().map(|other| (other, true)))
            {
                let distance = distance(surface, a, b);
                if problem.rules.iter().any(|rule| Constraint::Rule(rule).forbids(b, a))
                    || problem.spacings.iter().any(|&wide| Constraint::Spacing(wide, surface).forbids(b, a))
                {
                    expected.push(Pair { unit, other, fixed, distance });
                }
                least = least.min(if same_group(a, b) { distance } else { least });
            }
        }
        let found = audit(&problem, &units, usize::MAX, &Budget::default()).unwrap();
        assert_eq!((found.conflicts, &found.listed), (expected.len() as u64, &expected));
        assert!((found.closest.unwrap().distance - least).abs() < 1e-6);
        conflicts += found.conflicts;
    }
    assert!(conflicts > 1000, "the cases are too easy");
}

#[test]
fn each_fault_is_named() {
    let mut problem = open_grid(2, 4, Frame::PLAIN);
    problem.rules = vec![Rule::Cross(2)];
    problem.values = Some(vec![1.0, 2.0, 0.0, 4.0, 5.0, 6.0, 7.0, 8.0]);
    problem.fixed = vec![Unit { position: [0.0, -3.0], cell: Some([3, 0]), group: None }];
    problem.goal = Goal::AtMost(2);
    assert_eq!(verify(&problem, &[3, 5]), Ok(10.0));
    assert_eq!(verify(&problem, &[3, 3]), Err(Fault::Unordered(3)));
    assert_eq!(verify(&problem, &[2]), Err(Fault::Unusable(2)));
    assert_eq!(verify(&problem, &[8]), Err(Fault::Unusable(8)));
    assert_eq!(verify(&problem, &[1, 3]), Err(Fault::Conflict(1, 3)));
    assert_eq!(verify(&problem, &[4]), Err(Fault::Blocked(4)));
    assert_eq!(verify(&problem, &[0, 3, 5]), Err(Fault::Count(3)));
    problem.goal = Goal::Spread(2);
    assert_eq!(verify(&problem, &[0, 3]), Ok(3.0));
}

#[test]
fn exactly_the_spacing_is_allowed_far_from_the_origin() {
    let mut problem = open_grid(30, 1, Frame::Plane { origin: [5e5, 9.9e6], step: [0.1, -0.1] });
    problem.spacings = vec![Spacing::circle(0.1)];
    assert_eq!(verify(&problem, &(0..30).collect::<Vec<_>>()), Ok(30.0));
    problem.spacings = vec![Spacing::circle(0.100_001)];
    assert_eq!(verify(&problem, &[0, 1]), Err(Fault::Conflict(0, 1)));
}

#[test]
fn an_ellipse_on_the_ellipsoid_follows_the_compass() {
    // Along the equator 0.01 degrees are 1113.19 m; along a meridian there, 1105.74 m.
    let mut problem = on_ellipsoid(vec![[179.995, 0.0], [-179.995, 0.0], [179.995, 0.01]]);
    problem.spacings = vec![Spacing { along: 1113.3, across: 1105.7, bearing: 90.0 }];
    assert_eq!(verify(&problem, &[0, 1]), Err(Fault::Conflict(0, 1)));
    assert_eq!(verify(&problem, &[0, 2]), Ok(2.0));
}
