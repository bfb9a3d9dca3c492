//! What `ask` and `place` share: their output flags, the progress line and Ctrl-C.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use bitplan::{Budget, Limits, Outcome};
use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};

/// What shells report for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// How often the progress line is drawn.
const REDRAW: Duration = Duration::from_millis(100);

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    pub format: Format,
    /// Also write this file, of the kind that its extension names; may be repeated
    #[arg(short, long = "output", value_name = "FILE")]
    pub outputs: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// A summary for people
    Text,
    /// JSON for programs
    Json,
}

/// Runs a job under the limits. Ctrl-C ends it with the best result so far, and a second one quits.
/// On a terminal a progress line shows until the job returns.
pub fn supervise<T>(limits: &Limits, job: impl FnOnce(&Budget) -> T) -> T {
    let budget = limits.budget();
    let stop = budget.stop().clone();
    // This fails only where the program that calls us has a handler of its own, which then stays.
    _ = ctrlc::set_handler(move || {
        if stop.request() {
            std::process::exit(INTERRUPTED);
        }
    });
    if !io::stderr().is_terminal() {
        return job(&budget);
    }
    let style = ProgressStyle::with_template("{spinner} {elapsed:>3}  {wide_msg}").expect("a valid template");
    let line = ProgressBar::new_spinner().with_style(style).with_message("working");
    line.enable_steady_tick(REDRAW);
    let shown = line.clone();
    let result = job(&budget.with_progress(move |outcome| shown.set_message(describe(outcome))));
    line.finish_and_clear();
    result
}

fn describe(outcome: Outcome) -> String {
    format!("{outcome}; Ctrl-C keeps the best so far")
}
