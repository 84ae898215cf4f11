//! Chooses what of a scene to bake, and reads where it is at any moment of the simulation.

use std::sync::Arc;

use glam::{DVec3, UVec2, Vec2};

use super::clip::{Actor, Finish, Placement, Role};
use crate::geometry::{self, DrawMesh};
use crate::model::{Model, Surface};
use crate::scene::{Look, suggest};
use crate::simulation::{Detail, Simulation};
use crate::{Error, Result};

/// A plane has no edges; the square that stands for it is at least this wide, in metres.
const PLANE_WIDTH: f64 = 20.0;

/// An index into the scene's list of such things.
#[derive(Clone, Copy)]
enum Source {
    Body(usize),
    Skin(usize),
    Collider(usize),
}

/// The parts of a scene that go into a bake.
pub struct Cast {
    pub actors: Vec<Actor>,
    sources: Vec<Source>,
    /// The last two frames read, with their numbers.
    recent: Vec<(u64, Vec<Placement>)>,
}

impl Cast {
    /// Whatever `names` lists, with the visible skins of those bodies; without names, all visible
    /// bodies and skins. `colliders` adds the visible ones that are not sensors.
    pub fn choose(model: &Model, names: &[String], colliders: bool) -> Result<Self> {
        check_names(model, names)?;
        let scene = &model.scene;
        let mut chosen = Vec::new();
        for surface in &model.surfaces {
            let (source, look) = match surface.skin {
                Some(skin) => (Source::Skin(skin), scene.skin_look(skin)),
                None => (Source::Body(surface.body), scene.body_look(surface.body)),
            };
            let wanted = names.is_empty() || names.contains(&model.bodies[surface.body].name);
            if names.contains(&surface.name) || (wanted && look.visible) {
                chosen.push((source, soft_actor(surface, &look)));
            }
        }
        for (index, collider) in scene.colliders.iter().enumerate() {
            let look = scene.collider_look(index);
            if names.contains(&collider.name) || (colliders && look.visible && !collider.sensor) {
                chosen.push((Source::Collider(index), rigid_actor(model, index, &look)));
            }
        }
        if chosen.is_empty() {
            return Err(Error::Input(format!(
                "{} has no visible body to bake. Name a hidden one with --body.",
                scene.name()
            )));
        }
        let (sources, actors) = chosen.into_iter().unzip();
        Ok(Self { actors, sources, recent: Vec::new() })
    }

    /// Steps on to `time`, which must not run backwards, and blends the frames on either side of
    /// it. The steps are always the scene's own, so the rate of a bake never changes the physics.
    pub fn at(&mut self, simulation: &mut Simulation, time: f64, stepped: &dyn Fn()) -> Result<Vec<Placement>> {
        const ROUNDING: f64 = 1e-6;
        let frames = time / simulation.frame_time();
        let before = (frames + ROUNDING).floor();
        let earlier = self.frame(simulation, before as u64, stepped)?;
        if frames - before < ROUNDING {
            return Ok(earlier);
        }
        let later = self.frame(simulation, before as u64 + 1, stepped)?;
        let pairs = earlier.iter().zip(&later);
        Ok(pairs.map(|(a, b)| a.toward(b, frames - before)).collect())
    }

    fn frame(&mut self, simulation: &mut Simulation, frame: u64, stepped: &dyn Fn()) -> Result<Vec<Placement>> {
        if let Some((_, placements)) = self.recent.iter().find(|(known, _)| *known == frame) {
            return Ok(placements.clone());
        }
        while simulation.frame() < frame {
            simulation.step()?;
            stepped();
        }
        let placements = self.read(simulation)?;
        self.recent.insert(0, (frame, placements.clone()));
        self.recent.truncate(2);
        Ok(placements)
    }

    fn read(&self, simulation: &mut Simulation) -> Result<Vec<Placement>> {
        let snapshot = simulation.read(Detail::Full)?;
        let place = |(source, actor): (&Source, &Actor)| {
            let vertices = match *source {
                Source::Body(body) => &snapshot.bodies[body].vertices,
                Source::Skin(skin) => &snapshot.skins[skin].vertices,
                Source::Collider(collider) => {
                    let pose = simulation.collider_pose(collider);
                    let (_, rotation, _) = pose.to_scale_rotation_translation();
                    let origin = pose.transform_point3(actor.mesh.origin);
                    return Ok(Placement::Rigid(origin, rotation));
                }
            };
            if vertices.iter().all(|vertex| vertex.is_finite()) {
                return Ok(Placement::Vertices(vertices.clone()));
            }
            Err(Error::Device(format!(
                "{:?} blew up at {:.2} s. Raise world.max_substeps, or soften what drives it.",
                actor.name, snapshot.time
            )))
        };
        self.sources.iter().zip(&self.actors).map(place).collect()
    }
}

fn check_names(model: &Model, names: &[String]) -> Result<()> {
    let surfaces = model.surfaces.iter().map(|surface| surface.name.as_str());
    let known = surfaces.chain(model.colliders.iter().map(|c| c.name.as_str()));
    match names.iter().find(|name| !known.clone().any(|k| k == *name)) {
        None => Ok(()),
        Some(name) => Err(Error::Input(format!(
            "--body: {} has nothing named {name:?}; {}",
            model.scene.name(),
            suggest::hint(name, known)
        ))),
    }
}

fn soft_actor(surface: &Surface, look: &Look) -> Actor {
    Actor {
        name: surface.name.clone(),
        mesh: Arc::clone(&surface.mesh),
        draw: Arc::clone(&surface.draw),
        finish: finish(look, !surface.closed),
        role: Role::Soft { body: surface.body },
    }
}

fn rigid_actor(model: &Model, index: usize, look: &Look) -> Actor {
    let collider = &model.colliders[index];
    let mesh = collider.mesh.clone().unwrap_or_else(|| {
        let (min, max) = model.bounds();
        let reach = DVec3::max(-min, max).max_element();
        let width = PLANE_WIDTH.max(4.0 * reach);
        Arc::new(geometry::sheet(Vec2::splat(width as f32), UVec2::ONE))
    });
    Actor {
        name: collider.name.clone(),
        draw: Arc::new(DrawMesh::new(&mesh)),
        mesh,
        finish: finish(look, true),
        role: Role::Rigid,
    }
}

fn finish(look: &Look, two_sided: bool) -> Finish {
    Finish {
        color: look.color,
        color_given: look.color_given,
        roughness: look.roughness,
        translucency: look.translucency,
        two_sided,
    }
}
