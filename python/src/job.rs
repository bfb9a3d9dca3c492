//! Runs a job for Python: its keywords go through the command line's parser, and it is solved on a
//! thread of its own. The calling thread waits without the GIL, and wakes to see to signals and to
//! report progress, since Python handles signals on its main thread only.

use std::ffi::OsString;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bitplan::{Budget, Error, Limits, Outcome};
use clap::{Args, Command, FromArgMatches};
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError, PyRuntimeWarning, PyValueError};
use pyo3::prelude::*;

use crate::error::raise;

/// How often the calling thread sees to signals and to progress.
const WAKE: Duration = Duration::from_millis(50);

/// A job's options and its limits, from flags.
pub fn parse<Options: Args + FromArgMatches>(flags: Vec<OsString>) -> PyResult<(Options, Limits)> {
    let command = Command::new("bitplan").no_binary_name(true).disable_help_flag(true);
    let parsed = Limits::augment_args(Options::augment_args(command)).try_get_matches_from(flags);
    let both =
        parsed.and_then(|flags| Ok((Options::from_arg_matches(&flags)?, Limits::from_arg_matches(&flags)?)));
    both.map_err(|error| {
        PyValueError::new_err(error.to_string().trim_start_matches("error: ").trim_end().to_owned())
    })
}

/// Runs `job`, and calls `progress` with a value, a bound and a gap when they have changed.
/// Ctrl-C gives the best result so far, with a warning; a second one raises at once.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    limits: &Limits,
    progress: Option<&Bound<'_, PyAny>>,
    job: impl FnOnce(&Budget) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let latest = Arc::new(Mutex::new(None::<Outcome>));
    let mut budget = limits.budget();
    if progress.is_some() {
        let latest = latest.clone();
        budget =
            budget.with_progress(move |outcome| *latest.lock().expect("no holder panics") = Some(outcome));
    }
    let attend = || {
        py.check_signals()?;
        let news = latest.lock().expect("no holder panics").take();
        progress
            .zip(news)
            .map_or(Ok(()), |(progress, now)| progress.call1((now.value, now.bound, now.gap())).map(drop))
    };

    let stop = budget.stop().clone();
    let (sender, mut receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || _ = sender.send(job(&budget)))?;
    let mut interrupt = None;
    let result = loop {
        let received;
        (received, receiver) = py.detach(move || (receiver.recv_timeout(WAKE), receiver));
        if let Err(error) = attend() {
            // A job that has ended anyway has nothing to keep, and the caller's loop is to end too.
            if stop.request() || received.is_ok() || !error.is_instance_of::<PyKeyboardInterrupt>(py) {
                return Err(error);
            }
            interrupt = Some(error);
        }
        match received {
            Ok(result) => break result,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("the solver failed, which is a bug in bitplan"));
            }
        }
    };
    match (result, interrupt) {
        (Err(_), Some(interrupt)) => Err(interrupt),
        (Ok(result), Some(_)) => {
            let warning = py.get_type::<PyRuntimeWarning>();
            PyErr::warn(py, &warning, c"interrupted: this is the best result so far", 2).map(|()| result)
        }
        (result, None) => result.map_err(raise),
    }
}
