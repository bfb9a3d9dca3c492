//! A plan of questions. It names its own questions and objects, so it can be used without its table.

use bitplan_core::Outcome;

use crate::{Objective, Question};

/// What to ask first, and what after each answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The questions that nodes refer to. A solver lists all of its table's, in the table's order.
    pub questions: Vec<Question>,
    /// The objects that nodes refer to. A solver lists all of its table's, in the table's order.
    pub objects: Vec<String>,
    /// The steps. Node 0 is the start; several leads may share a node, and none leads back.
    pub nodes: Vec<Node>,
}

/// One step of a plan.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// Put a question and follow the lead that holds the answer.
    Ask {
        /// An index into [`Plan::questions`].
        question: u32,
        /// The t of "at most t?", for a measurement.
        threshold: Option<f64>,
        /// Two or more ways on.
        leads: Vec<Lead>,
    },
    /// The object is found: one index into [`Plan::objects`], or several that cannot be told apart.
    End(Vec<u32>),
}

/// The answers that leave the same candidates, and where they go.
#[derive(Clone, Debug, PartialEq)]
pub struct Lead {
    /// Any of these answers takes this lead.
    pub answers: Vec<Answer>,
    /// An index into [`Plan::nodes`].
    pub next: usize,
}

/// What a person may reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Answer {
    /// An index into [`Question::answers`].
    Choice(u32),
    /// The measurement is at most the node's threshold.
    AtMost,
    /// The measurement is above the node's threshold.
    Above,
    /// There is something to measure: the other lead of a two-way step that has no threshold.
    Applies,
    /// The question does not apply.
    Inapplicable,
}

/// What a plan costs on a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// The cost of the dearest path.
    pub worst: f64,
    /// The mean cost of a path, over the weighted rows.
    pub average: f64,
}

impl Score {
    /// The figure that an objective minimises.
    pub fn of(self, objective: Objective) -> f64 {
        match objective {
            Objective::Worst => self.worst,
            Objective::Average => self.average,
        }
    }
}

/// A plan that has passed the checker, with its figures.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// The plan.
    pub plan: Plan,
    /// Which figure of `score` was minimised.
    pub objective: Objective,
    /// That figure, and the bound on it.
    pub outcome: Outcome,
    /// Both figures, as the checker found them.
    pub score: Score,
}
