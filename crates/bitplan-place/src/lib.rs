//! From the sites and conflicts of a [`Problem`] to the [`Layout`] with the most units, or the most
//! valuable ones. No files and no terminal. Start at [`solve`].
//!
//! From the top down: a `goal` drives the `solver`, which works on a `map` of the `ground`, in
//! `coarse` blocks, as one `graph` or in `tiles`. A `search` lets `reduce` shrink a graph and splits it into parts. Each `part`
//! is solved by a `cut` or a `sweep`, or else improved and bounded: on vector `lanes`, by strips of the
//! `sweep`, or by `improve` and a `cover`. [`check`] has the last word.

mod anneal;
pub mod check;
mod coarse;
mod cover;
mod cut;
mod effort;
mod error;
mod goal;
mod graph;
mod ground;
mod improve;
mod lanes;
mod layout;
mod map;
mod notation;
mod part;
mod problem;
mod reduce;
mod rule;
mod runs;
mod search;
mod solve;
mod solver;
mod standing;
mod sweep;
#[cfg(test)]
mod tests;
mod threads;
mod tiles;
mod validate;
mod weights;

pub use error::{Error, Invalid, MOST_SITES};
pub use layout::Layout;
pub use notation::NotationError;
pub use problem::{Frame, Goal, Grid, Points, Problem, Sites, Surface, Unit};
pub use rule::{Rule, Spacing};
pub use solve::{solve, solve_all};
