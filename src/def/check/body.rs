//! The rules for one body: which keys suit its kind and shape, and what its indices refer to.

use glam::DVec3;

use super::materials;
use super::ranges::{self, components, in_plane};
use super::shape::{self, Owner, without_arrays};
use super::worn;
use crate::def::body::usual_firmness;
use crate::def::fault::{Checked, Fault, at_most_one, forbid, require};
use crate::def::selector::usual_tolerance;
use crate::def::{BodyDef, CollideWith, FASTEST, Kind, Masses, Region, Selector, Shape};

pub fn body(def: &BodyDef, flat: bool) -> Checked {
    let (placement, skin) = (without_arrays(&def.placement), def.skin.as_ref().map(without_arrays));
    let mut numbers = BodyDef { placement, skin, ..def.clone() };
    numbers.regions.iter_mut().for_each(|region| region.within = region.within.as_ref().map(without_arrays));
    ranges::numbers("Body", &numbers)?;
    shape::placement(&def.placement, Owner::Body, flat)?;
    if let Some(skin) = &def.skin {
        shape::placement(skin, Owner::BodySkin, flat).map_err(|fault| fault.under("skin"))?;
    }
    kind(def, flat)?;
    keys_suit_kind(def, flat)?;
    materials::body(def, flat)?;
    worn::wear(def)?;
    at_most_one(&gas_keys(def)[..3])?;
    let vectors = [
        ("velocity", def.velocity, FASTEST),
        ("spin", def.spin, 10.0 * FASTEST),
        ("start_scale", def.start_scale, 1000.0),
    ];
    vectors.into_iter().try_for_each(|(key, vector, max)| components(key, &vector.to_array(), -max, max))?;
    in_plane(flat, &[("velocity", def.velocity)], &[("spin", def.spin)])?;
    if let Shape::Points(list) = &def.placement.shape {
        points(def, list.len(), flat)?;
    }
    for (i, region) in def.regions.iter().enumerate() {
        let earlier = &def.regions[..i];
        let is_new = earlier.iter().all(|other| other.name != region.name);
        let checked = name(&region.name)
            .and(require(is_new, "name", "the body has two regions of this name; rename one"))
            .and(selector(&region.selector, def, earlier));
        checked.map_err(|fault| fault.under(format_args!("regions.{i}")))?;
    }
    for (i, seam) in def.seams.iter().enumerate() {
        let other = selector(&seam.sew_to, def, &def.regions).map_err(|fault| fault.under("sew_to"));
        selector(&seam.selector, def, &def.regions)
            .and(other)
            .map_err(|fault| fault.under(format_args!("seam.{i}")))?;
    }
    for (i, pin) in def.pins.iter().enumerate() {
        let pose = in_plane(flat, &[("position", pin.position)], &[("rotation", pin.rotation)]);
        pose.and(selector(&pin.selector, def, &def.regions)).map_err(|fault| fault.under(format_args!("pin.{i}")))?;
    }
    shape::look(&def.look, &def.placement.shape, flat)
}

/// The tables at the top of a file, which paths could not tell from a thing of that name.
pub const RESERVED: [&str; 3] = ["world", "camera", "stage"];

/// For a name that paths start from. `is_new` says that nothing else has it.
pub fn thing_name(given: &str, is_new: bool) -> Checked {
    name(given)?;
    require(!RESERVED.contains(&given), "name", format_args!("the name {given:?} is reserved; choose another"))?;
    require(is_new, "name", format_args!("the name {given:?} is used twice; choose another"))
}

fn name(name: &str) -> Checked {
    let is_readable = !name.trim().is_empty() && !name.contains(char::is_control);
    require(is_readable, "name", "a name cannot be blank or have tabs or line breaks in it")
}

fn kind(def: &BodyDef, flat: bool) -> Checked {
    let allowed = Kind::suiting(&def.placement.shape, flat);
    let choices: Vec<String> = allowed.iter().map(|kind| format!("{:?}", kind.name())).collect();
    let (shape, kind, choices) = (def.placement.shape.name(), def.kind().noun(), choices.join(" or "));
    let message = format!("here the shape `{shape}` cannot be a {kind}; it can be {choices}");
    require(allowed.contains(&def.kind()), "kind", message)
}

