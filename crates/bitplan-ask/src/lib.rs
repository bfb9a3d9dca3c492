//! From a [`Table`] of objects and questions to the [`Plan`] that identifies any object in the
//! fewest or cheapest questions. No files and no terminal.

mod options;
mod plan;
mod table;

pub use options::{Inapplicable, Objective, Options};
pub use plan::{Answer, Lead, Node, Plan, Score, Solution};
pub use table::{Cell, Column, Question, Row, Table, Value};
