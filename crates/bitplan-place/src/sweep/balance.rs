//! Splits the weights of shared sites so that the strips' bound falls.
//!
//! The bound is least when the strips agree on each site. To find that split, a strip's best value
//! is softened to a sum over its layouts of `exp(value / T)`. Passes go to and fro, and at each
//! shared site move stakes until all its strips give it the same odds, while T falls. Stakes move
//! between strips in whole numbers, so no float can spoil the bound.

use bitplan_core::Budget;

use super::diagram::Layer;
use super::strips::{Strips, Visit};
use crate::effort::Effort;

/// The work of a state, and of a site in a strip, in one trip of three passes.
const STATE_WORK: usize = 5;
const VISIT_WORK: usize = 120;

/// More trips than these gain nothing that wider strips would not gain sooner.
const MOST_TRIPS: usize = 150;

/// The first temperature, in units of the heaviest site. The last is this over the number of trips,
/// but no less than the coldest.
const HOT: f64 = 0.14;
const COLDEST: f64 = 0.005;

/// The most of a trip's move that the next trip repeats.
const INERTIA: f64 = 0.85;

/// Sums below this are about to be lost to underflow, so the temperature must not fall further.
const FAINT: f64 = 1e-250;

/// What a pass works with.
struct Heat {
    /// For each state behind the pass, the sum over the ways to it; for each one ahead, from it.
    sums: Vec<f64>,
    temperature: f64,
    forward: bool,
    /// No stake moves further at once, or counts for more than twice this.
    heaviest: f64,
    is_faint: bool,
}

impl Strips {
    /// Balances the stakes for about so much work.
    pub fn balance(&mut self, work: u64, budget: &Budget) -> Option<()> {
        if self.visits.len() == self.stops.len() {
            return Some(());
        }
        let trips = (work as usize / (STATE_WORK * self.size() + VISIT_WORK * self.visits.len()))
            .clamp(2, MOST_TRIPS);
        let cooling = ((HOT / trips as f64).clamp(COLDEST, HOT / 3.0) / HOT).powf(1.0 / (trips - 1) as f64);
        let heaviest = (self.heaviest * self.fine) as f64;
        let mut heat = Heat {
            sums: vec![1.0; self.size()],
            temperature: HOT * heaviest,
            forward: false,
            heaviest,
            is_faint: false,
        };
        let mut previous: Vec<_> = self.visits.iter().map(|visit| visit.stake).collect();
        let effort = &mut Effort::unlimited(budget);
        for trip in 0..trips {
            self.coast(&mut previous, INERTIA.min(trip as f64 / (trip + 3) as f64));
            // The first pass only brings the sums up to date with the new stakes and temperature.
            for moves in [false, true, true] {
                self.pass(&mut heat, moves, effort)?;
            }
            heat.temperature *= if std::mem::take(&mut heat.is_faint) { cooling.recip() } else { cooling };
        }
        Some(())
    }

    /// Moves the stakes on by a share of how they moved since the last time, which speeds them along
    /// the long valleys that single moves follow only slowly.
    fn coast(&mut self, previous: &mut [i64], inertia: f64) {
        for stop in &self.stops {
            for at in stop.visits.clone().skip(1) {
                let stake = self.visits[at].stake;
                let moved = (inertia * (stake - std::mem::replace(&mut previous[at], stake)) as f64) as i64;
                self.visits[at].stake += moved;
                self.visits[stop.visits.start].stake -= moved;
            }
        }
    }

    /// Visits every site, and if it `moves`, shifts its stakes to where its strips agree.
    fn pass(&mut self, heat: &mut Heat, moves: bool, effort: &mut Effort) -> Option<()> {
        let mut odds = vec![];
        for turn in 0..self.stops.len() {
            let stop = &self.stops[if heat.forward { turn } else { self.stops.len() - 1 - turn }];
            let visits = &mut self.visits[stop.visits.clone()];
            if moves && visits.len() > 1 {
                odds.clear();
                odds.extend(visits.iter().map(|visit| heat.odds(self.diagrams.links(&visit.layer), visit)));
                let mean = odds.iter().sum::<f64>() / odds.len() as f64;
                for at in (1..visits.len()).filter(|_| mean.is_finite()) {
                    let moved = (mean - odds[at]).clamp(-heat.heaviest, heat.heaviest) as i64;
                    visits[at].stake += moved;
                    visits[0].stake -= moved;
                }
            }
            for visit in visits {
                heat.carry(self.diagrams.links(&visit.layer), &visit.layer, visit.stake as f64);
                effort.spend(STATE_WORK * visit.layer.states.len() + VISIT_WORK)?;
            }
        }
        heat.forward = !heat.forward;
        Some(())
    }
}

impl Heat {
    /// By how much a strip prefers taking a site to skipping it.
    fn odds(&mut self, (skips, takes): (&[u16], &[[u16; 2]]), visit: &Visit) -> f64 {
        let (here, next) = visit.layer.split(&mut self.sums);
        let skipping: f64 = here.iter().zip(skips).map(|(here, &to)| here * next[usize::from(to)]).sum();
        let taking: f64 =
            takes.iter().map(|&[from, to]| here[usize::from(from)] * next[usize::from(to)]).sum();
        self.is_faint |= skipping.max(taking) < FAINT;
        visit.stake as f64 + self.temperature * (taking.ln() - skipping.ln())
    }

    /// Carries the sums over one site.
    fn carry(&mut self, (skips, takes): (&[u16], &[[u16; 2]]), layer: &Layer, stake: f64) {
        let factor = (stake.min(2.0 * self.heaviest) / self.temperature).exp();
        let (here, next) = layer.split(&mut self.sums);
        let mut taken = 0.0;
        let written = if self.forward {
            next.fill(0.0);
            here.iter().zip(skips).for_each(|(here, &to)| next[usize::from(to)] += here);
            for &[from, to] in takes {
                next[usize::from(to)] += here[usize::from(from)] * factor;
                taken = next[usize::from(to)].max(taken);
            }
            next
        } else {
            here.iter_mut().zip(skips).for_each(|(here, &to)| *here = next[usize::from(to)]);
            for &[from, to] in takes {
                here[usize::from(from)] += next[usize::from(to)] * factor;
                taken = here[usize::from(from)].max(taken);
            }
            here
        };
        // Only ratios within a layer matter, and only taking makes the sums grow much.
        if taken > 1e20 {
            let scale = taken.recip();
            written.iter_mut().for_each(|sum| *sum *= scale);
        }
    }
}
