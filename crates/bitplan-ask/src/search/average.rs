//! The plan with the least weighted cost, if that is under a limit.
//!
//! Values are sums of weight times cost, in `f64`. A plan must beat the best so far by [`SLACK`], far
//! more than rounding adds up to and far less than the tolerance of "optimal". Where rows take several
//! leads, a set's value depends on the weights that arrive, so they are part of its key.

use super::floors::Floors;
use super::memo::Known;
use super::shortlist::Shortlist;
use super::{Effort, Found, Halt, Key, Queue, Shared, Stack, leeway_after, most_ends, most_labels};
use crate::compile::Compiled;
use crate::matrix::bits::members;
use crate::matrix::{Room, Rows, Tally};

/// The share of its value by which a plan must beat the best.
const SLACK: f64 = 1e-12;

/// Splits are tried in the order of their floors, raised by up to this share for the pairs that they leave.
const TIE_BREAK: f32 = 1e-3;

/// The limit that asks for a bound only.
const GLANCE: f64 = f64::NEG_INFINITY;

/// So few even rows are solved sooner than they are looked up.
const FEW_ROWS: usize = 9;

/// Sets come back more often than in a search for the worst case, so they are kept for this many times less work.
const KEENNESS: u64 = 5;

/// A set of rows to solve.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub rows: &'a Rows,
    /// By row of the matrix. Only those of `rows` are read.
    pub weights: &'a [f64],
    pub room: Room,
    pub leeway: u32,
}

/// A lead that needs more questions.
#[derive(Clone, Copy)]
struct Open {
    plane: usize,
    rows: u32,
    floor: f64,
}

#[derive(Default)]
struct Frame {
    tally: Tally,
    key: Key,
    floors: Floors,
    queue: Queue,
    /// By split, the floors of those in the queue, unless they are in order.
    queued: Vec<f64>,
    shortlist: Shortlist,
    open: Vec<Open>,
    child: Rows,
    child_weights: Vec<f64>,
}

/// One thread's search for the average.
pub(crate) struct Average<'a> {
    shared: Shared<'a>,
    compiled: &'a Compiled<'a>,
    pub effort: Effort<'a>,
    stack: Stack<Frame>,
}

impl<'a> Average<'a> {
    pub fn new(shared: Shared<'a>, compiled: &'a Compiled, effort: Effort<'a>) -> Self {
        Self { shared, compiled, effort, stack: Stack::default() }
    }

    /// The value to ask for so as to get a plan better than one of `value`.
    pub fn under(value: f64) -> f64 {
        value * (1.0 - SLACK)
    }

    /// The best plan if its value is under `limit`. Otherwise no split, and a bound of at least `limit`.
    pub fn least(&mut self, task: &Task, limit: f64) -> Result<Found, Halt> {
        if self.shared.matrix.rivals(task.rows).is_none() {
            return Ok(Found::END);
        }
        let mut frame = self.stack.enter()?;
        let found = self.recall_or_branch(&mut frame, task, limit);
        self.stack.leave(frame);
        found
    }

    #[inline(always)]
    fn recall_or_branch(&mut self, frame: &mut Frame, task: &Task, limit: f64) -> Result<Found, Halt> {
        let (Shared { matrix, memo, .. }, start) = (self.shared, self.effort.spent);
        // Where the key takes a count anyway, or the rows are few, a floor is cheaper than a look-up.
        let few = self.compiled.even.is_some() && task.rows.has_at_most(FEW_ROWS);
        let measured = if few || Key::needs_tally(matrix) { Some(self.measure(frame, task)?) } else { None };
        if let Some(floor) = measured
            && (few || (self.settles(floor, limit) && limit != GLANCE))
        {
            return self.branch(frame, task, floor, limit);
        }

        frame.key.start(matrix, task.rows, &frame.tally, task.room.questions, task.leeway);
        frame.key.words.extend(task.room.cost.is_finite().then_some(task.room.cost.to_bits()));
        if !self.compiled.matrix.sharp {
            frame.key.words.extend(task.rows.iter().map(|row| task.weights[row].to_bits()));
        }
        frame.key.seal();
        self.effort.spend(Key::WORK)?;
        let Known { lower, upper, split } = memo.get(&frame.key).unwrap_or(Known::NOTHING);
        if (lower > 0.0 && lower >= limit) || upper < limit {
            return Ok(Found { value: lower, split: (upper < limit).then_some(split as usize) });
        }

        let floor = measured.map_or_else(|| self.measure(frame, task), Ok)?.max(lower);
        let found = self.branch(frame, task, floor, limit)?;
        let work = self.effort.spent - start;
        if work >= self.shared.worth_keeping / KEENNESS && (measured.is_none() || !self.settles(floor, limit))
        {
            let upper = if found.split.is_some() { found.value } else { f64::INFINITY };
            let known = Known { lower: found.value, upper, split: found.split.unwrap_or(0) as u32 };
            memo.put(&frame.key, known, work);
        }
        Ok(found)
    }

    /// Whether a set's own floor is answer enough. Unless the rows are even, its splits give a far better one.
    #[inline(always)]
    fn settles(&self, floor: f64, limit: f64) -> bool {
        floor >= limit && (self.compiled.even.is_some() || floor.is_infinite())
    }

    /// Counts the set, and gives its floor.
    #[inline(always)]
    fn measure(&mut self, frame: &mut Frame, task: &Task) -> Result<f64, Halt> {
        let (matrix, tally) = (self.shared.matrix, &mut frame.tally);
        tally.count(matrix, task.rows);
        self.effort.spend(2 * tally.work)?;
        let cramped = task.room != Room::ANY
            && tally.rivals().max(2) > most_ends(matrix, tally, matrix.prices.depth(task.room));
        Ok(if cramped { f64::INFINITY } else { frame.floors.measure(self.compiled, task, tally) })
    }

