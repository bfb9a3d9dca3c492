//! From files to tables and placement problems.

pub mod answers;
pub mod judge;
pub mod map;
mod memory;
pub mod names;
pub mod plan;
pub mod sheet;
pub mod table;

/// The most cells in a sheet, a table or a grid, blank and blocked ones included.
pub const MOST_CELLS: usize = 400_000_000;
