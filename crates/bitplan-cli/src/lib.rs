//! The `bitplan` command: arguments in, text and an exit status out. The work is the library's.

mod ask;
mod job;
mod judge;
mod manual;
mod place;
mod play;
mod terminal;

use std::ffi::OsString;

use bitplan::Error;
use clap::{Parser, Subcommand};

/// Exact plans of questions and layouts of units, each checked and with a proven bound.
#[derive(Parser)]
#[command(name = "bitplan", bin_name = "bitplan", version, after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  bitplan ask faces.csv                      the fewest questions that identify any row
  bitplan ask trees.xlsx -o key.html         the same, as a page that asks them
  bitplan place field.txt --rule cross:2     the most units on a text grid
  bitplan place land.tif --spacing 800 -o turbines.geojson

Exit status:
  0  a result
  1  the options cannot be met, or --check found a fault
  2  bad input or usage
  3  stopped before any result";

// A command is defined only if it is the one that runs, which keeps start-up short. Its `about` is given
// here for the list of commands, and again in its definition, where it outranks those of flattened options.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    #[command(about = ask::ABOUT)]
    Ask(Box<ask::Ask>),
    #[command(about = play::ABOUT)]
    Play(Box<play::Play>),
    #[command(about = place::ABOUT)]
    Place(Box<place::Place>),
    #[command(about = judge::ABOUT)]
    Judge(judge::Judge),
    /// Print completions for a shell
    Completions(manual::Completions),
    /// Write the man pages into a folder
    Man(manual::Man),
}

/// Runs the command, whose name comes first in `arguments`, and returns its exit status.
///
/// ```
/// assert_eq!(bitplan_cli::run(["bitplan", "--version"]), 0);
/// assert_eq!(bitplan_cli::run(["bitplan", "--no-such-flag"]), 2);
/// ```
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let command = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli.command,
        Err(error) => {
            // If even this cannot be printed, the status is all that is left to give.
            _ = error.print();
            return error.exit_code() as u8;
        }
    };
    let done: Result<(), Error> = match command {
        Command::Ask(ask) => ask.run(),
        Command::Play(play) => play.run(),
        Command::Place(place) => place.run(),
        Command::Judge(judge) => judge.run(),
        Command::Completions(completions) => completions.run(),
        Command::Man(man) => man.run(),
    };
    done.map_or_else(
        |error| {
            terminal::note(format_args!("error: {error}"));
            error.exit_status()
        },
        |()| 0,
    )
}
