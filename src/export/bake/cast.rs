//! Reads where the actors of a bake are at any moment of the simulation.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DQuat, DVec3};

use super::clip::{Actor, Placement, Role};
use super::selection::{Choice, choose};
use super::stages::rehearse;
use super::timing::steps_until;
use crate::def::BodyId;
use crate::simulation::{Detail, Simulation};
use crate::world::{Thing, When};
use crate::{Error, Result};

/// One for each actor; `None` while it is not in the world.
type Placements = Vec<Option<Placement>>;

/// The parts of a scene that go into a bake.
pub struct Cast {
    pub actors: Vec<Actor>,
    /// What each shows, and after which steps.
    things: Vec<(Thing, Range<u64>)>,
    /// The last two frames read, with their numbers.
    recent: Vec<(u64, Placements)>,
}

impl Cast {
    /// As [`choose`] has it. If anything may come apart, that takes a [rehearsal](rehearse).
    pub async fn choose(
        simulation: &mut Simulation,
        choice: Choice<'_>,
        stepped: &dyn Fn() -> Result<()>,
    ) -> Result<Self> {
        let chosen = choose(simulation.cooked(), choice)?.into_iter();
        let mut staged = chosen.map(|(thing, actor)| (thing, 0..u64::MAX, actor)).collect();
        if simulation.cooked().may_part() {
            staged = rehearse(simulation, staged, choice.timing, stepped).await?;
        }
        let (things, actors) = staged.into_iter().map(|(thing, steps, actor)| ((thing, steps), actor)).unzip();
        Ok(Self { actors, things, recent: Vec::new() })
    }

    /// Steps on to `time`, which must not run backwards, and blends the frames on either side of
    /// it. The steps are always the scene's own, so the rate of a bake never changes the physics.
    pub async fn at(
        &mut self,
        simulation: &mut Simulation,
        time: f64,
        stepped: &dyn Fn() -> Result<()>,
    ) -> Result<Placements> {
        let (before, share) = steps_until(time, simulation.frame_time());
        let earlier = self.frame(simulation, before, stepped).await?;
        if share == 0.0 {
            return Ok(earlier);
        }
        let later = self.frame(simulation, before + 1, stepped).await?;
        // Things come and go as a step ends, so until then it is the earlier frame that says who is there.
        let blend = |pair| match pair {
            (Some(from), Some(to)) => Some(Placement::toward(&from, &to, share)),
            (from, _) => from,
        };
        Ok(earlier.into_iter().zip(later).map(blend).collect())
    }

    async fn frame(
        &mut self,
        simulation: &mut Simulation,
        frame: u64,
        stepped: &dyn Fn() -> Result<()>,
    ) -> Result<Placements> {
        if let Some((_, placements)) = self.recent.iter().find(|(known, _)| *known == frame) {
            return Ok(placements.clone());
        }
        while simulation.frame() < frame {
            simulation.step_async().await?;
            stepped()?;
        }
        let placements = self.read(simulation).await?;
        self.recent.insert(0, (frame, placements.clone()));
        self.recent.truncate(2);
        Ok(placements)
    }

    async fn read(&self, simulation: &mut Simulation) -> Result<Placements> {
        let snapshot = simulation.read_async(Detail::Full).await?;
        let world = simulation.world();
        let rigid_poses: BTreeMap<BodyId, Placement> = (snapshot.bodies.iter())
            .filter_map(|body| Some((body.id, Placement::Rigid(body.center, body.rigid?.orientation))))
            .collect();
        // A snapshot lists the bodies and skins in the world's order.
        let of_bodies = snapshot.bodies.into_iter().map(|body| body.vertices);
        let all = of_bodies.chain(snapshot.skins.into_iter().map(|skin| skin.vertices));
        let mut meshes: BTreeMap<Thing, Vec<DVec3>> = world.visibles().map(|visible| visible.thing).zip(all).collect();
        meshes.extend(snapshot.characters.into_iter().map(|it| (Thing::Collider(it.id), it.vertices)));
        let poses = world.collider_poses(When::Next);
        let place = |(&(thing, ref steps), actor): (&(Thing, Range<u64>), &Actor)| match thing {
            _ if !steps.contains(&simulation.frame()) => Ok(None),
            Thing::Collider(id) if !actor.deforms() => Ok(poses.get(&id).map(|pose| {
                let (_, rotation, _) = pose.to_scale_rotation_translation();
                Placement::Rigid(pose.transform_point3(actor.mesh.origin), rotation)
            })),
            _ => match meshes.remove(&thing) {
                Some(vertices) if !vertices.iter().all(|vertex| vertex.is_finite()) => Err(Error::Device(format!(
                    "{:?} blew up at {:.2} s. Raise world.max_substeps, or soften what drives it.",
                    actor.name, snapshot.time
                ))),
                vertices => Ok(vertices.map(|vertices| match (&actor.role, thing) {
                    (Role::Rigid { body }, _) => rigid_poses[body].clone(),
                    (Role::Skeleton(figure), Thing::Collider(id)) => {
                        let (frame, pose) = (poses[&id], figure.pose(&figure.posture(snapshot.time)));
                        let back = frame.inverse();
                        let own: Vec<DVec3> = vertices.iter().map(|&vertex| back.transform_point3(vertex)).collect();
                        Placement::Posed(
                            frame.translation,
                            DQuat::from_mat3(&frame.matrix3),
                            figure.jiggle(&pose, &own),
                        )
                    }
                    _ => Placement::Vertices(vertices),
                })),
            },
        };
        self.things.iter().zip(&self.actors).map(place).collect()
    }
}
