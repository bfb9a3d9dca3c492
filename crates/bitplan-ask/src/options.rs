//! Which plans are allowed, and which of them is best.

/// The rules that a plan must keep, and the figure to minimise.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The figure to minimise.
    pub objective: Objective,
    /// What "does not apply" means.
    pub inapplicable: Inapplicable,
    /// Whether every step has exactly two leads.
    pub binary: bool,
    /// The most questions on any path.
    pub max_questions: Option<u32>,
    /// The column that must be asked first.
    pub first: Option<usize>,
}

impl Options {
    /// Under [`binary`](Self::binary), a question with at most this many answers in the whole table may
    /// be split into any two groups; a larger one only into one cell's answers against the rest.
    pub const MOST_ANSWERS_TO_GROUP: usize = 8;
}

/// The figure to minimise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Objective {
    /// The cost of the dearest path.
    #[default]
    Worst,
    /// The mean cost of a path, over the weighted rows.
    Average,
}

/// What "does not apply" means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inapplicable {
    /// It is an answer like any other.
    #[default]
    Answer,
    /// The question is not put while a candidate's cell says so.
    Skip,
}
