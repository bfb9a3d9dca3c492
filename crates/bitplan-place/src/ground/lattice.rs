//! Conflicts between the cells of a grid, as spans of columns in nearby rows.
//!
//! A site's number is `row * cols + col`. All cells of a row share one stencil, and on a plane all
//! rows do.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::sync::OnceLock;

use super::metric::{Ellipse, Spot};
use crate::effort::Effort;
use crate::runs::Run;
use crate::{Frame, Grid, Rule, Surface, Unit};

/// The work of finding one span of a stencil on the ellipsoid.
const SPAN_WORK: usize = 1000;

/// The cells in one row from one column to another, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span {
    pub row: i64,
    pub first: i64,
    pub last: i64,
}

impl Span {
    /// The span in a row of a stencil whose rows ascend and have one each.
    pub fn in_row(stencil: &[Self], row: i64) -> Option<Self> {
        stencil.binary_search_by_key(&row, |span| span.row).ok().map(|at| stencil[at])
    }
}

pub(crate) struct Lattice<'a> {
    pub grid: &'a Grid,
    rules: &'a [Rule],
    ellipses: Vec<Ellipse>,
    stencils: Vec<OnceLock<Vec<Span>>>,
}

impl<'a> Lattice<'a> {
    pub(super) fn new(grid: &'a Grid, rules: &'a [Rule], ellipses: Vec<Ellipse>) -> Self {
        let varies = matches!(grid.frame, Frame::Ellipsoid { .. }) && !ellipses.is_empty();
        Self { grid, rules, ellipses, stencils: vec![OnceLock::new(); if varies { grid.rows } else { 1 }] }
    }

    pub(super) fn with_stencil(grid: &'a Grid, stencil: Vec<Span>) -> Self {
        Self { grid, rules: &[], ellipses: vec![], stencils: vec![stencil.into()] }
    }

    /// The stencil of every cell, if they all have the same.
    pub fn common_stencil(&self) -> Option<&[Span]> {
        (self.stencils.len() == 1).then(|| self.stencil(0))
    }

    /// Offsets that conflict wherever they are taken: for each of some rows, ascending, one span. `None` if the
    /// effort ends first.
    pub(super) fn sure_stencil(&self, effort: &mut Effort) -> Option<Vec<Span>> {
        let rows = self.grid.rows as i64;
        let mut sure = BTreeMap::<i64, (Span, usize)>::new();
        for row in 0..self.stencils.len() {
            let stencil = self.stencil(row);
            for spans in stencil.chunk_by(|a, b| a.row == b.row) {
                let widest = *spans.iter().max_by_key(|span| span.last - span.first)?;
                let (span, count) = sure.entry(widest.row).or_insert((widest, 0));
                (span.first, span.last, *count) =
                    (span.first.max(widest.first), span.last.min(widest.last), *count + 1);
            }
            effort.spend(SPAN_WORK * stencil.len())?;
        }
        // An offset must be in the stencil of every row from which it stays on the grid.
        let is_everywhere =
            |span: &Span, count| self.stencils.len() == 1 || count as i64 == rows - span.row.abs();
        Some(
            sure.into_values()
                .filter(|&(span, count)| span.first <= span.last && is_everywhere(&span, count))
                .map(|sure| sure.0)
                .collect(),
        )
    }

    /// The offsets from a cell in `row` to itself and to the cells that it conflicts with, ascending.
    fn stencil(&self, row: usize) -> &[Span] {
        let row = row.min(self.stencils.len() - 1);
        self.stencils[row].get_or_init(|| {
            let [rows, cols] = [self.grid.rows, self.grid.cols].map(|size| 1 - size as i64..size as i64);
            let mut spans = vec![Span { row: 0, first: 0, last: 0 }];
            self.rule_spans([0, 0], &rows, &mut spans);
            match &self.grid.frame {
                Frame::Plane { step, .. } => self.plane_spans([0.0; 2], *step, &rows, &cols, &mut spans),
                Frame::Ellipsoid { step, latitudes, .. } if !self.ellipses.is_empty() => {
                    let start = spans.len();
                    self.ellipsoid_spans([0.0, latitudes[row]], *step, latitudes, &cols, &mut spans);
                    spans[start..].iter_mut().for_each(|span| span.row -= row as i64);
                }
                Frame::Ellipsoid { .. } => {}
            }
            tidy(spans, &rows, &cols)
        })
    }

