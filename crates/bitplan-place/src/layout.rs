//! The answer to a placement problem.

use bitplan_core::Outcome;

/// Chosen sites, no two in conflict, that have passed the checker.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// The chosen sites, ascending. [`Sites::unit`](crate::Sites::unit) says where each one is.
    pub sites: Vec<u32>,
    /// Their number, their total value or their least distance, and the bound on that.
    pub outcome: Outcome,
}
