//! Splits the weights of shared sites so that the strips' bound falls.
//!
//! The bound is least when the strips agree on each site. To find that split, a strip's best value
//! is softened to a sum over its layouts of `exp(value / T)`. Passes go to and fro, and at each
//! shared site move stakes until all its strips give it the same odds, while T falls. Stakes move
//! between strips in whole numbers, so no float can spoil the bound.

use super::Strips;
use super::diagram::Layer;
use crate::effort::Effort;

/// The work of one state in one pass.
pub(super) const STATE_WORK: usize = 2;
const VISIT_WORK: usize = 50;

/// The largest exponent of a stake, which keeps sums finite.
const LARGEST_EXPONENT: f64 = 200.0;

impl Strips {
    /// Balances the stakes for as long as the effort lasts.
    pub fn balance(&mut self, effort: &mut Effort) -> Option<()> {
        if self.visits.len() == self.stops.len() {
            return Some(());
        }
        let heaviest = self
            .stops
            .iter()
            .map(|stop| self.visits[stop.visits.clone()].iter().map(|visit| visit.stake).sum::<i64>().abs())
            .max()? as f64;
        let passes =
            effort.left() as f64 / (STATE_WORK * self.size() + VISIT_WORK * self.visits.len()) as f64;
        let passes = passes.min(400.0_f64);
        let (hot, cold) = (0.2_f64, (1.0_f64 / passes).clamp(0.005, 0.1));
        let trips = (passes / 2.0).max(2.0) as u32;
        // The sums over the ways to each state that a pass has left behind, and from each one ahead.
        let mut sums = vec![1.0; self.size()];
        self.pass(&mut sums, hot * heaviest, false, 0.0, effort)?;
        for trip in 0..trips {
            let temperature = heaviest * hot * (cold / hot).powf(f64::from(trip) / f64::from(trips - 1));
            let pull = 1.0_f64;
            self.pass(&mut sums, temperature, true, pull, effort)?;
            self.pass(&mut sums, temperature, false, pull, effort)?;
        }
        Some(())
    }

    /// Visits every site, and moves its stakes `pull` of the way to where its strips agree.
    fn pass(
        &mut self,
        sums: &mut [f64],
        temperature: f64,
        forward: bool,
        pull: f64,
        effort: &mut Effort,
    ) -> Option<()> {
        let mut odds = vec![];
        for turn in 0..self.stops.len() {
            let stop = &self.stops[if forward { turn } else { self.stops.len() - 1 - turn }];
            let visits = &mut self.visits[stop.visits.clone()];
            if visits.len() > 1 {
                odds.clear();
                odds.extend(visits.iter().map(|visit| {
                    visit.stake as f64
                        + temperature * log_odds(self.diagrams.links(&visit.layer), &visit.layer, sums)
                }));
                let mean = odds.iter().sum::<f64>() / odds.len() as f64;
                for at in 1..visits.len() {
                    let moved = (pull * (mean - odds[at])) as i64;
                    visits[at].stake += moved;
                    visits[0].stake -= moved;
                }
            }
            for visit in visits {
                let factor =
                    (visit.stake as f64 / temperature).clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT).exp();
                advance(self.diagrams.links(&visit.layer), &visit.layer, factor, forward, sums);
                effort.spend(visit.layer.states.len())?;
            }
        }
        Some(())
    }
}

/// How much a strip favours taking a site over skipping it, apart from the site's own stake.
fn log_odds((skips, takes): (&[u16], &[[u16; 2]]), layer: &Layer, sums: &mut [f64]) -> f64 {
    let (here, next) = layer.split(sums);
    let skipping = total(here.iter().zip(skips).map(|(here, &to)| here * next[usize::from(to)]));
    let taking = total(takes.iter().map(|&[from, to]| here[usize::from(from)] * next[usize::from(to)]));
    (taking.max(f64::MIN_POSITIVE) / skipping.max(f64::MIN_POSITIVE))
        .ln()
        .clamp(-LARGEST_EXPONENT * 3.0, LARGEST_EXPONENT * 3.0)
}

/// Carries the sums over one site, which counts `factor` times when it is taken.
fn advance(
    (skips, takes): (&[u16], &[[u16; 2]]),
    layer: &Layer,
    factor: f64,
    forward: bool,
    sums: &mut [f64],
) {
    let (here, next) = layer.split(sums);
    let written = if forward {
        next.fill(0.0);
        here.iter().zip(skips).for_each(|(here, &to)| next[usize::from(to)] += here);
        takes.iter().for_each(|&[from, to]| next[usize::from(to)] += here[usize::from(from)] * factor);
        next
    } else {
        here.iter_mut().zip(skips).for_each(|(here, &to)| *here = next[usize::from(to)]);
        takes.iter().for_each(|&[from, to]| here[usize::from(from)] += next[usize::from(to)] * factor);
        here
    };
    // Only ratios within a layer matter. The first state has nothing ruled out, and sets the scale.
    if !(1e-20..1e20).contains(&written[0]) {
        let scale = 1.0 / total(written.iter().copied()).max(f64::MIN_POSITIVE);
        written.iter_mut().for_each(|sum| *sum *= scale);
    }
}

fn total(numbers: impl Iterator<Item = f64>) -> f64 {
    numbers.sum()
}
