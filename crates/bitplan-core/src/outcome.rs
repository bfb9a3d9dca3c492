//! A value, a bound, and what follows from the two.

use std::fmt;

/// Fractions count as equal when they differ by at most this share of the larger one.
const TOLERANCE: f64 = 1e-6;

/// The significant digits of a [`Figure`].
const DIGITS: f64 = 6.0;

/// The value of the best plan or layout found, and a proven bound on the best possible value.
///
/// ```
/// use bitplan_core::{Outcome, Status};
///
/// let outcome = Outcome { value: 190.0, bound: 200.0 };
/// assert_eq!((outcome.status(), outcome.gap()), (Status::Feasible, 0.05));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    /// What the plan costs, or what the layout is worth.
    pub value: f64,
    /// No plan costs less, or no layout is worth more.
    pub bound: f64,
}

/// Whether a result is proved to be the best possible.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The value meets the bound.
    Optimal,
    /// The result is valid, and a better one may exist.
    Feasible,
}

/// A number as people read it: its whole part, and decimals up to six significant digits.
///
/// ```
/// use bitplan_core::Figure;
///
/// assert_eq!(format!("{} {} {}", Figure(10.0), Figure(22.0 / 7.0), Figure(1234567.8)), "10 3.14286 1234568");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Figure(pub f64);

impl Outcome {
    /// `Optimal` when value and bound meet: whole numbers exactly, fractions within 1e-6, relative.
    pub fn status(&self) -> Status {
        let whole = self.value.fract() == 0.0 && self.bound.fract() == 0.0;
        let allowed = if whole { 0.0 } else { TOLERANCE * self.value.abs().max(self.bound.abs()) };
        let meet = self.value == self.bound || (self.value - self.bound).abs() <= allowed;
        if meet { Status::Optimal } else { Status::Feasible }
    }

    /// The distance between value and bound, as a share of the larger one. 0 when optimal.
    pub fn gap(&self) -> f64 {
        match self.status() {
            Status::Optimal => 0.0,
            Status::Feasible => (self.value - self.bound).abs() / self.value.abs().max(self.bound.abs()),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (value, bound) = (Figure(self.value), Figure(self.bound));
        write!(f, "value {value}, bound {bound}, gap {}%", Figure((self.gap() * 1e4).ceil() / 1e2))
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole_digits = self.0.abs().log10().floor() + 1.0;
        let places = if self.0 == 0.0 { 0 } else { (DIGITS - whole_digits) as usize };
        let text = format!("{:.places$}", self.0);
        f.pad(if places == 0 { &text } else { text.trim_end_matches('0').trim_end_matches('.') })
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Status::Optimal => "optimal",
            Status::Feasible => "feasible",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_meet_exactly_and_fractions_nearly() {
        let status = |value, bound| Outcome { value, bound }.status();
        assert_eq!(status(0.0, 0.0), Status::Optimal);
        assert_eq!(status(5e6, 5e6 + 1.0), Status::Feasible);
        assert_eq!(status(3.25, 3.250_001), Status::Optimal);
        assert_eq!(status(3.25, 3.250_01), Status::Feasible);
    }
}
