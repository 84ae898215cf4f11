//! The rules for one body: which keys suit its kind and shape, and what its indices refer to.

use super::{Body, FASTEST, Kind, Masses, MaterialField, Region, Scene, Selector, Shape};
use crate::Result;

impl Scene {
    pub(super) fn check_body(&self, index: usize) -> Result<()> {
        let (body, key) = (&self.bodies[index], format!("body.{index}"));
        self.check_kind(&key, body)?;
        self.check_keys_suit_kind(&key, body)?;
        self.at_most_one(&key, &["inflation", "pressure", "blower"])?;
        let vectors = [
            ("velocity", body.velocity, FASTEST),
            ("spin", body.spin, 10.0 * FASTEST),
            ("start_scale", body.start_scale, 1000.0),
        ];
        for (name, vector, most) in vectors {
            self.check_range(&format!("{key}.{name}"), &vector.to_array(), -most, most)?;
        }
        if let Shape::Points(points) = &body.placement.shape {
            self.check_points(&key, body, points.len())?;
        }
        for (i, region) in body.regions.iter().enumerate() {
            let (key, earlier) = (format!("{key}.regions.{i}"), &body.regions[..i]);
            let name_key = format!("{key}.name");
            self.check_name(&name_key, &region.name)?;
            let is_new = earlier.iter().all(|other| other.name != region.name);
            self.require(is_new, &name_key, "the body has two regions of this name; rename one")?;
            self.check_selector(&key, body, &region.selector, earlier)?;
        }
        body.pins
            .iter()
            .enumerate()
            .try_for_each(|(i, pin)| self.check_selector(&format!("{key}.pin.{i}"), body, &pin.selector, &body.regions))
    }

    fn check_kind(&self, key: &str, body: &Body) -> Result<()> {
        use Kind::*;
        let shape = &body.placement.shape;
        let allowed: &[Kind] = match shape {
            Shape::Points(_) | Shape::Scaffold(_) => &[Network],
            Shape::Rope(_) => &[Rope],
            Shape::Blob(_) => &[Blob],
            Shape::Sheet(_) => &[Cloth, Solid, Network],
            _ if self.world.is_flat() => &[Solid, Network],
            _ => &[Solid, Cloth, Balloon, Network],
        };
        if allowed.contains(&body.kind()) {
            return Ok(());
        }
        let choices: Vec<String> = allowed.iter().map(|kind| format!("{:?}", kind.name())).collect();
        let (shape, kind, choices) = (shape.name(), body.kind().name(), choices.join(" or "));
        let message = format!("here the shape `{shape}` cannot be a {kind}; it can be {choices}");
        Err(self.error(&format!("{key}.kind"), message))
    }

    fn check_keys_suit_kind(&self, key: &str, body: &Body) -> Result<()> {
        let (kind, shape) = (body.kind(), &body.placement.shape);
        let is_points = matches!(shape, Shape::Points(_));
        let is_scaffold = matches!(shape, Shape::Scaffold(_));
        let is_network = kind == Kind::Network;
        let rules: [(&[&str], bool, &str); 11] = [
            (&["diagonals"], kind == Kind::Solid || is_scaffold, "solids and scaffolds"),
            (&["collide_with", "skin"], kind == Kind::Solid, "solids"),
            (&["link_distance"], is_network && body.has_material(), "networks made from a mesh"),
            (&["masses", "velocities", "springs"], is_points, "the shape `points`"),
            (&["radius"], is_points || is_scaffold, "the shapes `points` and `scaffold`"),
            (&["repulsion", "labels"], is_network, "networks"),
            (&["hull"], is_network && self.world.is_flat(), "networks in a flat scene"),
            (
                &["inflation", "pressure", "blower", "gas_density"],
                kind == Kind::Balloon,
                "balloons (kind = \"balloon\")",
            ),
            (&["firmness", "follow_cursor"], kind == Kind::Blob, "blobs"),
            (&["resolution"], body.has_material() && kind != Kind::Blob, "shapes that are cut into cells"),
            (&["material"], body.has_material(), "bodies whose springs are generated from it"),
        ];
        let this = format!("this is a {} of the shape `{}`", kind.name(), shape.name());
        for (names, applies, owners) in rules {
            if !applies {
                self.forbid(key, names, &format!("is only for {owners}, and {this}"))?;
            }
        }
        let own = kind.material_fields().map(MaterialField::key);
        let all = MaterialField::BULK.iter().chain(&MaterialField::SHEET).map(|field| field.key());
        let foreign: Vec<&str> = all.filter(|name| !own.contains(name)).collect();
        let reason = format!("does nothing to a {}, which takes {}", kind.name(), own.join(", "));
        self.forbid(&format!("{key}.material"), &foreign, &reason)
    }

