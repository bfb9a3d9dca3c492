//! Puts a step of the matrix back into the table's terms: answers, a threshold, objects.

use crate::compile::Compiled;
use crate::matrix::Rows;
use crate::rules::span;
use crate::{Answer, Node};

/// What a person is asked at one step.
pub(crate) struct Step {
    pub question: u32,
    pub threshold: Option<f64>,
    /// The answers that some candidate may give, ascending, each with the plane of its lead.
    pub answers: Vec<(Answer, usize)>,
}

pub(crate) fn step(compiled: &Compiled, rows: &Rows, split: usize) -> Step {
    let (rules, source) = (compiled.rules, compiled.source(split));
    let column = &rules.table.columns[source.split.column as usize];
    let mut cells = Vec::new();
    // A column seldom has more than 64 cells, so a word filters out nearly all repeats.
    let mut seen = 0u64;
    for row in rows.iter().flat_map(|row| compiled.table_rows(row)) {
        let cell = column.cell_of_row[row as usize];
        let bit = 1u64.checked_shl(cell).unwrap_or(0);
        if seen & bit == 0 {
            seen |= bit;
            cells.push(&column.cells[cell as usize]);
        }
    }
    let mut answers = Vec::new();
    cells.iter().for_each(|cell| rules.each_answer(source.split, cell, |answer| answers.push(answer)));
    answers.sort_unstable();
    answers.dedup();
    let first_plane = compiled.matrix.layout.planes_of(split).start;
    let plane =
        |answer| first_plane + source.leads.partition_point(|&lead| lead < rules.lead(source.split, answer));

    let threshold = source.split.threshold().map(|at| {
        let ends = || {
            cells.iter().copied().filter_map(span).flat_map(<[f64; 2]>::from).filter(|end| end.is_finite())
        };
        let low = ends().filter(|&end| end <= at).reduce(f64::max);
        let high = ends().filter(|&end| end > at).reduce(f64::min);
        low.zip(high).map_or(at, |(low, high)| round_number(low, high))
    });
    let answers = answers.into_iter().map(|answer| (answer, plane(answer))).collect();
    Step { question: source.split.column, threshold, answers }
}

pub(crate) fn end(compiled: &Compiled, rows: &Rows) -> Node {
    Node::End(compiled.rules.objects(rows.iter().flat_map(|row| compiled.table_rows(row))))
}

/// The number with the fewest digits in the middle half of a gap. It is at least `low` and below `high`.
fn round_number(low: f64, high: f64) -> f64 {
    let (middle, reach) = (low / 2.0 + high / 2.0, high / 4.0 - low / 4.0);
    let rounded = (0..f64::DIGITS as usize).filter_map(|digits| format!("{middle:.digits$e}").parse().ok());
    let near = |number: &f64| (number - middle).abs() <= reach && (low..high).contains(number);
    std::iter::once(0.0).chain(rounded).find(near).unwrap_or(low)
}

#[cfg(test)]
mod tests {
    use super::round_number;

    #[test]
    fn thresholds_are_round_and_inside_their_gap() {
        let gaps =
            [(3.0, 4.0), (1.62, 1.81), (80.0, 130.0), (-2.0, 3.0), (-1e308, 1.7e308), (1.0, 1f64.next_up())];
        assert_eq!(gaps.map(|(low, high)| round_number(low, high)), [3.5, 1.7, 100.0, 0.0, 0.0, 1.0]);
    }
}
