//! Strips that overlap, each solved exactly by itself.
//!
//! A site's weight is split among the strips that hold it. A layout of the whole is a layout of each
//! strip, so the strips' best values add up to a bound, for any split whose stakes sum to the weight.

use std::ops::Range;

use super::diagram::{Diagrams, Layer};
use super::route::Route;
use crate::effort::Effort;
use crate::graph::Graph;
use crate::standing::fineness;

pub(crate) struct Strips {
    pub(super) diagrams: Diagrams,
    pub(super) stops: Vec<Stop>,
    pub(super) visits: Vec<Visit>,
    /// The first state of each strip.
    roots: Vec<usize>,
    /// The most strips that are under way at once.
    pub(super) lanes: usize,
    pub(super) heaviest: i64,
    /// Stakes and values are this many times as fine as weights.
    pub(super) fine: i64,
}

/// A site's turn in the sweep.
pub(super) struct Stop {
    pub site: u32,
    pub visits: Range<usize>,
}

/// A site in one strip.
pub(super) struct Visit {
    pub lane: usize,
    pub layer: Layer,
    /// This strip's part of the site's weight.
    pub stake: i64,
}

/// What each state of each strip can still gain.
pub(crate) struct Outlook<'a> {
    pub(super) strips: &'a Strips,
    pub(super) gains: Vec<i64>,
    /// The sum of the strips' best values.
    pub(super) total: i64,
}

impl Strips {
    /// The strips of routes that are swept one after the other and between which there are no
    /// conflicts. `None` if they have more states than the effort allows.
    pub fn new(graph: &Graph, routes: &[Route], effort: &mut Effort) -> Option<Self> {
        let mut turns = vec![0; graph.len()];
        routes
            .iter()
            .flat_map(|route| &route.order)
            .enumerate()
            .for_each(|(turn, &site)| turns[site as usize] = turn);
        let layers = routes.iter().flat_map(|route| &route.strips).map(Vec::len).sum();
        let (mut diagrams, mut roots, mut visits) = (Diagrams::new(graph, layers, effort), vec![], vec![]);
        for (lane, strip) in routes.iter().flat_map(|route| route.strips.iter().enumerate()) {
            roots.push(diagrams.skips.len());
            let layers = diagrams.add(graph, strip, effort)?;
            visits.extend(
                strip.iter().zip(layers).map(|(&site, layer)| (site, Visit { lane, layer, stake: 0 })),
            );
        }
        visits.sort_by_key(|visit| turns[visit.0 as usize]);

        let heaviest = graph.heaviest();
        let fine = fineness(heaviest);
        let mut stops = Vec::<Stop>::with_capacity(graph.len());
        for shared in visits.chunk_by_mut(|a, b| a.0 == b.0) {
            let (site, count) = (shared[0].0, shared.len());
            let weight = graph.weight(site) * fine;
            shared.iter_mut().for_each(|visit| visit.1.stake = weight / count as i64);
            shared[0].1.stake += weight % count as i64;
            let first = stops.last().map_or(0, |stop| stop.visits.end);
            stops.push(Stop { site, visits: first..first + count });
        }
        let lanes = routes.iter().map(|route| route.strips.len()).max().unwrap_or(0);
        Some(Self {
            diagrams,
            stops,
            visits: visits.into_iter().map(|visit| visit.1).collect(),
            roots,
            lanes,
            heaviest,
            fine,
        })
    }

    /// The number of states.
    pub fn size(&self) -> usize {
        self.diagrams.skips.len()
    }

    /// Solves every strip for its stakes.
    pub fn outlook(&self) -> Outlook<'_> {
        let mut gains = vec![0; self.size()];
        for visit in self.visits.iter().rev() {
            self.diagrams.look_ahead(&visit.layer, visit.stake, &mut gains);
        }
        Outlook { strips: self, total: self.roots.iter().map(|&root| gains[root]).sum(), gains }
    }
}

impl Outlook<'_> {
    /// No layout is worth more.
    pub fn bound(&self) -> i64 {
        self.total / self.strips.fine
    }

    /// For each site, a bound on the layouts that use it: each of its strips loses what it must to
    /// take the site.
    pub fn ceilings(&self) -> Vec<i64> {
        let Strips { diagrams, stops, visits, lanes, fine, .. } = self.strips;
        let mut ceilings = vec![0; stops.len()];
        // For each strip, the least loss on the way to each of its current states.
        let (mut losses, mut reached) = (vec![vec![0]; *lanes], vec![]);
        for stop in stops {
            let mut ceiling = self.total;
            for Visit { lane, layer, stake } in &visits[stop.visits.clone()] {
                let (here, next) = (&self.gains[layer.states.clone()], &self.gains[layer.next.clone()]);
                reached.clear();
                reached.resize(next.len(), i64::MAX);
                let mut follow = |from: usize, to: u16, stake: i64| {
                    let loss = losses[*lane][from] + here[from] - stake - next[usize::from(to)];
                    reached[usize::from(to)] = loss.min(reached[usize::from(to)]);
                    loss
                };
                let (skips, takes) = diagrams.links(layer);
                skips.iter().enumerate().for_each(|(from, &to)| _ = follow(from, to, 0));
                ceiling -= takes.iter().map(|&[from, to]| follow(from.into(), to, *stake)).min().unwrap_or(0);
                std::mem::swap(&mut losses[*lane], &mut reached);
            }
            ceilings[stop.site as usize] = ceiling / fine;
        }
        ceilings
    }
}

impl Diagrams {
    /// Sets what the states of a layer can gain, from what those of the next can.
    pub(super) fn look_ahead(&self, layer: &Layer, stake: i64, gains: &mut [i64]) {
        let ((skips, takes), (here, next)) = (self.links(layer), layer.split(gains));
        here.iter_mut().zip(skips).for_each(|(gain, &to)| *gain = next[usize::from(to)]);
        for &[from, to] in takes {
            here[usize::from(from)] = here[usize::from(from)].max(next[usize::from(to)] + stake);
        }
    }

    pub(super) fn links(&self, layer: &Layer) -> (&[u16], &[[u16; 2]]) {
        (&self.skips[layer.states.clone()], &self.takes[layer.takes.clone()])
    }
}

impl Layer {
    /// Of a number for every state, those of this layer and those of the next.
    pub(super) fn split<'a, T>(&self, numbers: &'a mut [T]) -> (&'a mut [T], &'a mut [T]) {
        numbers[self.states.start..self.next.end].split_at_mut(self.states.len())
    }
}
