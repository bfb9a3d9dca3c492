//! `bitplan judge`: the two contest formats.

use std::path::PathBuf;

use bitplan::judge::{self, Verdict};
use bitplan::{Error, Input, Limits};
use clap::{Args, ValueEnum};

use crate::terminal;

pub const ABOUT: &str = "Answer a file in one of the two contest formats";

const EXAMPLES: &str = "\
Examples:
  bitplan judge questions examples/questions.in
  bitplan judge artillery --show < examples/artillery.in";

#[derive(Args)]
#[command(about = ABOUT, after_help = EXAMPLES, mut_arg("time_limit", |limit| {
    limit.default_value("0").help("Give up after this long; 0 for no limit")
}))]
pub struct Judge {
    /// The problem that the file is for
    #[arg(value_enum)]
    problem: Contest,
    /// The datasets; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Print the plan or the layout under each number
    #[arg(long)]
    show: bool,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy, ValueEnum)]
enum Contest {
    /// Twenty Questions (UVa 1252): `m n`, then n strings of m bits
    Questions,
    /// Artillery Position (POJ 1185): `N M`, then N rows of M cells, P or H
    Artillery,
}

impl Judge {
    pub fn run(self) -> Result<(), Error> {
        let solve = match self.problem {
            Contest::Questions => judge::questions,
            Contest::Artillery => judge::artillery,
        };
        let verdicts = solve(&Input::open(&self.file)?, self.show, &self.limits.budget())?;
        let lines = |Verdict { value, shown }| format!("{value}\n{}", shown.unwrap_or_default());
        terminal::print(verdicts.into_iter().map(lines).collect::<String>())
    }
}
