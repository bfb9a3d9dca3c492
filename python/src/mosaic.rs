//! The whole of a raster that Dask solves in tiles.

use std::ffi::OsString;

use bitplan::{Budget, PlaceOptions, Raster};
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;

use crate::error::raise;
use crate::job;
use crate::layout::Layout;
use crate::source::{Array, Extras};

#[pyclass(frozen, module = "bitplan._native")]
pub struct Mosaic(bitplan::Mosaic);

#[pymethods]
impl Mosaic {
    #[new]
    fn new(
        sample: Array<'_>,
        stride: usize,
        size: [usize; 2],
        flags: Vec<OsString>,
        extras: Extras<'_>,
    ) -> PyResult<Self> {
        let (mut options, _) = job::parse::<PlaceOptions>(flags)?;
        let sample: Raster = sample.raster("the map")?;
        extras.apply(&mut options, &sample.clone().into())?;
        bitplan::Mosaic::new(sample, stride, size, &options, &Budget::default()).map(Self).map_err(raise)
    }

    #[getter]
    fn reach(&self) -> [usize; 2] {
        self.0.reach()
    }

    #[getter]
    fn may_wrap(&self) -> bool {
        self.0.may_wrap()
    }

    #[getter]
    fn bounds(&self) -> [[f64; 2]; 2] {
        [self.0.bounds().low, self.0.bounds().high]
    }

    #[getter]
    fn fixed(&self) -> &[[f64; 2]] {
        self.0.fixed()
    }

    /// The transform of the window that starts at a row and a column.
    fn transform(&self, row: f64, col: f64) -> [f64; 6] {
        let lattice = self.0.lattice();
        let ([x, y], [width, height]) = (lattice.at([row, col]), lattice.step);
        [width, 0.0, x, 0.0, height, y]
    }

    fn assemble(&self, py: Python<'_>, units: PyReadonlyArray2<'_, f64>, bound: f64) -> PyResult<Layout> {
        let units = units.as_slice()?.as_chunks().0;
        py.detach(|| self.0.clone().assemble(units, bound, &Budget::default())).map(Layout).map_err(raise)
    }
}
