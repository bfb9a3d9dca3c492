//! Readers refuse by estimate what would not fit the memory limit, before they allocate it.

use bitplan_core::Budget;

use crate::Error;

/// Refuses an input whose reading would take more bytes than the budget allows. An estimate is a
/// float, so that no product of sizes from a header overflows.
pub(crate) fn afford(name: &str, bytes: f64, budget: &Budget) -> Result<(), Error> {
    let remedy = "raise --memory-limit, or use a smaller input";
    budget
        .require(bytes as u64)
        .map_err(|shortage| Error::new(name, format!("reading it {shortage}"), remedy))
}
