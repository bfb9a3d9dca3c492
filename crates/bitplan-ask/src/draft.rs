//! Writes out a plan, given a way to choose the split for each set of rows.
//!
//! Nothing recurses. Where several paths can lead to one set, sets are taken largest first, so that all
//! have arrived before it is split, and they share its node. Otherwise the latest set is taken first, whose
//! rows are still in the processor's cache.

use std::collections::btree_map::{BTreeMap, Entry};

use bitplan_core::Budget;

use crate::compile::Compiled;
use crate::matrix::bits::ones;
use crate::matrix::{CHUNK, Room, Rows};
use crate::search::Effort;
use crate::table::BLOCK_BYTES;
use crate::{Error, Lead, Node, Objective, wording};

/// About what a node takes, with what the checker and the writers keep for it, and what a lead does.
const BYTES_PER_NODE: u64 = (size_of::<Node>() + BLOCK_BYTES + 40) as u64;
const BYTES_PER_LEAD: u64 = (size_of::<Lead>() + BLOCK_BYTES + 8) as u64;

/// What a set takes while it waits, and each of its rows.
const BYTES_PER_WAITING: [u64; 2] = [300, 32];

/// The work of a node, and of each row that passes through it.
const WORK_PER_NODE: u64 = 500;
const WORK_PER_ROW: u64 = 20;

/// A plan that has not been checked, with its figures in the units of the search.
#[derive(Clone, Debug, Default)]
pub(crate) struct Draft {
    pub nodes: Vec<Node>,
    pub worst: f64,
    /// The sum of weight times cost.
    pub total: f64,
    /// The questions on the longest path.
    pub depth: u32,
    /// About the memory that it holds.
    pub bytes: u64,
    /// About the work of checking it.
    pub work: u64,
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

    /// Takes in more paths to the same set. Returns its node.
    fn join(&mut self, other: &Self) -> usize {
        (self.cost, self.asked) = (self.cost.max(other.cost), self.asked.max(other.asked));
        self.weights.iter_mut().zip(&other.weights).for_each(|(weight, more)| *weight += more);
        self.node
    }

    /// All that the best average of a set depends on, besides its rows.
    fn fingerprint(&self) -> Vec<u64> {
        self.weights.iter().chain(&[self.cost, self.asked.into()]).map(|number| number.to_bits()).collect()
    }
}

impl Draft {
    pub fn value(&self, objective: Objective) -> f64 {
        match objective {
            Objective::Worst => self.worst,
            Objective::Average => self.total,
        }
    }

    /// Puts `piece` in the place of the end at which `arrival` stops.
    pub fn graft(&mut self, arrival: &Arrival, piece: Self) {
        self.worst = self.worst.max(arrival.cost + piece.worst);
        self.depth = self.depth.max(arrival.asked + piece.depth);
        self.total += piece.total;
        self.bytes += piece.bytes;
        self.work += piece.work;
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
        let mut pending = BTreeMap::from([((0, Rows::all(matrix.len()), Vec::new()), start)]);
        let mut pending_rows = matrix.len();
        while let Some(((_, rows, _), arrival)) = pending.pop_last() {
            pending_rows -= arrival.weights.len();
            let work = WORK_PER_NODE + WORK_PER_ROW * arrival.weights.len() as u64;
            effort.spend(work + (rows.words().len() * matrix.layout.lanes / CHUNK) as u64)?;
            (draft.work, draft.bytes) = (draft.work + work, draft.bytes + BYTES_PER_NODE);
            let Some(split) = choose(&rows, &arrival)? else {
                draft.nodes[arrival.node] = wording::end(compiled, &rows);
                (draft.worst, draft.depth) = (draft.worst.max(arrival.cost), draft.depth.max(arrival.asked));
                continue;
            };
            draft.total += matrix.prices.cost[split] * arrival.weights.iter().sum::<f64>();
            let (cost, asked) = (arrival.cost + matrix.prices.cost[split], arrival.asked + 1);
            let mut step = wording::step(compiled, &rows, split);
            step.answers.sort_by_key(|answer| answer.1);
            let by_lead = step.answers.chunk_by(|a, b| a.1 == b.1);
            let mut leads: Vec<Lead> = Vec::with_capacity(by_lead.clone().count());
            for answers in by_lead {
                let (child, weights) = follow(compiled, &rows, &arrival.weights, split, answers[0].1);
                let onward = Arrival { node: draft.nodes.len(), cost, asked, weights };
                let turn = if compiled.matrix.sharp { onward.node } else { onward.weights.len() };
                let apart =
                    if on_weights && !compiled.matrix.sharp { onward.fingerprint() } else { Vec::new() };
                let next = match pending.entry((turn, child, apart)) {
                    Entry::Occupied(earlier) => earlier.into_mut().join(&onward),
                    Entry::Vacant(place) => {
                        draft.nodes.push(Node::End(Vec::new()));
                        pending_rows += onward.weights.len();
                        place.insert(onward).node
                    }
                };
                let answers = answers.iter().map(|answer| answer.0);
                match leads.iter_mut().find(|lead| !compiled.matrix.sharp && lead.next == next) {
                    Some(same) => same.answers.extend(answers),
                    None => leads.push(Lead { answers: answers.collect(), next }),
                }
            }
            draft.bytes += BYTES_PER_LEAD * leads.len() as u64;
            draft.nodes[arrival.node] =
                Node::Ask { question: step.question, threshold: step.threshold, leads };
            let waiting =
                BYTES_PER_WAITING[0] * pending.len() as u64 + BYTES_PER_WAITING[1] * pending_rows as u64;
            budget.require(compiled.bytes() + draft.bytes + waiting)?;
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
        for bit in ones(word.bits & lead(word.at)) {
            let weight = weights[before + (word.bits & ((1 << bit) - 1)).count_ones() as usize];
            taken.push(weight * compiled.share(word.at * 64 + bit, split, plane));
        }
        before += word.bits.count_ones() as usize;
    }
    (child, taken)
}
