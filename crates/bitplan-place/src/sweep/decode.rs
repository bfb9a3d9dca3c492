//! A layout from strips that nearly agree.
//!
//! The strips are solved from one side to the other, each against the units of those before it. A
//! site that a later strip also holds counts only for its stakes so far and is left to that strip, so
//! each strip leaves room for the next.

use fastrand::Rng;
use fixedbitset::FixedBitSet;

use super::Strips;
use crate::graph::Graph;

/// Ties are broken by noise of up to one part in so many of the heaviest site.
const NOISE: i64 = 100;

impl Strips {
    /// A good layout, ascending, of a graph that has one route. Ties are broken at random.
    pub fn decode(&self, graph: &Graph, rng: &mut Rng) -> Vec<u32> {
        let noise = self.fine * self.heaviest / NOISE;
        let mut lanes = vec![vec![]; self.lanes];
        let backward = rng.bool();
        for stop in &self.stops {
            let (mut visits, mut stakes) = (self.visits[stop.visits.clone()].iter(), 0);
            while let Some(visit) = if backward { visits.next_back() } else { visits.next() } {
                stakes += visit.stake;
                lanes[visit.lane].push((
                    stop.site,
                    &visit.layer,
                    stakes + rng.i64(0..=noise),
                    visits.len() == 0,
                ));
            }
        }
        if backward {
            lanes.reverse();
        }
        let (mut layout, mut gains) = (vec![], vec![0; self.size()]);
        let mut blocked = FixedBitSet::with_capacity(graph.len());
        for mut lane in lanes {
            for (site, layer, stake, _) in lane.iter_mut().rev() {
                *stake = if blocked[*site as usize] { -1 } else { *stake };
                self.diagrams.look_ahead(layer, *stake, &mut gains);
            }
            let mut state = 0;
            for (site, layer, stake, is_last) in lane {
                let (skips, takes) = self.diagrams.links(layer);
                let skipped = usize::from(skips[state]);
                if gains[layer.states.start + state] == gains[layer.next.start + skipped] || stake <= 0 {
                    state = skipped;
                    continue;
                }
                state = usize::from(takes[takes.partition_point(|take| usize::from(take[0]) < state)][1]);
                if is_last && !blocked[site as usize] {
                    layout.push(site);
                    graph.near(site).iter().for_each(|run| run.insert_into(&mut blocked));
                }
            }
        }
        layout.sort();
        layout
    }
}
