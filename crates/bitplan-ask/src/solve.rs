//! From a table to a checked plan: a greedy one at once, then better plans and a rising bound.

use bitplan_core::{Budget, Outcome};

use crate::compile::{Compiled, Part};
use crate::draft::Draft;
use crate::planner::{Goal, Planner};
use crate::rules::Rules;
use crate::tuning::Tuning;
use crate::{Error, Fault, Objective, Options, Plan, Solution, Table, blame, check, pieces, policy};

/// A plan for so many rows and nodes together takes long enough to check that this is done when it is
/// found, and not after the budget has ended.
const SLOW_TO_CHECK: usize = 1 << 16;

/// Finds the best plan that the budget allows, with a proven bound. The plan has passed [`check`].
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
    let rules = Rules::new(table, options);
    let heaviest = table.rows.iter().map(|row| row.weight).fold(f64::MIN_POSITIVE, f64::max);
    let weights = table.rows.iter().map(|row| row.weight / heaviest).collect();
    let part = Part { rows: (0..table.rows.len() as u32).collect(), weights, first: options.first };
    let compiled = Compiled::new(&rules, &part, tuning.most_cells, budget)?;
    let cap = options.max_questions.unwrap_or(u32::MAX);
    let goal = Goal { compiled: &compiled, objective: options.objective, cap, budget, tuning };
    // Thinned splits can give a plan, but no proof that there is none.
    if !compiled.complete && blame::check_opening(&compiled).is_ok() {
        let draft = pieces::plan(goal, 0, f64::INFINITY)?;
        if draft.depth <= cap {
            return refine(goal, draft);
        }
    }
    let compiled =
        if compiled.complete { compiled } else { Compiled::new(&rules, &part, usize::MAX, budget)? };
    let goal = Goal { compiled: &compiled, objective: options.objective, cap, budget, tuning };
    refine(goal, first_plan(goal)?)
}

/// Any plan that meets the options.
fn first_plan(goal: Goal) -> Result<Draft, Error> {
    blame::check_opening(goal.compiled)?;
    let greedy = policy::greedy(goal)?;
    if greedy.depth <= goal.cap {
        return Ok(greedy);
    }
    let mut planner = Planner::new(Goal { objective: Objective::Worst, ..goal }, None);
    while planner.best.is_none() && planner.is_open() {
        planner.prove()?;
        if planner.best.is_none() {
            planner.improve()?;
        }
        planner.next_round();
    }
    match planner.best {
        Some(draft) => Ok(draft),
        None if planner.lower.is_infinite() => Err(blame::too_few_questions(goal)),
        None => Err(Error::Stopped),
    }
}

/// Works on a plan and its bound until they meet or the budget ends.
fn refine(goal: Goal, first: Draft) -> Result<Solution, Error> {
    let Goal { compiled, objective, budget, tuning, .. } = goal;
    let sample_part = (objective == Objective::Worst && !compiled.complete).then(|| sample(goal));
    let sample =
        sample_part.as_ref().and_then(|part| Compiled::new(compiled.rules, part, usize::MAX, budget).ok());
    let mut sampler = sample.as_ref().and_then(|compiled| {
        let goal = Goal { compiled, cap: u32::MAX, ..goal };
        Some(Planner::new(goal, Some(policy::greedy(goal).ok()?)))
    });
    let by_pieces =
        !compiled.complete || (objective == Objective::Average && compiled.matrix.len() > tuning.most_rows);

    let mut planner = Planner::new(goal, Some(first));
    let mut checked: Option<(f64, Solution)> = None;
    let mut going = true;
    for half_round in 0.. {
        budget.report(Outcome {
            value: real(goal, planner.upper()),
            bound: real(goal, planner.lower.min(planner.upper())),
        });
        going &= planner.is_open();
        let best = planner.best.as_ref().expect("a planner never drops its plan");
        let slow = best.nodes.len() + compiled.part.rows.len() >= SLOW_TO_CHECK;
        if slow && checked.as_ref().is_none_or(|checked| checked.0 != planner.upper()) {
            checked = Some((planner.upper(), checked_solution(goal, best.clone())?));
        }
        if !going {
            if objective == Objective::Worst && !slow && compiled.complete {
                planner.polish();
            }
            break;
        }
        going = match (half_round % 2, &mut sampler) {
            (0, Some(sampler)) => {
                sampler.round = planner.round;
                let proved = sampler.prove();
                planner.lower = planner.lower.max(sampler.lower);
                proved
            }
            (0, None) if compiled.complete => planner.prove(),
            (0, None) => Ok(()),
            _ if by_pieces => pieces::improve(goal, &mut planner),
            _ => planner.improve(),
        }
        .is_ok();
        if half_round % 2 == 1 {
            planner.next_round();
        }
    }

    let (upper, lower, proved) = (planner.upper(), planner.lower, planner.is_proved());
    let mut solution = match checked.filter(|checked| checked.0 == upper) {
        Some(checked) => checked.1,
        None => checked_solution(goal, planner.best.expect("a planner never drops its plan"))?,
    };
    let value = solution.outcome.value;
    solution.outcome.bound =
        if proved && compiled.rules.scale.is_exact() { value } else { real(goal, lower).min(value) };
    Ok(solution)
}

/// Some rows, few enough to need no thinning. Their worst case bounds the table's.
fn sample(goal: Goal) -> Part {
    let Goal { compiled, tuning, budget, .. } = goal;
    let len = (tuning.most_cells / 8 / compiled.rules.table.columns.len()).isqrt();
    let rows =
        fastrand::Rng::with_seed(budget.seed()).choose_multiple(compiled.part.rows.iter().copied(), len);
    Part { weights: vec![1.0; rows.len()], rows, first: None }
}

/// A value of the search in the table's own terms.
fn real(goal: Goal, value: f64) -> f64 {
    let scale = goal.compiled.rules.scale;
    match goal.objective {
        Objective::Worst => scale.real(value as u64),
        Objective::Average if value > 0.0 => {
            value * scale.real(1) / goal.compiled.part.weights.iter().sum::<f64>()
        }
        Objective::Average => 0.0,
    }
}

/// The plan with the checker's figures, and as yet no bound.
fn checked_solution(goal: Goal, draft: Draft) -> Result<Solution, Error> {
    let Rules { table, options, .. } = goal.compiled.rules;
    let questions = table.columns.iter().map(|column| column.question.clone()).collect();
    let plan = Plan { questions, objects: table.objects.clone(), nodes: draft.nodes };
    let mut audit = check(table, options, &plan)?;
    if let Some(note) = audit.notes.pop() {
        return Err(Fault::OutsideTheRules(note).into());
    }
    let value = match goal.objective {
        Objective::Worst => audit.score.worst,
        Objective::Average => audit.score.average,
    };
    Ok(Solution {
        plan,
        objective: goal.objective,
        outcome: Outcome { value, bound: 0.0 },
        score: audit.score,
    })
}
