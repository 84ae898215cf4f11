//! `wobble.Scene`.

use std::path::PathBuf;
use std::time::Instant;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping};
use wobble::bridge;

use crate::errors::{Raise, warn_of};
use crate::input::Tree;
use crate::running::SIGNAL_INTERVAL;

type Keywords<'a, 'py> = &'a Bound<'py, PyDict>;

/// The description of a world, checked and ready to simulate.
///
/// Its keywords are the tables of a scene file: `Scene(world={...}, body=[{...}])`.
#[pyclass(module = "wobble")]
pub struct Scene(pub wobble::Scene);

impl Scene {
    fn add(&mut self, list: &str, keys: Option<Keywords>) -> PyResult<Option<String>> {
        bridge::add_to_scene(&mut self.0, list, Tree::of_keywords(list, keys)?.value).raise()
    }
}

#[pymethods]
impl Scene {
    #[new]
    #[pyo3(signature = (**keys))]
    fn new(keys: Option<Keywords>) -> PyResult<Self> {
        bridge::scene_of(Tree::of_keywords("scene", keys)?.value).map(Self).raise()
    }

    /// Reads a scene file. A mesh file gives a scene that throws it down a staircase.
    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        wobble::Scene::load(path).map(Self).raise()
    }

    /// Reads a scene from TOML. The paths in it start from the working directory.
    #[staticmethod]
    fn parse(text: &str) -> PyResult<Self> {
        wobble::Scene::parse(text).map(Self).raise()
    }

    /// One of the built-in scenes that `wobble.examples()` lists.
    #[staticmethod]
    fn example(name: &str) -> PyResult<Self> {
        wobble::Scene::example(name).map(Self).raise()
    }

    /// Replaces or adds the value at a path such as "cube.material.young". An error changes nothing.
    fn set(&mut self, path: &str, value: &Bound<PyAny>) -> PyResult<()> {
        bridge::set_in_scene(&mut self.0, vec![(path.into(), Tree::of(path, value)?.value)]).raise()
    }

    /// A copy with these values, by their paths.
    fn with_values(&self, values: &Bound<PyMapping>) -> PyResult<Self> {
        let read = |item: Bound<PyAny>| {
            let (path, value): (String, Bound<PyAny>) = item.extract()?;
            Tree::of(&path, &value).map(|tree| (path, tree.value))
        };
        let mut copy = self.0.clone();
        bridge::set_in_scene(&mut copy, values.items()?.iter().map(read).collect::<PyResult<_>>()?).raise()?;
        Ok(Self(copy))
    }

    /// Adds a [[body]], and returns its name.
    #[pyo3(signature = (**keys))]
    fn add_body(&mut self, keys: Option<Keywords>) -> PyResult<Option<String>> {
        self.add("body", keys)
    }

    /// Adds a [[collider]], and returns its name.
    #[pyo3(signature = (**keys))]
    fn add_collider(&mut self, keys: Option<Keywords>) -> PyResult<Option<String>> {
        self.add("collider", keys)
    }

    /// Adds a [[character]], and returns its name.
    #[pyo3(signature = (**keys))]
    fn add_character(&mut self, keys: Option<Keywords>) -> PyResult<Option<String>> {
        self.add("character", keys)
    }

    /// Adds a [[skin]], and returns its name.
    #[pyo3(signature = (**keys))]
    fn add_skin(&mut self, keys: Option<Keywords>) -> PyResult<Option<String>> {
        self.add("skin", keys)
    }

    /// Adds an [[attachment]].
    #[pyo3(signature = (**keys))]
    fn add_attachment(&mut self, keys: Option<Keywords>) -> PyResult<()> {
        self.add("attachment", keys).map(drop)
    }

    /// Simulates from the start, and writes a .glb, .usda, .pc2 or numbered .obj files.
    ///
    /// The keywords are the flags of `wobble bake`. An error or Ctrl-C leaves an earlier file as it was.
    #[pyo3(signature = (path, **options))]
    fn bake(this: &Bound<Self>, path: PathBuf, options: Option<Keywords>) -> PyResult<()> {
        let (py, scene, options) = (this.py(), this.try_borrow()?.0.clone(), Tree::of_keywords("bake", options)?.value);
        let (mut looked, mut interruption) = (Instant::now(), None);
        let mut carry_on = || {
            if interruption.is_none() && looked.elapsed() > SIGNAL_INTERVAL {
                interruption = Python::attach(|py| py.check_signals()).err();
                looked = Instant::now();
            }
            interruption.as_ref().map_or(Ok(()), |_| Err(wobble::Error::Output("interrupted".into())))
        };
        let baked = py.detach(|| bridge::bake(&scene, &path, options, &mut carry_on));
        interruption.map_or_else(|| warn_of(py, baked.raise()?), Err)
    }

    fn __copy__(&self) -> Self {
        Self(self.0.clone())
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.__copy__()
    }
}
