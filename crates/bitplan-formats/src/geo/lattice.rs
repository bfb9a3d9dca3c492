//! Where the cells of a grid lie in the map's own coordinates.

use bitplan_place::Frame;
use serde::{Deserialize, Serialize};

use super::{Bounds, Space};

/// The rows and columns of a grid, laid along the axes of the map.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lattice {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub cols: usize,
    /// The x and y of the first cell's outer corner.
    pub corner: [f64; 2],
    /// What a column adds to x, and a row to y.
    pub step: [f64; 2],
}

impl Lattice {
    /// A grid that is nowhere in particular: a cell's centre is at x = column, y = -row.
    pub fn plain(rows: usize, cols: usize) -> Self {
        Self { rows, cols, corner: [-0.5, 0.5], step: [1.0, -1.0] }
    }

    /// The x and y of the centre of the cell at a row and a column, on the grid or off it.
    pub fn centre(&self, [row, col]: [i64; 2]) -> [f64; 2] {
        self.at([row as f64 + 0.5, col as f64 + 0.5])
    }

    /// The x and y that lie so many rows and columns from the corner.
    pub fn at(&self, [rows, cols]: [f64; 2]) -> [f64; 2] {
        [self.corner[0] + cols * self.step[0], self.corner[1] + rows * self.step[1]]
    }

    /// How many rows and columns from the corner a position lies.
    pub fn locate(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [(y - self.corner[1]) / self.step[1], (x - self.corner[0]) / self.step[0]]
    }

    /// The row and column that hold a position, on the grid or off it.
    pub fn cell(&self, position: [f64; 2]) -> [i64; 2] {
        // Nothing that far off matters, and differences of cells must not overflow.
        self.locate(position).map(|cells| i64::from(cells.floor() as i32))
    }

    /// The number of a cell in reading order, if it is on the grid.
    pub fn id(&self, [row, col]: [i64; 2]) -> Option<usize> {
        let (row, col) = (usize::try_from(row).ok()?, usize::try_from(col).ok()?);
        (row < self.rows && col < self.cols).then(|| row * self.cols + col)
    }

    /// The row and column of a cell, from its number.
    pub fn cell_of(&self, id: usize) -> [i64; 2] {
        [(id / self.cols) as i64, (id % self.cols) as i64]
    }

    /// The same ground, with each cell cut into `parts` by `parts`.
    pub fn subdivided(&self, parts: usize) -> Self {
        let step = self.step.map(|step| step / parts as f64);
        Self { rows: self.rows * parts, cols: self.cols * parts, step, ..*self }
    }

    /// The box around all cells.
    pub fn bounds(&self) -> Bounds {
        Bounds::around([self.corner, self.at([self.rows as f64, self.cols as f64])])
    }

    /// Whether two grids are the same, to a hundredth of a cell.
    pub fn matches(&self, other: &Self) -> bool {
        let agree = |at: [f64; 2]| {
            let [rows, cols] = self.locate(other.at(at));
            (rows - at[0]).abs().max((cols - at[1]).abs()) < 0.01
        };
        (self.rows, self.cols) == (other.rows, other.cols)
            && agree([0.0, 0.0])
            && agree([self.rows as f64, self.cols as f64])
    }

    /// The cells as the engine sees them. There is no such frame if distances are measured on the
    /// ellipsoid, and rows and columns do not follow parallels and meridians.
    pub fn frame(&self, space: &Space) -> Option<Frame> {
        if space.is_flat() {
            return Some(Frame::Plane { origin: self.centre([0, 0]), step: self.step });
        }
        let place = |row: usize, col: usize| space.measured(self.centre([row as i64, col as i64]));
        let turn = |from: f64, to: f64| to - from - 360.0 * ((to - from) / 360.0).round();
        let longitude = place(0, 0)?[0];
        // The step between two neighbours is too rough to be multiplied by all columns.
        let (rough, last) = (turn(longitude, place(0, 1)?[0]), self.cols.max(2) - 1);
        let step = rough + turn(longitude + rough * last as f64, place(0, last)?[0]) / last as f64;
        let latitudes: Vec<f64> = (0..self.rows).map(|row| Some(place(row, 0)?[1])).collect::<Option<_>>()?;
        for row in [0, self.rows / 2, self.rows - 1] {
            for col in [1, self.cols / 2, last] {
                let [lon, lat] = place(row, col)?;
                if turn(longitude + step * col as f64, lon).hypot(lat - latitudes[row]) > 1e-9 {
                    return None;
                }
            }
        }
        Some(Frame::Ellipsoid { longitude, step, latitudes })
    }
}
