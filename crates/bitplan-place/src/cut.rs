//! Bipartite graphs are solved exactly, at any size, by a minimum cut.
//!
//! Each site of one side supplies its weight, each of the other takes up to its weight, and any
//! amount may flow along a conflict. No layout holds both ends of a conflict, so it loses at least
//! what flows: every flow gives a bound, and the greatest meets the best layout.

use std::collections::VecDeque;

use bitplan_core::Budget;

use crate::effort::Effort;
use crate::graph::{Conflicts, Graph};
use crate::standing::Finding;

const ARC_WORK: usize = 4;
const CUT_OFF: u32 = u32::MAX;

/// The best layout of a bipartite graph, or a layout and a bound if the budget ends early. `None` if
/// the graph is not bipartite, or there was no time or memory to start.
pub(crate) fn solve(graph: &Graph, budget: &Budget) -> Option<Finding> {
    let mut effort = Effort::unlimited(budget);
    let mut network = Network::new(graph, &mut effort)?;
    let mut layout = None;
    while network.measure(&mut effort).is_some() {
        // A supplier that is cut off has no neighbour that is not, so these never conflict.
        let chosen =
            |&site: &u32| network.supplies[site as usize] == (network.heights[site as usize] == CUT_OFF);
        layout = Some(graph.sites().filter(chosen).collect());
        if network.push(&mut effort) != Some(true) {
            break;
        }
    }
    let takers = graph.sites().filter(|&site| !network.supplies[site as usize]);
    let flow: i64 = takers.map(|site| graph.weight(site) + network.excess[site as usize].min(0)).sum();
    Some(Finding { layout, bound: Some(graph.weights.iter().sum::<i64>() - flow), ceilings: None })
}

/// The best layout made of the units of two layouts, which is at least as good as either. All three
/// ascend. Their union is bipartite, so this keeps whatever is better in each, place by place.
pub(crate) fn combine(
    source: &impl Conflicts,
    weight: impl Fn(u32) -> i64,
    a: &[u32],
    b: &[u32],
    budget: &Budget,
) -> Vec<u32> {
    let mut all = [a, b].concat();
    all.sort();
    let (mut layout, mut disputed) = (vec![], vec![]);
    for same in all.chunk_by(|a, b| a == b) {
        if same.len() == 2 { &mut layout } else { &mut disputed }.push(same[0]);
    }
    if let Some(graph) = Graph::new(source, disputed, &weight, budget) {
        layout.extend(
            graph.to_ground(&solve(&graph, budget).and_then(|found| found.layout).unwrap_or_default()),
        );
        layout.sort();
    }
    let value = |layout: &&[u32]| layout.iter().map(|&site| weight(site)).sum::<i64>();
    [a, b, &layout].into_iter().max_by_key(value).unwrap_or(a).to_vec()
}

#[derive(Clone, Copy, Default)]
struct Arc {
    to: u32,
    back: u32,
    room: i64,
}

/// A flow by push and relabel. A site's height never exceeds its distance to a taker with room.
struct Network {
    supplies: Vec<bool>,
    starts: Vec<usize>,
    arcs: Vec<Arc>,
    /// What waits at a site. A taker's starts at minus its weight.
    excess: Vec<i64>,
    heights: Vec<u32>,
}

impl Network {
    fn new(graph: &Graph, effort: &mut Effort) -> Option<Self> {
        let supplies = sides(graph, effort)?;
        let mut starts = vec![0];
        graph.sites().for_each(|site| starts.push(starts[site as usize] + graph.degree(site)));
        let count = starts[graph.len()];
        if count > u32::MAX as usize || !effort.budget.affords(2 * (count * size_of::<Arc>()) as u64) {
            return None;
        }
        let (mut arcs, mut filled) = (Vec::with_capacity(count), starts.clone());
        for site in graph.sites() {
            // Lists ascend, so the arcs back to this site are the next ones of each neighbour.
            let room = if supplies[site as usize] { i64::MAX / 2 } else { 0 };
            for to in graph.neighbours(site) {
                arcs.push(Arc { to, back: filled[to as usize] as u32, room });
                filled[to as usize] += 1;
            }
            effort.spend(ARC_WORK * graph.degree(site))?;
        }
        let excess = graph
            .weights
            .iter()
            .zip(&supplies)
            .map(|(&weight, &supplies)| if supplies { weight } else { -weight });
        Some(Self { excess: excess.collect(), supplies, starts, arcs, heights: vec![0; graph.len()] })
    }

    /// Sets every height to the true distance.
    fn measure(&mut self, effort: &mut Effort) -> Option<()> {
        self.heights.fill(CUT_OFF);
        let mut queue: VecDeque<_> = (0..self.excess.len()).filter(|&site| self.excess[site] < 0).collect();
        queue.iter().for_each(|&site| self.heights[site] = 0);
        while let Some(site) = queue.pop_front() {
            let arcs = &self.arcs[self.starts[site]..self.starts[site + 1]];
            for arc in arcs {
                // The way back is open from any supplier, and from a taker that this arc feeds.
                if self.heights[arc.to as usize] == CUT_OFF
                    && (!self.supplies[site] || arc.room < i64::MAX / 2)
                {
                    self.heights[arc.to as usize] = self.heights[site] + 1;
                    queue.push_back(arc.to as usize);
                }
            }
            effort.spend(ARC_WORK * arcs.len())?;
        }
        Some(())
    }

    /// Pushes excess downhill until the heights are worth measuring again. Returns whether there
    /// was any to push.
    fn push(&mut self, effort: &mut Effort) -> Option<bool> {
        let sites = self.excess.len();
        let mut queue: VecDeque<_> =
            (0..sites).filter(|&site| self.excess[site] > 0 && self.heights[site] != CUT_OFF).collect();
        let any = !queue.is_empty();
        for _ in 0..sites {
            let Some(site) = queue.pop_front() else { break };
            let mut lowest = CUT_OFF;
            for at in self.starts[site]..self.starts[site + 1] {
                let Arc { to, back, room } = self.arcs[at];
                let to = to as usize;
                if room > 0 && self.heights[to] < self.heights[site] {
                    let amount = room.min(self.excess[site]);
                    self.arcs[at].room -= amount;
                    self.arcs[back as usize].room += amount;
                    if self.excess[to] <= 0 && self.excess[to] + amount > 0 {
                        queue.push_back(to);
                    }
                    self.excess[to] += amount;
                    self.excess[site] -= amount;
                    if self.excess[site] == 0 {
                        break;
                    }
                } else if room > 0 {
                    lowest = lowest.min(self.heights[to]);
                }
            }
            if self.excess[site] > 0 {
                self.heights[site] = lowest.saturating_add(1);
                queue.extend((lowest != CUT_OFF).then_some(site));
            }
            effort.spend(ARC_WORK * (self.starts[site + 1] - self.starts[site] + 1))?;
        }
        Some(any)
    }
}

/// Two sides with no conflict within either, if there are such.
fn sides(graph: &Graph, effort: &mut Effort) -> Option<Vec<bool>> {
    let (mut sides, mut queue) = (vec![None; graph.len()], VecDeque::new());
    for first in graph.sites() {
        if sides[first as usize].is_none() {
            sides[first as usize] = Some(true);
            queue.push_back((first, true));
        }
        while let Some((site, side)) = queue.pop_front() {
            for other in graph.neighbours(site) {
                match sides[other as usize].replace(!side) {
                    None => queue.push_back((other, !side)),
                    Some(known) if known == side => return None,
                    Some(_) => {}
                }
            }
            effort.spend(ARC_WORK * graph.degree(site))?;
        }
    }
    sides.into_iter().collect()
}