    #[inline]
    pub(super) fn around(&self, site: u32, mut visit: impl FnMut(Run)) {
        let (rows, cols) = (self.grid.rows as i64, self.grid.cols as i64);
        let (row, col) = (i64::from(site / cols as u32), i64::from(site % cols as u32));
        for span in self.stencil(row as usize) {
            let (row, first, last) =
                (row + span.row, (col + span.first).max(0), (col + span.last).min(cols - 1));
            if (0..rows).contains(&row) && first <= last {
                visit(self.run(Span { row, first, last }));
            }
        }
    }

    /// Visits the cells that a fixed unit blocks.
    pub(super) fn around_unit(&self, unit: &Unit, visit: impl FnMut(Run)) {
        let [rows, cols] = [self.grid.rows, self.grid.cols].map(|size| 0..size as i64);
        let mut spans = vec![];
        if let Some(cell) = unit.cell {
            // Out there no rule reaches the grid, and no sum overflows.
            self.rule_spans(cell.map(|at| at.clamp(i64::MIN / 2, i64::MAX / 2)), &rows, &mut spans);
        }
        let [x, y] = unit.position;
        match &self.grid.frame {
            Frame::Plane { origin, step } => {
                self.plane_spans([x - origin[0], y - origin[1]], *step, &rows, &cols, &mut spans);
            }
            Frame::Ellipsoid { longitude, step, latitudes } => {
                self.ellipsoid_spans([x - longitude, y], *step, latitudes, &cols, &mut spans);
            }
        }
        tidy(spans, &rows, &cols).into_iter().map(|span| self.run(span)).for_each(visit);
    }

    /// The height and width of the largest block from `row` down whose cells all conflict.
    pub(super) fn clique_block(&self, row: usize) -> (usize, usize) {
        let (mut best, mut width) = ((1, 1), self.grid.cols as i64);
        for height in 1..=self.grid.rows - row {
            let stencil = self.stencil(row + height - 1);
            let upward = stencil.iter().filter(|span| (1 - height as i64..=0).contains(&span.row));
            let centred = upward.filter(|span| span.first <= 0 && 0 <= span.last);
            let (count, narrowest) = centred.fold((0, width), |(count, narrowest), span| {
                (count + 1, narrowest.min(1 - span.first).min(1 + span.last))
            });
            let tallest = (1 - stencil[0].row) as usize;
            if count < height || tallest * narrowest as usize <= best.0 * best.1 {
                break;
            }
            width = narrowest;
            if height * width as usize > best.0 * best.1 {
                best = (height, width as usize);
            }
        }
        best
    }

    fn run(&self, span: Span) -> Run {
        let row = span.row * self.grid.cols as i64;
        Run { start: (row + span.first) as u32, end: (row + span.last + 1) as u32 }
    }

    /// Adds the cells that the rules forbid around a cell. Those outside `rows` may be left out.
    fn rule_spans(&self, [row, col]: [i64; 2], rows: &Range<i64>, spans: &mut Vec<Span>) {
        const KNIGHT: [[i32; 2]; 4] = [[1, 2], [1, -2], [2, 1], [2, -1]];
        let mut block = |[row, col]: [i64; 2], tall: u32, wide: u32| {
            let (tall, wide) = (i64::from(tall), i64::from(wide));
            let rows = rows.start.max(row - tall)..rows.end.min(row + tall + 1);
            spans.extend(rows.map(|row| Span { row, first: col - wide, last: col + wide }));
        };
        for rule in self.rules {
            let (tall, wide, offsets): (_, _, &[[i32; 2]]) = match rule {
                Rule::Cross(reach) => (*reach, 0, &[]),
                Rule::King(reach) => (*reach, *reach, &[]),
                Rule::Knight => (0, 0, &KNIGHT),
                Rule::Offsets(offsets) => (0, 0, offsets),
            };
            block([row, col], tall, wide);
            block([row, col], wide, tall);
            for [down, right] in offsets.iter().map(|offset| offset.map(i64::from)) {
                block([row + down, col + right], 0, 0);
                block([row - down, col - right], 0, 0);
            }
        }
    }

