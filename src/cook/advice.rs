//! Warnings where a body will not behave as its author expects.

use std::f64::consts::PI;

use glam::DVec3;

use super::assets::Assets;
use super::body::CookedBody;
use super::collider::CookedCollider;
use super::stiffness::{Live, Stiffness};
use super::structures::Structure;
use super::support::Support;
use crate::def::{Fault, Gas, MeshSource, Model, Shape, WorldDef};

/// A solid whose own weight would strain its foot by more than this cannot stand.
const SLUMP: f64 = 0.5;
/// A load that is let go swings twice as far as it comes to rest, so this strain at rest doubles a rope's length.
const OVERSTRETCHED: f64 = 0.5;
/// The remedy for that aims at this strain.
const USUAL_STRETCH: f64 = 0.05;
/// Past this many metres, a mesh that was given no size was probably drawn in millimetres.
const SUSPICIOUS_SIZE: f64 = 30.0;
/// The most pressure that a rubber skin holds, over what a linear one does. It is at 1.38 times the radius.
const RUBBER_PEAK: f64 = 0.826;
/// A body that keeps this share of its stiffness is not worth a warning.
const FULL_STIFFNESS: f64 = 0.99;

/// Says that the body called `name` keeps only a share of its stiffness, if that is so.
pub fn softness(world: &WorldDef, name: &str, stiffness: &Stiffness, substeps: u32) -> Option<Fault> {
    let duration = world.frame_rate.recip();
    let share = stiffness.share(duration / f64::from(substeps));
    (share < FULL_STIFFNESS).then(|| {
        let setting = if world.substeps.fixed().is_some() { "substeps" } else { "max_substeps" };
        let times = if share > 1e-4 { format!("{:.2}", share.recip()) } else { format!("{:.1e}", share.recip()) };
        let message = format!(
            "\"{name}\" is {times} times softer than asked at {substeps} substeps; raise `world.{setting}` to {}, \
             lower its resolution, or make it softer or heavier",
            stiffness.substeps(duration),
        );
        Fault::new("material", message)
    })
}

pub fn slump(body: &CookedBody, name: &str, live: &Live, gravity: DVec3) -> Option<Fault> {
    let depths = body.rest.iter().map(|p| p.dot(gravity.as_vec3()));
    let (low, high) = depths.fold((f32::MAX, f32::MIN), |(low, high), depth| (low.min(depth), high.max(depth)));
    let (stress, young) = (live.material.density * f64::from(high - low), live.material.young);
    (body.shape.traits.filled && body.garment.is_none() && stress > SLUMP * young).then(|| {
        let cause = format!("\"{name}\" is too large to stand at {young} Pa, and will slump");
        Fault::new("material", format!("{cause}; try `young = {:.0e}`, or make it smaller", 10.0 * stress))
    })
}

/// A linear balloon's pressure is highest at twice its radius. Given more, it would grow without end.
/// `tracked` is the highest pressure that a track gives it, Pa.
pub fn burst(body: &CookedBody, name: &str, live: &Live, tracked: Option<f64>) -> Option<Fault> {
    let (key, pressure) = match live.gas? {
        Gas::Pressure(pressure) => ("pressure", tracked.unwrap_or(pressure)),
        Gas::Blower(blower) if body.cavity.as_ref()?.openings.is_empty() => ("blower", blower.max_pressure),
        _ => return None,
    };
    // The middle one of its three sides is the diameter of a ball, and about that of a tube or a full pillow.
    let sides = body.shape.extent;
    let width = f64::from(sides.element_sum() - sides.min_element() - sides.max_element());
    let law = live.material.law;
    let most = live.material.stretch_stiffness / width * if law.model == Model::NeoHookean { RUBBER_PEAK } else { 1.0 };
    // One that can tear is meant to burst.
    (pressure > most && !body.def.can_tear()).then(|| {
        let cause = format!("the skin of \"{name}\" holds a pressure of about {most:.0} Pa, and not {pressure} Pa");
        Fault::new(key, format!("{cause}; lower that, raise `stretch_stiffness`, or give an `inflation` instead"))
    })
}

/// For a rope that is held so, and from which `load` kg hang.
pub fn overload(
    body: &CookedBody,
    name: &str,
    live: &Live,
    support: Support,
    load: f64,
    gravity: DVec3,
) -> Option<Fault> {
    let Structure::Rod(rod) = &body.shape.structure else { return None };
    let length = f64::from(body.shape.spacing) * (body.rest.len() - 1) as f64;
    // The modulus at which it is stretched so. Between two holds, both halves pull, but at a slant.
    let modulus_for = |strain: f64| {
        let strands = match support {
            Support::Spanned(span) => {
                let slant = f64::from(span.length) / (length * (1.0 + strain));
                2.0 * (1.0 - slant * slant).sqrt()
            }
            _ => 1.0,
        };
        (load + body.shape.mass / 2.0) * gravity.length() / (strands * PI * rod.radius.powi(2) * strain)
    };
    (load > 0.0 && !body.def.can_tear() && live.material.young < modulus_for(OVERSTRETCHED)).then(|| {
        let cause = format!("the {load:.1} kg that hang from \"{name}\" will stretch it to twice its length or more");
        let young = modulus_for(USUAL_STRETCH);
        Fault::new("material", format!("{cause}; try `young = {young:.0e}` or the preset \"hemp\", or make it thicker"))
    })
}

/// For each mesh file of a body that looks as if it were in millimetres.
pub fn shape(body: &CookedBody, assets: &Assets) -> impl Iterator<Item = Fault> + use<> {
    let def = &body.def;
    let placements = [("shape", Some(&def.placement)), ("skin.shape", def.skin.as_ref())];
    let doubts = placements.into_iter().filter_map(|(key, placement)| {
        let placement = placement.filter(|placement| placement.size.is_none())?;
        let Shape::Mesh(MeshSource::File(path)) = &placement.shape else { return None };
        let (low, high) = assets.mesh(path, placement).bounds();
        let size = ((high - low) * placement.scale.abs()).max_element();
        let advice = "if the file is in millimetres, add `scale = 0.001`, or give a `size`";
        (size > SUSPICIOUS_SIZE).then(|| Fault::new(key, format!("the mesh is {size:.0} m long; {advice}")))
    });
    let of_wearing = body.garment.as_ref().and_then(|garment| garment.doubt.clone());
    doubts.chain(of_wearing).collect::<Vec<_>>().into_iter()
}

/// The same for a character, whose files are often in centimetres.
pub fn character_units(collider: &CookedCollider) -> Option<Fault> {
    let (low, high) = collider.mesh.as_ref().filter(|_| collider.def.placement.size.is_none())?.bounds();
    let (size, advice) = ((high - low).max_element(), "if the file is in centimetres, add `scale = 0.01`");
    (size > SUSPICIOUS_SIZE).then(|| Fault::new("mesh", format!("it is {size:.0} m long; {advice}, or give a `size`")))
}
