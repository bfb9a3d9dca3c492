//! The most valuable layout, or the most units up to a limit where all are worth the same.

use bitplan_core::{Budget, Status};

use super::Best;
use crate::map::Map;
use crate::solver::Solver;
use crate::weights::Weights;

/// `enough` caps the value. It may be below the total only if every site weighs 1.
pub(crate) fn solve(map: Map, weights: &Weights, enough: i64, budget: &Budget) -> Best {
    let mut solver = Solver::new(map, weights.total, budget);
    loop {
        let (value, bound) = (solver.value.min(enough), solver.bound.min(enough));
        let outcome = weights.outcome(value, bound);
        budget.report(outcome);
        if outcome.status() == Status::Optimal || solver.is_spent() {
            solver.layout.truncate(enough as usize);
            return Best { layout: solver.layout, value, bound };
        }
        solver.advance(0);
    }
}
