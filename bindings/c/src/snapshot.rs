//! The state of a simulation at one moment.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr::null;

use wobble::glam::DVec3;
use wobble::{BodyState, ContactForce, Detail, ProbeState, Snapshot};

use crate::arguments::output;
use crate::handles::{WobbleBody, WobbleSimulation};
use crate::math::{WobblePose, WobbleVec3};
use crate::status::{Failure, Outcome, WobbleStatus, boundary};
use crate::store::Store;

/// For `wobble_watch`: nothing.
pub const WOBBLE_DETAIL_NONE: u32 = 0;
/// The figures of each body, without the particles and vertices.
pub const WOBBLE_DETAIL_SUMMARY: u32 = 1;
/// Everything.
pub const WOBBLE_DETAIL_FULL: u32 = 2;

/// A named part of a body: its middle, and how it has turned.
#[repr(C)]
pub struct WobbleRegionState {
    pub name: *const c_char,
    pub pose: WobblePose,
}

#[repr(C)]
pub struct WobbleRigidState {
    /// What would put it where it is. That need not be its centre of mass.
    pub pose: WobblePose,
    /// Degrees a second, about the world's axes.
    pub spin: WobbleVec3,
}

#[repr(C)]
pub struct WobbleBodyState {
    pub body: WobbleBody,
    pub name: *const c_char,
    pub mass: f64,
    /// The centre of mass, and its velocity.
    pub center: WobbleVec3,
    pub velocity: WobbleVec3,
    /// Inside its visible surface.
    pub volume: f64,
    /// In a flat scene, what it covers; otherwise 0.
    pub area: f64,
    pub kinetic_energy: f64,
    pub elastic_energy: f64,
    pub gravitational_energy: f64,
    /// The corners of the box round it.
    pub min: WobbleVec3,
    pub max: WobbleVec3,
    /// How many connected pieces it is in.
    pub pieces: usize,
    /// Null unless it is rigid.
    pub rigid: *const WobbleRigidState,
    pub region_count: usize,
    pub regions: *const *const WobbleRegionState,
    pub particle_count: usize,
    pub particles: *const WobbleVec3,
    pub velocities: *const WobbleVec3,
    /// Of its visible mesh, in the order in which they were given, and then any that tears have added.
    pub vertex_count: usize,
    pub vertices: *const WobbleVec3,
}

/// A skin, which may be a deformable collider, or a character.
#[repr(C)]
pub struct WobbleSkinState {
    pub name: *const c_char,
    pub vertex_count: usize,
    pub vertices: *const WobbleVec3,
}

#[repr(C)]
pub struct WobbleProbeState {
    pub name: *const c_char,
    /// Its figures, and their names, such as "fx".
    pub count: usize,
    pub keys: *const *const c_char,
    pub values: *const f64,
}

/// What one thing does to another that it touches, as the mean over a frame.
#[repr(C)]
pub struct WobbleContactForce {
    pub between: [*const c_char; 2],
    /// On the first. The second gets the opposite.
    pub force: WobbleVec3,
    /// On the first, about `point`.
    pub torque: WobbleVec3,
    /// The centre of pressure.
    pub point: WobbleVec3,
}

/// Everything measured at one moment, in world coordinates.
#[repr(C)]
pub struct WobbleSnapshot {
    pub time: f64,
    /// The scene's in its order, then the others as they were added.
    pub body_count: usize,
    pub bodies: *const *const WobbleBodyState,
    pub skin_count: usize,
    pub skins: *const *const WobbleSkinState,
    pub character_count: usize,
    pub characters: *const *const WobbleSkinState,
    pub probe_count: usize,
    pub probes: *const *const WobbleProbeState,
    /// None unless forces are measured.
    pub contact_count: usize,
    pub contacts: *const *const WobbleContactForce,
}

fn detail_of(detail: u32) -> Outcome<Detail> {
    match detail {
        WOBBLE_DETAIL_SUMMARY => Ok(Detail::Summary),
        WOBBLE_DETAIL_FULL => Ok(Detail::Full),
        _ => Err(Failure::input(format!(
            "there is no detail {detail}; give WOBBLE_DETAIL_SUMMARY or WOBBLE_DETAIL_FULL"
        ))),
    }
}

