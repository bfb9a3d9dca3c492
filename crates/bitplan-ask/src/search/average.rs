//! The plan with the least weighted cost, if that is under a limit.
//!
//! Values are sums of weight times cost, in `f64`. A plan must beat the best so far by [`SLACK`], far
//! more than rounding adds up to and far less than the tolerance of "optimal". Where rows take several
//! leads, a set's value depends on the weights that arrive, so they are part of its key.

use super::floors::{Peeling, balanced, huffman};
use super::memo::Known;
use super::worst::score;
use super::{Effort, Found, Halt, Key, Queue, Shared, Stack, leeway_after, most_ends, start_key};
use crate::compile::Compiled;
use crate::matrix::bits::members;
use crate::matrix::{Room, Rows, Tally};

const SLACK: f64 = 1e-12;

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
    queue: Queue,
    peeling: Peeling,
    /// The weight of all the rows.
    mass: f64,
    /// The least that a live split costs.
    cheapest: f64,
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
    /// The weight of every row, if they weigh the same, keep their weight and are all rivals. Floors then
    /// follow from counts alone.
    even: Option<f64>,
    masses: Vec<f64>,
}

impl<'a> Average<'a> {
    pub fn new(shared: Shared<'a>, compiled: &'a Compiled, effort: Effort<'a>) -> Self {
        let (weights, all_rivals) =
            (&compiled.weights, compiled.sharp && compiled.matrix.labels.ends.is_empty());
        let even =
            weights.first().copied().filter(|first| all_rivals && weights.iter().all(|other| other == first));
        Self { shared, compiled, effort, stack: Stack::new(), even, masses: Vec::new() }
    }

    /// The value to ask for so as to get a plan better than one of `value`.
    pub fn under(value: f64) -> f64 {
        value * (1.0 - SLACK)
    }

    /// The best plan if its value is under `limit`. Otherwise no split, and a bound of at least `limit`.
    pub fn least(&mut self, task: Task, limit: f64) -> Result<Found, Halt> {
        if self.shared.matrix.rivals(task.rows).is_none() {
            return Ok(Found::END);
        }
        let mut frame = self.stack.enter()?;
        let found = self.recall_or_branch(&mut frame, task, limit);
        self.stack.leave(frame);
        found
    }

    fn recall_or_branch(&mut self, frame: &mut Frame, task: Task, limit: f64) -> Result<Found, Halt> {
        let Shared { matrix, memo, worth_keeping, .. } = self.shared;
        let start = self.effort.spent;
        frame.tally.count(matrix, task.rows);
        self.effort.spend(2 * frame.tally.work)?;
        let floor = self.first_floor(frame, task);
        if floor >= limit && self.even.is_some() && limit > 0.0 || floor.is_infinite() {
            return Ok(Found { value: floor, split: None });
        }

        start_key(&mut frame.key, matrix, task.rows, &frame.tally, task.room.questions, task.leeway);
        frame.key.words.extend(task.room.cost.is_finite().then_some(task.room.cost.to_bits()));
        if !self.compiled.sharp {
            frame.key.words.extend(task.rows.iter().map(|row| task.weights[row].to_bits()));
        }
        frame.key.seal();
        let known = memo.get(&frame.key);
        if known.upper.is_finite() {
            return Ok(Found {
                value: known.upper,
                split: (known.upper < limit).then_some(known.split as usize),
            });
        }
        let floor = floor.max(known.lower);
        if floor >= limit && (self.even.is_some() || known.lower > 0.0) {
            return Ok(Found { value: floor, split: None });
        }

        let found = self.branch(frame, task, floor, limit)?;
        let work = self.effort.spent - start;
        if work >= worth_keeping {
            let known = match found.split {
                Some(split) => Known { lower: found.value, upper: found.value, split: split as u32 },
                None => Known { lower: found.value, ..known },
            };
            memo.put(&frame.key, known, work);
        }
        Ok(found)
    }

    /// Measures the set, and bounds it without looking at its splits one by one.
    #[inline(always)]
    fn first_floor(&mut self, frame: &mut Frame, task: Task) -> f64 {
        let (matrix, tally) = (self.shared.matrix, &frame.tally);
        let prices = &matrix.prices;
        if task.room != Room::ANY && tally.rivals().max(2) > most_ends(matrix, tally, prices.depth(task.room))
        {
            return f64::INFINITY;
        }
        frame.cheapest = match prices.are_equal() {
            true => prices.cheapest,
            false => members(&tally.live).map(|split| prices.cost[split]).fold(prices.dearest, f64::min),
        };
        let Some(weight) = self.even else {
            frame.mass = task.rows.iter().map(|row| task.weights[row]).sum();
            return frame.mass * frame.cheapest;
        };
        frame.mass = weight * f64::from(tally.rows);
        if tally.widest == 2 {
            frame.peeling.measure(matrix, tally);
        }
        weight * frame.cheapest * Self::even_depth(frame, tally.rows) as f64
    }

    /// The least total depth of so many of the frame's rows.
    #[inline(always)]
    fn even_depth(frame: &Frame, rows: u32) -> u64 {
        if frame.tally.widest == 2 { frame.peeling.floor(rows) } else { balanced(rows, frame.tally.widest) }
    }

