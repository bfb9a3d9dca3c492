//! The solver against brute force. `PROPTEST_CASES` sets the number of cases for each property.

mod brute;
mod generate;
mod larger;

use std::sync::{Arc, Mutex};

use bitplan_core::{Budget, Status};
use brute::Brute;
use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::solve::solve_tuned;
use crate::tuning::Tuning;
use crate::{Error, Options, Table};

fn at_most(a: f64, b: f64) -> bool {
    a <= b * (1.0 + 1e-9)
}

/// Solves, and compares all that comes back with brute force. Unless the budget `may_end`, that is a proof.
fn compare(
    table: &Table,
    options: &Options,
    budget: Budget,
    tuning: &Tuning,
    may_end: bool,
) -> Result<(), TestCaseError> {
    let optimum = Brute::new(table, options).optimum(0..table.rows.len());
    let reports = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&reports);
    let budget = budget.with_progress(move |outcome| log.lock().unwrap().push(outcome));
    match solve_tuned(table, options, &budget, tuning) {
        Ok(solution) => {
            for outcome in reports.lock().unwrap().iter().chain([&solution.outcome]) {
                prop_assert!(
                    at_most(outcome.bound, optimum) && at_most(optimum, outcome.value),
                    "{outcome:?}, {optimum}"
                );
            }
            prop_assert!(may_end || solution.outcome.status() == Status::Optimal, "{:?}", solution.outcome);
        }
        Err(Error::Stopped | Error::OutOfMemory(_)) => prop_assert!(may_end),
        Err(Error::UnusableFirst { .. }) => prop_assert!(optimum.is_infinite()),
        Err(Error::NothingApplies { objects } | Error::TooFewQuestions { objects, .. }) => {
            prop_assert!(optimum.is_infinite());
            let named = (0..table.rows.len())
                .filter(|&row| objects.contains(&table.objects[table.rows[row].object as usize]));
            prop_assert!(
                options.first.is_some() || Brute::new(table, options).optimum(named).is_infinite(),
                "{objects:?}"
            );
        }
        Err(error) => prop_assert!(false, "{error}"),
    }
    Ok(())
}

fn any_table(rng: &mut Rng) -> (Table, Options) {
    if rng.bool() { generate::mixed(rng) } else { generate::sparse(rng) }
}

fn threads(rng: &mut Rng) -> Budget {
    Budget::default().with_threads(rng.usize(..6).saturating_sub(2))
}

fn compare_thinned(seed: u64, polls: u64) -> Result<(), TestCaseError> {
    let rng = &mut Rng::with_seed(seed);
    let (table, options) = any_table(rng);
    let (most_cells, piece_rows) = (rng.usize(..150), rng.usize(2..6));
    let tuning =
        Tuning { most_cells, piece_rows, most_rows: 4, first_round: 1 << 17, ..generate::tuning(rng) };
    compare(&table, &options, threads(rng).with_polls(polls), &tuning, true)
}

#[test]
fn objects_that_only_thinning_merges_do_not_raise_the_bound() {
    compare_thinned(15_255_167_495_919_052_371, 100).unwrap();
}

#[test]
fn a_thinned_search_with_no_limit_ends_when_nothing_is_left_to_try() {
    (0..40).try_for_each(|seed| compare_thinned(seed, u64::MAX)).unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Default::default()
    })]

    #[test]
    fn every_mix_of_features_is_proved(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let (table, options) = generate::mixed(rng);
        compare(&table, &options, threads(rng), &generate::tuning(rng), false)?;
    }

    #[test]
    fn deep_plans_are_proved(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let (table, options) = generate::sparse(rng);
        compare(&table, &options, threads(rng), &generate::tuning(rng), false)?;
    }

    #[test]
    fn a_stop_at_any_point_leaves_a_valid_plan_and_a_true_bound(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let (table, options) = any_table(rng);
        let budget = threads(rng).with_polls(rng.u64(..40));
        compare(&table, &options, budget, &generate::tuning(rng), true)?;
    }

    #[test]
    fn so_does_a_shortage_of_memory(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let (table, options) = any_table(rng);
        let budget = threads(rng).with_memory(rng.u64(..60_000));
        compare(&table, &options, budget, &generate::tuning(rng), true)?;
    }

    #[test]
    fn so_do_thinning_and_pieces(seed: u64) {
        compare_thinned(seed, 100)?;
    }

    #[test]
    fn the_quick_way_in_agrees(seed: u64) {
        let yes_no = generate::yes_no(&mut Rng::with_seed(seed));
        let table = yes_no.to_table();
        let optimum = Brute::new(&table, &Options::default()).optimum(0..table.rows.len());
        prop_assert_eq!(yes_no.least_questions(&Budget::default()), Ok(optimum as u32));
    }
}
