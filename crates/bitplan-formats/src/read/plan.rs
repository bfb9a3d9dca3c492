//! Saved plans: the JSON of format 1, which every later release must open.
//!
//! Nodes name their questions, answers and objects, so `nodes` alone is a plan. The other keys keep
//! what else a [`Key`] holds. Keys that this release does not know are passed over.

use std::borrow::Cow;
use std::cell::OnceCell;

use bitplan_ask::{Answer, Lead, Node, Objective, Plan, Question, Score, Table};
use bitplan_core::Outcome;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::names::{Index, Missing};
use super::table::Account;
use crate::write::plan::Key;
use crate::{Error, Input};

pub(crate) const FORMAT: u32 = 1;

/// The answers that are not a question's own.
pub(crate) const WORDS: [(&str, Answer); 4] = [
    ("<=", Answer::AtMost),
    (">", Answer::Above),
    ("applies", Answer::Applies),
    ("n/a", Answer::Inapplicable),
];

const REMEDY: &str = "give a plan as `bitplan ask -o PLAN.json` writes it";

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, bound(deserialize = "Nodes: Default + Deserialize<'de>"))]
pub(crate) struct Document<'a, Nodes = Vec<SavedNode>> {
    pub format: u32,
    #[serde(skip_deserializing)]
    pub status: String,
    pub objective: Option<SavedObjective>,
    pub value: Option<f64>,
    pub bound: Option<f64>,
    pub worst: Option<f64>,
    pub average: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audit: Option<Vec<String>>,
    #[serde(skip_deserializing)]
    pub indistinguishable: Vec<Vec<String>>,
    pub table: Account,
    pub nodes: Nodes,
    pub questions: Option<Vec<SavedQuestion>>,
    pub objects: Option<Cow<'a, [String]>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SavedObjective {
    Worst,
    Average,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct SavedNode {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leads: Vec<SavedLead>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objects: Option<Vec<String>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedLead {
    pub answers: Vec<String>,
    pub next: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedQuestion(#[serde(with = "QuestionFields")] pub Question);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Question")]
struct QuestionFields {
    name: String,
    cost: f64,
    answers: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    inapplicable_when: Option<String>,
}

/// A plan as a file has it, by bitplan or by any tool that writes the same `nodes`.
#[derive(Debug)]
pub struct SavedPlan {
    file: String,
    document: Document<'static>,
}

impl SavedPlan {
    /// Parses the JSON.
    pub fn read(input: &Input) -> Result<Self, Error> {
        let document: Document = serde_json::from_str(&input.text())
            .map_err(|error| input.error(format_args!("this is not a plan: {error}"), REMEDY))?;
        if document.format > FORMAT {
            return Err(input.error(
                format_args!("this plan is in format {}", document.format),
                "use a later release of bitplan",
            ));
        }
        if document.nodes.is_empty() {
            return Err(input.error("this is not a plan: it has no \"nodes\"", REMEDY));
        }
        let is_mixed =
            |node: &SavedNode| node.objects.is_some() == (node.question.is_some() && !node.leads.is_empty());
        if let Some(node) = document.nodes.iter().position(is_mixed) {
            return Err(input.error(
                format_args!("node {node} needs either \"objects\", or a \"question\" and its \"leads\""),
                REMEDY,
            ));
        }
        Ok(Self { file: input.name().to_owned(), document })
    }

    /// The plan in terms of a table, for the checker. It may not be well formed.
    pub fn for_table(&self, table: &Table) -> Result<Plan, Missing> {
        self.resolve(
            table.columns.iter().map(|column| column.question.clone()).collect(),
            table.objects.clone(),
        )
    }

    /// The plan on its own, if it is well formed.
    pub fn plan(&self) -> Result<Plan, Error> {
        let Document { nodes, questions, objects, .. } = &self.document;
        let questions =
            questions.as_ref().map(|saved| saved.iter().map(|question| question.0.clone()).collect());
        let objects = objects.as_deref().map(Vec::from).unwrap_or_else(|| {
            let mut seen = FxHashSet::default();
            nodes
                .iter()
                .flat_map(|node| node.objects.iter().flatten())
                .filter(|name| seen.insert(*name))
                .cloned()
                .collect()
        });
        let plan = self.resolve(questions.unwrap_or_else(|| questions_in(nodes)), objects);
        let plan = plan.map_err(|missing| missing.in_file(&self.file))?;
        plan.nodes_in_order().map_err(|fault| Error::new(&self.file, fault, REMEDY))?;
        Ok(plan)
    }

    pub(crate) fn into_key(self) -> Result<Key, Error> {
        let plan = self.plan()?;
        let Document { objective, value, bound, worst, average, audit, table, .. } = self.document;
        let (Some(objective), Some(value), Some(bound), Some(worst), Some(average)) =
            (objective, value, bound, worst, average)
        else {
            return Err(Error::new(
                &self.file,
                "this plan has no figures",
                "score it against its table, with --check",
            ));
        };
        let objective = match objective {
            SavedObjective::Worst => Objective::Worst,
            SavedObjective::Average => Objective::Average,
        };
        let (outcome, score) = (Outcome { value, bound }, Score { worst, average });
        Ok(Key { plan, objective, outcome, score, account: table, audit, inputs: Vec::new() })
    }

    /// Turns names into indices. An answer that its question does not have is dropped: nothing gives it.
    fn resolve(&self, questions: Vec<Question>, objects: Vec<String>) -> Result<Plan, Missing> {
        let question_index = Index::of_questions(&questions);
        let object_index = Index::new("object", objects.iter().map(String::as_str));
        let answer_indices = vec![OnceCell::new(); questions.len()];
        let node = |node: &SavedNode| {
            if let Some(names) = &node.objects {
                return names
                    .iter()
                    .map(|name| Ok(object_index.find(name)? as u32))
                    .collect::<Result<_, _>>()
                    .map(Node::End);
            }
            let question = question_index.find(node.question.as_deref().unwrap_or_default())?;
            let own = answer_indices[question].get_or_init(|| Index::of_answers(&questions[question]));
            let answer = |text: &String| {
                let common = WORDS.iter().find(|word| word.0 == text).map(|word| word.1);
                let is_meant =
                    |&choice: &usize| common.is_none() || questions[question].answers[choice] == *text;
                own.get(text).filter(is_meant).map(|choice| Answer::Choice(choice as u32)).or(common)
            };
            let lead = |lead: &SavedLead| Lead {
                answers: lead.answers.iter().filter_map(answer).collect(),
                next: lead.next,
            };
            Ok(Node::Ask {
                question: question as u32,
                threshold: node.threshold,
                leads: node.leads.iter().map(lead).collect(),
            })
        };
        let nodes = self.document.nodes.iter().map(node).collect::<Result<_, _>>()?;
        Ok(Plan { questions, objects, nodes })
    }
}

/// The questions that some nodes put, with the answers that they offer.
fn questions_in(nodes: &[SavedNode]) -> Vec<Question> {
    let measured: FxHashSet<_> =
        nodes.iter().filter(|node| node.threshold.is_some()).map(|node| &node.question).collect();
    let (mut questions, mut places, mut seen) = (Vec::new(), FxHashMap::default(), FxHashSet::default());
    for node in nodes {
        let Some(name) = &node.question else { continue };
        let at = *places.entry(name).or_insert_with(|| {
            questions.push(Question::new(name, Vec::new()));
            questions.len() - 1
        });
        let offered = node.leads.iter().flat_map(|lead| &lead.answers);
        let is_own = |answer: &&String| !measured.contains(&node.question) && *answer != "n/a";
        questions[at]
            .answers
            .extend(offered.filter(is_own).filter(|answer| seen.insert((at, *answer))).cloned());
    }
    questions
}
