//! A layout on a contest map, in that map's own letters.

use bitplan_place::{Grid, Layout};

/// The rows of the map, `P` for a plain and `H` for a mountain, with `*` where a unit stands.
pub fn artillery(grid: &Grid, layout: &Layout) -> String {
    let mut cells = vec!['H'; grid.rows * grid.cols];
    grid.free.ones().for_each(|cell| cells[cell] = 'P');
    layout.sites.iter().for_each(|&site| cells[site as usize] = '*');
    cells.chunks(grid.cols).flat_map(|row| row.iter().chain(&['\n'])).collect()
}
