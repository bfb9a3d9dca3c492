//! From plans and layouts to files.

mod file;
pub mod layout;
mod png;

pub use file::{check_target, save};
pub use png::png;
