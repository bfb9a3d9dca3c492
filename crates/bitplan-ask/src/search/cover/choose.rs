//! Chooses the splits of a spine, by branch and bound: take the row that the fewest splits rule out, and
//! try each of those. Until the spine is *anchored* to a row that it keeps, that row may also be the one.

use fearless_simd::dispatch;

use super::order::Order;
use super::{Case, Spine};
use crate::matrix::bits::{self, has, members};
use crate::matrix::{Matrix, Room};
use crate::search::claims::Claim;
use crate::search::memo::Known;
use crate::search::{Effort, Halt, Key, MOST_PLIES, Shared};

/// Rows are sorted by the number of splits that rule them out, up to this many.
const MOST_DEGREE: usize = 31;

/// A long attempt keeps its progress in the memo, down to so many forks.
const SHARED_FORKS: u32 = 4;

/// Working space. The stacks hold one entry, or one list, for each level of the recursion.
#[derive(Default)]
pub(super) struct Chooser {
    /// For each row, its number in the matrix and whether it is one of a set of mutual rivals.
    rows: Vec<(u32, bool)>,
    /// For each row, the splits that rule it out.
    masks: Vec<u64>,
    /// A stack of lists of the rows that are left, as places in `rows`.
    left: Vec<u32>,
    /// A stack of sets of the splits that may still be chosen.
    allowed: Vec<u64>,
    /// A stack of lists of the splits to try, each after the number of rows that it rules out.
    options: Vec<(u32, u32)>,
    chosen: Vec<usize>,
    packed: Vec<u64>,
    order: Order,
    key: Key,
}

/// What stays the same throughout one call.
struct Context<'a, 'b> {
    case: Case<'a>,
    fixed: &'a [u64],
    effort: &'a mut Effort<'b>,
    /// When to give up, by the count of `effort`.
    until: u64,
}

/// One level of the recursion.
#[derive(Clone, Copy)]
struct Level {
    /// Where its rows start in `left`.
    from: usize,
    room: Room,
    /// The row that the spine keeps, as a place in `rows`.
    anchor: Option<u32>,
    /// How many more forks are shared.
    forks: u32,
}

impl Chooser {
    pub fn spine(
        &mut self,
        case: Case,
        fixed: &[u64],
        effort: &mut Effort,
        until: u64,
    ) -> Result<Spine, Halt> {
        dispatch!(case.matrix.level, _ => self.list_rows(case, fixed));
        effort.spend((8 * self.rows.len() + 2 * self.masks.len()) as u64)?;
        self.allowed.clone_from(&case.tally.live);
        self.options.clear();
        self.chosen.clear();
        self.order.reset();

        self.extend(
            &mut Context { case, fixed, effort, until },
            Level { from: 0, room: case.room, anchor: None, forks: SHARED_FORKS },
        )
    }

    #[inline(always)]
    fn list_rows(&mut self, Case { matrix, rows, tally, .. }: Case, fixed: &[u64]) {
        let (len, width) = (tally.rows as usize, tally.live.len());
        self.rows.resize(len, (0, false));
        let mut label_end = 0;
        for (entry, row) in self.rows.iter_mut().zip(rows.iter()) {
            let rival = row >= label_end && !matrix.labels.is_loose(row);
            label_end = if rival { matrix.labels.of(row) } else { label_end };
            *entry = (row as u32, rival);
        }
        self.masks.resize(len * width, 0);
        for (at, (group, &live)) in matrix.layout.groups.iter().zip(&tally.live).enumerate() {
            let masks = &mut self.masks[at..];
            masks.iter_mut().step_by(width).for_each(|mask| *mask = live);
            for plane in group.planes.clone().filter(|&plane| fixed[plane] != 0) {
                for (masks, &(row, _)) in masks.chunks_mut(width).zip(&self.rows) {
                    masks[0] &= !(matrix.leads_of(row as usize)[plane] & fixed[plane]);
                }
            }
        }
        let degrees = || self.masks.chunks_exact(width).map(|mask| bits::count(mask).min(MOST_DEGREE));
        let mut starts = [0u32; MOST_DEGREE + 2];
        degrees().for_each(|degree| starts[degree + 1] += 1);
        (1..starts.len()).for_each(|degree| starts[degree] += starts[degree - 1]);
        self.left.resize(len, 0);
        for (row, degree) in (0..).zip(degrees()) {
            self.left[starts[degree] as usize] = row;
            starts[degree] += 1;
        }
    }

