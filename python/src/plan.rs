//! `ask` and its result.

use std::ffi::OsString;
use std::path::PathBuf;

use bitplan::{AskOptions, Blank, Input, Key, KeyFormat, TableSource};
use pyo3::prelude::*;

use crate::error::raise;
use crate::frame::Frame;
use crate::job;

#[pyclass(frozen, module = "bitplan._native")]
pub struct Plan(Key);

#[derive(FromPyObject)]
pub enum Table<'py> {
    Frame(Frame<'py>),
    Path(PathBuf),
}

#[pyfunction]
pub fn ask(
    py: Python<'_>,
    table: Table<'_>,
    flags: Vec<OsString>,
    costs: Option<Frame<'_>>,
    progress: Option<&Bound<'_, PyAny>>,
) -> PyResult<Plan> {
    let (mut options, limits) = job::parse::<AskOptions>(flags)?;
    let table = match table {
        Table::Path(path) => TableSource::Path(path),
        Table::Frame(frame) => {
            let (sheet, has_gaps) = frame.sheet("the table")?;
            // NaN and None are unknown, in a column of ticks too.
            options.table.blank = options.table.blank.or(has_gaps.then_some(Blank::Unknown));
            TableSource::Sheet(sheet)
        }
    };
    if let Some(costs) = costs {
        options.table.costs = Some(costs.sheet("the costs")?.0.into());
    }
    job::run(py, &limits, progress, move |budget| bitplan::ask(table, &options, budget).map(Plan))
}

#[pymethods]
impl Plan {
    #[new]
    fn parse(json: Vec<u8>) -> PyResult<Self> {
        Key::load(&Input::new("the plan", json)).map(Self).map_err(raise)
    }

    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        Input::open(&path).and_then(|input| Key::load(&input)).map(Self).map_err(raise)
    }

    fn __getnewargs__(&self, py: Python<'_>) -> PyResult<(Vec<u8>,)> {
        Ok((self.render(py, "json")?,))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    /// The status, the value, the bound and the gap.
    fn outcome(&self) -> (String, f64, f64, f64) {
        let outcome = self.0.outcome;
        (outcome.status().to_string(), outcome.value, outcome.bound, outcome.gap())
    }

    /// The dearest path and the mean one.
    fn score(&self) -> (f64, f64) {
        (self.0.score.worst, self.0.score.average)
    }

    fn identify(&self, answers: Vec<(String, String)>) -> PyResult<Vec<&str>> {
        self.0.identify(answers).map_err(raise)
    }

    fn indistinguishable(&self) -> Vec<Vec<&str>> {
        self.0.indistinguishable()
    }

    fn questions(&self) -> Vec<&str> {
        self.0.plan.questions.iter().map(|question| question.name.as_str()).collect()
    }

    fn render(&self, py: Python<'_>, format: &str) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.render(format.parse::<KeyFormat>()?)).map_err(raise)
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(raise)
    }
}
