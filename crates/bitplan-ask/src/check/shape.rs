//! Whether a plan is well formed, whatever the rows say.

use super::Fault;
use crate::{Answer, Node, Plan, Question, Table};

impl Plan {
    /// The nodes that the start can reach, each after all that lead to it, and otherwise depth first.
    /// It is an error if the plan is not well formed.
    pub fn nodes_in_order(&self) -> Result<Vec<usize>, Fault> {
        in_order(self, &self.questions.iter().collect::<Vec<_>>(), self.objects.len())
    }
}

/// The same, for a plan whose indices are those of `table`.
pub(super) fn nodes_in_order(table: &Table, plan: &Plan) -> Result<Vec<usize>, Fault> {
    let questions: Vec<_> = table.columns.iter().map(|column| &column.question).collect();
    in_order(plan, &questions, table.objects.len())
}

fn in_order(plan: &Plan, questions: &[&Question], objects: usize) -> Result<Vec<usize>, Fault> {
    if plan.nodes.is_empty() {
        return Err(Fault::Malformed { node: 0, cause: "is missing" });
    }
    let mut leads_in = vec![0usize; plan.nodes.len()];
    let (mut pending, mut answers) = (vec![0], Vec::new());
    while let Some(node) = pending.pop() {
        if let Some(cause) = flaw(plan, &plan.nodes[node], questions, objects, &mut answers) {
            return Err(Fault::Malformed { node, cause });
        }
        for next in successors(&plan.nodes[node]) {
            leads_in[next] += 1;
            if leads_in[next] == 1 && next != 0 {
                pending.push(next);
            }
        }
    }

    let mut order = Vec::new();
    pending.extend((leads_in[0] == 0).then_some(0));
    while let Some(node) = pending.pop() {
        order.push(node);
        for next in successors(&plan.nodes[node]).rev() {
            leads_in[next] -= 1;
            pending.extend((leads_in[next] == 0).then_some(next));
        }
    }
    match leads_in.iter().position(|&left| left > 0) {
        Some(node) => Err(Fault::Malformed { node, cause: "is reached through a loop" }),
        None => Ok(order),
    }
}

fn successors(node: &Node) -> impl DoubleEndedIterator<Item = usize> {
    let leads = match node {
        Node::Ask { leads, .. } => leads.as_slice(),
        Node::End(_) => &[],
    };
    leads.iter().map(|lead| lead.next)
}

/// `answers` is working space.
fn flaw(
    plan: &Plan,
    node: &Node,
    questions: &[&Question],
    objects: usize,
    answers: &mut Vec<Answer>,
) -> Option<&'static str> {
    match node {
        Node::End(named) => {
            let unknown = named.iter().any(|&object| object as usize >= objects);
            unknown.then_some("names an object that the table lacks")
        }
        Node::Ask { question, threshold, leads } => {
            let Some(question) = questions.get(*question as usize) else {
                return Some("asks a question that the table lacks");
            };
            answers.clear();
            answers.extend(leads.iter().flat_map(|lead| &lead.answers));
            answers.sort_unstable();
            if threshold.is_some() && !question.is_measurement() {
                Some("has a threshold, but its question is not a measurement")
            } else if threshold.is_some_and(f64::is_nan) {
                Some("has a threshold that is not a number")
            } else if leads.iter().any(|lead| lead.next >= plan.nodes.len()) {
                Some("has a lead to nowhere")
            } else {
                answers.windows(2).any(|pair| pair[0] == pair[1]).then_some("offers an answer twice")
            }
        }
    }
}
