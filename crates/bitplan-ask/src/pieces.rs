//! Plans for tables too large to search whole: a greedy trunk, and below it small pieces that are
//! compiled and searched one by one. A piece has its own thresholds, so the trunk may do with few.

use crate::compile::{Compiled, Part};
use crate::draft::{Arrival, Draft};
use crate::goal::Goal;
use crate::matrix::{Rows, Tally};
use crate::planner::Planner;
use crate::search::EXACT;
use crate::tuning::Tuning;
use crate::{Error, Objective, policy};

/// With less work than this, writing the plan out again would take longer than improving it.
const LEAST_WORK_PER_ROW: u64 = 1 << 13;

/// A piece is proved only so that work on it can stop, which is worth one part in so many.
const PROVING_SHARE: u64 = 16;

/// Each thread gets so many pieces before they are grafted, and their memory is counted.
const PIECES_IN_A_BATCH: usize = 64;

/// A row of a piece that waits its turn: its number and its weight.
const BYTES_PER_WAITING_ROW: usize = 16;

/// A sample's matrix is this many times smaller than the largest that is not thinned. A cell of it takes about
/// two bytes while it is made, so it also has this many times fewer cells than there are bytes of memory.
const SAMPLE_SHARE: usize = 8;

/// Writes a plan, with about `work_per_row` spent on each piece. For the worst case, only pieces
/// whose paths cost `to_beat` or more are worked on. The plan may be over the cap.
pub(crate) fn plan(goal: Goal, work_per_row: u64, to_beat: f64) -> Result<Draft, Error> {
    let (compiled, matrix) = (goal.compiled, &goal.compiled.matrix);
    let (mut pieces, mut tally) = (Vec::new(), Tally::default());
    let mut draft = Draft::write(compiled, false, goal.budget, |rows, arrival| {
        let large = rows.len() > goal.tuning.piece_rows || rows.len() == matrix.len();
        let split = if large && matrix.rivals(rows).is_some() {
            policy::likeliest(matrix, rows, &mut tally)
        } else {
            None
        };
        if split.is_none() {
            pieces.push((part(compiled, rows, arrival), Arrival { weights: Vec::new(), ..*arrival }));
        }
        Ok(split)
    })?;
    pieces.retain(|(part, _)| compiled.rules.objects(part.rows.iter().copied()).len() > 1);
    let waiting: usize = pieces.iter().map(|(part, _)| BYTES_PER_WAITING_ROW * part.rows.len()).sum();
    let left = goal.budget.holding(compiled.bytes() + waiting as u64);
    while !pieces.is_empty() {
        let batch = pieces.split_off(pieces.len().saturating_sub(PIECES_IN_A_BATCH * left.threads()));
        left.require(draft.bytes)?;
        let budget = &left.holding(draft.bytes).per_thread();
        let solve = |(part, arrival): (Part, Arrival)| {
            let cap = arrival.room_left(goal.room()).questions;
            (piece(Goal { cap, budget, ..goal }, &part, work_per_row, to_beat - arrival.cost), arrival)
        };
        for (piece, arrival) in left.map(batch, solve) {
            draft.graft(&arrival, piece?);
        }
    }
    Ok(draft)
}

/// The table's rows behind a set, each with its share of the weight that has arrived.
fn part(compiled: &Compiled, rows: &Rows, arrival: &Arrival) -> Part {
    let mut part = Part { first: compiled.part.first.filter(|_| arrival.asked == 0), ..Part::default() };
    for (row, arrived) in rows.iter().zip(&arrival.weights) {
        let share = if compiled.weights[row] > 0.0 { arrived / compiled.weights[row] } else { 0.0 };
        part.rows.extend(compiled.table_rows(row));
        part.weights.extend(
            compiled.members(row).iter().map(|&member| share * compiled.part.weights[member as usize]),
        );
    }
    part
}

fn piece(whole: Goal, part: &Part, work_per_row: u64, to_beat: f64) -> Result<Draft, Error> {
    if whole.budget.exhausted() {
        return Err(Error::Stopped);
    }
    let (rows, columns) = (part.rows.len(), whole.compiled.rules.table.columns.len());
    let most_cells = match whole.tuning {
        // If the thinned splits were of no use to any of the rows, only all of them will do.
        _ if rows == whole.compiled.part.rows.len() => None,
        // A piece that they left large gets a trunk of its own.
        Tuning { piece_rows, most_cells, .. } if rows > *piece_rows => {
            Some((rows * columns * piece_rows / 2).min(*most_cells))
        }
        Tuning { most_cells, .. } => Some(*most_cells),
    };
    let compiled = Compiled::new(whole.compiled.rules, part, most_cells, whole.budget)?;
    let goal =
        Goal { compiled: &compiled, tuning: &Tuning { threaded_work: u64::MAX, ..*whole.tuning }, ..whole };
    if !compiled.complete {
        return plan(goal, work_per_row, to_beat);
    }
    let greedy = policy::greedy(goal)?;
    if greedy.depth > goal.cap {
        return Ok(greedy);
    }
    let (mut planner, work) =
        (Planner::new(goal, greedy), work_per_row.saturating_mul(part.rows.len() as u64));
    let matters = |planner: &Planner| goal.objective == Objective::Average || planner.upper() >= to_beat;
    while planner.spent < work && planner.is_open() && matters(&planner) {
        planner.improve(work)?;
        planner.prove(work / PROVING_SHARE)?;
    }
    Ok(planner.best)
}

/// Offers the planner a plan whose pieces have had a round's work, once that is enough to matter.
pub(crate) fn improve(goal: Goal, planner: &mut Planner, round: u64) -> Result<(), Error> {
    let work_per_row = round / goal.compiled.part.rows.len() as u64;
    if work_per_row >= LEAST_WORK_PER_ROW && planner.is_open() {
        planner.offer(plan(goal, work_per_row, planner.upper())?, EXACT);
    }
    Ok(())
}

/// Some rows, few enough to need no thinning. Their worst case bounds the table's.
pub(crate) fn sample(Goal { compiled, tuning, budget, .. }: Goal) -> Part {
    let cells = tuning.most_cells.min(budget.holding(compiled.bytes()).memory() as usize);
    let len = (cells / SAMPLE_SHARE / compiled.rules.table.columns.len()).isqrt();
    let rows =
        fastrand::Rng::with_seed(budget.seed()).choose_multiple(compiled.part.rows.iter().copied(), len);
    Part { weights: vec![1.0; rows.len()], rows, first: None }
}
