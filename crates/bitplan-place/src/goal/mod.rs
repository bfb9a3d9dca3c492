//! The goals of a problem, each as a way to drive the solver.

pub(crate) mod most;
pub(crate) mod quota;
pub(crate) mod spread;

/// A layout on the ground, its weight, and a bound on the weight of any other.
#[derive(Default)]
pub(crate) struct Best {
    pub layout: Vec<u32>,
    pub value: i64,
    pub bound: i64,
}
