//! Holds the best plan and the best bound for a goal, and closes the gap between them.
//!
//! *Proving* asks an exact search for a plan just above the bound: it raises the bound or finds a plan.
//! *Improving* asks for any better plan, with a leeway that widens whenever it is used up.

use crate::draft::Draft;
use crate::goal::{Attempt, Goal, Verdict};
use crate::matrix::Room;
use crate::pace::Pace;
use crate::search::{Average, EXACT, Memo};
use crate::{Error, Objective, blame, policy};

/// Improving gets one part in so many of a round: the first after a success, and the next after each
/// leeway that finds nothing. With no hope of a proof it gets as much as proving does.
const IMPROVING_SHARES: [u64; 5] = [4, 6, 8, 12, 16];

/// The first step of a proof is the gap of an average over this, and for a worst case the cheapest question,
/// but at least the dearest over this.
const FIRST_STEPS: f64 = 8.0;

pub(crate) struct Planner<'a> {
    goal: Goal<'a>,
    pub best: Draft,
    /// No plan is worth less.
    pub lower: f64,
    /// The work so far.
    pub spent: u64,
    memo: Memo<'a>,
    pace: Pace,
    leeway: u32,
    /// The leeways that have found nothing since the last better plan.
    fruitless: usize,
    /// The leeway with which a search finds a plan as good as the best.
    best_leeway: u32,
    too_deep: bool,
}

/// Any plan that meets the options: the greedy one, if it is within the cap.
pub(crate) fn first_plan(goal: Goal) -> Result<Draft, Error> {
    blame::check_opening(goal.compiled)?;
    let greedy = policy::greedy(goal)?;
    if greedy.depth <= goal.cap {
        return Ok(greedy);
    }
    let goal = Goal { objective: Objective::Worst, ..goal };
    let (memo, mut narrow) = (Memo::new(goal.budget, goal.compiled.bytes()), 0);
    for work in goal.tuning.rounds() {
        for leeway in [EXACT, narrow] {
            match goal.attempt(&memo, Attempt { limit: f64::INFINITY, leeway, work })?.0 {
                Verdict::Found(draft) => return Ok(draft),
                Verdict::Refuted(_) if leeway == EXACT => return Err(blame::too_few_questions(goal)),
                Verdict::Refuted(_) => narrow = wider(narrow),
                Verdict::Unfinished => {}
                Verdict::TooDeep => return Err(Error::Stopped),
            }
        }
    }
    Err(Error::Stopped)
}

fn wider(leeway: u32) -> u32 {
    leeway.saturating_add(1 + leeway / 4).min(EXACT - 1)
}

impl<'a> Planner<'a> {
    pub fn new(goal: Goal<'a>, best: Draft) -> Self {
        let (lower, prices) = (goal.compiled.floor(goal.objective), &goal.compiled.matrix.prices);
        let pace = Pace::new(match goal.objective {
            Objective::Worst => prices.cheapest.max(prices.dearest / FIRST_STEPS),
            Objective::Average => (best.total - lower) / FIRST_STEPS,
        });
        // The next plan takes about as much memory as this one.
        let memo = Memo::new(goal.budget, goal.compiled.bytes() + best.bytes);
        Self {
            goal,
            best,
            lower,
            spent: 0,
            memo,
            pace,
            leeway: 0,
            fruitless: 0,
            best_leeway: 0,
            too_deep: false,
        }
    }

    pub fn upper(&self) -> f64 {
        self.best.value(self.goal.objective)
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

    /// Whether more work could do any good.
    pub fn is_open(&self) -> bool {
        !self.is_proved() && !self.too_deep
    }

    /// Keeps a plan if it is better than the best. `leeway` is what it took to find.
    pub fn offer(&mut self, draft: Draft, leeway: u32) {
        if draft.value(self.goal.objective) < self.upper() && draft.depth <= self.goal.cap {
            (self.best, self.best_leeway) = (draft, leeway);
        }
    }

    /// Spends a round's work on raising the bound.
    pub fn prove(&mut self, round: u64) -> Result<(), Error> {
        let end = self.spent.saturating_add(round);
        while self.is_open() && self.spent < end {
            let (start, limit) = (self.spent, self.pace.next(self.lower, self.to_beat()));
            let verdict = self.attempt(limit, EXACT, end)?;
            self.pace.add(self.spent - start);
            match verdict {
                Verdict::Found(draft) => {
                    // A search for an average goes on to the best; one for a worst case stops at the first.
                    if self.goal.objective == Objective::Average {
                        self.lower = draft.total;
                    }
                    self.offer(draft, EXACT);
                }
                Verdict::Refuted(lower) => {
                    self.lower = self.lower.max(lower);
                    self.pace.refuted();
                }
                Verdict::Unfinished | Verdict::TooDeep => self.pace.unfinished(),
            }
        }
        Ok(())
    }

    /// Spends a share of a round's work on finding one better plan.
    pub fn improve(&mut self, round: u64) -> Result<(), Error> {
        let share = IMPROVING_SHARES[self.fruitless.min(IMPROVING_SHARES.len() - 1)];
        let end =
            self.spent + if self.pace.is_hopeless(self.lower, self.upper()) { round } else { round / share };
        while self.is_open() && self.spent < end {
            match self.attempt(self.to_beat(), self.leeway, end)? {
                Verdict::Found(draft) => {
                    self.fruitless = 0;
                    self.offer(draft, self.leeway);
                    break;
                }
                // No leeway finds a better plan, so only the proof is left to do.
                Verdict::Refuted(_) if wider(self.leeway) == self.leeway => break,
                Verdict::Refuted(_) => {
                    (self.leeway, self.fruitless) = (wider(self.leeway), self.fruitless + 1)
                }
                Verdict::Unfinished | Verdict::TooDeep => {}
            }
        }
        Ok(())
    }

    /// Spends a little more work on a low average among the plans with the best worst case.
    pub fn polish(&mut self) {
        let room = Room { cost: self.best.worst, ..self.goal.room() };
        if let Ok(draft) = policy::polished(self.goal, &self.memo, room, self.best_leeway, self.spent)
            && draft.worst <= self.best.worst
            && draft.depth <= self.goal.cap
            && draft.total < self.best.total
        {
            self.best = draft;
        }
    }

    fn attempt(&mut self, limit: f64, leeway: u32, until: u64) -> Result<Verdict, Error> {
        let (verdict, work) =
            self.goal.attempt(&self.memo, Attempt { limit, leeway, work: until - self.spent })?;
        self.spent += work;
        self.too_deep |= matches!(verdict, Verdict::TooDeep);
        Ok(verdict)
    }
}
