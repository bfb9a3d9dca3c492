//! Holds the best plan and bound for one matrix, and closes the gap in rounds of doubling work.
//!
//! A round first asks for a plan just above the bound: an exact search then either raises the bound or
//! finds a plan. The rest of the round asks for any better plan, with a leeway that widens whenever it
//! is used up. A search that runs out of work leaves its progress in the memo for the next round.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bitplan_core::Budget;

use crate::compile::Compiled;
use crate::draft::Draft;
use crate::matrix::{Room, Rows};
use crate::pace::Pace;
use crate::search::{Average, Claims, EXACT, Effort, Halt, Memo, Shared, Task, Worst};
use crate::tuning::Tuning;
use crate::{Error, Objective, policy};

/// Looking for a better plan gets this share of a round at first, and less after each leeway that finds none.
const IMPROVING_SHARE: u64 = 4;
const LEAST_IMPROVING_SHARE: u64 = 16;

/// What to minimise over a matrix, and within which limits.
#[derive(Clone, Copy)]
pub(crate) struct Goal<'a> {
    pub compiled: &'a Compiled<'a>,
    pub objective: Objective,
    /// The most questions on a path.
    pub cap: u32,
    pub budget: &'a Budget,
    pub tuning: &'a Tuning,
}

impl Goal<'_> {
    pub fn room(&self) -> Room {
        Room { questions: self.cap, ..Room::ANY }
    }
}

enum Attempt {
    Found(Draft),
    /// No plan within the leeway is worth less than this.
    Refuted(f64),
    Unfinished,
}

pub(crate) struct Planner<'a> {
    goal: Goal<'a>,
    pub best: Option<Draft>,
    /// No plan is worth less. Infinite if there is no plan.
    pub lower: f64,
    memo: Memo<'a>,
    /// The work of the next round, and of all so far.
    pub round: u64,
    pub spent: u64,
    pace: Pace,
    leeway: u32,
    improving_share: u64,
    /// The leeway with which a search finds a plan as good as the best.
    best_leeway: u32,
    too_deep: bool,
}

impl<'a> Planner<'a> {
    pub fn new(goal: Goal<'a>, best: Option<Draft>) -> Self {
        let lower = goal.compiled.floor(goal.objective);
        let step = match (goal.objective, &best) {
            (Objective::Average, Some(best)) => (best.total - lower) / 8.0,
            _ => goal.compiled.matrix.prices.cheapest.max(goal.compiled.matrix.prices.dearest / 64.0),
        };
        let memo = Memo::new(goal.budget, goal.compiled.bytes() + best.as_ref().map_or(0, Draft::bytes));
        let round = goal.tuning.first_round;
        let (spent, leeway, best_leeway) = (0, 0, 0);
        let pace = Pace::new(step);
        Self {
            goal,
            best,
            lower,
            memo,
            round,
            spent,
            pace,
            leeway,
            improving_share: IMPROVING_SHARE,
            best_leeway,
            too_deep: false,
        }
    }

    /// The value of the best plan, and infinite with none.
    pub fn upper(&self) -> f64 {
        self.best.as_ref().map_or(f64::INFINITY, |best| best.value(self.goal.objective))
    }

    /// A plan is better only if it is worth less than this.
    fn to_beat(&self) -> f64 {
        match self.goal.objective {
            Objective::Worst => self.upper(),
            Objective::Average => Average::under(self.upper()),
        }
    }

    pub fn is_proved(&self) -> bool {
        self.lower >= self.to_beat()
    }

    /// Whether more rounds could do any good.
    pub fn is_open(&self) -> bool {
        !self.is_proved() && !self.too_deep
    }

    /// Keeps a plan if it is better than the best. Returns whether it was.
    pub fn offer(&mut self, draft: Draft) -> bool {
        let better = draft.value(self.goal.objective) < self.upper() && draft.depth <= self.goal.cap;
        if better {
            self.best = Some(draft);
        }
        better
    }

    pub fn next_round(&mut self) {
        self.round = self.round.saturating_mul(2).min(1 << 60);
    }

