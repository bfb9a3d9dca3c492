//! The files that bitplan reads and writes, one module a format.

mod error;
pub mod geo;
mod input;
pub mod read;
pub mod write;

pub use error::{Error, Position};
pub use input::Input;
