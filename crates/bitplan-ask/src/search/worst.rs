//! Is there a plan whose every path stays within a given room?
//!
//! A plan for some rows serves any subset of them too: drop the questions that no longer rule anything
//! out. So a failure names its *core*, a subset that fails alone, and every split with a lead that
//! holds the whole core fails with it. A core is kept as just that: the leads that hold it.

use super::cover::{self, Case, Cover, Spine};
use super::endgame::{self, Endgame};
use super::memo::Known;
use super::{
    EXACT, Effort, Found, Halt, Key, Queue, SHARED_PLIES, Shared, Stack, leeway_after, most_ends,
    most_labels, score,
};
use crate::matrix::bits::{self, has, intersect, members};
use crate::matrix::{Matrix, Room, Rows, Tally};

#[derive(Default)]
struct Frame {
    tally: Tally,
    key: Key,
    queue: Queue,
    /// The splits that no core has refuted.
    alive: Vec<u64>,
    /// The cores met so far, as one.
    core: Vec<u64>,
    /// The leads of the split in hand: how hard each is, and its plane.
    leads: Vec<(f32, usize)>,
    child: Rows,
}

impl Frame {
    /// Queues the splits that are within `room` and pass the count.
    #[inline(always)]
    fn start(&mut self, matrix: &Matrix, room: Room, depth: u32) {
        let tally = &self.tally;
        let most_labels = most_labels(matrix, tally, depth);
        self.queue.clear();
        for split in members(&tally.askable) {
            if tally.largest[split] <= most_labels && room.affords(matrix.prices.cost[split]) {
                self.queue.push(split, score(matrix, tally, split));
            }
        }
        self.alive.clear();
        self.alive.extend(tally.live.iter().copied());
        // It may take every row to show why a split was left out of the queue.
        let left_out = self.queue.waiting() < tally.live_splits as usize;
        self.core.clear();
        self.core.extend(tally.closure.iter().map(|&leads| if left_out { leads } else { u64::MAX }));
    }
}

/// The working space of a search, which the next one may take over.
#[derive(Default)]
pub(crate) struct Scratch {
    stack: Stack<Frame>,
    endgame: Endgame,
    cover: Cover,
    /// The core of the latest failure.
    core: Vec<u64>,
}

/// One thread's search for the worst case.
pub(crate) struct Worst<'a> {
    shared: Shared<'a>,
    pub effort: Effort<'a>,
    pub scratch: Scratch,
}

impl<'a> Worst<'a> {
    pub fn new(shared: Shared<'a>, effort: Effort<'a>) -> Self {
        Self::reusing(Scratch::default(), shared, effort)
    }

    pub fn reusing(mut scratch: Scratch, shared: Shared<'a>, effort: Effort<'a>) -> Self {
        scratch.core.resize(shared.matrix.layout.planes, 0);
        scratch.cover.reset();
        Self { shared, effort, scratch }
    }

    /// A plan for `rows` within `room`, if there is one. Its value may be overstated, but not past the room.
    pub fn fit(&mut self, rows: &Rows, room: Room, leeway: u32) -> Result<Option<Found>, Halt> {
        let matrix = self.shared.matrix;
        let depth = matrix.prices.depth(room);
        // Where all rows are rivals, counting finds the last two questions sooner.
        let last =
            if matrix.labels.ends.is_empty() && matrix.labels.loose.is_empty() { 1 } else { endgame::DEPTH };
        if depth <= last && !matrix.is_pinned(rows) {
            let (found, work) = self.scratch.endgame.solve(matrix, rows, depth, &mut self.scratch.core);
            self.effort.spend(work)?;
            // The endgame counts questions only, so its plan may be too dear where another is not.
            if found.is_none_or(|found| found.value <= room.cost) {
                return Ok(found);
            }
        } else if matrix.rivals(rows).is_none() {
            return Ok(Some(Found::END));
        }
        let mut frame = self.scratch.stack.enter()?;
        let found = self.recall_or_branch(&mut frame, rows, room, depth, leeway);
        self.scratch.stack.leave(frame);
        found
    }

    fn recall_or_branch(
        &mut self,
        frame: &mut Frame,
        rows: &Rows,
        room: Room,
        depth: u32,
        leeway: u32,
    ) -> Result<Option<Found>, Halt> {
        let Shared { matrix, memo, worth_keeping, .. } = self.shared;
        let tally = &mut frame.tally;
        tally.count(matrix, rows);
        self.effort.spend(2 * tally.work)?;
        if depth == 0 || tally.rivals() > most_ends(matrix, tally, depth) {
            return self.fail(&tally.closure);
        }

        if let Some(found) = self.plain_plan(rows, tally, room) {
            return Ok(Some(found));
        }

        let capped = matrix.prices.depth(Room { questions: u32::MAX, ..room }) > room.questions;
        frame.key.start(matrix, rows, tally, if capped { room.questions } else { u32::MAX }, leeway);
        frame.key.seal();
        let known = memo.get(&frame.key).unwrap_or(Known::NOTHING);
        if known.lower > room.cost || known.lower.is_infinite() {
            return self.fail(&tally.closure);
        } else if known.upper <= room.cost && known.upper.is_finite() {
            return Ok(Some(Found { value: known.upper, split: Some(known.split as usize) }));
        }

        let start = self.effort.spent;
        let found = self.branch(frame, rows, room, depth, leeway)?;
        let work = self.effort.spent - start;
        if work >= worth_keeping {
            let known = match found {
                Some(Found { value, split: Some(split) }) => {
                    Known { upper: value, split: split as u32, ..known }
                }
                _ => Known { lower: room.cost + 1.0, ..known },
            };
            memo.put(&frame.key, known, work);
        }
        Ok(found)
    }

