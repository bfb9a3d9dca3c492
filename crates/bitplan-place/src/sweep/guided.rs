//! A sweep of the whole graph, steered by its strips.
//!
//! A state is the state of each strip. Every conflict lies in some strip, so a site is free when all
//! its strips say so. A state's loss is how far it has fallen behind the strips' best values, which
//! it can never make up. So a state that has lost more than the gap is dropped with no harm, and any
//! other that is dropped for lack of room still bounds what it could have become.

use bitplan_core::Budget;
use rustc_hash::FxHashMap;

use super::diagram::State;
use super::strips::{Outlook, Stop};
use crate::effort::Effort;
use crate::standing::Finding;

/// The work of carrying one state over one site.
const STATE_WORK: usize = 30;

/// The states of a step may take this many times their even share of the work that is left.
const BURST: usize = 3;

/// A kept path takes the memory of about so many: its two continuations, their table, and spare room.
const PATH_COPIES: usize = 8;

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

/// The paths after some turns of the sweep, at most one for each state.
struct Beam<const WORDS: usize> {
    paths: Vec<Path<WORDS>>,
    places: FxHashMap<State<WORDS>, usize>,
    /// A path that loses more than this is of no interest.
    allowed: i64,
    /// The least loss of any path that was dropped.
    least_dropped: i64,
    /// The origins of the paths of all turns, and where those of each turn start.
    origins: Vec<u32>,
    starts: Vec<usize>,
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
        work: u64,
        budget: &Budget,
    ) -> Option<Finding> {
        let (stops, fine) = (&self.strips.stops, self.strips.fine);
        let refund = |units: u16| quota.map_or(0, |quota| quota.price * fine * i64::from(units));
        let top = self.total + refund(quota.map_or(0, |quota| quota.units));
        let mut beam = Beam::<WORDS>::new(top - (floor + 1) * fine);
        let (mut paths, mut takes) = (vec![], vec![]);
        let (mut effort, mut affordable) = (Effort::unlimited(budget), work as usize / (STATE_WORK + WORDS));
        for (turn, stop) in stops.iter().enumerate() {
            beam.next_turn(&mut paths);
            self.table_takes(stop, &mut takes);
            for (at, path) in paths.iter().enumerate() {
                let (skipped, taken) = self.follow(stop, &takes, path, 2 * at as u32);
                beam.offer(skipped);
                if let Some(taken) = taken.and_then(|taken| self.count(taken, quota)) {
                    beam.offer(taken);
                }
            }
            effort.spend((STATE_WORK + WORDS) * paths.len() + takes.len() / 8)?;
            affordable = affordable.saturating_sub(paths.len());
            let turns_left = stops.len() - turn;
            beam.cut_down(BURST * affordable / (turns_left + BURST), turns_left, &effort);
        }

        let units = |path: &Path<WORDS>| quota.map_or(0, |_| path.state.get(self.strips.lanes));
        let values = beam.paths.iter().map(|path| self.total - path.loss + refund(units(path)));
        let best = values.zip(0..).max();
        let bound = best.map_or(0, |best| best.0).max(top - beam.least_dropped) / fine;
        Some(Finding {
            layout: best.map(|best| beam.trace(best.1, stops)),
            bound: Some(bound),
            ceilings: None,
        })
    }

    /// Where taking the site leads from each state of each of its strips, one strip after the other.
    fn table_takes(&self, stop: &Stop, table: &mut Vec<u16>) {
        table.clear();
        for visit in &self.strips.visits[stop.visits.clone()] {
            let (first, (_, takes)) = (table.len(), self.strips.diagrams.links(&visit.layer));
            table.resize(first + visit.layer.states.len(), BLOCKED);
            takes.iter().for_each(|&[from, to]| table[first + usize::from(from)] = to);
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
    ) -> (Path<WORDS>, Option<Path<WORDS>>) {
        let (mut skipped, mut taken) = (Path { origin, ..*path }, Path { origin: origin + 1, ..*path });
        let mut is_free = true;
        for visit in &self.strips.visits[stop.visits.clone()] {
            let from = usize::from(path.state.get(visit.lane));
            let (here, next) = (visit.layer.states.start + from, visit.layer.next.start);
            let step = |path: &mut Path<WORDS>, to: u16, stake: i64| {
                path.state.set(visit.lane, to);
                path.loss += self.gains[here] - stake - self.gains[next + usize::from(to)];
            };
            step(&mut skipped, self.strips.diagrams.skips[here], 0);
            is_free &= takes[from] != BLOCKED;
            if is_free {
                step(&mut taken, takes[from], visit.stake);
            }
            takes = &takes[visit.layer.states.len()..];
        }
        (skipped, is_free.then_some(taken))
    }

    /// The path with one more unit counted, unless that breaks the quota.
    fn count<const WORDS: usize>(&self, mut path: Path<WORDS>, quota: Option<Quota>) -> Option<Path<WORDS>> {
        if let Some(quota) = quota {
            let units = Some(path.state.get(self.strips.lanes)).filter(|&units| units < quota.units)?;
            path.state.set(self.strips.lanes, units + 1);
        }
        Some(path)
    }
}

impl<const WORDS: usize> Beam<WORDS> {
    fn new(allowed: i64) -> Self {
        let paths = vec![Path { state: State([0; WORDS]), loss: 0, origin: 0 }];
        Self {
            paths,
            places: FxHashMap::default(),
            allowed,
            least_dropped: allowed + 1,
            origins: vec![],
            starts: vec![],
        }
    }

    /// Moves the paths to `previous`, to be continued.
    fn next_turn(&mut self, previous: &mut Vec<Path<WORDS>>) {
        std::mem::swap(&mut self.paths, previous);
        self.paths.clear();
        self.places.clear();
    }

    #[inline]
    fn offer(&mut self, path: Path<WORDS>) {
        if path.loss <= self.allowed {
            let place = *self.places.entry(path.state).or_insert(self.paths.len());
            match self.paths.get_mut(place) {
                Some(rival) if path.loss < rival.loss => *rival = path,
                Some(_) => {}
                None => self.paths.push(path),
            }
        }
    }

    /// Ends a turn with the best `room` paths, or fewer if memory would not last, but at least one.
    fn cut_down(&mut self, room: usize, turns_left: usize, effort: &Effort) {
        let bytes = |room: usize| {
            let origins = self.origins.len() + room * turns_left / BURST;
            2 * origins * size_of::<u32>() + PATH_COPIES * room * size_of::<Path<WORDS>>()
        };
        let mut room = room.min(self.paths.len()).max(1);
        while room > 1 && !effort.affords(bytes(room)) {
            room /= 2;
        }
        if room < self.paths.len() {
            let (_, first_dropped, _) = self.paths.select_nth_unstable_by_key(room, |path| path.loss);
            self.least_dropped = self.least_dropped.min(first_dropped.loss);
            self.paths.truncate(room);
        }
        self.starts.push(self.origins.len());
        self.origins.extend(self.paths.iter().map(|path| path.origin));
    }

    /// The layout, ascending, of a path at the end.
    fn trace(&self, mut path: usize, stops: &[Stop]) -> Vec<u32> {
        let mut layout = vec![];
        for (stop, start) in stops.iter().zip(&self.starts).rev() {
            let origin = self.origins[start + path];
            layout.extend((origin % 2 == 1).then_some(stop.site));
            path = origin as usize / 2;
        }
        layout.sort();
        layout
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
