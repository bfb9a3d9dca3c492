//! From files to tables and placement problems.

pub mod judge;
pub mod map;
pub mod names;
pub mod sheet;
