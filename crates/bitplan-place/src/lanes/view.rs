//! A board as strips see it: upright, or lying on its side.

use std::ops::Range;

use super::table;

/// The most rows that a rule may reach along a strip.
const REACH: i32 = 2;

/// The board, turned so that strips run along its rows.
pub(super) struct View {
    pub rows: usize,
    pub cols: usize,
    strides: [usize; 2],
    pub offsets: Vec<[i32; 2]>,
    /// The most columns that a conflict spans.
    pub reach: usize,
}

impl View {
    /// `None` if the rule reaches too far along the strips.
    pub fn new([rows, cols]: [usize; 2], strides: [usize; 2], offsets: Vec<[i32; 2]>) -> Option<Self> {
        let reach = offsets.iter().map(|offset| offset[1]).max().unwrap_or(0) as usize;
        let is_short = offsets.iter().all(|offset| offset[0] <= REACH);
        is_short.then_some(Self { rows, cols, strides, offsets, reach })
    }

    /// The widest strip whose patterns fit in so many blocks.
    pub fn widest(&self, blocks: usize) -> usize {
        table::widest(&self.offsets, blocks)
    }

    fn cell(&self, row: usize, col: usize) -> usize {
        row * self.strides[0] + col * self.strides[1]
    }

    /// The worth of these columns, row by row, padded to `width`.
    pub fn cut(&self, worth: &[i16], cols: Range<usize>, width: usize) -> Vec<i16> {
        let mut strip = vec![0; self.rows * width];
        for (row, cells) in strip.chunks_mut(width).enumerate() {
            cells.iter_mut().zip(cols.clone()).for_each(|(cell, col)| *cell = worth[self.cell(row, col)]);
        }
        strip
    }

    /// Makes worthless the cells of a strip that a unit beside it rules out.
    pub fn block(&self, strip: &mut [i16], width: usize, cols: &Range<usize>, taken: &[bool]) {
        let beside = (cols.start.saturating_sub(self.reach)..cols.start)
            .chain(cols.end..self.cols.min(cols.end + self.reach));
        for col in beside {
            for &[along, across] in &self.offsets {
                let Some(inside) = col.checked_add_signed(across as isize).filter(|col| cols.contains(col))
                else {
                    continue;
                };
                for row in (-along).max(0) as usize..self.rows - along.max(0) as usize {
                    let cell =
                        &mut strip[row.wrapping_add_signed(along as isize) * width + inside - cols.start];
                    *cell *= i16::from(!taken[self.cell(row, col)]);
                }
            }
        }
    }

    /// Writes the units of a strip into `taken`.
    pub fn paste(&self, taken: &mut [bool], cols: Range<usize>, rows: &[u32]) {
        for (row, units) in rows.iter().enumerate() {
            for col in cols.clone() {
                taken[self.cell(row, col)] = units >> (col - cols.start) & 1 == 1;
            }
        }
    }
}
