//! Puts a step of the matrix back into the table's terms: answers, a threshold, objects.

use crate::compile::Compiled;
use crate::matrix::Rows;
use crate::rules::{Cut, span};
use crate::{Answer, Node};

/// What a person is asked at one step.
pub(crate) struct Step {
    pub question: u32,
    pub threshold: Option<f64>,
    /// The answers that some candidate may give, ascending, each with the plane of its lead.
    pub answers: Vec<(Answer, usize)>,
}

pub(crate) fn step(compiled: &Compiled, rows: &Rows, split: usize) -> Step {
    let (rules, matrix, source) = (compiled.rules, &compiled.matrix, compiled.source(split));
    let (question, first_plane) = (source.split.column, matrix.layout.planes_of(split).start);
    let planed = |answer| Some((answer, first_plane + source.plane(rules.lead(source.split, answer))?));
    if source.split.cut == Cut::Each {
        // Each answer has a lead of its own, so the matrix knows which are given.
        let is_given = |&(_, plane): &(Answer, usize)| rows.ends_within(matrix.lead(split, plane)).is_some();
        let answers = rules.answers(question).iter().copied().filter_map(planed).filter(is_given).collect();
        return Step { question, threshold: None, answers };
    }

    let mut cells = Vec::new();
    rows.iter().for_each(|row| cells.extend(compiled.table_rows(row).map(|row| rules.cell(question, row))));
    let threshold = source.split.threshold().map(|at| {
        let ends = cells.iter().copied().filter_map(span).flat_map(<[f64; 2]>::from);
        let (low, high) = ends.fold((f64::NEG_INFINITY, f64::INFINITY), |(low, high), end| {
            if end <= at { (low.max(end), high) } else { (low, high.min(end)) }
        });
        if low.is_finite() && high.is_finite() { round_number(low, high) } else { at }
    });
    let mut answers = Vec::new();
    for cell in cells {
        rules.each_answer(source.split, cell, |answer| {
            if let Err(place) = answers.binary_search(&answer) {
                answers.insert(place, answer);
            }
        });
    }
    Step { question, threshold, answers: answers.into_iter().filter_map(planed).collect() }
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