    /// A plan within `room`, if whatever is asked will do, at once or after the most even split.
    #[inline(always)]
    fn plain_plan(&self, rows: &Rows, tally: &Tally, room: Room) -> Option<Found> {
        let (matrix, dearest) = (self.shared.matrix, self.shared.matrix.prices.dearest);
        if matrix.is_pinned(rows) {
            return None;
        }
        if let Some(value) = self.any_plan(tally.rows, room, tally.live_splits) {
            return Some(Found { value, split: None });
        }
        let below = self
            .any_plan(tally.least_largest, room.after(dearest), tally.live_splits - 1)
            .filter(|_| tally.labels == tally.rows)?;
        let split = members(&tally.askable).find(|&split| tally.largest[split] == tally.least_largest);
        Some(Found { value: dearest + below, split })
    }

    /// The value of a plan within `room`, if whatever is asked will do: each question rules out a row,
    /// and no split is put twice.
    #[inline(always)]
    fn any_plan(&self, rows: u32, room: Room, live: u32) -> Option<f64> {
        let (matrix, questions) = (self.shared.matrix, live.min(rows - 1));
        let fits = !matrix.layout.blocks && matrix.prices.surely_fit(questions, room);
        fits.then(|| f64::from(questions) * matrix.prices.dearest)
    }

    fn branch(
        &mut self,
        frame: &mut Frame,
        rows: &Rows,
        room: Room,
        depth: u32,
        leeway: u32,
    ) -> Result<Option<Found>, Halt> {
        let matrix = self.shared.matrix;
        frame.start(matrix, room, depth);
        let mut cover_at = match leeway {
            EXACT => self.effort.spent.saturating_add(cover::wait(matrix, &frame.tally, depth)),
            _ => u64::MAX,
        };
        self.scratch.cover.forget_refuter();
        let claims = self.shared.claims_at(self.scratch.stack.ply, &frame.key);
        loop {
            let due = self.effort.spent >= cover_at;
            if (due || self.scratch.cover.has_refuter()) && frame.queue.waiting() > 0 {
                cover_at = if due { u64::MAX } else { cover_at };
                let long = self.shared.long && self.scratch.stack.ply <= SHARED_PLIES;
                let case = Case {
                    matrix,
                    rows,
                    tally: &frame.tally,
                    room,
                    shared: long.then_some((self.shared, &frame.key)),
                };
                match self.scratch.cover.spine(case, due, &mut self.effort)? {
                    Spine::Impossible => return self.fail(&frame.tally.closure),
                    Spine::Starts(split) => frame.queue.favour(split),
                    Spine::Unknown => {}
                }
            }
            let Some(turn) = frame.queue.next(leeway, claims, |split| has(&frame.alive, split)) else {
                break;
            };
            let cost = matrix.prices.cost[turn.split];
            if let Some(below) =
                self.fit_leads(frame, rows, turn.split, room.after(cost), leeway_after(leeway, turn.rank))?
            {
                return Ok(Some(Found { value: cost + below, split: Some(turn.split) }));
            }
            intersect(&mut frame.core, &self.scratch.core);
            self.drop_refuted(&mut frame.alive, cost);
        }

        self.fail(&frame.core)
    }

    /// The value of the dearest lead of a split, if all fit. The hardest goes first, to fail early.
    #[inline(always)]
    fn fit_leads(
        &mut self,
        frame: &mut Frame,
        rows: &Rows,
        split: usize,
        room: Room,
        leeway: u32,
    ) -> Result<Option<f64>, Halt> {
        let matrix = self.shared.matrix;
        let mut dearest = 0.0f64;
        frame.leads.clear();
        for plane in matrix.layout.planes_of(split) {
            let (len, pairs) = frame.tally.lead(matrix, split, plane);
            if pairs > 0.0 {
                match self.any_plan(len, room, u32::MAX) {
                    Some(value) => dearest = dearest.max(value),
                    None => frame.leads.push((pairs, plane)),
                }
            }
        }
        frame.leads.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        for &(_, plane) in &frame.leads {
            frame.child.select(rows, matrix.lead(split, plane));
            let Some(found) = self.fit(&frame.child, room, leeway)? else { return Ok(None) };
            dearest = dearest.max(found.value);
        }
        Ok(Some(dearest))
    }

    /// Drops the splits that keep the latest core together, unless they cost less than the one that met it.
    #[inline(always)]
    fn drop_refuted(&self, alive: &mut [u64], cost: f64) {
        let Matrix { layout, prices, .. } = self.shared.matrix;
        for (at, (alive, group)) in alive.iter_mut().zip(&layout.groups).enumerate() {
            let mut refuted =
                *alive & self.scratch.core[group.planes.clone()].iter().fold(0, |all, leads| all | leads);
            if !prices.are_equal() {
                refuted = bits::ones(refuted)
                    .filter(|lane| prices.cost[64 * at + lane] >= cost)
                    .map(|lane| 1 << lane)
                    .sum();
            }
            *alive &= !refuted;
        }
    }

    fn fail(&mut self, core: &[u64]) -> Result<Option<Found>, Halt> {
        self.scratch.core.copy_from_slice(core);
        Ok(None)
    }
}

/// A guess at the depth of the best plan for all rows: at least `lower`, and below `upper`.
pub(crate) fn likely_depth(
    matrix: &Matrix,
    rows: &Rows,
    scratch: &mut Scratch,
    lower: u32,
    upper: u32,
) -> u32 {
    let Ok(mut frame) = scratch.stack.enter() else { return lower };
    frame.tally.count(matrix, rows);
    let shrink = frame.tally.shrink();
    scratch.stack.leave(frame);
    (((matrix.len() as f64).ln() / -shrink.ln()) as u32).clamp(lower, upper.max(lower + 1) - 1)
}
