//! The native half of the Python package. `python/wobble` has the other, and the types of both.

mod errors;
mod input;
mod records;
mod running;
mod scene;
mod simulation;
mod thing;

#[pyo3::pymodule]
mod _native {
    use std::path::PathBuf;

    use numpy::{PyReadonlyArray3, PyUntypedArrayMethods};
    use pyo3::prelude::*;
    use wobble::bridge::{self, Picture};

    use crate::errors::{Raise, warn_of};
    #[pymodule_export]
    use crate::scene::Scene;
    #[pymodule_export]
    use crate::simulation::{Checkpoint, Prefab, Simulation};
    #[pymodule_export]
    use crate::thing::Thing;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The names of the built-in scenes.
    #[pyfunction]
    fn examples() -> Vec<&'static str> {
        bridge::examples()
    }

    /// The JSON Schema of a scene, as text.
    #[pyfunction]
    fn schema() -> String {
        bridge::schema().to_string()
    }

    #[pyfunction]
    fn step_together(py: Python, simulations: Vec<Bound<Simulation>>, frames: i64) -> PyResult<()> {
        crate::running::step(py, simulations.iter().map(|it| &it.get().running).collect(), frames)
    }

    /// Each of the `frames` has three or four channels.
    #[pyfunction]
    fn write_clip(py: Python, path: PathBuf, frames: Vec<PyReadonlyArray3<u8>>, fps: f64) -> PyResult<()> {
        let picture = |frame: &PyReadonlyArray3<u8>| {
            let (shape, bytes) = (frame.shape(), frame.as_array().iter().copied().collect());
            Picture { size: [shape[1] as u32, shape[0] as u32], channels: shape[2], bytes }
        };
        let pictures = frames.iter().map(picture).collect();
        warn_of(py, py.detach(|| bridge::write_clip(&path, fps, pictures)).raise()?)
    }
}
