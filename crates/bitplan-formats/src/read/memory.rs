//! Readers refuse by estimate what would not fit the memory limit, before they allocate it.

use bitplan_core::Budget;

use crate::Error;

/// Refuses an input whose reading would take more bytes than the budget allows. An estimate is a
/// float, so that no product of sizes from a header overflows.
pub(crate) fn afford(name: &str, bytes: f64, budget: &Budget) -> Result<(), Error> {
    if budget.affords(bytes as u64) {
        return Ok(());
    }
    let (needed, allowed) = ((bytes / 1e6).ceil(), budget.memory() / 1_000_000);
    let cause = format!("reading it would take about {needed} MB, and the memory limit is {allowed} MB");
    Err(Error::new(name, cause, "raise --memory-limit, or use a smaller input"))
}
