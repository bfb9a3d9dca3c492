//! One HTML page that asks the questions. Its script does what [`bitplan_ask::Walk`] does.

use std::io;

use askama::Template;
use bitplan_ask::Stretch;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::steps::{Step, Steps, To, Way};
use super::{Key, wording};
use crate::write::file::Buffer;

#[derive(Template)]
#[template(path = "key.html")]
struct Page<'a> {
    title: String,
    caption: String,
    at_once: Option<&'a str>,
    steps: &'a [Step<'a>],
    data: Data<'a>,
}

/// What the script reads.
#[derive(Serialize)]
struct Data<'a> {
    objects: &'a [String],
    steps: Vec<StepData<'a>>,
}

#[derive(Serialize)]
struct StepData<'a> {
    /// The same for all steps that put one question.
    question: usize,
    text: String,
    cost: f64,
    threshold: Option<f64>,
    leads: Vec<LeadData<'a>>,
}

#[derive(Serialize)]
struct LeadData<'a> {
    text: &'a str,
    stretches: Vec<Stretch>,
    /// An index into the steps, unless the lead ends on `objects`.
    next: Option<usize>,
    objects: &'a [u32],
}

pub fn html(key: &Key, out: &mut Buffer) -> io::Result<()> {
    let numbered = Steps::new(&key.plan);
    let steps: Vec<_> = numbered.iter().collect();
    let mut first_steps = FxHashMap::default();
    let step_data = steps.iter().map(|step| StepData {
        question: *first_steps.entry(&step.question.name).or_insert(step.number),
        text: wording::question(step.question),
        cost: step.question.cost,
        threshold: step.threshold,
        leads: step.ways.iter().map(|way| lead_data(step, way)).collect(),
    });
    let data = Data { objects: &key.plan.objects, steps: step_data.collect() };
    let at_once = numbered.at_once.as_deref();
    Page { title: key.title(), caption: key.caption(), at_once, steps: &steps, data }.write_into(out)
}

fn lead_data<'a>(step: &Step, way: &'a Way) -> LeadData<'a> {
    let stretches = way.lead.answers.iter().map(|answer| answer.stretch(step.threshold)).collect();
    let (next, objects) = match way.to {
        To::Step(number) => (Some(number - 1), &[][..]),
        To::End(objects, _) => (None, objects),
    };
    LeadData { text: &way.answers, stretches, next, objects }
}
