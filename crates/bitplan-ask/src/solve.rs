//! From a table to a checked plan: a greedy one at once, then better plans and a rising bound.

use bitplan_core::Budget;

use crate::compile::{Compiled, Part};
use crate::draft::Draft;
use crate::goal::Goal;
use crate::planner::{Planner, first_plan};
use crate::reporter::Reporter;
use crate::rules::Rules;
use crate::tuning::Tuning;
use crate::{Error, Objective, Options, Solution, Table, blame, pieces, policy};

/// Finds the best plan that the budget allows, with a proven bound. The plan has passed [`check`](crate::check).
///
/// ```
/// use bitplan_ask::{Objective, Options, YesNo, solve};
/// use bitplan_core::{Budget, Status};
///
/// let table = YesNo::new(3, vec![0b000, 0b001, 0b010, 0b100])?.to_table();
/// let options = Options { objective: Objective::Average, ..Options::default() };
/// let solution = solve(&table, &options, &Budget::default())?;
/// assert_eq!((solution.outcome.status(), solution.outcome.value), (Status::Optimal, 2.25));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Panics
///
/// If an index in `table` or `options` is out of range.
pub fn solve(table: &Table, options: &Options, budget: &Budget) -> Result<Solution, Error> {
    solve_tuned(table, options, budget, &Tuning::USUAL)
}

pub(crate) fn solve_tuned(
    table: &Table,
    options: &Options,
    budget: &Budget,
    tuning: &Tuning,
) -> Result<Solution, Error> {
    let (rules, budget) = (Rules::new(table, options), &budget.holding(table.bytes()));
    let heaviest = table.rows.iter().map(|row| row.weight).fold(f64::MIN_POSITIVE, f64::max);
    let weights = table.rows.iter().map(|row| row.weight / heaviest).collect();
    let part = Part { rows: (0..table.rows.len() as u32).collect(), weights, first: options.first };
    let (objective, cap) = (options.objective, options.max_questions.unwrap_or(u32::MAX));
    let mut compiled = Compiled::new(&rules, &part, Some(tuning.most_cells), budget)?;
    if !compiled.complete {
        let goal = Goal { compiled: &compiled, objective, cap, budget, tuning };
        let draft = blame::check_opening(&compiled)
            .is_ok()
            .then(|| pieces::plan(goal, 0, f64::INFINITY))
            .transpose()?;
        if let Some(draft) = draft.filter(|draft| draft.depth <= cap) {
            return refine(goal, draft);
        }
        // Thinned splits can give a plan, but no proof that there is none.
        drop(compiled);
        compiled = Compiled::new(&rules, &part, None, budget)?;
    }
    let goal = Goal { compiled: &compiled, objective, cap, budget, tuning };
    refine(goal, first_plan(goal)?)
}

/// Works on a plan and its bound, in rounds, until they meet or the budget ends.
fn refine(goal: Goal, first: Draft) -> Result<Solution, Error> {
    let Goal { compiled, objective, tuning, .. } = goal;
    // The best plan is kept while the next is made.
    let budget = goal.budget.holding(first.bytes);
    // A thinned matrix proves nothing, but a sample of its rows with all their splits may. It gets half of
    // the memory that two plans leave.
    let sample = (objective == Objective::Worst && !compiled.complete).then(|| pieces::sample(goal));
    let spare = sample.as_ref().map_or(0, |_| budget.holding(compiled.bytes() + first.bytes).memory() / 2);
    let (budget, sample_budget) = (&budget.holding(spare), &budget.clone().with_memory(spare));
    let goal = Goal { budget, ..goal };
    let sample =
        sample.as_ref().and_then(|part| Compiled::new(compiled.rules, part, None, sample_budget).ok());
    let sample =
        sample.as_ref().map(|compiled| Goal { compiled, cap: u32::MAX, budget: sample_budget, ..goal });
    let mut sampler = sample.and_then(|goal| Some(Planner::new(goal, policy::greedy(goal).ok()?)));
    let mut prove = |planner: &mut Planner, round| match &mut sampler {
        Some(sampler) => sampler.prove(round).map(|()| planner.lower = planner.lower.max(sampler.lower)),
        None if compiled.complete => planner.prove(round),
        None => Ok(()),
    };
    let by_pieces =
        !compiled.complete || (objective == Objective::Average && compiled.matrix.len() > tuning.most_rows);
    let improve = |planner: &mut Planner, round| match by_pieces {
        true => pieces::improve(goal, planner, round),
        false => planner.improve(round),
    };

    let (mut planner, mut reporter) = (Planner::new(goal, first), Reporter::new(goal));
    reporter.progress(&mut planner)?;
    for round in tuning.rounds() {
        let proving = prove(&mut planner, round);
        reporter.progress(&mut planner)?;
        // A round with nothing to search never looks at the budget itself.
        if proving.is_err()
            || improve(&mut planner, round).is_err()
            || !planner.is_open()
            || goal.budget.exhausted()
        {
            break;
        }
        reporter.progress(&mut planner)?;
    }
    if objective == Objective::Worst && compiled.complete && !reporter.has_checked() {
        planner.polish();
    }
    reporter.solution(planner)
}
