//! Maps, values and units in Python's memory, as the library's sources.

use std::path::PathBuf;

use bitplan::{PlaceOptions, Raster, Sample, Source};
use numpy::{Element, PyArray2, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::error::raise;
use crate::frame::Frame;

/// A source, in the shapes that `bitplan._data` gives it.
#[derive(FromPyObject)]
pub enum Given<'py> {
    Frame(Frame<'py>),
    Array(Array<'py>),
    Positions(PyReadonlyArray2<'py, f64>),
    Path(PathBuf),
}

/// Samples in C order, and their transform.
#[derive(FromPyObject)]
pub struct Array<'py>(Bound<'py, PyAny>, Option<[f64; 6]>);

/// The options that are sources but not paths: `values`, `fixed` and `check`; and whether the map is its own values.
#[derive(FromPyObject)]
pub struct Extras<'py>(Option<Given<'py>>, Option<Given<'py>>, Option<Given<'py>>, bool);

impl Given<'_> {
    pub fn source(&self, name: &str) -> PyResult<Source> {
        Ok(match self {
            Given::Frame(frame) => frame.sheet(name)?.0.into(),
            Given::Array(array) => array.raster(name)?.into(),
            Given::Positions(pairs) => Source::Positions(pairs.as_slice()?.as_chunks().0.to_vec()),
            Given::Path(path) => path.clone().into(),
        })
    }
}

impl Array<'_> {
    pub fn raster(&self, name: &str) -> PyResult<Raster> {
        let Self(samples, transform) = self;
        let kinds = [
            copy::<bool>,
            copy::<u8>,
            copy::<i8>,
            copy::<u16>,
            copy::<i16>,
            copy::<u32>,
            copy::<i32>,
            copy::<u64>,
            copy::<i64>,
            copy::<f32>,
            copy::<f64>,
        ];
        let unknown =
            || Err(PyTypeError::new_err(format!("{name} must be a 2-D array of booleans or numbers")));
        let mut raster = kinds.iter().find_map(|copy| copy(name, samples)).unwrap_or_else(unknown)?;
        raster.transform = *transform;
        Ok(raster)
    }
}

/// The raster of `samples`, if they are of type `T`. It is a copy, since Python runs on meanwhile.
fn copy<T: Sample + Element>(name: &str, samples: &Bound<'_, PyAny>) -> Option<PyResult<Raster>> {
    let samples = samples.cast::<PyArray2<T>>().ok()?;
    let size = [samples.shape()[0], samples.shape()[1]];
    Some(
        samples
            .to_vec()
            .map_err(PyErr::from)
            .and_then(|samples| Raster::new(name, size, samples).map_err(raise)),
    )
}

impl Extras<'_> {
    /// Puts them among the options.
    pub fn apply(&self, options: &mut PlaceOptions, map: &Source) -> PyResult<()> {
        let Self(values, fixed, check, is_own_values) = self;
        for (given, option, name) in [
            (values, &mut options.map.values, "the values"),
            (fixed, &mut options.fixed, "the fixed units"),
            (check, &mut options.check, "the layout"),
        ] {
            if let Some(given) = given {
                *option = Some(given.source(name)?);
            }
        }
        if *is_own_values {
            options.map.values = Some(map.clone());
        }
        Ok(())
    }
}
