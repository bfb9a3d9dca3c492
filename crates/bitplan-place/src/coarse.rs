//! Where a spacing is dozens of cells wide, the graph of all sites is slow to build and its sites differ
//! little. The first rounds then work on square blocks of cells, which shrink from round to round.
//!
//! One site of each block makes a sample, whose layouts are layouts of the map. For a bound the blocks
//! themselves are the sites, and conflict only if all their cells do: any layout of the map is then a
//! layout of blocks that is worth no less.

use bitplan_core::Budget;
use fastrand::Rng;
use fixedbitset::FixedBitSet;

use crate::effort::Effort;
use crate::graph::Graph;
use crate::ground::{Ground, Span};
use crate::improve::improve;
use crate::map::{Crowding, Map};
use crate::runs::{Ranks, Run};
use crate::search::Search;
use crate::threads::both;
use crate::{Frame, Grid};

/// At first so many blocks span the rows that a unit rules out. Tests have small maps.
const FIRST_BLOCKS: usize = if cfg!(test) { 2 } else { 16 };

/// With smaller blocks, or fewer runs in all, the whole graph serves as well.
const LEAST_SIDE: usize = if cfg!(test) { 2 } else { 3 };
const LEAST_RUNS: u64 = if cfg!(test) { 0 } else { 2_000_000 };

/// The work of a round, for each run of the sample's graph.
const RUN_WORK: u64 = 500;

pub(crate) struct Coarse {
    /// Of a block, in cells.
    side: usize,
    cols: usize,
    crowding: Crowding,
    rng: Rng,
}

/// The blocks that hold a site, and the heaviest site of each, both in the order of the blocks.
struct Blocks {
    grid: Grid,
    sites: Vec<u32>,
}

impl Coarse {
    /// `None` if blocks would not help this map.
    pub fn new(map: &Map, seed: u64) -> Option<Self> {
        let (cols, crowding) = (map.ground.cols()?, map.crowding(&map.extent()));
        let side = crowding.runs as usize / FIRST_BLOCKS;
        let helps = side >= LEAST_SIDE && (LEAST_RUNS..).contains(&(crowding.sites * crowding.runs));
        helps.then(|| Self { side, cols, crowding, rng: Rng::with_seed(seed) })
    }

    /// About the work of the next round, for each site of the map.
    pub fn pace(&self) -> u64 {
        (RUN_WORK * self.crowding.runs / self.side.pow(3) as u64).max(1)
    }

    /// Whether the blocks have become too small to help.
    pub fn is_done(&self) -> bool {
        self.side < LEAST_SIDE
    }

    /// Improves `layout`, and may give a bound. Layouts worth at most `floor` are of no interest.
    pub fn round(&mut self, map: &Map, layout: &mut Vec<u32>, floor: i64, budget: &Budget) -> Option<i64> {
        let side = self.side;
        self.side = side * 2 / 3;
        let blocks = self.blocks(map, side, budget)?;
        // The sample and the blocks each have a graph, in which no site has more runs than neighbours.
        let runs = self.crowding.runs.min((self.crowding.reach / side.pow(2)) as u64);
        let budget =
            &Crowding { sites: 2 * blocks.sites.len() as u64, runs, ..self.crowding }.room(budget)?;

        let mut sample = [&blocks.sites[..], layout].concat();
        sample.sort_unstable();
        sample.dedup();
        let graph = map.graph(sample, budget)?;
        let start = layout.iter().map(|unit| graph.ids.partition_point(|id| id < unit) as u32);
        let (start, work) = (graph.first_fit(start.chain(graph.sites())), RUN_WORK * graph.size() as u64);
        let raise = || improve(&graph, start, work / 2, &mut self.rng, budget);
        let (found, bound) = both(budget, work, raise, || blocks.bound(map, side, floor, work / 2, budget));
        *layout = graph.to_ground(&found);
        bound
    }

    /// Cuts the map at random places. Of equal sites a block has the one that is nearest to its middle,
    /// which at the edge of free ground is on that edge.
    fn blocks(&mut self, map: &Map, side: usize, budget: &Budget) -> Option<Blocks> {
        let (height, [down, right]) = (map.open.len() / self.cols, [0; 2].map(|_| self.rng.usize(..side)));
        let (rows, cols) = ((height + down).div_ceil(side), (self.cols + right).div_ceil(side));
        let (mut free, mut sites) = (FixedBitSet::with_capacity(rows * cols), vec![]);
        let off_middle = |at: usize| -((2 * (at % side)).abs_diff(side) as i64).pow(2);
        let by_col: Vec<_> = (right..self.cols + right).map(|col| (col / side, off_middle(col))).collect();
        for band in 0..rows {
            let mut best = vec![None; cols];
            for row in (band * side).saturating_sub(down)..height.min((band + 1) * side - down) {
                let (start, off_row) = ((row * self.cols) as u32, off_middle(row + down));
                for site in (Run { start, end: start + self.cols as u32 }).among(&map.open) {
                    let (block, off_col) = by_col[(site - start) as usize];
                    best[block] = best[block].max(Some(((map.weight)(site), off_row + off_col, site)));
                }
            }
            for (block, (.., site)) in
                (band * cols..).zip(best).filter_map(|(block, best)| Some((block, best?)))
            {
                free.insert(block);
                sites.push(site);
            }
            if budget.exhausted() {
                return None;
            }
        }
        Some(Blocks { grid: Grid { rows, cols, free, frame: Frame::PLAIN }, sites })
    }
}

impl Blocks {
    fn bound(&self, map: &Map, side: usize, floor: i64, work: u64, budget: &Budget) -> Option<i64> {
        let stencil = map.ground.sure_stencil(&mut Effort::unlimited(budget))?;
        let ground = &Ground::with_stencil(&self.grid, shrunk(&stencil, side as i64)?);
        let ids = || self.grid.free.ones().map(|block| block as u32);
        let ranks = Ranks::new(Run { start: 0, end: self.grid.free.len() as u32 }, ids());
        let weight = |block| (map.weight)(self.sites[ranks.of(block) as usize]);
        let mut search = Search::new(Graph::new(ground, ids().collect(), weight, budget)?, &[], budget)?;
        search.advance_at_once(work / search.open_sites().max(1) as u64, floor, ground, budget);
        Some(search.bound())
    }
}

/// The offsets between blocks of this side at which all their cells conflict. `None` unless those of one block do.
fn shrunk(stencil: &[Span], side: i64) -> Option<Vec<Span>> {
    let between = |row: i64| {
        let mut rows = (side * row - side + 1..side * row + side).map(|row| Span::in_row(stencil, row));
        let (first, last) = rows.try_fold((i64::MIN, i64::MAX), |(first, last), span| {
            span.map(|span| (first.max(span.first), last.min(span.last)))
        })?;
        let (first, last) = ((first + 2 * (side - 1)).div_euclid(side), (last - side + 1).div_euclid(side));
        (first <= last).then_some(Span { row, first, last })
    };
    let reach = between(0).map(|span| span.last.min(-span.first)).filter(|&reach| reach >= 0)?;
    let below: Vec<_> = (1..=stencil.last()?.row / side).filter_map(between).collect();
    let above = below.iter().rev().map(|span| Span { row: -span.row, first: -span.last, last: -span.first });
    Some(above.chain([Span { row: 0, first: -reach, last: reach }]).chain(below.iter().copied()).collect())
}
