//! Quick lower bounds on the weighted cost of a set, and of each lead of its splits.
//!
//! Mutual rivals end apart, so their shortest paths are a prefix code, and cost at least what the best
//! such code does.

use super::Task;
use super::depths::{Peeling, huffman};
use crate::compile::Compiled;
use crate::matrix::bits::members;
use crate::matrix::{Rows, Tally};

/// The floors for one set of rows.
#[derive(Default)]
pub(super) struct Floors {
    /// The weight of all the rows.
    pub mass: f64,
    /// The least that a live split costs.
    cheapest: f64,
    peeling: Peeling,
    child: Rows,
    masses: Vec<f64>,
}

impl Floors {
    /// Gets ready for a set that has been counted, and bounds it as a whole.
    #[inline(always)]
    pub fn measure(&mut self, compiled: &Compiled, task: &Task, tally: &Tally) -> f64 {
        let prices = &compiled.matrix.prices;
        self.cheapest = match prices.are_equal() {
            true => prices.cheapest,
            false => members(&tally.live).map(|split| prices.cost[split]).fold(prices.dearest, f64::min),
        };
        let Some(weight) = compiled.even else {
            self.mass = task.rows.iter().map(|row| task.weights[row]).sum();
            return self.mass * self.cheapest;
        };
        self.mass = weight * f64::from(tally.rows);
        self.peeling.measure(&compiled.matrix, tally);
        self.of_even(weight, tally, tally.rows)
    }

    /// Bounds the plans that start with a split.
    #[inline(always)]
    pub fn of_split(&mut self, compiled: &Compiled, task: &Task, tally: &Tally, split: usize) -> f64 {
        let mut floor = compiled.matrix.prices.cost[split] * self.mass;
        if let (Some(weight), 2) = (compiled.even, tally.widest) {
            let larger = tally.largest[split];
            return floor
                + self.of_even(weight, tally, larger)
                + self.of_even(weight, tally, tally.rows - larger);
        }
        for plane in compiled.matrix.layout.planes_of(split) {
            floor += self.of_lead(compiled, task, tally, split, plane);
        }
        floor
    }

    #[inline(always)]
    pub fn of_lead(
        &mut self,
        compiled: &Compiled,
        task: &Task,
        tally: &Tally,
        split: usize,
        plane: usize,
    ) -> f64 {
        let (rows, pairs) = tally.lead(&compiled.matrix, split, plane);
        match compiled.even {
            _ if pairs == 0.0 => 0.0,
            Some(weight) => self.of_even(weight, tally, rows),
            None => self.cheapest * self.weighted_depth(compiled, task, tally.widest, split, plane),
        }
    }

    #[inline(always)]
    fn of_even(&self, weight: f64, tally: &Tally, rows: u32) -> f64 {
        weight * self.cheapest * self.peeling.depth(rows, tally.widest) as i64 as f64
    }

    fn weighted_depth(
        &mut self,
        compiled: &Compiled,
        task: &Task,
        arity: u32,
        split: usize,
        plane: usize,
    ) -> f64 {
        let matrix = &compiled.matrix;
        self.child.select(task.rows, matrix.lead(split, plane));
        self.masses.clear();
        let (mut label_end, mut loose) = (0, 0.0);
        for row in self.child.iter() {
            let weight = task.weights[row] * compiled.share(row, split, plane);
            if matrix.labels.is_loose(row) {
                loose += weight;
            } else if let Some(mass) = self.masses.last_mut().filter(|_| row < label_end) {
                *mass += weight;
            } else {
                self.masses.push(weight);
                label_end = matrix.labels.of(row);
            }
        }
        // Loose rows are in no code, but they are asked at least one question if any row is.
        match self.masses.len() {
            0 | 1 if matrix.rivals(&self.child).is_none() => 0.0,
            0 | 1 => loose + self.masses.iter().sum::<f64>(),
            _ => loose + huffman(&mut self.masses, arity),
        }
    }
}
