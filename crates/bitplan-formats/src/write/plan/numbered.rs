//! The numbered key that biologists publish: each step's leads side by side, with the way back.

use std::io::{self, Write};

use textwrap::core::display_width;

use super::Key;
use super::steps::{Steps, To};
use crate::write::file::Buffer;

/// The width of the text, in columns.
const WIDTH: usize = 88;

/// A label that is wider, because many steps lead to its own, gets a line to itself.
const WIDEST_LABEL: usize = 14;

/// The fewest dots between a lead and where it goes.
const FEWEST_DOTS: usize = 3;

pub fn text(key: &Key, out: &mut Buffer) -> io::Result<()> {
    let steps = Steps::new(&key.plan);
    writeln!(out, "{}\n", key.title())?;
    steps.at_once.iter().try_for_each(|objects| writeln!(out, "Nothing to ask: {objects}\n"))?;
    let widest = steps.labels().map(|label| label.len() + ". ".len()).max().unwrap_or(0);
    let indent = " ".repeat(widest.min(WIDEST_LABEL));
    let hanging = format!("{indent}  ");
    for step in steps.iter() {
        let mut label = step.label() + ". ";
        if label.len() > indent.len() {
            writeln!(out, "{}", textwrap::fill(label.trim_end(), WIDTH))?;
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
            let used = display_width(lead.rsplit('\n').next().unwrap_or(&lead));
            writeln!(out, "{lead}{}", leader(used, to, &hanging))?;
            label.clear();
        }
        writeln!(out)?;
    }
    writeln!(out, "{}", textwrap::fill(&key.caption(), WIDTH))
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

pub fn markdown(key: &Key, out: &mut Buffer) -> io::Result<()> {
    let steps = Steps::new(&key.plan);
    writeln!(out, "# {}\n", escaped(&key.title()))?;
    match &steps.at_once {
        Some(objects) => writeln!(out, "Nothing to ask: {}", escaped(objects))?,
        None => writeln!(out, "| Step | Lead | Go to |\n|---|---|--:|")?,
    }
    for step in steps.iter() {
        let mut label = format!("**{}**", step.label());
        for way in &step.ways {
            let to = match &way.to {
                To::Step(next) => next.to_string(),
                To::End(_, names) => format!("**{}**", escaped(names)),
            };
            writeln!(out, "| {} | {} | {to} |", std::mem::take(&mut label), escaped(&step.statement(way)))?;
        }
    }
    writeln!(out, "\n{}", escaped(&key.caption()))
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
