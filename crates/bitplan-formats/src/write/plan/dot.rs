//! The plan as a graph for Graphviz. Nodes keep the numbers that they have in JSON.

use std::io::{self, Write};

use bitplan_ask::{Node, Plan};

use super::wording;
use crate::write::file::Buffer;

/// Labels are wrapped at this many columns.
const WIDTH: usize = 32;

pub fn graph(plan: &Plan, out: &mut Buffer) -> io::Result<()> {
    writeln!(out, "digraph plan {{\n  rankdir=LR;")?;
    writeln!(out, "  node [shape=box, fontname=Helvetica];\n  edge [fontname=Helvetica];")?;
    for (at, node) in plan.nodes.iter().enumerate() {
        match node {
            Node::End(objects) => {
                writeln!(
                    out,
                    "  n{at} [label={}, shape=plaintext];",
                    label(&wording::objects(plan, objects))
                )?;
            }
            Node::Ask { question, threshold, leads } => {
                let question = &plan.questions[*question as usize];
                writeln!(out, "  n{at} [label={}, style=rounded];", label(&wording::question(question)))?;
                for lead in leads {
                    let answers = wording::lead(question, *threshold, lead);
                    writeln!(out, "  n{at} -> n{} [label={}];", lead.next, label(&answers))?;
                }
            }
        }
    }
    writeln!(out, "}}")
}

/// A quoted string, in which neither escapes nor entities are left for Graphviz to act on.
fn label(text: &str) -> String {
    let wrapped = textwrap::fill(text, WIDTH);
    format!(
        "\"{}\"",
        wrapped.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n")
    )
}