    fn extend(&mut self, context: &mut Context, level: Level) -> Result<Spine, Halt> {
        if self.chosen.len() == MOST_PLIES || context.effort.spent > context.until {
            return Ok(Spine::Unknown);
        }
        let (matrix, width) = (context.case.matrix, context.case.matrix.layout.groups.len());
        let (end, first_option) = (self.left.len(), self.options.len());
        context.effort.spend((30 + 3 * (end - level.from) * width) as u64)?;
        self.order.earn();
        let mut hardest = None;
        if end - level.from > usize::from(level.anchor.is_none()) {
            // Most tables have one group of splits, and a known width makes for much quicker loops.
            hardest = dispatch!(matrix.level, _ => match width {
                1 => self.pick(matrix, 1, level),
                _ => self.pick(matrix, width, level),
            });
        } else {
            match self.order_chosen(context, level.room)? {
                // More splits may leave fewer rows for each of these to rule out.
                Spine::Impossible => {
                    let allowed = &self.allowed[self.allowed.len() - width..];
                    self.options.extend(members(allowed).map(|split| (0, split as u32)));
                }
                spine => return Ok(spine),
            }
        }

        match self.try_options(context, level, first_option)? {
            Spine::Impossible => self.options.truncate(first_option),
            spine => return Ok(spine),
        }
        let Some(anchor) = hardest.filter(|_| level.anchor.is_none()) else { return Ok(Spine::Impossible) };
        let number = |row: u32| self.rows[row as usize].0 as usize;
        copy_if(&mut self.left, level.from, |row| matrix.are_rivals(number(anchor), number(row)));
        self.extend(context, Level { from: end, anchor: Some(anchor), ..level })
    }

    /// Tries the options from `first` on, best first. Each is left out of the spines of those after it.
    #[inline(always)]
    fn try_options(&mut self, context: &mut Context, level: Level, first: usize) -> Result<Spine, Halt> {
        let (options, allowed) =
            (first..self.options.len(), self.allowed.len() - context.case.matrix.layout.groups.len());
        let shared = context.case.shared.filter(|_| level.forks > 0 && options.len() > 1);
        let level = Level { forks: level.forks - u32::from(shared.is_some()), ..level };
        // Options that other threads have claimed are left for a second pass.
        for second_pass in [false, true] {
            let mut put_off = false;
            for at in options.clone().rev() {
                let split = self.options[at].1 as usize;
                bits::remove(&mut self.allowed[allowed..], split);
                let spine = match shared {
                    None => Some(self.choose(context, level, split)?),
                    Some((shared, set)) => self.choose_shared(
                        context,
                        level,
                        split,
                        Shared { claims: shared.claims.filter(|_| !second_pass), ..shared },
                        set,
                    )?,
                };
                match spine {
                    None => put_off = true,
                    Some(Spine::Impossible) => {}
                    Some(spine) => return Ok(spine),
                }
            }
            if !put_off {
                break;
            }
            options
                .clone()
                .for_each(|at| bits::insert(&mut self.allowed[allowed..], self.options[at].1 as usize));
        }
        Ok(Spine::Impossible)
    }

    /// As [`choose`](Self::choose), through the memo. `None` if another thread has claimed the option.
    fn choose_shared(
        &mut self,
        context: &mut Context,
        level: Level,
        split: usize,
        shared: Shared,
        set: &Key,
    ) -> Result<Option<Spine>, Halt> {
        let mut key = std::mem::take(&mut self.key);
        key.words.clone_from(&set.words);
        key.words.extend([
            level.room.cost.to_bits(),
            level.room.questions.into(),
            level.anchor.map_or(u64::MAX, u64::from),
        ]);
        key.words.extend(
            context.fixed.iter().chain(&self.allowed[self.allowed.len() - context.case.tally.live.len()..]),
        );
        key.words.extend(self.chosen.iter().chain([&split]).map(|&split| split as u64));
        key.seal();
        let mut spine = Some(Spine::Impossible);
        if shared.memo.get(&key).is_none() {
            let (start, claim) = (
                context.effort.spent,
                shared.claims.map_or(Some(Claim::default()), |claims| claims.claim(key.hash)),
            );
            spine = claim.as_ref().map(|_| self.choose(context, level, split)).transpose()?;
            let work = context.effort.spent - start;
            // These keys can be very long, so each word of them has to be worth keeping.
            if matches!(spine, Some(Spine::Impossible))
                && work >= shared.worth_keeping * key.words.len() as u64
            {
                shared.memo.put(&key, Known::NOTHING, work);
            }
        }
        self.key = key;
        Ok(spine)
    }

