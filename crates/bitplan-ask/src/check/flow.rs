//! Sends candidates down the leads of one node. A cell is read once, however many of them have it.

use std::ops::Range;

use super::Step;
use super::cells::Reading;
use crate::Answer;

/// The candidates that go down one lead.
pub(super) struct Flow {
    pub rows: Vec<u32>,
    pub shares: Vec<f64>,
    /// Whether some candidate gives only part of the lead's answers.
    pub uneven: bool,
}

/// Working space that lasts from node to node.
#[derive(Default)]
pub(super) struct Router {
    /// How many sets of candidates have been sent on.
    turn: u64,
    /// For each cell, the last turn in which it was read, and its part of `ways`.
    cells: Vec<(u64, Range<usize>)>,
    /// Leads, each with the part of a cell's answers that take it.
    ways: Vec<(usize, f64)>,
    /// The node's answers, ascending, each with its lead.
    offered: Vec<(Answer, usize)>,
    answers: Vec<Answer>,
    taken: Vec<usize>,
}

impl Router {
    /// A flow for each lead, or else an answer that none takes and the row that may give it.
    pub fn follow(
        &mut self,
        reading: &Reading,
        step: &Step,
        rows: &[u32],
        shares: &[f64],
    ) -> Result<Vec<Flow>, (Answer, u32)> {
        self.turn += 1;
        self.cells.resize(self.cells.len().max(reading.column.cells.len()), (0, 0..0));
        self.ways.clear();
        self.offered.clear();
        for (at, lead) in step.leads.iter().enumerate() {
            self.offered.extend(lead.answers.iter().map(|&answer| (answer, at)));
        }
        self.offered.sort_unstable();

        let room = (2 * rows.len()).div_ceil(step.leads.len().max(1));
        let empty =
            |_| Flow { rows: Vec::with_capacity(room), shares: Vec::with_capacity(room), uneven: false };
        let mut flows: Vec<Flow> = step.leads.iter().map(empty).collect();
        // In a loop of their own, the reads from all over a large table overlap.
        let cells: Vec<_> =
            rows.iter().map(|&row| reading.column.cell_of_row[row as usize] as usize).collect();
        for ((&row, &share), cell) in rows.iter().zip(shares).zip(cells) {
            if self.cells[cell].0 != self.turn {
                self.read(reading, step, cell, &mut flows).map_err(|answer| (answer, row))?;
            }
            for &(lead, part) in &self.ways[self.cells[cell].1.clone()] {
                flows[lead].rows.push(row);
                flows[lead].shares.push(share * part);
            }
        }
        Ok(flows)
    }

    fn read(
        &mut self,
        reading: &Reading,
        step: &Step,
        cell: usize,
        flows: &mut [Flow],
    ) -> Result<(), Answer> {
        reading.answers(&reading.column.cells[cell], step.threshold, &mut self.answers);
        self.taken.clear();
        for &answer in &self.answers {
            let place = self.offered.binary_search_by_key(&answer, |offer| offer.0).or(Err(answer))?;
            self.taken.push(self.offered[place].1);
        }
        self.taken.sort_unstable();
        let start = self.ways.len();
        for same in self.taken.chunk_by(|a, b| a == b) {
            self.ways.push((same[0], same.len() as f64 / self.answers.len() as f64));
            flows[same[0]].uneven |= same.len() < step.leads[same[0]].answers.len();
        }
        self.cells[cell] = (self.turn, start..self.ways.len());
        Ok(())
    }
}
