//! The handle of something in a simulation.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
pub use wobble::bridge::Kind;
use wobble::{Error, Result, Simulation};

/// A body, collider, character, skin or attachment of one simulation.
///
/// Unlike its name, it never comes to mean another thing: once that is removed, using it is an error.
#[pyclass(module = "wobble", frozen, eq, hash)]
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Thing {
    /// The number of its simulation.
    pub owner: u64,
    pub kind: Kind,
    pub bits: u64,
    /// What events, forces and paths call it. An attachment's may be empty.
    #[pyo3(get)]
    pub name: String,
}

#[pymethods]
impl Thing {
    /// "body", "collider", "skin" or "attachment". A character is a collider.
    #[getter]
    fn kind(&self) -> &'static str {
        self.kind.word()
    }

    /// For `pickle` and `copy`, so that snapshots can go through those.
    #[staticmethod]
    fn _revive(owner: u64, kind: &str, bits: u64, name: String) -> Option<Self> {
        Some(Self { owner, kind: Kind::ALL.into_iter().find(|it| it.word() == kind)?, bits, name })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let revive = py.get_type::<Self>().getattr("_revive")?;
        (revive, (self.owner, self.kind.word(), self.bits, &self.name)).into_bound_py_any(py)
    }

    fn __repr__(&self) -> String {
        format!("<wobble.Thing {} {:?}>", self.kind.word(), self.name)
    }
}

impl Thing {
    pub fn called(simulation: &Simulation, owner: u64, kind: Kind, name: &str) -> Option<Self> {
        Some(Self { owner, kind, bits: kind.find(simulation, name)?, name: name.into() })
    }

    /// Refuses it unless its name still means it in the simulation with this number.
    pub fn check(&self, simulation: &Simulation, owner: u64) -> Result<()> {
        let (kind, name) = (self.kind.word(), &self.name);
        if self.owner != owner {
            return Err(Error::Input(format!(
                "the {kind} {name:?} belongs to another simulation; give its name instead"
            )));
        }
        self.kind.check(simulation, name, self.bits)
    }
}