    /// Spends a round's work on raising the bound.
    pub fn prove(&mut self) -> Result<(), Error> {
        let end = self.spent + self.round;
        while self.is_open() && self.spent < end {
            let start = self.spent;
            let above = if self.best.is_some() {
                (self.pace.next(self.lower, self.to_beat())).max(self.lower.next_up())
            } else {
                f64::INFINITY
            };
            let attempt = self.attempt(above.min(self.to_beat()), EXACT, end - start)?;
            self.pace.add(self.spent - start);
            match attempt {
                Attempt::Found(draft) => {
                    if self.goal.objective == Objective::Average {
                        self.lower = draft.total;
                    }
                    let first = self.best.is_none();
                    self.adopt(draft, EXACT);
                    if first {
                        break;
                    }
                }
                Attempt::Refuted(lower) => {
                    self.lower = self.lower.max(lower);
                    self.pace.refuted();
                }
                Attempt::Unfinished => self.pace.unfinished(),
            }
        }
        Ok(())
    }

    /// Spends a share of a round's work on finding a better plan.
    pub fn improve(&mut self) -> Result<(), Error> {
        let end = self.spent + self.round / self.improving_share;
        while self.is_open() && self.spent < end {
            match self.attempt(self.to_beat(), self.leeway, end - self.spent)? {
                Attempt::Found(draft) => {
                    self.improving_share = IMPROVING_SHARE;
                    self.adopt(draft, self.leeway);
                    return Ok(());
                }
                Attempt::Refuted(_) => {
                    self.leeway = self.leeway.saturating_add(1 + self.leeway / 4).min(EXACT - 1);
                    self.improving_share = LEAST_IMPROVING_SHARE.min(self.improving_share + 2);
                }
                Attempt::Unfinished => {}
            }
        }
        Ok(())
    }

    fn adopt(&mut self, draft: Draft, leeway: u32) {
        if self.offer(draft) {
            self.best_leeway = leeway;
        }
    }

    /// Spends a little more work on a low average among the plans with the best worst case.
    pub fn polish(&mut self) {
        let Some(best) = &self.best else { return };
        let room = Room { cost: best.worst, ..self.goal.room() };
        let polished = policy::polished(self.goal, self.alone(), room, self.best_leeway, self.spent);
        if let Ok(draft) = polished
            && draft.worst <= best.worst
            && draft.depth <= self.goal.cap
            && draft.total < best.total
        {
            self.best = Some(draft);
        }
    }

    fn alone(&self) -> Shared<'_> {
        Shared::alone(&self.goal.compiled.matrix, &self.memo, self.goal.tuning.worth_keeping)
    }

    /// Looks for a plan worth less than `limit`, with so much work on each thread.
    fn attempt(&mut self, limit: f64, leeway: u32, work: u64) -> Result<Attempt, Error> {
        let Goal { compiled, objective, budget, tuning, .. } = self.goal;
        let long = self.round >= tuning.threaded_round;
        let threads = if long { budget.threads() } else { 1 };
        let (claims, done) = ((threads > 1).then(Claims::new), AtomicBool::new(false));
        let rows = Rows::all(compiled.matrix.len());
        let room = match objective {
            Objective::Worst => Room { cost: limit.ceil() - 1.0, ..self.goal.room() },
            Objective::Average => self.goal.room(),
        };
        // Each thread gives a bound if there is no plan, and its work.
        let search = |_| {
            let (shared, mut effort) =
                (Shared { claims: claims.as_ref(), long, ..self.alone() }, Effort::new(budget, work));
            effort.done = Some(&done);
            let (bound, spent) = match objective {
                Objective::Worst => {
                    let mut search = Worst::new(shared, effort);
                    (
                        search.fit(&rows, room, leeway).map(|found| found.is_none().then_some(limit.ceil())),
                        search.effort.spent,
                    )
                }
                Objective::Average => {
                    let mut search = Average::new(shared, compiled, effort);
                    let found =
                        search.least(&Task { rows: &rows, weights: &compiled.weights, room, leeway }, limit);
                    (found.map(|found| (found.value >= limit).then_some(found.value)), search.effort.spent)
                }
            };
            done.store(true, Relaxed);
            (bound, spent)
        };
        let results = budget.map(vec![(); threads], search);
        self.spent += results.iter().map(|result| result.1).fold(1, u64::max);
        let halted = |halt| results.iter().any(|result| result.0 == Err(halt));
        match results.iter().find_map(|result| result.0.ok()) {
            Some(Some(bound)) => Ok(Attempt::Refuted(bound)),
            Some(None) => policy::replayed(self.goal, self.alone(), room, leeway).map(Attempt::Found),
            None if halted(Halt::Budget) => Err(Error::Stopped),
            None => {
                self.too_deep |= halted(Halt::TooDeep);
                Ok(Attempt::Unfinished)
            }
        }
    }
}
