//! From plans and layouts to files.

mod artillery;
mod file;
pub mod layout;
pub mod plan;
mod png;
pub(crate) mod prose;

pub use artillery::artillery;
pub use file::check_target;
