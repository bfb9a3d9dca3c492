//! A sweep of the whole graph, steered by its strips.
//!
//! A state is the state of each strip. Every conflict lies in some strip, so a site is free when all
//! its strips say so. A state's loss is how far it has fallen behind the strips' best values, which
//! it can never make up. So a state that has lost more than the gap is dropped with no harm, and any
//! other that is dropped for lack of room still bounds what it could have become.

use std::collections::hash_map::Entry;

use bitplan_core::Budget;
use rustc_hash::FxHashMap;

use super::diagram::State;
use super::strips::{Outlook, Stop};
use crate::effort::Effort;
use crate::standing::Finding;

/// The work of carrying one state over one site.
const STATE_WORK: usize = 30;

/// The states of a step may take this many times their even share of the work that is left.
const BURST: u64 = 3;

/// A state has 16 bits for each strip, and for the count of units.
const FIELDS_IN_A_WORD: usize = 4;
const BLOCKED: u16 = u16::MAX;

/// At most so many units, each of which is worth `price` more than its weight.
#[derive(Clone, Copy)]
pub(crate) struct Quota {
    pub units: u16,
    pub price: i64,
}

#[derive(Clone, Copy)]
struct Path<const WORDS: usize> {
    state: State<WORDS>,
    loss: i64,
    /// Twice the place of the path that this one continues, and 1 more if it took the site.
    origin: u32,
}

impl Outlook<'_> {
    /// Looks for the best layout that is worth more than `floor`, with about so much work.
    pub fn sweep(&self, floor: i64, quota: Option<Quota>, work: u64, budget: &Budget) -> Option<Finding> {
        match (self.strips.lanes + usize::from(quota.is_some())).div_ceil(FIELDS_IN_A_WORD) {
            0..=2 => self.sweep_in::<2>(floor, quota, work, budget),
            3..=4 => self.sweep_in::<4>(floor, quota, work, budget),
            5..=16 => self.sweep_in::<16>(floor, quota, work, budget),
            _ => None,
        }
    }

    fn sweep_in<const WORDS: usize>(
        &self,
        floor: i64,
        quota: Option<Quota>,
        mut work: u64,
        budget: &Budget,
    ) -> Option<Finding> {
        let (stops, fine, counter) = (&self.strips.stops, self.strips.fine, self.strips.lanes);
        let worth_of = |units: u16| quota.map_or(0, |quota| quota.price * fine * i64::from(units));
        let top = self.total + worth_of(quota.map_or(0, |quota| quota.units));
        let mut effort = Effort::unlimited(budget);
        let (mut paths, mut next) = (vec![Path { state: State([0; WORDS]), loss: 0, origin: 0 }], vec![]);
        let (mut places, mut takes, mut origins, mut starts) = (FxHashMap::default(), vec![], vec![], vec![]);
        let allowed = top - (floor + 1) * fine;
        let mut least_dropped = allowed + 1;
        for (turn, stop) in stops.iter().enumerate() {
            self.table_takes(stop, &mut takes);
            for (at, path) in paths.iter().enumerate() {
                let [skipped, mut taken] = self.follow(stop, &takes, path, 2 * at as u32);
                if let (Some(quota), Some(path)) = (quota, &mut taken) {
                    let units = path.state.get(counter);
                    path.state.set(counter, units.saturating_add(1));
                    taken = taken.filter(|_| units < quota.units);
                }
                for path in [skipped, taken].into_iter().flatten().filter(|path| path.loss <= allowed) {
                    match places.entry(path.state) {
                        Entry::Vacant(place) => _ = (place.insert(next.len()), next.push(path)),
                        Entry::Occupied(place) if path.loss < next[*place.get()].loss => {
                            next[*place.get()] = path
                        }
                        Entry::Occupied(_) => {}
                    }
                }
            }
            let step_work = STATE_WORK + WORDS;
            effort.spend(step_work * paths.len() + takes.len() / 8)?;
            work = work.saturating_sub((step_work * paths.len()) as u64);
            let turns_left = stops.len() - turn;
            let mut room = (BURST * work / (step_work * (turns_left + BURST as usize)) as u64)
                .clamp(1, next.len().max(1) as u64) as usize;
            while room > 1
                && !effort.affords(
                    8 * (origins.len() + room * turns_left / BURST as usize)
                        + 8 * room * size_of::<Path<WORDS>>(),
                )
            {
                room /= 2;
            }
            if room < next.len() {
                least_dropped =
                    least_dropped.min(next.select_nth_unstable_by_key(room, |path| path.loss).1.loss);
                next.truncate(room);
            }
            starts.push(origins.len());
            origins.extend(next.iter().map(|path| path.origin));
            std::mem::swap(&mut paths, &mut next);
            next.clear();
            places.clear();
        }

        let value = |path: &Path<WORDS>| {
            self.total - path.loss + quota.map_or(0, |_| worth_of(path.state.get(counter)))
        };
        let best = (0..paths.len()).max_by_key(|&at| value(&paths[at]));
        let bound = best.map_or(0, |at| value(&paths[at])).max(top - least_dropped) / fine;
        let layout = best.map(|mut at| {
            let mut layout = vec![];
            for (stop, start) in stops.iter().zip(starts).rev() {
                let origin = origins[start + at];
                layout.extend((origin % 2 == 1).then_some(stop.site));
                at = origin as usize / 2;
            }
            layout.sort();
            layout
        });
        Some(Finding { layout, bound: Some(bound), ceilings: None })
    }

    /// Where taking the site leads from each state of each of its strips, one strip after the other.
    fn table_takes(&self, stop: &Stop, table: &mut Vec<u16>) {
        table.clear();
        for visit in &self.strips.visits[stop.visits.clone()] {
            let first = table.len();
            table.resize(first + visit.layer.states.len(), BLOCKED);
            self.strips
                .diagrams
                .links(&visit.layer)
                .1
                .iter()
                .for_each(|&[from, to]| table[first + usize::from(from)] = to);
        }
    }

    /// What a path becomes by skipping the site, and by taking it if it can.
    #[inline]
    fn follow<const WORDS: usize>(
        &self,
        stop: &Stop,
        mut takes: &[u16],
        path: &Path<WORDS>,
        origin: u32,
    ) -> [Option<Path<WORDS>>; 2] {
        let (mut skipped, mut taken, mut free) =
            (Path { origin, ..*path }, Path { origin: origin + 1, ..*path }, true);
        for visit in &self.strips.visits[stop.visits.clone()] {
            let from = usize::from(path.state.get(visit.lane));
            let (here, next) = (visit.layer.states.start + from, visit.layer.next.start);
            let step = |path: &mut Path<WORDS>, to: u16, stake: i64| {
                path.state.set(visit.lane, to);
                path.loss += self.gains[here] - stake - self.gains[next + usize::from(to)];
            };
            step(&mut skipped, self.strips.diagrams.skips[here], 0);
            free &= takes[from] != BLOCKED;
            if free {
                step(&mut taken, takes[from], visit.stake);
            }
            takes = &takes[visit.layer.states.len()..];
        }
        [Some(skipped), free.then_some(taken)]
    }
}

impl<const WORDS: usize> State<WORDS> {
    fn get(&self, field: usize) -> u16 {
        (self.0[field / FIELDS_IN_A_WORD] >> (field % FIELDS_IN_A_WORD * 16)) as u16
    }

    fn set(&mut self, field: usize, to: u16) {
        self.0[field / FIELDS_IN_A_WORD] ^=
            u64::from(self.get(field) ^ to) << (field % FIELDS_IN_A_WORD * 16);
    }
}
