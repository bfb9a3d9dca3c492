//! `place` and its result.

use std::ffi::OsString;
use std::path::PathBuf;

use bitplan::{Bounds, LayoutFormat, PlaceOptions, Placement, Sheet, Source};
use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::error::raise;
use crate::job;
use crate::source::{Extras, Given};

#[pyclass(frozen, module = "bitplan._native")]
pub struct Layout(pub Placement);

#[pyfunction]
pub fn place(
    py: Python<'_>,
    map: Given<'_>,
    flags: Vec<OsString>,
    extras: Extras<'_>,
    whole: Option<[[f64; 2]; 2]>,
    progress: Option<&Bound<'_, PyAny>>,
) -> PyResult<Layout> {
    let (mut options, limits) = job::parse::<PlaceOptions>(flags)?;
    let map = map.source("the map")?;
    extras.apply(&mut options, &map)?;
    options.map.whole = whole.map(|[low, high]| Bounds { low, high });
    job::run(py, &limits, progress, move |budget| {
        let mut placement = bitplan::place(map.clone(), &options, budget)?;
        if let Source::Sheet(frame) = &map {
            count_empty_rows(frame, &mut placement);
        }
        Ok(Layout(placement))
    })
}

/// A reader skips empty rows, but an index must find its row in the caller's frame.
fn count_empty_rows(frame: &Sheet, placement: &mut Placement) {
    let filled: Vec<u32> =
        (1..frame.height()).filter(|&row| frame.row(row).len() > 0).map(|row| row as u32 - 1).collect();
    placement.units.renumber(|index| filled[index as usize]);
}

#[pymethods]
impl Layout {
    #[new]
    fn unpickle(state: &[u8]) -> PyResult<Self> {
        let unreadable = |_| PyValueError::new_err("this layout was pickled by another release of bitplan");
        rmp_serde::from_slice(state).map(Self).map_err(unreadable)
    }

    fn __getnewargs__(&self) -> (Vec<u8>,) {
        (rmp_serde::to_vec(&self.0).expect("writing to memory cannot fail"),)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __len__(&self) -> usize {
        self.0.units.len()
    }

    /// The status, the value, the bound and the gap. An audit proves no bound.
    fn outcome(&self) -> (String, f64, f64, f64) {
        let audited = || (self.0.findings().map_or(0.0, |found| found.value), f64::NAN, f64::NAN);
        let (value, bound, gap) =
            self.0.outcome().map_or_else(audited, |solved| (solved.value, solved.bound, solved.gap()));
        (self.0.status(), value, bound, gap)
    }

    fn figures<'py>(&self, py: Python<'py>) -> Vec<(&'static str, Bound<'py, PyArray1<f64>>)> {
        self.0.figures().map(|(name, column)| (name, column.into_pyarray(py))).collect()
    }

    /// For each column that is passed on: its heading in the output, that in the input, and its cells.
    fn columns(&self) -> Vec<(String, &str, &[String])> {
        let columns = self.0.headings().into_iter().zip(&self.0.columns);
        columns.map(|(heading, column)| (heading, column.name.as_str(), column.cells.as_slice())).collect()
    }

    fn render(&self, py: Python<'_>, format: &str) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.render(format.parse::<LayoutFormat>()?)).map_err(raise)
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(raise)
    }
}
