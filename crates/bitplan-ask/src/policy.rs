//! The ways to choose a split for each set of a [`Draft`].
//!
//! A search returns only a value and a first split. Its plan is read out by asking it again at every
//! set: the memo answers for those that took long, and the rest are quick.

use crate::compile::Compiled;
use crate::draft::{Arrival, Draft};
use crate::goal::Goal;
use crate::matrix::{Matrix, Room, Rows, Tally};
use crate::search::{Average, EXACT, Effort, Halt, Memo, Shared, Task, Worst, greedy_split};
use crate::{Error, Objective, blame};

/// Lowering the average of a best worst case may always take this much work, or else this share of the
/// work of its proof.
const LEAST_POLISH: u64 = 1 << 21;
const POLISH_SHARE: u64 = 8;

/// The sets at one level of the plan get one part in so many of that work.
const POLISH_LEVELS: u64 = 16;

/// The split that looks best, if any may be put.
pub(crate) fn likeliest(matrix: &Matrix, rows: &Rows, tally: &mut Tally) -> Option<usize> {
    tally.count(matrix, rows);
    greedy_split(matrix, tally)
}

/// The plan that always takes the likeliest split, with no regard to a cap. If it gets stuck then so
/// does every plan, for a plan serves any subset of its rows.
pub(crate) fn greedy(goal: Goal) -> Result<Draft, Error> {
    let (matrix, mut tally) = (&goal.compiled.matrix, Tally::default());
    Draft::write(goal.compiled, false, goal.budget, |rows, _| match matrix.rivals(rows) {
        None => Ok(None),
        Some(_) => {
            likeliest(matrix, rows, &mut tally).map(Some).ok_or_else(|| blame::nothing_applies(goal, rows))
        }
    })
}

/// The plan that a search has just found, or a better one.
pub(crate) fn replayed(goal: Goal, memo: &Memo, room: Room, leeway: u32) -> Result<Draft, Error> {
    let (shared, effort) = (goal.alone(memo), Effort::patient(goal.budget));
    match goal.objective {
        Objective::Worst => {
            let mut search = Fitting::new(shared, effort, leeway);
            Draft::write(goal.compiled, false, goal.budget, |rows, arrival| {
                search.choose(rows, arrival.room_left(room))
            })
        }
        Objective::Average => {
            let mut search = Weighing::new(shared, goal.compiled, effort);
            Draft::write(goal.compiled, true, goal.budget, |rows, arrival| {
                Ok(search.choose(rows, arrival, room, leeway)?)
            })
        }
    }
}

/// A plan within `room` that has the best average below every set where that is quick to find.
pub(crate) fn polished(goal: Goal, memo: &Memo, room: Room, leeway: u32, proof: u64) -> Result<Draft, Error> {
    let Goal { compiled, budget, .. } = goal;
    let averages = Memo::new(budget, compiled.bytes() + memo.bytes());
    let mut weighing = Weighing::new(goal.alone(&averages), compiled, Effort::patient(budget));
    let work = LEAST_POLISH.max(proof / POLISH_SHARE);
    let mut fitting = Fitting::new(goal.alone(memo), Effort::new(budget, work), leeway);
    let per_row = work / POLISH_LEVELS / compiled.matrix.len().max(1) as u64;
    Draft::write(compiled, false, budget, |rows, arrival| {
        let effort = &mut weighing.search.effort;
        let mut split = None;
        if effort.spent < work {
            effort.allow(per_row * rows.len() as u64);
            split = weighing.choose(rows, arrival, room, EXACT).unwrap_or(None);
        }
        split.map_or_else(|| fitting.choose(rows, arrival.room_left(room)), |split| Ok(Some(split)))
    })
}

/// Chooses splits that keep within a room.
struct Fitting<'a> {
    search: Worst<'a>,
    matrix: &'a Matrix,
    leeway: u32,
    tally: Tally,
}

impl<'a> Fitting<'a> {
    fn new(shared: Shared<'a>, effort: Effort<'a>, leeway: u32) -> Self {
        Self { search: Worst::new(shared, effort), matrix: shared.matrix, leeway, tally: Tally::default() }
    }

    fn choose(&mut self, rows: &Rows, room: Room) -> Result<Option<usize>, Error> {
        if self.matrix.rivals(rows).is_none() {
            return Ok(None);
        }
        // Which splits a leeway reaches depends on the cores met on the way, so it may fall short this time.
        let found = match self.search.fit(rows, room, self.leeway)? {
            Some(found) => found,
            None => self.search.fit(rows, room, EXACT)?.ok_or(Error::Stopped)?,
        };
        Ok(found.split.or_else(|| likeliest(self.matrix, rows, &mut self.tally)))
    }
}

/// Chooses the splits of the best average.
struct Weighing<'a> {
    search: Average<'a>,
    weights: Vec<f64>,
}

impl<'a> Weighing<'a> {
    fn new(shared: Shared<'a>, compiled: &'a Compiled, effort: Effort<'a>) -> Self {
        Self { search: Average::new(shared, compiled, effort), weights: compiled.weights.clone() }
    }

    fn choose(
        &mut self,
        rows: &Rows,
        arrival: &Arrival,
        room: Room,
        leeway: u32,
    ) -> Result<Option<usize>, Halt> {
        rows.iter().zip(&arrival.weights).for_each(|(row, &weight)| self.weights[row] = weight);
        let task = Task { rows, weights: &self.weights, room: arrival.room_left(room), leeway };
        Ok(self.search.least(&task, f64::INFINITY)?.split)
    }
}
