//! Exact plans of questions and layouts of units, each checked and with a proven bound.

mod error;
pub mod judge;
mod limits;

pub use bitplan_core::{Budget, Figure, Outcome, Status, Stop};
pub use bitplan_formats::{Error as FileError, Input};
pub use error::Error;
pub use limits::Limits;
