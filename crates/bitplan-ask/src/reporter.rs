//! What the caller is told: figures in the table's own units, and a plan that has passed the checker.

use bitplan_core::Outcome;

use crate::draft::Draft;
use crate::goal::Goal;
use crate::planner::Planner;
use crate::rules::Rules;
use crate::{Error, Fault, Objective, Plan, Solution, check};

/// A plan for so many rows and nodes together takes long enough to check that this is done when it is
/// found, and not after the budget has ended.
const SLOW_TO_CHECK: usize = 1 << 16;

pub(crate) struct Reporter<'a> {
    goal: Goal<'a>,
    /// The latest plan that was slow to check, and its value.
    checked: Option<(f64, Solution)>,
}

impl<'a> Reporter<'a> {
    pub fn new(goal: Goal<'a>) -> Self {
        Self { goal, checked: None }
    }

    /// Whether the best plan has been checked already, and so should stay as it is.
    pub fn has_checked(&self, planner: &Planner) -> bool {
        self.checked.as_ref().is_some_and(|checked| checked.0 == planner.upper())
    }

    pub fn progress(&mut self, planner: &Planner) -> Result<(), Error> {
        let upper = planner.upper();
        self.goal
            .budget
            .report(Outcome { value: self.real(upper), bound: self.real(planner.lower.min(upper)) });
        if planner.best.nodes.len() + self.goal.compiled.part.rows.len() >= SLOW_TO_CHECK
            && !self.has_checked(planner)
        {
            self.checked = None;
            self.checked = Some((upper, self.check(planner.best.clone())?));
        }
        Ok(())
    }

    pub fn solution(mut self, planner: Planner) -> Result<Solution, Error> {
        // With inexact costs, the proof is of costs that were rounded down.
        let proved = planner.is_proved() && self.goal.compiled.rules.scale.is_exact();
        let bound = if proved { f64::INFINITY } else { self.real(planner.lower) };
        let mut solution = match self.checked.take_if(|checked| checked.0 == planner.upper()) {
            Some(checked) => checked.1,
            None => self.check(planner.best)?,
        };
        solution.outcome.bound = bound.min(solution.outcome.value);
        Ok(solution)
    }

    fn real(&self, value: f64) -> f64 {
        let (scale, weights) = (self.goal.compiled.rules.scale, &self.goal.compiled.part.weights);
        match self.goal.objective {
            Objective::Worst => scale.real(value as u64),
            Objective::Average if value > 0.0 => value * scale.real(1) / weights.iter().sum::<f64>(),
            Objective::Average => 0.0,
        }
    }

    /// The plan with the checker's figures, and as yet no bound.
    fn check(&self, draft: Draft) -> Result<Solution, Error> {
        let (Rules { table, options, .. }, objective) = (self.goal.compiled.rules, self.goal.objective);
        let questions = table.columns.iter().map(|column| column.question.clone()).collect();
        let plan = Plan { questions, objects: table.objects.clone(), nodes: draft.nodes };
        let mut audit = check(table, options, &plan)?;
        if let Some(note) = audit.notes.pop() {
            return Err(Fault::OutsideTheRules(note).into());
        }
        let value = match objective {
            Objective::Worst => audit.score.worst,
            Objective::Average => audit.score.average,
        };
        Ok(Solution { plan, objective, outcome: Outcome { value, bound: 0.0 }, score: audit.score })
    }
}
