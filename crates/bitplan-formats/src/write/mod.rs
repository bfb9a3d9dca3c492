//! From plans and layouts to files.

mod file;
mod png;

pub use file::{check_target, save};
pub use png::png;
