//! The engine through its entry point. `solve` checks each layout, so these tests look at values and
//! bounds.

use bitplan_core::{Budget, Outcome, Status};
use fastrand::Rng;

use super::{cases, for_all};
use crate::ground::Ground;
use crate::{Error, Frame, Goal, Grid, Invalid, Points, Problem, Rule, Sites, Spacing, Surface, solve};

fn budget(rng: &mut Rng) -> Budget {
    Budget::default().with_threads(rng.choice([1, 1, 1, 3]).unwrap()).with_seed(rng.u64(..))
}

fn goal(rng: &mut Rng) -> Goal {
    [Goal::Most, Goal::AtMost(rng.usize(..=5)), Goal::Spread(rng.usize(2..=4))][rng.usize(..3)]
}

/// Asserts that an optimum lies between a value and its bound, up to the error of adding floats and
/// the tolerance of spacings. Two spellings of one spot on the Earth are nanometres apart.
fn assert_brackets(outcome: Outcome, optimum: f64) {
    let (low, high) = (
        outcome.value * (1.0 - 1e-12),
        outcome.bound * (1.0 + 1e-8) + if optimum < 1e-6 { 1e-6 } else { 0.0 },
    );
    assert!(low <= optimum && optimum <= high, "{outcome:?} against {optimum}");
}

#[test]
fn any_small_problem_is_solved_as_brute_force_solves_it() {
    for_all(|rng| {
        let mut problem = Problem { goal: goal(rng), ..cases::any(rng, 18) };
        if matches!(problem.goal, Goal::Spread(_)) && rng.u32(..4) > 0 {
            (problem.rules, problem.spacings) = (vec![], vec![]);
        }
        let optimum = cases::optimum(&problem);
        match solve(&problem, &budget(rng)) {
            Ok(layout) => {
                assert_brackets(layout.outcome, optimum.unwrap());
                assert_eq!(layout.outcome.status(), Status::Optimal, "{layout:?}");
            }
            Err(error) => assert!(optimum.is_none() && matches!(error, Error::NoRoom { .. }), "{error}"),
        }
        match solve(&problem, &budget(rng).with_polls(rng.u64(..10))) {
            Ok(layout) => assert_brackets(layout.outcome, optimum.unwrap()),
            Err(error) => assert!(error == Error::Stopped || optimum.is_none(), "{error}"),
        }
        optimum > Some(1.0)
    });
}

#[test]
fn a_stop_or_a_lack_of_memory_leaves_a_true_bound() {
    for_all(|rng| {
        let mut problem = cases::any(rng, 120);
        if rng.bool() {
            problem.goal = Goal::AtMost(rng.usize(5..20));
        }
        let optimum = solve(&problem, &budget(rng)).unwrap().outcome;
        assert_eq!(optimum.status(), Status::Optimal);
        let memory = if rng.bool() { Ground::bytes(&problem) + rng.u64(..20_000) } else { 1 << 30 };
        let stopped = solve(&problem, &budget(rng).with_polls(rng.u64(..300)).with_memory(memory));
        let Some(stopped) = stopped.inspect_err(|error| assert_eq!(*error, Error::Stopped)).ok() else {
            return false;
        };
        assert_brackets(Outcome { value: 0.0, ..stopped.outcome }, optimum.value);
        assert_brackets(Outcome { value: 0.0, ..optimum }, stopped.outcome.value);
        stopped.outcome.status() == Status::Feasible
    });
}

#[test]
fn a_quota_that_no_price_meets_is_proved_all_the_same() {
    // Any price buys the centre alone or all four points around it, never two or three.
    let around = [[0.0, 0.0], [1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]];
    let points = Points { positions: around.to_vec(), surface: Surface::Plane, groups: None };
    let problem = Problem {
        values: Some(vec![9.0, 4.0, 4.0, 4.0, 4.0]),
        spacings: vec![Spacing::circle(1.2)],
        ..Problem::new(Sites::Points(points))
    };
    let best = |units| {
        solve(&Problem { goal: Goal::AtMost(units), ..problem.clone() }, &Budget::default()).unwrap().outcome
    };
    assert_eq!(
        [0, 1, 2, 3, 4].map(best),
        [0.0, 9.0, 9.0, 12.0, 16.0].map(|value| Outcome { value, bound: value })
    );
}

