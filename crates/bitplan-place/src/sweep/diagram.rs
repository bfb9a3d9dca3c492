//! Every layout of a strip, as the paths through layers of states.
//!
//! There is a layer for each site. From each of its states a link that skips the site, and one that
//! takes it if it is not ruled out, lead to states of the next layer. The first and the last layer
//! have one state. Links do not depend on weights, so one diagram serves many passes.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::effort::Effort;
use crate::graph::Graph;

/// The work of finding where one link leads.
const LINK_WORK: usize = 12;

/// The memory of one state: its links, and the numbers that passes keep for it.
const STATE_BYTES: usize = 24;

/// A pass over more states would take too long to stop.
const MOST_STATES: usize = 1 << 26;

/// A layer may have this many times its even share of the states that the effort pays for.
const BULGE: u64 = 6;

/// The most sites ahead that a state can hold.
const MOST_BITS: u16 = 1024;

/// Why a site has no bit: it is behind or outside the strip, or none of its neighbours has been visited.
const NOT_AHEAD: u16 = u16::MAX;
const NOT_MET: u16 = u16::MAX - 1;

/// The links of any number of strips. A link names a state by its place in its layer.
pub(super) struct Diagrams {
    /// For each state, where skipping leads.
    pub skips: Vec<u16>,
    /// The states in which the site can be taken, and where that leads.
    pub takes: Vec<[u16; 2]>,
    /// For each site of the graph: its bit in a state, or why it has none.
    bits: Vec<u16>,
    /// The most states in a layer. A strip that is far too wide shows it early.
    widest: usize,
}

/// Where the states and links of one site are in the [`Diagrams`].
pub(super) struct Layer {
    pub states: Range<usize>,
    /// The states of the next layer, which directly follow this one's.
    pub next: Range<usize>,
    pub takes: Range<usize>,
}

impl Diagrams {
    pub fn new(graph: &Graph, layers: usize, effort: &Effort) -> Self {
        let even_share = effort.left() / (LINK_WORK * layers.max(1)) as u64;
        let widest = even_share.saturating_mul(BULGE).min(u16::MAX.into()) as usize;
        Self { skips: vec![], takes: vec![], bits: vec![NOT_AHEAD; graph.len()], widest }
    }

    /// Adds the strip of these sites. `None` if it has more states than the effort or a link allows.
    pub fn add(&mut self, graph: &Graph, strip: &[u32], effort: &mut Effort) -> Option<Vec<Layer>> {
        // A site has a bit from the visit of its first neighbour until its own.
        strip.iter().for_each(|&site| self.bits[site as usize] = NOT_MET);
        let (mut steps, mut unused, mut width) = (vec![], vec![], 0);
        for &site in strip {
            for other in [site].into_iter().chain(graph.neighbours(site)) {
                let bit = &mut self.bits[other as usize];
                if *bit == NOT_MET {
                    *bit = unused.pop().unwrap_or(width);
                    width = Some(width.max(*bit + 1)).filter(|&width| width <= MOST_BITS)?;
                }
                steps.extend(Some(*bit).filter(|&bit| bit != NOT_AHEAD));
            }
            unused.push(std::mem::replace(&mut self.bits[site as usize], NOT_AHEAD));
            steps.push(NOT_AHEAD);
            effort.spend(2 * graph.degree(site))?;
        }
        match width.div_ceil(64) {
            0..=1 => self.link::<1>(&steps, effort),
            2 => self.link::<2>(&steps, effort),
            3..=4 => self.link::<4>(&steps, effort),
            _ => self.link::<16>(&steps, effort),
        }
    }

    /// Each step is the bit of its site, and then those of the sites ahead that it rules out, and ends
    /// with [`NOT_AHEAD`].
    fn link<const WORDS: usize>(&mut self, steps: &[u16], effort: &mut Effort) -> Option<Vec<Layer>> {
        let mask = |bits: &[u16]| {
            let mut words = [0u64; WORDS];
            bits.iter().for_each(|&bit| words[usize::from(bit / 64)] |= 1 << (bit % 64));
            State(words)
        };
        let (mut states, mut next) = (vec![mask(&[])], vec![]);
        let (mut places, mut layers) = (FxHashMap::default(), vec![]);
        for step in steps.split(|&bit| bit == NOT_AHEAD).filter(|step| !step.is_empty()) {
            let (State(own), State(ahead)) = (mask(&step[..1]), mask(&step[1..]));
            let (first, first_take) = (self.skips.len(), self.takes.len());
            let mut place = |words| {
                *places.entry(State(words)).or_insert_with(|| {
                    next.push(State(words));
                    (next.len() - 1) as u16
                })
            };
            for (from, &State(words)) in states.iter().enumerate() {
                let skipped = std::array::from_fn(|word| words[word] & !own[word]);
                self.skips.push(place(skipped));
                if skipped == words {
                    self.takes
                        .push([from as u16, place(std::array::from_fn(|word| words[word] | ahead[word]))]);
                }
            }
            let (end, takes) = (self.skips.len(), first_take..self.takes.len());
            effort.spend((LINK_WORK + WORDS) * (states.len() + takes.len()))?;
            if next.len() > self.widest || end > MOST_STATES || !effort.affords(STATE_BYTES * end) {
                return None;
            }
            layers.push(Layer { states: first..end, next: end..end + next.len(), takes });
            std::mem::swap(&mut states, &mut next);
            next.clear();
            places.clear();
        }
        self.skips.push(0);
        Some(layers)
    }
}

/// Words that are hashed one by one, which is quicker than as a slice of bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct State<const WORDS: usize>(pub [u64; WORDS]);

impl<const WORDS: usize> std::hash::Hash for State<WORDS> {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&word| hasher.write_u64(word));
    }
}
