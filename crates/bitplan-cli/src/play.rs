//! `bitplan play`: a plan's questions, put one line at a time, so that a pipe can answer as a person does.

use std::io;
use std::path::{Path, PathBuf};

use bitplan::{AskOptions, Error, Figure, FileError, Input, Limits, Node, Plan, SavedPlan, Walk, wording};
use clap::Args;

use crate::{job, terminal};

/// The candidates are named once there are no more than this.
const FEW: usize = 8;

#[derive(Args)]
#[command(about = ABOUT, after_help = EXAMPLES)]
pub struct Play {
    /// A saved plan (.json), or any table that `ask` reads
    #[arg(value_name = "PLAN|TABLE")]
    source: PathBuf,
    #[command(flatten)]
    options: AskOptions,
    #[command(flatten)]
    limits: Limits,
}

pub const ABOUT: &str = "Put a plan's questions in the terminal";

const EXAMPLES: &str = "\
Examples:
  bitplan play faces.csv
  bitplan ask trees.xlsx -o trees.json && bitplan play trees.json

Type an answer or its label. ? is \"I can't tell\", u undoes the last reply, q quits.";

enum Reply {
    Lead(usize),
    CannotTell,
    Undo,
    Quit,
}

impl Play {
    pub fn run(self) -> Result<(), Error> {
        if self.source == Path::new("-") {
            return Err(Error::Usage(
                "play reads its answers from standard input\nhelp: give the plan or table as a file".into(),
            ));
        }
        let plan = if self.source.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
        {
            SavedPlan::read(&Input::open(&self.source)?)?.plan()?
        } else {
            let key = job::supervise(&self.limits, |budget| {
                let key = bitplan::ask(&self.source, &self.options, budget);
                // From here on there is nothing to keep, so the first Ctrl-C quits.
                budget.stop().request();
                key
            })?;
            terminal::note(format_args!("{}\n{}", key.account, key.headline()));
            key.plan
        };
        play(&plan)
    }
}

fn play(plan: &Plan) -> Result<(), Error> {
    let mut walk = Walk::new(plan);
    terminal::print("Type an answer or its label; ? if you can't tell, u to undo, q to quit.\n")?;
    loop {
        let position = walk.position();
        let names = || wording::objects(plan, &position.candidates);
        let Some(node) = position.next else {
            let verdict = match position.candidates.len() {
                0 => "Nothing fits these answers.".to_owned(),
                1 => format!("It is {}.", names()),
                count => format!("It is one of {count}: {}.", names()),
            };
            return terminal::print(format!(
                "\n{verdict}\nQuestions answered: {}. Cost: {}.\n",
                position.answered,
                Figure(position.cost)
            ));
        };
        let count = position.candidates.len();
        terminal::print(format!(
            "\n{count} candidates{}\n",
            if count <= FEW { format!(": {}", names()) } else { String::new() }
        ))?;
        match put(plan, node)? {
            Reply::Lead(lead) => walk.reply(node, Some(lead)),
            Reply::CannotTell => walk.reply(node, None),
            Reply::Undo if walk.undo() => {}
            Reply::Undo => terminal::print("There is nothing to undo.\n")?,
            Reply::Quit => return Ok(()),
        }
    }
}

/// Shows a node's question, and reads lines until one is a reply to it.
fn put(plan: &Plan, node: usize) -> Result<Reply, Error> {
    let Node::Ask { question, threshold, ref leads } = plan.nodes[node] else {
        unreachable!("only questions are put")
    };
    let question = &plan.questions[question as usize];
    let answers: Vec<_> = leads.iter().map(|lead| wording::lead(question, threshold, lead)).collect();
    // Where answers are numbers themselves, numbers would be misleading labels.
    let prefix = if question.answers.iter().any(|answer| answer.parse::<u32>().is_ok()) { "a" } else { "" };
    let labels: Vec<_> = (1..=leads.len()).map(|number| format!("{prefix}{number}")).collect();
    let menu: String =
        labels.iter().zip(&answers).map(|(label, answer)| format!("  {label}) {answer}\n")).collect();
    terminal::print(format!("{}\n{menu}> ", wording::question(question)))?;
    for line in io::stdin().lines() {
        let line =
            line.map_err(|error| FileError::io("standard input", &error, "type the answers as text"))?;
        let typed = line.trim().to_lowercase();
        let is_typed = |text: &String| text.to_lowercase() == typed;
        let exact = answers.iter().position(|answer| answer == line.trim());
        let lead = labels.iter().position(is_typed).or(exact).or_else(|| answers.iter().position(is_typed));
        match (&*typed, lead) {
            ("?", _) => return Ok(Reply::CannotTell),
            ("u" | "undo", _) => return Ok(Reply::Undo),
            ("q" | "quit", _) => return Ok(Reply::Quit),
            (_, Some(lead)) => return Ok(Reply::Lead(lead)),
            _ => {
                terminal::print(format!("Type one of the answers, or {}, ?, u or q.\n> ", labels.join(", ")))?
            }
        }
    }
    Err(Error::Stopped("the answers ended before the object was found".into()))
}
