//! What a simulation reports, as the plain objects that `records.ts` describes.

use js_sys::{Array, Float32Array, Float64Array, Object, Uint8ClampedArray, Uint32Array};
use wasm_bindgen::JsValue;
use wobble::bridge::{self, Bits, Kind, Picture, Space, Structure, Surface, Vertex};
use wobble::glam::{DQuat, DVec3};
use wobble::{BodyState, Bone, ContactForce, Event, Hit, Snapshot};

macro_rules! record {
    ($($field:ident: $value:expr),* $(,)?) => {
        $crate::records::table([$((stringify!($field), JsValue::from($value))),*])
    };
}
pub(crate) use record;

/// Its keys are defined and not assigned, so that any name of a user's is only a key.
pub fn table<'a>(entries: impl IntoIterator<Item = (&'a str, JsValue)>) -> JsValue {
    let entries: Array = entries.into_iter().map(|(key, value)| Array::of2(&key.into(), &value)).collect();
    Object::from_entries(&entries).map_or_else(|error| error, JsValue::from)
}

pub fn each<T>(items: &[T], record: impl Fn(&T) -> JsValue) -> JsValue {
    items.iter().map(record).collect::<Array>().into()
}

fn numbers(numbers: &[f64]) -> JsValue {
    each(numbers, |number| (*number).into())
}

fn floats(numbers: impl IntoIterator<Item = f32>) -> Float32Array {
    Vec::from_iter(numbers).as_slice().into()
}

fn pair(names: &[String; 2]) -> JsValue {
    each(names, |name| name.into())
}

/// The package makes a `Thing` of it.
pub fn thing(kind: Kind, id: u64, name: &str) -> JsValue {
    record! { kind: kind.word(), id: id, name: name }
}

/// Writes the records that have vectors. In a flat world those have two numbers.
#[derive(Clone, Copy)]
pub struct Recorder {
    pub space: Space,
}

impl Recorder {
    fn axes(self) -> usize {
        if self.space.is_flat { 2 } else { 3 }
    }

    fn vector(self, vector: DVec3) -> JsValue {
        numbers(&vector.to_array()[..self.axes()])
    }

    fn vectors(self, vectors: &[DVec3]) -> Float64Array {
        Vec::from_iter(vectors.iter().flat_map(|it| it.to_array().into_iter().take(self.axes()))).as_slice().into()
    }

    /// Something that turns about an axis, which in a flat world is always z.
    fn axial(self, vector: DVec3) -> JsValue {
        numbers(&vector.to_array()[if self.space.is_flat { 2 } else { 0 }..])
    }

    pub fn pose(self, position: DVec3, orientation: DQuat) -> JsValue {
        record! { position: self.vector(position), orientation: numbers(&orientation.to_array()) }
    }

    pub fn load(self, (force, torque): (DVec3, DVec3)) -> JsValue {
        record! { force: self.vector(force), torque: self.axial(torque) }
    }

    pub fn hit(self, hit: &Hit, body: JsValue) -> JsValue {
        record! { body: body, point: self.vector(hit.point), distance: hit.distance, particle: hit.particle }
    }

    pub fn snapshot(self, snapshot: &Snapshot) -> JsValue {
        let skin = |name: &str, vertices: &[DVec3]| record! { name: name, vertices: self.vectors(vertices) };
        let probes = snapshot.probes.iter().map(|probe| {
            (probe.name.as_str(), table(probe.values.iter().map(|&(quantity, value)| (quantity, value.into()))))
        });
        record! {
            time: snapshot.time,
            bodies: each(&snapshot.bodies, |body| self.body(body)),
            skins: each(&snapshot.skins, |it| skin(&it.name, &it.vertices)),
            characters: each(&snapshot.characters, |it| skin(&it.name, &it.vertices)),
            probes: table(probes),
            contacts: snapshot.contacts.as_ref().map(|contacts| each(contacts, |contact| self.contact(contact))),
        }
    }

    fn body(self, body: &BodyState) -> JsValue {
        record! {
            id: thing(Kind::Body, body.id.to_bits(), &body.name),
            name: &body.name,
            mass: body.mass,
            center: self.vector(body.center),
            velocity: self.vector(body.velocity),
            volume: body.volume,
            area: body.area,
            kineticEnergy: body.kinetic_energy,
            elasticEnergy: body.elastic_energy,
            gravitationalEnergy: body.gravitational_energy,
            bounds: record! { min: self.vector(body.bounds.0), max: self.vector(body.bounds.1) },
            pieces: body.pieces,
            pose: body.rigid.map(|rigid| self.pose(rigid.position, rigid.orientation)),
            spin: body.rigid.map(|rigid| self.axial(rigid.spin)),
            regions: table(body.regions.iter().map(|it| (it.name.as_str(), self.pose(it.position, it.orientation)))),
            particles: self.vectors(&body.particles),
            velocities: self.vectors(&body.velocities),
            vertices: self.vectors(&body.vertices),
        }
    }

    fn contact(self, contact: &ContactForce) -> JsValue {
        record! {
            between: pair(&contact.between),
            force: self.vector(contact.force),
            torque: self.axial(contact.torque),
            point: self.vector(contact.point),
        }
    }
}

pub fn event(event: &Event) -> JsValue {
    record! { time: event.time, kind: bridge::event_word(event.kind), between: pair(&event.between) }
}

pub fn bone(bone: &Bone) -> JsValue {
    record! { name: &bone.name, parent: bone.parent, rest: floats(bone.rest.to_cols_array()) }
}

pub fn mesh((surface, vertices): &(Surface, Vec<Vertex>)) -> JsValue {
    record! {
        name: &surface.name,
        firstVertex: surface.vertices.start,
        positions: floats(vertices.iter().flat_map(|vertex| vertex.position)),
        normals: floats(vertices.iter().flat_map(|vertex| vertex.normal)),
        strains: floats(vertices.iter().map(|vertex| vertex.strain)),
        uvs: floats(surface.uvs.iter().flat_map(|uv| uv.to_array())),
        triangles: Uint32Array::from(surface.indices.as_slice()),
        sources: Uint32Array::from(surface.sources.as_slice()),
        materials: each(&surface.materials, |(name, run)| record! { name: name, start: run.start / 3, end: run.end / 3 }),
        visible: surface.visible,
    }
}

pub fn structure(Structure { masses, springs }: &Structure) -> JsValue {
    record! { masses: Float32Array::from(masses.as_slice()), springs: Uint32Array::from(springs.as_flattened()) }
}

pub fn picture(picture: &Picture) -> JsValue {
    record! { width: picture.size[0], height: picture.size[1], data: Uint8ClampedArray::from(picture.rgba().as_slice()) }
}