fn gas_keys(def: &BodyDef) -> [(&'static str, bool); 4] {
    [
        ("inflation", def.inflation.is_some()),
        ("pressure", def.pressure.is_some()),
        ("blower", def.blower.is_some()),
        ("gas_density", def.gas_density.is_some()),
    ]
}

/// Refuses keys that would do nothing.
fn keys_suit_kind(def: &BodyDef, flat: bool) -> Checked {
    let (kind, shape) = (def.kind(), &def.placement.shape);
    let is_points = matches!(shape, Shape::Points(_));
    let is_scaffold = matches!(shape, Shape::Scaffold(_));
    let is_network = kind == Kind::Network;
    let this = format!("this is a {} of the shape `{}`", kind.noun(), shape.name());
    let only_for = |owners: &str, applies: bool, keys: &[(&str, bool)]| {
        if applies { Ok(()) } else { forbid(keys, format_args!("is only for {owners}, and {this}")) }
    };
    only_for("solids and scaffolds", kind == Kind::Solid || is_scaffold, &[("diagonals", !def.diagonals)])?;
    let cage = [("collide_with", def.collide_with != CollideWith::default()), ("skin", def.skin.is_some())];
    only_for("solids", kind == Kind::Solid, &cage)?;
    let links = [("link_distance", def.link_distance.is_some())];
    only_for("networks made from a mesh", is_network && def.has_material(), &links)?;
    let listed = [
        ("masses", def.masses.is_some()),
        ("velocities", !def.velocities.is_empty()),
        ("springs", !def.springs.is_empty()),
    ];
    only_for("the shape `points`", is_points, &listed)?;
    only_for("the shapes `points` and `scaffold`", is_points || is_scaffold, &[("radius", def.radius.is_some())])?;
    only_for("networks", is_network, &[("repulsion", def.repulsion.is_some()), ("labels", def.labels.is_some())])?;
    only_for("networks in a flat scene", is_network && flat, &[("hull", def.hull)])?;
    only_for("balloons (kind = \"balloon\")", kind == Kind::Balloon, &gas_keys(def))?;
    let blob = [("firmness", def.firmness != usual_firmness()), ("follow_cursor", def.follow_cursor)];
    only_for("blobs", kind == Kind::Blob, &blob)?;
    let rigid = [("mass", def.mass.is_some()), ("restitution", def.restitution != 0.0)];
    only_for("rigid bodies (kind = \"rigid\")", def.is_rigid(), &rigid)?;
    only_for("soft bodies", !def.is_rigid(), &[("start_scale", def.start_scale != DVec3::ONE)])?;
    only_for("cloth and balloons", kind.is_surface(), &[("seam", !def.seams.is_empty())])?;
    let has_cells = def.has_material() && kind != Kind::Blob;
    only_for("shapes that are cut into cells", has_cells, &[("resolution", def.resolution.is_some())])?;
    only_for(
        "bodies whose springs are generated from it",
        def.has_material(),
        &[("material", def.material.is_some())],
    )?;
    let table = def.material.map(|choice| choice.table()).unwrap_or_default();
    at_most_one(&[("mass", def.mass.is_some()), ("material.density", table.density.is_some())])
}

fn points(def: &BodyDef, count: usize, flat: bool) -> Checked {
    let one_each = |key: &str, given: usize| {
        require(given == count, key, format_args!("has {given} values for {count} points; give one for each"))
    };
    if let Some(Masses::List(masses)) = &def.masses {
        one_each("masses", masses.len())?;
    }
    if !def.velocities.is_empty() {
        one_each("velocities", def.velocities.len())?;
    }
    for (i, velocity) in def.velocities.iter().enumerate() {
        let key = format!("velocities.{i}");
        components(&key, &velocity.to_array(), -FASTEST, FASTEST).and(in_plane(flat, &[(&key, *velocity)], &[]))?;
    }
    def.springs.iter().enumerate().try_for_each(|(i, spring)| {
        let dampers = [
            ("damping", spring.damping.is_some()),
            ("damping_ratio", spring.damping_ratio.is_some()),
            ("drag", spring.drag.is_some()),
        ];
        let [a, b] = spring.ends;
        at_most_one(&[("stiffness", spring.stiffness.is_some()), ("strength", spring.strength.is_some())])
            .and(at_most_one(&dampers))
            .and(indices("ends", &spring.ends, count))
            .and(require(a != b, "ends", "both ends are the same point; join two different ones"))
            .map_err(|fault| fault.under(format_args!("springs.{i}")))
    })
}

fn indices(key: &str, indices: &[u32], count: usize) -> Checked {
    match indices.iter().find(|&&index| index as usize >= count) {
        Some(index) => Err(Fault::new(key, format!("there is no point {index}; the body's are 0 to {}", count - 1))),
        None => Ok(()),
    }
}

/// `regions` are those that the selector may name.
pub fn selector(selector: &Selector, body: &BodyDef, regions: &[Region]) -> Checked {
    let is_box = match (selector.min, selector.max) {
        (Some(min), Some(max)) => min.cmple(max).all(),
        (min, max) => min.is_none() && max.is_none(),
    };
    require(is_box, "", "a box needs `min` and `max`, with `min` not above `max` on any axis")?;
    if ![body.visible_placement(), &body.placement].iter().any(|placement| matches!(placement.shape, Shape::Mesh(_))) {
        let of_files = [
            ("group", selector.group.is_some()),
            ("material", selector.material.is_some()),
            ("color", selector.color.is_some()),
        ];
        forbid(&of_files, "picks a part of a mesh file; for this shape use `min` and `max`, or `indices`")?;
    }
    let has_use = selector.color.is_some() || selector.tolerance == usual_tolerance();
    require(has_use, "tolerance", "goes with `color`; add that or remove this")?;
    if let (Some(listed), Shape::Points(points)) = (&selector.indices, &body.placement.shape) {
        indices("indices", listed, points.len())?;
    }
    let Some(name) = &selector.region else { return Ok(()) };
    let is_later = body.region_index(name).is_some_and(|index| index >= regions.len());
    require(!is_later, "region", "a region can only name one that is listed before it")?;
    region_name(regions, name)
}

pub fn region_name(regions: &[Region], name: &str) -> Checked {
    let names = || regions.iter().map(|region| region.name.as_str());
    if names().any(|other| other == name) {
        Ok(())
    } else {
        Err(Fault::unknown("region", "region of that body", name, names()))
    }
}
