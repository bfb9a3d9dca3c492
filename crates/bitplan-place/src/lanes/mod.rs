//! The sweep on vector lanes, for rules that reach at most two rows.
//!
//! Under such a rule a strip of fixed width has the same states in every row: the patterns of units
//! in its last two rows. A `table` lists them once, with blocked cells as worthless ones, and the
//! `kernel` then sweeps a whole row in a few hundred vector operations. A `board` puts that to its
//! three uses: it solves a narrow map outright, improves a wide one strip by strip, and bounds it.

mod board;
mod kernel;
mod table;

pub(crate) use board::Board;
