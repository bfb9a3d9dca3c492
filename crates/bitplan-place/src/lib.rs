//! From the sites and conflicts of a [`Problem`] to the [`Layout`] with the most units, or the most
//! valuable ones. No files and no terminal.

pub mod check;
mod error;
mod layout;
mod notation;
mod problem;
mod rule;
mod solve;
mod validate;

pub use error::{Error, Invalid, MOST_SITES};
pub use layout::Layout;
pub use notation::NotationError;
pub use problem::{Frame, Goal, Grid, Points, Problem, Sites, Surface, Unit};
pub use rule::{Rule, Spacing};
pub use solve::{solve, solve_all};
