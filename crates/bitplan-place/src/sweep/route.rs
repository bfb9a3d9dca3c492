//! In which order to sweep a graph, and where to cut it into strips.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use crate::effort::Effort;
use crate::graph::Graph;
use crate::ground::Ground;
use crate::runs;

/// A larger graph takes too long to order.
const MOST_SITES: usize = 1_000_000;
const MOST_EDGES: usize = 30_000_000;

/// The memory that a site takes in the strips, apart from its states.
const SITE_BYTES: usize = 250;

/// Of a long front, only so many of the oldest sites are candidates to be next.
const MOST_COMPARED: usize = 64;

/// The work of ordering, for each site and for each conflict.
const SITE_WORK: usize = 200;
const EDGE_WORK: usize = 3;

/// An order of some sites, and strips of them that hold each of their conflicts at least once.
pub(crate) struct Route {
    pub order: Vec<u32>,
    /// Each in the order above.
    pub strips: Vec<Vec<u32>>,
}

/// The shape of a graph, from which routes are made.
pub(crate) struct Outline {
    /// Each site's place, from 0, along the graph's longest side and across it.
    cells: Vec<[f64; 2]>,
    /// The sites from one end of the longest side to the other.
    along: Vec<u32>,
}

impl Route {
    /// The same route in the graph of which its own was the subset of `sites`.
    pub fn renumbered(mut self, sites: &[u32]) -> Self {
        for site in self.strips.iter_mut().flatten().chain(&mut self.order) {
            *site = sites[*site as usize];
        }
        self
    }
}

impl Outline {
    /// `None` if there is not the memory, or the work, for finding routes through this graph.
    pub fn new(graph: &Graph, ground: &Ground, effort: &mut Effort) -> Option<Self> {
        if graph.len() > MOST_SITES || !effort.affords(SITE_BYTES * graph.len()) {
            return None;
        }
        let edges = Some(graph.edges()).filter(|&edges| edges <= MOST_EDGES)?;
        effort.spend(SITE_WORK * graph.len() + EDGE_WORK * edges)?;
        let cells = flatten(graph, ground);
        Some(Self { along: sorted(&cells, 0), cells })
    }

    /// One strip, in the order that promises the fewest states.
    pub fn whole(&self, graph: &Graph) -> Route {
        let orders =
            [hugging(graph, self.along.first().copied()), self.along.clone(), sorted(&self.cells, 1)];
        let order = orders.into_iter().min_by_key(|order| breadth(graph, order)).unwrap_or_default();
        Route { strips: vec![order.clone()], order }
    }

    /// Strips along the longest side that start `step` cells apart. Each reaches into the next as far
    /// as the conflicts of its own sites do.
    pub fn striped(&self, graph: &Graph, step: f64) -> Route {
        let band: Vec<_> = self.cells.iter().map(|cell| (cell[1] / step) as u32).collect();
        let mut strips = BTreeMap::<u32, Vec<u32>>::new();
        for &site in &self.along {
            let own = band[site as usize];
            let earlier =
                graph.neighbours(site).map(|other| band[other as usize]).filter(|&other| other < own);
            for band in earlier.chain([own]) {
                let strip = strips.entry(band).or_default();
                if strip.last() != Some(&site) {
                    strip.push(site);
                }
            }
        }
        Route { order: self.along.clone(), strips: strips.into_values().collect() }
    }
}

/// The sites' cells on the two axes along which they spread the most.
fn flatten(graph: &Graph, ground: &Ground) -> Vec<[f64; 2]> {
    let cells: Vec<_> = graph.ids.iter().map(|&id| ground.cell(id)).collect();
    let mut axes = [0, 1, 2].map(|axis| {
        let (low, high) = cells
            .iter()
            .fold((f64::MAX, f64::MIN), |(low, high), cell| (low.min(cell[axis]), high.max(cell[axis])));
        (axis, low, high - low)
    });
    axes.sort_by(|a, b| b.2.total_cmp(&a.2));
    cells.iter().map(|cell| [axes[0], axes[1]].map(|(axis, low, _)| cell[axis] - low)).collect()
}

fn sorted(cells: &[[f64; 2]], axis: usize) -> Vec<u32> {
    let mut order: Vec<_> = (0..cells.len() as u32).collect();
    order.sort_by(|&a, &b| {
        let (a, b) = (cells[a as usize], cells[b as usize]);
        a[axis].total_cmp(&b[axis]).then(a[1 - axis].total_cmp(&b[1 - axis]))
    });
    order
}

/// An order that follows the graph's own shape: the next site is the one of the front that adds the
/// fewest new sites to it.
fn hugging(graph: &Graph, first: Option<u32>) -> Vec<u32> {
    let mut unmet: Vec<_> = graph.sites().map(|site| graph.degree(site)).collect();
    let mut met = FixedBitSet::with_capacity(graph.len());
    let (mut order, mut front) = (Vec::with_capacity(graph.len()), Vec::<u32>::new());
    let mut starts = first.into_iter().chain(graph.sites());
    loop {
        let next = (0..front.len().min(MOST_COMPARED)).min_by_key(|&at| unmet[front[at] as usize]);
        let Some(site) = next.map(|at| front.remove(at)).or_else(|| starts.find(|&site| !met[site as usize]))
        else {
            return order;
        };
        for other in runs::sites(graph.near(site)).filter(|&other| !met.put(other as usize)) {
            graph.neighbours(other).for_each(|beside| unmet[beside as usize] -= 1);
            front.extend((other != site).then_some(other));
        }
        order.push(site);
    }
}

/// A measure of an order that is dominated by its largest fronts, as the number of states is.
fn breadth(graph: &Graph, order: &[u32]) -> u128 {
    let (mut met, mut count) = (FixedBitSet::with_capacity(graph.len()), 0);
    let front = |(visited, &site): (usize, &u32)| {
        count += runs::sites(graph.near(site)).filter(|&other| !met.put(other as usize)).count();
        ((count - visited) as u128).saturating_pow(6)
    };
    order.iter().enumerate().map(front).fold(0, u128::saturating_add)
}
