//! The best layout of one strip. This is the hot loop of every small rule.
//!
//! A front holds, for each pattern of the newest row and each of the row before, the best value so
//! far. It is kept relative to that of two empty rows, from which no state differs by more than
//! three rows' worth, so it fits in a lane. All arithmetic is on integers, so every processor
//! gives the same layout.

use std::any::Any;
use std::cell::Cell;

use bitplan_core::Budget;
use fearless_simd::{Level, dispatch, prelude::*};

use super::lane::{BLOCK, Lane, Lanes, transpose};
use super::table::{Join, Offsets, Table};
use crate::effort::Effort;

/// The memory for the fronts of a stretch of rows. A longer strip keeps the first front of each
/// stretch, and sweeps it again on the way back.
const STRETCH_BYTES: usize = 4_000_000;

thread_local! {
    /// The last table and its buffers: a strip takes less time to sweep than to prepare for.
    static KERNEL: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) };
}

/// The work of one row whose patterns fill so many blocks.
pub(super) fn row_work(blocks: usize) -> usize {
    200 * blocks * blocks
}

/// The memory that a strip needs.
pub(super) fn memory(blocks: usize, rows: usize) -> usize {
    2 * stretch(front_bytes(blocks), rows).min(rows + 3) * front_bytes(blocks)
}

/// How many times a strip's rows are swept.
pub(super) fn sweeps(blocks: usize, rows: usize) -> usize {
    if rows + 2 <= stretch(front_bytes(blocks), rows) { 1 } else { 2 }
}

fn front_bytes(blocks: usize) -> usize {
    blocks * blocks * BLOCK * size_of::<Lanes<i16>>()
}

fn stretch(front_bytes: usize, rows: usize) -> usize {
    (STRETCH_BYTES / front_bytes).max(rows.isqrt())
}

/// A best layout of a strip.
pub(super) struct Solved {
    /// For each row, a bit for each unit.
    pub rows: Vec<u32>,
    pub value: i64,
}

/// The units in each row of a best layout. `worth` has `width` cells a row, from 0 to [`Lane::MOST_WORTH`].
pub(super) fn best_rows<L: Lane>(
    offsets: &Offsets,
    width: usize,
    worth: &[i16],
    budget: &Budget,
) -> Option<Solved> {
    let last = KERNEL.take().and_then(|last| last.downcast::<Kernel<L>>().ok());
    let last = last.filter(|kernel| kernel.table.width == width && kernel.offsets == offsets);
    let mut kernel = last.unwrap_or_else(|| Box::new(Kernel::new(offsets, width)));
    let solved = kernel.best_rows(worth, &mut Effort::unlimited(budget));
    KERNEL.set(Some(kernel));
    solved
}

struct Kernel<L: Lane> {
    offsets: Vec<[i32; 2]>,
    table: Table<L>,
    /// Those of the table, after a square for turning lanes.
    slots: Vec<Lanes<L>>,
    /// The fronts before and after each row of a stretch. Each has a row of lanes for every newest
    /// pattern, in blocks.
    fronts: Vec<Lanes<L>>,
}

impl<L: Lane> Kernel<L> {
    fn new(offsets: &Offsets, width: usize) -> Self {
        let table = Table::new(offsets, width);
        let slots = vec![L::of(0).in_all(); (1 + table.blocks) * L::COUNT + table.joins.len()];
        Self { offsets: offsets.to_vec(), table, slots, fronts: vec![] }
    }

