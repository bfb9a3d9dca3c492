//! Fractions as integers. Solvers add and compare integers only, so a proof has no rounding in it;
//! rounding happens here, once, in the direction that keeps a bound true.

/// Decimals with up to this many places are scaled exactly.
const MOST_PLACES: i32 = 9;

/// How far a scaled decimal may lie from an integer, relative: the error of two `f64` operations.
const NOISE: f64 = 4.0 * f64::EPSILON;

/// A unit in which a set of non-negative numbers are integers, or nearly so.
///
/// ```
/// use bitplan_core::Scale;
///
/// let scale = Scale::fit([0.25, 1.5, 4.0].into_iter(), 1 << 30);
/// assert!(scale.is_exact());
/// assert_eq!((scale.up(1.5), scale.real(6)), (6, 1.5));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    /// A number is `integer * step / per`.
    step: f64,
    per: f64,
    exact: bool,
}

impl Scale {
    /// Every integer stands for itself.
    pub const ONE: Self = Self { step: 1.0, per: 1.0, exact: true };

    /// The coarsest unit in which all `numbers` are integers of at most `largest`. If there is none,
    /// an inexact one that maps the greatest number to about `largest`.
    pub fn fit(numbers: impl Iterator<Item = f64> + Clone, largest: u64) -> Self {
        let greatest = numbers.clone().fold(0.0, f64::max);
        let exact = (0..=MOST_PLACES).map(|places| 10f64.powi(places)).find_map(|per| {
            let step = numbers.clone().try_fold(0, |step, number| Some(gcd(whole(number * per)?, step)))?;
            Some(Self { step: step.max(1) as f64, per, exact: true })
        });
        exact.filter(|scale| scale.up(greatest) <= largest).unwrap_or(Self {
            step: greatest,
            per: largest.saturating_sub(1).max(1) as f64,
            exact: false,
        })
    }

    /// Whether [`up`](Self::up) and [`down`](Self::down) lose nothing on the fitted numbers.
    pub fn is_exact(&self) -> bool {
        self.exact
    }

    /// A fitted number in units, rounded up: safe for an upper bound.
    pub fn up(&self, number: f64) -> u64 {
        self.units(number, f64::ceil)
    }

    /// A fitted number in units, rounded down: safe for a lower bound.
    pub fn down(&self, number: f64) -> u64 {
        self.units(number, f64::floor)
    }

    /// The number that so many units stand for.
    pub fn real(&self, units: u64) -> f64 {
        if self.exact { units as f64 * self.step / self.per } else { units as f64 / self.per * self.step }
    }

    fn units(&self, number: f64, outward: fn(f64) -> f64) -> u64 {
        let units = number / self.step * self.per;
        (if self.exact { units.round() } else { outward(units) }) as u64
    }
}

/// The integer that `number` is, up to floating-point noise. Large numbers are refused: among them
/// the noise is so wide that any fraction would pass.
fn whole(number: f64) -> Option<u64> {
    let nearest = number.round();
    (nearest < 2f64.powi(44) && (number - nearest).abs() <= NOISE * nearest).then_some(nearest as u64)
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn decimals_are_exact(cents in prop::collection::vec(0..100_000u32, 1..9)) {
            let numbers = cents.iter().map(|&cents| f64::from(cents) / 100.0);
            let scale = Scale::fit(numbers.clone(), 1 << 20);
            for number in numbers {
                prop_assert_eq!(scale.real(scale.up(number)), number);
                prop_assert_eq!(scale.real(scale.down(number)), number);
            }
        }

        #[test]
        fn other_numbers_round_outward(numbers in prop::collection::vec(1e-12..1e12f64, 1..9)) {
            let scale = Scale::fit(numbers.iter().copied(), 1000);
            for number in numbers {
                prop_assert!(scale.up(number) <= 1000);
                prop_assert!(scale.real(scale.up(number)) >= number * (1.0 - NOISE));
                prop_assert!(scale.real(scale.down(number)) <= number * (1.0 + NOISE));
            }
        }
    }
}
