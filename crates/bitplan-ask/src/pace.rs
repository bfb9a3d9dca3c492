//! How far above the bound the next exact search asks.
//!
//! The work of a proof grows about exponentially with what it proves. Steps are sized so that each takes
//! [`GROWTH`] times the work of all before it: these then cost little, and the bound still rises.

/// Less would waste work on the early steps, and more would overshoot with the last.
const GROWTH: f64 = 5.0;

/// A step changes by at most this factor at a time.
const MOST_CHANGE: f64 = 1.6;

/// With a gap of at most this many steps, the next goes all the way.
const LAST_STEPS: f64 = 1.7;

/// A proof is given up for lost if so many steps are left after so much work.
const HOPELESS_STEPS: f64 = 10.0;
const LEAST_TRIED: f64 = 2e8;

#[derive(Debug)]
pub(crate) struct Pace {
    step: f64,
    /// The work of the step in hand, and of all before it.
    work: f64,
    earlier: f64,
}

impl Pace {
    pub fn new(step: f64) -> Self {
        Self { step, work: 0.0, earlier: 0.0 }
    }

    /// The value that the next search tries to get under.
    pub fn next(&self, lower: f64, upper: f64) -> f64 {
        if upper - lower <= LAST_STEPS * self.step { upper } else { (lower + self.step).max(lower.next_up()) }
    }

    /// Whether so many steps are left that no budget will see the last.
    pub fn is_hopeless(&self, lower: f64, upper: f64) -> bool {
        self.earlier + self.work > LEAST_TRIED && upper - lower > HOPELESS_STEPS * self.step
    }

    pub fn add(&mut self, work: u64) {
        self.work += work as f64;
    }

    /// The step is proved.
    pub fn refuted(&mut self) {
        if self.earlier > 0.0 {
            let growth = (self.work / self.earlier).ln_1p();
            self.step *= (GROWTH.ln_1p() / growth).clamp(1.0 / MOST_CHANGE, MOST_CHANGE);
        }
        self.earlier += std::mem::take(&mut self.work);
    }

    /// A round has ended with the step still open.
    pub fn unfinished(&mut self) {
        if self.work > GROWTH * GROWTH * self.earlier {
            self.step /= MOST_CHANGE;
        }
    }
}
