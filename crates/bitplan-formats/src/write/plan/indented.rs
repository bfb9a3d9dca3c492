//! The plan as an indented tree, for the terminal.

use std::fmt::{self, Display, Formatter};

use bitplan_ask::Plan;

use super::steps::{Steps, To};
use super::wording;

/// A deeper step starts a tree of its own, so that lines stay short.
const DEEPEST: usize = 24;

/// A line for each lead. A step that is shared, or very deep, stands below under its number.
///
/// # Panics
/// If the plan is not well formed.
pub fn indented(plan: &Plan) -> impl Display {
    fmt::from_fn(move |f| {
        let steps = Steps::new(plan);
        steps.at_once.iter().try_for_each(|objects| writeln!(f, "Nothing to ask: {objects}"))?;
        let roots = steps.roots(DEEPEST);
        for &root in &roots {
            if root > 1 {
                write!(f, "\nStep {root}: ")?;
            }
            branch(f, &steps, &roots, root, "")?;
        }
        Ok(())
    })
}

fn branch(f: &mut Formatter, steps: &Steps, roots: &[usize], number: usize, indent: &str) -> fmt::Result {
    let step = steps.get(number);
    writeln!(f, "{}", wording::question(step.question))?;
    for (at, way) in step.ways.iter().enumerate() {
        let (fork, below) = if at + 1 < step.ways.len() { ("├─ ", "│  ") } else { ("└─ ", "   ") };
        write!(f, "{indent}{fork}{} → ", way.answers)?;
        match way.to {
            To::End(_, ref names) => writeln!(f, "{names}")?,
            To::Step(next) if roots.binary_search(&next).is_ok() => writeln!(f, "go to step {next}")?,
            To::Step(next) => branch(f, steps, roots, next, &[indent, below].concat())?,
        }
    }
    Ok(())
}
