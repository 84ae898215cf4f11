//! The state of a simulation at one moment, as the CPU sees it.

use glam::{DQuat, DVec3};

use crate::def::{BodyId, ColliderId};

/// How much of the state to read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// The figures of each body, without the lists of particles and vertices.
    Summary,
    /// Everything.
    Full,
}

/// Everything measured at one moment, in world coordinates and SI units.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Snapshot {
    /// Seconds since the start.
    pub time: f64,
    /// Those that are in the world: the scene's in its order, then the others as they were added.
    pub bodies: Vec<BodyState>,
    /// In the same order.
    pub skins: Vec<SkinState>,
    /// In the same order.
    pub characters: Vec<CharacterState>,
    /// In the scene's order, without those whose body is not in the world.
    pub probes: Vec<ProbeState>,
    /// For each two things that touched in the last frame, if [forces are measured](crate::Simulation::measure_forces).
    pub contacts: Option<Vec<ContactForce>>,
}

impl Snapshot {
    /// The body with this name.
    pub fn body(&self, name: &str) -> Option<&BodyState> {
        self.bodies.iter().find(|body| body.name == name)
    }
}

/// One body of a [`Snapshot`].
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct BodyState {
    /// Names it for as long as it is in the world.
    pub id: BodyId,
    /// Its name in the scene.
    pub name: String,
    /// kg.
    pub mass: f64,
    /// The centre of mass, m.
    pub center: DVec3,
    /// Of the centre of mass, m/s.
    pub velocity: DVec3,
    /// Enclosed by the visible surface, m³; 0 for a flat or point body.
    pub volume: f64,
    /// In a flat scene, the area that it covers, m².
    pub area: Option<f64>,
    /// J.
    pub kinetic_energy: f64,
    /// Stored in its material, J. A balloon's gas is not counted.
    pub elastic_energy: f64,
    /// Relative to the world's origin, J.
    pub gravitational_energy: f64,
    /// The lowest and highest corner of the box around its visible surface, m.
    pub bounds: (DVec3, DVec3),
    /// How many connected pieces it is in.
    pub pieces: usize,
    /// How it lies and turns, if it is rigid.
    pub rigid: Option<RigidState>,
    /// Its named regions, in the scene's order.
    pub regions: Vec<RegionState>,
    /// The particles' positions, m. Empty in a summary.
    pub particles: Vec<DVec3>,
    /// The particles' velocities, m/s. Empty in a summary.
    pub velocities: Vec<DVec3>,
    /// The visible mesh's vertices in its file's order, m, and then any that regions, tears and cuts have added.
    /// Empty in a summary.
    pub vertices: Vec<DVec3>,
}

/// The pose and spin of a rigid body.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct RigidState {
    /// The `position` that would put it where it is, m. That need not be its centre of mass.
    pub position: DVec3,
    /// Likewise its `rotation`.
    pub orientation: DQuat,
    /// Degrees a second, about the world's axes.
    pub spin: DVec3,
}

/// What one thing does to another that it touches, as the mean over a frame.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct ContactForce {
    /// Their names, in the order of an [`Event`](crate::Event)'s.
    pub between: [String; 2],
    /// On the first, N. The second gets the opposite.
    pub force: DVec3,
    /// On the first, about `point`, N·m.
    pub torque: DVec3,
    /// The centre of pressure, m. It is zero if they touch without pushing.
    pub point: DVec3,
}

impl ContactForce {
    /// The force on the one with this name, and the torque about a point, or `None` if neither is called so.
    pub fn on(&self, name: &str, about: DVec3) -> Option<(DVec3, DVec3)> {
        let sign = if self.between.iter().position(|it| it == name)? == 0 { 1.0 } else { -1.0 };
        Some((sign * self.force, sign * (self.torque + (self.point - about).cross(self.force))))
    }
}

/// Where a named part of a body is.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct RegionState {
    /// Its name in the scene.
    pub name: String,
    /// Its middle, m.
    pub position: DVec3,
    /// The rotation that best fits how it has turned from where its description puts it.
    pub orientation: DQuat,
}

/// A mesh that rides on a body.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct SkinState {
    /// Its name in the scene.
    pub name: String,
    /// In its file's order, m. Empty in a summary.
    pub vertices: Vec<DVec3>,
}

/// A character's skin.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct CharacterState {
    /// Names it for as long as it is in the world.
    pub id: ColliderId,
    /// Its name in the scene.
    pub name: String,
    /// All its file's, hidden or not, in the file's order, m. Empty in a summary.
    pub vertices: Vec<DVec3>,
}

/// What a probe reads.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct ProbeState {
    /// Its name in the scene.
    pub name: String,
    /// A particle gives `x`, `y`, `z`, `vx`, `vy` and `vz`; a spring `length` and `force`, positive
    /// in tension; a pin `fx`, `fy` and `fz`, the force with which it holds the body; a contact those and the torque
    /// `tx`, `ty` and `tz`.
    pub values: Vec<(&'static str, f64)>,
}

/// Where a ray met a body.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The body's place among a snapshot's `bodies`.
    pub body: usize,
    /// Its id, which still means that body when others have come or gone.
    pub id: BodyId,
    /// In the world, m.
    pub point: DVec3,
    /// From the ray's origin, m.
    pub distance: f64,
    /// The body's nearest particle.
    pub particle: u32,
}
