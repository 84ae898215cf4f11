//! Which bodies and meshes a world had, and where in the buffers. A watched frame is read by it when the
//! world has moved on, and frames share one until something comes or goes.

use std::ops::Range;
use std::sync::Arc;

use super::snapshot::CharacterState;
use crate::cook::CookedBody;
use crate::def::{BodyId, Kind};
use crate::geometry::Mesh;
use crate::world::{Roster, Visible, World};

/// Bare particles and ropes are thin, so a ray hits them within this many radii, or this share of the spacing.
const TARGET_RADII: f32 = 2.0;
const TARGET_SPACING: f32 = 0.4;

pub struct Member {
    pub id: BodyId,
    pub name: String,
    pub cooked: Arc<CookedBody>,
    pub slot: u32,
    pub particles: Range<u32>,
}

/// A visible mesh, as a ray sees it.
pub struct Target {
    /// Its body's place.
    pub body: usize,
    pub mesh: Arc<Mesh>,
    pub skinned: Range<u32>,
    /// A ray hits a vertex within this distance, m.
    pub reach: f32,
}

pub struct Census {
    roster: Arc<Roster>,
    /// In a snapshot's order.
    pub bodies: Vec<Member>,
    pub skins: Vec<String>,
    /// As a summary has them.
    pub characters: Vec<CharacterState>,
    /// The bodies' own meshes, then the skins.
    pub targets: Vec<Target>,
}

fn reach_of(Visible { surface, body, .. }: &Visible) -> f32 {
    if body.cooked.def.kind() == Kind::Rope || surface.mesh.triangles.is_empty() {
        (TARGET_RADII * surface.collision.radius).max(TARGET_SPACING * body.cooked.shape.spacing)
    } else {
        0.0
    }
}

impl Census {
    /// Of a world that has not changed since its last input.
    pub fn new(world: &World) -> Self {
        let bodies = world.bodies().map(|body| Member {
            id: body.id,
            name: body.name.clone(),
            cooked: body.cooked.clone(),
            slot: body.resident.slot.start,
            particles: body.resident.particles(),
        });
        let bodies: Vec<Member> = bodies.collect();
        let targets = world.visibles().map(|visible| Target {
            body: bodies.partition_point(|member| member.id < visible.body.id),
            mesh: visible.surface.mesh.clone(),
            skinned: visible.mesh.skinned.clone(),
            reach: reach_of(&visible),
        });
        Self {
            roster: world.roster().clone(),
            skins: world.visibles().filter(Visible::is_skin).map(|skin| skin.name.into()).collect(),
            characters: (world.characters())
                .map(|(it, _)| CharacterState { id: it.id, name: it.name.clone(), vertices: Vec::new() })
                .collect(),
            targets: targets.collect(),
            bodies,
        }
    }

    /// Whether it holds for the world as of its last input.
    pub fn is_of(&self, world: &World) -> bool {
        Arc::ptr_eq(&self.roster, world.roster())
    }
}
