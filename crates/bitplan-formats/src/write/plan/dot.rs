//! The plan as a graph for Graphviz. Nodes keep the numbers that they have in JSON.

use bitplan_ask::{Node, Plan};

use super::wording;

/// Labels are wrapped at this many columns.
const WIDTH: usize = 32;

pub fn graph(plan: &Plan) -> String {
    let mut dot = String::from(
        "digraph plan {\n  rankdir=LR;\n  node [shape=box, fontname=Helvetica];\n  edge [fontname=Helvetica];\n",
    );
    for (at, node) in plan.nodes.iter().enumerate() {
        match node {
            Node::End(objects) => {
                dot += &format!(
                    "  n{at} [label={}, shape=plaintext];\n",
                    label(&wording::objects(plan, objects))
                )
            }
            Node::Ask { question, threshold, leads } => {
                let question = &plan.questions[*question as usize];
                dot += &format!("  n{at} [label={}, style=rounded];\n", label(&wording::question(question)));
                for lead in leads {
                    dot += &format!(
                        "  n{at} -> n{} [label={}];\n",
                        lead.next,
                        label(&wording::lead(question, *threshold, lead))
                    );
                }
            }
        }
    }
    dot + "}\n"
}

/// A quoted string, in which neither escapes nor entities are left for Graphviz to act on.
fn label(text: &str) -> String {
    let wrapped = textwrap::fill(text, WIDTH);
    format!(
        "\"{}\"",
        wrapped.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n")
    )
}
