//! The `bitplan` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    bitplan_cli::run(std::env::args_os()).into()
}