    /// Tries the spines with `split`.
    #[inline(always)]
    fn choose(&mut self, context: &mut Context, level: Level, split: usize) -> Result<Spine, Halt> {
        let (width, cost) = (context.case.matrix.layout.groups.len(), context.case.matrix.prices.cost[split]);
        let (end, allowed) = (self.left.len(), self.allowed.len() - width);
        if !level.room.affords(cost) {
            return Ok(Spine::Impossible);
        }
        let masks = &self.masks[split / 64..];
        copy_if(&mut self.left, level.from, |row| masks[row as usize * width] >> (split % 64) & 1 == 0);
        (allowed..allowed + width).for_each(|at| self.allowed.push(self.allowed[at]));
        self.chosen.push(split);
        let spine = self.extend(context, Level { from: end, room: level.room.after(cost), ..level })?;
        self.chosen.pop();
        self.left.truncate(end);
        self.allowed.truncate(allowed + width);
        Ok(spine)
    }

    /// Finds the row that the fewest allowed splits rule out, and lists those as options. Returns `None`,
    /// and lists nothing, if the room is too small.
    #[inline(always)]
    fn pick(
        &mut self,
        matrix: &Matrix,
        width: usize,
        Level { from, room, anchor, .. }: Level,
    ) -> Option<u32> {
        let anchored = anchor.is_some();
        let (prices, left, start) = (&matrix.prices, &self.left[from..], self.allowed.len() - width);
        let allowed = &mut self.allowed[start..][..width];
        let mask = |row: u32| &self.masks[row as usize * width..][..width];
        let mut least = u64::MAX;
        for &row in left {
            let degree: u32 = mask(row).iter().zip(&*allowed).map(|(a, b)| (a & b).count_ones()).sum();
            least = least.min(u64::from(degree) << 32 | u64::from(row));
            if degree == 0 {
                return (!anchored).then_some(row);
            }
        }
        let hardest = least as u32;

        // Rows that share no split need one each. Without an anchor, one of some mutual rivals may stay.
        self.packed.resize(width, 0);
        let packed = &mut self.packed[..width];
        packed.fill(0);
        let (mut questions, mut cost, mut dearest) = (0, 0.0, 0.0f64);
        for at in 0..=left.len() {
            let row = if at == 0 { hardest } else { left[at - 1] };
            if mask(row).iter().zip(&*packed).all(|(a, b)| a & b == 0)
                && (anchored || self.rows[row as usize].1)
            {
                (0..width).for_each(|at| packed[at] |= mask(row)[at] & allowed[at]);
                let costs =
                    members(mask(row)).filter(|&split| has(allowed, split)).map(|split| prices.cost[split]);
                let price =
                    if prices.are_equal() { prices.cheapest } else { costs.fold(prices.dearest, f64::min) };
                (questions, cost, dearest) = (questions + 1, cost + price, dearest.max(price));
            }
        }
        if !anchored && questions > 0 {
            (questions, cost) = (questions - 1, cost - dearest);
        }
        if questions > room.questions || cost > room.cost {
            return None;
        }
        // With no room for one more question, each must serve one of the packed rows.
        if anchored && (questions == room.questions || cost + prices.cheapest > room.cost) {
            bits::intersect(allowed, packed);
        }

        let first = self.options.len();
        for split in members(mask(hardest)).filter(|&split| has(allowed, split)) {
            let ruled_out = left.iter().map(|&row| (mask(row)[split / 64] >> (split % 64) & 1) as u32);
            self.options.push((if least >> 32 > 1 { ruled_out.sum() } else { 0 }, split as u32));
        }
        self.options[first..].sort_unstable();
        Some(hardest)
    }

    fn order_chosen(&mut self, context: &mut Context, room: Room) -> Result<Spine, Halt> {
        let masks = self.masks.chunks_exact(context.case.matrix.layout.groups.len());
        let among_chosen =
            |mask| self.chosen.iter().rev().fold(0, |bits, &split| bits << 1 | u64::from(has(mask, split)));
        let rivals = masks.zip(&self.rows).filter(|(_, row)| row.1).map(|(mask, _)| among_chosen(mask));
        let (spine, work) = self.order.find(context.case.matrix, &self.chosen, room, rivals);
        context.effort.spend(work)?;
        Ok(spine)
    }
}

/// Appends those of `stack[from..]` that are to be kept, without a branch for each.
#[inline(always)]
fn copy_if(stack: &mut Vec<u32>, from: usize, keep: impl Fn(u32) -> bool) {
    let end = stack.len();
    stack.resize(2 * end - from, 0);
    let (old, new) = stack.split_at_mut(end);
    let mut kept = 0;
    for &item in &old[from..] {
        new[kept] = item;
        kept += usize::from(keep(item));
    }
    stack.truncate(end + kept);
}
