//! From files to tables and placement problems.
pub mod names;
pub mod sheet;
