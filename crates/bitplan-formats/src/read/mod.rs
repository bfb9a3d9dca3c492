//! From files to tables and placement problems.

pub mod answers;
pub mod judge;
pub mod map;
mod memory;
pub mod names;
pub mod plan;
pub mod sheet;
pub mod table;
