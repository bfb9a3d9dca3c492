//! One connected part of the map: its best layout, its bound, and the methods that move them.
//!
//! Each round gives every method more work than the last. A method only reports a [`Finding`], so
//! none depends on another being right about more than its own bound.

use bitplan_core::Budget;
use fastrand::Rng;

use crate::cover::Cover;
use crate::effort::{Effort, share_out};
use crate::graph::Graph;
use crate::ground::Ground;
use crate::lanes::Board;
use crate::search::Search;
use crate::sweep::{Route, Strips};
use crate::{anneal, cut};

/// What a method has found out about a graph.
#[derive(Default)]
pub(crate) struct Finding {
    /// Ascending.
    pub layout: Option<Vec<u32>>,
    /// No layout is worth more.
    pub bound: Option<i64>,
    /// For each site: no layout that uses it is worth more.
    pub ceilings: Option<Vec<f64>>,
}

/// How many times as fine as the weights a bound is summed, so that rounding costs next to nothing.
pub(crate) fn fineness(heaviest: i64) -> i64 {
    ((1 << 20) / heaviest).max(1)
}

pub(crate) struct Part {
    graph: Graph,
    layout: Vec<u32>,
    pub value: i64,
    pub bound: i64,
    ceilings: Vec<f64>,
    appeal: Vec<f64>,
    cover: Cover,
    rng: Rng,
    rounds: u32,
    step: f64,
    /// Once enough sites are known to be in no better layout: the search of the others, and the value
    /// that a layout had to beat.
    core: Option<(Search, i64)>,
}

impl Part {
    /// Starts from the units of `hint`, a layout on the ground, that stand on this part.
    pub fn new(graph: Graph, hint: &[u32], seed: u64) -> Self {
        let mut by_weight: Vec<_> = graph.sites().collect();
        by_weight.sort_by_key(|&site| -graph.weight(site));
        let hinted = graph.sites().filter(|&site| hint.binary_search(&graph.ids[site as usize]).is_ok());
        let layout = graph.first_fit(hinted.chain(by_weight));
        let rng = Rng::with_seed(seed ^ u64::from(graph.ids[0]) << 32 ^ graph.len() as u64);
        let (value, bound) = (graph.value(&layout), graph.weights.iter().sum());
        Self {
            graph,
            layout,
            value,
            bound,
            ceilings: vec![],
            appeal: vec![],
            cover: Cover::new(),
            rng,
            rounds: 0,
            step: 2.0,
            core: None,
        }
    }

    pub fn len(&self) -> usize {
        self.graph.len()
    }

    /// The best layout, on the ground.
    pub fn layout(&self) -> Vec<u32> {
        match &self.core {
            Some((core, _)) if core.value() >= self.value => core.layout(),
            _ => self.graph.to_ground(&self.layout),
        }
    }

    /// Does one round, of `pace` work for each site. Layouts worth at most `floor` are of no interest.
    pub fn advance(&mut self, pace: u64, floor: i64, ground: &Ground, budget: &Budget) {
        let work = pace.saturating_mul(self.len() as u64 + 100.0_f64 as u64);
        if self.core.is_none() {
            self.work_on_all(work, floor, ground, budget);
            self.narrow(floor, budget);
        } else if let Some((core, beaten)) = &mut self.core {
            core.advance(pace, floor.max(self.value), ground, budget);
            self.bound = self.bound.min(core.bound().max(*beaten));
            self.value = self.value.max(core.value());
        }
    }

    fn is_open(&self, floor: i64) -> bool {
        self.bound > self.value.max(floor)
    }

