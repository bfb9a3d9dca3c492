//! The numbered key that biologists publish: each step's leads side by side, with the way back.

use textwrap::core::display_width;

use super::Key;
use super::steps::{Steps, To};

/// The width of the text, in columns.
const WIDTH: usize = 88;

/// A label that is wider, because many steps lead to its own, gets a line to itself.
const WIDEST_LABEL: usize = 14;

/// The fewest dots between a lead and where it goes.
const FEWEST_DOTS: usize = 3;

pub fn text(key: &Key) -> String {
    let steps = Steps::new(&key.plan);
    let mut text = format!("{}\n\n", key.title());
    text.extend(steps.at_once.iter().map(|objects| format!("Nothing to ask: {objects}\n\n")));
    let labels: Vec<_> = steps.list.iter().map(|step| step.label() + ". ").collect();
    let indent = " ".repeat(labels.iter().map(String::len).max().unwrap_or(0).min(WIDEST_LABEL));
    let hanging = format!("{indent}  ");
    for (step, mut label) in steps.list.iter().zip(labels) {
        if label.len() > indent.len() {
            text.extend([&textwrap::fill(label.trim_end(), WIDTH), "\n"]);
            label.clear();
        }
        for way in &step.ways {
            let first = format!("{label:0$}", indent.len());
            let layout = textwrap::Options::new(WIDTH).initial_indent(&first).subsequent_indent(&hanging);
            let lead = textwrap::fill(&step.statement(way), layout);
            let to = match &way.to {
                To::Step(next) => &next.to_string(),
                To::End(_, names) => names,
            };
            text.extend([
                &lead,
                &*leader(display_width(lead.rsplit('\n').next().unwrap_or(&lead)), to, &hanging),
                "\n",
            ]);
            label.clear();
        }
        text.push('\n');
    }
    text + &textwrap::fill(&key.caption(), WIDTH) + "\n"
}

/// Dots from column `used` to `to`, which ends at the right margin: on the same line if there is room.
fn leader(used: usize, to: &str, indent: &str) -> String {
    let dots = |used| WIDTH.checked_sub(used + display_width(to) + 2).filter(|&dots| dots >= FEWEST_DOTS);
    match (dots(used), dots(indent.len() - 1)) {
        (Some(dots), _) => format!(" {} {to}", ".".repeat(dots)),
        (_, Some(dots)) => format!("\n{indent}{} {to}", ".".repeat(dots)),
        _ => {
            let layout = textwrap::Options::new(WIDTH).initial_indent(indent).subsequent_indent(indent);
            format!("\n{}", textwrap::fill(&format!("{} {to}", ".".repeat(FEWEST_DOTS)), layout))
        }
    }
}

pub fn markdown(key: &Key) -> String {
    let steps = Steps::new(&key.plan);
    let mut text = format!("# {}\n\n", escaped(&key.title()));
    text += &match &steps.at_once {
        Some(objects) => format!("Nothing to ask: {}\n", escaped(objects)),
        None => "| Step | Lead | Go to |\n|---|---|--:|\n".to_owned(),
    };
    for step in &steps.list {
        let mut label = format!("**{}**", step.label());
        for way in &step.ways {
            let to = match &way.to {
                To::Step(next) => next.to_string(),
                To::End(_, names) => format!("**{}**", escaped(names)),
            };
            text +=
                &format!("| {} | {} | {to} |\n", std::mem::take(&mut label), escaped(&step.statement(way)));
        }
    }
    text + &format!("\n{}\n", escaped(&key.caption()))
}

/// A text that Markdown shows as it is. HTML's own signs become entities, which every dialect honours.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for sign in text.chars() {
        match sign {
            '<' => escaped += "&lt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => escaped.extend(['\\', sign]),
            _ => escaped.push(sign),
        }
    }
    escaped
}
