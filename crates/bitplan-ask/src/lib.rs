//! From a [`Table`] of objects and questions to the [`Plan`] that identifies any object in the
//! fewest or cheapest questions. No files and no terminal.

mod blame;
mod check;
mod compile;
mod draft;
mod error;
mod matrix;
mod options;
mod pace;
mod pieces;
mod plan;
mod planner;
mod policy;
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