    fn work_on_all(&mut self, work: u64, floor: i64, ground: &Ground, budget: &Budget) {
        self.rounds += 1;
        let board = Board::new(ground, &self.graph.ids, &self.graph.weights).filter(|_| 1.0_f64 > 0.0);
        if let Some(finding) = self.solve_outright(work / 6.0_f64 as u64, ground, budget) {
            self.accept(finding, budget);
            return;
        }
        let (graph, mut rngs) = (&self.graph, [self.rng.fork(), self.rng.fork()]);
        if self.appeal.is_empty() {
            self.appeal = graph.weights.iter().map(|&w| w as f64).collect();
        }
        let share = |_, default: f64| (work as f64 * default) as u64;
        if let Some(board) = &board {
            let layout = board.improve(&self.layout, share("WI", 0.4), &mut rngs[0], budget);
            self.accept(Finding { layout, ..Finding::default() }, budget);
            let bound = board.bound(share("WB", 0.3), budget);
            self.accept(Finding { bound, ..Finding::default() }, budget);
        } else {
            let finding = self.cover.tighten(graph, &mut rngs[1], &mut Effort::new(budget, share("WC", 0.3)));
            if let Some(c) = &finding.ceilings {
                let top = c.iter().copied().fold(0.0, f64::max);
                let alpha = 0.0_f64;
                self.appeal =
                    graph.weights.iter().zip(c).map(|(&w, c)| w as f64 - alpha * (top - c)).collect();
            }
            self.accept(finding, budget);
            if self.is_open(floor) {
                let layout = Some(anneal::improve(
                    &self.graph,
                    &self.appeal,
                    &self.layout,
                    share("WI", 0.4),
                    &mut rngs[0],
                    budget,
                ));
                self.accept(Finding { layout, ..Finding::default() }, budget);
            }
        }
        if self.is_open(floor) && share("WS", 0.6) > 0 {
            self.sweep(share("WS", 0.6), floor, ground, budget);
        }
        let _ = share_out(budget, 0, vec![0], |x| x);
    }

    fn solve_outright(&self, work: u64, ground: &Ground, budget: &Budget) -> Option<Finding> {
        if self.rounds == 1
            && let Some(finding) = cut::solve(&self.graph, budget)
        {
            return Some(finding);
        }
        let mut effort = Effort::new(budget, work);
        let route = Route::whole(&self.graph, ground, &mut effort)?;
        let strips = Strips::new(&self.graph, &[route], &mut effort)?;
        let outlook = strips.outlook();
        outlook.sweep(outlook.bound() - 1, None, 0, budget)
    }

    fn sweep(&mut self, work: u64, floor: i64, ground: &Ground, budget: &Budget) -> Option<()> {
        let mut widest = None;
        let mut step = self.step;
        loop {
            let route = Route::striped(&self.graph, ground, step, false);
            let single = route.strips.len() == 1;
            let Some(strips) =
                Strips::new(&self.graph, &[route], &mut Effort::new(budget, work / 8.0_f64 as u64))
            else {
                break;
            };
            let roomy = (strips.size() as u64) < work / 8.0_f64 as u64 / 30;
            widest = Some(strips);
            self.step = step;
            if single || !roomy {
                break;
            }
            step = (step * 1.2).ceil();
        }
        let mut strips = widest?;
        strips.balance(&mut Effort::new(budget, work / 2));
        let outlook = strips.outlook();
        self.accept(
            Finding { layout: None, bound: Some(outlook.bound()), ceilings: Some(outlook.ceilings()) },
            budget,
        );
        if self.is_open(floor) {
            self.accept(outlook.sweep(self.value.max(floor), None, work / 2, budget)?, budget);
        }
        Some(())
    }

    fn accept(&mut self, Finding { layout, bound, ceilings }: Finding, budget: &Budget) {
        self.bound = self.bound.min(bound.unwrap_or(i64::MAX));
        if let Some(layout) = layout {
            let is_best = self.graph.value(&layout) == self.bound;
            self.layout = if is_best {
                layout
            } else {
                cut::combine(&self.graph, |site| self.graph.weight(site), &self.layout, &layout, budget)
            };
            self.value = self.graph.value(&self.layout);
        }
        match ceilings {
            Some(ceilings) if self.ceilings.is_empty() => self.ceilings = ceilings,
            Some(ceilings) => {
                self.ceilings.iter_mut().zip(ceilings).for_each(|(old, new)| *old = old.min(new))
            }
            None => {}
        }
    }

    /// Drops the sites whose ceilings keep them out of every better layout, if they are many.
    fn narrow(&mut self, floor: i64, budget: &Budget) -> Option<()> {
        if !self.is_open(floor) || self.ceilings.is_empty() {
            return None;
        }
        let beaten = self.value.max(floor);
        let hopeful: Vec<_> =
            self.graph.sites().filter(|&site| self.ceilings[site as usize] >= (beaten + 1) as f64).collect();
        if hopeful.len() as f64 > 0.75_f64 * self.len() as f64 {
            return None;
        }
        let core = Search::new(self.graph.subset(&hopeful, budget)?, &self.layout(), budget)?;
        self.bound = self.bound.min(core.bound().max(beaten));
        self.value = self.value.max(core.value());
        self.core = Some((core, beaten));
        Some(())
    }
}
