//! The state of a simulation as one JSON object a line.
//!
//! Numbers have every digit of an f64, since an f32 a kilometre out is 0.06 mm from its neighbour.

use std::collections::BTreeSet;
use std::io::{self, Write};

use glam::{DQuat, DVec3};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use crate::cook::CookedBody;
use crate::def::{BodyId, ColliderId};
use crate::scene::CookedScene;
use crate::simulation::{BodyState, CharacterState, ContactForce, Detail, Event, EventKind, RegionState, Snapshot};
use crate::world::{Visible, World};

/// Writes the lines of `wobble run --json`.
pub struct JsonLines<'a> {
    cooked: &'a CookedScene,
    is_full: bool,
    /// The bodies of the line before. Their structure, and their skins', has been written.
    known: BTreeSet<BodyId>,
    /// Likewise its characters.
    known_characters: BTreeSet<ColliderId>,
}

impl<'a> JsonLines<'a> {
    pub fn new(cooked: &'a CookedScene, detail: Detail) -> Self {
        Self {
            cooked,
            is_full: matches!(detail, Detail::Full),
            known: BTreeSet::new(),
            known_characters: BTreeSet::new(),
        }
    }

    /// Writes one line; `events` are those since the line before, and the `world` is the snapshot's.
    pub fn write(
        &mut self,
        out: &mut impl Write,
        world: &World,
        snapshot: &Snapshot,
        events: &[Event],
    ) -> io::Result<()> {
        let parted = events.iter().filter(|event| matches!(event.kind, EventKind::Tear | EventKind::Cut));
        parted.filter_map(|event| snapshot.body(&event.between[0])).for_each(|body| _ = self.known.remove(&body.id));
        let present = snapshot.bodies.iter().map(|body| body.id).collect();
        let line = Line {
            time: snapshot.time,
            bodies: snapshot
                .bodies
                .iter()
                .zip(world.bodies())
                .map(|(state, body)| self.body(state, &body.cooked))
                .collect(),
            skins: self.is_full.then(|| self.skins(snapshot, world)),
            characters: self.is_full.then(|| snapshot.characters.iter().map(|it| self.character(it)).collect()),
            probes: probes(snapshot),
            contacts: snapshot.contacts.iter().flatten().map(|contact| self.contact(contact)).collect(),
            events: events.iter().map(EventLine::from).collect(),
        };
        serde_json::to_writer(&mut *out, &line)?;
        self.known = present;
        self.known_characters = snapshot.characters.iter().map(|character| character.id).collect();
        out.write_all(b"\n")
    }

    fn point(&self, vector: DVec3) -> Point {
        Point { vector, axes: self.cooked.scene.world.dimensions as usize }
    }

    fn points<'s>(&self, vectors: &'s [DVec3]) -> Points<'s> {
        Points { vectors, axes: self.cooked.scene.world.dimensions as usize }
    }

    /// Something that turns about an axis, which in a flat scene is always z.
    fn axial(&self, vector: DVec3) -> Value {
        if self.cooked.scene.world.is_flat() { vector.z.into() } else { vector.to_array().into() }
    }

    fn contact<'s>(&self, contact: &'s ContactForce) -> ContactLine<'s> {
        ContactLine {
            between: &contact.between,
            force: self.point(contact.force),
            torque: self.axial(contact.torque),
            point: self.point(contact.point),
        }
    }

    fn pose(&self, position: DVec3, orientation: DQuat) -> Pose {
        let angle = self.cooked.scene.world.is_flat().then(|| flat_angle(orientation));
        Pose { position: self.point(position), orientation: orientation.to_array(), angle }
    }

    fn body<'s>(&'s self, state: &'s BodyState, body: &'s CookedBody) -> BodyLine<'s> {
        BodyLine {
            name: &state.name,
            mass: state.mass,
            center: self.point(state.center),
            velocity: self.point(state.velocity),
            volume: state.volume,
            area: state.area,
            kinetic_energy: state.kinetic_energy,
            elastic_energy: state.elastic_energy,
            gravitational_energy: state.gravitational_energy,
            bounds: Bounds { min: self.point(state.bounds.0), max: self.point(state.bounds.1) },
            pieces: state.pieces,
            rigid: state
                .rigid
                .map(|it| RigidLine { pose: self.pose(it.position, it.orientation), spin: self.axial(it.spin) }),
            regions: state.regions.iter().map(|region| self.region(region)).collect(),
            motion: self.is_full.then(|| Motion {
                particles: self.points(&state.particles),
                velocities: self.points(&state.velocities),
                vertices: self.points(&state.vertices),
            }),
            structure: (self.is_full && !self.known.contains(&state.id)).then(|| Structure {
                masses: &body.shape.masses,
                springs: body.springs().into_iter().map(|(ends, _)| ends).collect(),
                triangles: &body.surface.mesh.triangles,
            }),
        }
    }

    fn region<'s>(&self, region: &'s RegionState) -> RegionLine<'s> {
        RegionLine { name: &region.name, pose: self.pose(region.position, region.orientation) }
    }

    fn character<'s>(&'s self, state: &'s CharacterState) -> SkinLine<'s> {
        let planned = self.cooked.colliders.iter().find(|it| it.new.id == state.id);
        let mesh =
            planned.and_then(|it| it.new.cooked.mesh.as_ref()).filter(|_| !self.known_characters.contains(&state.id));
        let triangles = mesh.map(|mesh| mesh.triangles.as_slice());
        SkinLine { name: &state.name, vertices: self.points(&state.vertices), triangles }
    }

    fn skins<'s>(&'s self, snapshot: &'s Snapshot, world: &'s World) -> Vec<SkinLine<'s>> {
        let lines =
            snapshot.skins.iter().zip(world.visibles().filter(Visible::is_skin)).map(|(skin, visible)| SkinLine {
                name: &skin.name,
                vertices: self.points(&skin.vertices),
                triangles: (!self.known.contains(&visible.body.id))
                    .then_some(visible.surface.mesh.triangles.as_slice()),
            });
        lines.collect()
    }
}

