//! The native half of the Python package. `python/bitplan` is the half that users see.

mod error;
mod frame;
mod job;
mod layout;
mod mosaic;
mod plan;
mod source;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        error::InfeasibleError, layout::Layout, layout::place, mosaic::Mosaic, plan::Plan, plan::ask,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command, and returns its exit status.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| bitplan_cli::run(arguments))
    }
}
