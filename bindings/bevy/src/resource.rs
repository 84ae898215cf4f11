//! The simulation, its clock, and which of its things are entities.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

use bevy::prelude::*;
use wobble::def::{BodyId, ColliderId};
use wobble::{BodyState, Detail, Simulation, wgpu};

use crate::convert::Pose;

/// An update runs no more frames than this, so that a slow machine slows the world and does not seize up.
const MAX_FRAMES: u32 = 4;
/// With no window to pace it, an app could otherwise run ever further ahead of the GPU.
const MAX_IN_FLIGHT: usize = 4 * MAX_FRAMES as usize;

#[derive(Clone)]
pub(crate) struct Body {
    pub id: BodyId,
    pub name: String,
    /// The time at which it was added or last teleported, s. Earlier states show it elsewhere.
    pub placed_at: f64,
}

/// A collider that follows an entity.
#[derive(Clone)]
pub(crate) struct Follower {
    pub id: ColliderId,
    pub name: String,
    pub scale: Vec3,
    /// After the last frame, and where the entity is now.
    pub pose: Pose,
    pub target: Pose,
}

/// The things of entities. `None` stands for one that was refused, which is not tried again until it changes.
#[derive(Clone, Default)]
pub(crate) struct Owned {
    pub bodies: BTreeMap<Entity, Option<Body>>,
    pub colliders: BTreeMap<Entity, Option<Follower>>,
    /// Each is an attachment to a collider that touches nothing, and comes with the body that it holds.
    pub pins: BTreeMap<Entity, (BodyId, Option<Follower>)>,
}

impl Owned {
    pub fn names(&self) -> impl Iterator<Item = (&str, Entity)> {
        let bodies = self.bodies.iter().filter_map(|(entity, body)| Some((body.as_ref()?.name.as_str(), *entity)));
        bodies.chain(self.colliders.iter().filter_map(|(entity, it)| Some((it.as_ref()?.name.as_str(), *entity))))
    }
}

/// One moment of the world, from [`Wobble::save`].
pub struct Checkpoint {
    engine: wobble::Checkpoint,
    owned: Owned,
}

/// The running [`Simulation`], to which it dereferences. The plugin steps it, so do not.
#[derive(Resource)]
pub struct Wobble {
    simulation: Simulation,
    pub(crate) owned: Owned,
    /// The game's time that has not been simulated yet, in frames.
    owed: f64,
    has_failed: bool,
    /// The simulation's version when the entities' meshes were last made.
    pub(crate) listed_version: Option<u64>,
}

impl Deref for Wobble {
    type Target = Simulation;

    fn deref(&self) -> &Simulation {
        &self.simulation
    }
}

impl DerefMut for Wobble {
    fn deref_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }
}

impl Wobble {
    pub(crate) fn new(mut simulation: Simulation) -> Self {
        simulation.watch(Some(Detail::Summary));
        // Half a frame, so that on a display with the world's own rate, jitter never makes it none or two.
        Self { simulation, owned: Owned::default(), owed: 0.5, has_failed: false, listed_version: None }
    }

    /// The id of an entity's body, from the end of the update in which its mesh is ready.
    pub fn body(&self, entity: Entity) -> Option<BodyId> {
        Some(self.owned.bodies.get(&entity)?.as_ref()?.id)
    }

    /// Likewise of its collider.
    pub fn collider(&self, entity: Entity) -> Option<ColliderId> {
        Some(self.owned.colliders.get(&entity)?.as_ref()?.id)
    }

    /// What paths, descriptions and forces call an entity's body or collider.
    pub fn name(&self, entity: Entity) -> Option<&str> {
        self.owned.names().find(|(_, owner)| *owner == entity).map(|(name, _)| name)
    }

    /// The newest state of an entity's body that has come back. It is a few frames old, and costs no wait.
    pub fn state(&self, entity: Entity) -> Option<&BodyState> {
        let (body, latest) = (self.owned.bodies.get(&entity)?.as_ref()?, self.latest()?);
        let place = latest.bodies.binary_search_by_key(&body.id, |state| state.id).ok()?;
        (latest.time > body.placed_at).then(|| &latest.bodies[place])
    }

    /// Waits for the GPU, and keeps a copy of the world. Entities are yours to save.
    pub fn save(&mut self) -> wobble::Result<Checkpoint> {
        Ok(Checkpoint { engine: self.simulation.save()?, owned: self.owned.clone() })
    }

    /// Goes back to that. Then the things of entities that have gone are removed, those of later ones start again,
    /// and colliders and pins move to their transforms.
    pub fn restore(&mut self, checkpoint: &Checkpoint) -> wobble::Result<()> {
        self.simulation.restore(&checkpoint.engine)?;
        self.owned = checkpoint.owned.clone();
        Ok(())
    }

    /// Goes back to time 0. The things of entities start again at their transforms.
    pub fn reset(&mut self) -> wobble::Result<()> {
        self.owned = Owned::default();
        self.simulation.reset()
    }

    pub(crate) fn owe(&mut self, seconds: f64) {
        self.owed += seconds / self.frame_time();
    }

    /// Gives each frame that is due its share of the entities' moves, and has `run` run it.
    fn catch_up(&mut self, mut run: impl FnMut(&mut Simulation) -> wobble::Result<()>) -> wobble::Result<()> {
        let frames = (self.owed as u32).min(MAX_FRAMES);
        self.owed = self.owed.fract();
        for left in (1..=frames).rev() {
            let anchors = self.owned.pins.values_mut().map(|(_, anchor)| anchor);
            for follower in self.owned.colliders.values_mut().chain(anchors).flatten().filter(|it| it.pose != it.target)
            {
                let pose = if left == 1 {
                    follower.target
                } else {
                    follower.pose.toward(follower.target, 1.0 / f64::from(left))
                };
                follower.pose = pose;
                if let Err(error) = self.simulation.move_collider(follower.id, pose.position, pose.rotation) {
                    warn_once!("the collider {:?} cannot follow its entity: {error}", follower.name);
                }
            }
            run(&mut self.simulation)?;
        }
        Ok(())
    }

    /// Runs the frames that are due, for an app that draws nothing.
    pub(crate) fn step_due(&mut self) {
        self.attempt(|this| this.catch_up(Simulation::step).and_then(|()| this.finish()));
    }

    /// Runs the frames that are due on Bevy's device. `draw` records what reads their vertices.
    pub(crate) fn record_due(
        &mut self,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        draw: impl FnOnce(&Simulation, &mut wgpu::CommandEncoder),
    ) {
        self.attempt(|this| {
            let mut encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("wobble") });
            this.catch_up(|simulation| {
                simulation.record(&mut encoder);
                Ok(())
            })?;
            this.record_surfaces(&mut encoder);
            draw(this, &mut encoder);
            queue.submit([encoder.finish()]);
            // Last, so that the mesh of a body that tears here has been made again before it is next drawn.
            if this.frames_in_flight() > MAX_IN_FLIGHT { this.finish() } else { this.poll() }
        });
    }

    /// A failure of the device is told once, and the world then stands still.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> wobble::Result<()>) {
        if !self.has_failed
            && let Err(error) = work(self)
        {
            error!("{error}");
            self.has_failed = matches!(error, wobble::Error::Device(_));
        }
    }
}