/// How far something in a flat scene has turned, in degrees anticlockwise.
pub(super) fn flat_angle(orientation: DQuat) -> f64 {
    (orientation * DVec3::X).truncate().to_angle().to_degrees()
}

fn probes(snapshot: &Snapshot) -> Vec<Map<String, Value>> {
    let lines = snapshot.probes.iter().map(|probe| {
        let values = probe.values.iter().map(|(key, value)| (key.to_string(), (*value).into()));
        std::iter::once(("name".into(), probe.name.as_str().into())).chain(values).collect()
    });
    lines.collect()
}

#[derive(Serialize)]
struct Line<'a> {
    time: f64,
    bodies: Vec<BodyLine<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    skins: Option<Vec<SkinLine<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    characters: Option<Vec<SkinLine<'a>>>,
    probes: Vec<Map<String, Value>>,
    contacts: Vec<ContactLine<'a>>,
    events: Vec<EventLine<'a>>,
}

#[derive(Serialize)]
struct BodyLine<'a> {
    name: &'a str,
    mass: f64,
    center: Point,
    velocity: Point,
    volume: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    area: Option<f64>,
    kinetic_energy: f64,
    elastic_energy: f64,
    gravitational_energy: f64,
    bounds: Bounds,
    pieces: usize,
    #[serde(flatten)]
    rigid: Option<RigidLine>,
    regions: Vec<RegionLine<'a>>,
    #[serde(flatten)]
    motion: Option<Motion<'a>>,
    #[serde(flatten)]
    structure: Option<Structure<'a>>,
}

#[derive(Serialize)]
struct Motion<'a> {
    particles: Points<'a>,
    velocities: Points<'a>,
    vertices: Points<'a>,
}

#[derive(Serialize)]
struct Structure<'a> {
    masses: &'a [f32],
    springs: Vec<[u32; 2]>,
    triangles: &'a [[u32; 3]],
}

#[derive(Serialize)]
struct Bounds {
    min: Point,
    max: Point,
}

#[derive(Serialize)]
struct RegionLine<'a> {
    name: &'a str,
    #[serde(flatten)]
    pose: Pose,
}

#[derive(Serialize)]
struct RigidLine {
    #[serde(flatten)]
    pose: Pose,
    spin: Value,
}

#[derive(Serialize)]
struct ContactLine<'a> {
    between: &'a [String; 2],
    force: Point,
    torque: Value,
    point: Point,
}

#[derive(Serialize)]
struct Pose {
    position: Point,
    orientation: [f64; 4],
    #[serde(skip_serializing_if = "Option::is_none")]
    angle: Option<f64>,
}

#[derive(Serialize)]
struct SkinLine<'a> {
    name: &'a str,
    vertices: Points<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    triangles: Option<&'a [[u32; 3]]>,
}

#[derive(Serialize)]
struct EventLine<'a> {
    time: f64,
    kind: &'static str,
    between: &'a [String; 2],
}

impl<'a> From<&'a Event> for EventLine<'a> {
    fn from(event: &'a Event) -> Self {
        Self { time: event.time, kind: event.kind.word(), between: &event.between }
    }
}

/// A vector with as many numbers as the scene has dimensions.
struct Point {
    vector: DVec3,
    axes: usize,
}

impl Serialize for Point {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        self.vector.to_array()[..self.axes].serialize(output)
    }
}

struct Points<'a> {
    vectors: &'a [DVec3],
    axes: usize,
}

impl Serialize for Points<'_> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_seq(self.vectors.iter().map(|&vector| Point { vector, axes: self.axes }))
    }
}
