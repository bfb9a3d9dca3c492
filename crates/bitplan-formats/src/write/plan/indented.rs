//! The plan as an indented tree, for the terminal.

use bitplan_ask::Plan;

use super::steps::{Step, Steps, To};
use super::wording;

/// A deeper step starts a tree of its own, so that lines stay short.
const DEEPEST: usize = 24;

/// A line for each lead. A step that is shared, or very deep, stands below under its number.
///
/// # Panics
/// If the plan is not well formed.
pub fn indented(plan: &Plan) -> String {
    let steps = Steps::new(plan);
    let roots = steps.roots(DEEPEST);
    let mut text =
        steps.at_once.as_ref().map_or(String::new(), |objects| format!("Nothing to ask: {objects}\n"));
    for step in steps.list.iter().filter(|step| roots[step.number]) {
        if step.number > 1 {
            text += &format!("\nStep {}: ", step.number);
        }
        branch(&mut text, &steps, &roots, step, "");
    }
    text
}

fn branch(text: &mut String, steps: &Steps, roots: &[bool], step: &Step, indent: &str) {
    text.extend([&wording::question(step.question), "\n"]);
    for (at, way) in step.ways.iter().enumerate() {
        let (fork, below) = if at + 1 < step.ways.len() { ("├─ ", "│  ") } else { ("└─ ", "   ") };
        text.extend([indent, fork, &way.answers, " → "]);
        match way.to {
            To::End(_, ref names) => text.extend([names, "\n"]),
            To::Step(next) if roots[next] => *text += &format!("go to step {next}\n"),
            To::Step(next) => branch(text, steps, roots, steps.get(next), &[indent, below].concat()),
        }
    }
}
