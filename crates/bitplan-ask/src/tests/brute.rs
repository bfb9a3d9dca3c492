//! The optimum by trying everything, written from the rules alone.

use std::collections::{BTreeSet, HashMap};

use crate::{Cell, Column, Inapplicable, Objective, Options, Table, Value};

/// Answers are numbers: choices count from 0, and a measurement's are at most (0) and above (1).
const NOT_APPLICABLE: u32 = 99;

type Answers = BTreeSet<u32>;

/// Candidates, each with the bits of its weight.
type Shares = Vec<(usize, u64)>;

struct Step {
    column: usize,
    cells: Vec<Answers>,
    blocked: Vec<bool>,
    leads: Vec<Answers>,
}

pub struct Brute<'a> {
    table: &'a Table,
    options: &'a Options,
    steps: Vec<Step>,
    memo: HashMap<(Shares, u32), f64>,
}

impl<'a> Brute<'a> {
    pub fn new(table: &'a Table, options: &'a Options) -> Self {
        let steps = table.columns.iter().enumerate().flat_map(|(at, column)| steps(at, column, options));
        Self { table, options, steps: steps.collect(), memo: HashMap::new() }
    }

    /// The best value for some of the rows. Infinite if they have no plan.
    pub fn optimum(&mut self, rows: impl Iterator<Item = usize>) -> f64 {
        let total: f64 = self.table.rows.iter().map(|row| row.weight).sum();
        let weighed = self.options.objective == Objective::Average && total > 0.0;
        let share = |row: usize| if weighed { self.table.rows[row].weight / total } else { 0.0 };
        let shares = rows.map(|row| (row, share(row).to_bits())).collect();
        self.best(&shares, self.options.max_questions.unwrap_or(u32::MAX), self.options.first)
    }

    fn separable(&self, a: usize, b: usize) -> bool {
        let apart =
            |step: &Step| !step.blocked[a] && !step.blocked[b] && step.cells[a].is_disjoint(&step.cells[b]);
        self.table.rows[a].object != self.table.rows[b].object && self.steps.iter().any(apart)
    }

    fn best(&mut self, shares: &Shares, room: u32, first: Option<usize>) -> f64 {
        if let Some(&value) = self.memo.get(&(shares.clone(), room)) {
            return value;
        }
        if !shares.iter().any(|a| shares.iter().any(|b| self.separable(a.0, b.0))) {
            return if first.is_some() { f64::INFINITY } else { 0.0 };
        }
        let mut best = f64::INFINITY;
        for at in 0..if room > 0 { self.steps.len() } else { 0 } {
            let step = &self.steps[at];
            let follow = |lead: &Answers| -> Shares {
                let share = |row: usize| {
                    step.cells[row].intersection(lead).count() as f64 / step.cells[row].len() as f64
                };
                let left = shares.iter().filter(|(row, _)| share(*row) > 0.0);
                left.map(|&(row, weight)| (row, (f64::from_bits(weight) * share(row)).to_bits())).collect()
            };
            let leads: Vec<Shares> = step.leads.iter().map(follow).collect();
            if first.is_some_and(|first| first != step.column)
                || shares.iter().any(|share| step.blocked[share.0])
                || leads.iter().any(|lead| lead.len() == shares.len())
            {
                continue;
            }
            let (cost, objective) = (self.table.columns[step.column].question.cost, self.options.objective);
            let below = leads.iter().map(|lead| self.best(lead, room - u32::from(room != u32::MAX), None));
            best = best.min(match objective {
                Objective::Worst => cost + below.fold(0.0, f64::max),
                Objective::Average => {
                    cost * shares.iter().map(|share| f64::from_bits(share.1)).sum::<f64>()
                        + below.sum::<f64>()
                }
            });
        }
        self.memo.insert((shares.clone(), room), best);
        best
    }
}

fn steps(at: usize, column: &Column, options: &Options) -> Vec<Step> {
    let cells: Vec<&Cell> = (0..column.cell_of_row.len()).map(|row| column.cell(row)).collect();
    let skip = options.inapplicable == Inapplicable::Skip;
    let unknown_too = !skip && cells.iter().any(|cell| cell.inapplicable);
    let mut thresholds = vec![None];
    for cell in &cells {
        if let Some(Value::Range(low, high)) = cell.value {
            thresholds.extend([Some(low), Some(high)]);
        }
    }
    if column.question.is_measurement() && !options.binary {
        thresholds.remove(0);
    }

    let mut steps = Vec::new();
    for threshold in thresholds {
        let answers = |cell: &&Cell| -> Answers {
            let mut answers: Answers = match (&cell.value, threshold) {
                (None, _) => Answers::new(),
                (Some(Value::Answers(some)), _) => some.iter().copied().collect(),
                (Some(_), None) => (0..column.question.answers.len().max(1) as u32).collect(),
                (Some(Value::Unknown), Some(_)) => [0, 1].into(),
                (Some(Value::Range(low, high)), Some(at)) => {
                    [u32::from(*low > at), u32::from(*high > at)].into()
                }
            };
            answers.extend(
                (cell.inapplicable || (unknown_too && cell.value == Some(Value::Unknown)))
                    .then_some(NOT_APPLICABLE),
            );
            answers
        };
        let sets: Vec<Answers> = cells.iter().map(answers).collect();
        let all: Answers = sets.iter().flatten().copied().collect();
        let blocks = |cell: &&Cell| {
            (skip && cell.inapplicable) || (options.binary && threshold.is_some() && cell.value.is_none())
        };
        let against_rest = |group: Answers| vec![&all - &group, group];
        let groupings: Vec<Vec<Answers>> = if !options.binary {
            vec![all.iter().map(|&answer| [answer].into()).collect()]
        } else if threshold.is_some() {
            [[0].into(), [1].into()].map(against_rest).into()
        } else if all.len() > 8 {
            sets.iter().cloned().map(against_rest).collect()
        } else {
            let group = |bits: u32| {
                (0..).zip(&all).filter(|(at, _)| bits >> at & 1 == 1).map(|(_, &answer)| answer).collect()
            };
            (0..1 << all.len() >> 1).map(group).map(against_rest).collect()
        };
        let step = |leads| Step {
            column: at,
            cells: sets.clone(),
            blocked: cells.iter().map(blocks).collect(),
            leads,
        };
        steps.extend(groupings.into_iter().map(step));
    }
    steps
}
