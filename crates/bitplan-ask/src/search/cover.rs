//! The cover bound. Fix one lead of every split, the hardest: any plan has a path, its *spine*, that
//! takes only those. By its end the spine has ruled out all but some rows with no rivals among them, so
//! its splits are a set cover. They must also have an order in which the rows that each one rules out
//! are few enough for the room that is then left. If no set of splits does both, no plan exists.

use super::{EXACT, Effort, Halt, MOST_PLIES, most_ends};
use crate::matrix::bits::{self, has, members};
use crate::matrix::{Matrix, Room, Rows, Tally};
use fearless_simd::dispatch;

/// Shallower searches are quicker than the bound.
const LEAST_DEPTH: u32 = 4;

/// At each depth, the bound is dropped once it has missed this many times more than its hits make up for,
/// and is then tried only once in so many times.
const PATIENCE: i32 = 32;

/// The misses that one hit makes up for.
const MISSES_PER_HIT: i32 = 8;

/// Ordering covers may take this many steps at first, and this many more for each step of finding them.
const FIRST_ORDERING: u64 = 32;
const ORDERING_PER_STEP: u64 = 4;

/// With room for this many ends per label, the bound may take half of a search's work. With less it gets
/// far less, for then counting refutes sooner.
const EVEN_SPARE: f64 = 10.0;

pub(super) enum Spine {
    Impossible,
    /// A spine that passes both tests starts with this split.
    Starts(usize),
    Unknown,
}

#[derive(Default)]
pub(super) struct Cover {
    /// By depth, the misses that hits have not made up for.
    misses: Vec<i32>,
    /// The fixed leads.
    fixed: Vec<u64>,
    /// For each row, its number, whether it is one of a set of mutual rivals, and the splits that rule it out.
    rows: Vec<(usize, bool)>,
    masks: Vec<u64>,
    /// A stack of lists of the rows that are left, as places in `rows`.
    left: Vec<u32>,
    /// A stack of sets of the splits that may still be chosen.
    allowed: Vec<u64>,
    /// A stack of lists of the splits to branch on, each under the rows that it rules out.
    options: Vec<(u32, u32)>,
    packed: Vec<u64>,
    chosen: Vec<usize>,
    /// For the mutual rivals, which of the chosen splits rule them out.
    sides: Vec<u64>,
    ordering_left: u64,
    /// The work of all calls so far.
    spent: u64,
}

/// What stays the same throughout one call.
struct Context<'a, 'b> {
    matrix: &'a Matrix,
    room: Room,
    effort: &'a mut Effort<'b>,
    /// When to give up, by the count of `effort`.
    until: u64,
}

impl Cover {
    /// Whether the bound has been hitting often enough at this depth.
    fn pays(&mut self, depth: u32, leeway: u32) -> bool {
        if depth < LEAST_DEPTH || leeway != EXACT {
            return false;
        }
        if self.misses.len() <= depth as usize {
            self.misses.resize(depth as usize + 1, 0);
        }
        let misses = &mut self.misses[depth as usize];
        *misses = if *misses < 2 * PATIENCE { *misses + 1 } else { PATIENCE };
        *misses <= PATIENCE
    }

    pub fn spine(
        &mut self,
        matrix: &Matrix,
        rows: &Rows,
        tally: &Tally,
        room: Room,
        leeway: u32,
        effort: &mut Effort,
    ) -> Result<Spine, Halt> {
        let (start, depth) = (effort.spent, matrix.prices.depth(room));
        if !self.pays(depth, leeway) {
            return Ok(Spine::Unknown);
        }
        let spare =
            (f64::from(most_ends(matrix, tally, depth)) / f64::from(tally.labels) / EVEN_SPARE).powi(2);
        let Some(allowed) = ((effort.limit as f64 * spare / (1.0 + spare)) as u64).checked_sub(self.spent)
        else {
            return Ok(Spine::Unknown);
        };
        dispatch!(matrix.level, _ => self.list_rows(matrix, rows, tally));
        effort.spend((20 * self.rows.len() + 2 * self.masks.len()) as u64)?;
        self.allowed.clone_from(&tally.live);
        self.options.clear();
        self.chosen.clear();
        self.ordering_left = FIRST_ORDERING;
        let spine = self.extend(
            &mut Context { matrix, room, effort, until: start.saturating_add(allowed) },
            0,
            room,
            false,
        )?;
        self.spent += effort.spent - start;
        if let Spine::Impossible = spine {
            let misses = &mut self.misses[depth as usize];
            *misses = (*misses - MISSES_PER_HIT).max(-PATIENCE * PATIENCE);
        }
        Ok(spine)
    }

