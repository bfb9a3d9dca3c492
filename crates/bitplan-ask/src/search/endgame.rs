//! The last questions of a path, without counting anything.
//!
//! With no question left, two rivals are a core. With one more, try any split that no core so far has
//! refuted: it either works or yields a new core. Cores this small refute most splits at a stroke.

use super::Found;
use crate::matrix::bits::{intersect, low_bits, members};
use crate::matrix::{Matrix, Rows};

/// The most questions that the endgame takes on.
pub(super) const DEPTH: u32 = 2;

#[derive(Default)]
struct Frame {
    alive: Vec<u64>,
    /// The core of the latest failure one question down.
    core: Vec<u64>,
    child: Rows,
}

#[derive(Default)]
pub(super) struct Endgame {
    frames: [Frame; DEPTH as usize],
    work: u64,
}

impl Endgame {
    /// A plan of at most `depth` questions, whatever they cost. If there is none, `core` is set.
    pub fn solve(&mut self, matrix: &Matrix, rows: &Rows, depth: u32, core: &mut [u64]) -> Option<Found> {
        if self.frames[0].core.len() != matrix.layout.planes
            || self.frames[0].alive.len() != matrix.layout.groups.len()
        {
            for frame in &mut self.frames {
                frame.alive.resize(matrix.layout.groups.len(), 0);
                frame.core.resize(matrix.layout.planes, 0);
            }
        }
        solve(matrix, rows, &mut self.frames[..depth as usize], core, &mut self.work)
    }

    /// The work since the last call.
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }
}

/// Each of the `frames` allows one question.
#[inline(always)]
fn solve(
    matrix: &Matrix,
    rows: &Rows,
    frames: &mut [Frame],
    core: &mut [u64],
    work: &mut u64,
) -> Option<Found> {
    *work += (6 + rows.words().len() + core.len()) as u64;
    if !frames.is_empty() {
        return ask(matrix, rows, frames, core, work);
    }
    let Some((a, b)) = matrix.rivals(rows) else { return Some(Found::END) };
    for (core, (a, b)) in core.iter_mut().zip(matrix.leads_of(a).iter().zip(matrix.leads_of(b))) {
        *core = a & b;
    }
    None
}

fn ask(
    matrix: &Matrix,
    rows: &Rows,
    frames: &mut [Frame],
    core: &mut [u64],
    work: &mut u64,
) -> Option<Found> {
    let (frame, deeper) = frames.split_first_mut()?;
    // The core of a shorter attempt also refutes every split that would rule out no row.
    if let Some(found) = solve(matrix, rows, deeper, core, work) {
        return Some(found);
    }
    let layout = &matrix.layout;
    frame.alive.iter_mut().zip(&layout.groups).for_each(|(alive, group)| *alive = low_bits(group.len));
    layout.drop_owners(&mut frame.alive, core);
    'splits: loop {
        let split = members(&frame.alive).next()?;
        if let Some(blocker) = matrix.blocker(rows, split) {
            let leads = matrix.leads_of(blocker);
            frame
                .alive
                .iter_mut()
                .zip(&layout.groups)
                .for_each(|(alive, group)| *alive &= !leads[group.planes.end]);
            intersect(core, leads);
            continue;
        }
        let mut dearest = 0.0f64;
        for plane in layout.planes_of(split) {
            frame.child.select(rows, matrix.lead(split, plane));
            let Some(found) = solve(matrix, &frame.child, deeper, &mut frame.core, work) else {
                layout.drop_owners(&mut frame.alive, &frame.core);
                intersect(core, &frame.core);
                continue 'splits;
            };
            dearest = dearest.max(found.value);
        }
        return Some(Found { value: matrix.prices.cost[split] + dearest, split: Some(split) });
    }
}