    fn branch(&mut self, frame: &mut Frame, task: Task, floor: f64, mut limit: f64) -> Result<Found, Halt> {
        let matrix = self.shared.matrix;
        let mut bound = self.queue_splits(frame, task, limit)?;
        let mut best = None;
        let claims = self.shared.claims_at(self.stack.ply, &frame.key);
        while let Some(turn) = frame.queue.next(task.leeway, claims, |_| true) {
            if turn.floor >= limit {
                frame.queue.close();
                continue;
            }
            let room = task.room.after(matrix.prices.cost[turn.split]);
            let below = Task { room, leeway: leeway_after(task.leeway, turn.rank), ..task };
            let value = self.try_split(frame, below, turn.split, limit)?;
            bound = bound.min(value);
            if value < limit {
                best = Some(Found { value, split: Some(turn.split) });
                limit = Self::under(value);
                if floor >= limit {
                    break;
                }
            }
        }
        Ok(best.unwrap_or(Found { value: bound.max(floor), split: None }))
    }

    /// Queues the splits whose floor is under `limit`. Returns the least floor of the others.
    fn queue_splits(&mut self, frame: &mut Frame, task: Task, limit: f64) -> Result<f64, Halt> {
        let matrix = self.shared.matrix;
        let most_labels = match task.room == Room::ANY {
            true => u32::MAX,
            false => most_ends(matrix, &frame.tally, matrix.prices.depth(task.room) - 1)
                .saturating_add(frame.tally.loose),
        };
        frame.queue.clear();
        let mut bound = f64::INFINITY;
        let askable = std::mem::take(&mut frame.tally.askable);
        for split in members(&askable) {
            let cost = matrix.prices.cost[split];
            if frame.tally.largest[split] <= most_labels && task.room.affords(cost) {
                let leads =
                    matrix.layout.planes_of(split).map(|plane| self.lead_floor(frame, task, split, plane));
                let floor = leads.sum::<f64>() + cost * frame.mass;
                if floor < limit {
                    frame.queue.push(split, floor, score(matrix, &frame.tally, split));
                } else {
                    bound = bound.min(floor);
                }
            }
        }
        let each = if self.even.is_some() { 6 } else { 30 + 8 * u64::from(frame.tally.rows) };
        let work = each * crate::matrix::bits::count(&askable) as u64;
        frame.tally.askable = askable;
        self.effort.spend(work)?;
        Ok(bound)
    }

    /// A bound on one lead. Mutual rivals end apart, so their shortest paths are a prefix code.
    #[inline(always)]
    fn lead_floor(&mut self, frame: &mut Frame, task: Task, split: usize, plane: usize) -> f64 {
        let matrix = self.shared.matrix;
        let (rows, pairs) = frame.tally.lead(matrix, split, plane);
        if let Some(weight) = self.even {
            return weight * frame.cheapest * Self::even_depth(frame, rows) as f64;
        } else if pairs == 0.0 {
            return 0.0;
        }
        frame.child.select(task.rows, matrix.lead(split, plane));
        self.masses.clear();
        let (mut label, mut loose) = (0, 0.0);
        for row in frame.child.iter() {
            let weight = task.weights[row]
                * if self.compiled.sharp { 1.0 } else { self.compiled.share(row, split, plane) };
            if matrix.labels.is_loose(row) {
                loose += weight;
            } else if let Some(mass) = self.masses.last_mut().filter(|_| row < label) {
                *mass += weight;
            } else {
                self.masses.push(weight);
                label = matrix.labels.of(row);
            }
        }
        let depth = match self.masses.len() {
            0 | 1 if matrix.rivals(&frame.child).is_none() => 0.0,
            0 | 1 => loose + self.masses.iter().sum::<f64>(),
            _ => loose + huffman(&mut self.masses, frame.tally.widest),
        };
        depth * frame.cheapest
    }

    /// The value of the best plan that starts with `split` if that is under `limit`, else a bound of at
    /// least `limit`. `task` has the room and leeway that the split leaves.
    fn try_split(&mut self, frame: &mut Frame, task: Task, split: usize, limit: f64) -> Result<f64, Halt> {
        let matrix = self.shared.matrix;
        let mut settled = matrix.prices.cost[split] * frame.mass;
        // So few rows have one shape of plan only, and it meets their floor.
        let few = if self.even.is_some() && matrix.prices.are_equal() {
            2 + u32::from(frame.tally.widest == 2)
        } else {
            0
        };
        frame.open.clear();
        for plane in matrix.layout.planes_of(split) {
            let (rows, pairs) = frame.tally.lead(matrix, split, plane);
            if pairs > 0.0 {
                let floor = self.lead_floor(frame, task, split, plane);
                if rows <= few && matrix.prices.surely_fit(rows - 1, task.room) {
                    settled += floor;
                } else {
                    frame.open.push(Open { plane, rows, floor });
                }
            }
        }
        frame.open.sort_unstable_by_key(|open| open.rows);
        // Glance at the larger leads first: a limit of 0 brings back a better floor and searches nothing.
        // Then solve the leads from the smallest, which leaves the largest the tightest limit.
        let count = frame.open.len();
        for (step, at) in (1..count).rev().chain(0..count).enumerate() {
            let others: f64 =
                frame.open.iter().enumerate().filter(|other| other.0 != at).map(|other| other.1.floor).sum();
            let Open { plane, floor, .. } = frame.open[at];
            let (glance, own_limit) = (step + 1 < count, limit - settled - others);
            frame.child.select(task.rows, matrix.lead(split, plane));
            let weights = if self.compiled.sharp {
                task.weights
            } else {
                frame.child_weights.resize(matrix.len(), 0.0);
                frame.child.iter().for_each(|row| {
                    frame.child_weights[row] = task.weights[row] * self.compiled.share(row, split, plane)
                });
                &frame.child_weights
            };
            let found = self
                .least(Task { rows: &frame.child, weights, ..task }, if glance { 0.0 } else { own_limit })?;
            frame.open[at].floor = floor.max(found.value);
            if found.value >= own_limit {
                return Ok(limit.max(settled + others + found.value));
            }
        }
        Ok(settled + frame.open.iter().map(|open| open.floor).sum::<f64>())
    }
}
