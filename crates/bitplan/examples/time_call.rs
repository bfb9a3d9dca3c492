//! Times a call of the library, for comparison with the same call from Python.
//!
//! `time_call ask TABLE`, or `time_call place MAP RULE`, prints the value and the median time in seconds,
//! on one thread. A map named `*.cells` is a square array in memory, with a byte for each cell.

use std::error::Error;
use std::time::{Duration, Instant};

use bitplan::{AskOptions, Budget, PlaceOptions, Raster, Source};

/// A call is repeated until it has taken this long in all, and at least so many times.
const ENOUGH: (Duration, usize) = (Duration::from_secs(1), 5);

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let (path, budget) = (arguments[2].as_str(), Budget::default().with_threads(1));
    if arguments[1] == "ask" {
        return time(|| Ok(bitplan::ask(path, &AskOptions::default(), &budget)?.outcome.value));
    }
    let options = PlaceOptions { rule: vec![arguments[3].parse()?], ..PlaceOptions::default() };
    let mut map = Source::from(path);
    if path.ends_with(".cells") {
        let cells = std::fs::read(path)?;
        map = Raster::new(path, [cells.len().isqrt(); 2], cells)?.into();
    }
    time(|| Ok(bitplan::place(map.clone(), &options, &budget)?.value()))
}

fn time(call: impl Fn() -> Result<f64, bitplan::Error>) -> Result<(), Box<dyn Error>> {
    let (mut times, mut value) = (Vec::new(), 0.0);
    while times.iter().sum::<Duration>() < ENOUGH.0 || times.len() < ENOUGH.1 {
        let start = Instant::now();
        value = call()?;
        times.push(start.elapsed());
    }
    times.sort();
    println!("{value} {}", times[times.len() / 2].as_secs_f64());
    Ok(())
}
