//! Why there is no plan.

use bitplan_core::{Shortage, list};

use crate::Fault;

/// Why [`solve`](crate::solve) has no plan to give.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// Under [`Inapplicable::Skip`](crate::Inapplicable::Skip), these objects are left together with
    /// nothing that may be asked.
    #[error(
        "no plan exists: every question that would separate {} does not apply to one of them; \
         let \"does not apply\" be an answer, or add a question that applies to them all",
        list(.objects)
    )]
    NothingApplies {
        /// The objects that are the reason.
        objects: Vec<String>,
    },
    /// These objects alone need more questions than the cap allows.
    #[error(
        "no plan exists: it takes more than {max_questions} question{} to tell apart {}{}; \
         allow more questions, or add a question that separates them",
        if *.max_questions == 1 { "" } else { "s" },
        list(.objects),
        if *.pinned { ", with that first question" } else { "" }
    )]
    TooFewQuestions {
        /// The cap.
        max_questions: u32,
        /// Whether the opening was pinned, which may be part of the reason.
        pinned: bool,
        /// The objects that are the reason.
        objects: Vec<String>,
    },
    /// The pinned opening cannot be put.
    #[error("no plan can open with \"{question}\": {}; choose another first question", match .objects.len() {
        0 => "one of its answers rules out nothing, or nothing is left to separate".to_owned(),
        _ => format!("it does not apply to {}", list(.objects)),
    })]
    UnusableFirst {
        /// Its name.
        question: String,
        /// The objects that it does not apply to, if that is the reason.
        objects: Vec<String>,
    },
    /// The budget ended first.
    #[error("stopped before finding a plan, or a proof that there is none; allow more time")]
    Stopped,
    /// The memory limit leaves no room for the table or for a plan.
    #[error("solving this table {0}; raise the limit, or leave out rows or columns")]
    OutOfMemory(#[from] Shortage),
    /// The checker refused the solver's plan: a fault in bitplan.
    #[error("internal fault, please report it: the plan failed its check: {0}")]
    FailedCheck(#[from] Fault),
}

impl Error {
    /// Whether it is proved that no plan can meet the options.
    pub fn is_impossible(&self) -> bool {
        matches!(
            self,
            Self::NothingApplies { .. } | Self::TooFewQuestions { .. } | Self::UnusableFirst { .. }
        )
    }
}