    fn branch(&mut self, frame: &mut Frame, task: &Task, floor: f64, mut limit: f64) -> Result<Found, Halt> {
        if self.settles(floor, limit) {
            return Ok(Found::bound(floor));
        }
        let mut bound = self.queue_splits(frame, task, limit)?;
        let mut best = None;
        let claims = self.shared.claims_at(self.stack.ply, &frame.key);
        while let Some(turn) = frame.queue.next(task.leeway, claims, |_| true) {
            let in_order = self.in_order(&frame.tally);
            let at_least = if in_order {
                frame.floors.of_split(self.compiled, task, &frame.tally, turn.split)
            } else {
                frame.queued[turn.split]
            };
            if at_least >= limit {
                bound = bound.min(at_least);
                if in_order {
                    frame.queue.close();
                }
                continue;
            }
            let room = task.room.after(self.shared.matrix.prices.cost[turn.split]);
            let below = Task { room, leeway: leeway_after(task.leeway, turn.rank), ..*task };
            let value = self.try_split(frame, &below, turn.split, limit)?;
            bound = bound.min(value);
            if value < limit {
                best = Some(Found { value, split: Some(turn.split) });
                limit = Self::under(value);
                if floor >= limit {
                    break;
                }
            }
        }
        Ok(best.unwrap_or(Found::bound(bound.max(floor))))
    }

    /// Whether the splits' floors rise with their scores, so that they need only be found one by one.
    #[inline(always)]
    fn in_order(&self, tally: &Tally) -> bool {
        self.compiled.even.is_some() && tally.widest == 2 && self.shared.matrix.prices.are_equal()
    }

    /// Queues the splits that may be under `limit`. Returns the least floor of the others.
    #[inline(always)]
    fn queue_splits(&mut self, frame: &mut Frame, task: &Task, limit: f64) -> Result<f64, Halt> {
        let (matrix, Frame { tally, floors, queue, queued, shortlist, .. }) = (self.shared.matrix, frame);
        let most_labels = match task.room == Room::ANY {
            true => u32::MAX,
            false => most_labels(matrix, tally, matrix.prices.depth(task.room)),
        };
        let allowed = |&split: &usize| {
            tally.largest[split] <= most_labels && task.room.affords(matrix.prices.cost[split])
        };
        let mut bound = f64::INFINITY;
        queue.clear();
        if self.in_order(tally) {
            for split in members(&tally.askable).filter(allowed) {
                queue.push(split, tally.largest[split] as f32);
            }
            self.effort.spend(40 + 3 * queue.waiting() as u64)?;
            return Ok(bound);
        }
        queued.resize(tally.largest.len(), 0.0);
        let work = if self.compiled.even.is_some() { 15 } else { 30 + 8 * u64::from(tally.rows) };
        self.effort.spend(shortlist.pick(matrix, task, tally, floors.mass, allowed))?;
        for &split in &shortlist.splits {
            self.effort.spend(work)?;
            queued[split] = floors.of_split(self.compiled, task, tally, split);
            if queued[split] < limit {
                let pairs_left = tally.score[split] / tally.unsplit;
                queue.push(split, queued[split] as f32 * (1.0 + TIE_BREAK * pairs_left));
            } else {
                bound = bound.min(queued[split]);
            }
        }
        Ok(bound)
    }

    /// The value of the best plan that starts with `split` if that is under `limit`, else a bound of at
    /// least `limit`. `task` has the room and leeway that the split leaves.
    #[inline(always)]
    fn try_split(&mut self, frame: &mut Frame, task: &Task, split: usize, limit: f64) -> Result<f64, Halt> {
        let (compiled, matrix) = (self.compiled, self.shared.matrix);
        let mut settled = matrix.prices.cost[split] * frame.floors.mass;
        // So few even rows have one shape of plan only, and it meets their floor.
        let one_shape = compiled.even.is_some() && matrix.prices.are_equal();
        let few = if one_shape { 2 + u32::from(frame.tally.widest == 2) } else { 0 };
        frame.open.clear();
        for plane in matrix.layout.planes_of(split) {
            let (rows, pairs) = frame.tally.lead(matrix, split, plane);
            if pairs > 0.0 {
                let floor = frame.floors.of_lead(compiled, task, &frame.tally, split, plane);
                if rows <= few && matrix.prices.surely_fit(rows - 1, task.room) {
                    settled += floor;
                } else {
                    frame.open.push(Open { plane, rows, floor });
                }
            }
        }
        frame.open.sort_unstable_by_key(|open| open.rows);
        // Glance at the larger leads. Then solve all from the smallest, which leaves the largest the
        // tightest limit.
        let count = frame.open.len();
        for step in 1..2 * count {
            let at = count.abs_diff(step);
            let others: f64 =
                frame.open[..at].iter().chain(&frame.open[at + 1..]).map(|other| other.floor).sum();
            let (Open { plane, floor, .. }, own_limit) = (frame.open[at], limit - settled - others);
            frame.child.select(task.rows, matrix.lead(split, plane));
            let mut child = Task { rows: &frame.child, ..*task };
            if !compiled.matrix.sharp {
                frame.child_weights.resize(matrix.len(), 0.0);
                for row in frame.child.iter() {
                    frame.child_weights[row] = task.weights[row] * compiled.share(row, split, plane);
                }
                child.weights = &frame.child_weights;
            }
            let value = self.least(&child, if step < count { GLANCE } else { own_limit })?.value;
            if value >= own_limit {
                return Ok(limit.max(settled + others + value));
            }
            frame.open[at].floor = floor.max(value);
        }
        Ok(settled + frame.open.iter().map(|open| open.floor).sum::<f64>())
    }
}
