//! The checker: sends every row of a table through a plan. It shares no code with the search.
//!
//! Nodes are visited in order, each after all that lead to it, so nothing recurses. Paths that bring
//! the same candidates to a node go on as one, so a plan with shared nodes is never unfolded.

mod cells;
mod findings;
mod flow;
mod shape;

use std::cell::OnceCell;
use std::collections::BTreeSet;

use bitplan_core::Budget;
use cells::Reading;
pub use findings::{Audit, Breach, Fault, Note};
use flow::{Flow, Router};

use crate::{Answer, Inapplicable, Lead, Node, Options, Plan, Score, Table};

/// The checker looks at its budget after this many rows have passed through nodes.
const ROWS_PER_POLL: usize = 1 << 16;

/// Audits and scores `plan`, whose indices of questions, answers and objects are those of `table`.
///
/// ```
/// use bitplan_ask::{Options, YesNo, check, solve};
///
/// let table = YesNo::new(2, vec![0b00, 0b01, 0b11])?.to_table();
/// let plan = solve(&table, &Options::default(), &Default::default())?.plan;
///
/// let one_question = Options { max_questions: Some(1), ..Options::default() };
/// let audit = check(&table, &one_question, &plan)?;
/// assert_eq!((audit.score.worst, audit.notes.len()), (2.0, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check(table: &Table, options: &Options, plan: &Plan) -> Result<Audit, Fault> {
    Ok(check_within(table, options, plan, &Budget::default())?.expect("this budget never ends"))
}

/// The same, unless the budget ends first.
pub(crate) fn check_within(
    table: &Table,
    options: &Options,
    plan: &Plan,
    budget: &Budget,
) -> Result<Option<Audit>, Fault> {
    let order = shape::nodes_in_order(table, plan)?;
    let (mut checker, mut router) = (Checker::new(table, options), Router::default());
    let mut arrivals: Vec<Vec<Arrival>> = plan.nodes.iter().map(|_| Vec::new()).collect();
    let total: f64 = table.rows.iter().map(|row| row.weight).sum();
    let shares = table.rows.iter().map(|row| if total > 0.0 { row.weight / total } else { 0.0 }).collect();
    arrivals[0].push(Arrival { rows: (0..table.rows.len() as u32).collect(), shares, cost: 0.0, asked: 0 });

    let (mut score, mut unpolled) = (Score { worst: 0.0, average: 0.0 }, 0);
    for node in order {
        for Arrival { rows, shares, cost, asked } in Arrival::joined(std::mem::take(&mut arrivals[node])) {
            unpolled += rows.len();
            if unpolled >= ROWS_PER_POLL && budget.exhausted() {
                return Ok(None);
            }
            unpolled %= ROWS_PER_POLL;
            match &plan.nodes[node] {
                Node::End(objects) => {
                    checker.end(node, objects, &rows)?;
                    score.worst = score.worst.max(cost);
                }
                Node::Ask { question, threshold, leads } => {
                    let step = Step { node, question: *question as usize, threshold: *threshold, leads };
                    let price = table.columns[step.question].question.cost;
                    score.average += price * shares.iter().sum::<f64>();
                    let (cost, asked) = (cost + price, asked + 1);
                    let flows = router.follow(&checker.readings[step.question], &step, &rows, &shares);
                    let flows = flows.map_err(|(answer, row)| checker.no_lead(&step, answer, row))?;
                    checker.note_breaches(&step, &rows, &flows, asked);
                    for (lead, flow) in leads.iter().zip(flows).filter(|(_, flow)| !flow.rows.is_empty()) {
                        arrivals[lead.next].push(Arrival {
                            rows: flow.rows,
                            shares: flow.shares,
                            cost,
                            asked,
                        });
                    }
                }
            }
        }
    }
    Ok(Some(Audit { score, notes: checker.notes }))
}

/// Paths that bring one set of candidates to one node.
struct Arrival {
    rows: Vec<u32>,
    /// Each candidate's share of the table's weight.
    shares: Vec<f64>,
    /// The cost of the dearest path.
    cost: f64,
    /// The questions on the longest path.
    asked: u32,
}

impl Arrival {
    /// One arrival for each set of candidates.
    fn joined(mut arrivals: Vec<Self>) -> Vec<Self> {
        arrivals.sort_by(|a, b| a.rows.cmp(&b.rows));
        arrivals.dedup_by(|other, kept| {
            let is_same = other.rows == kept.rows;
            if is_same {
                kept.shares.iter_mut().zip(&other.shares).for_each(|(share, more)| *share += more);
                (kept.cost, kept.asked) = (kept.cost.max(other.cost), kept.asked.max(other.asked));
            }
            is_same
        });
        arrivals
    }
}

/// A node that asks.
struct Step<'a> {
    node: usize,
    question: usize,
    threshold: Option<f64>,
    leads: &'a [Lead],
}

