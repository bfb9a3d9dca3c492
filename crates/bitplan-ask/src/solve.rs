//! A plain memoised search over lists of rows.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use bitplan_core::{Budget, Outcome};

use crate::rules::{Cut, Rules, Split};
use crate::{Answer, Error, Fault, Lead, Node, Objective, Options, Plan, Solution, Table, check};

type Shares = Vec<(u32, u64)>;

/// Finds the best plan that the budget allows, with a proven bound. The plan has passed [`check`].
pub fn solve(table: &Table, options: &Options, budget: &Budget) -> Result<Solution, Error> {
    let rules = Rules::new(table, options);
    let weight =
        |row: &crate::Row| if options.objective == Objective::Worst { 0 } else { row.weight.to_bits() };
    let all: Shares = (0..).zip(table.rows.iter().map(weight)).collect();
    let brief = budget.clone().with_time(std::time::Duration::from_secs(1));
    let mut search = Search { rules, memo: HashMap::new(), budget: brief, exact: true };
    let room = options.max_questions.unwrap_or(u32::MAX);
    if search.best(&all, room, options.first).0.is_infinite() {
        let objects = table.objects.clone();
        return Err(match (search.exact, options.max_questions, options.first) {
            (false, ..) => Error::Stopped,
            (_, Some(max_questions), _) => Error::TooFewQuestions { max_questions, objects },
            (_, _, Some(first)) => Error::UnusableFirst {
                question: table.columns[first].question.name.clone(),
                objects: Vec::new(),
            },
            _ => Error::NothingApplies { objects },
        });
    }
    let mut nodes = Vec::new();
    search.write(&all, room, &mut nodes);
    let questions = table.columns.iter().map(|column| column.question.clone()).collect();
    let plan = Plan { questions, objects: table.objects.clone(), nodes };
    let mut audit = check(table, options, &plan)?;
    if let Some(note) = audit.notes.pop() {
        return Err(Fault::OutsideTheRules(note).into());
    }
    let value = if options.objective == Objective::Worst { audit.score.worst } else { audit.score.average };
    let outcome = Outcome { value, bound: if search.exact { value } else { 0.0 } };
    Ok(Solution { plan, objective: options.objective, outcome, score: audit.score })
}

struct Search<'a> {
    rules: Rules<'a>,
    memo: HashMap<(Shares, u32), (f64, Option<Split>)>,
    budget: Budget,
    exact: bool,
}

fn less(room: u32) -> u32 {
    if room == u32::MAX { room } else { room - 1 }
}

impl Search<'_> {
    fn leads(&self, split: Split, shares: &Shares) -> Vec<(BTreeSet<Answer>, Shares)> {
        let mut leads: BTreeMap<usize, (BTreeSet<Answer>, BTreeMap<u32, f64>)> = BTreeMap::new();
        for &(row, weight) in shares {
            let mut answers = Vec::new();
            self.rules.each_answer(split, self.rules.cell(split.column, row), |answer| answers.push(answer));
            for &answer in &answers {
                let lead = leads.entry(self.rules.lead(split, answer)).or_default();
                lead.0.insert(answer);
                *lead.1.entry(row).or_default() += f64::from_bits(weight) / answers.len() as f64;
            }
        }
        let bits = |rows: BTreeMap<u32, f64>| rows.into_iter().map(|(row, w)| (row, w.to_bits())).collect();
        leads.into_values().map(|(answers, rows)| (answers, bits(rows))).collect()
    }

    fn best(&mut self, shares: &Shares, room: u32, first: Option<usize>) -> (f64, Option<Split>) {
        if let Some(&known) = self.memo.get(&(shares.clone(), room)) {
            return known;
        }
        let (rules, table) = (&self.rules, self.rules.table);
        let rows: Vec<u32> = shares.iter().map(|share| share.0).collect();
        let object = |row: u32| table.rows[row as usize].object;
        let open =
            rows.iter().any(|&a| rows.iter().any(|&b| object(a) != object(b) && rules.separable(a, b)));
        let mut best = (if open { f64::INFINITY } else { 0.0 }, None);
        let columns =
            (0..table.columns.len()).filter(|&at| open && room > 0 && first.is_none_or(|f| f == at));
        let mut splits: Vec<_> = columns
            .flat_map(|column| rules.splits(column as u32, &rows))
            .filter(|&split| rows.iter().all(|&row| !rules.blocks(split, rules.cell(split.column, row))))
            .map(|split| (split, self.leads(split, shares)))
            .filter(|(_, leads)| leads.iter().all(|lead| lead.1.len() < rows.len()))
            .collect();
        splits.sort_by_key(|(_, leads)| leads.iter().map(|lead| lead.1.len()).max());
        for (split, leads) in splits {
            let below: Vec<f64> = leads.iter().map(|lead| self.best(&lead.1, less(room), None).0).collect();
            let cost = self.rules.cost(split);
            let value = match self.rules.options.objective {
                Objective::Worst => cost + below.into_iter().fold(0.0, f64::max),
                Objective::Average => {
                    cost * shares.iter().map(|share| f64::from_bits(share.1)).sum::<f64>()
                        + below.iter().sum::<f64>()
                }
            };
            if value < best.0 {
                best = (value, Some(split));
            }
            if self.budget.exhausted() {
                self.exact = false;
                break;
            }
        }
        self.memo.insert((shares.clone(), room), best);
        best
    }

    fn write(&mut self, shares: &Shares, room: u32, nodes: &mut Vec<Node>) -> usize {
        let at = nodes.len();
        let objects: BTreeSet<u32> =
            shares.iter().map(|share| self.rules.table.rows[share.0 as usize].object).collect();
        nodes.push(Node::End(objects.into_iter().collect()));
        if let Some(split) = self.best(shares, room, None).1 {
            let mut merged: Vec<(BTreeSet<Answer>, Shares)> = Vec::new();
            for lead in self.leads(split, shares) {
                match merged.iter_mut().find(|other| other.1 == lead.1) {
                    Some(other) => other.0.extend(lead.0),
                    None => merged.push(lead),
                }
            }
            let mut lead = |(answers, rows): (BTreeSet<Answer>, Shares)| Lead {
                answers: answers.into_iter().collect(),
                next: self.write(&rows, less(room), nodes),
            };
            let leads = merged.into_iter().map(&mut lead).collect();
            let threshold = if let Cut::Threshold { low, .. } = split.cut { Some(low) } else { None };
            nodes[at] = Node::Ask { question: split.column, threshold, leads };
        }
        at
    }
}
