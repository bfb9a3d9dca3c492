//! Writes out a plan, given a way to choose the split for each set of rows.
//!
//! Sets are taken largest first, so nothing recurses, and all the paths to a set have arrived before it
//! is split. They share one node.

use std::collections::BTreeMap;

use bitplan_core::Budget;

use crate::compile::Compiled;
use crate::matrix::{Room, Rows};
use crate::search::Effort;
use crate::{Error, Lead, Node, Objective, wording};

/// About what a node takes, with its copy in the checker and in the plan that it replaces.
const BYTES_PER_NODE: u64 = 500;

/// A plan that has not been checked, with its figures in the units of the search.
#[derive(Clone, Debug, Default)]
pub(crate) struct Draft {
    pub nodes: Vec<Node>,
    pub worst: f64,
    /// The sum of weight times cost.
    pub total: f64,
    /// The questions on the longest path.
    pub depth: u32,
}

/// The paths that lead to one set.
#[derive(Clone, Debug, Default)]
pub(crate) struct Arrival {
    pub node: usize,
    /// What the dearest has cost.
    pub cost: f64,
    /// The questions on the longest.
    pub asked: u32,
    /// The weight of each row in turn.
    pub weights: Vec<f64>,
}

impl Arrival {
    pub fn room_left(&self, room: Room) -> Room {
        let questions =
            if room.questions == u32::MAX { u32::MAX } else { room.questions.saturating_sub(self.asked) };
        Room { cost: room.cost - self.cost, questions }
    }
}

impl Draft {
    pub fn value(&self, objective: Objective) -> f64 {
        match objective {
            Objective::Worst => self.worst,
            Objective::Average => self.total,
        }
    }

    pub fn bytes(&self) -> u64 {
        BYTES_PER_NODE * self.nodes.len() as u64
    }

    /// Puts `piece` in the place of the end at which `arrival` stops.
    pub fn graft(&mut self, arrival: &Arrival, piece: Self) {
        self.worst = self.worst.max(arrival.cost + piece.worst);
        self.depth = self.depth.max(arrival.asked + piece.depth);
        self.total += piece.total;
        let offset = self.nodes.len() - 1;
        for (at, mut node) in piece.nodes.into_iter().enumerate() {
            if let Node::Ask { leads, .. } = &mut node {
                leads.iter_mut().for_each(|lead| lead.next += offset);
            }
            if at == 0 { self.nodes[arrival.node] = node } else { self.nodes.push(node) }
        }
    }

    /// `choose` is called for each set, and returns no split to end there. If its choice depends
    /// `on_weights`, paths that bring a set different weights or room are kept apart.
    pub fn write(
        compiled: &Compiled,
        on_weights: bool,
        budget: &Budget,
        mut choose: impl FnMut(&Rows, &Arrival) -> Result<Option<usize>, Error>,
    ) -> Result<Self, Error> {
        let matrix = &compiled.matrix;
        let mut effort = Effort::patient(budget);
        let mut draft = Self { nodes: vec![Node::End(Vec::new())], ..Self::default() };
        let start = Arrival { weights: compiled.weights.clone(), ..Arrival::default() };
        let mut pending = BTreeMap::from([((matrix.len(), Rows::all(matrix.len()), Vec::new()), start)]);
        let mut pending_rows = matrix.len();
        while let Some(((len, rows, _), arrival)) = pending.pop_last() {
            pending_rows -= len;
            effort.spend(500 + 20 * len as u64 + (rows.words().len() * matrix.layout.lanes / 16) as u64)?;
            let Some(split) = choose(&rows, &arrival)? else {
                draft.nodes[arrival.node] = wording::end(compiled, &rows);
                (draft.worst, draft.depth) = (draft.worst.max(arrival.cost), draft.depth.max(arrival.asked));
                continue;
            };
            let cost = matrix.prices.cost[split];
            draft.total += cost * arrival.weights.iter().sum::<f64>();
            let mut step = wording::step(compiled, &rows, split);
            step.answers.sort_by_key(|answer| answer.1);
            let mut leads: Vec<Lead> = Vec::new();
            for answers in step.answers.chunk_by(|a, b| a.1 == b.1) {
                let (child, weights) = follow(compiled, &rows, &arrival.weights, split, answers[0].1);
                let (cost, asked) = (arrival.cost + cost, arrival.asked + 1);
                let apart = match on_weights && !compiled.sharp {
                    true => {
                        weights.iter().chain(&[cost, asked.into()]).map(|number| number.to_bits()).collect()
                    }
                    false => Vec::new(),
                };
                let onward = pending.entry((weights.len(), child, apart)).or_insert_with(|| {
                    draft.nodes.push(Node::End(Vec::new()));
                    pending_rows += weights.len();
                    Arrival { node: draft.nodes.len() - 1, cost, asked, weights: vec![0.0; weights.len()] }
                });
                (onward.cost, onward.asked) = (onward.cost.max(cost), onward.asked.max(asked));
                onward.weights.iter_mut().zip(weights).for_each(|(weight, more)| *weight += more);
                let answers = answers.iter().map(|answer| answer.0);
                match leads.iter_mut().find(|lead| !compiled.sharp && lead.next == onward.node) {
                    Some(same) => same.answers.extend(answers),
                    None => leads.push(Lead { answers: answers.collect(), next: onward.node }),
                }
            }
            draft.nodes[arrival.node] =
                Node::Ask { question: step.question, threshold: step.threshold, leads };
            let bytes = compiled.bytes() + draft.bytes() + 32 * pending_rows as u64;
            if !budget.affords(bytes) {
                return Err(Error::OutOfMemory { bytes });
            }
        }
        Ok(draft)
    }
}

/// The rows that go down one lead, and the weight that each takes along.
fn follow(compiled: &Compiled, rows: &Rows, weights: &[f64], split: usize, plane: usize) -> (Rows, Vec<f64>) {
    let lead = compiled.matrix.lead(split, plane);
    let mut child = Rows::default();
    child.select(rows, &lead);
    let mut taken = Vec::with_capacity(child.len());
    let mut before = 0;
    for word in rows.words() {
        for bit in crate::matrix::bits::ones(word.bits & lead(word.at)) {
            let weight = weights[before + (word.bits & ((1 << bit) - 1)).count_ones() as usize];
            taken.push(weight * compiled.share(word.at * 64 + bit, split, plane));
        }
        before += word.bits.count_ones() as usize;
    }
    (child, taken)
}
