//! What `camera.follow` names, and where that is.

use glam::DVec3;

use super::framing::{self, Span};
use crate::Result;
use crate::def::ColliderId;
use crate::scene::CookedScene;
use crate::simulation::Simulation;
use crate::world::{Thing, When, World};

/// What a scene's camera follows, as it appears.
pub struct Entrance {
    pub thing: Thing,
    pub center: DVec3,
    pub span: Span,
}

impl Entrance {
    pub fn of(cooked: &CookedScene) -> Option<Self> {
        let name = cooked.scene.camera.follow.as_deref()?;
        if let Some(body) = cooked.body_called(name) {
            let span = framing::body_span(body);
            return Some(Self { thing: Thing::Body(body.new.id), center: span.center(), span });
        }
        let collider = cooked.collider_called(name)?;
        let character = collider.new.cooked.character.as_ref()?;
        let pose = character.pose_at(character.playback.moment(collider.new.cue, collider.life.from).1);
        let frame = framing::first_frame(cooked, collider);
        let corners = character.triangles(&pose).flatten().map(|corner| frame.transform_point3(corner));
        Some(Self {
            thing: Thing::Collider(collider.new.id),
            center: frame.transform_point3(character.middle(&pose)),
            span: Span::of(&corners.collect::<Vec<_>>()),
        })
    }
}

/// The middle of what is followed, if it is in the world. For a body this waits for the GPU.
pub fn read_center(simulation: &mut Simulation, thing: Thing) -> Result<Option<DVec3>> {
    match thing {
        Thing::Body(id) => simulation.read_center(id),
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
