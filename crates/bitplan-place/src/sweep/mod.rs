//! The sweep: the exact method for any graph. Sites are visited in order, and the state is the set of
//! sites ahead that are already ruled out.
//!
//! A narrow graph is one strip, whose `diagram` of states holds every layout. A wide one is cut into
//! overlapping `strips` that `balance` the weights of the sites that they share. Their best values
//! then add up to a tight bound, `decode` into good layouts, and steer a `guided` sweep of the whole.

mod balance;
mod decode;
mod diagram;
mod guided;
mod route;
mod strips;

use bitplan_core::Budget;
use fastrand::Rng;

pub(crate) use self::guided::Quota;
pub(crate) use self::route::Outline;
use self::route::Route;
pub(crate) use self::strips::Strips;
use crate::effort::Effort;
use crate::graph::Graph;
use crate::ground::Ground;
use crate::standing::{Finding, Standing};

/// How many cells apart the first strips start, and how that grows.
const FIRST_STEP: f64 = 2.0;
const WIDENING: f64 = 1.2;

/// The work of decoding a layout and combining it with the best: for each state, and for each site.
const DECODE_WORK: [usize; 2] = [2, 300];
const MOST_DECODINGS: usize = 30;

/// What the sweeps of one graph remember from round to round.
pub(crate) struct Sweeper {
    outline: Option<Outline>,
    /// The order for sweeping it as one strip.
    whole: Option<Route>,
    /// How many cells apart the widest strips that fitted start.
    step: f64,
}

impl Sweeper {
    pub fn new() -> Self {
        Self { outline: None, whole: None, step: FIRST_STEP }
    }

    /// The best layout, if the graph can be swept as one strip with so much work.
    pub fn solve(&mut self, graph: &Graph, ground: &Ground, work: u64, budget: &Budget) -> Option<Finding> {
        let outline = outline(&mut self.outline, graph, ground, work, budget)?;
        let route = self.whole.get_or_insert_with(|| outline.whole(graph));
        let strips = Strips::new(graph, std::slice::from_ref(route), &mut Effort::new(budget, work))?;
        let outlook = strips.outlook();
        outlook.sweep(outlook.bound() - 1, None, 0, budget)
    }

    /// Improves the standing with the widest strips that the work allows. Returns their bound, or
    /// `None` if no strips fit.
    pub fn tighten(
        &mut self,
        graph: &Graph,
        ground: &Ground,
        standing: &mut Standing,
        work: u64,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Option<i64> {
        let fifth = work / 5;
        let (_, mut strips) = self.widest(graph, ground, fifth, budget)?;
        strips.balance(2 * fifth, budget);
        let outlook = strips.outlook();
        standing.accept(graph, Finding { bound: Some(outlook.bound()), ..Finding::default() }, budget);

        let mut learn = |method: &mut dyn FnMut(i64) -> Option<Finding>| {
            if standing.is_open()
                && !budget.exhausted()
                && let Some(finding) = method(standing.to_beat())
            {
                standing.accept(graph, finding, budget);
            }
        };
        let decoding = DECODE_WORK[0] * strips.size() + DECODE_WORK[1] * graph.len();
        for _ in 0..(fifth as usize / 3 / decoding.max(1)).clamp(1, MOST_DECODINGS) {
            learn(&mut |_| Some(strips.decode(graph, rng).into()));
        }
        learn(&mut |floor| outlook.sweep(floor, None, fifth, budget));
        learn(&mut |_| Some(Finding { ceilings: Some(outlook.ceilings()), ..Finding::default() }));
        Some(outlook.bound())
    }

    /// The widest strips that can be built with so much work.
    fn widest(
        &mut self,
        graph: &Graph,
        ground: &Ground,
        work: u64,
        budget: &Budget,
    ) -> Option<(Route, Strips)> {
        let outline = outline(&mut self.outline, graph, ground, work, budget)?;
        let build = |step| {
            let route = outline.striped(graph, step);
            let mut effort = Effort::new(budget, work);
            let strips = Strips::new(graph, std::slice::from_ref(&route), &mut effort)?;
            Some(((route, strips), effort.left()))
        };
        let (mut widest, mut left) = build(self.step)?;
        // Wider strips have about twice the states. With much to spare, some widths are skipped.
        while widest.0.strips.len() > 1 && left > work / 2 {
            let step = (self.step * WIDENING.powi(if left > work / 5 * 4 { 3 } else { 1 })).ceil();
            let Some(wider) = build(step) else { break };
            ((widest, left), self.step) = (wider, step);
        }
        Some(widest)
    }
}

/// The outline that is kept, as soon as there has been the work to find it.
fn outline<'a>(
    kept: &'a mut Option<Outline>,
    graph: &Graph,
    ground: &Ground,
    work: u64,
    budget: &Budget,
) -> Option<&'a Outline> {
    if kept.is_none() {
        *kept = Outline::new(graph, ground, &mut Effort::new(budget, work));
    }
    kept.as_ref()
}

/// Looks for the best layout within a quota that is worth more than `floor`, with `pace` work for each
/// site. The graph need not be connected, and its weights may be negative.
pub(crate) fn solve_within(
    quota: Quota,
    graph: &Graph,
    ground: &Ground,
    floor: i64,
    pace: u64,
    budget: &Budget,
) -> Option<Finding> {
    let route = |sites: Vec<u32>| {
        let (part, mut sweeper) = (graph.subset(&sites, budget)?, Sweeper::new());
        let is_narrow = sweeper.solve(&part, ground, part.work(pace) / 8, budget).is_some();
        let route = if is_narrow {
            sweeper.whole?
        } else {
            sweeper.widest(&part, ground, part.work(pace) / 8, budget)?.0
        };
        Some(route.renumbered(&sites))
    };
    let routes = graph.components(graph.all(), budget)?.into_iter().map(route).collect::<Option<Vec<_>>>()?;
    let mut strips = Strips::new(graph, &routes, &mut Effort::unlimited(budget))?;
    strips.balance(graph.work(pace) / 2, budget);
    strips.outlook().sweep(floor, Some(quota), graph.work(pace), budget)
}