    /// Adds the cells too close to a point, which is given relative to the centre of cell (0, 0).
    fn plane_spans(
        &self,
        from: [f64; 2],
        step: [f64; 2],
        rows: &Range<i64>,
        cols: &Range<i64>,
        spans: &mut Vec<Span>,
    ) {
        for ellipse in &self.ellipses {
            let (level, reach) = (from[1] / step[1], ellipse.reach_north() / step[1].abs());
            let (top, bottom) = ((level - reach).floor() as i64, (level + reach).ceil() as i64);
            for row in top.max(rows.start)..=bottom.min(rows.end - 1) {
                let north = row as f64 * step[1] - from[1];
                let inside = |col: i64| ellipse.share(col as f64 * step[0] - from[0], north) < 1.0;
                let middle = (from[0] + ellipse.middle(north)) / step[0];
                spans.extend(slice(row, middle, cols.start..=cols.end - 1, inside));
            }
        }
    }

    /// Adds the cells too close to a point, whose longitude is given relative to that of column 0.
    fn ellipsoid_spans(
        &self,
        from: [f64; 2],
        step: f64,
        latitudes: &[f64],
        cols: &Range<i64>,
        spans: &mut Vec<Span>,
    ) {
        let centre = Spot::new(Surface::Ellipsoid, from);
        let rising = if latitudes.first() <= latitudes.last() { 1.0 } else { -1.0 };
        let rows_below =
            |north: f64| latitudes.partition_point(|latitude| (latitude - from[1]) * rising < north);
        // The columns may go round the Earth: each turn has its own nearest column.
        let (meridian, turn) = (from[0] / step, 360.0 / step.abs());
        let turns_to = |col: i64| ((col as f64 - meridian) / turn).round() as i64;
        // Two turns take their border from one sum, or rounding could leave a column in neither.
        let west_of = |turns: i64| (meridian + (turns as f64 - 0.5) * turn).floor() as i64;
        for ellipse in &self.ellipses {
            let rows = rows_below(-ellipse.reach_north())..rows_below(ellipse.reach_north().next_up());
            for (row, &latitude) in rows.clone().zip(&latitudes[rows]) {
                let spot = |col: i64| Spot::new(Surface::Ellipsoid, [col as f64 * step, latitude]);
                let conflicts = |col: i64| ellipse.conflict(&centre, &spot(col));
                let nearby =
                    |col: i64| super::squared_distance(centre.space, spot(col).space) <= ellipse.far.powi(2);
                for turns in turns_to(cols.start - 1)..=turns_to(cols.end) {
                    let (row, middle) = (row as i64, meridian + turns as f64 * turn);
                    let cols = cols.start.max(west_of(turns) + 1)..=west_of(turns + 1).min(cols.end - 1);
                    if ellipse.is_circle() {
                        spans.extend(slice(row, middle, cols, conflicts));
                    } else if let Some(wide) = slice(row, middle, cols, nearby) {
                        let cells = (wide.first..=wide.last).filter(|&col| conflicts(col));
                        spans.extend(cells.map(|col| Span { row, first: col, last: col }));
                    }
                }
            }
        }
    }
}

/// The columns that are `inside` a shape which narrows to both sides of `middle`.
fn slice(row: i64, middle: f64, cols: RangeInclusive<i64>, inside: impl Fn(i64) -> bool) -> Option<Span> {
    let nearest = [middle.floor(), middle.ceil()].map(|col| (col as i64).max(*cols.start()).min(*cols.end()));
    let seed = nearest.into_iter().find(|&col| cols.contains(&col) && inside(col))?;
    let [first, last] = [cols.start() - 1, cols.end() + 1].map(|mut outer| {
        let mut inner = seed;
        while inner.abs_diff(outer) > 1 {
            let between = inner.midpoint(outer);
            *(if inside(between) { &mut inner } else { &mut outer }) = between;
        }
        inner
    });
    Some(Span { row, first, last })
}

/// The spans cut to these rows and columns, in order, and joined where they touch.
fn tidy(mut spans: Vec<Span>, rows: &Range<i64>, cols: &Range<i64>) -> Vec<Span> {
    spans.retain_mut(|span| {
        (span.first, span.last) = (span.first.max(cols.start), span.last.min(cols.end - 1));
        rows.contains(&span.row) && span.first <= span.last
    });
    spans.sort_unstable();
    spans.dedup_by(|next, span| {
        let touches = next.row == span.row && next.first <= span.last + 1;
        if touches {
            span.last = span.last.max(next.last);
        }
        touches
    });
    spans.shrink_to_fit();
    spans
}
