//! The rules for one shape: whether it suits its world and its owner, and has a size.

use glam::DVec3;

use super::ranges::{components, in_plane};
use crate::def::fault::{Checked, Fault, at_most_one, forbid, require};
use crate::def::shape_sizes::usual_depth;
use crate::def::vector::{LARGEST, LONGEST, SHORTEST};
use crate::def::{LookDef, MeshData, MeshSource, Placement, Rope, Shape, Up};

/// What a shape is the shape of.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Body,
    /// A solid's own `skin`.
    BodySkin,
    Skin,
    Collider,
}

/// Takes a mesh's arrays out of a copy of a placement, since they are checked faster here than
/// through the schema.
pub fn without_arrays(placement: &Placement) -> Placement {
    match placement.shape {
        Shape::Mesh(MeshSource::Arrays(_)) => Placement { shape: Shape::Plane, ..placement.clone() },
        _ => placement.clone(),
    }
}

pub fn placement(placement: &Placement, owner: Owner, flat: bool) -> Checked {
    let shape = &placement.shape;
    fits(shape, owner, flat)?;
    has_size(shape, flat).map_err(|fault| fault.under(format_args!("shape.{}", shape.name())))?;
    let sizing = [("size", placement.size.is_some()), ("scale", placement.scale != DVec3::ONE)];
    at_most_one(&sizing)?;
    let unsizable = match shape {
        Shape::Plane | Shape::Rope(_) | Shape::Blob(_) | Shape::Scaffold(_) => &sizing[..],
        Shape::Points(_) => &sizing[..1],
        _ => &[],
    };
    forbid(unsizable, format_args!("does not apply to the shape `{}`; remove it", shape.name()))?;
    let is_file = matches!(shape, Shape::Mesh(MeshSource::File(_)));
    require(is_file || placement.parts.is_none(), "parts", "is for mesh files; remove it")?;
    let is_upright = placement.up == Up::Y || matches!(shape, Shape::Mesh(_));
    require(is_upright, "up", "is for mesh files; turn other shapes with `rotation`")?;
    in_plane(flat, &[("position", placement.position)], &[("rotation", placement.rotation)])?;
    components("scale", &placement.scale.abs().to_array(), 1e-9, 1e6)
}

fn fits(shape: &Shape, owner: Owner, flat: bool) -> Checked {
    use Shape::*;
    let fault = match shape {
        Circle(_) | Polyline(_) | Blob(_) | Scaffold(_) if !flat => {
            "is for flat scenes; set `dimensions = 2` under [world]"
        }
        Sphere(_) if flat => "is for 3D scenes; use `circle`",
        Sheet(_) | Stairs(_) | Cylinder(_) | Capsule(_) | Tube(_) | Mesh(_) if flat => {
            "is for 3D scenes; use `box`, `circle`, `polygon` or `polyline`"
        }
        Plane if owner != Owner::Collider => "is for colliders; use `sheet` or `box`",
        Polyline(_) if matches!(owner, Owner::Body | Owner::BodySkin) => "is for colliders and skins; use `rope`",
        Points(_) | Rope(_) | Blob(_) | Scaffold(_) if owner != Owner::Body => "is only for a [[body]]",
        _ => return Ok(()),
    };
    Err(Fault::new("shape", format!("`{}` {fault}", shape.name())))
}

fn has_size(shape: &Shape, flat: bool) -> Checked {
    let depth = |depth: f64| require(!flat || depth == usual_depth(), "depth", "a flat scene has no depth; remove it");
    let in_plane = |points: &[DVec3]| points.iter().try_for_each(|&point| in_plane(flat, &[("", point)], &[]));
    match shape {
        Shape::Box(sides) => components("", &sides.to_array()[..if flat { 2 } else { 3 }], SHORTEST, LONGEST),
        Shape::Capsule(capsule) => {
            let message = "`height` includes the round ends, so it must be at least twice `radius`";
            require(capsule.height >= 2.0 * capsule.radius, "", message)
        }
        Shape::Mesh(MeshSource::File(path)) => require(!path.trim().is_empty(), "", "give the path of a mesh file"),
        Shape::Mesh(MeshSource::Arrays(data)) => arrays(data),
        Shape::Points(points) => require(!points.is_empty(), "", "give at least one point").and(in_plane(points)),
        Shape::Rope(rope) if !rope.points.is_empty() => {
            at_most_one(&[("length", rope.length != Rope::default().length), ("points", true)])?;
            let length: f64 = rope.points.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
            require(length >= SHORTEST, "points", "give at least two different points").and(in_plane(&rope.points))
        }
        Shape::Polygon(polygon) => {
            depth(polygon.depth).and(require(polygon.points.len() >= 3, "points", "give at least three corners"))
        }
        Shape::RandomOutline(outline) => depth(outline.depth),
        Shape::Polyline(points) => {
            let has_length = points.iter().any(|point| point.distance(points[0]) >= SHORTEST);
            require(has_length, "", "give at least two different points")
        }
        Shape::Text(text) => {
            depth(text.depth).and(require(!text.string.trim().is_empty(), "string", "give at least one letter"))
        }
        _ => Ok(()),
    }
}

fn arrays(data: &MeshData) -> Checked {
    let count = data.positions.len();
    for (key, numbers) in [("positions", data.positions.as_flattened()), ("uvs", data.uvs.as_flattened())] {
        numbers.iter().try_for_each(|&x| components(key, &[x.into()], -LARGEST, LARGEST))?;
    }
    require(!data.triangles.is_empty(), "triangles", "give at least one triangle")?;
    if let Some(index) = data.triangles.as_flattened().iter().find(|&&index| index as usize >= count) {
        return Err(Fault::new(
            "triangles",
            format!("there is no vertex {index}: `positions` has {count}, counted from 0"),
        ));
    }
    let message = format!("has {} values for {count} vertices; give one for each, or none", data.uvs.len());
    require(data.uvs.is_empty() || data.uvs.len() == count, "uvs", message)
}

pub fn look(look: &LookDef, shape: &Shape, flat: bool) -> Checked {
    texture(look, shape, flat)?;
    let flat_only =
        [("outline", look.outline.is_some()), ("outline_width", look.outline_width.is_some()), ("fill", !look.fill)];
    if flat { Ok(()) } else { forbid(&flat_only, "is for flat scenes; remove it") }
}

fn texture(look: &LookDef, shape: &Shape, flat: bool) -> Checked {
    let scales = [("texture_repeat", look.texture_repeat.is_some()), ("texture_size", look.texture_size.is_some())];
    let Some(path) = &look.texture else { return forbid(&scales, "needs a `texture`; name a picture, or remove it") };
    require(!path.trim().is_empty(), "texture", "give the path of a picture")?;
    at_most_one(&scales)?;
    match shape {
        Shape::Points(_) | Shape::Scaffold(_) => {
            Err(Fault::new("texture", format!("the shape `{}` has no surface to show it; use `color`", shape.name())))
        }
        Shape::Plane if flat => Err(Fault::new("texture", "a flat scene's plane cannot show one; use a `box`")),
        Shape::Plane => forbid(&scales[..1], "a plane has no end; give `texture_size` in metres"),
        _ => Ok(()),
    }
}
