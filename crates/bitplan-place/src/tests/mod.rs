//! Seeded property tests against brute force. `PROPTEST_CASES` raises the number of cases.
//!
//! A case is a seed, from which `cases` makes a problem. What conflicts is decided by the checker,
//! which shares no code with the engine.

mod cases;
mod geometry;
mod methods;
mod whole;

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

/// Runs a property on many seeds. It returns whether the case put what is tested to work, and at
/// least a twentieth must.
fn for_all(property: impl Fn(&mut Rng) -> bool) {
    let config =
        ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() };
    let (cases, fired) = (config.cases, std::cell::Cell::new(0));
    let test = |seed| {
        fired.set(fired.get() + u32::from(property(&mut Rng::with_seed(seed))));
        Ok(())
    };
    TestRunner::new(config).run(&any::<u64>().no_shrink(), test).unwrap();
    assert!(20 * fired.get() >= cases, "only {} of {cases} cases were telling", fired.get());
}
