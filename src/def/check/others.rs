//! The rules for a world, a collider, a skin, an attachment and a blade.

use glam::DVec3;

use super::body::{region_name, selector};
use super::ranges::{self, components, in_plane};
use super::shape::{self, Owner, without_arrays};
use super::worn;
use crate::def::fault::{Checked, Fault, require};
use crate::def::{
    AttachmentDef, Bind, Blade, BodyDef, ColliderDef, FASTEST, Kind, LARGEST, LONGEST, Selector, Shape, SkinDef, To,
    WorldDef,
};

pub fn world(def: &WorldDef) -> Checked {
    ranges::numbers("World", def)?;
    let rates = [("gravity", def.gravity), ("wind", def.wind)];
    rates.iter().try_for_each(|(key, rate)| components(key, &rate.to_array(), -FASTEST, FASTEST))?;
    in_plane(def.is_flat(), &rates, &[])?;
    let is_open = def.bounds.is_none_or(|walls| (0..def.dimensions as usize).all(|i| walls.min[i] < walls.max[i]));
    require(is_open, "bounds", "`min` must be below `max` on every axis")
}

pub fn collider(def: &ColliderDef, flat: bool) -> Checked {
    if let Some(character) = def.as_character() {
        return worn::character(&character, flat);
    }
    ranges::numbers("Collider", &ColliderDef { placement: without_arrays(&def.placement), ..def.clone() })?;
    shape::placement(&def.placement, Owner::Collider, flat)?;
    require(def.bone.is_none() || def.parent.is_some(), "bone", "needs a `parent`; name the character there")?;
    let is_sensing_plane = def.sensor && def.placement.shape == Shape::Plane;
    let message = "a plane that is a sensor cannot show one; use a `box`";
    require(!is_sensing_plane || def.look.texture.is_none(), "texture", message)?;
    shape::look(&def.look, &def.placement.shape, flat)
}

/// `body` is the one that carries it.
pub fn skin(def: &SkinDef, body: &BodyDef, flat: bool) -> Checked {
    ranges::numbers("Skin", &SkinDef { placement: without_arrays(&def.placement), ..def.clone() })?;
    shape::placement(&def.placement, Owner::Skin, flat)?;
    def.region.as_ref().map_or(Ok(()), |name| region_name(&body.regions, name))?;
    let message = "a sensor stops nothing, so it cannot also `collide`; keep one of the two";
    require(!(def.sensor && def.collide), "sensor", message)?;
    let message = "a skin moves with the whole of a rigid body, and not with particles; remove this";
    require(!body.is_rigid() || def.bind == Bind::Cells, "bind", message)?;
    shape::look(&def.look, &def.placement.shape, flat)
}

/// `body` is the one that it holds.
pub fn attachment(def: &AttachmentDef, body: &BodyDef, flat: bool) -> Checked {
    ranges::numbers("Attachment", def)?;
    selector(&def.selector, body, &body.regions)?;
    if let To::Point(point) = def.to {
        in_plane(flat, &[("to", point)], &[])?;
    }
    let is_to_thing = matches!(def.to, To::Name(_) | To::Collider(_));
    require(def.bone.is_none() || is_to_thing, "bone", NO_BONES)?;
    if def.sew_to.is_some() {
        let is_between_bodies = matches!(def.to, To::Name(_) | To::Body(_));
        require(body.kind().is_surface() && is_between_bodies, "sew_to", NO_EDGES)?;
        require(def.stiffness.is_none(), "stiffness", "a seam does not give; remove this")?;
    }
    let is_damped_spring = def.stiffness.is_some() || def.damping == 0.0;
    require(is_damped_spring, "damping", "a rigid joint has no damping; give it a `stiffness`")
}

/// `other` is what a seam leads to, or `None` if that is no body.
pub fn sewn_end(edge: &Selector, other: Option<&BodyDef>) -> Checked {
    let other = other.filter(|other| other.kind().is_surface()).ok_or_else(|| Fault::new("sew_to", NO_EDGES))?;
    selector(edge, other, &other.regions).map_err(|fault| fault.under("sew_to"))
}

/// The corners of a blade may stray from its plane by this share of its size.
const MAX_WARP: f64 = 1e-3;

pub fn blade(def: &Blade, flat: bool) -> Checked {
    require(!flat, "", "nothing is cut in a flat scene; remove this")?;
    components("width", &[def.width], 0.0, LONGEST)?;
    def.corners.iter().try_for_each(|corner| components("corners", &corner.to_array(), -LARGEST, LARGEST))?;
    let normal = def.normal();
    require(normal != DVec3::ZERO, "corners", "they have no area; give three or more that are not in a line")?;
    let slack = MAX_WARP * def.sides().map(|(a, b)| a.distance(b)).fold(0.0, f64::max);
    let holds = |(a, b): (DVec3, DVec3)| {
        let inward = normal.cross(b - a).normalize_or_zero();
        def.corners.iter().all(|corner| normal.dot(*corner - a).abs() <= slack && inward.dot(*corner - a) >= -slack)
    };
    require(def.sides().all(holds), "corners", "they must lie in one plane, in order round a convex area; move them")
}

const NO_EDGES: &str =
    "a seam joins the edges of two cloths or balloons; name those in `body` and `to`, or remove this";
const NO_BONES: &str = "only a character has bones; name one in `to`, or remove this";

/// Whether an attachment's two ends collide. `other` is `None` for a collider or a point.
pub fn ends_collide(def: &AttachmentDef, body: &BodyDef, other: Option<&BodyDef>) -> Checked<bool> {
    require(def.bone.is_none() || other.is_none(), "bone", NO_BONES)?;
    let has_rigid = body.is_rigid() || other.is_some_and(BodyDef::is_rigid);
    let message = "is only for an attachment with a rigid body at one end; use `group` and `touches`";
    require(has_rigid || def.collide.is_none(), "collide", message)?;
    // A knot or a hinge usually lies inside the body that it holds.
    let is_slender = |def: &BodyDef| matches!(def.kind(), Kind::Rigid | Kind::Rope);
    Ok(def.collide.unwrap_or(!(has_rigid && is_slender(body) && other.is_some_and(is_slender))))
}
