//! A key as JSON, in the shape that [`crate::read::plan`] defines.

use std::io::{self, Write};

use bitplan_ask::{Answer, Lead, Node, Objective, Plan};
use serde::{Serialize, Serializer};

use super::Key;
use crate::read::plan::{Document, FORMAT, SavedLead, SavedNode, SavedObjective, SavedQuestion, WORDS};
use crate::write::file::Buffer;

/// A plan's nodes, each put into names as it is written.
struct Nodes<'a>(&'a Plan);

impl Serialize for Nodes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.nodes.iter().map(|at| node(self.0, at)))
    }
}

pub fn saved(key: &Key, out: &mut Buffer) -> io::Result<()> {
    let names = |group: Vec<&str>| group.into_iter().map(String::from).collect();
    let document = Document {
        format: FORMAT,
        status: key.outcome.status().to_string(),
        objective: Some(match key.objective {
            Objective::Worst => SavedObjective::Worst,
            Objective::Average => SavedObjective::Average,
        }),
        value: Some(key.outcome.value),
        bound: Some(key.outcome.bound),
        worst: Some(key.score.worst),
        average: Some(key.score.average),
        audit: key.audit.clone(),
        indistinguishable: key.indistinguishable().into_iter().map(names).collect(),
        table: key.account.clone(),
        nodes: Nodes(&key.plan),
        questions: Some(key.plan.questions.iter().map(|question| SavedQuestion(question.clone())).collect()),
        objects: Some(key.plan.objects.as_slice().into()),
    };
    serde_json::to_writer_pretty(&mut *out, &document)?;
    writeln!(out)
}

fn node(plan: &Plan, node: &Node) -> SavedNode {
    match node {
        Node::End(objects) => {
            let names = objects.iter().map(|&object| plan.objects[object as usize].clone());
            SavedNode { objects: Some(names.collect()), ..SavedNode::default() }
        }
        Node::Ask { question, threshold, leads } => {
            let question = &plan.questions[*question as usize];
            let word = |&answer: &Answer| match answer {
                Answer::Choice(choice) => question.answers[choice as usize].clone(),
                _ => WORDS.iter().filter(|word| word.1 == answer).map(|word| word.0).collect(),
            };
            let lead =
                |lead: &Lead| SavedLead { answers: lead.answers.iter().map(word).collect(), next: lead.next };
            let (question, leads) = (Some(question.name.clone()), leads.iter().map(lead).collect());
            SavedNode { question, threshold: *threshold, leads, objects: None }
        }
    }
}
