//! A small map drawn in characters, with north up.

use fixedbitset::FixedBitSet;

use super::Placement;
use super::view::View;
use crate::geo::{Ground, Lattice};

const FREE: u8 = b'.';
const BLOCKED: u8 = b'#';
const UNIT: u8 = b'O';
const FIXED: u8 = b'F';
const FAULT: u8 = b'!';

/// The terminal shows grids of up to this many rows and columns.
const LARGEST_GRID: [usize; 2] = [120, 100];

/// A grid of up to this many columns has a space after each, which makes its cells about square.
const WIDEST_SPACED: usize = 40;

/// Up to this many points are drawn, within this many characters across and twice as many lines down.
const MOST_POINTS: usize = 500;
const ROOM: [f64; 2] = [72.0, 48.0];

/// The drawing and its legend, unless the map is too large. `in_full`, no grid is.
pub(super) fn draw(placement: &Placement, in_full: bool) -> Option<String> {
    let (mut lines, is_spaced) = match &placement.setting.ground {
        Ground::Grid { lattice, free }
            if in_full || (lattice.rows <= LARGEST_GRID[0] && lattice.cols <= LARGEST_GRID[1]) =>
        {
            (grid(placement, lattice, free), lattice.cols <= WIDEST_SPACED)
        }
        Ground::Points(points) if points.len() <= MOST_POINTS => (scatter(placement, points), false),
        _ => return None,
    };
    let meanings =
        [(UNIT, "unit"), (FAULT, "at fault"), (FIXED, "fixed"), (FREE, "free"), (BLOCKED, "blocked")];
    let shown = meanings.iter().filter(|(mark, _)| lines.iter().any(|line| line.contains(mark)));
    let legend: Vec<_> = shown.map(|&(mark, meaning)| format!("{} {meaning}", char::from(mark))).collect();
    if is_spaced {
        lines.iter_mut().for_each(|line| *line = line.iter().flat_map(|&mark| [mark, b' ']).collect());
    }
    let text: Vec<_> = lines.iter().map(|line| String::from_utf8_lossy(line.trim_ascii_end())).collect();
    Some(format!("{}\n\n{}\n", text.join("\n"), legend.join("   ")))
}

fn grid(placement: &Placement, lattice: &Lattice, free: &FixedBitSet) -> Vec<Vec<u8>> {
    let mut cells = vec![BLOCKED; free.len()];
    free.ones().for_each(|cell| cells[cell] = FREE);
    for (position, mark) in marks(placement) {
        if let Some(cell) = lattice.id(lattice.cell(position)) {
            cells[cell] = mark;
        }
    }
    let mut lines: Vec<Vec<u8>> = cells.chunks(lattice.cols).map(<[u8]>::to_vec).collect();
    if lattice.step[0] < 0.0 {
        lines.iter_mut().for_each(|line| line.reverse());
    }
    if lattice.step[1] > 0.0 {
        lines.reverse();
    }
    lines
}

fn scatter(placement: &Placement, points: &[[f64; 2]]) -> Vec<Vec<u8>> {
    let view = View::new(placement, ROOM);
    let character = |[x, y]: [f64; 2]| [(y / 2.0).round() as i64, x.round() as i64].map(|at| at as usize);
    let [last_line, last_column] = character(view.size);
    let mut lines = vec![vec![b' '; last_column + 1]; last_line + 1];
    for (position, mark) in points.iter().map(|&point| (point, FREE)).chain(marks(placement)) {
        let [line, column] = character(view.at(position));
        if let Some(place) = lines.get_mut(line).and_then(|line| line.get_mut(column)) {
            *place = mark;
        }
    }
    lines
}

/// What stands on the ground, the most important last.
fn marks(placement: &Placement) -> impl Iterator<Item = ([f64; 2], u8)> {
    let fixed = placement.setting.fixed.iter().map(|&position| (position, FIXED));
    let units = placement.units.spots().map(|spot| (spot.position, UNIT));
    fixed.chain(units).chain(placement.faults().into_iter().map(|position| (position, FAULT)))
}

impl Placement {
    /// Where the units stand that an audit found at fault.
    pub(super) fn faults(&self) -> Vec<[f64; 2]> {
        let Some(found) = self.findings() else { return vec![] };
        let pairs =
            found.pairs.iter().flat_map(|pair| [pair.unit, if pair.fixed { pair.unit } else { pair.other }]);
        let mut faulty = FixedBitSet::with_capacity(self.units.len());
        faulty.extend(pairs.chain(found.blocked.iter().copied()));
        faulty.ones().map(|at| self.units.spot(at).position).collect()
    }
}
