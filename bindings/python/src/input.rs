//! Python's values as trees of keys, vectors, rotations and names.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyInt, PyMapping, PySequence, PyString};
use serde_json::Value;
use wobble::bridge;
use wobble::glam::{DQuat, DVec3};

use crate::errors::InputError;
use crate::thing::Thing;

/// No scene is nested this deeply, but a list that holds itself is.
const MAX_DEPTH: usize = 32;

/// A value as a scene file would have it.
pub struct Tree {
    pub value: Value,
    /// Those that stand in it by their names.
    pub things: Vec<Thing>,
}

impl Tree {
    /// `name` is what a message calls it.
    pub fn of(name: &str, object: &Bound<PyAny>) -> PyResult<Self> {
        let mut reader = Reader { path: vec![name.into()], things: Vec::new() };
        Ok(Self { value: reader.read(object, 0)?, things: reader.things })
    }

    pub fn of_keywords(name: &str, keywords: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let none = || Ok(Self { value: serde_json::json!({}), things: Vec::new() });
        keywords.map_or_else(none, |keywords| Self::of(name, keywords))
    }

    /// The name of a thing, from that or from its handle, and the handle if it was that.
    pub fn of_thing(object: &Bound<PyAny>) -> PyResult<(String, Vec<Thing>)> {
        // A body's state stands for the body.
        match Self::of("thing", object.getattr_opt("id")?.as_ref().unwrap_or(object)) {
            Ok(Self { value: Value::String(name), things }) => Ok((name, things)),
            _ => {
                let given = object.get_type().name()?;
                Err(InputError::new_err(format!("expected a name or a wobble.Thing, not a value of type {given}")))
            }
        }
    }
}

struct Reader {
    /// The keys that lead to the value in hand.
    path: Vec<String>,
    things: Vec<Thing>,
}

impl Reader {
    fn read(&mut self, object: &Bound<PyAny>, depth: usize) -> PyResult<Value> {
        if depth > MAX_DEPTH {
            return Err(self.refuse("it holds itself; give plain lists and dicts"));
        }
        if let Ok(number) = object.cast::<PyFloat>() {
            // NaN and infinity become null, which the schema's check names.
            Ok(number.value().into())
        } else if let Ok(truth) = object.cast::<PyBool>() {
            Ok(truth.is_true().into())
        } else if object.is_instance_of::<PyInt>() {
            Ok(object.extract::<i64>().map_or_else(|_| object.extract::<f64>().ok().into(), Value::from))
        } else if let Ok(text) = object.cast::<PyString>() {
            Ok(text.to_cow()?.into())
        } else if let Ok(thing) = object.cast::<Thing>() {
            self.things.push(thing.get().clone());
            Ok(thing.get().name.as_str().into())
        } else if let Some(list) = object.cast::<PySequence>().ok().filter(|_| !object.is_instance_of::<PyBytes>()) {
            list.try_iter()?.map(|item| self.read(&item?, depth + 1)).collect()
        } else if let Ok(table) = object.cast::<PyMapping>() {
            self.read_table(table, depth)
        } else if object.hasattr("tolist")? {
            // NumPy's arrays and scalars, and other libraries' tensors.
            self.read(&object.call_method0("tolist")?, depth + 1)
        } else if object.hasattr("__fspath__")? {
            // Text is relative to the scene's file, but a `Path` means what it does everywhere else in Python.
            Ok(std::path::absolute(object.extract::<PathBuf>()?)?.to_string_lossy().into())
        } else {
            let given = object.get_type().name()?;
            Err(self.refuse(&format!(
                "cannot use a value of type {given}; give a number, text, a list, a dict or an array"
            )))
        }
    }

    /// A key whose value is `None` is left out, and so takes its default.
    fn read_table(&mut self, table: &Bound<PyMapping>, depth: usize) -> PyResult<Value> {
        let mut keys = serde_json::Map::new();
        for item in table.items()? {
            let (key, value): (Bound<PyAny>, Bound<PyAny>) = item.extract()?;
            if !value.is_none() {
                let key = key.str()?.to_cow()?.into_owned();
                self.path.push(key.clone());
                keys.insert(key, self.read(&value, depth + 1)?);
                self.path.pop();
            }
        }
        Ok(keys.into())
    }

    fn refuse(&self, fault: &str) -> PyErr {
        InputError::new_err(format!("{}: {fault}", self.path.join(".")))
    }
}

/// Reads vectors and turns as [`bridge::Space`] spells them.
#[derive(Clone, Copy)]
pub struct Space {
    pub is_flat: bool,
}

impl Space {
    fn read<T>(
        self,
        name: &str,
        object: &Bound<PyAny>,
        read: fn(bridge::Space, &Value) -> Result<T, &'static str>,
    ) -> PyResult<T> {
        read(bridge::Space { is_flat: self.is_flat }, &Tree::of(name, object)?.value)
            .map_err(|form| InputError::new_err(format!("{name}: expected {form}, all finite, and found {object:?}")))
    }

    pub fn vector(self, name: &str, object: &Bound<PyAny>) -> PyResult<DVec3> {
        self.read(name, object, bridge::Space::vector)
    }

    pub fn maybe_vector(self, name: &str, object: Option<&Bound<PyAny>>) -> PyResult<Option<DVec3>> {
        object.map(|object| self.vector(name, object)).transpose()
    }

    /// None if it is left out.
    pub fn spin(self, object: Option<&Bound<PyAny>>) -> PyResult<DVec3> {
        object.map_or(Ok(DVec3::ZERO), |object| self.read("spin", object, bridge::Space::spin))
    }

    /// No turn if it is left out.
    pub fn rotation(self, object: Option<&Bound<PyAny>>) -> PyResult<DQuat> {
        object.map_or(Ok(DQuat::IDENTITY), |object| self.read("rotation", object, bridge::Space::rotation))
    }
}