    #[inline(always)]
    fn list_rows(&mut self, matrix: &Matrix, rows: &Rows, tally: &Tally) {
        let layout = &matrix.layout;
        self.fixed.clear();
        self.fixed.resize(layout.planes, 0);
        for split in members(&tally.live) {
            let hardness = |&plane: &usize| {
                let (rows, pairs) = tally.lead(matrix, split, plane);
                u64::from(pairs.to_bits()) << 32 | u64::from(rows)
            };
            layout
                .planes_of(split)
                .max_by_key(hardness)
                .inspect(|&plane| self.fixed[plane] |= 1 << (split % 64));
        }
        self.rows.clear();
        self.masks.clear();
        let mut counted = 0;
        for row in rows.iter() {
            let rival = !matrix.labels.is_loose(row)
                && std::mem::replace(&mut counted, matrix.labels.of(row)) != counted;
            self.rows.push((row, rival));
            let leads = matrix.leads_of(row);
            for (group, live) in layout.groups.iter().zip(&tally.live) {
                self.masks.push(
                    live & !group
                        .planes
                        .clone()
                        .fold(0, |kept, plane| kept | leads[plane] & self.fixed[plane]),
                );
            }
        }
        let width = tally.live.len();
        self.options.clear();
        self.options.extend(self.masks.chunks_exact(width).map(|mask| bits::count(mask) as u32).zip(0..));
        self.options.sort_unstable();
        self.left.clear();
        self.left.extend(self.options.iter().map(|option| option.1));
    }

    /// Chooses more splits, for the rows from `from` on in `left`. Until the spine is `anchored` to a row
    /// that it keeps, any one of them may stay.
    fn extend(
        &mut self,
        context: &mut Context,
        from: usize,
        room: Room,
        anchored: bool,
    ) -> Result<Spine, Halt> {
        if self.chosen.len() == MOST_PLIES || context.effort.spent > context.until {
            return Ok(Spine::Unknown);
        }
        self.ordering_left += ORDERING_PER_STEP;
        let matrix = context.matrix;
        let width = matrix.layout.groups.len();
        let (end, first_option) = (self.left.len(), self.options.len());
        context.effort.spend((20 + 6 * (end - from) * width) as u64)?;
        let mut hardest = None;
        if end - from > usize::from(!anchored) {
            hardest = dispatch!(matrix.level, _ => match width {
                1 => self.pick(matrix, 1, from, room, anchored),
                _ => self.pick(matrix, width, from, room, anchored),
            });
            if hardest.is_none() {
                return Ok(Spine::Impossible);
            }
        } else if let Some(spine) = self.order(context)? {
            return Ok(spine);
        } else {
            // More splits may make the rows that the others rule out fewer.
            self.options
                .extend(members(&self.allowed[self.allowed.len() - width..]).map(|split| (0, split as u32)));
        }

        let allowed = self.allowed.len() - width;
        while self.options.len() > first_option {
            let split = self.options.pop().map_or(0, |option| option.1 as usize);
            bits::remove(&mut self.allowed[allowed..], split);
            if room.affords(matrix.prices.cost[split]) {
                self.left.extend_from_within(from..end);
                let mut kept = end;
                for at in from..end {
                    let row = self.left[at];
                    self.left[kept] = row;
                    kept +=
                        usize::from(self.masks[row as usize * width + split / 64] >> (split % 64) & 1 == 0);
                }
                self.left.truncate(kept);
                self.allowed.extend_from_within(allowed..);
                self.chosen.push(split);
                match self.extend(context, end, room.after(matrix.prices.cost[split]), anchored)? {
                    Spine::Impossible => self.chosen.pop(),
                    spine => return Ok(spine),
                };
                self.left.truncate(end);
                self.allowed.truncate(allowed + width);
            }
        }
        let Some(anchor) = hardest.filter(|_| !anchored) else { return Ok(Spine::Impossible) };
        for at in from..end {
            if matrix.are_rivals(self.rows[anchor].0, self.rows[self.left[at] as usize].0) {
                self.left.push(self.left[at]);
            }
        }
        self.extend(context, end, room, true)
    }

