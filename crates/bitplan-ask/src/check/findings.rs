//! What the checker reports. Nodes are numbered as in [`Plan::nodes`](crate::Plan::nodes).

use std::fmt;

use bitplan_core::list;

use crate::Score;

/// The figures of a plan that identifies every object soundly.
#[derive(Clone, Debug, PartialEq)]
pub struct Audit {
    /// What the plan costs.
    pub score: Score,
    /// Each rule that the plan does not keep, once. A solver's plan has none.
    pub notes: Vec<Note>,
}

/// A rule that a sound plan does not keep.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// The rule.
    pub breach: Breach,
    /// The first node found to break it.
    pub node: usize,
    /// The question of that node.
    pub question: String,
}

/// A way to ask outside the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    /// The candidates could no longer be separated.
    NothingLeftToAsk,
    /// One answer keeps every candidate.
    RulesNothingOut,
    /// The question should have been skipped, or put after a step that asks whether it applies.
    DoesNotApply,
    /// The leads group the answers in a way that the options do not allow.
    Grouping,
    /// The path is longer than the cap.
    PastTheCap,
    /// The plan does not open with the pinned question.
    WrongOpening,
}

/// Why a plan does not identify every object.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    /// The plan is not well formed.
    #[error("node {node} {cause}")]
    Malformed {
        /// Where.
        node: usize,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// A candidate may give an answer that no lead takes.
    #[error("node {node} asks \"{question}\" but has no lead for \"{answer}\", which {object} may answer")]
    NoLead {
        /// Where.
        node: usize,
        /// The question.
        question: String,
        /// The answer.
        answer: String,
        /// The candidate.
        object: String,
    },
    /// The plan ends although a question would still separate its candidates.
    #[error("node {node} ends with {} together, although \"{question}\" separates some of them", list(.objects))]
    EndsEarly {
        /// Where.
        node: usize,
        /// The candidates.
        objects: Vec<String>,
        /// A question that separates two of them.
        question: String,
    },
    /// An end does not name exactly the objects that reach it.
    #[error("node {node} names {}, but is reached by {}", list(.named), list(.reached))]
    WrongObjects {
        /// Where.
        node: usize,
        /// The objects that it names.
        named: Vec<String>,
        /// The objects that reach it.
        reached: Vec<String>,
    },
    /// A solver's own plan asks outside the rules. [`check`](crate::check) itself only notes that.
    #[error("{0}")]
    OutsideTheRules(Note),
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = match self.breach {
            Breach::NothingLeftToAsk => "although nothing is left to separate",
            Breach::RulesNothingOut => "although one of its answers rules out nothing",
            Breach::DoesNotApply => "although it does not apply to every candidate",
            Breach::Grouping => "with its answers grouped in a way that the options do not allow",
            Breach::PastTheCap => "past the cap on questions",
            Breach::WrongOpening => "instead of the pinned first question",
        };
        write!(f, "node {} asks \"{}\" {how}", self.node, self.question)
    }
}
