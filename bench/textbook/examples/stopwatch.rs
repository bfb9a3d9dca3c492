//! `stopwatch STDIN COMMAND...` runs a command, passes on what it prints, and then prints a last line
//! with its median time in seconds and its peak memory in bytes.
//!
//! It is a program of its own because a child's peak memory starts at its parent's, and because
//! starting a process from Python takes as long as the quickest commands do.

use std::fs::File;
use std::io;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use nix::sys::resource::{UsageWho, getrusage};

/// A command is run again until it has taken this long in all.
const ENOUGH: Duration = Duration::from_millis(400);

/// The unit of `max_rss`.
const BYTES: i64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

fn main() -> io::Result<()> {
    let arguments: Vec<_> = std::env::args_os().collect();
    let mut command = Command::new(&arguments[2]);
    command.args(&arguments[3..]);
    let mut times = Vec::new();
    while times.iter().sum::<Duration>() < ENOUGH {
        command.stdin(File::open(&arguments[1])?);
        let start = Instant::now();
        let status = command.status()?;
        times.push(start.elapsed());
        if !status.success() {
            return Err(io::Error::other(format!("{command:?} ended with {status}")));
        }
        command.stdout(Stdio::null()).stderr(Stdio::null());
    }
    times.sort();
    let peak = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() * BYTES;
    println!("\n{} {peak}", times[times.len() / 2].as_secs_f64());
    Ok(())
}
