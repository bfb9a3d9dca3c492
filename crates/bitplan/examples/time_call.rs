//! Times a call of the library, for comparison with the same call from Python and from the command line.
//!
//! It takes the arguments of `bitplan ask` or `bitplan place`, and prints the value and the median time in
//! seconds. A map named `*.cells` is a square array in memory, with a byte for each cell.

use std::error::Error;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use bitplan::{AskOptions, Limits, PlaceOptions, Raster, Source};
use clap::{Args, Parser};

/// A call is repeated until it has taken this long in all.
const ENOUGH: Duration = Duration::from_millis(400);

#[derive(Parser)]
enum Job {
    Ask(Box<Call<AskOptions>>),
    Place(Box<Call<PlaceOptions>>),
}

#[derive(Args)]
struct Call<Options: Args> {
    input: PathBuf,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    limits: Limits,
    #[arg(long)]
    output: Option<PathBuf>,
}

fn main() -> Result<(), Box<dyn Error>> {
    match Job::parse() {
        Job::Ask(call) => time(|| {
            let key = bitplan::ask(&call.input, &call.options, &call.limits.budget())?;
            call.output.iter().try_for_each(|path| key.save(path))?;
            Ok(key.outcome.value)
        }),
        Job::Place(call) => {
            let Call { input, options, limits, output } = *call;
            let mut map = Source::from(input.clone());
            if input.extension().is_some_and(|extension| extension == "cells") {
                let cells = std::fs::read(&input)?;
                map = Raster::new("cells", [cells.len().isqrt(); 2], cells)?.into();
            }
            time(|| {
                let placement = bitplan::place(map.clone(), &options, &limits.budget())?;
                output.iter().try_for_each(|path| placement.save(path))?;
                Ok(placement.value())
            })
        }
    }
}

fn time(call: impl Fn() -> Result<f64, bitplan::Error>) -> Result<(), Box<dyn Error>> {
    let (mut times, mut value) = (Vec::new(), 0.0);
    while times.iter().sum::<Duration>() < ENOUGH {
        let start = Instant::now();
        value = call()?;
        times.push(start.elapsed());
    }
    times.sort();
    println!("{value} {}", times[times.len() / 2].as_secs_f64());
    Ok(())
}
