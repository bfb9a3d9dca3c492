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

/// The work of looking at one arc.
const ARC_WORK: usize = 4;

/// The room of an arc from a supplier, and the height of a site with no way to a taker.
const BOUNDLESS: i64 = i64::MAX / 2;
const CUT_OFF: u32 = u32::MAX;

/// The best layout of a bipartite graph, or a layout and a bound if the budget ends early. `None` if
/// the graph is not bipartite, or there was no time or memory to start.
pub(crate) fn solve(graph: &Graph, budget: &Budget) -> Option<Finding> {
    let mut effort = Effort::unlimited(budget);
    let (supplies, mut members) = sides(graph, &mut effort)?;
    let mut network = Network::new(graph, supplies, &mut effort)?;
    let mut chosen: Vec<_> = network.supplies.iter().map(|supplies| !supplies).collect();
    for component in members.chunk_by_mut(|a, b| a.component == b.component) {
        component.sort_unstable_by_key(|member| member.site);
        let sites = component.iter().map(|member| member.site as usize);
        while network.measure(sites.clone(), &mut effort).is_some() {
            // A supplier that is cut off has no neighbour that is not, so these never conflict.
            sites
                .clone()
                .for_each(|site| chosen[site] = network.supplies[site] == (network.heights[site] == CUT_OFF));
            if network.push(sites.clone(), &mut effort) != Some(true) {
                break;
            }
        }
        if effort.left() == 0 {
            break;
        }
    }
    let takers = graph.sites().filter(|&site| !network.supplies[site as usize]);
    let flow: i64 = takers.map(|site| graph.weight(site) + network.excess[site as usize].min(0)).sum();
    let layout = Some(graph.sites().filter(|&site| chosen[site as usize]).collect());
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
    queue: VecDeque<usize>,
}

impl Network {
    fn new(graph: &Graph, supplies: Vec<bool>, effort: &mut Effort) -> Option<Self> {
        let mut starts = vec![0];
        graph.sites().for_each(|site| starts.push(starts[site as usize] + graph.degree(site)));
        let count = starts[graph.len()];
        if count > u32::MAX as usize || !effort.budget.affords(2 * (count * size_of::<Arc>()) as u64) {
            return None;
        }
        let (mut arcs, mut filled) = (Vec::with_capacity(count), starts.clone());
        for site in graph.sites() {
            // Lists ascend, so the arcs back to this site are the next ones of each neighbour.
            let room = if supplies[site as usize] { BOUNDLESS } else { 0 };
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
        Some(Self {
            excess: excess.collect(),
            supplies,
            starts,
            arcs,
            heights: vec![0; graph.len()],
            queue: VecDeque::new(),
        })
    }

    /// Sets the heights of a component's sites to the true distances.
    fn measure(&mut self, sites: impl Iterator<Item = usize>, effort: &mut Effort) -> Option<()> {
        let queue = &mut self.queue;
        queue.clear();
        for site in sites {
            self.heights[site] = if self.excess[site] < 0 { 0 } else { CUT_OFF };
            queue.extend((self.excess[site] < 0).then_some(site));
        }
        while let Some(site) = queue.pop_front() {
            let arcs = &self.arcs[self.starts[site]..self.starts[site + 1]];
            for arc in arcs {
                // The way back is open from any supplier, and from a taker that this arc feeds.
                if self.heights[arc.to as usize] == CUT_OFF && (!self.supplies[site] || arc.room < BOUNDLESS)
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
    fn push(&mut self, sites: impl ExactSizeIterator<Item = usize>, effort: &mut Effort) -> Option<bool> {
        let (queue, count) = (&mut self.queue, sites.len());
        queue.extend(sites.filter(|&site| self.excess[site] > 0 && self.heights[site] != CUT_OFF));
        let any = !queue.is_empty();
        for _ in 0..count {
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

struct Member {
    site: u32,
    component: u32,
}

/// Two sides with no conflict within either, if there are such, and all sites by component.
fn sides(graph: &Graph, effort: &mut Effort) -> Option<(Vec<bool>, Vec<Member>)> {
    let (mut sides, mut members, mut visited) = (vec![None; graph.len()], vec![], 0);
    for component in graph.sites() {
        if sides[component as usize].is_none() {
            sides[component as usize] = Some(true);
            members.push(Member { site: component, component });
        }
        while let Some(&Member { site, .. }) = members.get(visited) {
            let side = sides[site as usize]?;
            for other in graph.neighbours(site) {
                match sides[other as usize].replace(!side) {
                    None => members.push(Member { site: other, component }),
                    Some(known) if known == side => return None,
                    Some(_) => {}
                }
            }
            visited += 1;
            effort.spend(ARC_WORK * graph.degree(site))?;
        }
    }
    Some((sides.into_iter().collect::<Option<_>>()?, members))
}