fn body(owner: WobbleSimulation, body: &BodyState, store: &Store) -> WobbleBodyState {
    let rigid = body
        .rigid
        .map(|it| WobbleRigidState { pose: WobblePose::new(it.position, it.orientation), spin: it.spin.into() });
    WobbleBodyState {
        body: owner.body(body.id),
        name: store.text(&body.name),
        mass: body.mass,
        center: body.center.into(),
        velocity: body.velocity.into(),
        volume: body.volume,
        area: body.area.unwrap_or(0.0),
        kinetic_energy: body.kinetic_energy,
        elastic_energy: body.elastic_energy,
        gravitational_energy: body.gravitational_energy,
        min: body.bounds.0.into(),
        max: body.bounds.1.into(),
        pieces: body.pieces,
        rigid: rigid.map_or(null(), |rigid| store.one(rigid)),
        region_count: body.regions.len(),
        regions: store.list(&body.regions, |it, store| WobbleRegionState {
            name: store.text(&it.name),
            pose: WobblePose::new(it.position, it.orientation),
        }),
        particle_count: body.particles.len(),
        particles: store.vectors(&body.particles),
        velocities: store.vectors(&body.velocities),
        vertex_count: body.vertices.len(),
        vertices: store.vectors(&body.vertices),
    }
}

fn skin(name: &str, vertices: &[DVec3], store: &Store) -> WobbleSkinState {
    WobbleSkinState { name: store.text(name), vertex_count: vertices.len(), vertices: store.vectors(vertices) }
}

fn probe(probe: &ProbeState, store: &Store) -> WobbleProbeState {
    let (keys, values): (Vec<_>, Vec<_>) = probe.values.iter().map(|(key, value)| (store.text(key), *value)).unzip();
    WobbleProbeState {
        name: store.text(&probe.name),
        count: keys.len(),
        keys: store.array(&keys),
        values: store.array(&values),
    }
}

fn contact(contact: &ContactForce, store: &Store) -> WobbleContactForce {
    let between = contact.between.each_ref().map(|name| store.text(name));
    WobbleContactForce {
        between,
        force: contact.force.into(),
        torque: contact.torque.into(),
        point: contact.point.into(),
    }
}

fn stored(owner: WobbleSimulation, snapshot: &Snapshot, store: &Store) -> *const WobbleSnapshot {
    let contacts = snapshot.contacts.as_deref().unwrap_or_default();
    store.one(WobbleSnapshot {
        time: snapshot.time,
        body_count: snapshot.bodies.len(),
        bodies: store.list(&snapshot.bodies, |it, store| body(owner, it, store)),
        skin_count: snapshot.skins.len(),
        skins: store.list(&snapshot.skins, |it, store| skin(&it.name, &it.vertices, store)),
        character_count: snapshot.characters.len(),
        characters: store.list(&snapshot.characters, |it, store| skin(&it.name, &it.vertices, store)),
        probe_count: snapshot.probes.len(),
        probes: store.list(&snapshot.probes, probe),
        contact_count: contacts.len(),
        contacts: store.list(contacts, contact),
    })
}

/// Waits for the GPU, and measures the world.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_read(
    simulation: WobbleSimulation,
    detail: u32,
    snapshot: Option<&mut MaybeUninit<*const WobbleSnapshot>>,
) -> WobbleStatus {
    boundary(|| {
        let snapshot = output("snapshot", snapshot)?;
        let detail = detail_of(detail)?;
        snapshot.write(simulation.ask(|it, answers| Ok(stored(simulation, &it.read(detail)?, answers.read.renew())))?);
        Ok(())
    })
}

/// Keeps `wobble_latest` fresh with this much detail.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_watch(simulation: WobbleSimulation, detail: u32) -> WobbleStatus {
    boundary(|| {
        let detail = (detail != WOBBLE_DETAIL_NONE).then(|| detail_of(detail)).transpose()?;
        simulation.with(|it| {
            it.watch(detail);
            Ok(())
        })
    })
}

/// The newest watched state that has come back, with no wait. `*snapshot` is null until one has.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_latest(
    simulation: WobbleSimulation,
    snapshot: Option<&mut MaybeUninit<*const WobbleSnapshot>>,
) -> WobbleStatus {
    boundary(|| {
        let snapshot = output("snapshot", snapshot)?;
        snapshot.write(simulation.ask(|it, answers| {
            it.poll()?;
            Ok(it.latest().map_or(null(), |latest| stored(simulation, latest, answers.latest.renew())))
        })?);
        Ok(())
    })
}
