//! From the sites and conflicts of a [`Problem`] to the [`Layout`] with the most units, or the most
//! valuable ones. No files and no terminal.

mod anneal;
pub mod check;
mod cover;
mod cut;
mod effort;
mod error;
mod goal;
mod graph;
mod ground;
mod lanes;
mod layout;
mod notation;
mod part;
mod problem;
mod reduce;
mod rule;
mod runs;
mod search;
mod solve;
mod solver;
mod sweep;
mod tiles;
mod validate;
mod weights;

pub use error::{Error, Invalid, MOST_SITES};
pub use layout::Layout;
pub use notation::NotationError;
pub use problem::{Frame, Goal, Grid, Points, Problem, Sites, Surface, Unit};
pub use rule::{Rule, Spacing};
pub use solve::{solve, solve_all};
