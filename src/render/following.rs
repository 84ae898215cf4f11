//! What `camera.follow` names, and where that is.

use glam::{DAffine3, DVec3};

use super::framing::{self, Span};
use crate::Result;
use crate::cook::{CookedCharacter, Pose};
use crate::def::ColliderId;
use crate::scene::{CookedScene, SceneBody};
use crate::simulation::Simulation;
use crate::world::{Thing, When, World};

/// What a scene's camera follows, as it appears.
pub enum Entrance<'a> {
    Body(&'a SceneBody),
    Character { id: ColliderId, cooked: &'a CookedCharacter, frame: DAffine3, pose: Pose },
}

impl<'a> Entrance<'a> {
    pub fn of(scene: &'a CookedScene) -> Option<Self> {
        let name = scene.scene.camera.follow.as_deref()?;
        if let Some(body) = scene.body_called(name) {
            return Some(Self::Body(body));
        }
        let collider = scene.collider_called(name)?;
        let cooked = collider.new.cooked.character.as_deref()?;
        let pose = cooked.pose_at(cooked.playback.moment(collider.new.cue, collider.life.from).1);
        Some(Self::Character { id: collider.new.id, cooked, frame: framing::first_frame(scene, collider), pose })
    }

    pub fn thing(&self) -> Thing {
        match self {
            Self::Body(body) => Thing::Body(body.new.id),
            Self::Character { id, .. } => Thing::Collider(*id),
        }
    }

    pub fn center(&self) -> DVec3 {
        match self {
            Self::Body(_) => self.span().center(),
            Self::Character { cooked, frame, pose, .. } => frame.transform_point3(cooked.middle(pose)),
        }
    }

    /// For a character this skins every vertex.
    pub fn span(&self) -> Span {
        match self {
            Self::Body(body) => framing::body_span(body),
            Self::Character { cooked, frame, pose, .. } => {
                let corners = cooked.triangles(pose).flatten().map(|corner| frame.transform_point3(corner));
                Span::of(&corners.collect::<Vec<_>>())
            }
        }
    }
}

/// The middle of what is followed, if it is in the world. For a body this waits for the GPU.
pub async fn read_center(simulation: &mut Simulation, thing: Thing) -> Result<Option<DVec3>> {
    match thing {
        Thing::Body(id) => simulation.read_center(id).await,
        _ => Ok(latest_center(simulation, thing)),
    }
}

/// Likewise with no wait, so that a body's is a few frames old.
pub fn latest_center(simulation: &Simulation, thing: Thing) -> Option<DVec3> {
    match thing {
        Thing::Body(id) => simulation.latest()?.bodies.iter().find(|body| body.id == id).map(|body| body.center),
        Thing::Collider(id) => middle_of(simulation.world(), id),
        _ => None,
    }
}

/// Of a character's bones, which unlike its `position` go along with a clip that travels.
fn middle_of(world: &World, id: ColliderId) -> Option<DVec3> {
    let character = world.character(id)?;
    Some(world.collider_pose(id, When::Next).transform_point3(character.cooked.middle(character.pose(When::Next))))
}
