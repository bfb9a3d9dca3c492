//! The sweep on vector lanes, for rules that reach at most two rows.
//!
//! Under such a rule a strip of fixed width has the same states in every row: the patterns of units
//! in its last two rows. A `table` lists them once, with blocked cells as worthless ones, and the
//! `kernel` then sweeps a whole row in a few hundred vector operations. A `board` solves a narrow map
//! with it outright and improves a wide one strip by strip, and its `seams` bound it.

mod board;
mod kernel;
mod lane;
mod seams;
mod table;
mod view;

pub(crate) use board::Board;
