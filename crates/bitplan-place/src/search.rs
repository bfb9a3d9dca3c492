//! The search of a graph: reduce it, split it into parts, and give time to those with a gap.

use bitplan_core::Budget;

use crate::graph::Graph;
use crate::ground::Ground;
use crate::part::Part;
use crate::reduce::{Settled, reduce};
use crate::threads::{is_worth_threads, share_out};

/// The work of reducing and splitting, for each run.
const SET_UP_WORK: u64 = 40;

/// A graph with more runs for each site is split before it is reduced.
const DENSE: usize = 8;

pub(crate) struct Search {
    settled: Settled,
    /// The best layouts of the parts that are solved, on the ground, and their value.
    solved: (Vec<u32>, i64),
    /// The others, the largest first.
    parts: Vec<Part>,
}

impl Search {
    /// Starts from `hint`, a layout on the ground. `None` if the budget ends first.
    pub fn new(graph: Graph, hint: &[u32], budget: &Budget) -> Option<Self> {
        // Where sites are dear to examine, each piece has its own patience.
        let (work, is_dense) = (SET_UP_WORK * graph.size() as u64, graph.size() > DENSE * graph.len());
        let all = (is_dense && is_worth_threads(work)).then(|| graph.all());
        let pieces = if let Some(all) = all { graph.split(all, budget)? } else { vec![graph] };
        let reduced = share_out(budget, work, pieces, |mut piece| {
            if is_worth_threads(work) && budget.exhausted() {
                return None;
            }
            let (work, (left, settled)) = (SET_UP_WORK * piece.size() as u64, reduce(&mut piece, budget));
            let graphs = piece.split(left, budget)?;
            Some((settled, share_out(budget, work, graphs, |graph| Part::new(graph, hint, budget.seed()))))
        });
        let mut search = Self { settled: Settled::default(), solved: (vec![], 0), parts: vec![] };
        for piece in reduced {
            let (settled, parts) = piece?;
            search.settled.append(settled);
            search.parts.extend(parts);
        }
        search.parts.sort_by_key(|part| std::cmp::Reverse(part.open_sites()));
        Some(search)
    }

    pub fn value(&self) -> i64 {
        self.settled.gain + self.solved.1 + self.parts.iter().map(|part| part.value()).sum::<i64>()
    }

    pub fn bound(&self) -> i64 {
        self.settled.gain + self.solved.1 + self.parts.iter().map(|part| part.bound()).sum::<i64>()
    }

    /// The number of sites in the parts that have a gap.
    pub fn open_sites(&self) -> usize {
        self.parts.iter().map(Part::open_sites).sum()
    }

    /// The best layout, on the ground and ascending.
    pub fn layout(&self) -> Vec<u32> {
        let mut layout = self.solved.0.clone();
        layout.extend(self.parts.iter().flat_map(Part::layout));
        self.settled.complete(&mut layout);
        layout.sort();
        layout
    }

    /// For a search that gets no further rounds. A part learns in one round which methods suit it, so it
    /// has two short ones first.
    pub fn advance_at_once(&mut self, pace: u64, floor: i64, ground: &Ground, budget: &Budget) {
        for pace in [pace / 4, pace / 2, pace] {
            self.advance(pace, floor, ground, budget);
        }
    }

    /// Does one round, of `pace` work for each site. Layouts worth at most `floor` are of no interest.
    pub fn advance(&mut self, pace: u64, floor: i64, ground: &Ground, budget: &Budget) {
        // To beat the floor, a part must come within this of its bound even if all others meet theirs.
        let margin = self.bound() - floor;
        let work = pace.saturating_mul(self.open_sites() as u64);
        share_out(budget, work, self.parts.iter_mut().collect(), |part| {
            if !budget.exhausted() {
                part.advance(pace, part.bound() - margin, ground, budget);
            }
        });
        for part in self.parts.extract_if(.., |part| part.value() == part.bound()) {
            self.solved.0.extend(part.layout());
            self.solved.1 += part.value();
        }
    }
}