    fn check_points(&self, key: &str, body: &Body, count: usize) -> Result<()> {
        let one_each = |name: &str, given: usize| {
            let message = format!("has {given} values for {count} points; give one for each");
            self.require(given == count, &format!("{key}.{name}"), &message)
        };
        if let Some(Masses::List(masses)) = &body.masses {
            one_each("masses", masses.len())?;
        }
        if self.has(key, "velocities") {
            one_each("velocities", body.velocities.len())?;
        }
        for (i, velocity) in body.velocities.iter().enumerate() {
            let key = format!("{key}.velocities.{i}");
            self.check_range(&key, &velocity.to_array(), -FASTEST, FASTEST)?;
        }
        for (i, spring) in body.springs.iter().enumerate() {
            let key = format!("{key}.springs.{i}");
            self.at_most_one(&key, &["stiffness", "strength"])?;
            self.at_most_one(&key, &["damping", "damping_ratio", "drag"])?;
            let key = format!("{key}.ends");
            self.check_indices(&key, &spring.ends, count)?;
            let [a, b] = spring.ends;
            self.require(a != b, &key, "both ends are the same point; join two different ones")?;
        }
        Ok(())
    }

    fn check_indices(&self, key: &str, indices: &[u32], count: usize) -> Result<()> {
        let Some(index) = indices.iter().find(|&&index| index as usize >= count) else {
            return Ok(());
        };
        Err(self.error(key, format!("there is no point {index}; the body's are 0 to {}", count - 1)))
    }

    /// `regions` are those that the selector may name.
    pub(super) fn check_selector(&self, key: &str, body: &Body, selector: &Selector, regions: &[Region]) -> Result<()> {
        let is_box = match (selector.min, selector.max) {
            (Some(min), Some(max)) => min.cmple(max).all(),
            (min, max) => min.is_none() && max.is_none(),
        };
        self.require(is_box, key, "a box needs `min` and `max`, with `min` not above `max` on any axis")?;
        let visible = body.skin.as_ref().unwrap_or(&body.placement);
        let is_mesh = |shape: &Shape| matches!(shape, Shape::Mesh(_));
        if !is_mesh(&visible.shape) && !is_mesh(&body.placement.shape) {
            let reason = "picks a part of a mesh file; for this shape use `min` and `max`, or `indices`";
            self.forbid(key, &["group", "material", "color"], reason)?;
        }
        if selector.color.is_none() {
            self.forbid(key, &["tolerance"], "goes with `color`; add that or remove this")?;
        }
        if let (Some(indices), Shape::Points(points)) = (&selector.indices, &body.placement.shape) {
            self.check_indices(&format!("{key}.indices"), indices, points.len())?;
        }
        let Some(name) = &selector.region else {
            return Ok(());
        };
        let key = format!("{key}.region");
        if body.region_index(name).is_some_and(|index| index >= regions.len()) {
            return Err(self.error(&key, "a region can only name one that is listed before it"));
        }
        self.check_region_name(&key, regions, name)
    }

    pub(super) fn check_region_name(&self, key: &str, regions: &[Region], name: &str) -> Result<()> {
        let names = regions.iter().map(|region| region.name.as_str());
        match names.clone().any(|other| other == name) {
            true => Ok(()),
            false => Err(self.unknown(key, "region of that body", name, names)),
        }
    }
}
