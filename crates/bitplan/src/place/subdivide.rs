//! `--subdivide`: the finer grid whose cells are the parts of the map's.

use bitplan_core::Budget;
use bitplan_formats::geo::Lattice;
use bitplan_formats::read::MOST_CELLS;
use bitplan_formats::read::map::Map;
use fixedbitset::FixedBitSet;

use crate::Error;

/// Refuses more parts than a grid may have cells, or than there is memory for.
pub(super) fn check_size(
    map: &Map,
    lattice: &Lattice,
    values: Option<&[f64]>,
    parts: usize,
    budget: &Budget,
) -> Result<(), Error> {
    let each = parts.saturating_mul(parts);
    let cells = each.saturating_mul(lattice.rows * lattice.cols);
    let values = each.saturating_mul(values.map_or(0, size_of_val));
    if parts == 1 || (cells <= MOST_CELLS && budget.affords((cells / 8 + values) as u64)) {
        return Ok(());
    }
    let cause =
        format!("--subdivide {parts} makes more cells than the limit of {MOST_CELLS}, or the memory, allows");
    Err(map.error(cause, "subdivide less, or clip the map").into())
}

/// Each part of a free cell is free.
pub(super) fn cells(lattice: &Lattice, free: &FixedBitSet, parts: usize) -> FixedBitSet {
    if parts == 1 {
        return free.clone();
    }
    let width = lattice.cols * parts;
    let mut fine = FixedBitSet::with_capacity(lattice.rows * parts * width);
    for cell in free.ones() {
        let corner = (cell / lattice.cols * width + cell % lattice.cols) * parts;
        (0..parts).map(|row| corner + row * width).for_each(|start| fine.insert_range(start..start + parts));
    }
    fine
}

/// Each part is worth what its cell is.
pub(super) fn values(lattice: &Lattice, free: &FixedBitSet, values: Vec<f64>, parts: usize) -> Vec<f64> {
    if parts == 1 {
        return values;
    }
    let mut values = &values[..];
    let mut fine = Vec::with_capacity(values.len() * parts * parts);
    for row in 0..lattice.rows {
        let own;
        (own, values) = values.split_at(free.count_ones(row * lattice.cols..(row + 1) * lattice.cols));
        (0..parts).for_each(|_| fine.extend(own.iter().flat_map(|&value| std::iter::repeat_n(value, parts))));
    }
    fine
}
