//! A plan as numbered steps, which is what every writer for people starts from.
//!
//! Each node that asks is one step, however many leads share it, and every lead goes to a later step.
//! No writer thus unfolds a plan, and one that nests steps does so only to a fixed depth. A step is put
//! into words only when it is asked for, so a writer need not hold them all.

use bitplan_ask::{Lead, Node, Plan, Question};

use super::wording;

/// The steps of a plan, in order.
pub struct Steps<'a> {
    plan: &'a Plan,
    /// The node of each step, and the number of each node's step.
    nodes: Vec<usize>,
    numbers: Vec<u32>,
    /// The numbers at the end and at the start of each lead between steps, ascending.
    links: Vec<[u32; 2]>,
    /// The objects of a plan that asks nothing.
    pub at_once: Option<String>,
}

pub struct Step<'a> {
    /// Its place in the list, from 1.
    pub number: usize,
    pub question: &'a Question,
    pub threshold: Option<f64>,
    pub ways: Vec<Way<'a>>,
    /// Its part of the links.
    from: &'a [[u32; 2]],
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
        let is_step = |node: usize| matches!(plan.nodes[node], Node::Ask { .. });
        let mut nodes = plan.nodes_in_order().expect("the plan is well formed");
        nodes.retain(|&node| is_step(node));
        let mut numbers = vec![0; plan.nodes.len()];
        (1..).zip(&nodes).for_each(|(number, &node)| numbers[node] = number);
        let mut links = Vec::new();
        for &node in &nodes {
            let onward = leads(&plan.nodes[node]).iter().filter(|lead| is_step(lead.next));
            links.extend(onward.map(|lead| [numbers[lead.next], numbers[node]]));
        }
        links.sort_unstable();
        let at_once = match &plan.nodes[0] {
            Node::End(objects) => Some(wording::objects(plan, objects)),
            Node::Ask { .. } => None,
        };
        Self { plan, nodes, numbers, links, at_once }
    }

    pub fn iter(&self) -> impl Iterator<Item = Step<'_>> {
        (1..=self.nodes.len()).map(|number| self.get(number))
    }

    pub fn get(&self, number: usize) -> Step<'_> {
        let Self { plan, numbers, .. } = self;
        let Node::Ask { question, threshold, ref leads } = plan.nodes[self.nodes[number - 1]] else {
            unreachable!("only nodes that ask are numbered")
        };
        let question = &plan.questions[question as usize];
        let way = |lead: &'a Lead| {
            let to = match &plan.nodes[lead.next] {
                Node::Ask { .. } => To::Step(numbers[lead.next] as usize),
                Node::End(objects) => To::End(objects, wording::objects(plan, objects)),
            };
            Way { lead, answers: wording::lead(question, threshold, lead), to }
        };
        Step {
            number,
            question,
            threshold,
            ways: leads.iter().map(way).collect(),
            from: self.links_to(number),
        }
    }

    /// The label of each step.
    pub fn labels(&self) -> impl Iterator<Item = String> {
        (1..=self.nodes.len()).map(|number| label(number, self.links_to(number)))
    }

    fn links_to(&self, number: usize) -> &[[u32; 2]] {
        let from = &self.links[self.links.partition_point(|link| (link[0] as usize) < number)..];
        &from[..from.iter().take_while(|link| link[0] as usize == number).count()]
    }

    /// Cuts the plan into trees at most `deepest` steps deep, and gives the numbers of their roots, ascending:
    /// the first step, those that are shared, and those that would be too deep.
    pub fn roots(&self, deepest: usize) -> Vec<usize> {
        let mut depths = vec![0; self.nodes.len() + 1];
        for links in self.links.chunk_by(|a, b| a[0] == b[0]) {
            if let &[[to, from]] = links {
                depths[to as usize] = (depths[from as usize] + 1) % deepest;
            }
        }
        (1..depths.len()).filter(|&number| depths[number] == 0).collect()
    }
}

impl Step<'_> {
    pub fn label(&self) -> String {
        label(self.number, self.from)
    }

    /// One of its leads as a published key has it: `Hat: yes`.
    pub fn statement(&self, way: &Way) -> String {
        format!("{}: {}", wording::subject(self.question), way.answers)
    }
}

/// A step's number and, in parentheses, those of the steps that lead to it: `7(3)`.
fn label(number: usize, links: &[[u32; 2]]) -> String {
    let from: Vec<_> = links.chunk_by(|a, b| a == b).map(|same| same[0][1].to_string()).collect();
    if from.is_empty() { number.to_string() } else { format!("{number}({})", from.join(", ")) }
}

/// The leads of a node. An end has none.
pub fn leads(node: &Node) -> &[Lead] {
    if let Node::Ask { leads, .. } = node { leads } else { &[] }
}
