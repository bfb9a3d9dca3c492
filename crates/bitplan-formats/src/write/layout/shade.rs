//! Any number of cells or points as a coarse image in a few shades, so that a picture stays small.

use std::fmt::Write;

use fixedbitset::FixedBitSet;

use super::view::View;
use crate::geo::Lattice;

/// A grid is shown in at most this many pixels along a side.
const MOST_PIXELS: usize = 600;

/// The side of a pixel for points, in the picture.
const DOT: f64 = 2.0;

const SHADES: usize = 4;

/// An image as SVG: lines of width 1 along its rows.
pub(super) struct Shade {
    /// From its pixels to the picture.
    pub(super) matrix: String,
    /// An opacity, and the path of the pixels that have it.
    pub(super) paths: Vec<(f64, String)>,
}

impl Shade {
    /// The free cells. A pixel of several cells is the darker the more of them are free.
    pub(super) fn of_cells(view: &View, lattice: &Lattice, free: &FixedBitSet) -> Self {
        let [tall, wide] = [lattice.rows, lattice.cols].map(|cells| cells.div_ceil(MOST_PIXELS));
        let width = lattice.cols.div_ceil(wide);
        let mut counts = vec![0; lattice.rows.div_ceil(tall) * width];
        for row in 0..lattice.rows {
            let (start, end) = (row * lattice.cols, (row + 1) * lattice.cols);
            for (count, first) in counts[row / tall * width..].iter_mut().zip((start..end).step_by(wide)) {
                *count += free.count_ones(first..end.min(first + wide));
            }
        }
        let pixel = view.along([lattice.step[0] * wide as f64, lattice.step[1] * tall as f64]);
        Self::new(&counts, width, tall * wide, pixel, view.at(lattice.corner))
    }

    /// Points. A pixel is the darker the more of them it holds.
    pub(super) fn of_points(view: &View, points: &[[f64; 2]]) -> Self {
        let [width, height] = view.size.map(|length| (length / DOT) as usize + 1);
        let mut counts = vec![0; width * height];
        for &point in points {
            let [col, row] = view.at(point).map(|length| (length / DOT).floor() as i64 as usize);
            if col < width && row < height {
                counts[row * width + col] += 1;
            }
        }
        let fullest = points.len().div_ceil(counts.iter().filter(|&&count| count > 0).count().max(1));
        Self::new(&counts, width, fullest.max(1), [DOT; 2], [0.0; 2])
    }

    /// A pixel with a count of `full` or more is opaque, and only one with none is clear.
    fn new(counts: &[usize], width: usize, full: usize, pixel: [f64; 2], corner: [f64; 2]) -> Self {
        let shade = |count: &usize| (count * SHADES).div_ceil(full).min(SHADES);
        let mut paths = vec![String::new(); SHADES + 1];
        for (row, counts) in counts.chunks(width).enumerate() {
            let (mut col, mut ends) = (0, [None; SHADES + 1]);
            for run in counts.chunk_by(|a, b| shade(a) == shade(b)) {
                let (path, length) = (&mut paths[shade(&run[0])], run.len());
                _ = match ends[shade(&run[0])].replace(col + length) {
                    Some(end) => write!(path, "m{} 0h{length}", col - end),
                    None => write!(path, "M{col} {row}.5h{length}"),
                };
                col += length;
            }
        }
        let opacities = (0..).map(|shade| f64::from(shade) / SHADES as f64);
        let paths = opacities.zip(paths).skip(1).filter(|(_, path)| !path.is_empty()).collect();
        Self {
            matrix: format!("{:.6} 0 0 {:.6} {:.2} {:.2}", pixel[0], pixel[1], corner[0], corner[1]),
            paths,
        }
    }
}
