//! Why a problem has no layout to show.

/// Why [`solve`](crate::solve) gave no layout.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// No layout can meet the options: fewer sites are usable than units are to be spread.
    #[error("{units} units cannot be placed: there is room for at most {room}")]
    NoRoom {
        /// The units asked for.
        units: usize,
        /// No layout has more.
        room: usize,
    },
    /// The problem makes no sense, or is past the limits.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// The budget ended with neither a layout nor a proof that none exists.
    #[error("stopped before a layout was found; allow more time or memory")]
    Stopped,
    /// The memory limit leaves no room for the problem itself.
    #[error("solving this map {0}; raise the limit, or use a smaller or coarser map")]
    OutOfMemory(#[from] bitplan_core::Shortage),
    /// The checker refused the layout that the search found: a fault in bitplan.
    #[error("the layout failed its check, which is a fault in bitplan: {0}")]
    FailedCheck(String),
}

/// What is wrong with a [`Problem`](crate::Problem).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Invalid {
    /// There are more cells or points than ids for them.
    #[error("{0} cells or points are past the limit of {MOST_SITES}; use a smaller or coarser map")]
    TooLarge(u128),
    /// A list is not as long as what it describes.
    #[error("there are {found} {what}, where {expected} are needed")]
    Length {
        /// What is listed.
        what: &'static str,
        /// How many there are.
        found: usize,
        /// How many there should be.
        expected: usize,
    },
    /// A number is not finite, or is out of its range.
    #[error("{0} is not a finite number in its range")]
    Number(&'static str),
    /// A rule counts cells, and points have none.
    #[error("a rule needs a grid; give points a spacing")]
    RuleOnPoints,
    /// A spread has no closest pair.
    #[error("a spread needs at least 2 units")]
    SpreadOfOne,
}

/// The most cells, free or not, or points that a problem may have.
pub const MOST_SITES: usize = 2_000_000_000;
