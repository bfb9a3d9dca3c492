//! The two contest formats. Each is a series of datasets: two numbers, then rows of cells.

mod artillery;
mod questions;
mod scanner;

pub use artillery::artillery;
pub use questions::questions;