    fn best_rows(&mut self, worth: &[i16], effort: &mut Effort) -> Option<Solved> {
        let Table { width, blocks, .. } = self.table;
        let (rows, size) = (worth.len() / width, blocks * blocks * L::COUNT);
        // Two empty rows follow the strip, so the best layout ends in their state.
        let padded = [worth, &vec![0; 2 * width]].concat();
        // Fresh memory costs more than a second sweep does, so the stretch grows only with use.
        let longest =
            stretch(size * size_of::<Lanes<L>>(), rows).min(rows.isqrt() + 2 * self.fronts.len() / size + 2);
        let stretches: Vec<_> = padded.chunks(longest * width).collect();
        self.fronts.resize(self.fronts.len().max((stretches[0].len() / width + 1) * size), L::of(0).in_all());
        let mut starts = Vec::with_capacity(stretches.len() * size);
        starts.resize(size, L::of(0).in_all());
        for (at, stretch) in stretches[..stretches.len() - 1].iter().enumerate() {
            self.sweep(&starts[at * size..], stretch, effort)?;
            starts.extend_from_slice(&self.fronts[stretch.len() / width * size..][..size]);
        }
        let (mut newest, mut before, mut layout) = (0, 0, Vec::with_capacity(rows + 2));
        let mut value = 0;
        for (stretch, start) in stretches.iter().zip(starts.chunks(size)).rev() {
            self.sweep(start, stretch, effort)?;
            for (row, cells) in stretch.chunks(width).enumerate().rev() {
                let front = &self.fronts[row * size..];
                // Each front's first number is what two empty rows gained on those of the front before.
                value += i64::from(front[size].first());
                let worthwhile = cells.iter().rev().fold(0, |bits, &cell| bits << 1 | u32::from(cell > 0));
                layout.push(self.table.patterns[newest] & worthwhile);
                let oldest = dispatch!(Level::new(), _ => self.table.best_before(front, newest, before));
                (newest, before) = (before, oldest);
            }
        }
        layout.reverse();
        layout.truncate(rows);
        Some(Solved { rows: layout, value })
    }

    fn sweep(&mut self, start: &[Lanes<L>], worth: &[i16], effort: &mut Effort) -> Option<()> {
        self.fronts[..start.len()].copy_from_slice(start);
        let mut values = vec![0; self.table.patterns.len()];
        for (row, cells) in worth.chunks(self.table.width).enumerate() {
            let (front, next) = self.fronts[row * start.len()..][..2 * start.len()].split_at_mut(start.len());
            values[0] = -front[0].first();
            for (at, &[shorter, col]) in self.table.growth.iter().enumerate().skip(1) {
                values[at] = values[usize::from(shorter)] + cells[usize::from(col)];
            }
            dispatch!(Level::new(), simd => step(simd, &self.table, &values, front, &mut self.slots, next));
        }
        effort.spend(worth.len() / self.table.width * row_work(self.table.patterns.len().div_ceil(BLOCK)))
    }
}

impl<L: Lane> Table<L> {
    /// In the front before a state's newest row, the best pattern to precede its two.
    #[inline(always)]
    fn best_before(&self, front: &[Lanes<L>], newest: usize, before: usize) -> usize {
        let mut best = i32::MIN;
        for (block, patterns) in self.patterns.chunks(L::COUNT).enumerate() {
            let values = front[block * self.blocks * L::COUNT + before].0.as_ref();
            for (lane, (&value, pattern)) in values.iter().zip(patterns).enumerate() {
                let ranked = i32::from(value.into()) << 16 | (block * L::COUNT + lane) as i32;
                best = best.max(if pattern & self.shadows[newest] == 0 { ranked } else { i32::MIN });
            }
        }
        (best & 0xffff) as usize
    }
}

/// Adds a row whose patterns are worth `values`. Lanes run over the pattern that becomes the row
/// before, so the maximum over the row that drops out is one of whole vectors.
#[inline(always)]
fn step<S: Simd, L: Lane>(
    simd: S,
    table: &Table<L>,
    values: &[i16],
    front: &[Lanes<L>],
    slots: &mut [Lanes<L>],
    next: &mut [Lanes<L>],
) {
    let (padded, patterns) = (table.blocks * L::COUNT, table.patterns.len());
    let ((between, slots), load) = (slots.split_at_mut(L::COUNT), |lanes: &Lanes<L>| lanes.load(simd));
    for block in 0..table.blocks {
        for oldest in 0..table.blocks {
            transpose(
                simd,
                &front[oldest * padded + block * L::COUNT..],
                between,
                &mut slots[oldest * L::COUNT..],
            );
        }
        for &Join { slot, of: [a, b], .. } in &table.joins {
            load(&slots[usize::from(a)])
                .max(load(&slots[usize::from(b)]))
                .store_array(&mut slots[usize::from(slot)].0);
        }
        let (limits, next) =
            (&table.limits[block * patterns..][..patterns], &mut next[block * padded..][..patterns]);
        for (((next, limit), &source), &value) in next.iter_mut().zip(limits).zip(&table.sources).zip(values)
        {
            (load(&slots[usize::from(source)]) + L::of(value)).min(load(limit)).store_array(&mut next.0);
        }
    }
}
