//! A plan as numbered steps, which is what every writer for people starts from.
//!
//! Each node that asks is one step, however many leads share it, and every lead goes to a later step.
//! No writer thus unfolds a plan, and one that nests steps does so only to a fixed depth.

use bitplan_ask::{Lead, Node, Plan, Question};

use super::wording;

/// The steps of a plan, in order.
pub struct Steps<'a> {
    pub list: Vec<Step<'a>>,
    /// The objects of a plan that asks nothing.
    pub at_once: Option<String>,
}

pub struct Step<'a> {
    /// Its place in the list, from 1.
    pub number: usize,
    pub question: &'a Question,
    pub threshold: Option<f64>,
    pub ways: Vec<Way<'a>>,
    /// The numbers of the steps that lead here, once for each lead.
    pub from: Vec<usize>,
}

/// A lead, in words.
pub struct Way<'a> {
    pub lead: &'a Lead,
    pub answers: String,
    pub to: To<'a>,
}

pub enum To<'a> {
    /// The step with this number.
    Step(usize),
    /// These objects, and their names.
    End(&'a [u32], String),
}

impl<'a> Steps<'a> {
    /// # Panics
    /// If the plan is not well formed.
    pub fn new(plan: &'a Plan) -> Self {
        let mut order = plan.nodes_in_order().expect("the plan is well formed");
        order.retain(|&node| matches!(plan.nodes[node], Node::Ask { .. }));
        let mut numbers = vec![0; plan.nodes.len()];
        (1..).zip(&order).for_each(|(number, &node)| numbers[node] = number);
        let (mut list, mut from) = (Vec::new(), vec![Vec::new(); plan.nodes.len()]);
        for node in order {
            let Node::Ask { question, threshold, ref leads } = plan.nodes[node] else { continue };
            let (number, question) = (numbers[node], &plan.questions[question as usize]);
            let way = |lead: &'a Lead| {
                from[lead.next].push(number);
                let to = match &plan.nodes[lead.next] {
                    Node::Ask { .. } => To::Step(numbers[lead.next]),
                    Node::End(objects) => To::End(objects, wording::objects(plan, objects)),
                };
                Way { lead, answers: wording::lead(question, threshold, lead), to }
            };
            let ways = leads.iter().map(way).collect();
            list.push(Step { number, question, threshold, ways, from: std::mem::take(&mut from[node]) });
        }
        let at_once = if let Node::End(objects) = &plan.nodes[0] {
            Some(wording::objects(plan, objects))
        } else {
            None
        };
        Self { list, at_once }
    }

    pub fn get(&self, number: usize) -> &Step<'a> {
        &self.list[number - 1]
    }

    /// Cuts the plan into trees at most `deepest` steps deep. For each number, whether its step is the
    /// root of one: the first step, one that is shared, or one that would be too deep.
    pub fn roots(&self, deepest: usize) -> Vec<bool> {
        let mut depths = vec![0; self.list.len() + 1];
        for step in &self.list {
            if let [from] = step.from[..] {
                depths[step.number] = (depths[from] + 1) % deepest;
            }
        }
        depths.into_iter().map(|depth| depth == 0).collect()
    }
}

impl Step<'_> {
    /// The step's number and, in parentheses, those of the steps that lead to it: `7(3)`.
    pub fn label(&self) -> String {
        let from: Vec<_> = self.from.chunk_by(|a, b| a == b).map(|same| same[0].to_string()).collect();
        if from.is_empty() {
            self.number.to_string()
        } else {
            format!("{}({})", self.number, from.join(", "))
        }
    }

    /// One of its leads as a published key has it: `Hat: yes`.
    pub fn statement(&self, way: &Way) -> String {
        format!("{}: {}", wording::subject(self.question), way.answers)
    }
}

/// The leads of a node. An end has none.
pub fn leads(node: &Node) -> &[Lead] {
    if let Node::Ask { leads, .. } = node { leads } else { &[] }
}
