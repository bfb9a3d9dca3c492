//! What the caller is told: figures in the table's own units, and a plan that has passed the checker.

use bitplan_core::{Budget, Outcome};

use crate::check::check_within;
use crate::goal::Goal;
use crate::planner::Planner;
use crate::rules::Rules;
use crate::{Error, Fault, Node, Objective, Plan, Solution};

/// A plan that takes this much work to check is checked when it is found, and not after the budget has ended.
const SLOW_TO_CHECK: u64 = 1 << 25;

pub(crate) struct Reporter<'a> {
    goal: Goal<'a>,
    /// The latest plan that has been checked, and its value in the units of the search.
    checked: Option<(f64, Solution)>,
}

impl<'a> Reporter<'a> {
    pub fn new(goal: Goal<'a>) -> Self {
        Self { goal, checked: None }
    }

    /// Whether a plan has been checked already. Polishing one so large would take too long.
    pub fn has_checked(&self) -> bool {
        self.checked.is_some()
    }

    pub fn progress(&mut self, planner: &mut Planner) -> Result<(), Error> {
        if planner.best.work >= SLOW_TO_CHECK {
            self.check(planner, &self.goal.budget.overtime())?;
        }
        let upper = planner.upper();
        let outcome = Outcome { value: self.real(upper), bound: self.real(planner.lower.min(upper)) };
        self.goal.budget.report(outcome);
        Ok(())
    }

    /// The best plan that there was time to check.
    pub fn solution(mut self, mut planner: Planner) -> Result<Solution, Error> {
        self.progress(&mut planner)?;
        self.check(&mut planner, &Budget::default())?;
        let (value, mut solution) = self.checked.take().ok_or(Error::Stopped)?;
        // With inexact costs, the proof is of costs that were rounded down.
        let proved =
            planner.is_proved() && value == planner.upper() && self.goal.compiled.rules.scale.is_exact();
        let bound = if proved { f64::INFINITY } else { self.real(planner.lower) };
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

    /// Takes the nodes of the planner's best plan, unless it has before, and keeps them if they pass the
    /// checker within the budget.
    fn check(&mut self, planner: &mut Planner, budget: &Budget) -> Result<(), Error> {
        let nodes: Vec<Node> = std::mem::take(&mut planner.best.nodes);
        if nodes.is_empty() {
            return Ok(());
        }
        let (Rules { table, options, .. }, objective) = (self.goal.compiled.rules, self.goal.objective);
        let mut plan = Plan { questions: Vec::new(), objects: Vec::new(), nodes };
        let Some(mut audit) = check_within(table, options, &plan, budget)? else { return Ok(()) };
        if let Some(note) = audit.notes.pop() {
            return Err(Fault::OutsideTheRules(note).into());
        }
        self.checked = None;
        plan.questions = table.columns.iter().map(|column| column.question.clone()).collect();
        plan.objects = table.objects.clone();
        let outcome = Outcome { value: audit.score.of(objective), bound: 0.0 };
        self.checked = Some((planner.upper(), Solution { plan, objective, outcome, score: audit.score }));
        Ok(())
    }
}
