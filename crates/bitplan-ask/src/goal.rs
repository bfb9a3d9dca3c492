//! What is to be minimised over a matrix, and one attempt at it on all threads.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bitplan_core::Budget;

use crate::compile::Compiled;
use crate::draft::Draft;
use crate::matrix::{Room, Rows};
use crate::search::{Average, Claims, Effort, Halt, Memo, Shared, Task, Worst};
use crate::tuning::Tuning;
use crate::{Error, Objective, policy};

#[derive(Clone, Copy)]
pub(crate) struct Goal<'a> {
    pub compiled: &'a Compiled<'a>,
    pub objective: Objective,
    /// The most questions on a path.
    pub cap: u32,
    pub budget: &'a Budget,
    pub tuning: &'a Tuning,
}

/// A search for a plan worth less than `limit`, with so much `work` on each thread.
#[derive(Clone, Copy)]
pub(crate) struct Attempt {
    pub limit: f64,
    pub leeway: u32,
    pub work: u64,
}

pub(crate) enum Verdict {
    Found(Draft),
    /// No plan within the leeway is worth less than this.
    Refuted(f64),
    /// The memo holds the progress, for the next attempt.
    Unfinished,
    TooDeep,
}

impl<'a> Goal<'a> {
    pub fn room(self) -> Room {
        Room { questions: self.cap, ..Room::ANY }
    }

    /// For a short search on one thread.
    pub fn alone(self, memo: &'a Memo) -> Shared<'a> {
        Shared::alone(&self.compiled.matrix, memo, self.tuning.worth_keeping)
    }

    /// Returns the work that was done as well. A `memo` serves one goal only.
    pub fn attempt(self, memo: &Memo, attempt: Attempt) -> Result<(Verdict, u64), Error> {
        let long = attempt.work >= self.tuning.threaded_work;
        let threads = if long { self.budget.threads() } else { 1 };
        let (claims, done) = ((threads > 1).then(Claims::new), AtomicBool::new(false));
        let room = match self.objective {
            Objective::Worst => Room { cost: attempt.limit.ceil() - 1.0, ..self.room() },
            Objective::Average => self.room(),
        };
        let results = self.budget.map(vec![(); threads], |()| {
            let mut effort = Effort::new(self.budget, attempt.work);
            effort.done = Some(&done);
            let result = self.search(
                Shared { claims: claims.as_ref(), long, ..self.alone(memo) },
                effort,
                room,
                attempt,
            );
            done.store(true, Relaxed);
            result
        });
        let halted = |halt| results.iter().any(|result| result.0 == Err(halt));
        let verdict = match results.iter().find_map(|result| result.0.ok()) {
            Some(Some(bound)) => Verdict::Refuted(bound),
            Some(None) => Verdict::Found(policy::replayed(self, memo, room, attempt.leeway)?),
            None if halted(Halt::Budget) => return Err(Error::Stopped),
            None if halted(Halt::TooDeep) => Verdict::TooDeep,
            None => Verdict::Unfinished,
        };
        Ok((verdict, results.iter().map(|result| result.1).fold(1, u64::max)))
    }

    /// One thread's part: a bound if there is no plan, and the work.
    fn search(
        self,
        shared: Shared,
        effort: Effort,
        room: Room,
        attempt: Attempt,
    ) -> (Result<Option<f64>, Halt>, u64) {
        let (Attempt { limit, leeway, .. }, rows) = (attempt, &Rows::all(shared.matrix.len()));
        match self.objective {
            Objective::Worst => {
                let mut search = Worst::new(shared, effort);
                let found = search.fit(rows, room, leeway);
                (found.map(|found| found.is_none().then_some(limit.ceil())), search.effort.spent)
            }
            Objective::Average => {
                let mut search = Average::new(shared, self.compiled, effort);
                let found =
                    search.least(&Task { rows, weights: &self.compiled.weights, room, leeway }, limit);
                (found.map(|found| (found.value >= limit).then_some(found.value)), search.effort.spent)
            }
        }
    }
}
