//! From a [`Table`] of objects and questions to the [`Plan`] that identifies any object in the
//! fewest or cheapest questions. No files and no terminal.
//!
//! [`solve`] reads the table through `rules`, has `compile` turn it into a `matrix` of bits, and runs a
//! `planner`, which calls the `search` until plan and bound meet. `draft` writes plans out, and
//! [`check`], which shares no code with any of these, has the last word.

mod blame;
mod check;
mod compile;
mod draft;
mod error;
mod goal;
mod matrix;
mod options;
mod pace;
mod pieces;
mod plan;
mod planner;
mod policy;
mod reporter;
mod rules;
mod search;
mod solve;
mod table;
#[cfg(test)]
mod tests;
mod tuning;
mod walk;
mod wording;
mod yes_no;

pub use check::{Audit, Breach, Fault, Note, check};
pub use error::Error;
pub use options::{Inapplicable, Objective, Options};
pub use plan::{Answer, Lead, Node, Plan, Score, Solution};
pub use solve::solve;
pub use table::{Cell, Column, Question, Row, Table, Value};
pub use walk::{Position, Stretch, Walk};
pub use yes_no::{Twins, YesNo};