    /// Finds the row that the fewest allowed splits rule out, and lists those as options. Returns `None`
    /// if the room is too small: rows that share no split need one each.
    #[inline(always)]
    fn pick(
        &mut self,
        matrix: &Matrix,
        width: usize,
        from: usize,
        room: Room,
        anchored: bool,
    ) -> Option<usize> {
        let (prices, left) = (&matrix.prices, &self.left[from..]);
        let start = self.allowed.len() - width;
        let allowed = &mut self.allowed[start..][..width];
        let mask = |row: u32| &self.masks[row as usize * width..][..width];
        self.packed.clear();
        self.packed.resize(width, 0);
        let packed = &mut self.packed[..width];
        let degree = |row: u32, allowed: &[u64]| {
            mask(row).iter().zip(allowed).map(|(a, b)| (a & b).count_ones()).sum::<u32>()
        };
        let (fewest, hardest) = left
            .iter()
            .map(|&row| u64::from(degree(row, allowed)) << 32 | u64::from(row))
            .min()
            .map(|best| ((best >> 32) as u32, best as u32))?;
        if fewest == 0 {
            return (!anchored).then_some(hardest as usize);
        }
        let (mut questions, mut cost, mut dearest) = (0, 0.0, 0.0f64);
        for &row in std::iter::once(&hardest).chain(left) {
            let shared = mask(row).iter().zip(&*packed).fold(0, |shared, (a, b)| shared | a & b);
            if shared == 0 && (anchored || self.rows[row as usize].1) {
                packed
                    .iter_mut()
                    .zip(mask(row).iter().zip(&*allowed))
                    .for_each(|(packed, (a, b))| *packed |= a & b);
                let price = match prices.are_equal() {
                    true => prices.cheapest,
                    false => members(mask(row))
                        .filter(|&split| has(allowed, split))
                        .map(|split| prices.cost[split])
                        .fold(f64::INFINITY, f64::min),
                };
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
            let ruled_out = left.iter().map(|&row| (mask(row)[split / 64] >> (split % 64) & 1) as u32).sum();
            self.options.push((ruled_out, split as u32));
        }
        self.options[first..].sort_unstable();
        Some(hardest as usize)
    }

    /// What the chosen splits show, or `None` if they have no order that leaves enough room.
    fn order(&mut self, context: &mut Context) -> Result<Option<Spine>, Halt> {
        if !(1..64).contains(&self.chosen.len()) {
            return Ok(Some(Spine::Unknown));
        }
        let masks = self.masks.chunks_exact(context.matrix.layout.groups.len());
        let side =
            |mask| self.chosen.iter().rev().fold(0, |side, &split| side << 1 | u64::from(has(mask, split)));
        self.sides.clear();
        self.sides.extend(masks.zip(&self.rows).filter(|(_, row)| row.1).map(|(mask, _)| side(mask)));
        context.effort.spend((self.sides.len() * self.chosen.len()) as u64)?;
        let after_all = self
            .chosen
            .iter()
            .fold(context.room, |room, &split| room.after(context.matrix.prices.cost[split]));
        self.order_back(context, bits::low_bits(self.chosen.len()), after_all)
    }

    /// Orders the `earlier` of the chosen splits from the last backwards, for the last has the least room.
    fn order_back(&mut self, context: &mut Context, earlier: u64, room: Room) -> Result<Option<Spine>, Halt> {
        let Some(left) = self.ordering_left.checked_sub(1) else { return Ok(Some(Spine::Unknown)) };
        self.ordering_left = left;
        context.effort.spend(20 + self.sides.len() as u64)?;
        let mut ruled_out = [0u32; 65];
        for side in self.sides.iter().map(|side| side & earlier) {
            ruled_out[side.trailing_zeros() as usize] += u32::from(side & side.wrapping_sub(1) == 0);
        }
        let Matrix { prices, layout, .. } = context.matrix;
        let ends = prices.ends(prices.depth(room));
        let mut untried = earlier;
        while let Some(last) = bits::ones(untried).min_by_key(|&last| ruled_out[last]) {
            untried ^= 1 << last;
            let split = self.chosen[last];
            if ruled_out[last] > ends.saturating_mul(layout.planes_of(split).len() as u32 - 1) {
                continue;
            } else if earlier == 1 << last {
                return Ok(Some(Spine::Starts(split)));
            }
            let before =
                Room { cost: room.cost + prices.cost[split], questions: room.questions.saturating_add(1) };
            if let Some(spine) = self.order_back(context, earlier ^ 1 << last, before)? {
                return Ok(Some(spine));
            }
        }
        Ok(None)
    }
}
