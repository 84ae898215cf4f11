//! What a simulation reports, as the dataclasses of `wobble.records`.

use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use wobble::bridge::{self, Bits, Picture, Structure, Surface, Vertex};
use wobble::glam::{DQuat, DVec3};
use wobble::{BodyState, Bone, ContactForce, Event, Hit, Snapshot};

use crate::thing::{Kind, Thing};

pub type Object<'py> = Bound<'py, PyAny>;

/// An instance of one of the dataclasses, from its fields.
macro_rules! record {
    ($py:expr, $class:literal, $($field:ident = $value:expr),* $(,)?) => {{
        let fields = PyDict::new($py);
        $(fields.set_item(stringify!($field), $value)?;)*
        $py.import("wobble.records")?.call_method($class, (), Some(&fields))
    }};
}

/// Writes the records of one simulation. A flat one's vectors have two numbers.
#[derive(Clone, Copy)]
pub struct Recorder<'py> {
    pub py: Python<'py>,
    pub owner: u64,
    pub is_flat: bool,
}

impl<'py> Recorder<'py> {
    fn axes(self) -> usize {
        if self.is_flat { 2 } else { 3 }
    }

    fn rows<T: Element>(self, width: usize, numbers: impl IntoIterator<Item = T>) -> PyResult<Object<'py>> {
        let numbers = Vec::from_iter(numbers);
        let shape = [numbers.len() / width, width];
        Ok(PyArray1::from_vec(self.py, numbers).reshape(shape)?.into_any())
    }

    pub fn vector(self, vector: DVec3) -> Object<'py> {
        PyArray1::from_slice(self.py, &vector.to_array()[..self.axes()]).into_any()
    }

    fn vectors(self, vectors: &[DVec3]) -> PyResult<Object<'py>> {
        self.rows(self.axes(), vectors.iter().flat_map(|it| it.to_array().into_iter().take(self.axes())))
    }

    /// Something that turns about an axis, which in a flat world is always z.
    pub fn axial(self, vector: DVec3) -> Object<'py> {
        let numbers = &vector.to_array()[if self.is_flat { 2 } else { 0 }..];
        PyArray1::from_slice(self.py, numbers).into_any()
    }

    pub fn quaternion(self, rotation: DQuat) -> Object<'py> {
        PyArray1::from_slice(self.py, &rotation.to_array()).into_any()
    }

    pub fn each<T>(self, items: &[T], record: impl Fn(Self, &T) -> PyResult<Object<'py>>) -> PyResult<Object<'py>> {
        items.iter().map(|item| record(self, item)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(self.py)
    }

    pub fn snapshot(self, snapshot: &Snapshot) -> PyResult<Object<'py>> {
        let skin =
            |name: &str, vertices| record!(self.py, "SkinState", name = name, vertices = self.vectors(vertices)?);
        let skins: PyResult<Vec<_>> = snapshot.skins.iter().map(|it| skin(&it.name, &it.vertices)).collect();
        let characters: PyResult<Vec<_>> = snapshot.characters.iter().map(|it| skin(&it.name, &it.vertices)).collect();
        let probes = PyDict::new(self.py);
        for probe in &snapshot.probes {
            probes.set_item(&probe.name, probe.values.iter().copied().into_py_dict(self.py)?)?;
        }
        record!(
            self.py,
            "Snapshot",
            time = snapshot.time,
            bodies = self.each(&snapshot.bodies, Self::body)?,
            skins = skins?,
            characters = characters?,
            probes = probes,
            contacts = snapshot.contacts.as_ref().map(|contacts| self.each(contacts, Self::contact)).transpose()?,
        )
    }

    fn body(self, body: &BodyState) -> PyResult<Object<'py>> {
        let regions = PyDict::new(self.py);
        for region in &body.regions {
            regions.set_item(&region.name, self.pose(region.position, region.orientation)?)?;
        }
        record!(
            self.py,
            "BodyState",
            id = Thing { owner: self.owner, kind: Kind::Body, bits: body.id.to_bits(), name: body.name.clone() },
            name = &body.name,
            mass = body.mass,
            center = self.vector(body.center),
            velocity = self.vector(body.velocity),
            volume = body.volume,
            area = body.area,
            kinetic_energy = body.kinetic_energy,
            elastic_energy = body.elastic_energy,
            gravitational_energy = body.gravitational_energy,
            bounds = self.vectors(&[body.bounds.0, body.bounds.1])?,
            pieces = body.pieces,
            pose = body.rigid.map(|rigid| self.pose(rigid.position, rigid.orientation)).transpose()?,
            spin = body.rigid.map(|rigid| self.axial(rigid.spin)),
            regions = regions,
            particles = self.vectors(&body.particles)?,
            velocities = self.vectors(&body.velocities)?,
            vertices = self.vectors(&body.vertices)?,
        )
    }

    pub fn pose(self, position: DVec3, orientation: DQuat) -> PyResult<Object<'py>> {
        record!(self.py, "Pose", position = self.vector(position), orientation = self.quaternion(orientation))
    }

    pub fn contact(self, contact: &ContactForce) -> PyResult<Object<'py>> {
        record!(
            self.py,
            "ContactForce",
            between = (&contact.between[0], &contact.between[1]),
            force = self.vector(contact.force),
            torque = self.axial(contact.torque),
            point = self.vector(contact.point),
        )
    }

    pub fn event(self, event: &Event) -> PyResult<Object<'py>> {
        let between = (&event.between[0], &event.between[1]);
        record!(self.py, "Event", time = event.time, kind = bridge::event_word(event.kind), between = between)
    }

    pub fn hit(self, hit: &Hit, body: Thing) -> PyResult<Object<'py>> {
        record!(
            self.py,
            "Hit",
            body = body,
            point = self.vector(hit.point),
            distance = hit.distance,
            particle = hit.particle,
        )
    }

    pub fn bone(self, bone: &Bone) -> PyResult<Object<'py>> {
        let rest = self.rows(4, bone.rest.transpose().to_cols_array())?;
        record!(self.py, "Bone", name = &bone.name, parent = bone.parent, rest = rest)
    }

    pub fn mesh(self, (surface, vertices): &(Surface, Vec<Vertex>)) -> PyResult<Object<'py>> {
        let materials = surface.materials.iter().map(|(name, run)| (name, run.start / 3, run.end / 3));
        record!(
            self.py,
            "Mesh",
            name = &surface.name,
            positions = self.rows(3, vertices.iter().flat_map(|vertex| vertex.position))?,
            normals = self.rows(3, vertices.iter().flat_map(|vertex| vertex.normal))?,
            strains = PyArray1::from_iter(self.py, vertices.iter().map(|vertex| vertex.strain)),
            uvs = self.rows(2, surface.uvs.iter().flat_map(|uv| uv.to_array()))?,
            triangles = self.rows(3, surface.indices.iter().copied())?,
            sources = PyArray1::from_slice(self.py, &surface.sources),
            materials = materials.collect::<Vec<_>>(),
            visible = surface.visible,
        )
    }

    pub fn structure(self, Structure { masses, springs }: Structure) -> PyResult<Object<'py>> {
        let masses = PyArray1::from_vec(self.py, masses);
        record!(self.py, "Structure", masses = masses, springs = self.rows(2, springs.into_flattened())?)
    }

    pub fn picture(self, Picture { size: [width, height], channels, bytes }: Picture) -> PyResult<Object<'py>> {
        Ok(PyArray1::from_vec(self.py, bytes).reshape([height as usize, width as usize, channels])?.into_any())
    }
}
