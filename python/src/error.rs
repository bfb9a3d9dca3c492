//! The library's errors as Python's, with the messages that the command prints.

use bitplan::Error;
use pyo3::exceptions::{PyRuntimeError, PyTimeoutError, PyValueError};
use pyo3::{PyErr, create_exception};

create_exception!(
    bitplan,
    InfeasibleError,
    PyValueError,
    "It is proved that no plan or layout can meet the options."
);

pub fn raise(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let message = error.to_string();
    match error {
        Error::File(bitplan::FileError { io: Some(kind), .. }) => std::io::Error::new(kind, message).into(),
        Error::File(_) | Error::Usage(_) => PyValueError::new_err(message),
        Error::Infeasible(_) => InfeasibleError::new_err(message),
        Error::Stopped(_) => PyTimeoutError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}
