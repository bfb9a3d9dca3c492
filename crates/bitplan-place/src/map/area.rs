//! A quick bound for wide spacings on a grid, from the area that units need.
//!
//! Take a shape of k cells that all conflict, such as a disc as wide as the spacing, and lay it on the
//! grid in every position that meets a site. Each holds at most one unit, and each unit is in k of them.
//! So there are at most a kth as many units as positions.

use fixedbitset::FixedBitSet;

use crate::effort::Effort;
use crate::ground::Span;
use crate::runs::Run;

/// The work of widening one run of sites.
const RUN_WORK: usize = 10;

/// The shape of a larger stencil takes too long to test.
const MOST_SPANS: usize = 2000;

/// Cells that all conflict: a span in each of some rows, counted from its upper left corner.
pub(super) struct Shape(Vec<Span>);

impl Shape {
    /// The largest of the shapes that are a stencil at half its size, if any of them will do. For a convex
    /// stencil all do. It has at most one span in a row.
    pub fn within(stencil: &[Span]) -> Option<Self> {
        if stencil.len() > MOST_SPANS {
            return None;
        }
        let halved = |[down, right]: [i64; 2]| {
            let rows = stencil.iter().filter(|span| (span.row + down) % 2 == 0);
            let half = |span: &Span| Span {
                row: (span.row + down) >> 1,
                first: (span.first + right + 1) >> 1,
                last: (span.last + right) >> 1,
            };
            Self(rows.map(half).filter(|span| span.first <= span.last).collect())
        };
        let mut shapes = [[0, 0], [0, 1], [1, 0], [1, 1]].map(halved);
        shapes.sort_by_key(Self::cells);
        let Self(mut spans) = shapes.into_iter().rfind(|shape| shape.conflicts_under(stencil))?;
        let (top, left) = (spans.first()?.row, spans.iter().map(|span| span.first).min()?);
        for span in &mut spans {
            *span = Span { row: span.row - top, first: span.first - left, last: span.last - left };
        }
        spans.sort_by_key(|span| span.last - span.first);
        Some(Self(spans))
    }

    pub fn cells(&self) -> usize {
        self.0.iter().map(|span| (span.last + 1 - span.first) as usize).sum()
    }

    fn conflicts_under(&self, stencil: &[Span]) -> bool {
        let is_held = |a: &Span, b: &Span| {
            let (row, first, last) = (b.row - a.row, b.first - a.last, b.last - a.first);
            Span::in_row(stencil, row).is_some_and(|span| span.first <= first && last <= span.last)
        };
        self.0.iter().all(|a| self.0.iter().all(|b| is_held(a, b)))
    }

    /// The most units on the `open` cells of a grid so many cells wide. `None` if the effort ends first.
    pub fn most_units(&self, open: &FixedBitSet, cols: usize, effort: &mut Effort) -> Option<usize> {
        let height = self.0.iter().map(|span| span.row).max()? as usize + 1;
        let width = self.0.iter().map(|span| span.last).max()? as usize + cols;
        // The positions in the rows that the sites of one row can reach.
        let mut reached = vec![FixedBitSet::with_capacity(width); height];
        let (mut positions, mut runs) = (0, Vec::<Run>::new());
        for (row, start) in (0..open.len() as u32).step_by(cols).enumerate() {
            runs.clear();
            let stretches = Run { start, end: start + cols as u32 }.stretches_among(open);
            runs.extend(stretches.map(|run| Run { start: run.start - start, end: run.end - start }));
            // Narrow spans come first, so runs that one has joined stay joined.
            for span in &self.0 {
                effort.spend(RUN_WORK * (runs.len() + 1))?;
                runs.dedup_by(|next, run| {
                    let joins = i64::from(next.start - run.end) <= span.last - span.first;
                    run.end = if joins { next.end } else { run.end };
                    joins
                });
                for run in &runs {
                    Run { start: run.start + span.first as u32, end: run.end + span.last as u32 }
                        .insert_into(&mut reached[(row + span.row as usize) % height]);
                }
            }
            positions += reached[row % height].count_ones(..);
            reached[row % height].clear();
        }
        Some((positions + reached.iter().map(|row| row.count_ones(..)).sum::<usize>()) / self.cells())
    }
}