#[test]
fn a_turned_or_mirrored_map_has_the_same_optimum() {
    for_all(|rng| {
        let (rows, cols, rule) = (rng.usize(1..=16), rng.usize(1..=12), cases::rule(rng));
        let grid = cases::grid(rng, rows, cols);
        let worth = cases::values(rng, rows * cols);
        let mut optimum = |transposed: bool, mirrored: bool| {
            let [rows, cols] = if transposed { [grid.cols, grid.rows] } else { [grid.rows, grid.cols] };
            let original = |cell: usize| {
                let (row, col) = (cell / cols, if mirrored { cols - 1 - cell % cols } else { cell % cols });
                if transposed { col * grid.cols + row } else { row * grid.cols + col }
            };
            let turn = |&[row, col]: &[i32; 2]| {
                let [row, col] = if transposed { [col, row] } else { [row, col] };
                [row, if mirrored { -col } else { col }]
            };
            let mut free = grid.free.clone();
            (0..rows * cols).for_each(|cell| free.set(cell, grid.free[original(cell)]));
            let problem = Problem {
                values: worth.as_ref().map(|worth| free.ones().map(|cell| worth[original(cell)]).collect()),
                rules: vec![if let Rule::Offsets(offsets) = &rule {
                    Rule::Offsets(offsets.iter().map(turn).collect())
                } else {
                    rule.clone()
                }],
                ..Problem::new(Sites::Grid(Grid { rows, cols, free, frame: Frame::PLAIN }))
            };
            solve(&problem, &budget(rng)).unwrap().outcome
        };
        let outcomes = [optimum(false, false), optimum(true, false), optimum(true, true)];
        for outcome in outcomes {
            assert_eq!(
                Outcome { value: outcomes[0].value, ..outcome }.status(),
                Status::Optimal,
                "{outcomes:?}"
            );
        }
        rows > 1 && cols > 1
    });
}

#[test]
fn a_proof_repeats_exactly() {
    let mut problem = Problem::new(Sites::Grid(cases::grid(&mut Rng::with_seed(3), 24, 24)));
    problem.rules.push(Rule::Cross(2));
    let [first, second] = [0; 2].map(|_| solve(&problem, &Budget::default().with_threads(1)).unwrap());
    assert_eq!((first.outcome.status(), &first), (Status::Optimal, &second));
}

#[test]
fn a_problem_that_does_not_fit_the_memory_is_refused() {
    let problem = cases::plain(&mut Rng::with_seed(1), 100, 100);
    assert!(matches!(solve(&problem, &Budget::default().with_memory(1000)), Err(Error::OutOfMemory(_))));
}

#[test]
fn nonsense_is_refused() {
    let points = Points { positions: vec![[0.0, 0.0]], surface: Surface::Plane, groups: None };
    let sound = Problem::new(Sites::Points(points));
    for (problem, expected) in [
        (Problem { rules: vec![Rule::Knight], ..sound.clone() }, Invalid::RuleOnPoints),
        (Problem { goal: Goal::Spread(1), ..sound.clone() }, Invalid::SpreadOfOne),
        (
            Problem { spacings: vec![Spacing::circle(f64::NAN)], ..sound.clone() },
            Invalid::Number("a spacing"),
        ),
        (
            Problem { values: Some(vec![]), ..sound },
            Invalid::Length { what: "values", found: 0, expected: 1 },
        ),
    ] {
        assert_eq!(solve(&problem, &Budget::default()), Err(expected.into()));
    }
}
