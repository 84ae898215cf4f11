//! The rules for one shape: whether it suits its scene and its owner, and has a size.

use super::{LONGEST, Placement, SHORTEST, Scene, Shape};
use crate::Result;

impl Scene {
    pub(super) fn check_placement(&self, key: &str, placement: &Placement) -> Result<()> {
        let shape = &placement.shape;
        self.check_shape_fits(key, shape)?;
        self.check_shape(&format!("{key}.shape.{}", shape.name()), shape)?;
        self.at_most_one(key, &["size", "scale"])?;
        let unsizable: &[&str] = match shape {
            Shape::Plane | Shape::Rope(_) | Shape::Blob(_) | Shape::Scaffold(_) => &["size", "scale"],
            Shape::Points(_) => &["size"],
            _ => &[],
        };
        self.forbid(key, unsizable, &format!("does not apply to the shape `{}`; remove it", shape.name()))?;
        if !matches!(shape, Shape::Mesh(_)) {
            self.forbid(key, &["up"], "is for mesh files; turn other shapes with `rotation`")?;
        }
        self.check_range(&format!("{key}.scale"), &placement.scale.abs().to_array(), 1e-9, 1e6)
    }

    /// Whether the shape suits the scene's dimensions and the thing that has it.
    fn check_shape_fits(&self, key: &str, shape: &Shape) -> Result<()> {
        use Shape::*;
        let is_body = key.starts_with("body") && !key.ends_with("skin");
        let is_flat = self.world.is_flat();
        let fault = match shape {
            Circle(_) | Polyline(_) | Blob(_) | Scaffold(_) if !is_flat => {
                "is for flat scenes; set `dimensions = 2` under [world]"
            }
            Sphere(_) if is_flat => "is for 3D scenes; use `circle`",
            Sheet(_) | Stairs(_) | Cylinder(_) | Capsule(_) | Tube(_) | Mesh(_) if is_flat => {
                "is for 3D scenes; use `box`, `circle`, `polygon` or `polyline`"
            }
            Plane if !key.starts_with("collider") => "is for colliders; use `sheet` or `box`",
            Polyline(_) if key.starts_with("body") => "is for colliders and skins; use `rope`",
            Points(_) | Rope(_) | Blob(_) | Scaffold(_) if !is_body => "is only for a [[body]]",
            _ => return Ok(()),
        };
        Err(self.error(&format!("{key}.shape"), format!("`{}` {fault}", shape.name())))
    }

    fn check_shape(&self, key: &str, shape: &Shape) -> Result<()> {
        if self.world.is_flat() {
            self.forbid(key, &["depth"], "a flat scene has no depth; remove it")?;
        }
        let part = |name: &str| format!("{key}.{name}");
        match shape {
            Shape::Box(sides) => {
                let sides = &sides.to_array()[..self.world.dimensions as usize];
                self.check_range(key, sides, SHORTEST, LONGEST)
            }
            Shape::Capsule(capsule) => {
                let message = "`height` includes the round ends, so it must be at least twice `radius`";
                self.require(capsule.height >= 2.0 * capsule.radius, key, message)
            }
            Shape::Mesh(path) => self.require(!path.trim().is_empty(), key, "give the path of a mesh file"),
            Shape::Points(points) => self.require(!points.is_empty(), key, "give at least one point"),
            Shape::Rope(rope) if self.has(key, "points") => {
                self.at_most_one(key, &["length", "points"])?;
                let length: f64 = rope.points.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
                self.require(length >= SHORTEST, &part("points"), "give at least two different points")
            }
            Shape::Polygon(polygon) => {
                self.require(polygon.points.len() >= 3, &part("points"), "give at least three corners")
            }
            Shape::Polyline(points) => {
                let has_length = points.iter().any(|point| point.distance(points[0]) >= SHORTEST);
                self.require(has_length, key, "give at least two different points")
            }
            Shape::Text(text) => {
                self.require(!text.string.trim().is_empty(), &part("string"), "give at least one letter")
            }
            _ => Ok(()),
        }
    }
}
