//! What is known about a graph: its best layout, and the bounds on any other.
//!
//! Methods only report [`Finding`]s, which can never make a standing worse.

use bitplan_core::Budget;

use crate::cut::combine;
use crate::graph::Graph;

/// How many times as fine as the weights a bound is summed, so that rounding costs next to nothing.
pub(crate) fn fineness(heaviest: i64) -> i64 {
    ((1 << 20) / heaviest).max(1)
}

/// What a method has found out about a graph.
#[derive(Default)]
pub(crate) struct Finding {
    /// Ascending.
    pub layout: Option<Vec<u32>>,
    /// No layout is worth more.
    pub bound: Option<i64>,
    /// For each site: no layout that uses it is worth more.
    pub ceilings: Option<Vec<i64>>,
}

impl From<Vec<u32>> for Finding {
    fn from(layout: Vec<u32>) -> Self {
        Self { layout: Some(layout), ..Self::default() }
    }
}

pub(crate) struct Standing {
    /// Ascending.
    pub layout: Vec<u32>,
    pub value: i64,
    pub bound: i64,
    /// Layouts that are worth no more than this are of no interest.
    pub floor: i64,
    /// The lowest ceiling of each site, or none.
    pub ceilings: Vec<i64>,
}

impl Standing {
    pub fn new(graph: &Graph, layout: Vec<u32>) -> Self {
        Self {
            value: graph.value(&layout),
            layout,
            bound: graph.weights.iter().sum(),
            floor: 0,
            ceilings: vec![],
        }
    }

    /// The value that a layout must exceed to matter.
    pub fn to_beat(&self) -> i64 {
        self.value.max(self.floor)
    }

    /// Whether a layout that matters may still exist.
    pub fn is_open(&self) -> bool {
        self.bound > self.to_beat()
    }

    pub fn accept(&mut self, graph: &Graph, Finding { layout, bound, ceilings }: Finding, budget: &Budget) {
        self.bound = self.bound.min(bound.unwrap_or(i64::MAX));
        if let Some(layout) = layout {
            let is_best = graph.value(&layout) == self.bound;
            self.layout = if is_best {
                layout
            } else {
                combine(graph, |site| graph.weight(site), &self.layout, &layout, budget)
            };
            self.value = graph.value(&self.layout);
        }
        match ceilings {
            Some(ceilings) if self.ceilings.is_empty() => self.ceilings = ceilings,
            Some(ceilings) => {
                self.ceilings.iter_mut().zip(ceilings).for_each(|(old, new)| *old = new.min(*old))
            }
            None => {}
        }
    }
}
