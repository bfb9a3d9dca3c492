//! The options that make a [`Budget`], as the command line and Python take them.

use std::num::NonZeroUsize;
use std::time::Duration;

use bitplan_core::Budget;
use bytesize::ByteSize;

/// A memory limit also has to cover the program itself, and one part in so many that is freed but not yet
/// of use again. Half of it is always left for the job, so that a tiny one runs under a tiny limit.
const PROGRAM_BYTES: u64 = 8_000_000;
const UNUSABLE_SHARE: u64 = 8;

/// How much a job may spend. At any limit it returns the best result so far.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Budget")]
pub struct Limits {
    /// Stop after this long with the best result so far; 0 for no limit
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    pub time_limit: Duration,
    /// The most memory to use, such as 2G [default: half of what the machine or container allows]
    #[arg(long, value_name = "SIZE")]
    pub memory_limit: Option<ByteSize>,
    /// The most threads [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// The seed of the solver's random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

impl Limits {
    /// A budget whose clock starts now.
    pub fn budget(&self) -> Budget {
        let mut budget = Budget::default().with_seed(self.seed);
        if !self.time_limit.is_zero() {
            budget = budget.with_time(self.time_limit);
        }
        if let Some(memory) = self.memory_limit {
            let limit = memory.as_u64();
            budget =
                budget.with_memory(limit).holding((PROGRAM_BYTES + limit / UNUSABLE_SHARE).min(limit / 2));
        }
        if let Some(threads) = self.threads {
            budget = budget.with_threads(threads.get());
        }
        budget
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("give a number of seconds, such as 10 or 0.5, or 0 for no limit")
}
