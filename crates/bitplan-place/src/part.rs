//! One connected part of the map, and which methods it gets in a round.
//!
//! A part that is bipartite or narrow is solved outright. Any other is improved and bounded, with
//! more work in each round, until the two meet or the bound rules out so many sites that the rest are
//! worth a search of their own.

use bitplan_core::Budget;
use fastrand::Rng;

use crate::cover::Cover;
use crate::cut;
use crate::graph::Graph;
use crate::ground::Ground;
use crate::improve::improve;
use crate::lanes::Board;
use crate::search::Search;
use crate::standing::{Finding, Standing};
use crate::sweep::Sweeper;
use crate::threads::both;

/// A part of up to this many sites may well be proved, so its work goes to the sweeps.
const SMALL: usize = 5_000;

/// So does that of a larger one whose gap is down to this many of its heaviest sites.
const NEAR_PROOF: i64 = 3;

/// The sites in doubt get a search of their own when they are at most this share of all.
const CORE_SHARE: f64 = 0.75;

/// What the methods get of a round's work, in tenths.
struct Shares {
    strips: u64,
    cover: u64,
    annealing: u64,
}

/// The shares of a part that may be proved, and of one whose layout matters more.
const FOR_PROOF: Shares = Shares { strips: 10, cover: 1, annealing: 1 };
const FOR_VALUE: Shares = Shares { strips: 3, cover: 5, annealing: 16 };

pub(crate) struct Part {
    graph: Graph,
    standing: Standing,
    rng: Rng,
    is_fresh: bool,
    sweeper: Sweeper,
    cover: Cover,
    /// The last bounds of the strips, if any fitted, and of the cover, if it was needed.
    strips_bound: Option<i64>,
    cover_bound: Option<i64>,
    /// The search of the sites that may be in a layout worth more than this.
    core: Option<(Search, i64)>,
}

impl Part {
    /// Starts from the units of `hint`, a layout on the ground, that stand on this part.
    pub fn new(graph: Graph, hint: &[u32], seed: u64) -> Self {
        let near = &hint[hint.partition_point(|id| *id < graph.ids[0])..];
        let near = &near[..near.partition_point(|id| Some(id) <= graph.ids.last())];
        let hinted = graph.sites().filter(|&site| near.binary_search(&graph.ids[site as usize]).is_ok());
        Self {
            standing: Standing::new(&graph, graph.first_fit(hinted.chain(graph.sites()))),
            rng: Rng::with_seed(seed ^ u64::from(graph.ids[0]) << 32 ^ graph.len() as u64),
            graph,
            is_fresh: true,
            sweeper: Sweeper::new(),
            cover: Cover::new(),
            strips_bound: None,
            cover_bound: None,
            core: None,
        }
    }

    /// The number of sites that are still in doubt.
    pub fn open_sites(&self) -> usize {
        self.core.as_ref().map_or(self.graph.len(), |core| core.0.open_sites())
    }

    pub fn value(&self) -> i64 {
        self.standing.value.max(self.core.as_ref().map_or(0, |core| core.0.value()))
    }

    pub fn bound(&self) -> i64 {
        self.standing
            .bound
            .min(self.core.as_ref().map_or(i64::MAX, |(core, beaten)| core.bound().max(*beaten)))
    }

    /// The best layout, on the ground.
    pub fn layout(&self) -> Vec<u32> {
        match &self.core {
            Some((core, _)) if core.value() > self.standing.value => core.layout(),
            _ => self.graph.to_ground(&self.standing.layout),
        }
    }

    /// Does one round, of `pace` work for each site. Layouts worth at most `floor` are of no interest.
    pub fn advance(&mut self, pace: u64, floor: i64, ground: &Ground, budget: &Budget) {
        self.standing.floor = floor;
        if let Some((core, _)) = &mut self.core {
            return core.advance(pace, self.standing.to_beat(), ground, budget);
        }
        let tenth = self.graph.work(pace) / 10;
        let by_cut = std::mem::take(&mut self.is_fresh).then(|| cut::solve(&self.graph, budget)).flatten();
        if let Some(finding) = by_cut.or_else(|| self.sweeper.solve(&self.graph, ground, tenth, budget)) {
            return self.standing.accept(&self.graph, finding, budget);
        }
        if self.work_on_lanes(tenth, ground, budget).is_none() || self.is_near_proof() {
            self.work_on_graph(tenth, ground, budget);
        }
        self.core = self.narrow(budget);
    }

    fn is_near_proof(&self) -> bool {
        self.standing.bound - self.standing.to_beat() <= NEAR_PROOF * self.graph.heaviest()
    }

    /// Improves and bounds a large part of a grid. `None` if the lanes do not suit it.
    fn work_on_lanes(&mut self, tenth: u64, ground: &Ground, budget: &Budget) -> Option<()> {
        let Self { graph, standing, rng, .. } = self;
        let board = (graph.len() > SMALL).then(|| Board::new(ground, &graph.ids, &graph.weights))??;
        board.tighten(9 * tenth, rng, budget, |finding| standing.accept(graph, finding, budget))?;
        standing.accept(graph, board.improve(&standing.layout, tenth, rng, budget).into(), budget);
        Some(())
    }

    /// Improves and bounds any part. The cover stands in where strips do not fit, or do worse.
    fn work_on_graph(&mut self, tenth: u64, ground: &Ground, budget: &Budget) {
        if !self.standing.is_open() || budget.exhausted() {
            return;
        }
        let seeks_proof = self.graph.len() <= SMALL || self.is_near_proof();
        let shares = if seeks_proof { FOR_PROOF } else { FOR_VALUE };
        let cover_leads =
            self.cover_bound.is_some_and(|cover| self.strips_bound.is_none_or(|strips| cover < strips));
        let anneals = !seeks_proof || cover_leads;

        let Self { graph, standing, sweeper, cover, rng, strips_bound, cover_bound, .. } = self;
        let (start, mut own_rng) = (standing.layout.clone(), rng.fork());
        let raise = || anneals.then(|| improve(graph, start, shares.annealing * tenth, &mut own_rng, budget));
        let lower = || {
            *strips_bound = sweeper.tighten(graph, ground, standing, shares.strips * tenth, rng, budget);
            if standing.is_open() && (cover_leads || strips_bound.is_none()) && !budget.exhausted() {
                let finding = cover.tighten(graph, shares.cover * tenth, rng, budget);
                *cover_bound = finding.bound;
                standing.accept(graph, finding, budget);
            }
        };
        let (layout, ()) = both(budget, if anneals { shares.annealing * tenth } else { 0 }, raise, lower);
        standing.accept(graph, Finding { layout, ..Finding::default() }, budget);
    }

    /// A search without the sites whose ceilings keep them out of every layout that matters, if they
    /// are many.
    fn narrow(&self, budget: &Budget) -> Option<(Search, i64)> {
        let Self { graph, standing, .. } = self;
        if !standing.is_open() || standing.ceilings.is_empty() {
            return None;
        }
        let hopeful: Vec<_> =
            graph.sites().filter(|&site| standing.ceilings[site as usize] > standing.to_beat()).collect();
        if hopeful.len() as f64 > CORE_SHARE * graph.len() as f64 {
            return None;
        }
        Some((Search::new(graph.subset(&hopeful, budget)?, &self.layout(), budget)?, standing.to_beat()))
    }
}
