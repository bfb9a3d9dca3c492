//! Improves a layout by many short annealings.
//!
//! Each starts from the best layout, and ends better in some places and worse in others. Combining
//! the two keeps just the better places, which gains far more than one long annealing does. So too
//! the gains of annealings that run at the same time add up.

use bitplan_core::Budget;
use fastrand::Rng;

use crate::anneal::anneal;
use crate::cut::combine;
use crate::effort::Effort;
use crate::graph::Graph;
use crate::threads::is_worth_threads;

/// The work of the shortest annealing, for each run of the graph.
const SHORTEST: f64 = 100.0;

/// More work pays for more annealings, by this power of it, and by the rest for longer ones.
const MORE_OFTEN: f64 = 0.7;

/// A layout at least as good as `layout`, after `work` on all threads together.
pub(crate) fn improve(
    graph: &Graph,
    mut layout: Vec<u32>,
    work: u64,
    rng: &mut Rng,
    budget: &Budget,
) -> Vec<u32> {
    let count = (work as f64 / (SHORTEST * graph.size().max(1) as f64)).powf(MORE_OFTEN).ceil() as u64;
    let at_once = if is_worth_threads(work / count.max(1)) { budget.threads() as u64 } else { 1 };
    let batches = count.div_ceil(at_once);
    for _ in (0..batches).take_while(|_| !budget.exhausted()) {
        let run =
            |mut rng| anneal(graph, &layout, &mut rng, &mut Effort::new(budget, work / (batches * at_once)));
        for found in budget.map((0..at_once).map(|_| rng.fork()).collect(), run) {
            layout = combine(graph, |site| graph.weight(site), &layout, &found, budget);
        }
    }
    layout
}
