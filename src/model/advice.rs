//! What a scene will need, and warnings where it will not behave as its author expects.

use std::f64::consts::TAU;

use super::{Live, Model, Stiffness, starting_value, substeps_for};
use crate::Result;
use crate::scene::{Kind, Scene, Subject};

/// A solid whose own weight would strain its foot by more than this cannot stand.
const SLUMP: f64 = 0.5;
/// Every particle of a network with repulsion looks at every other.
const MOST_REPELLING: usize = 4096;

/// Says that a body keeps only a share of its stiffness, if that is so.
pub fn softness_warning(scene: &Scene, body: usize, stiffness: &Stiffness, substeps: u32) -> Option<String> {
    let duration = scene.world.frame_rate.recip();
    let share = stiffness.share(duration / f64::from(substeps));
    let setting = if scene.world.substeps.fixed().is_some() { "substeps" } else { "max_substeps" };
    let times = if share > 1e-4 { format!("{:.2}", share.recip()) } else { format!("{:.1e}", share.recip()) };
    let message = format!(
        "\"{}\" is {times} times softer than asked at {substeps} substeps; raise `world.{setting}` to {}, \
         lower its resolution, or make it softer or heavier",
        scene.bodies[body].name,
        stiffness.substeps(duration),
    );
    (share < 0.99).then(|| scene.warning(&format!("body.{body}.material"), message))
}

pub fn review(model: &mut Model) -> Result<()> {
    let scene = &model.scene;
    let value = |target| starting_value(scene, target);
    let mut all = Vec::new();
    for (index, body) in model.bodies.iter_mut().enumerate() {
        let (spec, live) = (&scene.bodies[index], Live::read(scene, index, &value));
        if spec.repulsion.is_some() && body.rest.len() > MOST_REPELLING {
            let cause =
                format!("repulsion works for up to {MOST_REPELLING} particles, and this body has {}", body.rest.len());
            return Err(scene.error(&format!("body.{index}.repulsion"), format!("{cause}; use fewer, or leave it out")));
        }
        if !(body.mass.is_finite() && body.masses.iter().all(|mass| (1e-25..1e25).contains(mass))) {
            let cause = "its particles are too light or too heavy to compute with";
            return Err(scene.error(&format!("body.{index}"), format!("{cause}; check its size and density")));
        }
        let stiffness = Stiffness::of(scene, body, &live);
        body.substeps = stiffness.substeps(scene.world.frame_rate.recip()) as u32;
        body.slowest_frequency = (stiffness.slowest > 0.0).then_some(stiffness.slowest / TAU);
        all.push(stiffness);

        let gravity = scene.world.gravity.as_vec3();
        let (low, high) =
            body.rest.iter().map(|p| p.dot(gravity)).fold((f32::MAX, f32::MIN), |(a, b), d| (a.min(d), b.max(d)));
        let stress = live.material.density * f64::from(high - low);
        if spec.has_material()
            && matches!(body.kind, Kind::Solid | Kind::Network)
            && stress > SLUMP * live.material.young
        {
            let cause =
                format!("\"{}\" is too large to stand at {} Pa, and will slump", body.name, live.material.young);
            let remedy = format!("try `young = {:.0e}`, or make it smaller", 10.0 * stress);
            model.warnings.push(scene.warning(&format!("body.{index}.material"), format!("{cause}; {remedy}")));
        }
    }
    let needed = model.bodies.iter().map(|body| body.substeps).max().unwrap_or(1);
    model.substeps = substeps_for(&scene.world, needed.into());
    let soft =
        all.iter().enumerate().filter_map(|(body, stiffness)| softness_warning(scene, body, stiffness, model.substeps));
    model.warnings.extend(soft);

    for index in 0..scene.probes.len() {
        if let (body, Subject::Particle(particle)) = scene.probe_subject(index)?
            && particle as usize >= model.bodies[body].rest.len()
        {
            let (name, count) = (&model.bodies[body].name, model.bodies[body].rest.len());
            let message = format!("there is no particle {particle}: \"{name}\" has {count}, counted from 0");
            return Err(scene.error(&format!("probe.{index}.particle"), message));
        }
    }
    Ok(())
}
