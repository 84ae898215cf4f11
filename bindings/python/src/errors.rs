//! wobble's errors as exceptions, and its warnings as Python's.

use pyo3::prelude::*;

pyo3::import_exception!(wobble.errors, Error);
pyo3::import_exception!(wobble.errors, InputError);
pyo3::import_exception!(wobble.errors, NoAdapterError);
pyo3::import_exception!(wobble.errors, DeviceError);
pyo3::import_exception!(wobble.errors, OutputError);

pub trait Raise<T> {
    /// An error becomes the exception of its kind, with the same message.
    fn raise(self) -> PyResult<T>;
}

impl<T> Raise<T> for wobble::Result<T> {
    fn raise(self) -> PyResult<T> {
        self.map_err(|error| match error {
            wobble::Error::Input(message) => InputError::new_err(message),
            wobble::Error::NoAdapter(message) => NoAdapterError::new_err(message),
            wobble::Error::Device(message) => DeviceError::new_err(message),
            wobble::Error::Output(message) => OutputError::new_err(message),
            other => Error::new_err(other.to_string()),
        })
    }
}

pub fn warn_of(py: Python, warnings: Vec<String>) -> PyResult<()> {
    warnings.into_iter().try_for_each(|message| py.import("wobble.errors")?.call_method1("warn", (message,)).map(drop))
}
