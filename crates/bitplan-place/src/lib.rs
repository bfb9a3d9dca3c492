//! From the sites and conflicts of a [`Problem`] to the [`Layout`] with the most units, or the most
//! valuable ones. No files and no terminal.

mod layout;
mod problem;
mod rule;

pub use layout::Layout;
pub use problem::{Frame, Goal, Grid, Points, Problem, Sites, Surface, Unit};
pub use rule::{Rule, Spacing};