struct Checker<'a> {
    table: &'a Table,
    options: &'a Options,
    readings: Vec<Reading<'a>>,
    answer_sets: Vec<OnceCell<BTreeSet<Vec<Answer>>>>,
    notes: Vec<Note>,
}

impl<'a> Checker<'a> {
    fn new(table: &'a Table, options: &'a Options) -> Self {
        let readings =
            table.columns.iter().map(|column| Reading::new(column, options.inapplicable)).collect();
        let answer_sets = vec![OnceCell::new(); table.columns.len()];
        Self { table, options, readings, answer_sets, notes: Vec::new() }
    }

    fn end(&self, node: usize, named: &[u32], rows: &[u32]) -> Result<(), Fault> {
        let object = |&row: &u32| self.table.rows[row as usize].object;
        if matches!(named, &[only] if !rows.is_empty() && rows.iter().all(|row| object(row) == only)) {
            return Ok(());
        }
        let names = |objects: &BTreeSet<u32>| {
            objects.iter().map(|&object| self.table.objects[object as usize].clone()).collect()
        };
        let reached = rows.iter().map(object).collect();
        if let Some(reading) = self.separator(rows, 0) {
            let question = reading.column.question.name.clone();
            return Err(Fault::EndsEarly { node, objects: names(&reached), question });
        }
        let named = named.iter().copied().collect();
        if named != reached {
            return Err(Fault::WrongObjects { node, named: names(&named), reached: names(&reached) });
        }
        Ok(())
    }

    /// A column that separates two of the `rows`, trying the one at `likely` first.
    fn separator(&self, rows: &[u32], likely: usize) -> Option<&Reading<'a>> {
        let object = |row: u32| self.table.rows[row as usize].object;
        if rows.iter().all(|&row| object(row) == object(rows[0])) {
            return None;
        }
        let (before, from) = self.readings.split_at(likely);
        from.iter().chain(before).find(|reading| reading.separates(rows, &self.table.rows))
    }

    fn no_lead(&self, step: &Step, answer: Answer, row: u32) -> Fault {
        let question = &self.table.columns[step.question].question;
        let answer = match answer {
            Answer::Choice(choice) => &question.answers[choice as usize],
            Answer::AtMost => "at most the threshold",
            Answer::Above => "above the threshold",
            Answer::Applies => "applies",
            Answer::Inapplicable => "does not apply",
        };
        let object = self.table.objects[self.table.rows[row as usize].object as usize].clone();
        Fault::NoLead { node: step.node, question: question.name.clone(), answer: answer.to_owned(), object }
    }

    fn note_breaches(&mut self, step: &Step, rows: &[u32], flows: &[Flow], asked: u32) {
        let (options, column) = (self.options, &self.table.columns[step.question]);
        let cells = || rows.iter().map(|&row| column.cell(row as usize));
        let does_not_apply = match options.inapplicable {
            Inapplicable::Skip => cells().any(|cell| cell.inapplicable),
            Inapplicable::Answer => {
                options.binary && step.threshold.is_some() && cells().any(|cell| cell.value.is_none())
            }
        };
        let grouped =
            if options.binary { !self.is_two_way(step) } else { flows.iter().any(|flow| flow.uneven) };
        let breaches = [
            (Breach::NothingLeftToAsk, self.separator(rows, step.question).is_none()),
            (Breach::RulesNothingOut, flows.iter().any(|flow| flow.rows.len() == rows.len())),
            (Breach::DoesNotApply, does_not_apply),
            (Breach::Grouping, grouped),
            (Breach::PastTheCap, options.max_questions.is_some_and(|cap| asked > cap)),
            (
                Breach::WrongOpening,
                step.node == 0 && options.first.is_some_and(|first| first != step.question),
            ),
        ];
        for (breach, found) in breaches {
            if found && self.notes.iter().all(|note| note.breach != breach) {
                self.notes.push(Note { breach, node: step.node, question: column.question.name.clone() });
            }
        }
    }

    /// Whether a step has two leads and, if its question has many answers, sets one cell's against the rest.
    fn is_two_way(&self, step: &Step) -> bool {
        let [one, other] = step.leads else { return false };
        let reading = &self.readings[step.question];
        if reading.column.question.answers.len() < Options::MOST_ANSWERS_TO_GROUP {
            return true;
        }
        let sets = self.answer_sets[step.question].get_or_init(|| reading.answer_sets());
        // A lead may leave out the answers that no candidate gives.
        let is_one_cell = |lead: &Lead, rest: &Lead| {
            sets.iter().any(|set| {
                lead.answers.iter().all(|answer| set.contains(answer))
                    && !rest.answers.iter().any(|answer| set.contains(answer))
            })
        };
        is_one_cell(one, other)
            || is_one_cell(other, one)
            || sets.iter().flatten().collect::<BTreeSet<_>>().len() <= Options::MOST_ANSWERS_TO_GROUP
    }
}
